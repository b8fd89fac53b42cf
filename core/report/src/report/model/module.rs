//! The findings on one module of IR, and on a size that has no IR.

use ldscope_gpu::rules::Rules;
use ldscope_gpu::{Abi, Llvm, Target};
use ldscope_llc::options::{Options, Strategy};
use ldscope_llc::pipeline::Release;
use ldscope_llc::resources::trace::Operand;
use serde::{Deserialize, Serialize};

use super::{Atomic, AtomicCounts, Diagnostic, Kernel, Location, Usage, Variable};

/// What a report was made with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Premises {
    /// Whose GPU figures it gives. It is never `auto`.
    pub llvm: Llvm,
    pub abi: Abi,
    pub strategy: Strategy,
}

impl Premises {
    pub fn of(options: &Options) -> Self {
        let abi = options.abi.unwrap_or(Abi::Hsa);
        Self { llvm: Rules::of(options.llvm).llvm, abi, strategy: options.strategy }
    }
}

/// Each list is in the input's order.
#[derive(Clone)]
pub struct ModuleReport {
    pub premises: Premises,
    /// Whose passes were followed.
    pub release: Release,
    pub targets: Vec<Target>,
    pub variables: Vec<Variable>,
    pub kernels: Vec<Kernel>,
    pub atomics: Vec<Atomic>,
    pub traces: Vec<Trace>,
    pub diagnostics: Vec<Diagnostic>,
}

impl ModuleReport {
    pub fn atomic_counts(&self, gpu: &str) -> AtomicCounts {
        self.atomics.iter().map(|atomic| atomic.counts(gpu, atomic.copies)).sum()
    }
}

/// What a size of LDS costs.
pub struct Calculation {
    pub premises: Premises,
    /// One for each GPU, with no name.
    pub usages: Vec<Usage>,
    pub diagnostics: Vec<Diagnostic>,
}

/// A call to `llvm.amdgcn.s.ttracedata` or `llvm.amdgcn.s.ttracedata.imm`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    /// The symbol of the function that holds it.
    pub function: String,
    pub at: Location,
    pub is_immediate: bool,
    pub operand: Operand,
    /// For each of the report's targets. It is empty where `llc` cannot compile the call.
    pub assembly: Vec<Vec<String>>,
}
