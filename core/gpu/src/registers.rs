//! How register counts limit occupancy, and how LLVM pads them to hold a kernel to a limit.

use crate::launch::Registers;
use crate::{Agprs, Subtarget, Vgprs};

/// The most of either kind that a wave has on a GPU with AGPRs.
const MOST_OF_EACH_KIND: u32 = 256;
/// On any GPU, with `vcc` and the other special ones, in a descriptor's whole blocks.
pub const MOST_SGPRS: u32 = 112;

/// A count that a GPU cannot have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooMany {
    pub kind: &'static str,
    pub given: u32,
    pub most: u32,
}

impl Registers {
    pub fn excess(self, target: &Subtarget) -> Option<TooMany> {
        let most_agprs = if target.agprs == Agprs::None { 0 } else { MOST_OF_EACH_KIND };
        // Without a count of AGPRs, that of VGPRs may be the sum of both.
        let most_vgprs = match self.agprs {
            Some(1..) if most_agprs > 0 => MOST_OF_EACH_KIND,
            _ => target.vgprs.addressable,
        };
        let counts = [
            ("VGPRs", self.vgprs, most_vgprs),
            ("AGPRs", self.agprs, most_agprs),
            ("SGPRs", self.sgprs, MOST_SGPRS),
        ];
        counts.into_iter().find_map(|(kind, given, most)| {
            given.filter(|&given| given > most).map(|given| TooMany { kind, given, most })
        })
    }

    /// What a wave takes of the SIMD's vector registers, AGPRs included; `None` if nothing is known.
    pub fn vector_total(self, target: &Subtarget) -> Option<u32> {
        let Some(agprs @ 1..) = self.agprs else {
            return self.vgprs;
        };
        let vgprs = self.vgprs.unwrap_or(0);
        Some(match target.agprs {
            Agprs::AfterVgprs => vgprs.next_multiple_of(4) + agprs,
            Agprs::OwnFile | Agprs::None => vgprs.max(agprs),
        })
    }
}

pub fn waves_by_vgprs(used: u32, target: &Subtarget) -> u32 {
    let Vgprs { count, granule, .. } = target.vgprs;
    let allocated = used.clamp(1, count).next_multiple_of(granule);
    (count / allocated).clamp(1, target.waves_per_simd)
}

/// The most VGPRs with which a SIMD holds this many waves.
pub fn most_vgprs(waves: u32, target: &Subtarget) -> u32 {
    let Vgprs { count, granule, addressable } = target.vgprs;
    (count / waves / granule * granule).min(addressable)
}

/// From gfx10 on, each wave has scalar registers of its own.
pub fn waves_by_sgprs(used: u32, target: &Subtarget) -> u32 {
    let Some(sgprs) = target.sgprs else {
        return target.waves_per_simd;
    };
    let used = sgprs.fixed.unwrap_or(used).max(1);
    let waves = match target.rules.sgprs_limit_by_steps {
        true => 10 - sgprs.steps_in_22.partition_point(|&most| most < used) as u32,
        false => sgprs.count / (used.next_multiple_of(sgprs.granule) + target.trap_sgprs),
    };
    waves.min(target.waves_per_simd)
}

/// The most SGPRs with which a SIMD holds this many waves, if any count does.
pub(crate) fn most_sgprs(waves: u32, target: &Subtarget) -> Option<u32> {
    (1..=MOST_SGPRS).rfind(|&used| waves_by_sgprs(used, target) >= waves)
}

/// The waves that a SIMD holds however many SGPRs each takes.
pub fn waves_with_all_sgprs(target: &Subtarget) -> u32 {
    waves_by_sgprs(MOST_SGPRS, target)
}

/// The waves that the registers hold once LLVM has padded both counts for at most `max_waves`.
///
/// Padding is all that enforces `"amdgpu-waves-per-eu"`. It can miss both ways: a wave cannot
/// address enough VGPRs to be alone on a large SIMD, and from LLVM 23 the SGPRs that rule out a
/// tenth wave on gfx8 and gfx9 also rule out the ninth.
pub(crate) fn waves_after_padding(max_waves: u32, target: &Subtarget) -> u32 {
    let sgprs = padded_sgprs(max_waves, target);
    waves_by_vgprs(padded_vgprs(max_waves, target), target).min(waves_by_sgprs(sgprs, target))
}

/// The fewest VGPRs that LLVM declares for a kernel of at most `max_waves`.
pub fn padded_vgprs(max_waves: u32, target: &Subtarget) -> u32 {
    let Vgprs { count, granule, addressable } = target.vgprs;
    let most_for = |waves: u32| count / waves / granule * granule;
    let waves = max_waves.max(waves_by_vgprs(addressable, target));
    if most_for(waves) <= most_for(target.waves_per_simd) {
        return 1;
    }
    (most_for(waves + 1).min(most_for(waves) - granule) + 1).min(addressable)
}

/// Likewise for SGPRs.
pub fn padded_sgprs(max_waves: u32, target: &Subtarget) -> u32 {
    let Some(sgprs) = target.sgprs.filter(|_| max_waves < target.waves_per_simd) else {
        return 1;
    };
    let one_more_wave = (sgprs.count / (max_waves + 1)).saturating_sub(target.trap_sgprs);
    (one_more_wave / sgprs.granule * sgprs.granule + 1).min(sgprs.addressable)
}
