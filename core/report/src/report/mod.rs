//! Turns the passes' plans and the per-GPU results into a [`Report`](model::Report), in words.

pub mod analysis;
mod assemble;
pub mod atomics;
pub mod builds;
mod byte_map;
pub mod calculator;
mod debug_loc;
pub mod demand;
pub mod demangle;
pub mod explain;
mod kernels;
pub mod launch;
pub mod limits;
pub mod model;
mod paste;
pub mod places;
mod private;
mod release;
pub mod run;
mod size;
pub mod stages;
pub mod usage;
