//! Turns the passes' plans and the per-GPU results into a [`Report`](model::Report), in words.

pub mod atomics;
pub mod calculator;
mod choice;
mod debug_loc;
mod demangle;
pub mod explain;
mod limits;
pub mod model;
pub mod places;
pub mod usage;
pub mod words;
