//! Which ways a condition can go, found by computing it for made-up inputs.
//!
//! No compiler can fold a branch that is seen to go both ways, so this needs none of LLVM's rules:
//!
//! ```text
//! x * 3 > 7          true for 8, false for 0: LLVM keeps both sides
//! (x | y) >= x       never seen false: LLVM may drop that side
//! sin(1.0) > 0.5     rests on constants, and is not computed: LLVM may drop either
//! ```

use rustc_hash::{FxHashMap, FxHashSet};

use super::inputs::{Inputs, MAX_DEPTH};
use ldscope_ir::analysis::loops::Blocks;
use ldscope_ir::analysis::numbers::{Number, Numbers, TablePlace, evaluate};
use ldscope_ir::{Body, Flags, Function, InstId, Module, Op, Sign, Value};

/// How many inputs are tried before a side is given up.
pub const TRIALS: u32 = 1500;

/// The most constants from which inputs are made.
const MAX_HINTS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NoNumber {
    /// It is poison for these inputs, or they do not lead to it.
    Poison,
    /// It rests on constants that are not computed here.
    Uncomputed,
}

pub struct Sampler<'a> {
    module: &'a Module,
    function: &'a Function,
    body: &'a Body,
    blocks: &'a Blocks,
    /// The edges, by their terminator and their block, that are known to stay.
    pub sure: FxHashSet<(InstId, usize)>,
    /// How many more values may be computed. After that, every condition is in doubt.
    fuel: &'a mut u64,
    /// The constants that the condition has met. Inputs near them make it go both ways.
    hints: Vec<u128>,
    values: FxHashMap<Value, Result<Number, NoNumber>>,
    pub inputs: Inputs<'a>,
    random: u64,
}

impl<'a> Sampler<'a> {
    pub fn new(
        module: &'a Module,
        function: &'a Function,
        body: &'a Body,
        blocks: &'a Blocks,
        fuel: &'a mut u64,
    ) -> Self {
        let (sure, hints, values) = Default::default();
        let inputs = Inputs::new(module, function, body);
        Self { module, function, body, blocks, sure, fuel, hints, values, inputs, random: 0 }
    }

    /// Turns to a branch or a `select`.
    pub fn start(&mut self, line: InstId) {
        (self.hints, self.random) = (vec![0, 1], 0);
        let numbers = Numbers { module: self.module, body: self.body };
        let cases = self.body.operands(line).iter().filter_map(|&it| numbers.constant(it));
        self.hints.extend(cases.map(|it| it.bits));
    }

    /// A condition's value for new inputs, on which the way into its block is open too.
    pub fn next(&mut self, line: InstId) -> Result<Number, NoNumber> {
        self.values.clear();
        let condition = self.body.operands(line)[0];
        let number = self.value(condition, MAX_DEPTH)?;
        let block = self.blocks.number_of(condition.as_inst().unwrap_or(line));
        self.is_entered(block, MAX_DEPTH).then_some(number).ok_or(NoNumber::Poison)
    }

    /// LLVM knows what the one branch into a block has tested, so the inputs must pass that test.
    fn is_entered(&mut self, block: usize, depth: u32) -> bool {
        match self.blocks.predecessors[block][..] {
            [before] => self.leads_to(self.blocks.terminator(self.body, before), block, depth),
            _ => true,
        }
    }

    fn leads_to(&mut self, terminator: InstId, block: usize, depth: u32) -> bool {
        let numbers = Numbers { module: self.module, body: self.body };
        let (Op::Br, &[tested, _, _]) = (self.body[terminator].op, self.body.operands(terminator))
        else {
            return true;
        };
        let taken =
            self.value(tested, depth).ok().and_then(|it| numbers.branch_taken(terminator, it));
        taken.is_none_or(|taken| taken == self.blocks.label(block))
    }

    fn value(&mut self, value: Value, depth: u32) -> Result<Number, NoNumber> {
        if let Some(&known) = self.values.get(&value) {
            return known;
        }
        *self.fuel = self.fuel.checked_sub(1).ok_or(NoNumber::Uncomputed)?;
        let number = match value {
            Value::Const(constant) => {
                let number = Number::of(self.module, constant).ok_or(NoNumber::Uncomputed)?;
                let hint = number.signed() as u128;
                if self.hints.len() < MAX_HINTS && !self.hints.contains(&hint) {
                    self.hints.push(hint);
                }
                Ok(number)
            }
            Value::Inst(inst) if depth > 0 => self.instruction(inst, depth - 1),
            _ => self.input(value),
        };
        self.values.insert(value, number);
        number
    }

