//! The per-GPU figures for a typed size, with no IR.

use super::demand::{Demand, LaunchLds};
use super::explain::capacity;
use super::explain::errors::options_error;
use super::launch::{cannot_launch, impossible_registers};
use super::model::Report;
use super::usage::{GpuCurve, gpu_reports};
use ldscope_gpu::Abi;
use ldscope_gpu::Target;
use ldscope_gpu::launch::Launch;
use ldscope_llc::options::named_gpus;
use ldscope_llc::options::{OptionError, Options};

/// A report on a nameless kernel with `bytes` of static LDS. `Report::kernels` stays empty, and
/// each GPU has one entry in its `kernels`.
pub fn calculate(bytes: u64, options: &Options) -> Report {
    let mut report = Report::empty(options);
    match targets(options) {
        Ok(targets) => {
            let demand = demand(bytes, options);
            report.gpus = gpu_reports(&targets, |_| vec![demand.clone()]);
            report.diagnostics = impossible_registers(demand.launch, &targets);
            report.diagnostics.extend(cannot_launch(&report, 0, "the kernel"));
            report.diagnostics.extend(capacity::for_subject(&report, "the kernel".to_owned()));
        }
        Err(error) => report.diagnostics.push(options_error(&error)),
    }
    report
}

/// The curves that go with [`calculate`], one for each GPU.
pub fn calculator_curves(options: &Options) -> Vec<GpuCurve> {
    let launch = launch(options);
    targets(options).into_iter().flatten().map(|target| GpuCurve::of(target, launch)).collect()
}

fn targets(options: &Options) -> Result<Vec<Target>, OptionError> {
    options.check()?;
    let abi = options.abi.unwrap_or(Abi::Hsa);
    Ok(Target::each_or_default(named_gpus(options)?, options.llvm, abi))
}

/// The kernel is compiled for the one workgroup size that it is launched with.
fn launch(options: &Options) -> Launch {
    let declared_size = options.workgroup_size.map(|size| (size, size));
    options.launch(Launch { declared_size, ..Launch::default() })
}

fn demand(lds_bytes: u64, options: &Options) -> Demand {
    let launch_lds = options.dynamic_lds.map_or(LaunchLds::None, LaunchLds::Bytes);
    Demand { lds_bytes, launch_lds, launch: launch(options), ..Demand::default() }
}
