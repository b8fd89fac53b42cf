//! Counts the atomics, CAS loops and cache operations of a kernel and of the functions that it names.

use std::sync::LazyLock;

use ldscope_isa::{Decoder, InstructionSet, Modifier, Opcode, Program, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::elf::ELSEWHERE;
use super::{Code, retry};
use crate::InstructionCounts;
use crate::module::Kernel;

/// What follows `ds_` in the atomics on LDS.
#[rustfmt::skip]
const LDS_ATOMICS: [&str; 19] = [
    "add", "and", "cmpst", "cond_sub", "condxchg", "dec", "inc", "max", "min", "mskor", "or_",
    "pk_add", "rsub", "storexchg", "sub", "wrap", "wrxchg", "xor", "atomic",
];

/// What follows `ds_` in the instructions that move data between lanes and touch no LDS.
const LANE_MOVES: [&str; 4] = ["bpermute", "permute", "swizzle", "nop"];

#[rustfmt::skip]
const CACHE_OPERATIONS: [&str; 8] = [
    "buffer_gl0_inv", "buffer_gl1_inv", "buffer_inv", "buffer_wb", "global_inv", "global_wb",
    "s_dcache_inv", "s_dcache_wb",
];

/// Instructions after `s_getpc_b64` among which its offset is added.
const ADDITION_WITHIN: usize = 6;

/// What an opcode may do, as a set of the constants below.
type Traits = u8;
const ATOMIC: Traits = 1;
const SWAP: Traits = 2;
const CACHE: Traits = 4;
const LDS: Traits = 8;
const FLAT: Traits = 16;
/// With `lds`, a buffer or global load writes there.
const MAY_COPY: Traits = 32;
const CALL: Traits = 64;
const TAKES_ADDRESS: Traits = 128;

static TRAITS: LazyLock<Vec<Traits>> =
    LazyLock::new(|| Opcode::all().map(|it| traits_of(it.name())).collect());

fn traits_of(name: &str) -> Traits {
    if name.starts_with("v_") {
        return 0;
    }
    let starts_with_one = |text: &str, of: &[&str]| of.iter().any(|it| text.starts_with(it));
    let on_lds = name.strip_prefix("ds_").filter(|op| !starts_with_one(op, &LANE_MOVES));
    let holds = [
        on_lds.map_or(name.contains("_atomic_"), |op| starts_with_one(op, &LDS_ATOMICS)),
        name.contains("cmpswap") || name.contains("_cmpst"),
        starts_with_one(name, &CACHE_OPERATIONS),
        on_lds.is_some() || name.contains("_lds"),
        name.starts_with("flat_"),
        name.starts_with("buffer_load") || name == "global_load_dword",
        starts_with_one(name, &["s_swappc", "s_swap_pc"]),
        starts_with_one(name, &["s_getpc", "s_get_pc", "s_call"]),
    ];
    holds.into_iter().rfold(0, |traits, it| traits << 1 | Traits::from(it))
}

/// An atomic instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Atomic {
    pub address: u64,
    pub opcode: Opcode,
    /// Whether it is a compare-and-swap whose result decides a retry.
    pub is_retried: bool,
}

#[derive(Default)]
struct Function {
    traits: Traits,
    atomics: Vec<Atomic>,
    cache_operations: u32,
    /// The functions whose addresses it takes.
    mentions: Vec<u64>,
    /// It has bytes that are no instruction, or names a function that is defined elsewhere.
    is_partial: bool,
    /// It calls through a register in which it works out no address itself.
    may_call_pointer: bool,
}

/// What some functions hold.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub counts: InstructionCounts,
    pub uses_lds: bool,
    /// A flat address may point into LDS.
    pub uses_flat: bool,
    may_call_pointer: bool,
}

