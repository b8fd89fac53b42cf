//! The diagnostics about a module: each rule, with its message.

pub mod asan;
pub mod capacity;
pub mod errors;
pub mod functions;
pub mod globals;
pub mod kernel;
pub mod refused;

pub mod trace;
