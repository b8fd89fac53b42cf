//! What a kernel costs on a GPU. The per-GPU rules work on small values and never see IR.

pub mod encoding;
pub mod occupancy;
mod registers;

#[cfg(test)]
mod tests;
