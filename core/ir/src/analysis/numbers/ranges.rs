//! The range of an integer, and the comparisons with a constant that it decides.
//!
//! As in LLVM, an operation is bounded by its constant alone: `and %x, 15` is at most 15, but half
//! of that is not at most 7.

use super::Numbers;
use super::exact::ones;
use crate::ir::{BinOp, CastOp, IntPredicate, Op, Value};

/// How many instructions are looked through.
const MAX_DEPTH: u32 = 3;

/// An integer that is between `low` and `high`, read as unsigned.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Range {
    low: u128,
    high: u128,
    bits: u32,
}

impl Range {
    fn up_to(high: u128, bits: u32) -> Self {
        Self { low: 0, high: high.min(ones(bits)), bits }
    }

    fn any(bits: u32) -> Self {
        Self::up_to(u128::MAX, bits)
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

impl Numbers<'_> {
    pub(super) fn compare_ranges(
        self,
        predicate: IntPredicate,
        left: Value,
        right: Value,
    ) -> Option<bool> {
        let bits = self.constant(right).or(self.constant(left))?.width;
        let of = |value| self.range(value, MAX_DEPTH).unwrap_or(Range::any(bits));
        of(left).compare(predicate, of(right))
    }

    fn range(self, value: Value, depth: u32) -> Option<Range> {
        let Value::Inst(inst) = value else {
            let number = self.constant(value)?;
            return Some(Range { low: number.bits, high: number.bits, bits: number.width });
        };
        let (bits, depth) = (self.width(self.body[inst].ty)?, depth.checked_sub(1)?);
        match (self.body[inst].op, self.body.operands(inst)) {
            (Op::Binary(op, _), &[left, right]) => {
                let [left, right] = [left, right].map(|it| self.constant(it).map(|it| it.bits));
                let high = match op {
                    BinOp::And => right?,
                    BinOp::URem => right?.checked_sub(1)?,
                    BinOp::UDiv => right.map_or(left, |right| ones(bits).checked_div(right))?,
                    BinOp::LShr => ones(bits) >> right.filter(|&shift| shift < bits.into())?,
                    _ => return None,
                };
                Some(Range::up_to(high, bits))
            }
            (Op::Cast(CastOp::ZExt, _), &[source]) => {
                Some(Range { bits, ..self.range(source, depth)? })
            }
            (Op::Select(_), &[_, first, second]) | (Op::Phi(_), &[first, _, second, _]) => {
                let (first, second) = (self.range(first, depth)?, self.range(second, depth)?);
                Some(Range {
                    low: first.low.min(second.low),
                    high: first.high.max(second.high),
                    bits,
                })
            }
            _ => None,
        }
    }
}
