//! The workgroups that a GPU keeps resident. Unlike LLVM's figure, this counts only whole ones,
//! with LDS in the blocks in which the hardware hands it out.
//!
//! On gfx942, 72 VGPRs allow 7 waves on each of 4 SIMDs, which is what LLVM reports. A workgroup of
//! 1,024 takes 16 of those 28 waves and a second does not fit, so the GPU reaches 4.

use std::ops::RangeInclusive;

use super::encoding::round_up;
use super::occupancy::{CurveStep, Groups, Limit, Occupancy};
use super::registers::{most_sgprs, most_vgprs, waves_by_sgprs, waves_by_vgprs};
use crate::Lds;
use crate::MAX_WORKGROUP_SIZE;
use crate::launch::Registers;

/// One workgroup's LDS. The compiler sees only the static part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LdsSize {
    pub fixed: u64,
    pub total: u64,
}

/// The best case over the workgroup sizes that the launch allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Resident {
    /// None, if the kernel cannot launch.
    pub groups: Groups,
    /// On the fullest SIMD.
    pub waves: u32,
    pub limit: Limit,
}

/// What has to go, all of it, for more waves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Saving {
    pub waves: u32,
    pub lds_bytes: u64,
    pub vgprs: u32,
    pub sgprs: u32,
    /// The most VGPRs with which those waves are reached.
    pub most_vgprs: u32,
}

impl Occupancy {
    pub fn resident(&self, lds: LdsSize) -> Resident {
        let ((min, max), wave_size) = (self.workgroup_size(), self.hardware.wave_size);
        self.on_hardware().best_resident(lds, min.div_ceil(wave_size)..=max.div_ceil(wave_size))
    }

    /// LLVM's formulas with the chip's own figures. The private methods here are called on this.
    fn on_hardware(&self) -> Self {
        Self { target: self.hardware, ..*self }
    }

    /// Over workgroups of these numbers of waves. Of equals, the likeliest launch wins: the
    /// largest of all, else the largest power of two.
    fn best_resident(&self, lds: LdsSize, sizes: RangeInclusive<u32>) -> Resident {
        let (room, by_registers) =
            (self.groups_by_lds(lds.total), self.waves_by_registers(lds.fixed));
        let of_size = |waves_each| {
            let count = room.min(self.groups_by_slots(waves_each));
            Groups { count: count.min(by_registers * self.target.simds / waves_each), waves_each }
        };
        let rank = |&groups: &Groups| {
            let size = groups.waves_each;
            (self.waves_of(groups), size == *sizes.end(), size.is_power_of_two())
        };
        let best = sizes.clone().map(of_size).max_by_key(rank);
        let groups = best.expect("a valid range holds a size");
        let unhindered =
            |waves_each| Groups { count: self.groups_by_slots(waves_each), waves_each };
        let waves = self.waves_of(groups);
        let limit = match sizes.map(unhindered).all(|most| self.waves_of(most) <= waves) {
            true => self.slots_or_barriers(groups),
            false => self.resource_that_limits(groups, room),
        };
        Resident { groups, waves, limit }
    }

    /// The most work-items with which the registers still hold one workgroup.
    pub fn largest_workgroup(&self, lds: LdsSize) -> u32 {
        let waves = self.on_hardware().waves_by_registers(lds.fixed) * self.hardware.simds;
        (waves * self.hardware.wave_size).min(MAX_WORKGROUP_SIZE)
    }

    /// The least that raises the resident waves, with workgroups of the size that they have now;
    /// `None` if no saving does.
    pub fn next_step(&self, lds: LdsSize, now: Resident) -> Option<Saving> {
        let (vgprs, sgprs) =
            (self.launch.registers.vector_total(&self.hardware), self.launch.registers.sgprs);
        let each = now.groups.waves_each;
        (now.waves + 1..=self.hardware.waves_per_simd).find_map(|wanted| {
            let most_vgprs = most_vgprs(wanted, &self.hardware);
            let most_sgprs = most_sgprs(wanted, &self.hardware)?;
            let total = lds.total.min(self.most_lds(wanted, each)?);
            let lds_bytes = lds.total - total;
            let mut leaner = self.on_hardware();
            leaner.launch.registers = Registers {
                vgprs: vgprs.map(|used| used.min(most_vgprs)),
                sgprs: sgprs.map(|used| used.min(most_sgprs)),
                agprs: None,
            };
            let reached = leaner
                .best_resident(LdsSize { fixed: lds.fixed.min(total), total }, each..=each)
                .waves;
            (reached >= wanted).then(|| Saving {
                waves: reached,
                lds_bytes,
                vgprs: vgprs.map_or(0, |used| used.saturating_sub(most_vgprs)),
                sgprs: sgprs.map_or(0, |used| used.saturating_sub(most_sgprs)),
                most_vgprs,
            })
        })
    }

