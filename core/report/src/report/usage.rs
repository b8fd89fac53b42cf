//! One kernel's figures on one GPU, from a few facts about it.

use serde::{Deserialize, Serialize};

use super::demand::{BuiltFor, Demand, LaunchLds};
use super::model::*;
use ldscope_gpu::Features;
use ldscope_gpu::Mode;
use ldscope_gpu::Target;
use ldscope_gpu::encoding::encode;
use ldscope_gpu::launch::{Launch, Registers};
use ldscope_gpu::occupancy::{CurveStep, Occupancy};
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
            steps: possible_occupancy(target, launch).resident_curve(),
        }
    }
}

/// One kernel on each target. `demand` gives what it asks of each.
pub fn usages(targets: &[Target], mut demand: impl FnMut(Target) -> Demand) -> Vec<Usage> {
    let mut usages = Vec::<Usage>::with_capacity(targets.len());
    let mut previous = None;
    for &target in targets {
        let demand = demand(target);
        // The table of GPUs lists alike ones together.
        let is_alike =
            |other: &&Usage| other.target.is_like(target) && previous.as_ref() == Some(&demand);
        usages.push(match usages.last().filter(is_alike) {
            Some(alike) => Usage { target, ..alike.clone() },
            None => usage(target, &demand),
        });
        previous = Some(demand);
    }
    usages
}

pub fn usage(target: Target, kernel: &Demand) -> Usage {
    let fits = encode(kernel.total_bytes(), &target.subtarget(kernel.launch.features)).fits;
    match kernel.least_lds_bytes {
        None => figures(target, kernel, None),
        Some(_) if fits && kernel.launch_lds != LaunchLds::Unknown => {
            figures(target, kernel, Some(Gap::LdsMayGo))
        }
        Some(lds_bytes) => {
            let least =
                Demand { lds_bytes, by_strategy: Vec::new(), private: None, ..kernel.clone() };
            figures(target, &least, Some(Gap::LdsMayStay))
        }
    }
}

/// `bound` says which end of a range of sizes the demand is.
fn figures(target: Target, kernel: &Demand, bound: Option<Gap>) -> Usage {
    let counted_on = kernel.counted_on(target);
    let [hardware, counted] = [target, counted_on].map(|it| possible_occupancy(it, kernel.launch));
    let total = kernel.total_bytes();
    let encoding = encode(total, &hardware.target);
    let recorded = encode(kernel.lds_bytes, &hardware.target);
    let (waves, resident) = (counted.waves(total), hardware.resident(kernel.lds()));
    let mut gaps = gaps(&hardware, kernel, waves.max(resident.waves));
    gaps.splice(..0, bound);
    Usage {
        ran: None,
        name: kernel.name.clone(),
        target,
        compiled: kernel.compiled.clone(),
        lds_bytes: kernel.lds_bytes,
        total_bytes: total,
        granulated_lds_size: encoding.field,
        encoded_bytes: encoding.encoded_bytes,
        allocated_bytes: encoding.allocated_bytes,
        fits: encoding.fits,
        occupancy: waves,
        occupancy_llvm: counted_on.llvm,
        standing: Standings::new(gaps, kernel.compiled.is_some(), encoding.fits),
        is_for_other_gpu: kernel.built_for == BuiltFor::AnotherOnly,
        vgpr_budget: counted.vgpr_budget(kernel.lds_bytes),
        dynamic_stack: kernel.dynamic_stack,
        private: kernel.private.clone(),
        atomic_counts: AtomicCounts::default(),
        recorded: Recorded {
            hsa_bytes: kernel.lds_bytes,
            mesa_field: recorded.field,
            pal2_field: recorded.field,
            pal3_bytes: recorded.encoded_bytes,
        },
        residency: residency(&hardware, &counted, kernel.lds(), resident),
        next_step: hardware.next_step(kernel.lds(), resident).map(|saving| NextStep {
            occupancy: saving.waves,
            save_bytes: saving.lds_bytes,
            free_vgprs: saving.vgprs,
            free_sgprs: saving.sgprs,
            most_vgprs: saving.most_vgprs,
        }),
        shortening: None,
        other_llvm: other_versions(target, kernel, waves),
        other_modes: other_modes(target, kernel, (waves, resident.waves)),
        strategies: strategies(&hardware, &counted, kernel),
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
        (
            Gap::Sgprs,
            registers.sgprs.is_none() && waves_with_all_sgprs(&occupancy.hardware) < waves,
        ),
        (Gap::WorkgroupSize, smallest.div_ceil(wave_size) != largest.div_ceil(wave_size)),
        (Gap::OtherGpu, is_from_ir && kernel.built_for != BuiltFor::This),
        (Gap::NotModelled, is_from_ir && kernel.is_in_doubt),
        (Gap::StackMayBeFixed, kernel.stack_may_be_fixed),
    ];
    gaps.into_iter().filter_map(|(gap, is_open)| is_open.then_some(gap)).collect()
}

