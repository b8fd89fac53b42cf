//! The arithmetic behind an occupancy, and what would change it.

use crate::options::{Llvm, Mode};
use crate::report::model::{GpuReport, KernelUsage, Limit, OtherLlvm, Residency};
use crate::words::{bytes, count, group, list, number};

/// Sentences on one kernel's occupancy on one GPU, the arithmetic first.
pub fn explain_occupancy(gpu: &GpuReport, usage: &KernelUsage, llvm: Llvm) -> Vec<String> {
    if !usage.fits {
        let limit = lds_limit(gpu, usage);
        let excess = bytes(usage.total_bytes - limit);
        return vec![format!("It does not fit: {excess} over the limit of {}.", number(limit))];
    }
    let sentences = [
        Some(arithmetic(gpu, usage)),
        further_limit(usage),
        Some(steps(gpu, usage)),
        hardware(gpu, usage, llvm),
        other_versions(usage),
        other_modes(usage),
    ];
    sentences.into_iter().flatten().collect()
}

/// The most that this kernel may use: in CU mode the pool can be smaller than the GPU's limit.
pub fn lds_limit(gpu: &GpuReport, usage: &KernelUsage) -> u64 {
    gpu.lds_limit.min(usage.residency.pool_bytes)
}

/// The limit in a word or two, for a table.
pub fn limit_label(limit: Limit) -> &'static str {
    match limit {
        Limit::Lds => "LDS",
        Limit::WaveSlots => "wave slots",
        Limit::Barriers => "barriers",
        Limit::Vgprs => "VGPRs",
        Limit::Sgprs => "SGPRs",
        Limit::WavesPerEu => "waves-per-eu",
    }
}

fn unit(mode: Mode) -> &'static str {
    match mode {
        Mode::Cu => "CU",
        Mode::Wgp => "WGP",
    }
}

fn arithmetic(gpu: &GpuReport, usage: &KernelUsage) -> String {
    let &Residency { workgroups, waves_per_workgroup, simds, wave_size, .. } = &usage.residency;
    let waves = workgroups * waves_per_workgroup;
    let rounding = if waves % simds == 0 { "" } else { ", rounded up" };
    format!(
        "{}: {} × {} of {wave_size} lanes ÷ {simds} SIMDs = {} per SIMD{rounding}.",
        what_holds_the_workgroups(gpu, usage),
        count(workgroups, "workgroup"),
        count(waves_per_workgroup, "wave"),
        count(waves.div_ceil(simds), "wave"),
    )
}

fn what_holds_the_workgroups(gpu: &GpuReport, usage: &KernelUsage) -> String {
    let residency = &usage.residency;
    let unit = unit(residency.mode);
    let slots = gpu.max_occupancy * residency.simds;
    let room = residency.pool_bytes / residency.counted_bytes.max(1);
    let slots_are_full = slots / residency.waves_per_workgroup == residency.workgroups;
    if room == u64::from(residency.workgroups)
        && (residency.limited_by == Limit::Lds || !slots_are_full)
    {
        let rounded = match residency.counted_bytes == usage.total_bytes {
            true => String::new(),
            false => format!(" ({} rounded up)", number(usage.total_bytes)),
        };
        let (pool, each) = (bytes(residency.pool_bytes), number(residency.counted_bytes));
        format!("A {unit}'s {pool} of LDS hold {room} × {each}{rounded}")
    } else if slots_are_full {
        format!("A {unit} has {slots} wave slots")
    } else {
        format!("A {unit} has {} barriers, one for each workgroup", residency.workgroups)
    }
}

fn further_limit(usage: &KernelUsage) -> Option<String> {
    let waves = count(usage.occupancy, "wave");
    Some(match usage.residency.limited_by {
        Limit::Lds | Limit::WaveSlots | Limit::Barriers => return None,
        Limit::Vgprs => format!(
            "But a SIMD's {} VGPRs hold only {waves} of {} each, as they are allocated.",
            number(usage.residency.pool_vgprs),
            usage.residency.counted_vgprs?,
        ),
        Limit::Sgprs => format!("But the SGPRs that LLVM declares for it allow only {waves}."),
        Limit::WavesPerEu => format!(
            "But LLVM pads its registers to honour `\"amdgpu-waves-per-eu\"`, which leaves {waves}."
        ),
    })
}

