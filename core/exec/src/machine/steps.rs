//! The instructions that a run has reached, translated, and what it needs to know of those around them.

use ldscope_base::limits::MAX_RUN_INSTRUCTIONS;
use ldscope_base::words::code;
use ldscope_isa::{Error, File, Instruction, Program};
use ldscope_sim::Reason;
use rustc_hash::FxHashMap;

use super::step::{Action, Transfer};
use super::translate::{Obstacle, Processor, translate};

/// Instructions after a read among which the compare-and-swap that it feeds is sought.
const RETRY_WITHIN: usize = 48;

pub struct Step {
    pub address: u64,
    pub next: u64,
    pub action: Action,
    /// The position of the step at `next`, once that is known.
    successor: Option<u32>,
    has_run: bool,
}

/// Where the paths from a branch meet again, by the order of the code.
#[derive(Clone, Copy)]
pub struct Join {
    pub address: u64,
    pub has_barrier_before: bool,
}

pub struct Steps<'a> {
    program: &'a Program,
    processor: Processor,
    all: Vec<Step>,
    positions: FxHashMap<u64, u32>,
    joins: FxHashMap<u64, Join>,
}

impl<'a> Steps<'a> {
    pub fn new(program: &'a Program, processor: Processor) -> Self {
        let (all, positions, joins) = Default::default();
        Self { program, processor, all, positions, joins }
    }

    /// The position of the step at an address. `last` is that of the step before, if there was one.
    #[inline]
    pub fn find(&mut self, address: u64, last: Option<u32>) -> Result<u32, Reason> {
        let last = last.map(|it| it as usize).filter(|&it| self.all[it].next == address);
        if let Some(position) = last.and_then(|it| self.all[it].successor) {
            return Ok(position);
        }
        let position =
            self.positions.get(&address).copied().map_or_else(|| self.add(address), Ok)?;
        last.into_iter().for_each(|it| self.all[it].successor = Some(position));
        Ok(position)
    }

    /// The step at a position, which is about to run.
    #[inline]
    pub fn enter(&mut self, position: u32) -> &Step {
        let step = &mut self.all[position as usize];
        step.has_run = true;
        step
    }

    /// The addresses of the steps that have run since the last call.
    pub fn take_those_run(&mut self) -> impl Iterator<Item = u64> {
        self.all.iter_mut().filter_map(|it| std::mem::take(&mut it.has_run).then_some(it.address))
    }

    pub fn holds(&self, address: u64) -> bool {
        self.program.code_from(address).is_ok()
    }

    #[cold]
    fn add(&mut self, address: u64) -> Result<u32, Reason> {
        if self.all.len() == MAX_RUN_INSTRUCTIONS {
            return Err(Reason::Unsupported("this many different instructions"));
        }
        let instruction =
            self.program.instruction(self.processor.set, address).map_err(unreadable)?;
        let mut action = translate(self.processor, &instruction, address)
            .map_err(|it| reason(it, &instruction))?;
        let next = address + u64::from(instruction.size);
        if let Action::Access(accesses) = &mut action
            && let [access] = &mut accesses[..]
            && let Transfer::Load(data) = access.transfer
        {
            access.starts_retries = data.bytes <= 8 && self.leads_to_swap(&instruction, next);
        }
        self.positions.insert(address, self.all.len() as u32);
        self.all.push(Step { address, next, action, successor: None, has_run: false });
        Ok(self.all.len() as u32 - 1)
    }

    fn from(&self, mut address: u64) -> impl Iterator<Item = (u64, Instruction)> {
        std::iter::from_fn(move || {
            let instruction = self.program.instruction(self.processor.set, address).ok()?;
            let next = address + u64::from(instruction.size);
            Some((std::mem::replace(&mut address, next), instruction))
        })
    }

    /// A CAS loop starts with a plain read, which is part of the atomic.
    fn leads_to_swap(&self, read: &Instruction, next: u64) -> bool {
        let Some(space) =
            ["ds_", "flat_"].into_iter().find(|it| read.opcode.name().starts_with(it))
        else {
            return false;
        };
        let mut names = self.from(next).take(RETRY_WITHIN).map(|it| it.1.opcode.name());
        let following = names.find(|it| it.starts_with(space) || it.starts_with("s_barrier"));
        following.is_some_and(|it| it.contains("cmpst") || it.contains("cmpswap"))
    }

    /// That is the first address after the branch that no branch before it jumps past. Also gives
    /// how many instructions it had to read.
    pub fn join(&mut self, branch: u64, target: u64) -> (Join, u64) {
        if let Some(&join) = self.joins.get(&branch) {
            return (join, 0);
        }
        let (mut join, mut count) =
            (Join { address: target.max(branch + 4), has_barrier_before: false }, 0);
        let end = self.program.function_from(branch).end;
        for (address, instruction) in self.from(branch.min(target)) {
            if address >= join.address.min(end) {
                break;
            }
            let name = instruction.opcode.name();
            let leaves =
                if name == "s_endpgm" { Some(u64::MAX) } else { instruction.target(address) };
            join.address =
                join.address.max(leaves.filter(|_| !name.starts_with("s_call")).unwrap_or(0));
            join.has_barrier_before |= name.starts_with("s_barrier") || name.starts_with("s_swap");
            count += 1;
        }
        self.joins.insert(branch, join);
        (join, count)
    }
}

fn unreadable(error: Error) -> Reason {
    match error {
        Error::UnknownMnemonic(name) => Reason::Unrunnable(name.into()),
        Error::UndefinedSymbol(name) => Reason::NoBody(name.into()),
        Error::OutsideCode => Reason::BadCode("the wave has left the code".into()),
        error => Reason::BadCode(error.to_string().into()),
    }
}

fn reason(obstacle: Obstacle, instruction: &Instruction) -> Reason {
    let name = instruction.opcode.name();
    match obstacle {
        Obstacle::Unsupported => Reason::Unrunnable(name.into()),
        Obstacle::BadOperands => {
            Reason::BadCode(format!("{} cannot take these operands", code(name)).into())
        }
        Obstacle::PastRegisters(file, count) => {
            let kind = if file == File::Vector { "VGPRs" } else { "AGPRs" };
            Reason::BadCode(
                format!(
                    "{} reaches past the {count} {kind} that the kernel's descriptor asks for",
                    code(name)
                )
                .into(),
            )
        }
    }
}
