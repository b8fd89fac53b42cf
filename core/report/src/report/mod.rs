//! Turns the passes' plans and compiled code into the typed findings of [`model`].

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
mod front_end;
mod kernels;
pub mod launch;
pub mod limits;
pub mod model;
pub mod naming;
mod paste;
pub mod places;
mod private;
mod release;
pub mod run;
mod shorten;
pub mod size;
mod stack;
pub mod stages;
pub mod usage;
mod variables;
