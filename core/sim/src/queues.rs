//! One wave's operations in flight.
//!
//! The operations of one queue finish in order, so a queue is two numbers: how many were issued, and
//! how many of those are known to be done. After five loads, a wait for 2 shows that three are.
//! Where a hardware counter serves two queues, as `lgkmcnt` does, a wait is one for each: an
//! operation is then done if that many later ones of its own queue follow it, whatever the others do.

use std::collections::VecDeque;

use crate::SiteId;

/// Waits and marks older than this many are forgotten. That loses only advice, and waits for more
/// groups than any hardware counter can hold.
const REMEMBERED: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Queue {
    /// LDS instructions.
    Lds,
    /// Vector loads, those into LDS among them. Up to gfx9, vector stores too.
    Load,
    /// gfx1250's asynchronous copies.
    Async,
    /// gfx1250's tensor copies.
    Tensor,
    /// Vector stores, from gfx10.
    Store,
    /// Scalar loads. They finish in any order, so only a wait for 0 proves anything.
    Scalar,
}

impl Queue {
    pub(crate) const COUNT: usize = 6;
    /// These come first.
    pub const TOUCHING_LDS: [Self; 4] = [Self::Lds, Self::Load, Self::Async, Self::Tensor];
    pub const COPYING: [Self; 3] = [Self::Load, Self::Async, Self::Tensor];

    /// Where a GPU of this generation counts its vector stores.
    pub fn of_stores(generation: u8) -> Self {
        if generation < 10 { Self::Load } else { Self::Store }
    }

    /// `vmcnt` and `lgkmcnt` in the operand of `s_waitcnt`. A field with all bits set is no wait.
    pub fn counts_of_waitcnt(generation: u8, operand: u32) -> [Option<u32>; 2] {
        let field = |at: u32, bits: u32| (operand >> at & ((1 << bits) - 1), (1 << bits) - 1);
        let split = (field(0, 4).0 | field(14, 2).0 << 4, 63);
        let fields = match generation {
            ..9 => [field(0, 4), field(8, 4)],
            9 => [split, field(8, 4)],
            10 => [split, field(8, 6)],
            _ => [field(10, 6), field(4, 6)],
        };
        fields.map(|(count, most)| (count < most).then_some(count))
    }
}

/// An operation that was issued.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ticket {
    pub queue: Queue,
    /// Its place in that queue, from 1.
    pub ordinal: u32,
}

impl Ticket {
    /// It is always done.
    pub const NONE: Self = Self { queue: Queue::Lds, ordinal: 0 };
}

/// What a wait counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Counted {
    Operations(Queue),
    /// The groups of copies that marks have closed.
    Groups,
}

/// A wait that let an operation stay in flight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WeakWait {
    pub site: SiteId,
    pub counted: Counted,
    /// How many it lets stay.
    pub count: u32,
    /// The most that would do. There is none for a copy that is in no group yet.
    pub enough: Option<u32>,
}

type Counts = [u32; Queue::COUNT];

#[derive(Clone, Copy)]
struct PastWait {
    site: SiteId,
    counted: Counted,
    count: u32,
    issued: Counts,
    marks: usize,
}

#[derive(Clone, Default)]
pub struct Queues {
    issued: Counts,
    done: Counts,
    /// What had been issued at each of the last marks.
    marks: VecDeque<Counts>,
    forgotten_marks: usize,
    waits: VecDeque<PastWait>,
}

impl Queues {
    /// Adds `count` operations, and gives the last.
    #[inline]
    pub fn issue(&mut self, queue: Queue, count: u32) -> Ticket {
        let issued = &mut self.issued[queue as usize];
        *issued = issued.saturating_add(count);
        Ticket { queue, ordinal: *issued }
    }

    #[inline]
    pub fn issued(&self, queue: Queue) -> u32 {
        self.issued[queue as usize]
    }

    #[inline]
    pub fn done(&self, queue: Queue) -> u32 {
        self.done[queue as usize]
    }

    #[inline]
    pub fn is_done(&self, ticket: Ticket) -> bool {
        ticket.ordinal <= self.done(ticket.queue)
    }

    /// A wait that the compiler adds, for just this operation and so for those before it.
    #[inline]
    pub fn complete(&mut self, ticket: Ticket) {
        let done = &mut self.done[ticket.queue as usize];
        *done = ticket.ordinal.max(*done);
    }

    /// A wait that the compiler adds, for all of a queue.
    #[inline]
    pub fn empty(&mut self, queue: Queue) {
        self.done[queue as usize] = self.issued(queue);
    }

    pub(crate) fn drain(&mut self) {
        self.done = self.issued;
    }

    /// Closes a group of copies.
    pub fn mark(&mut self) {
        if self.marks.len() == REMEMBERED {
            self.marks.pop_front();
            self.forgotten_marks += 1;
        }
        self.marks.push_back(self.issued);
    }

