//! One build's results: its IR's report with the compiler's figures, and its other kernels.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::compiled;
use crate::report::analysis::Analysis;
use crate::report::demand::{Demand, LaunchLds};
use crate::report::demangle::demangle;
use crate::report::explain::capacity;
use crate::report::launch::{cannot_launch, over_declared_size};
use crate::report::model::*;
use crate::report::usage::{Usages, gpu_report};
use ldscope_base::words::{code, count};
use ldscope_builds::{Build, CompiledKernel};
use ldscope_gpu as gpu;
use ldscope_gpu::Abi;
use ldscope_gpu::Gpu;
use ldscope_gpu::Target;
use ldscope_llc::options::Options;

#[derive(Default)]
pub struct Joined {
    pub ir: Option<Report>,
    /// The compiled kernels that the IR's report does not have, on each GPU that has any.
    pub code_only: Vec<GpuReport>,
    /// About those kernels.
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads and lowers a build's IR, if it has any.
pub fn analysis_of(build: &Build, options: &Options) -> Option<Result<Analysis, Diagnostic>> {
    let triton = build.triton.as_ref().and_then(|launch| launch.version.as_deref());
    Some(Analysis::of_build(build.ir.as_ref()?.text.clone(), options, triton))
}

/// The options, with Triton's launch for what they leave open.
pub fn with_launch(options: &Options, triton: Option<&TritonLaunch>) -> Options {
    let mut launched = options.clone();
    launched.dynamic_lds = options.dynamic_lds.or(triton.map(|launch| launch.shared_bytes));
    launched.workgroup_size = options.workgroup_size.or(triton.map(TritonLaunch::workgroup_size));
    launched
}

/// The known processors that a build was compiled for, each once.
pub fn compiled_gpus(build: &Build) -> Vec<&'static Gpu> {
    let names = build.kernels.iter().map(CompiledKernel::gpu);
    let names = names.chain(build.triton.as_ref().map(|launch| launch.gpu.as_str()));
    let names: indexmap::IndexSet<_, rustc_hash::FxBuildHasher> = names.collect();
    names.into_iter().filter_map(gpu::find).collect()
}

