//! What the code around two racing accesses says about them.

use ldscope_isa::Instruction;
use rustc_hash::FxHashMap;

use super::Code;
use super::retry::Loops;
use super::taint::{Taint, result_of};

/// Instructions that are read to answer one question.
const NEARBY: usize = 256;

impl Code {
    fn from(&self, mut address: u64) -> impl Iterator<Item = (u64, Instruction)> {
        let set = self.set_at(address);
        std::iter::from_fn(move || {
            let instruction = self.program.instruction(set, address).ok()?;
            let next = address + u64::from(instruction.size);
            Some((std::mem::replace(&mut address, next), instruction))
        })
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

/// Finds the accesses that are repeated on one address until their result lets the wave go on.
pub struct Polls<'a> {
    code: &'a Code,
    /// By the start of their function.
    loops: FxHashMap<u64, Loops<'a>>,
    known: FxHashMap<u64, bool>,
}

impl<'a> Polls<'a> {
    pub fn new(code: &'a Code) -> Self {
        Self { code, loops: FxHashMap::default(), known: FxHashMap::default() }
    }

    pub fn holds(&mut self, address: u64) -> bool {
        let Self { code, loops, known } = self;
        *known.entry(address).or_insert_with(|| {
            let start = code.program.function_at(address).map_or(address, |it| it.address);
            let of_function = || {
                Loops::of(&code.program, code.set_at(address), code.program.function_from(start))
            };
            is_poll(code, loops.entry(start).or_insert_with(of_function), address)
        })
    }
}

fn is_poll(code: &Code, loops: &Loops, address: u64) -> bool {
    let short = loops.innermost(address).filter(|it| it.end - it.start < 4 * NEARBY as u64);
    let (Some(range), Some((_, access))) = (short, code.from(address).next()) else { return false };
    // What rests on a sum, or on what was read, moves from lap to lap.
    let (mut moving, lap) =
        (Taint::default(), || code.from(range.start).take_while(|it| it.0 < range.end));
    for (at, instruction) in lap().chain(lap()) {
        let name = instruction.opcode.name();
        let has_moved = at == address && access.operands.get(1).is_some_and(|it| moving.has(it));
        if has_moved || name.starts_with("s_barrier") {
            return false;
        }
        match instruction.operands.first().and_then(|it| it.registers()) {
            Some(result) if at == address || name.contains("_add") || name.contains("_sub") => {
                moving.set(result, true)
            }
            _ => moving.follow(&instruction),
        }
    }
    let mut budget = 8 * NEARBY;
    loops.retries(address, &mut budget)
}
