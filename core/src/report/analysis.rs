//! A module that has been read and lowered, kept so that it can answer many questions.

use std::sync::Arc;

use super::choice::{abi_of, own_gpus, targets_for};
use super::explain::errors::{input_error, options_error, refusal};
use super::kernels::demand;
use super::model::{Diagnostic, Report};
use super::usage::GpuCurve;
use crate::ir::{GlobalId, Module};
use crate::options::{Llvm, Options};
use crate::passes::constructors::with_constructor_kernels;
use crate::pipeline::{self, Lowered, Sanitized};
use crate::source::Source;
use crate::syntax;

/// Of the options that it is made with, only `strategy`, `asan` and `asan_instrument_lds` count.
/// Its methods take the others again, and ignore those three.
pub struct Analysis {
    pub(super) options: Options,
    /// As the user wrote it.
    pub(super) input: Arc<Module>,
    pub(super) build: Build,
}

/// A module's way through `llc`'s LDS passes.
pub struct Build {
    /// What the first pass is given.
    pub module: Arc<Module>,
    pub sanitized: Sanitized,
    pub lowered: Lowered,
}

impl Build {
    pub fn new(module: Arc<Module>, options: &Options) -> Result<Self, Diagnostic> {
        let sanitized =
            pipeline::sanitize(&module, options).map_err(|why| refusal(&module, &why))?;
        let lowered =
            pipeline::lower(&sanitized, options).map_err(|why| refusal(&sanitized.module, &why))?;
        Ok(Self { module, sanitized, lowered })
    }
}

impl Analysis {
    pub fn new(text: String, options: &Options) -> Result<Self, Diagnostic> {
        let source = Arc::new(Source::new(text));
        let input =
            Arc::new(syntax::read(&source, None).map_err(|error| input_error(&source, &error))?);
        let compiled = with_constructor_kernels(&input).map_or_else(|| input.clone(), Arc::new);
        Ok(Self { build: Build::new(compiled, options)?, options: options.clone(), input })
    }

    /// The processors that the module names and `llvm` knows.
    pub fn own_gpus(&self, llvm: Llvm) -> Vec<String> {
        own_gpus(&self.input, llvm).0.iter().map(|gpu| gpu.name.to_owned()).collect()
    }

    pub fn report(&self, options: &Options) -> Report {
        self.report_with(options, None)
    }

    /// The report for GPUs that the user did not choose, which warns if the module's own is unknown.
    pub fn report_on_suggested_gpus(&self, options: &Options) -> Report {
        self.report_with(options, own_gpus(&self.input, options.llvm).1)
    }

    fn report_with(&self, options: &Options, unknown_gpu: Option<Diagnostic>) -> Report {
        let options = Options {
            strategy: self.options.strategy,
            abi: Some(abi_of(&self.input, options)),
            ..options.clone()
        };
        match targets_for(&self.input, &options) {
            Ok((targets, warning)) => {
                super::assemble::report(self, &options, &targets, warning.or(unknown_gpu))
            }
            Err(error) => Report::refusing(&options, options_error(&error)),
        }
    }

    /// Occupancy against LDS size, on each GPU of the report, for `report.kernels[kernel]`.
    pub fn curves(&self, kernel: usize, options: &Options) -> Vec<GpuCurve> {
        let module = &self.build.module;
        let (Some(kernel), Ok((targets, _))) =
            (entry_points(module).nth(kernel), targets_for(&self.input, options))
        else {
            return Vec::new();
        };
        let demand = demand(module, kernel, options);
        targets.iter().map(|target| target.curve(&demand)).collect()
    }
}

/// A refusal becomes a report that holds nothing else.
pub fn report_of(analysis: &Result<Analysis, Diagnostic>, options: &Options) -> Report {
    match analysis {
        Ok(analysis) => analysis.report(options),
        Err(error) => Report::refusing(options, error.clone()),
    }
}

/// The kernels and shaders, in order.
pub fn entry_points(module: &Module) -> impl Iterator<Item = GlobalId> {
    let is_entry = |&id: &GlobalId| {
        module.globals[id]
            .function()
            .is_some_and(|function| function.convention != crate::ir::CallingConv::Callable)
    };
    module.functions().filter(is_entry)
}
