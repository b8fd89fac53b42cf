//! Lets a workgroup's waves take turns, and keeps its barriers.
//!
//! A barrier counts arrivals, as the hardware's does. It does not matter at which instruction a
//! wave arrives, and a wave that has ended is no longer waited for.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::clocks::{Clock, WaveOrder};
use crate::lanes::{first_of, ones};
use crate::{Actor, Reason, Simulator, Stop};

/// Takes the steps of a kernel's waves.
pub trait Executor {
    type Wave;

    /// The wave at this position in the simulator's current workgroup, before its first step.
    fn start(&mut self, sim: &mut Simulator, index: u32) -> Result<Self::Wave, Reason>;

    /// Runs the wave until it pauses.
    fn run(&mut self, sim: &mut Simulator, wave: &mut Self::Wave) -> Result<Pause, Reason>;

    /// Where the wave is after it has paused or failed.
    fn position(&self, wave: &Self::Wave) -> Actor;
}

/// Why a wave hands back control.
pub enum Pause {
    Barrier(BarrierOp),
    /// It lets the others run, in case it is waiting for one of them.
    TurnOver,
    Ended,
}

#[derive(Clone, Copy)]
pub enum BarrierOp {
    /// The two halves of the workgroup's own barrier.
    Signal(Actor),
    Wait,
    /// A named barrier goes by any number. A count of zero `waves` leaves it its own.
    InitNamed {
        name: u32,
        waves: u32,
    },
    SignalNamed {
        name: u32,
        waves: u32,
    },
    JoinNamed {
        name: u32,
    },
    /// These are for the named barrier that the wave has joined.
    WaitNamed,
    LeaveNamed,
}

/// The hardware has 16. This leaves room for addresses that are wrong.
const MOST_NAMED_BARRIERS: usize = 256;

/// Each `u64` is a set of waves.
#[derive(Default)]
struct Barrier {
    expected: u32,
    arrivals: u32,
    members: u64,
    /// The members that have yet to take note of its last completion.
    passable: u64,
    /// What the waves had done by their arrivals: so far, and at the last completion.
    gathered: Clock,
    completed: Clock,
}

impl Barrier {
    fn arrive(&mut self, wave: &WaveOrder) {
        wave.publish(&mut self.gathered);
        self.arrivals += 1;
        self.complete_if_full();
    }

    fn leave(&mut self, wave: &WaveOrder) {
        wave.publish(&mut self.gathered);
        self.members &= !(1 << wave.index);
        self.expected = self.expected.saturating_sub(1);
        self.complete_if_full();
    }

