//! The report: the only layer that is serialised, so these names are the JSON schema.
//!
//! What does not depend on the GPU is stated once, in [`Report`]; the rest is in [`GpuReport`].
//! Lines count from 1 and refer to the input IR. Symbols are named without `@` or quotes.
//! Every string is plain text; sentences put code and names between backticks.

mod atomics;
mod builds;
mod diagnostic;
mod lds;
mod private;
mod standing;
mod usage;

pub use atomics::*;
pub use builds::*;
pub use diagnostic::*;
pub use lds::*;
pub use private::*;
pub use standing::*;
pub use usage::*;

use serde::{Deserialize, Serialize};

use ldscope_base::words::code;
use ldscope_gpu::rules::Rules;
use ldscope_gpu::{Abi, Llvm};
use ldscope_llc::options::{Options, Strategy};

/// Everything that ldscope has to say about one module.
///
/// Input that LLVM would refuse before code generation leaves only `diagnostics` filled.
///
/// A report on several builds, or on compiled code alone, lists every kernel under `gpus` and has
/// no `variables`, `kernels`, `atomics` or `traces`. Each module's are in its [`BuildReport`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Report {
    /// Whose GPU figures these are. It is never `auto`.
    pub llvm: Llvm,
    /// Whose passes were followed; absent if no IR was read.
    #[serde(default)]
    pub passes: Option<Passes>,
    /// The ABI, from the options or else the triple.
    pub abi: Abi,
    /// The strategy that LDS was lowered with.
    pub strategy: Strategy,
    /// The input's LDS variables, in its order.
    pub variables: Vec<Variable>,
    /// The input's kernels and shaders, in its order.
    pub kernels: Vec<Kernel>,
    /// The input's atomics, in its order.
    pub atomics: Vec<Atomic>,
    /// The atomic loads and stores, fences and single `cmpxchg`s that cost a cache operation, become
    /// a loop or do not compile, in the input's order.
    #[serde(default)]
    pub other_atomics: Vec<Atomic>,
    /// The input's thread-trace markers, in its order.
    pub traces: Vec<Trace>,
    /// The results for each chosen GPU.
    pub gpus: Vec<GpuReport>,
    /// Errors, then warnings, then notes.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that were read, by compile; empty for IR that was given as text.
    #[serde(default)]
    pub builds: Vec<BuildReport>,
}

impl Report {
    pub fn empty(options: &Options) -> Self {
        Self {
            llvm: Rules::of(options.llvm).llvm,
            passes: None,
            abi: options.abi.unwrap_or(Abi::Hsa),
            strategy: options.strategy,
            variables: Vec::new(),
            kernels: Vec::new(),
            atomics: Vec::new(),
            other_atomics: Vec::new(),
            traces: Vec::new(),
            gpus: Vec::new(),
            diagnostics: Vec::new(),
            builds: Vec::new(),
        }
    }

    pub fn refusing(options: &Options, error: Diagnostic) -> Self {
        Self { diagnostics: vec![error], ..Self::empty(options) }
    }

    /// One kernel's entry on each GPU that it is meant for.
    pub fn usages_of(
        &self,
        kernel: usize,
    ) -> impl Iterator<Item = (&GpuReport, &KernelUsage)> + Clone {
        let all = self.gpus.iter().map(move |gpu| (gpu, &gpu.kernels[kernel]));
        all.filter(|(_, usage)| !usage.is_for_other_gpu)
    }

    /// Whether LLVM would refuse the input, or a kernel does not fit a chosen GPU.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|found| found.severity == Severity::Error)
    }
}

/// The release of LLVM whose passes and atomics a [`Report`] follows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Passes {
    /// The release.
    pub llvm: Llvm,
    /// Why that one, as a clause such as "as clang 20 wrote the input".
    pub reason: String,
}

/// The results for one GPU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct GpuReport {
    /// The processor's name, such as `gfx942`.
    pub gpu: String,
    /// Its architecture, such as `CDNA3`; absent for the dummy target.
    pub family: Option<String>,
    /// Some products that contain it.
    pub products: Vec<String>,
    /// The most LDS that one workgroup may use.
    pub lds_limit: u64,
    /// The bytes in one unit of the register field that holds a kernel's LDS size.
    pub encoding_granule: u64,
    /// The bytes in one block of LDS as the hardware hands it out.
    pub allocation_granule: u64,
    /// The wave slots of one SIMD.
    pub max_occupancy: u32,
    /// False where the figures were read from LLVM's source, not measured from its output.
    /// `allocation_granule` and `allocated_bytes` always are read.
    pub measured: bool,
    /// One entry for each of [`Report::kernels`], in the same order; if that is empty, for each
    /// kernel that any build has for this GPU.
    pub kernels: Vec<KernelUsage>,
    /// One entry for each `atomicrmw` of the input, in its order.
    pub atomics: Vec<GpuAtomic>,
    /// For the whole module.
    #[serde(default)]
    pub atomic_counts: AtomicCounts,
    /// One entry for each of [`Report::traces`], in the same order.
    pub traces: Vec<TraceCode>,
}

impl GpuReport {
    /// The most LDS that a kernel may use: in CU mode the pool can be smaller than the GPU's limit.
    pub fn limit_for(&self, usage: &KernelUsage) -> u64 {
        self.lds_limit.min(usage.residency.pool_bytes)
    }
}

/// A place in the original source, from debug info.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct SourceLocation {
    /// The file, as the compiler was given it.
    pub file: String,
    /// The line in that file.
    pub line: u32,
}

impl SourceLocation {
    /// `` `blur.hip:40` ``.
    pub fn code(&self) -> String {
        code(&format!("{}:{}", self.file, self.line))
    }
}

/// A call to `llvm.amdgcn.s.ttracedata` or `llvm.amdgcn.s.ttracedata.imm`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Trace {
    /// The function that holds the call.
    pub function: String,
    /// The call's line.
    pub line: u32,
    /// Where the call came from.
    pub source: Option<SourceLocation>,
    /// The clang builtin that produces it.
    pub builtin: String,
    /// What reaches the trace, where that may surprise.
    pub note: Option<String>,
}

/// What a [`Trace`] compiles to on one GPU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TraceCode {
    /// The function that holds the call.
    pub function: String,
    /// The call's line.
    pub line: u32,
    /// `s_ttracedata` or `s_ttracedata_imm`; absent where `llc` cannot compile the call.
    pub instruction: Option<String>,
    /// The whole sequence, with operands.
    pub assembly: Vec<String>,
}
