//! Fills in the table of kernels against GPUs, from a few figures about each kernel.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::model::*;
use crate::gpu::Features;
use crate::options::{Mode, Strategy};
use crate::resources::encoding::encode;
use crate::resources::launch::Launch;
use crate::resources::occupancy::{Curve, CurveStep, Occupancy};
use crate::resources::target::Target;
use crate::rules::Rules;
use crate::words::group;

/// All that the per-GPU figures need to know about a kernel.
#[derive(Clone, Debug, Default)]
pub struct Demand {
    pub name: String,
    pub lds_bytes: u64,
    pub dynamic_bytes: u64,
    pub dynamic_stack: bool,
    pub launch: Launch,
    /// The static frame under each possible strategy.
    pub by_strategy: Vec<(Strategy, u64)>,
}

impl Demand {
    pub fn total_bytes(&self) -> u64 {
        self.lds_bytes.saturating_add(self.dynamic_bytes)
    }
}

/// Occupancy against LDS size on one GPU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GpuCurve {
    pub gpu: String,
    /// By rising size. The last ends at the most that fits.
    pub steps: Vec<CurveStep>,
}

impl GpuCurve {
    pub(crate) fn of(target: Target, launch: Launch) -> Self {
        Self { gpu: target.gpu.name.to_owned(), steps: Occupancy::new(target, launch).curve().0 }
    }
}

/// Most kernels and GPUs share their curve with others.
type Curves = FxHashMap<Occupancy, Curve>;

/// The entries for atomics and traces are left empty.
pub fn gpu_reports(targets: &[Target], kernels: &[Demand]) -> Vec<GpuReport> {
    let mut curves = Curves::default();
    let mut reports = Vec::<GpuReport>::new();
    for (index, &target) in targets.iter().enumerate() {
        let usages = match targets[..index].iter().rposition(|&earlier| target.is_like(earlier)) {
            Some(alike) => reports[alike].kernels.clone(),
            None => usages(target, kernels, &mut curves),
        };
        reports.push(gpu_report(target, usages));
    }
    reports
}

fn usages(target: Target, kernels: &[Demand], curves: &mut Curves) -> Vec<KernelUsage> {
    let mut usages: Vec<_> = kernels.iter().map(|k| usage(target, k, curves)).collect();
    merge_pal_stages(kernels, &mut usages);
    usages
}

fn gpu_report(target: Target, usages: Vec<KernelUsage>) -> GpuReport {
    let gpu = target.gpu;
    let lds = gpu.lds.get(target.llvm);
    GpuReport {
        gpu: gpu.name.to_owned(),
        family: gpu.family.map(str::to_owned),
        products: gpu.product_names().map(str::to_owned).collect(),
        lds_limit: lds.per_workgroup.into(),
        encoding_granule: lds.encoding_granule.into(),
        allocation_granule: lds.allocation_granule.into(),
        max_occupancy: gpu.waves_per_simd,
        measured: Rules::of(target.llvm).is_measured,
        kernels: usages,
        atomics: Vec::new(),
        traces: Vec::new(),
    }
}

fn usage(target: Target, kernel: &Demand, curves: &mut Curves) -> KernelUsage {
    let occupancy = Occupancy::new(target, kernel.launch);
    let curve = curves.entry(occupancy).or_insert_with(|| occupancy.curve());
    let total = kernel.total_bytes();
    let encoding = encode(total, &occupancy.target);
    let compiled = encode(kernel.lds_bytes, &occupancy.target);
    let waves = occupancy.waves(total);
    KernelUsage {
        name: kernel.name.clone(),
        lds_bytes: kernel.lds_bytes,
        total_bytes: total,
        granulated_lds_size: encoding.field,
        encoded_bytes: encoding.encoded_bytes,
        allocated_bytes: encoding.allocated_bytes,
        fits: encoding.fits,
        occupancy: waves,
        occupancy_is_upper_bound: kernel.launch.registers.vgprs.is_none(),
        dynamic_stack: kernel.dynamic_stack,
        recorded: Recorded {
            hsa_bytes: kernel.lds_bytes,
            mesa_field: compiled.field,
            pal2_field: compiled.field,
            pal3_bytes: compiled.encoded_bytes,
        },
        residency: residency(&occupancy, total),
        step_up: curve.step_up(total).map(|step| OccupancyStep {
            save_bytes: total - step.max_bytes,
            occupancy: step.occupancy,
        }),
        free_bytes: curve.free_bytes(total),
        other_llvm: other_versions(target, kernel),
        other_modes: other_modes(target, kernel, waves),
        strategies: strategies(&occupancy, kernel),
    }
}

