//! How register counts limit occupancy, and how LLVM pads them to hold a kernel to a limit.

use crate::gpu::{Sgprs, Subtarget, Vgprs};

pub fn waves_by_vgprs(used: u32, target: &Subtarget) -> u32 {
    let Vgprs { count, granule, .. } = target.vgprs;
    let allocated = used.clamp(1, count).next_multiple_of(granule);
    (count / allocated).clamp(1, target.waves_per_simd)
}

/// The waves that the registers hold once LLVM has padded both counts for at most `max_waves`.
///
/// Padding is all that enforces `"amdgpu-waves-per-eu"`. It can miss both ways: a wave cannot
/// address enough VGPRs to be alone on a large SIMD, and from LLVM 23 the SGPRs that rule out a
/// tenth wave on gfx8 and gfx9 also rule out the ninth.
pub fn waves_after_padding(max_waves: u32, target: &Subtarget) -> u32 {
    let by_vgprs = waves_by_vgprs(padded_vgprs(max_waves, target), target);
    let by_sgprs = target.sgprs.map(|sgprs| {
        let padded = || padded_sgprs(max_waves, &sgprs, target);
        waves_by_sgprs(sgprs.fixed.unwrap_or_else(padded), &sgprs, target)
    });
    by_vgprs.min(by_sgprs.unwrap_or(u32::MAX))
}

fn waves_by_sgprs(used: u32, sgprs: &Sgprs, target: &Subtarget) -> u32 {
    if target.rules.sgprs_limit_by_steps {
        return 10 - sgprs.steps_in_22.partition_point(|&most| most < used) as u32;
    }
    sgprs.count / (used.next_multiple_of(sgprs.granule) + target.trap_sgprs)
}

fn padded_vgprs(max_waves: u32, target: &Subtarget) -> u32 {
    let Vgprs { count, granule, addressable } = target.vgprs;
    let most_for = |waves: u32| count / waves / granule * granule;
    let waves = max_waves.max(waves_by_vgprs(addressable, target));
    if most_for(waves) <= most_for(target.waves_per_simd) {
        return 1;
    }
    (most_for(waves + 1).min(most_for(waves) - granule) + 1).min(addressable)
}

fn padded_sgprs(max_waves: u32, sgprs: &Sgprs, target: &Subtarget) -> u32 {
    if max_waves >= target.waves_per_simd {
        return 1;
    }
    let one_more_wave = (sgprs.count / (max_waves + 1)).saturating_sub(target.trap_sgprs);
    (one_more_wave / sgprs.granule * sgprs.granule + 1).min(sgprs.addressable)
}
