//! Tells whether an access, such as a compare-and-swap, is retried: whether its result decides if the innermost loop
//! around it ends. A loop is the code from a backward branch's target to the last such branch.

use std::ops::Range;

use ldscope_isa::{Decoder, Instruction, InstructionSet, Program};
use rustc_hash::FxHashMap;

use super::Code;
use super::taint::{Taint, result_of};

/// Instructions that are read to answer one question about a race.
const NEARBY: usize = 256;

pub struct Loops<'a> {
    program: &'a Program,
    set: InstructionSet,
    ranges: Vec<Range<u64>>,
}

impl<'a> Loops<'a> {
    pub fn of(program: &'a Program, set: InstructionSet, function: Range<u64>) -> Self {
        let mut ends = FxHashMap::default();
        program.skim(&Decoder::new(set), function, |address, opcode| {
            if opcode.name().starts_with("s_cbranch") || opcode.name() == "s_branch" {
                let target =
                    program.instruction(set, address).ok().and_then(|it| it.target(address));
                ends.extend(target.filter(|&it| it <= address).map(|start| (start, address + 4)));
            }
        });
        Self { program, set, ranges: ends.into_iter().map(|(start, end)| start..end).collect() }
    }

    fn innermost(&self, address: u64) -> Option<&Range<u64>> {
        self.ranges
            .iter()
            .filter(|it| it.contains(&address))
            .min_by_key(|it| (it.end - it.start, it.start))
    }

    /// Once `budget` is spent, one that lies in a loop is taken to be retried.
    pub fn retries(&self, swap: u64, budget: &mut usize) -> bool {
        *budget = budget.saturating_sub(self.ranges.len());
        let Some(innermost) = self.innermost(swap) else { return false };
        let Some(result) =
            self.program.instruction(self.set, swap).ok().and_then(|it| result_of(&it))
        else {
            return false;
        };
        // Where blocks are laid out in another order, two ranges of one loop overlap.
        let mut range = innermost.clone();
        for other in
            self.ranges.iter().filter(|it| *budget > 0 && innermost.contains(&(it.end - 4)))
        {
            range.start = range.start.min(other.start);
        }
        let mut taint = Taint::default();
        let (mut address, mut laps) = (swap, 0);
        while laps < 3 {
            let Some(left) = budget.checked_sub(1) else { return true };
            *budget = left;
            let Ok(instruction) = self.program.instruction(self.set, address) else { return true };
            let next = address + u64::from(instruction.size);
            if address == swap {
                taint.set(result, true);
                laps += 1;
            } else if let Some(target) = instruction.target(address) {
                let leaves = !range.contains(&target) || !range.contains(&next);
                if leaves && taint.decides(instruction.opcode.name()) {
                    return true;
                }
            } else {
                taint.follow(&instruction);
            }
            address = if next < range.end { next } else { range.start };
        }
        false
    }
}

impl Code {
    fn from(&self, mut address: u64) -> impl Iterator<Item = (u64, Instruction)> {
        let set = self.set_at(address);
        std::iter::from_fn(move || {
            let instruction = self.program.instruction(set, address).ok()?;
            let next = address + u64::from(instruction.size);
            Some((std::mem::replace(&mut address, next), instruction))
        })
    }

    /// Whether an access is repeated on one address until its result lets the wave go on.
    pub fn polls(&self, address: u64) -> bool {
        let start = self.program.function_at(address).map_or(address, |it| it.address);
        let loops =
            Loops::of(&self.program, self.set_at(address), self.program.function_from(start));
        let (Some(range), Some((_, access))) =
            (loops.innermost(address), self.from(address).next())
        else {
            return false;
        };
        // What rests on the loop's own values moves from lap to lap.
        let mut moving = Taint::default();
        for (_, instruction) in
            self.from(range.start).take(NEARBY).take_while(|it| it.0 < range.end)
        {
            let result = instruction.operands.first().and_then(|it| it.registers());
            if instruction.opcode.name().starts_with("s_barrier") {
                return false;
            } else if instruction.opcode.name().contains("_add")
                || instruction.opcode.name().contains("_sub")
            {
                result.into_iter().for_each(|it| moving.set(it, true));
            } else {
                moving.follow(&instruction);
            }
        }
        let is_short = range.end - range.start < 4 * NEARBY as u64;
        is_short
            && !access.operands.get(1).is_some_and(|it| moving.has(it))
            && loops.retries(address, &mut (8 * NEARBY).clone())
    }

    /// If what a write stores is worked out from an earlier read, whether that takes a sum.
    pub fn feeds(&self, read: u64, write: u64) -> Option<bool> {
        let (mut taint, mut adds, mut instructions) =
            (Taint::default(), false, self.from(read).take(NEARBY));
        taint.set(result_of(&instructions.next()?.1)?, true);
        for (address, instruction) in instructions {
            let rests_on_it = instruction.operands.iter().skip(1).any(|it| taint.has(it));
            if address == write {
                return rests_on_it.then_some(adds);
            }
            adds |= rests_on_it
                && ["_add", "_sub"].iter().any(|it| instruction.opcode.name().contains(it));
            taint.follow(&instruction);
        }
        None
    }
}
