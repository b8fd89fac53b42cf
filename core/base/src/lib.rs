//! What every layer shares: limits on input, numbers as people type them, and pieces of sentences.

pub mod limits;
pub mod named;
pub mod numbers;
pub mod threads;
pub mod words;
