//! Where a report's kernels come from, and what only compiled code tells about them.

use serde::{Deserialize, Serialize};

use super::{Code, Diagnostic, GpuReport, KernelUsage, Report, Severity};
pub use ldscope_builds::{InstructionCounts, TritonLaunch};
use ldscope_llc::options::Options;

/// The files of one compile.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct BuildReport {
    /// A short name that no other build of the report has.
    pub name: String,
    /// Its files' paths.
    pub files: Vec<String>,
    /// The one of them that holds IR, to which lines refer.
    pub ir_file: Option<String>,
    /// How Triton launches it.
    pub triton: Option<TritonLaunch>,
    /// The report on its IR. Absent if it has none, or if the outer report is that report.
    pub report: Option<Report>,
}

/// What compiled code tells of a kernel, beyond its registers and sizes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CompiledCode {
    /// The processor and its features, such as `gfx90a:xnack-`.
    pub target: String,
    /// Counted in assembly; absent for a code object.
    pub instructions: Option<InstructionCounts>,
    /// False before code object version 5, which does not record a dynamic stack.
    pub records_dynamic_stack: bool,
    /// True if nothing tells whether a launch adds LDS, so that the figures assume it adds none.
    pub may_hide_launch_lds: bool,
}

impl Report {
    /// A report on just one entry of `whole`, as the calculator's is on one size.
    pub fn of_one_kernel(whole: &Self, gpu: &GpuReport, usage: &KernelUsage) -> Self {
        let mut options = Options::default();
        options.llvm = whole.llvm;
        Self { gpus: vec![gpu.with_kernels(vec![usage.clone()])], ..Self::empty(&options) }
    }
}

impl Diagnostic {
    /// Whether it says that a file or module could not be read or lowered at all.
    pub fn leaves_kernels_out(&self) -> bool {
        let is_general = self.kernel.is_none() && self.gpus.is_empty();
        let is_error = self.severity == Severity::Error && self.code != Code::GateFailed;
        is_general && (is_error || self.code == Code::FileNotRead)
    }
}

impl GpuReport {
    /// The same GPU with other kernels, and with nothing that refers to a module's lines.
    pub fn with_kernels(&self, kernels: Vec<KernelUsage>) -> Self {
        Self {
            gpu: self.gpu.clone(),
            family: self.family.clone(),
            products: self.products.clone(),
            kernels,
            atomics: Vec::new(),
            traces: Vec::new(),
            ..*self
        }
    }
}
