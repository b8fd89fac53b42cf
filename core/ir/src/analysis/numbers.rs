//! What is plain about an integer from the few instructions that compute it, and so where a branch
//! on it goes. LLVM sees more than this, through known bits and the conditions that lead to a block.
//!
//! Where it sees less, a branch that it keeps would be dropped here. So, as in LLVM, an operation is
//! bounded by its constant alone: `and %x, 15` is at most 15, but half of that is not at most 7.

use crate::ir::{BinOp, BlockId, Body, CastOp, InstId, IntPredicate, Module, Op, TypeId, Value};

/// How many instructions are looked through.
const MAX_DEPTH: u32 = 4;

/// An integer that is between `low` and `high`, read as unsigned.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Range {
    low: u128,
    high: u128,
    bits: u32,
}

impl Range {
    fn up_to(high: u128, bits: u32) -> Self {
        Self { low: 0, high: high.min(u128::MAX >> (128 - bits)), bits }
    }

    fn any(bits: u32) -> Self {
        Self::up_to(u128::MAX, bits)
    }

    fn exactly(number: u128, bits: u32) -> Self {
        let number = number << (128 - bits) >> (128 - bits);
        Self { low: number, high: number, bits }
    }

    fn number(self) -> Option<u128> {
        (self.low == self.high).then_some(self.low)
    }

    /// The ends read as signed, unless the range has numbers of both signs.
    fn signed(self) -> Option<(i128, i128)> {
        let extend = |number: u128| (number as i128) << (128 - self.bits) >> (128 - self.bits);
        let (low, high) = (extend(self.low), extend(self.high));
        (low <= high).then_some((low, high))
    }

    /// `None` where the result is poison.
    fn apply(self, op: BinOp, right: Self) -> Option<Self> {
        let bits = self.bits;
        let shift = || u32::try_from(right.number()?).ok().filter(|&shift| shift < bits);
        let Some((a, b)) = self.number().zip(right.number()) else {
            let high = match op {
                BinOp::And => self.high.min(right.high),
                BinOp::URem => right.number()?.checked_sub(1)?,
                BinOp::UDiv => self.high / right.low.max(1),
                BinOp::LShr => self.high >> shift()?,
                _ => return None,
            };
            return Some(Self::up_to(high, bits));
        };
        let (signed_a, signed_b) = (self.signed()?.0, right.signed()?.0);
        let number = match op {
            BinOp::Add => a.wrapping_add(b),
            BinOp::Sub => a.wrapping_sub(b),
            BinOp::Mul => a.wrapping_mul(b),
            BinOp::UDiv => a.checked_div(b)?,
            BinOp::URem => a.checked_rem(b)?,
            BinOp::SDiv => signed_a.checked_div(signed_b)? as u128,
            BinOp::SRem => signed_a.checked_rem(signed_b)? as u128,
            BinOp::Shl => a << shift()?,
            BinOp::LShr => a >> shift()?,
            BinOp::AShr => (signed_a >> shift()?) as u128,
            BinOp::And => a & b,
            BinOp::Or => a | b,
            BinOp::Xor => a ^ b,
            _ => return None,
        };
        Some(Self::exactly(number, bits))
    }

    fn compare(self, predicate: IntPredicate, right: Self) -> Option<bool> {
        use IntPredicate::*;
        fn is_less<T: PartialOrd>(left: (T, T), right: (T, T)) -> Option<bool> {
            (left.1 < right.0 || left.0 >= right.1).then_some(left.1 < right.0)
        }
        let is_apart = self.high < right.low || right.high < self.low;
        match predicate {
            Eq => (is_apart || self.number().and(right.number()).is_some()).then_some(!is_apart),
            Ult => is_less((self.low, self.high), (right.low, right.high)),
            Slt => is_less(self.signed()?, right.signed()?),
            Ugt => right.compare(Ult, self),
            Sgt => right.compare(Slt, self),
            Ne => self.compare(Eq, right).map(|holds| !holds),
            Uge => self.compare(Ult, right).map(|holds| !holds),
            Sge => self.compare(Slt, right).map(|holds| !holds),
            Ule => right.compare(Uge, self),
            Sle => right.compare(Sge, self),
        }
    }
}

