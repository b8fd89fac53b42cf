//! Text to IR and back.

mod not_ir;
mod nvvm;
mod parse;
mod print;
mod upgrade;

use std::sync::Arc;

pub use nvvm::{demote_nvvm_kernels, nvvm_kernels};
#[cfg(feature = "cli")]
pub use print::reprint;
pub use print::{Mark, print, print_marked};

use crate::error::InputResult;
use crate::ir::Module;
use crate::source::Source;

/// Reads a module as LLVM's reader does, and checks all that the passes rely on.
/// `triple` overrides the module's own.
pub fn read(source: &Arc<Source>, triple: Option<&str>) -> InputResult<Module> {
    let mut module =
        parse::module(source, triple).map_err(|error| not_ir::explain(source, error))?;
    upgrade::atomic_intrinsics(&mut module)?;
    Ok(module)
}