    fn instruction(&mut self, inst: InstId, depth: u32) -> Result<Number, NoNumber> {
        let (module, body) = (self.module, self.body);
        let (line, operands) = (&body[inst], body.operands(inst));
        let is_number =
            |value| Number::new(module, module.type_in(self.function, body, value), 0).is_some();
        match line.op {
            Op::Phi(_) if !self.blocks.is_header[self.blocks.number_of(inst)] => {
                return self.incoming(inst, depth);
            }
            Op::Phi(_) => return self.counter(inst, depth),
            Op::Load(access)
                if !access.volatile
                    && TablePlace::of(module, body, operands[0], |_| None).is_some() =>
            {
                let place =
                    TablePlace::of(module, body, operands[0], |it| self.value(it, depth).ok());
                return place.and_then(|it| it.number(module, line.ty)).ok_or(NoNumber::Poison);
            }
            Op::ICmp(..)
                if !is_number(operands[0])
                    && self.inputs.may_be_related(operands[0], operands[1]) =>
            {
                return Err(NoNumber::Uncomputed);
            }
            Op::ExtractElement | Op::ExtractValue if self.inputs.is_assembled(operands[0]) => {
                return Err(NoNumber::Uncomputed);
            }
            _ => {}
        }
        let (mut seen, mut failure) = (Vec::new(), None);
        let function = self.function;
        let result = evaluate(module, (line.op, line.ty), operands, |operand| {
            Number::new(module, module.type_in(function, body, operand), 0)?;
            seen.push(self.value(operand, depth).map_err(|why| failure = Some(why)).ok()?);
            seen.last().copied()
        });
        // A function on integers that is not computed may give anything. One on floats has refused
        // a NaN or a denormal.
        let is_int_call =
            matches!(line.op, Op::Call(_)) && module.types.int_bits(line.ty).is_some();
        let is_refused = !seen.is_empty() && !is_int_call;
        match (result, failure) {
            (Some(result), _) if breaks_flags(module, line.op, &seen, result) => {
                Err(NoNumber::Poison)
            }
            (Some(result), _) => Ok(result),
            (None, Some(why)) => Err(why),
            (None, None) if !self.inputs.varies(inst.into()) => {
                Numbers { module, body }.value(inst.into()).ok_or(NoNumber::Uncomputed)
            }
            (None, None) if is_refused => Err(NoNumber::Poison),
            (None, None) => self.input(inst.into()),
        }
    }

    /// What a phi gets by one of the edges that stay and that these inputs take.
    fn incoming(&mut self, phi: InstId, depth: u32) -> Result<Number, NoNumber> {
        let (block, entries) = (self.blocks.number_of(phi), self.body.operands(phi));
        let at = self.random() as usize % (entries.len() / 2).max(1) * 2;
        let Some(&[value, Value::Edge(from)]) = entries.get(at..at + 2) else {
            return Err(NoNumber::Uncomputed);
        };
        let is_taken = self.sure.contains(&(from, block))
            && self.leads_to(from, block, depth)
            && self.is_entered(self.blocks.number_of(from), depth);
        if is_taken { self.value(value, depth) } else { Err(NoNumber::Poison) }
    }

    /// A loop's counter is a whole number of steps from its start. Any other phi there is an input.
    fn counter(&mut self, phi: InstId, depth: u32) -> Result<Number, NoNumber> {
        let near = self.input(phi.into())?;
        let Some((start, step, flags)) = self.inputs.recurrence(phi) else { return Ok(near) };
        let (start, step) = (self.value(start, depth)?, step.signed());
        let steps = near.signed().wrapping_sub(start.signed()).checked_div(step).unwrap_or(0);
        let bits = start.bits.wrapping_add(steps.wrapping_mul(step) as u128);
        let value = Number::new(self.module, near.ty, bits).ok_or(NoNumber::Uncomputed)?;
        let has_wrapped = flags.contains(Flags::nsw) && steps < 0
            || flags.contains(Flags::nuw) && value.bits < start.bits;
        if has_wrapped { Err(NoNumber::Poison) } else { Ok(value) }
    }

    fn input(&mut self, value: Value) -> Result<Number, NoNumber> {
        let ty = self.module.type_in(self.function, self.body, value);
        let [a, b] = [(); 2].map(|()| {
            let at = self.random() as usize % self.hints.len();
            self.hints[at]
        });
        let mut bits = match self.random() % 14 {
            0..3 => a,
            3 => a.wrapping_add(b),
            4 => a.wrapping_sub(b),
            5 => a.wrapping_mul(b),
            6 => a.checked_div(b).unwrap_or(0),
            7 => a << (b % 64),
            8 => a >> (b % 64),
            9 => a ^ b,
            10 => (self.random() % 64).into(),
            11 => (u128::MAX << (self.random() % 64)).wrapping_sub(a & 1),
            _ => self.random().into(),
        };
        if let Some((first, end)) = self.inputs.range(value).filter(|(first, end)| first < end) {
            bits = (first + (bits as i128).wrapping_sub(first).rem_euclid(end - first)) as u128;
        }
        Number::new(self.module, ty, bits).ok_or(NoNumber::Uncomputed)
    }

    /// The same series for each condition, so that an answer does not depend on those before it.
    fn random(&mut self) -> u64 {
        self.random += 1;
        let mixed = self.random.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mixed = (mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
        mixed ^ mixed >> 32
    }
}

/// Whether flags such as `nuw` make this result poison.
fn breaks_flags(module: &Module, op: Op, operands: &[Number], result: Number) -> bool {
    let (Op::Binary(_, flags) | Op::Cast(_, flags) | Op::ICmp(_, flags) | Op::FCmp(_, flags)) = op
    else {
        return false;
    };
    let has = |flag| flags.contains(flag);
    let wraps = match (op, operands) {
        (Op::Binary(op, _), &[a, b]) => {
            has(Flags::nuw) && a.overflows(op, b, Sign::Unsigned)
                || has(Flags::nsw) && a.overflows(op, b, Sign::Signed)
                || has(Flags::disjoint) && a.bits & b.bits != 0
        }
        (Op::ICmp(..), &[a, b]) => has(Flags::samesign) && (a.signed() < 0) != (b.signed() < 0),
        (_, &[a]) => {
            has(Flags::nneg) && a.signed() < 0
                || has(Flags::nuw) && a.bits != result.bits
                || has(Flags::nsw) && a.signed() != result.signed()
        }
        _ => false,
    };
    let is_finite = has(Flags::fast) || has(Flags::nnan) || has(Flags::ninf);
    wraps || is_finite && operands.iter().chain([&result]).any(|it| it.is_unbounded(module))
}