/// Reads the integers of one body.
#[derive(Clone, Copy)]
pub struct Numbers<'a> {
    pub module: &'a Module,
    pub body: &'a Body,
}

impl Numbers<'_> {
    /// The one number that an instruction with these operands can give, cut to its type.
    pub fn result(self, op: Op, ty: TypeId, operands: &[Value]) -> Option<u128> {
        self.of_operation(op, ty, operands, MAX_DEPTH)?.number()
    }

    /// The one number that a value can be.
    pub fn value(self, value: Value) -> Option<u128> {
        self.of_value(value, MAX_DEPTH)?.number()
    }

    fn bits(self, ty: TypeId) -> Option<u32> {
        let types = &self.module.types;
        types.int_bits(ty).filter(|&bits| bits <= 128 && types.vector_len(ty).is_none())
    }

    fn of_value(self, value: Value, depth: u32) -> Option<Range> {
        match value {
            Value::Const(constant) => {
                let bits = self.bits(self.module.consts[constant].ty)?;
                Some(Range::exactly(self.module.unsigned(constant)?, bits))
            }
            Value::Inst(inst) => {
                let (line, operands) = (&self.body[inst], self.body.operands(inst));
                self.of_operation(line.op, line.ty, operands, depth.checked_sub(1)?)
            }
            _ => None,
        }
    }

    fn of_operation(self, op: Op, ty: TypeId, operands: &[Value], depth: u32) -> Option<Range> {
        let bits = self.bits(ty)?;
        // Where one of two operands is known, it gives the width of the other.
        let both = |left, right| match (self.of_value(left, depth), self.of_value(right, depth)) {
            (Some(left), Some(right)) => Some((left, right)),
            (Some(left), None) => Some((left, Range::any(left.bits))),
            (None, right) => right.map(|right| (Range::any(right.bits), right)),
        };
        match (op, operands) {
            (Op::Binary(op, _), &[left, right]) => {
                let blurred = |it: Range| if it.number().is_some() { it } else { Range::any(bits) };
                both(left, right).and_then(|(left, right)| blurred(left).apply(op, blurred(right)))
            }
            (Op::ICmp(predicate, _), &[left, right]) => {
                let (left, right) = both(left, right)?;
                left.number().or(right.number())?;
                Some(Range::exactly(left.compare(predicate, right)?.into(), bits))
            }
            (Op::Cast(CastOp::ZExt, _), &[source]) => {
                Some(Range { bits, ..self.of_value(source, depth)? })
            }
            (Op::Cast(CastOp::Trunc, _), &[source]) => {
                Some(Range::exactly(self.of_value(source, depth)?.number()?, bits))
            }
            (Op::Select(_), &[_, first, second]) | (Op::Phi(_), &[first, _, second, _]) => {
                let (first, second) = (self.of_value(first, depth)?, self.of_value(second, depth)?);
                Some(Range {
                    low: first.low.min(second.low),
                    high: first.high.max(second.high),
                    bits,
                })
            }
            _ => None,
        }
    }

    /// Where one of this body's `br` or `switch` instructions goes if its condition is this number.
    pub fn branch_taken(self, terminator: InstId, number: u128) -> Option<BlockId> {
        let operands = self.body.operands(terminator);
        let target = match self.body[terminator].op {
            Op::Br => operands[if number == 0 { 2 } else { 1 }],
            Op::Switch => {
                let case = operands[2..].chunks(2).find(|case| self.value(case[0]) == Some(number));
                case.map_or(operands[1], |case| case[1])
            }
            _ => return None,
        };
        match target {
            Value::Block(block) => Some(block),
            _ => None,
        }
    }
}
