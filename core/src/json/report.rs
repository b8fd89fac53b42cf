//! The top of the report, and each GPU's part.

use ldscope_gpu::rules::Rules;
use ldscope_gpu::{Abi, Llvm, Target};
use ldscope_llc::options::{Options, Strategy};
use ldscope_report::present::{method, traces};
use ldscope_report::report::model as found;
use serde::{Deserialize, Serialize};

use super::*;

/// The `format_version` of the reports that this release writes.
pub(super) const FORMAT_VERSION: u32 = 1;

/// Everything that ldscope has to say about one module.
///
/// Input that LLVM would refuse before code generation leaves only `diagnostics` filled.
///
/// A report on several builds, or on compiled code alone, lists every kernel under `gpus` and has
/// no `variables`, `kernels`, `atomics` or `traces`. Each module's are in its [`BuildReport`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Report {
    /// The version of this schema. [`Report::from_json`] reads every earlier one.
    pub format_version: u32,
    /// Whose GPU figures these are. It is never `auto`.
    pub llvm: Llvm,
    /// Whose passes were followed; absent if no IR was read.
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
    pub other_atomics: Vec<Atomic>,
    /// The input's thread-trace markers, in its order.
    pub traces: Vec<Trace>,
    /// The results for each chosen GPU.
    pub gpus: Vec<GpuReport>,
    /// Errors, then warnings, then notes.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that were read, by compile; empty for IR that was given as text.
    pub builds: Vec<BuildReport>,
}

/// The release of LLVM whose passes and atomics a [`Report`] follows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Passes {
    /// The release.
    pub llvm: Llvm,
    /// Why that one, as a clause such as "as clang 20 wrote the input".
    pub reason: String,
}

/// The results for one GPU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
    pub atomic_counts: AtomicCounts,
    /// One entry for each of [`Report::traces`], in the same order.
    pub traces: Vec<TraceCode>,
}

/// A call to `llvm.amdgcn.s.ttracedata` or `llvm.amdgcn.s.ttracedata.imm`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
#[cfg_attr(test, derive(ts_rs::TS))]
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

impl Report {
    /// Whether LLVM would refuse the input, or a kernel does not fit a chosen GPU.
    pub fn has_errors(&self) -> bool {
        found::has_errors(&self.diagnostics)
    }

    pub(super) fn new(
        premises: found::Premises,
        targets: &[Target],
        diagnostics: Vec<Diagnostic>,
    ) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            llvm: premises.llvm,
            passes: None,
            abi: premises.abi,
            strategy: premises.strategy,
            variables: Vec::new(),
            kernels: Vec::new(),
            atomics: Vec::new(),
            other_atomics: Vec::new(),
            traces: Vec::new(),
            gpus: converted(targets.iter().copied()),
            diagnostics,
            builds: Vec::new(),
        }
    }

    /// A refusal becomes a report that holds nothing else.
    #[doc(hidden)]
    pub fn of(outcome: Result<impl Into<Self>, Diagnostic>, options: &Options) -> Self {
        outcome.map_or_else(
            |error| Self::new(found::Premises::of(options), &[], vec![error]),
            Into::into,
        )
    }

    /// The GPUs and their granules, with no kernel.
    #[cfg(feature = "cli")]
    pub(crate) fn of_gpus(targets: &[Target], options: &Options) -> Self {
        Self::new(found::Premises::of(options), targets, Vec::new())
    }
}

impl From<found::ModuleReport> for Report {
    fn from(mut module: found::ModuleReport) -> Self {
        let mut report =
            Self::new(module.premises, &module.targets, std::mem::take(&mut module.diagnostics));
        let (llvm, reason) = (module.release.rules().llvm, method::release_reason(&module.release));
        report.passes = Some(Passes { llvm, reason });
        for (at, gpu) in report.gpus.iter_mut().enumerate() {
            let updates =
                module.atomics.iter().filter(|atomic| atomic.kind == AtomicKind::Atomicrmw);
            gpu.atomics = updates.map(|atomic| GpuAtomic::new(atomic, &gpu.gpu)).collect();
            gpu.atomic_counts = module.atomic_counts(&gpu.gpu);
            gpu.traces = module.traces.iter().map(|trace| TraceCode::new(trace, at)).collect();
            gpu.kernels.reserve_exact(module.kernels.len());
        }
        for mut kernel in module.kernels {
            let mut memories = WordedMemories::default();
            for (gpu, usage) in report.gpus.iter_mut().zip(std::mem::take(&mut kernel.usages)) {
                gpu.kernels.push(KernelUsage::new(usage, &mut memories));
            }
            report.kernels.push(kernel.into());
        }
        (report.other_atomics, report.atomics) =
            module.atomics.into_iter().map(Atomic::from).partition(|it| it.kind.is_minor());
        (report.variables, report.traces) = (converted(module.variables), converted(module.traces));
        report
    }
}

impl From<found::Calculation> for Report {
    fn from(found::Calculation { premises, usages, diagnostics }: found::Calculation) -> Self {
        let gpu = |usage: found::Usage| {
            let gpu = GpuReport::from(usage.target);
            GpuReport {
                kernels: vec![KernelUsage::new(usage, &mut WordedMemories::default())],
                ..gpu
            }
        };
        Self {
            gpus: usages.into_iter().map(gpu).collect(),
            ..Self::new(premises, &[], diagnostics)
        }
    }
}

impl From<Target> for GpuReport {
    fn from(target: Target) -> Self {
        let (gpu, lds) = (target.gpu, target.lds());
        Self {
            gpu: gpu.name.to_owned(),
            family: gpu.family.map(str::to_owned),
            products: gpu.product_names().map(str::to_owned).collect(),
            lds_limit: lds.per_workgroup.into(),
            encoding_granule: lds.encoding_granule.into(),
            allocation_granule: lds.allocation_granule.into(),
            max_occupancy: gpu.hardware_wave_slots(),
            measured: Rules::of(target.llvm).is_measured,
            kernels: Vec::new(),
            atomics: Vec::new(),
            atomic_counts: AtomicCounts::default(),
            traces: Vec::new(),
        }
    }
}

impl From<found::Trace> for Trace {
    fn from(trace: found::Trace) -> Self {
        let (builtin, note) = (traces::builtin(&trace).to_owned(), traces::note(&trace));
        Self {
            function: trace.function,
            line: trace.at.line,
            source: trace.at.source,
            builtin,
            note,
        }
    }
}

impl TraceCode {
    fn new(trace: &found::Trace, gpu: usize) -> Self {
        let assembly = trace.assembly[gpu].clone();
        let instruction =
            assembly.last().and_then(|line| line.split(' ').next()).map(str::to_owned);
        Self { function: trace.function.clone(), line: trace.at.line, instruction, assembly }
    }
}
