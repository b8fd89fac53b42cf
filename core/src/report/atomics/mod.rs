//! Turns the atomics' decisions into verdicts, in words.

mod answer;
mod diagnostics;
mod edits;
mod fixes;
mod function;
pub mod matrix;
mod reason;
mod remarks;

pub use diagnostics::refused;

use crate::ir::Module;
use crate::report::model::Diagnostic;
use crate::report::model::{Atomic, GpuAtomic};
use crate::report::places::Places;
use function::FunctionAtomics;

#[derive(Default)]
pub struct Described {
    pub atomics: Vec<Atomic>,
    /// For each GPU, one entry for each `atomicrmw`.
    pub per_gpu: Vec<Vec<GpuAtomic>>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Explains the atomics of `input` as they stand in the module of `places`, which `llc` expands.
/// `gpus` are canonical names.
pub fn describe(input: &Module, places: &Places, gpus: &[&str], hsa: bool) -> Described {
    let mut described = Described { per_gpu: vec![Vec::new(); gpus.len()], ..Described::default() };
    let editor = edits::TextEditor::new(&input.source);
    let targets: Vec<_> =
        gpus.iter().map(|gpu| crate::gpu::find(gpu)?.atomic_target(hsa)).collect();
    let mut known = answer::Answers::default();
    for (function, _) in input.bodies() {
        if let Some(atomics) =
            FunctionAtomics::new(input, places, function, gpus, &targets, &editor)
        {
            atomics.describe(&mut known, &mut described);
        }
    }
    described
}
