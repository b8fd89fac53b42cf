//! What ldscope finds, as typed facts. `present` words them, and the `ldscope` crate has their
//! counterparts in JSON. A type that is plain numbers already goes into the JSON as it is, so its
//! fields' names must last; those derive `ts_rs::TS`.
//!
//! Lines count from 1 and refer to the input IR. Symbols are named without `@` or quotes.

mod atomics;
mod builds;
mod diagnostic;
mod lds;
mod module;
mod place;
mod private;
mod standing;
mod usage;

pub use atomics::*;
pub use builds::*;
pub use diagnostic::*;
pub use lds::*;
pub use module::*;
pub use place::*;
pub use private::*;
pub use standing::*;
pub use usage::*;
