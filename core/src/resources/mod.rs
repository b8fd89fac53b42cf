//! What a kernel costs. The rules that run for each GPU work on small values and never see IR.

mod cycles;
pub mod encoding;
pub mod frame;
pub mod launch;
pub mod live;
pub mod mentions;
pub mod occupancy;
pub mod promotion;
mod registers;
pub mod stack;
pub mod target;
pub mod trace;

#[cfg(test)]
mod tests;