/// `gpus` are the only ones to report, or empty for the build's own.
pub fn join(
    analysis: Option<Result<&Analysis, &Diagnostic>>,
    build: &Build,
    gpus: &[&'static Gpu],
    options: &Options,
) -> Joined {
    let mut options = with_launch(options, build.triton.as_ref());
    let mut is_joined = vec![false; build.kernels.len()];
    let ir = analysis.map(|analysis| match analysis {
        Ok(analysis) => {
            let names_none = gpus.is_empty() && analysis.own_gpus(options.llvm).is_empty();
            let gpus = if names_none { compiled_gpus(build) } else { gpus.to_vec() };
            options.gpu = gpus.iter().map(|gpu| gpu.name.to_owned()).collect();
            explain(analysis, &build.kernels, &options, &mut is_joined)
        }
        Err(refusal) => Report::refusing(&options, refusal.clone()),
    });

    let mut by_gpu = indexmap::IndexMap::<_, Vec<_>, rustc_hash::FxBuildHasher>::default();
    for (kernel, _) in build.kernels.iter().zip(is_joined).filter(|(_, is_joined)| !is_joined) {
        by_gpu.entry(kernel.gpu()).or_default().push(kernel);
    }
    let mut joined = Joined { ir, ..Joined::default() };
    for (name, kernels) in by_gpu {
        match gpu::find(name) {
            Some(gpu) if gpus.is_empty() || gpus.iter().any(|chosen| chosen.name == gpu.name) => {
                let target = Target::new(gpu, options.llvm, Abi::Hsa);
                joined.add_code(target, &kernels, build.triton.is_some(), &options);
            }
            None if gpus.is_empty() => joined.diagnostics.push(unknown_gpu(name, kernels.len())),
            _ => {}
        }
    }
    if build.triton.is_some() {
        let of_ir = joined.ir.iter_mut().flat_map(|report| &mut report.diagnostics);
        of_ir.chain(&mut joined.diagnostics).for_each(compiled::advise_for_triton);
    }
    joined
}

/// Of two compiled kernels with one name and GPU, the first is taken to be the IR's.
fn explain(
    analysis: &Analysis,
    kernels: &[CompiledKernel],
    options: &Options,
    is_joined: &mut [bool],
) -> Report {
    let key = |kernel| (gpu_name(kernel), kernel.name.as_str());
    let indices: FxHashMap<_, _> =
        kernels.iter().enumerate().rev().map(|(index, kernel)| (key(kernel), index)).collect();
    let notes = RefCell::new(FxHashMap::default());
    let amend = |target: Target, demand: &mut Demand| {
        if let Some(&index) = indices.get(&(target.gpu.name, demand.name.as_str())) {
            notes.borrow_mut().insert(index, compiled::disagreement(demand, &kernels[index]));
            compiled::amend(demand, &kernels[index], target);
        }
    };
    let mut report = analysis.uncut_report(options, !options.gpu.is_empty(), &amend);

    let mut notes = notes.into_inner();
    for gpu in &mut report.gpus {
        for (usage, kernel) in gpu.kernels.iter_mut().zip(&report.kernels) {
            let Some(&index) = indices.get(&(gpu.gpu.as_str(), kernel.name.as_str())) else {
                continue;
            };
            is_joined[index] = true;
            usage.compiled = Some(compiled::facts(&kernels[index], true));
            let found = [compiled::spills(usage, &gpu.gpu), notes.remove(&index).flatten()];
            report.diagnostics.extend(found.into_iter().flatten().map(|found| Diagnostic {
                source: kernel.source.clone(),
                ..found.at((kernel.line, 1)).about(&kernel.name)
            }));
        }
    }
    report
}

/// Under its own name, not an alias.
fn gpu_name(kernel: &CompiledKernel) -> &str {
    gpu::find(kernel.gpu()).map_or(kernel.gpu(), |gpu| gpu.name)
}

impl Joined {
    fn add_code(
        &mut self,
        target: Target,
        kernels: &[&CompiledKernel],
        is_tritons: bool,
        options: &Options,
    ) {
        let (mut usages, mut entries) = (Usages::default(), Vec::with_capacity(kernels.len()));
        for kernel in kernels {
            let mut demand = compiled::demand(kernel, target, options);
            if is_tritons {
                demand.launch_lds = LaunchLds::given(options);
            }
            let mut usage = usages.of(target, &demand);
            usage.compiled = Some(compiled::facts(kernel, options.dynamic_lds.is_some()));
            let counts = kernel.instructions;
            usage.atomic_counts.cas_loops = counts.map_or(0, |counts| counts.cas_loops);
            usage.atomic_counts.not_modelled = counts.is_none_or(|counts| counts.partial).into();
            self.diagnose(target, &demand, &usage, options);
            entries.push(usage);
        }
        self.code_only.push(gpu_report(target, entries));
    }

    fn diagnose(
        &mut self,
        target: Target,
        demand: &Demand,
        usage: &KernelUsage,
        options: &Options,
    ) {
        let mut found = Vec::new();
        let subject = || code(&demangle(&usage.name));
        if !usage.can_launch() {
            let gpus = vec![gpu_report(target, vec![usage.clone()])];
            let alone = Report { gpus, ..Report::empty(options) };
            found.extend(capacity::for_subject(&alone, subject()));
            found.extend(cannot_launch(&alone, 0, &subject()));
        }
        found.extend(compiled::spills(usage, target.gpu.name));
        if demand.launch.size.is_some() {
            found.extend(over_declared_size(&demand.launch, &subject()));
        }
        if demand.launch_lds == LaunchLds::Unknown {
            found.push(compiled::launch_lds_unknown(usage).on_gpus(&[target.gpu.name]));
        }
        self.diagnostics.extend(found.into_iter().map(|found| found.about(&usage.name)));
    }
}

fn unknown_gpu(name: &str, kernels: usize) -> Diagnostic {
    let (name, kernels) = (code(name), count(kernels as u64, "kernel"));
    let message = format!("ldscope knows no processor {name}, and leaves out its {kernels}");
    Diagnostic::warning(Code::UnknownGpu, message)
}
