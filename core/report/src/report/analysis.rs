//! A module that has been read and lowered, kept so that it can answer many questions.

use super::builds::compiled::CompiledKernels;
use super::limits::cut;
use super::size::Budget;
use crate::report::model::FrontEnd;
use crate::report::model::ModuleReport;
use ldscope_builds::Build;
use ldscope_llc::resources::launch::declared_launch;
use std::sync::Arc;

use super::assemble::{Subject, assemble};
use super::explain::errors::{input_error, options_error, refusal, unknown_gpu};
use super::model::Diagnostic;
use super::usage::GpuCurve;
use ldscope_gpu::Llvm;
use ldscope_gpu::Target;
use ldscope_ir::syntax;
use ldscope_llc::options::named_gpus;
use ldscope_llc::options::{OptionError, Options};
use ldscope_llc::pipeline::{Compilation, OwnGpus, Release, Settings};

/// Of the options that it is made with, only those that change the passes count: see
/// [`Options::lowers_like`]. Its methods take the others again.
pub struct Analysis {
    pub compilation: Compilation,
    pub(super) release: Release,
    /// What was let pass in reading the text, which bears on every answer.
    pub reading: Vec<Diagnostic>,
}

/// What a module is reported amid.
#[derive(Default)]
pub struct Setting<'a> {
    /// False for GPUs that were only suggested. The report then warns if the module's own is unknown.
    pub gpus_are_chosen: bool,
    /// Whether Triton's launch lies beside it.
    pub is_tritons: bool,
    pub compiled: CompiledKernels<'a>,
    pub budget: Budget,
}

impl<'a> Setting<'a> {
    pub fn alone(options: &Options) -> Self {
        Self { gpus_are_chosen: !options.gpu.is_empty(), ..Self::default() }
    }

    pub fn in_build(build: &'a Build, options: &Options) -> Self {
        let (is_tritons, compiled) = (build.triton.is_some(), CompiledKernels::new(&build.kernels));
        Self { is_tritons, compiled, ..Self::alone(options) }
    }
}

impl Analysis {
    pub fn new(text: String, options: &Options) -> Result<Self, Diagnostic> {
        Self::of_build(text, options, None)
    }

    /// `triton` is the version of Triton that wrote the text, where a file beside it says so.
    pub fn of_build(
        text: String,
        options: &Options,
        triton: Option<&str>,
    ) -> Result<Self, Diagnostic> {
        let (source, outcome) = syntax::read_paste(text);
        let (input, flaws) = outcome.map_err(|error| input_error(&source, &error))?;
        let reading = super::paste::diagnostics(&input, &flaws);
        let release = Release::of(&input, options.llvm, triton);
        let compilation =
            Compilation::new(Arc::new(input), Settings::new(options, release.rules()))
                .map_err(|stopped| refusal(&stopped.module, &stopped.refusal))?;
        Ok(Self { compilation, release, reading })
    }

    /// The processors that the module names and `llvm` knows.
    pub fn own_gpus(&self, llvm: Llvm) -> Vec<String> {
        let own = OwnGpus::of(&self.compilation.input, llvm);
        own.gpus.iter().map(|gpu| gpu.exact_name().to_owned()).collect()
    }

    pub fn report(&self, options: &Options) -> Result<ModuleReport, Diagnostic> {
        let mut report = self.uncut_report(options, &Setting::alone(options))?;
        cut(&mut report.diagnostics);
        Ok(report)
    }

    /// Its diagnostics are left for [`cut`].
    pub fn uncut_report(
        &self,
        options: &Options,
        setting: &Setting,
    ) -> Result<ModuleReport, Diagnostic> {
        let (compilation, input) = (&self.compilation, &self.compilation.input);
        let targets = &self.targets(options).map_err(|error| options_error(&error))?;
        setting.budget.take(compilation, targets.len())?;
        let gpus_are_chosen = setting.gpus_are_chosen;
        let unknown =
            (!gpus_are_chosen).then(|| OwnGpus::of(input, options.llvm).unknown).flatten();
        let warning = unknown.map(|(problem, span)| unknown_gpu(&input.source, problem, span));
        let front_end = if setting.is_tritons { FrontEnd::Triton } else { FrontEnd::of(input) };
        let (release, compiled) = (&self.release, &setting.compiled);
        let subject = Subject {
            compilation,
            release,
            options,
            targets,
            gpus_are_chosen,
            front_end,
            compiled,
        };
        Ok(assemble(&subject, self.reading.iter().cloned().chain(warning).collect()))
    }

    /// The options' GPUs, else the module's own, else a few common ones.
    pub fn targets(&self, options: &Options) -> Result<Vec<Target>, OptionError> {
        options.check()?;
        let (input, mut gpus) = (&self.compilation.input, named_gpus(options)?);
        if gpus.is_empty() {
            gpus = OwnGpus::of(input, options.llvm).gpus;
        }
        Ok(Target::each_or_default(gpus, options.llvm, self.compilation.abi()))
    }

    /// Occupancy against LDS size, on each GPU of the report, for `report.kernels[kernel]`.
    pub fn curves(&self, kernel: usize, options: &Options) -> Vec<GpuCurve> {
        let module = self.compilation.lowered().module;
        let (Some(kernel), Ok(targets)) =
            (module.entry_points().nth(kernel), self.targets(options))
        else {
            return Vec::new();
        };
        let launch = options.launch(declared_launch(module, kernel));
        targets.into_iter().map(|target| GpuCurve::of(target, launch)).collect()
    }
}
