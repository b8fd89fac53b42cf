//! What the code around two racing accesses says about them.

use ldscope_isa::Instruction;
use rustc_hash::FxHashMap;

use super::Code;
use super::retry::Loops;
use super::taint::{Taint, result_of};

/// Instructions that are read to answer one question.
const NEARBY: usize = 256;
/// The sums of one loop among which its counters are sought.
const MOST_SUMS: usize = 32;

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
        let (mut taint, mut is_sum, mut instructions) =
            (Taint::default(), false, self.from(read).take(NEARBY));
        taint.set(result_of(&instructions.next()?.1)?, true);
        for (address, instruction) in instructions {
            let rests_on_it = instruction.operands.iter().skip(1).any(|it| taint.has(it));
            if address == write {
                return rests_on_it.then_some(is_sum);
            }
            is_sum |= rests_on_it && adds(instruction.opcode.name());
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
            Some(result) if at == address || adds(name) => moving.set(result, true),
            _ => moving.follow(&instruction),
        }
    }
    let is_read = ["_read", "_load"].iter().any(|it| access.opcode.name().contains(it));
    let mut budget = 8 * NEARBY;
    loops.retries(address, &mut budget)
        && !(is_read && bounds_a_counter(&Vec::from_iter(lap()), address))
}

/// Whether a comparison holds what the access has read against a counter, as `i < count` does.
/// Such a loop ends by itself, and waits for nobody.
fn bounds_a_counter(lap: &[(u64, Instruction)], access: u64) -> bool {
    let from = |at: usize| lap[at + 1..].iter().chain(&lap[..=at]).map(|it| &it.1);
    let mut tries = 0..MOST_SUMS;
    let mut rests_on_itself = |at: usize, result| {
        if tries.next().is_none() {
            return false;
        }
        let mut taint = Taint::default();
        taint.set(result, true);
        from(at).take(lap.len() - 1).for_each(|it| taint.follow(it));
        lap[at].1.operands.iter().skip(1).any(|it| taint.has(it))
    };
    let (mut read, mut counter) = (Taint::default(), Taint::default());
    for (at, (address, instruction)) in lap.iter().enumerate().cycle().take(2 * lap.len()) {
        let name = instruction.opcode.name();
        if let [.., a, b] = &instruction.operands[..]
            && name.contains("_cmp")
            && (read.has(a) && counter.has(b) || read.has(b) && counter.has(a))
        {
            return true;
        }
        [&mut read, &mut counter].into_iter().for_each(|it| it.follow(instruction));
        match instruction.operands.first().and_then(|it| it.registers()) {
            Some(result) if *address == access => read.set(result, true),
            Some(result) if adds(name) && rests_on_itself(at, result) => counter.set(result, true),
            _ => {}
        }
    }
    false
}

fn adds(name: &str) -> bool {
    name.contains("_add") || name.contains("_sub")
}
