//! Puts what `passes::atomic` finds into the report's terms, for the module and for each kernel.

mod counts;
mod describe;
mod diagnostics;
mod edits;
pub mod matrix;
mod verdicts;

pub use counts::share_out;
pub use describe::Describer;
pub use diagnostics::{diagnostics, refused};
