//! Fills in the table of kernels against GPUs, from a few figures about each kernel.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::demand::{BuiltFor, Demand, LaunchLds};
use super::model::*;
use ldscope_base::words::group;
use ldscope_gpu::Features;
use ldscope_gpu::Mode;
use ldscope_gpu::Target;
use ldscope_gpu::encoding::encode;
use ldscope_gpu::launch::{Launch, Registers};
use ldscope_gpu::occupancy::{Curve, CurveStep, Occupancy};
use ldscope_gpu::registers::waves_with_all_sgprs;
use ldscope_gpu::residency::{LdsSize, Resident};
use ldscope_gpu::rules::Rules;
use ldscope_llc::options::Strategy;

/// The hardware's occupancy against LDS size, on one GPU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GpuCurve {
    pub gpu: String,
    /// By rising size. The last ends at the most that fits.
    pub steps: Vec<CurveStep>,
}

impl GpuCurve {
    pub fn of(target: Target, launch: Launch) -> Self {
        Self {
            gpu: target.gpu.name.to_owned(),
            steps: possible_occupancy(target, launch).resident_curve().0,
        }
    }
}

/// Works out kernels' figures. Most kernels and GPUs share their curve with others.
#[derive(Default)]
pub struct Usages(FxHashMap<Occupancy, Curve>);

/// `demands` gives every kernel's for one target. The entries for atomics and traces are left empty.
pub fn gpu_reports(
    targets: &[Target],
    mut demands: impl FnMut(Target) -> Vec<Demand>,
) -> Vec<GpuReport> {
    let (mut usages, mut reports) = (Usages::default(), Vec::<GpuReport>::new());
    let mut previous: Option<(Target, Vec<Demand>)> = None;
    for &target in targets {
        let demands = demands(target);
        // The table of GPUs lists alike ones together.
        let is_same =
            previous.is_some_and(|(other, theirs)| target.is_like(other) && theirs == demands);
        let kernels = match reports.last().filter(|_| is_same) {
            Some(alike) => alike.kernels.clone(),
            None => usages.of_module(target, &demands),
        };
        reports.push(gpu_report(target, kernels));
        previous = Some((target, demands));
    }
    reports
}

pub fn gpu_report(target: Target, usages: Vec<KernelUsage>) -> GpuReport {
    let gpu = target.gpu;
    let lds = gpu.lds_in(target.llvm);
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
        atomic_counts: AtomicCounts::default(),
        traces: Vec::new(),
    }
}

impl Usages {
    fn of_module(&mut self, target: Target, kernels: &[Demand]) -> Vec<KernelUsage> {
        let mut usages: Vec<_> = kernels.iter().map(|kernel| self.of(target, kernel)).collect();
        merge_pal_stages(kernels, &mut usages);
        usages
    }

    pub fn of(&mut self, target: Target, kernel: &Demand) -> KernelUsage {
        let occupancy = possible_occupancy(target, kernel.launch);
        let curve = self.0.entry(occupancy).or_insert_with(|| occupancy.curve());
        let total = kernel.total_bytes();
        let encoding = encode(total, &occupancy.target);
        let recorded = encode(kernel.lds_bytes, &occupancy.target);
        let (waves, resident) = (occupancy.waves(total), occupancy.resident(kernel.lds()));
        let gaps = gaps(&occupancy, kernel, waves.max(resident.waves));
        let compiled = kernel.compiled.unwrap_or_default();
        KernelUsage {
            name: kernel.name.clone(),
            lds_bytes: kernel.lds_bytes,
            total_bytes: total,
            granulated_lds_size: encoding.field,
            encoded_bytes: encoding.encoded_bytes,
            allocated_bytes: encoding.allocated_bytes,
            fits: encoding.fits,
            occupancy: waves,
            occupancy_is_upper_bound: gaps
                .iter()
                .any(|gap| matches!(gap, Gap::LaunchLds | Gap::Vgprs | Gap::Sgprs)),
            standing: Standings::new(gaps, kernel.compiled.is_some(), encoding.fits),
            build: None,
            compiled: None,
            is_for_other_gpu: kernel.built_for == BuiltFor::AnotherOnly,
            vgprs: compiled.vgprs,
            agprs: compiled.agprs,
            sgprs: compiled.sgprs,
            vgpr_spills: compiled.vgpr_spills,
            sgpr_spills: compiled.sgpr_spills,
            scratch_bytes: compiled.scratch_bytes,
            vgpr_budget: occupancy.vgpr_budget(kernel.lds_bytes),
            dynamic_stack: kernel.dynamic_stack,
            private: kernel.private.clone(),
            atomic_counts: AtomicCounts::default(),
            recorded: Recorded {
                hsa_bytes: kernel.lds_bytes,
                mesa_field: recorded.field,
                pal2_field: recorded.field,
                pal3_bytes: recorded.encoded_bytes,
            },
            residency: residency(&occupancy, kernel.lds(), resident),
            next_step: occupancy.next_step(kernel.lds(), resident).map(|saving| NextStep {
                occupancy: saving.waves,
                save_bytes: saving.lds_bytes,
                free_vgprs: saving.vgprs,
                free_sgprs: saving.sgprs,
                most_vgprs: saving.most_vgprs,
            }),
            step_up: curve.step_up(total).map(|step| OccupancyStep {
                save_bytes: total - step.max_bytes,
                occupancy: step.occupancy,
            }),
            free_bytes: curve.free_bytes(total),
            other_llvm: other_versions(target, kernel),
            other_modes: other_modes(target, kernel, (waves, resident.waves)),
            strategies: strategies(&occupancy, kernel),
        }
    }
}

