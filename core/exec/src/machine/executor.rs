//! Runs a kernel's waves: follows each one's program counter through branches, calls and barriers.

use ldscope_base::limits::MAX_RUN_CALL_DEPTH;
use ldscope_sim::observe::Use;
use ldscope_sim::{Actor, BarrierOp, Executor, Pause, Reason, Simulator, SiteId};

use super::MachineKernel;
use super::flags::Flags;
use super::registers::Scalar;
use super::step::{Action, Barrier, Flow};
use super::steps::Steps;
use super::wave::{Shared, Turn, Wave};
use crate::launch::Launch;

/// The steps after which a wave lets the others run, in case it is waiting for one of them.
const TURN: u64 = 1 << 14;

pub struct Machine<'r, 'a> {
    kernel: &'r MachineKernel<'a>,
    launch: &'r Launch<'r>,
    shared: Shared,
    steps: &'r mut Steps<'a>,
}

impl<'r, 'a> Machine<'r, 'a> {
    pub(super) fn new(
        kernel: &'r MachineKernel<'a>,
        launch: &'r Launch,
        steps: &'r mut Steps<'a>,
        flags: Flags,
    ) -> Self {
        Self { kernel, launch, shared: Shared { flags, ..Shared::default() }, steps }
    }
}

/// A wave, and where it is.
pub struct Thread {
    wave: Wave,
    actor: Actor,
    path: Path,
    /// It has signalled a barrier, and has yet to wait for it.
    must_wait: bool,
}

#[derive(Default)]
struct Path {
    next: u64,
    /// A made-up value has decided that the wave runs the code up to here.
    assumed_until: u64,
    /// Where each open call returns to, and the caller's `assumed_until`.
    calls: Vec<(u64, u64)>,
}

impl Executor for Machine<'_, '_> {
    type Wave = Thread;

    fn start(&mut self, sim: &mut Simulator, index: u32) -> Result<Thread, Reason> {
        let (wave, next) = self.kernel.start(self.launch, sim, index)?;
        let actor = Actor {
            site: SiteId(next),
            wave: index,
            lanes: sim.dispatch.lanes_in(index),
            is_assumed: false,
        };
        Ok(Thread { wave, actor, path: Path { next, ..Path::default() }, must_wait: false })
    }

    fn run(&mut self, sim: &mut Simulator, thread: &mut Thread) -> Result<Pause, Reason> {
        if std::mem::take(&mut thread.must_wait) {
            return Ok(Pause::Barrier(BarrierOp::Wait));
        }
        let Thread { wave, actor, path, must_wait } = thread;
        let mut turn = Turn {
            sim,
            shared: &mut self.shared,
            program: &self.kernel.runnable.code.program,
            wave,
            processor: self.kernel.processor,
            actor: *actor,
            pair_step: 1,
        };
        let pause = take_turn(&mut turn, self.steps, path, must_wait);
        *actor = turn.actor;
        pause
    }

    fn position(&self, thread: &Thread) -> Actor {
        thread.actor
    }
}

fn take_turn(
    turn: &mut Turn,
    steps: &mut Steps,
    path: &mut Path,
    must_wait: &mut bool,
) -> Result<Pause, Reason> {
    let mut last = None;
    for _ in 0..TURN {
        // A jump out of the code is the fault of the instruction that jumps.
        let found = steps.find(path.next, last);
        if found.is_ok() || steps.holds(path.next) {
            turn.actor.site = SiteId(path.next);
        }
        let step = steps.enter(*last.insert(found?));
        if step.address >= path.assumed_until {
            path.assumed_until = 0;
        }
        let registers = &turn.wave.registers;
        (turn.actor.lanes, turn.actor.is_assumed) =
            (registers.active(), path.assumed_until != 0 || registers.is_exec_made_up());
        path.next = step.next;
        turn.sim.spend(step.action.cost())?;
        let pause = match step.action {
            Action::Flow(flow) => follow(turn, steps, path, flow, must_wait)?,
            ref action => turn.perform(action).map(|()| None)?,
        };
        turn.settle()?;
        if let Some(pause) = pause {
            return Ok(pause);
        }
    }
    Ok(Pause::TurnOver)
}

fn follow(
    turn: &mut Turn,
    steps: &mut Steps,
    path: &mut Path,
    flow: Flow,
    must_wait: &mut bool,
) -> Result<Option<Pause>, Reason> {
    match flow {
        Flow::Branch { target, condition: None } => path.next = target,
        Flow::Branch { target, condition: Some((tested, wanted)) } => {
            let holds = turn.wave.registers.scalar(&tested).is_nonzero();
            if turn.decide(holds, Use::Branch)? {
                let (join, cost) = steps.join(turn.actor.site.0, target);
                turn.sim.spend(cost)?;
                turn.sim.assume_branch(turn.actor.wave, join.has_barrier_before);
                path.assumed_until = path.assumed_until.max(join.address);
                turn.wave.registers.loads.assume_path();
            }
            if (holds.value == 1) == wanted {
                path.next = target;
            }
        }
        Flow::Jump { source, base, link } => {
            let offset = turn.wave.registers.scalar(&source);
            let is_made_up = turn.decide(offset, Use::Branch)?;
            if is_made_up {
                turn.wave.registers.loads.assume_path();
            }
            let is_assumed = is_made_up || path.assumed_until != 0;
            let target = base.wrapping_add(offset.value);
            link.iter().for_each(|it| turn.wave.registers.set_scalar(it, Scalar::known(path.next)));
            if link.is_some() && target != path.next {
                if path.calls.len() == MAX_RUN_CALL_DEPTH {
                    return Err(Reason::CallDepthLimit);
                }
                path.calls.push((path.next, path.assumed_until));
                path.assumed_until = if is_assumed { u64::MAX } else { 0 };
            } else if let Some((_, assumed_until)) = path.calls.pop_if(|it| it.0 == target) {
                path.assumed_until = assumed_until;
            }
            path.next = target;
        }
        Flow::Barrier(Barrier::Wait) => return Ok(Some(Pause::Barrier(BarrierOp::Wait))),
        Flow::Barrier(barrier) => {
            *must_wait = barrier == Barrier::Both;
            let all = turn.sim.dispatch.lanes_in(turn.actor.wave);
            let lanes = Some(turn.actor.lanes & all).filter(|&it| it != 0).unwrap_or(all);
            return Ok(Some(Pause::Barrier(BarrierOp::Signal(Actor { lanes, ..turn.actor }))));
        }
        Flow::Sleep => return Ok(Some(Pause::TurnOver)),
        Flow::End => return Ok(Some(Pause::Ended)),
        Flow::Trap => return Err(Reason::Trap),
    }
    Ok(None)
}
