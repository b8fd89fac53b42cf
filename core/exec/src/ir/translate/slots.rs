//! Lets values that die in their own block share registers, which keeps a wave in the cache.

use crate::ir::code::{Code, Exit, Slot, StepBlock};

#[derive(Clone, Copy, PartialEq)]
enum Life {
    Unseen,
    /// Made in this block, and last used by this step of it.
    Local {
        block: usize,
        until: usize,
    },
    Long,
}

/// Renumbers the registers, and marks the steps whose results are temporary.
pub fn share_registers(code: &mut Code) {
    let lives = lives(code);
    let (mut renamed, mut free, mut count) = (vec![None; lives.len()], Vec::new(), 0);
    let mut rename = |slot: &mut Slot, free: &mut Vec<u32>| {
        let Slot::Own(number) = slot else { return };
        let is_shared = lives[*number as usize] != Life::Long;
        *number = *renamed[*number as usize].get_or_insert_with(|| {
            free.pop_if(|_| is_shared).unwrap_or_else(|| {
                count += 1;
                count - 1
            })
        });
    };
    code.params.iter_mut().for_each(|slot| rename(slot, &mut free));
    for (position, block) in code.blocks.iter_mut().enumerate() {
        for (index, step) in block.steps.iter_mut().enumerate() {
            let life = |slot: Slot| match slot {
                Slot::Own(number) => lives[number as usize],
                Slot::Constant(_) => Life::Long,
            };
            step.is_temporary = step.results.iter().all(|&slot| life(slot) != Life::Long);
            let mut dying = Vec::new();
            for slot in step.operands.iter_mut().chain(&mut step.results) {
                let dies = life(*slot) == Life::Local { block: position, until: index };
                rename(slot, &mut free);
                if let (true, Slot::Own(number)) = (dies, *slot) {
                    dying.push(number);
                }
            }
            dying.sort();
            dying.dedup();
            free.extend(dying);
        }
        exit_slots(block).into_iter().for_each(|slot| rename(slot, &mut free));
    }
    code.registers = count as usize;
}

fn lives(code: &mut Code) -> Vec<Life> {
    let mut lives = vec![Life::Unseen; code.registers];
    let mut meet = |slot: Slot, now: Life, is_result: bool| {
        let Slot::Own(number) = slot else { return };
        let life = &mut lives[number as usize];
        *life = match (*life, now) {
            (Life::Unseen, _) if is_result => now,
            (Life::Local { block: made, .. }, Life::Local { block, .. }) if made == block => now,
            _ => Life::Long,
        };
    };
    code.params.iter().for_each(|&slot| meet(slot, Life::Long, false));
    for (position, block) in code.blocks.iter_mut().enumerate() {
        for (until, step) in block.steps.iter().enumerate() {
            let now = Life::Local { block: position, until };
            step.operands.iter().for_each(|&slot| meet(slot, now, false));
            step.results.iter().for_each(|&slot| meet(slot, now, true));
        }
        exit_slots(block).into_iter().for_each(|slot| meet(*slot, Life::Long, false));
    }
    lives
}

fn exit_slots(block: &mut StepBlock) -> Vec<&mut Slot> {
    let (mut slots, edges) = match &mut block.exit {
        Exit::Jump(edge) => (Vec::new(), vec![edge]),
        Exit::Switch { value, cases, default } => {
            (vec![value], cases.iter_mut().map(|case| &mut case.1).chain([default]).collect())
        }
        Exit::Return(values) => (values.iter_mut().collect(), Vec::new()),
        Exit::Stop(_) => (Vec::new(), Vec::new()),
    };
    slots.extend(
        edges.into_iter().flat_map(|edge| &mut edge.moves).flat_map(|(to, from)| [to, from]),
    );
    slots
}
