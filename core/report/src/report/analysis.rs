//! A module that has been read and lowered, kept so that it can answer many questions.

use ldscope_llc::resources::launch::declared_launch;
use std::sync::Arc;

use super::assemble::{Subject, assemble};
use super::demand::Demand;
use super::explain::errors::{input_error, options_error, refusal, unknown_gpu};
use super::model::{Diagnostic, Report};
use super::usage::GpuCurve;
use ldscope_gpu::Llvm;
use ldscope_gpu::Target;
use ldscope_ir::syntax;
use ldscope_llc::options::named_gpus;
use ldscope_llc::options::{OptionError, Options};
use ldscope_llc::pipeline::{Compilation, OwnGpus, Release, Settings, abi_of};

/// Of the options that it is made with, only those that change the passes count: see
/// [`Options::lowers_like`]. Its methods take the others again.
pub struct Analysis {
    pub compilation: Compilation,
    release: Release,
    /// What was let pass in reading the text, which bears on every answer.
    pub reading: Vec<Diagnostic>,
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
        own.gpus.iter().map(|gpu| gpu.name.to_owned()).collect()
    }

    pub fn report(&self, options: &Options) -> Report {
        self.finished_report(options, !options.gpu.is_empty())
    }

    /// The report for GPUs that the user did not choose, which warns if the module's own is unknown.
    pub fn report_on_suggested_gpus(&self, options: &Options) -> Report {
        self.finished_report(options, false)
    }

    fn finished_report(&self, options: &Options, gpus_are_chosen: bool) -> Report {
        let mut report = self.uncut_report(options, gpus_are_chosen, &|_, _| {});
        report.cut_diagnostics();
        report
    }

    /// `amend` has the last word on each kernel's demand on each GPU, as compiled code does.
    pub fn uncut_report(
        &self,
        options: &Options,
        gpus_are_chosen: bool,
        amend: &dyn Fn(Target, &mut Demand),
    ) -> Report {
        let input = &self.compilation.input;
        let mut options = options.clone();
        options.strategy = self.compilation.settings.strategy;
        options.abi = Some(abi_of(input, &options));
        let targets = match self.targets(&options) {
            Ok(targets) => targets,
            Err(error) => return Report::refusing(&options, options_error(&error)),
        };
        let unknown =
            (!gpus_are_chosen).then(|| OwnGpus::of(input, options.llvm).unknown).flatten();
        let warning = unknown.map(|(problem, span)| unknown_gpu(&input.source, problem, span));
        let (compilation, release) = (&self.compilation, &self.release);
        let (options, targets) = (&options, &targets[..]);
        assemble(
            &Subject { compilation, release, options, targets, gpus_are_chosen, amend },
            self.reading.iter().cloned().chain(warning),
        )
    }

    /// The options' GPUs, else the module's own, else a few common ones.
    pub fn targets(&self, options: &Options) -> Result<Vec<Target>, OptionError> {
        options.check()?;
        let (input, mut gpus) = (&self.compilation.input, named_gpus(options)?);
        if gpus.is_empty() {
            gpus = OwnGpus::of(input, options.llvm).gpus;
        }
        Ok(Target::each_or_default(gpus, options.llvm, abi_of(input, options)))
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

/// A refusal becomes a report that holds nothing else.
pub fn report_of(analysis: &Result<Analysis, Diagnostic>, options: &Options) -> Report {
    match (analysis, options.check()) {
        (_, Err(error)) => Report::refusing(options, options_error(&error)),
        (Ok(analysis), _) => analysis.report(options),
        (Err(error), _) => Report::refusing(options, error.clone()),
    }
}
