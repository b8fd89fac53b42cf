//! `atomic-expand`, and the instructions that `llc` then selects, as in LLVM 22.
//!
//! `site` reads [`facts::Facts`] from the IR. The rules (`hardware`, `decide`, `lowering`, `select`)
//! see only those and a GPU's abilities, so `fix` and `llvm19` can ask them about atomics that no
//! one wrote. `apply` carries out a plan and decides nothing.

mod apply;
pub mod decide;
pub mod facts;
pub mod fix;
pub mod flow;
mod hardware;
pub mod llvm19;
pub mod lowering;
mod mnemonic;
mod plan;
pub mod select;
pub mod site;

pub use apply::apply;
pub use plan::{OwnTarget, Plan, Processor, Unexpandable, lower, plan};
