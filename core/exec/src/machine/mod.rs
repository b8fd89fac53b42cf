//! Runs a kernel from its machine code. Each wave has its own program counter, EXEC mask and
//! registers, and waits only where its instructions say so.
//!
//! ```text
//! Instruction ─ translate ─▶ Action ─ wave, lanewise, scalarwise, access ─▶ Simulator
//! ```

mod access;
mod addresses;
mod executor;
mod flags;
mod image;
pub(crate) mod inline;
mod lanewise;
mod launch;
mod loads;
mod meaning;
mod operand;
mod plan;
mod registers;
mod scalar_access;
mod scalarwise;
mod step;
mod steps;
mod translate;
mod wave;

use std::cell::RefCell;

use ldscope_builds::code::Polls;
use ldscope_gpu::Gpu;
use ldscope_gpu::banks::Piece;
use ldscope_isa::Value;
use ldscope_sim::observe::banks::{Emission, Emit};
use ldscope_sim::observe::{Hazard, LdsAccess, Observer, Race};
use ldscope_sim::queues::Queue;
use ldscope_sim::{Simulator, SiteId};

use self::executor::Machine;
use self::flags::Flags;
pub use self::plan::{Runnable, plan};
use self::steps::Steps;
use self::translate::Processor;
use crate::launch::{Execution, Launch};
use crate::plan::Program;
use crate::search::Compared;

/// How often a run is repeated with more accesses taken for flags.
const MOST_REPEATS: usize = 3;

/// A site is an instruction's address, or one more for the second access of a paired one.
pub fn address_of(site: SiteId) -> u64 {
    site.0 & !1
}

struct MachineKernel<'a> {
    runnable: Runnable<'a>,
    processor: Processor,
    /// What earlier runs have learnt of the code.
    steps: RefCell<Steps<'a>>,
    polls: RefCell<Polls<'a>>,
}

impl<'a> MachineKernel<'a> {
    fn new(runnable: Runnable<'a>, gpu: &'static Gpu) -> Self {
        let processor = runnable.processor(gpu);
        let steps = Steps::new(&runnable.code.program, processor).into();
        Self { runnable, processor, steps, polls: Polls::new(runnable.code).into() }
    }

    fn execute_with(
        &self,
        flags: &Flags,
        launch: &Launch,
        observer: &mut dyn Observer,
    ) -> Execution {
        let run = |sim: &mut Simulator| {
            self.load(launch, &mut sim.global)?;
            sim.run(&mut Machine::new(self, launch, &mut self.steps.borrow_mut(), flags.clone()))
        };
        let is_real = |race: &Race| {
            let [read, write] = race.touches.map(|it| address_of(it.site));
            let values_differ = race.hazard == Hazard::LostUpdate { values_differ: true };
            self.runnable.code.feeds(read, write).is_some_and(|adds| adds || values_differ)
        };
        let mut execution = launch.simulate(true, observer, run, is_real);
        execution.faults.coverage.accesses.retain(|&it| it.0 == address_of(it));
        execution.faults.coverage.instructions =
            self.steps.borrow_mut().take_those_run().map(SiteId).collect();
        execution
    }
}

impl Program for MachineKernel<'_> {
    fn execute(&self, launch: &Launch, observer: &mut dyn Observer) -> Execution {
        let mut flags = Flags::default();
        let mut execution = self.execute_with(&flags, launch, observer);
        for _ in 0..MOST_REPEATS {
            let more =
                flags.extended(self.runnable.code, &mut self.polls.borrow_mut(), &execution.faults);
            if more == flags {
                break;
            }
            // Flags change what is a fault, and not what the kernel does.
            execution = self.execute_with(&more, launch, &mut ());
            flags = more;
        }
        execution
    }

    fn emit(&self, _: u32) -> Emit<'_> {
        Box::new(|access| as_written(access, 1))
    }

    fn compared(&self) -> Vec<Compared> {
        let (code, mut found) = (self.runnable.code, Vec::new());
        for address in code.instructions(self.runnable.entry) {
            let Ok(instruction) = code.program.instruction(code.set_at(address), address) else {
                continue;
            };
            let name = instruction.opcode.name();
            let constants = instruction.operands.iter().filter_map(|it| match it.value {
                Value::Integer(number) | Value::Literal(number) => Some(number as u64),
                _ => None,
            });
            if name.starts_with("s_cmp") || name.starts_with("v_cmp") && !name.contains("_f") {
                found.extend(constants.map(|value| Compared { argument: None, value }));
            } else if name.starts_with("s_bitcmp") {
                found.extend(
                    constants.map(|bit| Compared { argument: None, value: 1 << (bit % 64) }),
                );
            }
        }
        found
    }

    fn sites(&self) -> [Vec<SiteId>; 2] {
        self.runnable
            .code
            .lds_accesses_and_barriers(self.runnable.entry)
            .map(|all| all.into_iter().map(SiteId).collect())
    }
}

/// The banks of each of so many GPUs get an instruction's access as it is.
pub(crate) fn as_written(access: &LdsAccess, gpus: usize) -> Emission {
    Emission {
        pieces: vec![Some(vec![Piece { offset: 0, bytes: access.bytes }]); gpus],
        likely_width: access.bytes,
        has_fixed_lanes: access.ticket.queue == Queue::Load,
        is_combined: false,
    }
}
