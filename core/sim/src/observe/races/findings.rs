//! The races and missing waits of a run: one for each pair of instructions.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::{Stamp, Visit};
use crate::lanes::LANES;
use crate::queues::{Counted, Ticket, WeakWait};
use crate::{AccessKind, SiteId};
use ldscope_base::limits::MAX_RUN_FINDINGS;

#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub site: SiteId,
    pub kind: AccessKind,
    /// The work-item's position in its workgroup.
    pub item: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hazard {
    /// Nothing orders the accesses of two waves.
    Unordered,
    /// A barrier lies between them, but the first wave did not wait for its access before it.
    InFlightAtBarrier,
    /// A lane reads what another of its wave has written, and the compiler may swap the two.
    LaneReadsEarly,
    /// Likewise, it overwrites what another has read.
    LaneWritesEarly,
    /// Lanes of one wave read a word together, and then write it together.
    LostUpdate { values_differ: bool },
}

impl Hazard {
    pub fn is_within_wave(self) -> bool {
        !matches!(self, Self::Unordered | Self::InFlightAtBarrier)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Race {
    pub hazard: Hazard,
    /// In the order in which they ran.
    pub touches: [Touch; 2],
    pub address: u32,
    pub variable: u16,
    pub made_up: bool,
    /// Two writes differ only by values that ldscope does not compute, whose operands differ.
    pub uncomputed: bool,
    /// Whether each pair of work-items seen in this race would share a wave of 64.
    pub is_within_64: bool,
}

/// A byte is used while a copy into it or out of it may be in flight.
#[derive(Clone, Copy, Debug)]
pub struct MissingWait {
    pub copy: Touch,
    /// The copying wave's last wait before the use, or before the barrier that leads to it.
    pub wait: Option<WeakWait>,
    /// The most that a new wait at that point could leave in flight.
    pub later: (Counted, u32),
    pub user: Touch,
    pub is_own_wave: bool,
    pub address: u32,
    pub variable: u16,
    pub made_up: bool,
}

impl MissingWait {
    /// The lower, the stricter the wait that it calls for.
    pub fn slack(&self) -> Option<u32> {
        self.wait.map_or(Some(self.later.1), |wait| wait.enough)
    }
}

/// What the values of two writes rest on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Doubt {
    pub made_up: bool,
    pub uncomputed: bool,
}

impl Doubt {
    pub const NONE: Self = Self { made_up: false, uncomputed: false };
}

/// What all lanes of an access share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Origin {
    pub site: SiteId,
    pub kind: AccessKind,
    pub made_up: bool,
    pub doubts: u8,
}

pub(super) struct Log {
    wave_size: u32,
    origins: IndexSet<Origin, FxBuildHasher>,
    races: IndexMap<([SiteId; 2], Hazard, Doubt), Race, FxBuildHasher>,
    waits: IndexMap<([SiteId; 2], Option<SiteId>, bool), MissingWait, FxBuildHasher>,
    /// The copy and the use that were logged last, since all their lanes say the same.
    last_wait: [Stamp; 2],
}

impl Log {
    pub fn new(wave_size: u32) -> Self {
        let (origins, races, waits, last_wait) = Default::default();
        Self { wave_size, origins, races, waits, last_wait }
    }

    #[inline]
    pub fn number(&mut self, origin: Origin) -> u32 {
        self.origins.insert_full(origin).0 as u32
    }

    pub fn kind(&self, stamp: Stamp) -> AccessKind {
        self.origins[stamp.origin()].kind
    }

    fn touch(&self, stamp: Stamp) -> Touch {
        let Origin { site, kind, .. } = self.origins[stamp.origin()];
        Touch { site, kind, item: stamp.stream().wave() * self.wave_size + stamp.lane() as u32 }
    }

    pub fn race(&mut self, hazard: Hazard, earlier: Stamp, visit: Visit, mut doubt: Doubt) {
        let stamps = [earlier, visit.stamp];
        let [first, second] = stamps.map(|it| self.origins[it.origin()]);
        let touches = stamps.map(|it| self.touch(it));
        // Where the counts differ, a made-up value has decided that no barrier lies between them.
        let skips_barrier = hazard != Hazard::InFlightAtBarrier && first.doubts != second.doubts;
        doubt.made_up |= first.made_up || second.made_up || skips_barrier;
        let is_within_64 = touches[0].item / LANES as u32 == touches[1].item / LANES as u32;
        let key = ([first.site.min(second.site), first.site.max(second.site)], hazard, doubt);
        if let Some(known) = self.races.get_mut(&key) {
            known.is_within_64 &= is_within_64;
            return;
        }
        // Lesser findings must leave room for those that are sure.
        let is_sure = doubt == Doubt::NONE && !hazard.is_within_wave();
        if self.races.len() < MAX_RUN_FINDINGS * if is_sure { 2 } else { 1 } {
            let (address, variable) = visit.place();
            let Doubt { made_up, uncomputed } = doubt;
            let race =
                Race { hazard, touches, address, variable, made_up, uncomputed, is_within_64 };
            self.races.insert(key, race);
        }
    }

    pub fn missing_wait(&mut self, copy: Stamp, visit: Visit, doubt: Doubt) {
        let stamps = [copy, visit.stamp];
        let is_repeat =
            |(now, last): (&Stamp, Stamp)| now.is_with(last) && now.origin() == last.origin();
        if stamps.iter().zip(std::mem::replace(&mut self.last_wait, stamps)).all(is_repeat) {
            return;
        }
        let (queue, issued) = (copy.stream().queue(), visit.known.issued[copy.stream().index()]);
        let queues = &visit.access.waves[copy.stream().wave() as usize].queues;
        let ((address, variable), ticket) =
            (visit.place(), Ticket { queue, ordinal: copy.ordinal() });
        let found = MissingWait {
            copy: self.touch(copy),
            wait: queues.weak_wait(ticket, issued),
            later: queues.later_than(ticket, issued),
            user: self.touch(visit.stamp),
            is_own_wave: copy.stream().wave() == visit.access.wave,
            address,
            variable,
            made_up: doubt.made_up || stamps.iter().any(|it| self.origins[it.origin()].made_up),
        };
        let key = ([found.copy.site, found.user.site], found.wait.map(|it| it.site), found.made_up);
        let has_room = self.waits.len() < MAX_RUN_FINDINGS * if found.made_up { 1 } else { 2 };
        match self.waits.get_mut(&key) {
            Some(known) if found.slack() < known.slack() => *known = found,
            None if has_room => _ = self.waits.insert(key, found),
            _ => {}
        }
    }

    pub fn finish(self) -> (Vec<Race>, Vec<MissingWait>) {
        (self.races.into_values().collect(), self.waits.into_values().collect())
    }
}

impl Visit<'_> {
    /// Its address and its variable.
    fn place(self) -> (u32, u16) {
        (self.address, self.access.variables[self.stamp.lane()])
    }
}
