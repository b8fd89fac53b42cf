//! One build's results: its IR's report with the compiler's figures, and its other kernels.

use crate::report::model::Code;
use crate::report::model::Diagnostic;
use crate::report::model::FrontEnd;
use crate::report::model::Listed;
use crate::report::model::ModuleReport;
use crate::report::model::Premises;
use crate::report::model::TritonLaunch;
use indexmap::IndexMap;
use ldscope_base::words::code;
use ldscope_base::words::count;
use ldscope_builds::{Build, CompiledKernel};
use ldscope_gpu::Target;
use ldscope_gpu::rules::Rules;
use ldscope_gpu::{self as gpu, Abi, Gpu};
use ldscope_llc::options::Options;
use ldscope_llc::pipeline::Release;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::compiled::{self, CompiledKernels};
use super::row::subject;
use crate::report::analysis::{Analysis, Setting};
use crate::report::demand::LaunchLds;
use crate::report::demangle::demangle;
use crate::report::explain::capacity::Capacity;
use crate::report::launch::over_declared_size;
use crate::report::size::Budget;
use crate::report::usage::usage;

#[derive(Default)]
pub struct Joined {
    pub module: Option<Result<ModuleReport, Diagnostic>>,
    /// The compiled kernels that the module does not have. Their build is not yet numbered.
    pub code_only: Vec<Listed>,
    /// About those kernels.
    pub diagnostics: Vec<Diagnostic>,
}

/// One build, and what is asked about it.
pub struct Join<'a> {
    pub build: &'a Build,
    /// Its name, where there are others to tell it from.
    pub name: Option<&'a str>,
    /// The only ones to report, or empty for the build's own.
    pub gpus: &'a [&'static Gpu],
    pub options: &'a Options,
    pub budget: Budget,
}

impl Join<'_> {
    pub fn with(&self, analysis: Option<Result<&Analysis, &Diagnostic>>) -> Joined {
        let options = with_launch(self.options, self.build.triton.as_ref());
        let compiled = CompiledKernels::new(&self.build.kernels);
        let module = analysis.map(|it| self.module(it.map_err(Diagnostic::clone)?, &options));
        let usages = module.iter().flatten().flat_map(|it| &it.kernels).flat_map(|it| &it.usages);
        let explained = usages.filter_map(|usage| compiled.find(usage.target.gpu, &usage.name));
        let explained: FxHashSet<_> = explained.map(std::ptr::from_ref).collect();

        let mut by_gpu = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
        for kernel in
            self.build.kernels.iter().filter(|&it| !explained.contains(&std::ptr::from_ref(it)))
        {
            by_gpu.entry(kernel.gpu()).or_default().push(kernel);
        }
        let mut joined = Joined { module, ..Joined::default() };
        joined.code_only.reserve_exact(by_gpu.values().map(Vec::len).sum());
        for (name, kernels) in by_gpu {
            match gpu::find(name) {
                Some(gpu) if self.gpus.is_empty() || self.gpus.contains(&gpu) => {
                    let target = Target::new(gpu, options.llvm, Abi::Hsa);
                    kernels.iter().for_each(|it| self.add_code(&mut joined, target, it, &options));
                }
                None if self.gpus.is_empty() => {
                    joined.diagnostics.push(unknown_gpu(name, kernels.len()))
                }
                _ => {}
            }
        }
        joined
    }

    fn module(&self, analysis: &Analysis, options: &Options) -> Result<ModuleReport, Diagnostic> {
        let names_none = self.gpus.is_empty() && analysis.own_gpus(options.llvm).is_empty();
        let gpus = if names_none { compiled_gpus(self.build) } else { self.gpus.to_vec() };
        let mut options = options.clone();
        options.gpu = gpus.iter().map(|gpu| gpu.exact_name().to_owned()).collect();
        let budget = self.budget.clone();
        analysis
            .uncut_report(&options, &Setting { budget, ..Setting::in_build(self.build, &options) })
    }

    fn add_code(
        &self,
        joined: &mut Joined,
        target: Target,
        kernel: &CompiledKernel,
        options: &Options,
    ) {
        let triton = self.build.triton.as_ref();
        let release = triton.and_then(|it| Release::of_triton(it.version.as_deref()?));
        let written_by =
            release.map(|it| it.named).or(kernel.llvm_major.map(|it| Rules::nearest_to(it.into())));
        let mut demand = compiled::demand(kernel, target, options, written_by);
        if triton.is_some() {
            demand.launch_lds = LaunchLds::given(options);
        }
        let mut usage = usage(target, &demand);
        let counts = kernel.instructions;
        usage.atomic_counts.cas_loops = counts.map_or(0, |counts| counts.cas_loops);
        usage.atomic_counts.not_modelled = counts.is_none_or(|counts| counts.partial).into();

        // Most of a library's kernels need no sentence, and so no demangling.
        let is_unknown = demand.launch_lds == LaunchLds::Unknown;
        if !usage.can_launch()
            || usage.vgpr_spills() > Some(0)
            || demand.launch.size.is_some()
            || is_unknown
        {
            let subject = &subject(&demangle(&usage.name), None, self.name);
            let front_end = if triton.is_some() { FrontEnd::Triton } else { FrontEnd::PlainIr };
            let premises = Premises { abi: target.abi, ..Premises::of(options) };
            let mut found =
                Capacity { subject, usages: vec![&usage], kernel: None, front_end, premises }
                    .diagnostics();
            found.extend(compiled::spills(&usage, subject, front_end));
            found.extend(over_declared_size(&demand.launch, subject));
            found.extend(
                is_unknown.then(|| compiled::launch_lds_unknown(subject).on_gpus(&[usage.gpu()])),
            );
            joined.diagnostics.extend(found.into_iter().map(|found| found.about(&usage.name)));
        }
        joined.code_only.push(Listed { build: 0, usage, definition: None });
    }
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
    launched.wave_size = options.wave_size.or(triton.map(|launch| launch.wave_size));
    launched
}

/// The known processors that a build was compiled for, each once.
pub fn compiled_gpus(build: &Build) -> Vec<&'static Gpu> {
    let names = build.kernels.iter().map(CompiledKernel::gpu);
    let names = names.chain(build.triton.as_ref().map(|launch| launch.gpu.as_str()));
    let names: indexmap::IndexSet<_, rustc_hash::FxBuildHasher> = names.collect();
    names.into_iter().filter_map(gpu::find).collect()
}

fn unknown_gpu(name: &str, kernels: usize) -> Diagnostic {
    let (name, kernels) = (code(name), count(kernels as u64, "kernel"));
    let message = format!("ldscope knows no processor {name}, and leaves out its {kernels}");
    Diagnostic::warning(Code::UnknownGpu, message)
}
