//! The three kinds of memory. They hold bytes and shadows, and check nothing.

mod bytes;
mod global;
mod lds;
mod stack;

pub use bytes::Bytes;
pub use global::{Filling, GlobalMemory, region};
pub use lds::{LdsMap, LdsRange, NO_VARIABLE};
pub use stack::Stacks;
