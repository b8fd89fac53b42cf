//! Turns the atomics' decisions into verdicts, in words.

pub mod matrix;
pub mod model;
