//! Facts about a module that more than one pass, or the report, needs.

pub mod calls;
pub mod effects;
pub mod front_end;
pub mod liveness;
pub mod loops;
pub mod numbers;
pub mod offsets;
pub mod paths;
pub mod reach;
pub mod uniformity;
pub mod users;
pub mod variables;