fn steps(gpu: &GpuReport, usage: &KernelUsage) -> String {
    let up = match usage.step_up {
        Some(step) => format!("Save {} to reach {}", bytes(step.save_bytes), step.occupancy),
        None => "Less LDS would not raise it".to_owned(),
    };
    let then = match usage.total_bytes + usage.free_bytes == lds_limit(gpu, usage) {
        true => "it no longer fits",
        false => "it drops",
    };
    match usage.free_bytes {
        0 => format!("{up}; with one byte more, {then}."),
        free => format!("{up}; it can grow by {} before {then}.", bytes(free)),
    }
}

fn hardware(gpu: &GpuReport, usage: &KernelUsage, llvm: Llvm) -> Option<String> {
    let waves = usage.residency.hardware_occupancy;
    (waves != usage.occupancy).then(|| {
        format!(
            "The hardware allocates in blocks of {}, which LLVM {llvm} ignores: at {} each, expect {}.",
            bytes(gpu.allocation_granule),
            bytes(usage.allocated_bytes),
            count(waves, "wave"),
        )
    })
}

/// Where other versions of LLVM disagree with these figures, as a sentence.
pub fn other_versions(usage: &KernelUsage) -> Option<String> {
    let differences =
        usage.other_llvm.iter().map(|other| (difference(usage, other), other.llvm.name()));
    let clauses: Vec<_> = group(differences)
        .iter()
        .map(|(difference, versions)| {
            let verb = if versions.len() == 1 { "gives" } else { "give" };
            format!("LLVM {} {verb} {difference}", list(versions))
        })
        .collect();
    (!clauses.is_empty()).then(|| clauses.join("; ") + ".")
}

fn difference(usage: &KernelUsage, other: &OtherLlvm) -> String {
    if !other.fits && usage.fits {
        return "an error, because it does not fit there".to_owned();
    }
    let mut parts = Vec::new();
    if other.occupancy != usage.occupancy || other.fits != usage.fits {
        parts.push(count(other.occupancy, "wave"));
    }
    let (field, encoded) = (other.granulated_lds_size, other.encoded_bytes);
    if (field, encoded) != (usage.granulated_lds_size, usage.encoded_bytes) {
        parts.push(format!("field {field} ({})", bytes(encoded)));
    }
    list(&parts)
}

fn other_modes(usage: &KernelUsage) -> Option<String> {
    let name = |mode, wave_size| format!("{} mode with wave{wave_size}", unit(mode));
    let others: Vec<_> = (usage.other_modes.iter())
        .map(|other| format!("{} gives {}", name(other.mode, other.wave_size), other.occupancy))
        .collect();
    let own = name(usage.residency.mode, usage.residency.wave_size);
    (!others.is_empty()).then(|| format!("This is {own}; {}.", list(&others)))
}

pub const UPPER_BOUND: &str = "Occupancy is an upper bound, because ldscope allocates no registers; give a VGPR count to include them.";

/// Says so if the kernel allows more than one workgroup size.
pub fn best_case(usage: &KernelUsage) -> Option<String> {
    let Residency { min_workgroup_size: min, max_workgroup_size: max, .. } = usage.residency;
    (min != max).then(|| {
        format!(
            "Occupancy is LLVM's best case over workgroups of {} to {} work-items; give the workgroup size to get that of a real launch.",
            number(min),
            number(max),
        )
    })
}

/// What to bear in mind about a kernel's occupancy on every GPU.
pub fn occupancy_caveats(usage: &KernelUsage) -> Vec<String> {
    let upper_bound = usage.occupancy_is_upper_bound.then(|| UPPER_BOUND.to_owned());
    best_case(usage).into_iter().chain(upper_bound).collect()
}
