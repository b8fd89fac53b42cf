//! The three kinds of memory. They hold bytes and shadows, and check nothing.

mod bytes;
mod global;
mod stack;

pub use bytes::Bytes;
pub use global::{GlobalMemory, region};
pub use stack::Stacks;
