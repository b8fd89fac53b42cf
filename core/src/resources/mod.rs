//! What a kernel costs. The rules that run for each GPU work on small values and never see IR.

pub mod accesses;
mod cycles;
pub mod encoding;
pub mod frame;
pub mod launch;
pub mod live;
pub mod mentions;
pub mod occupancy;
pub mod promotion;
pub mod refused;
pub mod registers;
pub mod residency;
pub mod scratch;
pub mod stack;
pub mod target;
pub mod trace;

#[cfg(test)]
mod tests;
