//! The per-GPU figures for a typed size, with no IR.

use super::explain::capacity;
use super::explain::errors::options_error;
use super::model::Report;
use super::usage::{Demand, GpuCurve, gpu_reports};
use crate::gpu::named_gpus;
use crate::options::{Abi, OptionError, Options};
use crate::resources::launch::Launch;
use crate::resources::target::Target;

/// A report on a nameless kernel with `bytes` of static LDS. `Report::kernels` stays empty, and
/// each GPU has one entry in its `kernels`.
pub fn calculate(bytes: u64, options: &Options) -> Report {
    let mut report = Report::empty(options);
    match targets(options) {
        Ok(targets) => {
            report.gpus = gpu_reports(&targets, &[demand(bytes, options)]);
            report.diagnostics = capacity::for_size(&report);
        }
        Err(error) => report.diagnostics.push(options_error(&error)),
    }
    report
}

/// The curves that go with [`calculate`], one for each GPU.
pub fn calculator_curves(options: &Options) -> Vec<GpuCurve> {
    let launch = Launch::default().with_options(options);
    targets(options).into_iter().flatten().map(|target| GpuCurve::of(target, launch)).collect()
}

fn targets(options: &Options) -> Result<Vec<Target>, OptionError> {
    options.check()?;
    let abi = options.abi.unwrap_or(Abi::Hsa);
    Ok(Target::each_or_default(named_gpus(options)?, options.llvm, abi))
}

fn demand(lds_bytes: u64, options: &Options) -> Demand {
    let dynamic_bytes = options.dynamic_lds.unwrap_or(0);
    Demand {
        lds_bytes,
        dynamic_bytes,
        launch: Launch::default().with_options(options),
        ..Demand::default()
    }
}