    fn complete_if_full(&mut self) {
        if self.arrivals > 0 && self.arrivals >= self.expected {
            (self.arrivals, self.passable, self.completed) = (0, self.members, self.gathered);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Ready,
    /// At this position in [`Barriers::all`].
    Waiting(usize),
    Ended,
}

struct Barriers {
    /// The workgroup's own comes first.
    all: IndexMap<Option<u32>, Barrier, FxBuildHasher>,
    /// For each wave, the named barrier that it has joined.
    joined: Vec<Option<usize>>,
}

impl Barriers {
    fn new(waves: u32) -> Self {
        let own = Barrier { expected: waves, members: ones(waves), ..Barrier::default() };
        Self { all: IndexMap::from_iter([(None, own)]), joined: vec![None; waves as usize] }
    }

    /// A named barrier, and its position.
    fn named(&mut self, name: u32, waves: u32) -> Result<(usize, &mut Barrier), Reason> {
        let entry = self.all.entry(Some(name));
        let position = entry.index();
        if position > MOST_NAMED_BARRIERS {
            return Err(Reason::Unsupported("this many named barriers"));
        }
        let barrier = entry.or_default();
        if waves > 0 {
            barrier.expected = waves;
        }
        Ok((position, barrier))
    }

    fn leave_named(&mut self, wave: &WaveOrder) {
        if let Some(barrier) = self.joined[wave.index as usize].take() {
            self.all[barrier].leave(wave);
        }
    }

    /// Gives the barrier that the wave must now wait at, if any.
    fn apply(&mut self, op: BarrierOp, wave: &WaveOrder) -> Result<Option<usize>, Reason> {
        match op {
            BarrierOp::Wait => return Ok(Some(0)),
            BarrierOp::WaitNamed => return Ok(self.joined[wave.index as usize]),
            BarrierOp::Signal(_) => self.all[0].arrive(wave),
            BarrierOp::InitNamed { name, waves } => self.named(name, waves)?.1.arrivals = 0,
            BarrierOp::SignalNamed { name, waves } => self.named(name, waves)?.1.arrive(wave),
            BarrierOp::JoinNamed { name } => {
                let (position, barrier) = self.named(name, 0)?;
                barrier.members |= 1 << wave.index;
                self.joined[wave.index as usize] = Some(position);
            }
            BarrierOp::LeaveNamed => self.leave_named(wave),
        }
        Ok(None)
    }

    fn lets_go_on(&mut self, wave: &mut WaveOrder, state: State) -> bool {
        let State::Waiting(barrier) = state else { return state == State::Ready };
        let barrier = &mut self.all[barrier];
        let is_passable = barrier.passable >> wave.index & 1 == 1;
        if is_passable {
            barrier.passable &= !(1 << wave.index);
            wave.pass_barrier(&barrier.completed);
        }
        is_passable
    }
}

impl Simulator<'_> {
    /// Runs all workgroups, one after another.
    pub fn run(&mut self, executor: &mut impl Executor) -> Result<(), Stop> {
        (0..self.dispatch.workgroups).try_for_each(|number| self.run_workgroup(executor, number))
    }

    fn run_workgroup(&mut self, executor: &mut impl Executor, number: u32) -> Result<(), Stop> {
        self.start_workgroup(number)?;
        let count = self.dispatch.waves();
        let waves = (0..count).map(|index| executor.start(self, index));
        let mut waves = waves.collect::<Result<Vec<_>, _>>()?;
        let mut barriers = Barriers::new(count);
        let (mut states, mut has_run) = (vec![State::Ready; waves.len()], true);
        while std::mem::take(&mut has_run) {
            for (index, (wave, state)) in waves.iter_mut().zip(&mut states).enumerate() {
                if barriers.lets_go_on(&mut self.waves[index], *state) {
                    *state = self
                        .take_turn(executor, wave, index, &mut barriers)
                        .map_err(|reason| self.stop(executor.position(wave), reason))?;
                    has_run = true;
                }
            }
        }
        if let Some(stuck) = states.iter().position(|&state| state != State::Ended) {
            return Err(self.stop(executor.position(&waves[stuck]), Reason::Deadlock));
        }
        self.observers.tell(|it| it.end_workgroup());
        Ok(())
    }

    fn stop(&self, actor: Actor, reason: Reason) -> Stop {
        let item = actor.wave * self.dispatch.wave_size + first_of(actor.lanes) as u32;
        Stop { reason, site: Some(actor.site), item, made_up: actor.is_assumed }
    }

    fn take_turn<E: Executor>(
        &mut self,
        executor: &mut E,
        wave: &mut E::Wave,
        index: usize,
        barriers: &mut Barriers,
    ) -> Result<State, Reason> {
        loop {
            let (pause, order) = (executor.run(self, wave)?, &mut self.waves[index]);
            match pause {
                Pause::TurnOver => return Ok(State::Ready),
                Pause::Ended => {
                    order.queues.drain();
                    barriers.leave_named(order);
                    barriers.all[0].leave(order);
                    return Ok(State::Ended);
                }
                Pause::Barrier(op) => {
                    order.order_lanes();
                    if let BarrierOp::Signal(actor) = op {
                        let all = self.dispatch.lanes_in(actor.wave);
                        self.observers.tell(|it| it.barrier(actor, all, &order.queues));
                    }
                    if let Some(barrier) = barriers.apply(op, order)? {
                        return Ok(State::Waiting(barrier));
                    }
                }
            }
        }
    }
}
