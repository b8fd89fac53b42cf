//! The per-GPU figures for a typed size, with no IR.

use super::choice::{named_gpus, targets_or_default};
use super::explain::capacity;
use super::explain::errors::options_error;
use super::model::Report;
use super::usage::{Demand, GpuCurve, Target, gpu_reports};
use crate::options::{Abi, OptionError, Options};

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
    let kernel = demand(0, options);
    targets(options).iter().flatten().map(|target| target.curve(&kernel)).collect()
}

fn targets(options: &Options) -> Result<Vec<Target>, OptionError> {
    options.check()?;
    let abi = options.abi.unwrap_or(Abi::Hsa);
    Ok(targets_or_default(named_gpus(options)?, options.llvm, abi))
}

fn demand(lds_bytes: u64, options: &Options) -> Demand {
    let dynamic_bytes = options.dynamic_lds.unwrap_or(0);
    Demand { lds_bytes, dynamic_bytes, ..Demand::default() }.with_options(options)
}