    /// By how much the LDS can grow before the resident waves drop.
    pub fn free_lds(&self, lds: LdsSize, now: Resident) -> u64 {
        let by_pool = self.most_lds(now.waves, now.groups.waves_each).unwrap_or(0);
        let (most, granule) =
            (by_pool.saturating_sub(lds.total), self.hardware.lds.allocation_granule);
        let holds = |more: u64| {
            self.resident(LdsSize { fixed: lds.fixed + more, total: lds.total + more }).waves
                >= now.waves
        };
        if most == 0 || holds(most) {
            return most;
        }
        // LLVM pads the registers of a kernel that it expects fewer waves of.
        let first = round_up(lds.fixed, granule.into()) - lds.fixed;
        (first..most).step_by(granule as usize).take_while(|&more| holds(more)).last().unwrap_or(0)
    }

    /// The most LDS with which workgroups of `waves_each` put `waves` on a SIMD, registers aside.
    fn most_lds(&self, waves: u32, waves_each: u32) -> Option<u64> {
        let Lds { pool, per_workgroup, allocation_granule: granule, .. } = self.hardware.lds;
        let groups = (waves.saturating_sub(1) * self.hardware.simds + 1).div_ceil(waves_each);
        (groups <= self.on_hardware().groups_by_slots(waves_each))
            .then(|| (pool / groups / granule * granule).min(per_workgroup).into())
    }

    /// The resident waves at every size of static LDS, from 0 bytes up to the most that fits.
    pub fn resident_curve(&self) -> Vec<CurveStep> {
        let waves = |bytes| self.resident(LdsSize { fixed: bytes, total: bytes }).waves;
        self.on_hardware().curve_of(self.hardware.lds.allocation_granule, waves)
    }

    fn waves_of(&self, groups: Groups) -> u32 {
        groups.waves().div_ceil(self.target.simds)
    }

    fn groups_by_lds(&self, bytes: u64) -> u32 {
        let lds = &self.target.lds;
        let allocated = round_up(bytes, lds.allocation_granule.into()).max(1);
        match bytes <= lds.per_workgroup.into() {
            // A size that is allowed always has room once, though its last block may overhang.
            true => (u64::from(lds.pool) / allocated).max(1) as u32,
            false => 0,
        }
    }

    fn slots_or_barriers(&self, groups: Groups) -> Limit {
        let by_slots = Groups { count: self.target.wave_slots() / groups.waves_each, ..groups };
        match self.waves_of(by_slots) > self.waves_of(groups) {
            true => Limit::Barriers,
            false => Limit::WaveSlots,
        }
    }

    fn resource_that_limits(&self, groups: Groups, room: u32) -> Limit {
        let Self { target, launch, .. } = self;
        let holds_no_more =
            |count| self.waves_of(Groups { count, ..groups }) <= self.waves_of(groups);
        let registers_bind = |waves: u32| {
            waves < target.waves_per_simd && holds_no_more(waves * target.simds / groups.waves_each)
        };
        let vgprs = launch.registers.vector_total(target).unwrap_or(0);
        let sgprs = launch.registers.sgprs.unwrap_or(0);
        let is_capped = launch.waves_per_eu.is_some() || launch.max_waves.is_some();
        if room > 0 && registers_bind(waves_by_vgprs(vgprs, target)) {
            Limit::Vgprs
        } else if holds_no_more(room) {
            Limit::Lds
        } else if is_capped && !registers_bind(waves_by_sgprs(sgprs, target)) {
            Limit::WavesPerEu
        } else {
            Limit::Sgprs
        }
    }
}
