//! Tells whether an access, such as a compare-and-swap, is retried: whether its result decides if the innermost loop
//! around it ends. A loop is the code from a backward branch's target to the last such branch.

use std::ops::Range;

use ldscope_isa::{Decoder, InstructionSet, Program};
use rustc_hash::FxHashMap;

use super::taint::{Taint, result_of};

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

    pub fn innermost(&self, address: u64) -> Option<&Range<u64>> {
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
