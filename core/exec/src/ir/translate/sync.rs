//! Fences, waits and barriers, each with the waits that `llc` adds to it.

use super::calls::Call;
use super::{Emitted, Emitter};
use crate::ir::code::{Action, Slots, Sync};
use ldscope_ir::scope::Level;
use ldscope_ir::{Counter, Intrinsic, Ordering, TypeId};
use ldscope_sim::queues::{Counted, Queue};

impl Emitter<'_> {
    pub(super) fn sync(&mut self, operations: &[Sync]) -> Slots {
        operations.iter().for_each(|&it| _ = self.step(Action::Sync(it), &[], 0));
        Slots::new()
    }

    /// As a function does on entry and before it returns. The asynchronous copies of gfx1250 are
    /// always the program's own to wait for.
    pub(super) fn wait_for_all(&mut self) -> Slots {
        self.sync(&[Sync::Empty(Queue::Lds), Sync::Empty(Queue::Load)])
    }

    /// One that covers LDS.
    pub(super) fn fence(&mut self, ordering: Ordering, level: Level) -> Slots {
        if level <= Level::Wavefront {
            return self.sync(&[Sync::OrderLanes]);
        }
        let kernel = self.image.kernel;
        self.sync(&[Sync::Empty(Queue::Lds)]);
        // A workgroup on one compute unit shares a cache, and need not wait for global memory.
        if kernel.has_copies_into_lds && (level > Level::Workgroup || kernel.gpu.has_wgp) {
            self.sync(&[Sync::Empty(Queue::Load)]);
        }
        if ordering != Ordering::Release {
            self.sync(&[Sync::Acquire]);
        }
        if ordering != Ordering::Acquire {
            if kernel.has_copies_into_lds && kernel.rules.releases_wait_for_copies {
                self.sync(&[Sync::AwaitPlainCopies]);
            }
            self.sync(&[Sync::Release]);
        }
        Slots::new()
    }

    fn before_barrier(&mut self) {
        if self.image.kernel.rules.waits_at_barriers(self.image.kernel.gpu) {
            self.wait_for_all();
        }
    }

    pub(super) fn barrier(&mut self) -> Slots {
        self.before_barrier();
        self.sync(&[Sync::Signal, Sync::Wait])
    }

    pub(super) fn wait(&mut self, queue: Queue, count: u32) -> Slots {
        self.sync(&[Sync::Await(Counted::Operations(queue), count)])
    }

    /// `s_waitcnt`, by its operand.
    pub(super) fn wait_count(&mut self, operand: u32) -> Slots {
        let counts = Queue::counts_of_waitcnt(self.image.kernel.gpu.generation, operand);
        for (queue, count) in [Queue::Load, Queue::Lds].into_iter().zip(counts) {
            if let Some(count) = count {
                self.wait(queue, count);
            }
        }
        self.sync(&[Sync::OrderLanes])
    }

    /// `None` for an intrinsic of any other kind.
    pub(super) fn synchronizing(&mut self, intrinsic: Intrinsic, call: &Call) -> Option<Emitted> {
        use Intrinsic::*;
        let number = |this: &mut Self| this.immediates(call.args).map(|[it]| it as u32);
        Some(match intrinsic {
            WaveBarrier | SchedulingBarrier => Ok(self.sync(&[Sync::OrderLanes])),
            Barrier => Ok(self.barrier()),
            BarrierSignal | BarrierWait => self.split_barrier(intrinsic, call),
            NamedBarrierInit => self.named_barrier::<2>(Sync::InitNamed, call),
            NamedBarrierJoin => self.named_barrier::<1>(Sync::JoinNamed, call),
            NamedBarrierSignal => self.named_barrier::<2>(Sync::SignalNamed, call),
            NamedBarrierLeave => Ok(self.sync(&[Sync::LeaveNamed])),
            WaitCount => number(self).map(|operand| self.wait_count(operand)),
            Wait(counter) => number(self).map(|count| match counter {
                Counter::Lds => self.wait(Queue::Lds, count),
                Counter::Load => self.wait(Queue::Load, count),
                Counter::Async => self.wait(Queue::Async, count),
                Counter::Tensor => self.wait(Queue::Tensor, count),
                _ => self.sync(&[Sync::OrderLanes]),
            }),
            AsyncMark => Ok(self.sync(&[Sync::Mark])),
            WaitForMarks => number(self).map(|it| self.sync(&[Sync::Await(Counted::Groups, it)])),
            Sleep => Ok(self.sync(&[Sync::Sleep])),
            EndProgram => Ok(self.sync(&[Sync::EndProgram])),
            _ => return None,
        })
    }

    fn split_barrier(&mut self, intrinsic: Intrinsic, call: &Call) -> Emitted {
        // The workgroup's own barrier is number -1.
        let operation = match (intrinsic, self.immediates::<1>(call.args)?[0] as i16) {
            (Intrinsic::BarrierSignal, -1) => Sync::Signal,
            (Intrinsic::BarrierWait, -1) => Sync::Wait,
            (Intrinsic::BarrierWait, 0..) => Sync::WaitNamed,
            _ => return Err(call.unsupported()),
        };
        if operation == Sync::Signal {
            self.before_barrier();
        }
        let count = usize::from(operation == Sync::Signal && call.ty == TypeId::I1);
        Ok(self.step(Action::Sync(operation), &[], count))
    }

    fn named_barrier<const OPERANDS: usize>(&mut self, operation: Sync, call: &Call) -> Emitted {
        let operands = self.scalars::<OPERANDS>(call.args)?;
        Ok(self.step(Action::Sync(operation), &operands, 0))
    }
}
