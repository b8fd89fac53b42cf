//! Waves per SIMD as LLVM computes them, what limits them, and how they change with LDS size.

use serde::{Deserialize, Serialize};

use super::encoding::round_up;
use super::registers::{
    most_vgprs, padded_vgprs, waves_after_padding, waves_by_sgprs, waves_by_vgprs,
};
use super::target::Target;
use crate::MAX_WORKGROUP_SIZE;
use crate::launch::Launch;
use crate::{Agprs, Subtarget};
use ldscope_base::named_enum;

named_enum! {
    /// What stops a kernel from having more waves on a SIMD.
    Limit {
        /// The LDS pool holds no more workgroups.
        Lds = "lds",
        /// The wave slots hold no more workgroups.
        WaveSlots = "wave-slots",
        /// Each workgroup of several waves needs a barrier, and none is left.
        Barriers = "barriers",
        /// The vector registers hold no more waves.
        Vgprs = "vgprs",
        /// The scalar registers hold no more waves.
        Sgprs = "sgprs",
        /// The kernel's `"amdgpu-waves-per-eu"` attribute allows no more.
        WavesPerEu = "waves-per-eu",
    }
}

/// Resident workgroups of one size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Groups {
    pub count: u32,
    pub waves_each: u32,
}

impl Groups {
    pub fn waves(self) -> u32 {
        self.count * self.waves_each
    }
}

/// The occupancy of every size up to `max_bytes` that an earlier step does not cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CurveStep {
    pub max_bytes: u64,
    pub occupancy: u32,
}

/// One launch on one GPU, as a function of LDS size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Occupancy {
    /// As the chosen release sees it.
    pub target: Subtarget,
    /// As it is.
    pub hardware: Subtarget,
    pub launch: Launch,
}

impl Occupancy {
    pub fn new(target: Target, launch: Launch) -> Self {
        let hardware = Subtarget::of_hardware(target.gpu, target.abi, launch.features);
        Self { target: target.subtarget(launch.features), hardware, launch }
    }

    pub fn workgroup_size(&self) -> (u32, u32) {
        let most = if self.launch.is_shader { self.target.wave_size } else { MAX_WORKGROUP_SIZE };
        self.launch.size_range().unwrap_or((1, most))
    }

    /// One workgroup's LDS as this version of LLVM counts it.
    pub fn counted_bytes(&self, bytes: u64) -> u64 {
        round_up(bytes, self.target.occupancy_granule.into())
    }

    pub fn waves(&self, bytes: u64) -> u32 {
        self.waves_by_groups(bytes).min(self.waves_by_registers(bytes))
    }

    /// The waves that a SIMD's registers hold, once LLVM has padded them for this much static LDS.
    pub(super) fn waves_by_registers(&self, bytes: u64) -> u32 {
        let by_sgprs = waves_by_sgprs(self.launch.registers.sgprs.unwrap_or(0), &self.target);
        let by_padding = match self.launch.is_unpadded {
            true => u32::MAX,
            false => waves_after_padding(self.planned_waves(bytes).1, &self.target),
        };
        let capped = self.launch.max_waves.unwrap_or(u32::MAX);
        self.waves_by_vgprs().min(by_sgprs).min(by_padding).min(capped)
    }

    /// The most VGPRs that LLVM gives the kernel as it is declared, before it spills.
    pub fn vgpr_budget(mut self, bytes: u64) -> u32 {
        self.launch.size = None;
        let (least_waves, most_waves) = self.planned_waves(bytes);
        let most = most_vgprs(least_waves, &self.target);
        // The attribute counts each kind where VGPRs and AGPRs share a file.
        let kinds = if self.target.agprs == Agprs::AfterVgprs { 2 } else { 1 };
        let requested = self.launch.requested_vgprs.filter(|&count| count > 0);
        requested.map_or(most, |count| {
            count.saturating_mul(kinds).max(padded_vgprs(most_waves, &self.target)).min(most)
        })
    }

    pub fn limit(&self, bytes: u64) -> Limit {
        let waves = self.waves(bytes);
        let by_groups = self.waves_by_groups(bytes);
        if waves == self.waves_by_groups(0) {
            self.limit_without_lds(waves)
        } else if waves == self.waves_by_vgprs() {
            Limit::Vgprs
        } else if waves == by_groups && waves < self.waves(0) {
            Limit::Lds
        } else if self.waves(0) < self.without_waves_per_eu().waves(0) && waves == self.waves(0) {
            Limit::WavesPerEu
        } else {
            Limit::Sgprs
        }
    }

