//! Turns the passes' plans and the per-GPU results into a [`Report`](model::Report), in words.

pub mod atomics;
pub mod calculator;
mod choice;
pub mod explain;
pub mod model;
pub mod usage;
pub mod words;