    /// A wait in the program, until at most `count` are left.
    pub fn wait(&mut self, site: SiteId, counted: Counted, count: u32) {
        match counted {
            Counted::Operations(Queue::Scalar) if count > 0 => {}
            Counted::Operations(queue) => {
                self.complete(Ticket { queue, ordinal: self.issued(queue).saturating_sub(count) });
            }
            Counted::Groups => {
                if let Some(&issued) = self.marks.iter().nth_back(count as usize) {
                    for queue in Queue::COPYING {
                        self.complete(Ticket { queue, ordinal: issued[queue as usize] });
                    }
                }
            }
        }
        // Only a wait that leaves something can be to blame.
        if count > 0 || counted == Counted::Groups {
            if self.waits.len() == REMEMBERED {
                self.waits.pop_front();
            }
            let marks = self.forgotten_marks + self.marks.len();
            self.waits.push_back(PastWait { site, counted, count, issued: self.issued, marks });
        }
    }

    /// The most that a wait may leave, if it is to cover an operation once the queue has had
    /// `issued`. It counts groups where the operation is in one.
    pub fn later_than(&self, Ticket { queue, ordinal }: Ticket, issued: u32) -> (Counted, u32) {
        let closing =
            self.marks.iter().filter(|it| (ordinal..=issued).contains(&it[queue as usize]));
        match closing.count() {
            0 => (Counted::Operations(queue), issued - ordinal),
            groups => (Counted::Groups, groups as u32 - 1),
        }
    }

    /// The last wait that let an operation stay, up to the point where its queue had had `issued`.
    pub fn weak_wait(&self, Ticket { queue, ordinal }: Ticket, issued: u32) -> Option<WeakWait> {
        let group = self.marks.partition_point(|mark| mark[queue as usize] < ordinal);
        self.waits.iter().rev().find_map(|wait| {
            let then = Some(wait.issued[queue as usize]).filter(|&then| then <= issued)?;
            let later = then.checked_sub(ordinal)?;
            let enough = match wait.counted {
                Counted::Operations(other) if other != queue => return None,
                Counted::Operations(Queue::Scalar) => Some(0),
                Counted::Operations(_) => Some(later),
                Counted::Groups => {
                    wait.marks.checked_sub(self.forgotten_marks + group + 1).map(|it| it as u32)
                }
            };
            let PastWait { site, counted, count, .. } = *wait;
            (enough < Some(count)).then_some(WeakWait { site, counted, count, enough })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SITE: SiteId = SiteId(7);

    #[test]
    fn a_partial_wait_completes_the_oldest_and_says_what_the_others_need() {
        let mut queues = Queues::default();
        let loads = [(); 5].map(|()| queues.issue(Queue::Load, 1));
        queues.wait(SITE, Counted::Operations(Queue::Load), 2);
        assert_eq!(loads.map(|it| queues.is_done(it)), [true, true, true, false, false]);
        let enough = loads.map(|it| queues.weak_wait(it, 5).and_then(|wait| wait.enough));
        assert_eq!(enough, [None, None, None, Some(1), Some(0)]);
    }

    #[test]
    fn scalar_loads_need_a_wait_for_zero() {
        let mut queues = Queues::default();
        let [first, _] = [(); 2].map(|()| queues.issue(Queue::Scalar, 1));
        queues.wait(SITE, Counted::Operations(Queue::Scalar), 1);
        assert!(!queues.is_done(first));
        queues.wait(SITE, Counted::Operations(Queue::Scalar), 0);
        assert!(queues.is_done(first));
    }

    #[test]
    fn a_wait_for_groups_covers_only_copies_before_a_mark() {
        let mut queues = Queues::default();
        let mut group = || (queues.issue(Queue::Load, 4), queues.mark()).0;
        let [first, second] = [group(), group()];
        let open = queues.issue(Queue::Load, 1);
        queues.wait(SITE, Counted::Groups, 1);
        assert_eq!([first, second, open].map(|it| queues.is_done(it)), [true, false, false]);
        let enough = [second, open].map(|it| queues.weak_wait(it, 9).map(|wait| wait.enough));
        assert_eq!(enough, [Some(Some(0)), Some(None)]);
    }

    /// The operands are those that `llvm-mc` gives.
    #[test]
    fn each_generation_packs_its_counts_in_its_own_way() {
        assert_eq!(Queue::counts_of_waitcnt(9, 0xc07f), [None, Some(0)]);
        assert_eq!(Queue::counts_of_waitcnt(9, 0x4f74), [Some(20), None]);
        assert_eq!(Queue::counts_of_waitcnt(10, 0xcf7f), [None, Some(15)]);
        assert_eq!(Queue::counts_of_waitcnt(11, 0x0827), [Some(2), Some(2)]);
    }
}