fn residency(occupancy: &Occupancy, bytes: u64) -> Residency {
    let target = &occupancy.target;
    let (min_workgroup_size, max_workgroup_size) = occupancy.workgroup_size();
    let groups = occupancy.groups(bytes);
    let vgprs = occupancy.launch.registers.vgprs;
    Residency {
        limited_by: occupancy.limit(bytes),
        wave_size: target.wave_size,
        mode: target.mode,
        min_workgroup_size,
        max_workgroup_size,
        pool_bytes: target.lds.pool.into(),
        counted_bytes: occupancy.counted_bytes(bytes),
        workgroups: groups.count,
        waves_per_workgroup: groups.waves_each,
        simds: target.simds,
        pool_vgprs: target.vgprs.count,
        counted_vgprs: vgprs.map(|used| used.next_multiple_of(target.vgprs.granule)),
        hardware_occupancy: occupancy.hardware_waves(bytes),
    }
}

fn other_versions(target: Target, kernel: &Demand) -> Vec<OtherLlvm> {
    let under = |llvm| {
        let occupancy = Occupancy::new(Target { llvm, ..target }, kernel.launch);
        let encoding = encode(kernel.total_bytes(), &occupancy.target);
        OtherLlvm {
            llvm,
            granulated_lds_size: encoding.field,
            encoded_bytes: encoding.encoded_bytes,
            fits: encoding.fits,
            occupancy: occupancy.waves(kernel.total_bytes()),
        }
    };
    let own = under(target.llvm);
    let versions = Rules::ALL.iter().map(|rules| rules.llvm);
    versions
        .filter(|&llvm| llvm != target.llvm && target.gpu.is_known_to(llvm))
        .map(under)
        .filter(|other| *other != OtherLlvm { llvm: other.llvm, ..own })
        .collect()
}

fn other_modes(target: Target, kernel: &Demand, own_waves: u32) -> Vec<OtherMode> {
    if !target.gpu.has_wgp {
        return Vec::new();
    }
    let under = |mode, wave_size| {
        let subtarget = target.subtarget(Features { wave_size: Some(wave_size), mode: Some(mode) });
        let occupancy = Occupancy { target: subtarget, launch: kernel.launch };
        let occupancy = occupancy.waves(kernel.total_bytes());
        let fits = encode(kernel.total_bytes(), &subtarget).fits;
        (fits && occupancy != own_waves).then_some(OtherMode { mode, wave_size, occupancy })
    };
    let sizes = target.gpu.wave_sizes.iter();
    sizes.flat_map(|&size| [under(Mode::Wgp, size), under(Mode::Cu, size)]).flatten().collect()
}

fn strategies(occupancy: &Occupancy, kernel: &Demand) -> Vec<StrategyOutcome> {
    let outcome = |&(strategy, lds_bytes): &(Strategy, u64)| {
        let total = lds_bytes.saturating_add(kernel.dynamic_bytes);
        StrategyOutcome {
            strategy,
            fits: encode(total, &occupancy.target).fits,
            occupancy: occupancy.waves(total),
        }
    };
    kernel.by_strategy.iter().map(outcome).collect()
}

/// PAL's metadata has one entry for each hardware stage, not for each kernel.
fn merge_pal_stages(kernels: &[Demand], usages: &mut [KernelUsage]) {
    let stages = kernels
        .iter()
        .map(|kernel| kernel.launch.shader)
        .zip(usages.iter_mut().map(|usage| &mut usage.recorded));
    for (_, mut stage) in group(stages) {
        let field = stage.iter().fold(0, |field, recorded| field | recorded.pal2_field);
        let bytes = stage.iter().fold(0, |bytes, recorded| recorded.pal3_bytes.max(bytes));
        stage
            .iter_mut()
            .for_each(|recorded| (recorded.pal2_field, recorded.pal3_bytes) = (field, bytes));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gpu::GPUS;
    use crate::options::{Abi, Llvm};
    use crate::resources::launch::Registers;

    #[test]
    fn a_gpu_has_the_same_figures_alone_as_among_all_the_others() {
        let kernel = |lds_bytes, vgprs| Demand {
            lds_bytes,
            launch: Launch {
                registers: Registers { vgprs, ..Registers::default() },
                declared_size: Some((64, 128)),
                ..Launch::default()
            },
            ..Demand::default()
        };
        let kernels = [kernel(0, Some(100)), kernel(8252, None), kernel(70_000, None)];
        for &llvm in Llvm::ALL {
            let known = GPUS.iter().filter(|gpu| gpu.is_known_to(llvm));
            let targets: Vec<_> = known.map(|gpu| Target::new(gpu, llvm, Abi::Hsa)).collect();
            for (&target, among_all) in targets.iter().zip(gpu_reports(&targets, &kernels)) {
                assert_eq!(gpu_reports(&[target], &kernels), [among_all]);
            }
        }
    }
}
