//! Lets a workgroup's waves take turns, and keeps its barriers.
//!
//! A barrier counts arrivals, as the hardware's does. It does not matter at which instruction a
//! wave arrives, and a wave that has ended is no longer waited for.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Stop;
use super::code::Sync;
use super::machine::{Machine, Pause, first_of};
use super::memory::Bytes;
use super::observe::clocks::{Clock, Clocks};
use super::reason::Reason;
use super::value::{Shadow, ones};
use super::wave::{Frame, Wave};
use ldscope_ir::{Module, Site};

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
    fn arrive(&mut self, wave: u32, clocks: &mut Clocks) {
        clocks.publish(wave, &mut self.gathered);
        self.arrivals += 1;
        self.complete_if_full();
    }

    fn leave(&mut self, wave: u32, clocks: &mut Clocks) {
        clocks.fence(wave);
        clocks.publish(wave, &mut self.gathered);
        self.members &= !(1 << wave);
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
    /// At this position in [`Workgroup::barriers`].
    Waiting(usize),
    Ended,
}

struct Workgroup {
    /// The workgroup's own comes first. Named ones go by their address.
    barriers: IndexMap<Option<u32>, Barrier, FxBuildHasher>,
    /// For each wave, the named barrier that it has joined.
    joined: Vec<Option<usize>>,
}

impl Workgroup {
    /// The named barrier at an address, and its position. A `count` of zero leaves it its own.
    fn named(&mut self, address: u64, count: u64) -> Result<(usize, &mut Barrier), Reason> {
        let entry = self.barriers.entry(Some(address as u32));
        let position = entry.index();
        if position > MOST_NAMED_BARRIERS {
            return Err(Reason::Unsupported("this many named barriers"));
        }
        let barrier = entry.or_default();
        if count > 0 {
            barrier.expected = count as u32;
        }
        Ok((position, barrier))
    }

    fn leave_named(&mut self, wave: u32, clocks: &mut Clocks) {
        if let Some(barrier) = self.joined[wave as usize].take() {
            self.barriers[barrier].leave(wave, clocks);
        }
    }
}

impl Machine<'_> {
    pub fn run_workgroup(&mut self, number: u32) -> Result<(), Stop> {
        let launch = self.image.launch;

        let (code, count) = (self.code(launch.kernel)?, launch.waves());
        self.spend(
            u64::from(launch.lds_bytes / 16) + code.registers as u64 * u64::from(count) + 64,
        )?;
        let waves = (0..count).map(|index| Wave::new(index, code.clone(), launch));
        let mut waves = waves.collect::<Result<Vec<_>, _>>()?;
        self.workgroup = number;
        self.lds = Bytes::new(launch.lds_bytes as usize, launch.junk, Shadow::UNWRITTEN);
        self.checks.races.start_workgroup();

        let own = Barrier { expected: count, members: ones(count), ..Barrier::default() };
        let mut group = Workgroup {
            barriers: IndexMap::from_iter([(None, own)]),
            joined: vec![None; waves.len()],
        };
        let (mut states, mut has_run) = (vec![State::Ready; waves.len()], true);
        while std::mem::take(&mut has_run) {
            for (wave, state) in waves.iter_mut().zip(&mut states) {
                if self.may_go_on(&mut group, wave, *state) {
                    *state = self
                        .take_turn(&mut group, wave)
                        .map_err(|reason| self.stop(wave, reason))?;
                    has_run = true;
                }
            }
        }
        match states.iter().position(|&state| state != State::Ended) {
            Some(stuck) => Err(self.stop(&waves[stuck], Reason::Deadlock)),
            None => {
                self.checks.barriers.end_workgroup();
                Ok(())
            }
        }
    }

    fn stop(&self, wave: &Wave, reason: Reason) -> Stop {
        let item = wave.index * self.image.launch.wave_size + first_of(wave.frame.active) as u32;
        Stop { reason, site: Some(wave.frame.site()), item, made_up: wave.frame.is_assumed() }
    }

    fn may_go_on(&mut self, group: &mut Workgroup, wave: &Wave, state: State) -> bool {
        let State::Waiting(barrier) = state else { return state == State::Ready };
        let barrier = &mut group.barriers[barrier];
        let is_passable = barrier.passable >> wave.index & 1 == 1;
        if is_passable {
            barrier.passable &= !(1 << wave.index);
            self.checks.races.clocks.pass_barrier(wave.index, &barrier.completed);
        }
        is_passable
    }

    fn take_turn(&mut self, group: &mut Workgroup, wave: &mut Wave) -> Result<State, Reason> {
        let index = wave.index;
        loop {
            let (sync, [address, count]) = match self.run(wave)? {
                Pause::Sync(sync, operands) => (sync, operands),
                Pause::Ended => (Sync::EndProgram, [0; 2]),
                Pause::TurnOver => return Ok(State::Ready),
            };
            let (clocks, joined) = (&mut self.checks.races.clocks, group.joined[index as usize]);
            match sync {
                Sync::Fence => clocks.fence(index),
                Sync::Release => clocks.release(index),
                Sync::Sleep => return Ok(State::Ready),
                Sync::Wait => return Ok(State::Waiting(0)),
                Sync::WaitNamed => return Ok(joined.map_or(State::Ready, State::Waiting)),
                Sync::Signal => {
                    group.barriers[0].arrive(index, clocks);
                    let (site, frame) = (barrier_site(self.image.module, wave), &wave.frame);
                    let (active, made_up) = (frame.active, frame.is_assumed());
                    self.checks.barriers.arrive(site, index, active, wave.lanes, made_up);
                }
                Sync::InitNamed => group.named(address, count)?.1.arrivals = 0,
                Sync::SignalNamed => group.named(address, count)?.1.arrive(index, clocks),
                Sync::JoinNamed => {
                    let (position, barrier) = group.named(address, 0)?;
                    barrier.members |= 1 << index;
                    group.joined[index as usize] = Some(position);
                }
                Sync::LeaveNamed => group.leave_named(index, clocks),
                Sync::EndProgram => {
                    group.leave_named(index, clocks);
                    group.barriers[0].leave(index, clocks);
                    return Ok(State::Ended);
                }
            }
        }
    }
}

/// Without optimization, every barrier is in a header's wrapper. This is the call to that.
fn barrier_site(module: &Module, wave: &Wave) -> Site {
    let is_wrapper = |frame: &&Frame| {
        let name = module.globals[frame.code.function].name.plain();
        name.contains("__syncthreads") || name.contains("barrier") && name.contains("__")
    };
    let mut frames = [&wave.frame].into_iter().chain(wave.callers.iter().rev());
    let kernel = wave.callers.first().unwrap_or(&wave.frame);
    frames.find(|frame| !is_wrapper(frame)).unwrap_or(kernel).site()
}
