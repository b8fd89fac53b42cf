//! What code generation gives a lowered kernel: its frame, its stack and its LDS accesses.

pub mod accesses;
mod cycles;
pub mod doubts;
pub mod frame;
pub mod launch;
pub mod live;
pub mod mentions;
pub mod promotion;
pub mod refused;
pub mod scratch;
pub mod stack;
pub mod trace;
