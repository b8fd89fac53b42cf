//! All the wording about LDS, occupancy and errors.

pub mod asan;
pub mod capacity;
pub mod errors;
pub mod functions;
pub mod globals;
pub mod kernel;
pub mod refused;
pub mod stack;
pub mod trace;
pub mod variables;