/// `counted` is the same launch under the release whose own occupancy is given.
fn residency(
    occupancy: &Occupancy,
    counted: &Occupancy,
    lds: LdsSize,
    resident: Resident,
) -> Residency {
    let target = &occupancy.hardware;
    let (min_workgroup_size, max_workgroup_size) = occupancy.workgroup_size();
    let groups = counted.groups(lds.total);
    let vgprs = occupancy.launch.registers.vector_total(target);

    Residency {
        limited_by: counted.limit(lds.total),
        wave_size: target.wave_size,
        mode: target.mode,
        min_workgroup_size,
        max_workgroup_size,
        pool_bytes: target.lds.pool.into(),
        counted_bytes: counted.counted_bytes(lds.total),
        workgroups: groups.count,
        waves_per_workgroup: groups.waves_each,
        simds: target.simds,
        pool_vgprs: target.vgprs.count,
        counted_vgprs: vgprs.map(|used| used.max(1).next_multiple_of(target.vgprs.granule)),
        hardware_occupancy: resident.waves,
        hardware_limited_by: resident.limit,
        hardware_workgroups: resident.groups.count,
        hardware_waves_per_workgroup: resident.groups.waves_each,
        hardware_free_bytes: occupancy.free_lds(lds, resident),
        largest_workgroup: occupancy.largest_workgroup(lds),
    }
}

fn other_versions(target: Target, kernel: &Demand, own_occupancy: u32) -> Vec<OtherLlvm> {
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
    let own = OtherLlvm { occupancy: own_occupancy, ..under(target.llvm) };
    let versions = Rules::ALL.iter().map(|rules| rules.llvm);
    versions
        .filter(|&llvm| target.gpu.is_known_to(llvm))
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
        let launch = Launch { features, ..kernel.launch };
        let other = possible_occupancy(target, launch);
        let occupancy =
            possible_occupancy(kernel.counted_on(target), launch).waves(kernel.total_bytes());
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

fn strategies(occupancy: &Occupancy, counted: &Occupancy, kernel: &Demand) -> Vec<StrategyOutcome> {
    let outcome = |&(strategy, fixed): &(Strategy, u64)| {
        let total = fixed.saturating_add(kernel.launch_lds.bytes());
        StrategyOutcome {
            strategy,
            fits: encode(total, &occupancy.target).fits,
            occupancy: counted.waves(total),
            hardware_occupancy: occupancy.resident(LdsSize { fixed, total }).waves,
        }
    };
    kernel.by_strategy.iter().map(outcome).collect()
}

/// PAL's metadata has one entry for each hardware stage, not for each kernel.
pub fn merge_pal_stage(mut kernels: Vec<&mut Kernel>) {
    for gpu in 0..kernels.first().map_or(0, |kernel| kernel.usages.len()) {
        let recorded = kernels.iter().map(|kernel| kernel.usages[gpu].recorded);
        let merged = recorded
            .fold((0, 0), |(field, bytes), it| (field | it.pal2_field, it.pal3_bytes.max(bytes)));
        for kernel in &mut kernels {
            let recorded = &mut kernel.usages[gpu].recorded;
            (recorded.pal2_field, recorded.pal3_bytes) = merged;
        }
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
            for kernel in &kernels {
                let alone = targets.iter().map(|&target| usage(target, kernel));
                assert_eq!(usages(&targets, |_| kernel.clone()), Vec::from_iter(alone));
            }
        }
    }
}
