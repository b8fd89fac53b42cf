//! Which operations each wait of machine code ends, and which it lets stay in flight.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::Observer;
use crate::queues::{Counted, Queue, Queues, Ticket};
use crate::{Actor, SiteId};

/// More than any counter of the hardware holds.
const MOST_IN_FLIGHT: usize = 64;

/// Over every time that a wave passed the wait. In a loop, an instruction may be in both.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Awaited {
    pub ended: BTreeSet<SiteId>,
    pub left: BTreeSet<SiteId>,
}

type InFlight = VecDeque<(Ticket, SiteId)>;

#[derive(Default)]
pub struct Waits {
    by_wave: BTreeMap<u32, [InFlight; Queue::COUNT]>,
    pub by_site: BTreeMap<SiteId, Awaited>,
}

impl Observer for Waits {
    fn start_workgroup(&mut self) {
        self.by_wave.clear();
    }

    fn issue(&mut self, actor: Actor, ticket: Ticket) {
        let in_flight = &mut self.by_wave.entry(actor.wave).or_default()[ticket.queue as usize];
        if in_flight.len() == MOST_IN_FLIGHT {
            in_flight.pop_front();
        }
        in_flight.push_back((ticket, actor.site));
    }

    fn wait(&mut self, actor: Actor, counted: Counted, _: u32, queues: &Queues) {
        let Counted::Operations(queue) = counted else { return };
        let awaited = self.by_site.entry(actor.site).or_default();
        self.by_wave.entry(actor.wave).or_default()[queue as usize].retain(|&(ticket, site)| {
            let is_done = queues.is_done(ticket);
            if is_done { &mut awaited.ended } else { &mut awaited.left }.insert(site);
            !is_done
        });
    }
}