    fn without_waves_per_eu(mut self) -> Self {
        (self.launch.waves_per_eu, self.launch.max_waves) = (None, None);
        self
    }

    fn limit_without_lds(&self, waves: u32) -> Limit {
        let groups = self.groups(0);
        let out_of_barriers = groups.waves_each > 1 && groups.count == self.target.barriers;
        if out_of_barriers && waves < self.target.waves_per_simd {
            Limit::Barriers
        } else {
            Limit::WaveSlots
        }
    }

    /// The resident workgroups that LLVM takes as the best case over the allowed sizes.
    pub fn groups(&self, bytes: u64) -> Groups {
        let room = u64::from(self.target.lds.pool) / self.counted_bytes(bytes).max(1);
        let (min, max) = self.workgroup_size();
        let (small, large) = (self.groups_of(min, room as u32), self.groups_of(max, room as u32));
        if large.waves() >= small.waves() || !self.target.rules.takes_best_workgroup_size {
            return large;
        }
        // Spare wave slots let each of the small workgroups grow.
        let waves_each = large.waves_each.min(self.target.wave_slots() / small.count);
        Groups { waves_each, ..small }
    }

    fn groups_of(&self, size: u32, room: u32) -> Groups {
        let waves_each = size.div_ceil(self.target.wave_size);
        Groups { count: room.min(self.groups_by_slots(waves_each)), waves_each }
    }

    /// The workgroups for which there are wave slots and barriers.
    pub(super) fn groups_by_slots(&self, waves_each: u32) -> u32 {
        let barriers = if waves_each == 1 { u32::MAX } else { self.target.barriers };
        (self.target.wave_slots() / waves_each).min(barriers)
    }

    pub fn waves_by_groups(&self, bytes: u64) -> u32 {
        self.groups(bytes).waves().div_ceil(self.target.simds).max(1)
    }

    fn waves_by_vgprs(&self) -> u32 {
        self.launch
            .registers
            .vector_total(&self.target)
            .map_or(u32::MAX, |used| waves_by_vgprs(used, &self.target))
    }

    /// The fewest and the most waves per SIMD that LLVM compiles the kernel for.
    pub fn planned_waves(&self, bytes: u64) -> (u32, u32) {
        self.wave_range(match self.target.rules.plans_waves_by_lds {
            true => self.waves_by_groups(bytes),
            false => self.target.waves_per_simd,
        })
    }

    /// LLVM drops the whole of `"amdgpu-waves-per-eu"` if its minimum is out of reach, or too low
    /// to hold the largest workgroup.
    fn wave_range(&self, by_groups: u32) -> (u32, u32) {
        let slots = self.target.waves_per_simd;
        let one_group = self.workgroup_size().1.div_ceil(self.target.wave_size);
        let least = one_group.div_ceil(self.target.simds).min(by_groups);
        let requested = self.launch.waves_per_eu.map(|(min, max)| (min, max.unwrap_or(slots)));
        let valid =
            |&(min, max): &(u32, u32)| (least..=by_groups.min(max)).contains(&min) && max <= slots;
        requested.filter(valid).map_or((least, by_groups), |(min, max)| (min, max.min(by_groups)))
    }

    /// `waves` may change only where the pool holds one workgroup fewer, in units of `granule`.
    pub(super) fn curve_of(&self, granule: u32, waves: impl Fn(u64) -> u32) -> Vec<CurveStep> {
        let lds = &self.target.lds;
        let most_groups = self.groups_of(self.workgroup_size().0, u32::MAX).count;
        let shares = (1..=most_groups).rev().map(|groups| lds.pool / groups / granule * granule);
        let mut steps: Vec<CurveStep> = Vec::new();
        for share in shares.chain([lds.per_workgroup]) {
            let max_bytes = share.min(lds.per_workgroup).into();
            let occupancy = waves(max_bytes);
            match steps.last_mut() {
                Some(last) if last.occupancy == occupancy => last.max_bytes = max_bytes,
                _ => steps.push(CurveStep { max_bytes, occupancy }),
            }
        }
        steps
    }
}
