//! Facts about a module that more than one pass, or the report, needs.

pub mod calls;
pub mod liveness;
pub mod paths;
pub mod reach;
pub mod variables;
