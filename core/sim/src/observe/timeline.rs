//! One wave's copies, waits, barriers and LDS accesses in their order, around a missing wait.
//!
//! ```text
//! copy     ┬          Each copy is in flight until the event at which its wave knows it done.
//! copy     │ ┬        Another wave knows only what held at the last barrier, and may get to its
//! wait(1)  ┴ │        access straight after that. So that is where its access is put.
//! barrier    │
//! read       ✕
//! ```

use std::ops::Range;

use super::{LdsAccess, MissingWait, Observer};
use crate::lanes::lanes_of;
use crate::queues::{Counted, Queue, Queues, Ticket};
use crate::{AccessKind, Actor, SiteId};

/// Later events of a workgroup are not recorded.
const MOST_EVENTS: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Happening {
    /// With the position of the event at which it is known to be done.
    Copy {
        done_at: Option<usize>,
    },
    Access(AccessKind),
    Wait(Counted, u32),
    Barrier,
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub site: SiteId,
    pub what: Happening,
}

/// The copy that a fault lets down, and where it is used too early.
#[derive(Clone, Copy, Debug)]
pub struct EarlyAccess {
    pub copy: usize,
    /// The position of the wave's own access, or of the event before which another wave's comes.
    pub at: usize,
}

#[derive(Default)]
pub struct Timeline {
    pub wave: u32,
    pub events: Vec<Event>,
    pub early: Option<EarlyAccess>,
}

/// Follows the wave that starts a fault's copy or, with no fault, the first.
#[derive(Default)]
pub struct Recorder {
    fault: Option<MissingWait>,
    users_wave: u32,
    timeline: Timeline,
    in_flight: Vec<(usize, Ticket)>,
    /// The positions of the copies to the fault's byte, and of the barriers.
    copies: Vec<usize>,
    barriers: Vec<usize>,
    users_barriers: usize,
    is_finished: bool,
}

impl Recorder {
    pub fn new(fault: Option<MissingWait>, wave_size: u32) -> Self {
        let [wave, users_wave] =
            fault.map_or([0; 2], |it| [it.copy.item, it.user.item].map(|item| item / wave_size));
        Self {
            fault,
            users_wave,
            timeline: Timeline { wave, ..Timeline::default() },
            ..Self::default()
        }
    }

    pub fn finish(self) -> Timeline {
        self.timeline
    }

    fn follows(&self, wave: u32) -> bool {
        wave == self.timeline.wave && !self.is_finished && self.timeline.events.len() < MOST_EVENTS
    }

    fn add(&mut self, site: SiteId, what: Happening, queues: &Queues) -> usize {
        let events = &mut self.timeline.events;
        let position = events.len();
        for (copy, _) in self.in_flight.extract_if(.., |copy| queues.is_done(copy.1)) {
            events[copy].what = Happening::Copy { done_at: Some(position) };
        }
        events.push(Event { site, what });
        position
    }

    /// `at` is as in [`EarlyAccess`], and what is done before `known` is of use to the access.
    fn check_use(&mut self, at: usize, known: usize) {
        let is_in_flight = |&&copy: &&usize| match self.timeline.events[copy].what {
            Happening::Copy { done_at } => copy < at && done_at.is_none_or(|it| it >= known),
            _ => false,
        };
        let early = self.copies.iter().rfind(is_in_flight).map(|&copy| EarlyAccess { copy, at });
        self.timeline.early = self.timeline.early.or(early);
    }
}

impl Observer for Recorder {
    fn start_workgroup(&mut self) {
        let has_enough = self.fault.is_none() || self.timeline.early.is_some();
        if has_enough && !self.timeline.events.is_empty() {
            self.is_finished = true;
        } else {
            let timeline = Timeline { wave: self.timeline.wave, ..Timeline::default() };
            *self = Self {
                fault: self.fault,
                users_wave: self.users_wave,
                timeline,
                ..Self::default()
            };
        }
    }

    fn lds_access(&mut self, access: &LdsAccess) {
        let fault =
            self.fault.filter(|it| self.timeline.early.is_none() && touches(access, it.address));
        let is_use =
            fault.is_some_and(|it| (it.user.site, self.users_wave) == (access.site, access.wave));
        if self.follows(access.wave) {
            let is_copy = Queue::COPYING.contains(&access.ticket.queue);
            let what = if is_copy {
                Happening::Copy { done_at: None }
            } else {
                Happening::Access(access.kind)
            };
            let position = self.add(access.site, what, &access.waves[access.wave as usize].queues);
            if is_use {
                self.check_use(position, position + 1);
            }
            if is_copy {
                self.in_flight.push((position, access.ticket));
                self.copies
                    .extend(fault.filter(|it| it.copy.site == access.site).map(|_| position));
            }
        } else if is_use
            && let Some(&barrier) = self.barriers.get(self.users_barriers.wrapping_sub(1))
        {
            self.check_use(barrier + 1, barrier + 1);
        }
    }

    fn barrier(&mut self, actor: Actor, _: u64, queues: &Queues) {
        self.users_barriers += usize::from(actor.wave == self.users_wave);
        if self.follows(actor.wave) {
            let position = self.add(actor.site, Happening::Barrier, queues);
            self.barriers.push(position);
        }
    }

    fn wait(&mut self, actor: Actor, counted: Counted, count: u32, queues: &Queues) {
        let counts = |copy: &(usize, Ticket)| {
            [Counted::Groups, Counted::Operations(copy.1.queue)].contains(&counted)
        };
        if self.follows(actor.wave) && self.in_flight.iter().any(counts) {
            self.add(actor.site, Happening::Wait(counted, count), queues);
        }
    }
}

fn touches(access: &LdsAccess, address: u32) -> bool {
    let bytes = |lane: usize| -> Range<u32> {
        access.addresses[lane]..access.addresses[lane].saturating_add(access.bytes)
    };
    lanes_of(access.lanes).any(|lane| bytes(lane).contains(&address))
}
