//! The observers: events in, findings out. None knows another.

pub mod banks;
pub mod barriers;
pub mod bounds;
pub mod clocks;
pub mod races;
pub mod unwritten;

use self::barriers::{Barriers, DivergentBarrier};
use self::bounds::{Bounds, Overrun};
use self::races::{Race, Races};
use self::unwritten::{Unwritten, UnwrittenRead};
use super::launch::Launch;

/// The observers of faults, which every run has.
pub struct Checks<'a> {
    pub races: Races,
    pub bounds: Bounds<'a>,
    pub unwritten: Unwritten,
    pub barriers: Barriers,
}

pub struct Findings {
    pub races: Vec<Race>,
    pub overruns: Vec<Overrun>,
    pub unwritten: Vec<UnwrittenRead>,
    pub barriers: Vec<DivergentBarrier>,
}

impl<'a> Checks<'a> {
    pub fn new(launch: &'a Launch) -> Self {
        Self {
            races: Races::new(launch.lds_bytes, launch.wave_size),
            bounds: Bounds::new(launch.variables, launch.lds_bytes, launch.wave_size),
            unwritten: Unwritten::new(launch.wave_size),
            barriers: Barriers::new(launch.waves(), launch.wave_size),
        }
    }

    /// A wave has branched on a made-up value, and so may have skipped a write or a barrier.
    pub fn assumed_branch(&mut self, wave: u32, decides_barrier: bool) {
        self.unwritten.may_have_skipped_writes = true;
        if decides_barrier {
            self.races.clocks.doubt(wave);
        }
    }

    pub fn finish(self) -> Findings {
        let mut unwritten = self.unwritten.finish();
        // A read that comes too early is a race, and needs no second finding.
        unwritten.retain(|read| !self.races.is_raced(read.site));
        Findings {
            races: self.races.finish(),
            overruns: self.bounds.finish(),
            unwritten,
            barriers: self.barriers.finish(),
        }
    }
}
