//! Puts a wave's accesses in their queues, and takes the steps that wait for them.
//!
//! IR lacks the waits that `llc` adds, so they are added here: for a load when its value is used,
//! for a plain copy into LDS before an access that may alias it, and at fences and calls.

use super::code::{CopyKind, Mode, Sync};
use super::machine::Machine;
use super::site_of;
use ldscope_llc::resources::accesses::scopes_are_apart;
use ldscope_sim::lanes::{first_of, lanes_holding};
use ldscope_sim::observe::NewByte;
use ldscope_sim::queues::{Queue, Ticket};
use ldscope_sim::{AccessKind, Actor, BarrierOp, Pause, Route, Simulator, SiteId};

/// The widest access that one instruction makes.
const MOST_BYTES: u32 = 16;

/// The last plain copy into LDS from each site, while it may be in flight.
pub type PlainCopies = Vec<(SiteId, Ticket)>;

impl Machine<'_> {
    /// Tells the observers too. Gives what a use of the result must wait for.
    #[inline]
    pub fn issue(
        &mut self,
        sim: &mut Simulator,
        copies: &mut PlainCopies,
        (route, mode): (&Route, Mode),
        new_byte: NewByte,
    ) -> Ticket {
        let (actor, count) = (route.request.actor, route.request.bytes.div_ceil(MOST_BYTES).max(1));
        let order = sim.wave(actor.wave);
        let keeps_its_place = matches!(mode, Mode::Volatile | Mode::Atomic(_));
        if keeps_its_place {
            order.order_lanes();
        }
        let ticket = match mode {
            Mode::Copy(kind) if route.request.space == ldscope_sim::Space::Lds => {
                let queue = if kind == CopyKind::Async { Queue::Async } else { Queue::Load };
                let ticket = order.queues.issue(queue, 1);
                if kind == CopyKind::Plain {
                    copies.retain(|copy| copy.0 != actor.site);
                    copies.push((actor.site, ticket));
                }
                ticket
            }
            Mode::Copy(_) => Ticket::NONE,
            _ if route.lds != 0 => {
                copies.retain(|&(copy, ticket)| {
                    if !self.are_apart(copy, actor.site) {
                        order.queues.complete(ticket);
                    }
                    !order.queues.is_done(ticket)
                });
                order.queues.issue(Queue::Lds, count)
            }
            _ => {
                self.queue_of_global(route).map_or(Ticket::NONE, |it| order.queues.issue(it, count))
            }
        };
        sim.announce(route, ticket, new_byte);
        if keeps_its_place {
            sim.wave(actor.wave).order_lanes();
        }
        if matches!(mode, Mode::Copy(_)) { Ticket::NONE } else { ticket }
    }

    /// An access to global memory matters here only by sharing a counter with copies into LDS.
    #[inline]
    fn queue_of_global(&self, route: &Route) -> Option<Queue> {
        let kernel =
            Some(self.image.kernel).filter(|it| it.has_copies_into_lds && route.global != 0)?;
        let others =
            route.global & !lanes_holding(&route.pointers, route.pointers[first_of(route.global)]);
        match route.request.kind {
            // `llc` makes a scalar load of one whose address is the same in all lanes.
            AccessKind::Read => (others != 0).then_some(Queue::Load),
            _ => Some(Queue::of_stores(kernel.gpu.generation)),
        }
    }

    fn are_apart(&mut self, copy: SiteId, access: SiteId) -> bool {
        let lowered = self.image.kernel.lowered.module;
        let known = self.apart.entry([copy, access]);
        *known.or_insert_with(|| scopes_are_apart(lowered, site_of(copy), site_of(access)))
    }

    /// The operands are those of the first active lane.
    pub fn sync(
        &self,
        sim: &mut Simulator,
        copies: &mut PlainCopies,
        (sync, [name, waves]): (Sync, [u32; 2]),
        actor: Actor,
    ) -> Option<Pause> {
        let order = sim.wave(actor.wave);
        order.order_lanes();
        let barrier = |op| Some(Pause::Barrier(op));
        match sync {
            Sync::OrderLanes => {}
            Sync::Empty(queue) => order.queues.empty(queue),
            Sync::AwaitPlainCopies => copies.drain(..).for_each(|it| order.queues.complete(it.1)),
            Sync::Await(counted, count) => sim.wait(actor, counted, count),
            Sync::Mark => order.queues.mark(),
            Sync::Acquire => order.acquire(),
            Sync::Release => order.release(),
            Sync::Sleep => return Some(Pause::TurnOver),
            Sync::EndProgram => return Some(Pause::Ended),
            Sync::Signal => return barrier(BarrierOp::Signal(actor)),
            Sync::Wait => return barrier(BarrierOp::Wait),
            Sync::InitNamed => return barrier(BarrierOp::InitNamed { name, waves }),
            Sync::SignalNamed => return barrier(BarrierOp::SignalNamed { name, waves }),
            Sync::JoinNamed => return barrier(BarrierOp::JoinNamed { name }),
            Sync::WaitNamed => return barrier(BarrierOp::WaitNamed),
            Sync::LeaveNamed => return barrier(BarrierOp::LeaveNamed),
        }
        None
    }
}
