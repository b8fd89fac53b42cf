//! The per-GPU figures for a typed size, with no IR.

use super::demand::{Demand, LaunchLds};
use super::explain::capacity::Capacity;
use super::launch::impossible_registers;
use super::usage::GpuCurve;
use super::usage::usages;
use crate::report::model::Calculation;
use crate::report::model::FrontEnd;
use crate::report::model::Premises;
use ldscope_gpu::Abi;
use ldscope_gpu::Target;
use ldscope_gpu::launch::Launch;
use ldscope_llc::options::named_gpus;
use ldscope_llc::options::{OptionError, Options};

/// For a nameless kernel with `bytes` of static LDS.
pub fn calculate(bytes: u64, options: &Options) -> Result<Calculation, OptionError> {
    let (targets, demand, premises) =
        (targets(options)?, demand(bytes, options), Premises::of(options));
    let usages = usages(&targets, |_| demand.clone());
    let mut diagnostics = impossible_registers(demand.launch, &targets);
    let capacity = Capacity {
        subject: "the kernel",
        usages: usages.iter().collect(),
        kernel: None,
        front_end: FrontEnd::PlainIr,
        premises,
    };
    diagnostics.extend(capacity.diagnostics());
    Ok(Calculation { premises, usages, diagnostics })
}

/// The curves that go with [`calculate`], one for each GPU.
pub fn calculator_curves(options: &Options) -> Vec<GpuCurve> {
    let launch = launch(options);
    targets(options).into_iter().flatten().map(|target| GpuCurve::of(target, launch)).collect()
}

/// The options' GPUs, or else a few common ones.
pub fn targets(options: &Options) -> Result<Vec<Target>, OptionError> {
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
