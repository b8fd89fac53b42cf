//! LLVM IR: its text, its typed form, and what can be worked out from it alone. It knows no GPU.

pub mod analysis;
pub mod error;
mod ir;
pub mod lexer;
pub mod listing;
pub mod source;
pub mod syntax;

pub use ir::*;
