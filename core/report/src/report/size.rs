//! Refuses a report that would not fit in memory, before any of it is made.
//!
//! A report has an entry for each kernel, atomic and trace marker on each GPU, and each entry owns
//! a copy of its function's name. The figures are peak memory, measured on modules of little else.

use super::limits::{MAX_PATH_STEPS, MAX_REGIONS};
use super::model::{Code, Diagnostic};
use ldscope_base::limits::MAX_REPORT_WEIGHT;
use ldscope_base::words::{count, number};
use ldscope_ir::analysis::reach::KernelReach;
use ldscope_ir::{GlobalId, Module};
use ldscope_llc::passes::atomic::site::is_site;
use ldscope_llc::pipeline::Compilation;
use ldscope_llc::resources::trace::markers;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const KERNEL: u64 = 8_000;
const ATOMIC: u64 = 26_000;
/// A kernel, an atomic or a marker on one GPU.
const ENTRY: u64 = 700;
/// A region of a byte map, or a call on the way to its variable.
const PART: u64 = 200;

/// The memory that the reports on all modules of one input have taken. Clones share it.
#[derive(Clone, Default)]
pub struct Budget {
    taken: Arc<AtomicU64>,
    is_shared: bool,
}

/// For several reports. The rest is for the modules that are being worked on.
const SHARED_WEIGHT: u64 = MAX_REPORT_WEIGHT / 2;

impl Budget {
    pub fn for_modules(count: usize) -> Self {
        Self { is_shared: count > 1, ..Self::default() }
    }

    /// Makes room for a module's report, which outlives the module.
    pub fn take(&self, compilation: &Compilation, gpus: usize) -> Result<(), Diagnostic> {
        let weight = weigh(compilation, gpus)?;
        self.taken.fetch_add(weight, Relaxed);
        self.check()
    }

    /// The sum decides, so the answer does not depend on the order of the modules.
    pub fn check(&self) -> Result<(), Diagnostic> {
        if !self.is_shared || self.taken.load(Relaxed) <= SHARED_WEIGHT {
            return Ok(());
        }
        let message = format!(
            "the reports on all these modules would take more memory than the limit of {} MiB",
            number(SHARED_WEIGHT >> 20)
        );
        let help = "Choose fewer GPUs (`--gpu`), or give fewer files at a time.";
        Err(Diagnostic::error(Code::LimitExceeded, message).help(help))
    }
}

/// The bytes of a module's report, if it has room beside the module.
fn weigh(compilation: &Compilation, gpus: usize) -> Result<u64, Diagnostic> {
    let lowered = compilation.lowered();
    let module = lowered.module;
    let (mut once, mut per_gpu) = (module.weight, 0);
    let mut add = |function, number: u64, each: u64| {
        let name = name_weight(module, function);
        once += number * (each + 4 * name);
        per_gpu += number * (ENTRY + name);
    };
    module.entry_points().for_each(|kernel| add(kernel, 1, KERNEL));
    markers(module).iter().for_each(|marker| add(marker.function, 1, PART));
    for (function, body) in module.bodies() {
        let sites = body.order.iter().filter(|&&inst| is_site(module, body, inst));
        // Each lists the kernels that reach it.
        let is_entry = module.globals[function].is_entry_point();
        let kernels = if is_entry { 1 } else { lowered.reach.kernels.len() as u64 };
        add(function, sites.count() as u64, ATOMIC + kernels * size_of::<u32>() as u64);
    }
    let names = module.bodies().map(|(function, _)| name_weight(module, function));
    let mean_name = names.sum::<u64>() / module.defined_functions.len().max(1) as u64;
    once += lowered.reach.kernels.iter().map(|it| map_weight(module, it, mean_name)).sum::<u64>();

    let room = MAX_REPORT_WEIGHT.checked_sub(once);
    if room.is_some_and(|room| per_gpu * gpus as u64 <= room) {
        return Ok(once - module.weight + per_gpu * gpus as u64);
    }
    let message = format!(
        "the report for {} would take more memory than the limit of {} MiB",
        count(gpus as u64, "GPU"),
        number(MAX_REPORT_WEIGHT >> 20)
    );
    let help = match room.and_then(|room| room.checked_div(per_gpu)) {
        Some(most @ 1..) => format!("Choose at most {} at a time.", count(most, "GPU")),
        _ => "Compile fewer kernels in one file.".to_owned(),
    };
    Err(Diagnostic::error(Code::LimitExceeded, message).help(help))
}

/// With what the allocator adds in rounding.
fn name_weight(module: &Module, global: GlobalId) -> u64 {
    module.globals[global].name.bytes().len() as u64 * 3 / 2
}

fn map_weight(module: &Module, kernel: &KernelReach, function_name: u64) -> u64 {
    let region = |&variable| PART + 2 * name_weight(module, variable);
    let regions = kernel.direct.iter().chain(&kernel.indirect).take(MAX_REGIONS).map(region);
    let paths = kernel.indirect.len().min(MAX_REGIONS) as u64;
    regions.sum::<u64>() + paths * u64::from(MAX_PATH_STEPS) * (PART + 2 * function_name)
}