impl Tally {
    fn add(&mut self, function: &Function) {
        let has = |traits: Traits| function.traits & traits != 0;
        let counts = &mut self.counts;
        counts.atomics += function.atomics.len() as u32;
        counts.cas_loops += function.atomics.iter().filter(|it| it.is_retried).count() as u32;
        counts.cache_operations += function.cache_operations;
        counts.partial |= function.is_partial || has(CALL) && function.mentions.is_empty();
        self.uses_lds |= has(LDS);
        self.uses_flat |= has(FLAT);
        self.may_call_pointer |= function.may_call_pointer;
    }
}

pub struct Survey<'a> {
    code: &'a Code,
    functions: FxHashMap<u64, Function>,
    /// What some functions reach. Kernels often call the same.
    callees: FxHashMap<Vec<u64>, Tally>,
    /// Instructions and calls that may still be visited. Past it, counts are lower bounds.
    budget: usize,
}

impl<'a> Survey<'a> {
    pub fn new(code: &'a Code) -> Self {
        let bytes: usize = code.program.segments.iter().map(|it| it.bytes.len()).sum();
        let (functions, callees) = Default::default();
        Self { code, functions, callees, budget: (1 << 22) + 4 * bytes }
    }

    /// The sum over a kernel and the functions that it names, directly or not.
    pub fn tally(&mut self, kernel: &Kernel) -> Option<Tally> {
        let entry =
            self.code.entry(kernel).filter(|&it| self.code.program.code_from(it).is_ok())?;
        let own = self.read(entry);
        let mut tally = self.callees.get(&own.mentions).copied().unwrap_or_else(|| {
            let (mut tally, reached) = (Tally::default(), self.reached_from(&own.mentions));
            tally.counts.partial = self.budget == 0;
            reached.iter().for_each(|it| tally.add(&self.functions[it]));
            self.callees.insert(own.mentions.clone(), tally);
            tally
        });
        tally.add(&own);
        // LLVM takes a call through a pointer to need a stack of any size.
        tally.counts.partial |=
            tally.may_call_pointer && kernel.descriptor.as_ref().is_some_and(|it| it.dynamic_stack);
        if tally.counts.atomics > 0 {
            self.functions.insert(entry, own);
        }
        Some(tally)
    }

