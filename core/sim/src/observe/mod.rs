//! The observers: events in, findings out. None knows another, and none changes the run.

pub mod banks;
mod barriers;
mod bounds;
mod coverage;
mod event;
mod races;
mod registers;
pub mod timeline;
mod unwritten;
pub mod waits;

use rustc_hash::FxHashSet;

use self::barriers::Divergences;
pub use self::barriers::DivergentBarrier;
use self::bounds::Bounds;
pub use self::bounds::{BufferOverrun, Overrun};
pub use self::coverage::Coverage;
pub use self::event::{GlobalAccess, LdsAccess, NO_BYTES, NewByte, Observer, UnwrittenRead, Use};
use self::races::Races;
pub use self::races::{Hazard, MissingWait, Race, Touch};
use self::registers::EarlyUses;
pub use self::registers::{EarlyUse, RegisterName};
use self::unwritten::Unwritten;
pub use self::unwritten::UnwrittenUse;
use crate::Dispatch;

pub(crate) struct Observers<'a> {
    races: Races,
    pub early_uses: EarlyUses,
    bounds: Bounds<'a>,
    unwritten: Unwritten,
    barriers: Divergences,
    coverage: Coverage,
    extra: &'a mut dyn Observer,
}

/// What the observers that every run has have found.
#[derive(Default)]
pub struct Faults {
    pub races: Vec<Race>,
    pub missing_waits: Vec<MissingWait>,
    pub early_uses: Vec<EarlyUse>,
    pub overruns: Vec<Overrun>,
    pub buffer_overruns: Vec<BufferOverrun>,
    pub unwritten: Vec<UnwrittenUse>,
    pub barriers: Vec<DivergentBarrier>,
    /// Where they have looked.
    pub coverage: Coverage,
}

impl<'a> Observers<'a> {
    pub fn new(dispatch: Dispatch<'a>, extra: &'a mut dyn Observer) -> Self {
        Self {
            races: Races::new(dispatch.lds.bytes, dispatch.wave_size),
            bounds: Bounds::new(dispatch.lds, dispatch.wave_size),
            early_uses: EarlyUses::default(),
            unwritten: Unwritten::default(),
            barriers: Divergences::new(dispatch.waves(), dispatch.wave_size),
            coverage: Coverage::default(),
            extra,
        }
    }

    #[inline(always)]
    pub fn tell(&mut self, mut event: impl FnMut(&mut dyn Observer)) {
        event(&mut self.races);
        event(&mut self.bounds);
        event(&mut self.unwritten);
        event(&mut self.barriers);
        event(&mut self.coverage);
        event(self.extra);
    }

    pub fn finish(self, mut is_real: impl FnMut(&Race) -> bool) -> Faults {
        let (mut races, missing_waits) = self.races.finish();
        // The barrier that two waves need orders the lanes of each too.
        let unordered = races.iter().filter(|race| race.hazard == Hazard::Unordered);
        let raced: FxHashSet<_> = unordered.flat_map(|it| it.touches).map(|it| it.site).collect();
        races.retain(|race| match race.hazard {
            Hazard::LostUpdate { .. } => is_real(race),
            Hazard::LaneReadsEarly | Hazard::LaneWritesEarly => {
                !race.touches.iter().all(|it| raced.contains(&it.site)) && is_real(race)
            }
            Hazard::Unordered | Hazard::InFlightAtBarrier => true,
        });
        // A read that comes too early is a race, and needs no second finding.
        let mut unwritten = self.unwritten.finish();
        unwritten.retain(|it| !raced.contains(&it.read.site));
        let (overruns, buffer_overruns) = self.bounds.finish();
        Faults {
            races,
            missing_waits,
            early_uses: self.early_uses.finish(),
            overruns,
            buffer_overruns,
            unwritten,
            barriers: self.barriers.finish(),
            coverage: self.coverage,
        }
    }
}
