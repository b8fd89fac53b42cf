//! The rewrites of a module. Each has a `plan`, which decides, and an `apply`, which does not.

pub mod asan;
pub mod atomic;
mod common;
pub(crate) mod const_expr;
pub(crate) mod constructors;
pub(crate) mod inline;
pub mod lds;
pub mod promote;
mod refusal;
mod table;

pub use constructors::is_constructor_kernel;
pub use refusal::Refusal;
