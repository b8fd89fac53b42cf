//! Text to IR and back.

mod not_ir;
mod nvvm;
mod parse;
mod paste;
mod print;
mod unclosed;
mod upgrade;

use std::sync::Arc;

pub use nvvm::{demote_nvvm_kernels, nvvm_kernels};
pub use paste::{Clutter, Flaws, Gap, read_paste};
pub(crate) use print::{Mark, print_marked};
pub use print::{print, reprint};

use crate::error::InputResult;
use crate::ir::Module;
use crate::source::Source;
use parse::{Parsed, Tail};

/// Reads a module as LLVM's reader does, and checks all that the passes rely on.
/// `triple` overrides the module's own.
pub fn read(source: &Arc<Source>, triple: Option<&str>) -> InputResult<Module> {
    read_with(source, triple, Tail::Whole).map(|parsed| parsed.module)
}

fn read_with(source: &Arc<Source>, triple: Option<&str>, tail: Tail) -> InputResult<Parsed> {
    let explain = |error| not_ir::explain(source, unclosed::explain(source.text(), error));
    let mut parsed = parse::module(source, triple, tail).map_err(explain)?;
    upgrade::atomic_intrinsics(&mut parsed.module)?;
    Ok(parsed)
}
