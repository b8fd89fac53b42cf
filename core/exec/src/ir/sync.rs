//! Takes the steps that order memory, wait, or meet other waves.

use super::code::Sync;
use super::machine::Machine;
use ldscope_sim::queues::Queue;
use ldscope_sim::{Actor, BarrierOp, Pause, Simulator};

impl Machine<'_> {
    /// The operands are those of the first active lane.
    pub fn sync(
        &self,
        sim: &mut Simulator,
        sync: Sync,
        actor: Actor,
        [name, waves]: [u32; 2],
    ) -> Option<Pause> {
        let order = sim.wave(actor.wave);
        order.order_lanes();
        let op = match sync {
            Sync::Fence | Sync::Release => {
                order.queues.empty(Queue::Lds);
                order.acquire();
                if sync == Sync::Release {
                    order.release();
                }
                return None;
            }
            Sync::Sleep => return Some(Pause::TurnOver),
            Sync::EndProgram => return Some(Pause::Ended),
            Sync::Signal => BarrierOp::Signal(actor),
            Sync::Wait => BarrierOp::Wait,
            Sync::InitNamed => BarrierOp::InitNamed { name, waves },
            Sync::SignalNamed => BarrierOp::SignalNamed { name, waves },
            Sync::JoinNamed => BarrierOp::JoinNamed { name },
            Sync::WaitNamed => BarrierOp::WaitNamed,
            Sync::LeaveNamed => BarrierOp::LeaveNamed,
        };
        Some(Pause::Barrier(op))
    }
}
