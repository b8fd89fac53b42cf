//! The rewrites of a module. Each has a `plan`, which decides, and an `apply`, which does not.

pub mod atomic;