/// Register counts that the GPU cannot have are left out; a diagnostic says so.
fn possible_occupancy(target: Target, launch: Launch) -> Occupancy {
    let mut occupancy = Occupancy::new(target, launch);
    if launch.registers.excess(&occupancy.target).is_some() {
        occupancy.launch.registers = Registers::default();
    }
    occupancy
}

fn gaps(occupancy: &Occupancy, kernel: &Demand, waves: u32) -> Vec<Gap> {
    let (registers, (smallest, largest)) = (occupancy.launch.registers, occupancy.workgroup_size());
    let wave_size = occupancy.target.wave_size;
    let is_from_ir = kernel.compiled.is_none();
    let gaps = [
        (Gap::LaunchLds, kernel.launch_lds == LaunchLds::Unknown),
        (Gap::Vgprs, registers.vgprs.is_none()),
        (Gap::Sgprs, registers.sgprs.is_none() && waves_with_all_sgprs(&occupancy.target) < waves),
        (Gap::WorkgroupSize, smallest.div_ceil(wave_size) != largest.div_ceil(wave_size)),
        (Gap::OtherGpu, is_from_ir && kernel.built_for != BuiltFor::This),
        (Gap::NotModelled, is_from_ir && kernel.is_in_doubt),
    ];
    gaps.into_iter().filter_map(|(gap, is_open)| is_open.then_some(gap)).collect()
}

fn residency(occupancy: &Occupancy, lds: LdsSize, resident: Resident) -> Residency {
    let target = &occupancy.target;
    let (min_workgroup_size, max_workgroup_size) = occupancy.workgroup_size();
    let groups = occupancy.groups(lds.total);
    let vgprs = occupancy.launch.registers.vector_total(target);
    let most_lds = occupancy.most_lds(resident.waves, resident.groups.waves_each);
    Residency {
        limited_by: occupancy.limit(lds.total),
        wave_size: target.wave_size,
        mode: target.mode,
        min_workgroup_size,
        max_workgroup_size,
        pool_bytes: target.lds.pool.into(),
        counted_bytes: occupancy.counted_bytes(lds.total),
        workgroups: groups.count,
        waves_per_workgroup: groups.waves_each,
        simds: target.simds,
        pool_vgprs: target.vgprs.count,
        counted_vgprs: vgprs.map(|used| used.max(1).next_multiple_of(target.vgprs.granule)),
        hardware_occupancy: resident.waves,
        hardware_limited_by: Some(resident.limit),
        hardware_workgroups: resident.groups.count,
        hardware_waves_per_workgroup: resident.groups.waves_each,
        hardware_free_bytes: most_lds.map_or(0, |most| most.saturating_sub(lds.total)),
        largest_workgroup: occupancy.largest_workgroup(lds),
    }
}

fn other_versions(target: Target, kernel: &Demand) -> Vec<OtherLlvm> {
    let under = |llvm| {
        let occupancy = possible_occupancy(Target { llvm, ..target }, kernel.launch);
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

/// `own` is the kernel's occupancy as it is, by LLVM and on the hardware.
fn other_modes(target: Target, kernel: &Demand, own: (u32, u32)) -> Vec<OtherMode> {
    if !target.gpu.has_wgp {
        return Vec::new();
    }
    let under = |mode, wave_size| {
        let features = Features { wave_size: Some(wave_size), mode: Some(mode) };
        let other = possible_occupancy(target, Launch { features, ..kernel.launch });
        let occupancy = other.waves(kernel.total_bytes());
        let hardware_occupancy = other.resident(kernel.lds()).waves;
        let fits = encode(kernel.total_bytes(), &other.target).fits;
        (fits && (occupancy, hardware_occupancy) != own).then_some(OtherMode {
            mode,
            wave_size,
            occupancy,
            hardware_occupancy,
        })
    };
    let sizes = target.gpu.wave_sizes.iter();
    sizes.flat_map(|&size| [under(Mode::Wgp, size), under(Mode::Cu, size)]).flatten().collect()
}

fn strategies(occupancy: &Occupancy, kernel: &Demand) -> Vec<StrategyOutcome> {
    let outcome = |&(strategy, fixed): &(Strategy, u64)| {
        let total = fixed.saturating_add(kernel.launch_lds.bytes());
        StrategyOutcome {
            strategy,
            fits: encode(total, &occupancy.target).fits,
            occupancy: occupancy.waves(total),
            hardware_occupancy: occupancy.resident(LdsSize { fixed, total }).waves,
        }
    };
    kernel.by_strategy.iter().map(outcome).collect()
}

/// PAL's metadata has one entry for each hardware stage, not for each kernel.
fn merge_pal_stages(kernels: &[Demand], usages: &mut [KernelUsage]) {
    let stages = kernels
        .iter()
        .map(|kernel| kernel.shader_stage)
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
    use ldscope_gpu::GPUS;
    use ldscope_gpu::{Abi, Llvm};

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
            for (&target, among_all) in
                targets.iter().zip(gpu_reports(&targets, |_| kernels.to_vec()))
            {
                assert_eq!(gpu_reports(&[target], |_| kernels.to_vec()), [among_all]);
            }
        }
    }
}