    /// Those of these functions and of the ones that they name.
    pub fn atomics(&mut self, entries: &[u64]) -> impl Iterator<Item = &Atomic> + use<'_> {
        let (reached, functions) = (self.reached_from(entries), &self.functions);
        reached.into_iter().flat_map(move |it| &functions[&it].atomics)
    }

    /// Each instruction of a function and of those that it names.
    pub fn visit(&mut self, entry: u64, mut visit: impl FnMut(u64, Opcode)) {
        let (program, decoder) = (&self.code.program, Decoder::new(self.code.set_at(entry)));
        for start in self.reached_from(&[entry]) {
            program.skim(&decoder, program.function_from(start), &mut visit);
        }
    }

    pub fn lds_accesses_and_barriers(&mut self, entry: u64) -> [Vec<u64>; 2] {
        let (program, set) = (&self.code.program, self.code.set_at(entry));
        let (mut accesses, mut barriers) = (Vec::new(), Vec::new());
        self.visit(entry, |address, opcode| {
            let traits = TRAITS[opcode.index()];
            if traits & LDS != 0 || traits & MAY_COPY != 0 && is_copy(program, set, address) {
                accesses.push(address);
            } else if matches!(opcode.name(), "s_barrier" | "s_barrier_signal") {
                barriers.push(address);
            }
        });
        [accesses, barriers]
    }

    fn reached_from(&mut self, roots: &[u64]) -> Vec<u64> {
        let (mut pending, mut seen, mut reached) =
            (roots.to_vec(), FxHashSet::default(), Vec::new());
        while let Some(start) = pending.pop().filter(|_| self.budget > 0) {
            self.budget -= 1;
            if !seen.insert(start) {
                continue;
            }
            if !self.functions.contains_key(&start) {
                let function = self.read(start);
                self.functions.insert(start, function);
            }
            pending.extend(self.functions[&start].mentions.iter().rev());
            reached.push(start);
        }
        reached
    }

    fn read(&mut self, start: u64) -> Function {
        let (program, set) = (&self.code.program, self.code.set_at(start));
        let (range, traits) = (program.function_from(start), &TRAITS[..]);
        // In a file that lies, functions may overlap without end.
        let Some(budget) = self.budget.checked_sub((range.end - start) as usize / 4) else {
            return Function { is_partial: true, ..Function::default() };
        };
        self.budget = budget;
        let (mut function, mut swaps, mut holders) =
            (Function::default(), Vec::new(), FxHashSet::default());
        let operand = |address, n: usize| {
            program.instruction(set, address).ok()?.operands.get(n)?.registers()
        };
        let is_whole = program.skim(&Decoder::new(set), range.clone(), |address, opcode| {
            let traits = traits[opcode.index()];
            if traits == 0 {
                return;
            }
            function.traits |= traits;
            function.cache_operations += u32::from(traits & CACHE != 0);
            if traits & ATOMIC != 0 {
                swaps.extend((traits & SWAP != 0).then_some(function.atomics.len()));
                function.atomics.push(Atomic { address, opcode, is_retried: false });
            } else if traits & MAY_COPY != 0 && function.traits & LDS == 0 {
                function.traits |= LDS * Traits::from(is_copy(program, set, address));
            } else if traits & CALL != 0 {
                function.may_call_pointer |= !holders.contains(&operand(address, 1));
            } else if traits & TAKES_ADDRESS != 0 {
                holders.insert(operand(address, 0));
                match named_at(self.code, set, address) {
                    Some(target) if target != start && range.contains(&target) => {}
                    Some(target) if program.code_from(target).is_ok() => {
                        function.mentions.push(target)
                    }
                    Some(target) if target != ELSEWHERE => {}
                    _ => function.is_partial = true,
                }
            }
        });
        function.is_partial |= !is_whole;
        function.mentions.dedup();
        if !swaps.is_empty() {
            let loops = retry::Loops::of(program, set, range);
            for at in swaps {
                let atomic = &mut function.atomics[at];
                atomic.is_retried = loops.retries(atomic.address, &mut self.budget);
            }
        }
        function
    }
}

fn is_copy(program: &Program, set: InstructionSet, address: u64) -> bool {
    program.instruction(set, address).is_ok_and(|it| it.modifiers.has(Modifier::Lds))
}

/// The address that the instructions from an `s_getpc_b64` on work out, or that an `s_call_b64` calls.
fn named_at(code: &Code, set: InstructionSet, address: u64) -> Option<u64> {
    let first = code.program.instruction(set, address).ok()?;
    if let Some(target) = first.target(address) {
        return Some(target);
    }
    let (base, mut low, mut sum) = (address + u64::from(first.size), None, None);
    let mut next = base;
    for _ in 0..ADDITION_WITHIN {
        let instruction = code.program.instruction(set, next).ok()?;
        next += u64::from(instruction.size);
        let name = instruction.opcode.name();
        let number = match instruction.operands.last().map(|it| it.value) {
            Some(Value::Literal(number) | Value::Integer(number)) => number as u64,
            Some(Value::Literal64(number)) => number,
            _ => continue,
        };
        match (name, sum) {
            ("s_add_u32" | "s_add_co_u32", None) => low = Some(u64::from(number as u32)),
            ("s_addc_u32" | "s_add_co_ci_u32", None) => {
                sum = Some(base.wrapping_add(number << 32 | low?))
            }
            ("s_add_nc_u64", None) => sum = Some(base.wrapping_add(number)),
            _ => {}
        }
        if sum.is_some() {
            break;
        }
    }
    // A slot that the loader fills holds the address in turn.
    let sum = sum?;
    Some(code.program.slot(sum).unwrap_or(sum))
}
