//! The registers of one wave that loads have yet to fill, and the uses that come too early.

use std::ops::Range;

use ldscope_isa::File;
use ldscope_sim::observe::{EarlyUse, RegisterName};
use ldscope_sim::queues::{Queue, Ticket};
use ldscope_sim::{Actor, Simulator, SiteId};

use super::operand::{Place, scalar};
use super::registers::Scalar;

/// Scalar registers come first, then vector registers.
#[inline]
pub fn slot_of(place: Place) -> Option<usize> {
    match place {
        Place::Scalar(number) => Some(number.into()),
        Place::Vector(number) => Some(scalar::COUNT + usize::from(number)),
        Place::Constant(_) => None,
    }
}

#[derive(Clone)]
pub struct Load {
    pub site: SiteId,
    pub ticket: Ticket,
    pub slots: Range<usize>,
    /// As [`Part::halves`](super::operand::Part::halves) gives them.
    pub halves: u8,
    pub lanes: u64,
}

pub struct Loads {
    in_flight: Vec<Load>,
    /// For each slot, how many of those fill it.
    pending: Vec<u16>,
    /// What the current instruction has used too early: the load, the slot, and whether it writes.
    hazards: Vec<(Load, usize, bool)>,
    /// For each queue that has one, its last operation before a choice that was made up.
    before_assumption: Vec<Ticket>,
}

impl Loads {
    pub fn new(vector_registers: usize) -> Self {
        let pending = vec![0; scalar::COUNT + vector_registers];
        Self { in_flight: Vec::new(), pending, hazards: Vec::new(), before_assumption: Vec::new() }
    }

    /// It may overwrite what an earlier load of its queue fills, where those finish in order.
    pub fn start(&mut self, load: Load, is_in_order: bool) {
        for slot in load.slots.clone() {
            if self.pending[slot] != 0 {
                self.check(
                    slot,
                    load.halves,
                    load.lanes,
                    true,
                    Some(load.ticket.queue).filter(|_| is_in_order),
                );
            }
            self.pending[slot] += 1;
        }
        self.in_flight.push(load);
    }

    pub fn retire(&mut self, mut is_done: impl FnMut(Ticket) -> bool) {
        for load in self.in_flight.extract_if(.., |it| is_done(it.ticket)) {
            self.pending[load.slots].iter_mut().for_each(|it| *it -= 1);
        }
    }

    /// A made-up value has chosen the wave's path. With another, it might have waited for the loads
    /// that are in flight. Later loads are used too early, or not, by whoever gets to them.
    pub fn assume_path(&mut self) {
        self.before_assumption.clear();
        for load in self.in_flight.iter().rev() {
            if self.before_assumption.iter().all(|it| it.queue != load.ticket.queue) {
                self.before_assumption.push(load.ticket);
            }
        }
    }

    #[inline]
    pub fn is_idle(&self) -> bool {
        self.in_flight.is_empty()
    }

    /// Notes a use of some halves and lanes of a register.
    #[inline]
    pub fn touch(&mut self, slot: usize, halves: u8, lanes: u64, is_write: bool) {
        if self.pending[slot] != 0 {
            self.check(slot, halves, lanes, is_write, None);
        }
    }

    #[cold]
    fn check(
        &mut self,
        slot: usize,
        halves: u8,
        lanes: u64,
        is_write: bool,
        allowed: Option<Queue>,
    ) {
        let overlaps = |it: &&Load| {
            it.slots.contains(&slot) && it.halves & halves != 0 && it.lanes & lanes != 0
        };
        let late = self
            .in_flight
            .iter()
            .rev()
            .filter(overlaps)
            .find(|it| Some(it.ticket.queue) != allowed);
        self.hazards.extend(late.map(|it| (it.clone(), slot, is_write)));
    }

    #[inline]
    pub fn has_hazards(&self) -> bool {
        !self.hazards.is_empty()
    }

    /// The wait that is missing here would have covered the earlier loads too, so they are forgotten.
    #[cold]
    pub fn report(&mut self, sim: &mut Simulator, actor: Actor, vgprs: u32, exec: Scalar) {
        let mut hazards = std::mem::take(&mut self.hazards);
        hazards.sort_by_key(|it| (it.0.ticket.queue as u8, std::cmp::Reverse(it.0.ticket.ordinal)));
        hazards.dedup_by_key(|it| it.0.ticket.queue);
        for (Load { site, ticket, lanes, .. }, slot, is_write) in hazards {
            let mut earlier = self.before_assumption.iter().filter(|it| it.queue == ticket.queue);
            let rests_on_path = earlier.any(|it| ticket.ordinal <= it.ordinal);
            // With other data, the load and the use might have no lane in common.
            let rests_on_lanes = exec.marks.any() != 0 && lanes != exec.value;
            let queues = &sim.wave(actor.wave).queues;
            let (queue, issued) = (ticket.queue, queues.issued(ticket.queue));
            let early = EarlyUse {
                load: site,
                queue,
                user: actor.site,
                register: register_in(slot, vgprs),
                is_write,
                wait: queues.weak_wait(ticket, issued),
                later: issued - ticket.ordinal,
                wave: actor.wave,
                made_up: rests_on_path || rests_on_lanes,
            };
            sim.use_early(early);
            self.retire(|it| {
                it.queue == queue && (it.ordinal <= ticket.ordinal || queue == Queue::Scalar)
            });
        }
    }
}

fn register_in(slot: usize, vgprs: u32) -> RegisterName {
    let starts = [
        (File::Accumulator, scalar::COUNT + vgprs as usize),
        (File::Vector, scalar::COUNT),
        (File::XnackMask, scalar::XNACK_MASK.into()),
        (File::FlatScratch, scalar::FLAT_SCRATCH.into()),
        (File::Exec, scalar::EXEC.into()),
        (File::M0, scalar::M0.into()),
        (File::Trap, scalar::TTMP.into()),
        (File::Vcc, scalar::VCC.into()),
    ];
    let (file, start) = starts.into_iter().find(|it| slot >= it.1).unwrap_or((File::Scalar, 0));
    let is_numbered = file.is_vector() || matches!(file, File::Scalar | File::Trap);
    RegisterName { file: file.name(), number: is_numbered.then_some((slot - start) as u16) }
}
