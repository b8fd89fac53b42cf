//! A pointer as a sum: some base, multiples of values that are not known, and a constant.
//!
//! `&tile[i][j + 1]`, with rows of 32 floats, is `tile + 128·i + 4·j + 4`. Two addresses that
//! differ only in the constant are a known distance apart, as LLVM's scalar evolution would find.

use smallvec::SmallVec;

use ldscope_ir::analysis::offsets::Offset;
use ldscope_ir::{BinOp, Body, CastOp, Flags, GlobalId, Module, Op, Value};

/// How many operations one address is followed through.
const MAX_OPERATIONS: u32 = 96;

/// LDS addresses have 32 bits, so all arithmetic here wraps at that width.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Address {
    pub base: Value,
    terms: SmallVec<[(Unknown, u32); 3]>,
    pub constant: u32,
}

/// An integer, and how it is widened if it is narrower than an address.
type Unknown = (Value, Option<CastOp>);

impl Address {
    pub fn of(module: &Module, body: &Body, function: GlobalId, pointer: Value) -> Self {
        let address = Self { base: pointer, terms: SmallVec::new(), constant: 0 };
        let mut sum = Sum { module, body, function, address, budget: MAX_OPERATIONS };
        while let Some((Op::Gep(element, _), operands)) = sum.operation(sum.address.base) {
            sum.address.base = operands[0];
            sum.add_offset(Offset::of_gep(module, element, operands[1..].iter().copied()));
        }
        sum.address.terms.retain(|&mut (_, factor)| factor != 0);
        sum.address
    }

    pub fn is_constant_offset(&self) -> bool {
        self.terms.is_empty()
    }

    /// How far past this address `other` is, if that is a constant.
    pub fn distance_to(&self, other: &Self) -> Option<i64> {
        let distance = other.constant.wrapping_sub(self.constant).cast_signed();
        (self.base == other.base && self.period(other) == 0).then_some(distance.into())
    }

    /// Whether the bytes at two offsets from one base cannot meet, whatever the unknowns are.
    pub fn is_apart_from(&self, bytes: u32, other: &Self, other_bytes: u32) -> bool {
        let within_period = self.period(other).wrapping_sub(1);
        let ahead = other.constant.wrapping_sub(self.constant) & within_period;
        let behind = ahead.wrapping_neg() & within_period;
        self.base == other.base && ahead >= bytes && behind >= other_bytes
    }

    /// The largest power of two that divides what the unknowns add to the distance; 0 if they cancel.
    fn period(&self, other: &Self) -> u32 {
        let unknowns = self.terms.iter().chain(&other.terms).map(|(unknown, _)| unknown);
        let bits = unknowns.fold(0, |bits, unknown| {
            bits | self.factor(unknown).wrapping_sub(other.factor(unknown))
        });
        bits & bits.wrapping_neg()
    }

    fn factor(&self, unknown: &Unknown) -> u32 {
        self.terms.iter().find(|term| term.0 == *unknown).map_or(0, |term| term.1)
    }
}

struct Sum<'a> {
    module: &'a Module,
    body: &'a Body,
    function: GlobalId,
    address: Address,
    budget: u32,
}

impl Sum<'_> {
    /// What an instruction or a constant expression computes, while the budget lasts.
    fn operation(&mut self, value: Value) -> Option<(Op, SmallVec<[Value; 4]>)> {
        self.budget = self.budget.checked_sub(1)?;
        self.module.definition(self.body, value)
    }

    fn add_offset(&mut self, offset: Offset) {
        self.address.constant = self.address.constant.wrapping_add(offset.constant as u32);
        for (index, stride) in offset.terms {
            self.add((index, (self.bits(index) < 32).then_some(CastOp::SExt)), stride as u32);
        }
    }

    fn add(&mut self, unknown @ (value, widening): Unknown, factor: u32) {
        if let Some(number) = self.number(value, widening) {
            self.address.constant = self.address.constant.wrapping_add(number.wrapping_mul(factor));
        } else if self.add_parts(unknown, factor).is_none() {
            match self.address.terms.iter_mut().find(|term| term.0 == unknown) {
                Some(term) => term.1 = term.1.wrapping_add(factor),
                None => self.address.terms.push((unknown, factor)),
            }
        }
    }

    /// Adds a value by way of its operands, if it is linear in them.
    fn add_parts(&mut self, (value, widening): Unknown, factor: u32) -> Option<()> {
        let (op, operands) = self.operation(value)?;
        let (op, flags) = match op {
            Op::Binary(op, flags) => (op, flags),
            Op::Cast(cast @ (CastOp::ZExt | CastOp::SExt | CastOp::Trunc), _)
                if widening.is_none() =>
            {
                let widening = (self.bits(operands[0]) < 32).then_some(cast);
                self.add((operands[0], widening), factor);
                return Some(());
            }
            _ => return None,
        };
        let is_exact = match widening {
            None => true,
            Some(CastOp::ZExt) => flags.contains(Flags::nuw),
            Some(_) => flags.contains(Flags::nsw),
        };
        let (left, right) = (operands[0], operands[1]);
        let (left_factor, right_factor) = match op {
            BinOp::Or if flags.contains(Flags::disjoint) => (1, 1),
            BinOp::Add if is_exact => (1, 1),
            BinOp::Sub if is_exact => (1, u32::MAX),
            BinOp::Mul if is_exact => (self.number(right, widening)?, 0),
            BinOp::Shl if is_exact => (1u32.checked_shl(self.number(right, None)?)?, 0),
            _ => return None,
        };
        self.add((left, widening), factor.wrapping_mul(left_factor));
        self.add((right, widening), factor.wrapping_mul(right_factor));
        Some(())
    }

    fn number(&self, value: Value, widening: Option<CastOp>) -> Option<u32> {
        let signed = self.module.consts.int(value.as_const()?)? as u32;
        Some(match widening {
            Some(CastOp::ZExt) => signed & ((1 << self.bits(value)) - 1),
            _ => signed,
        })
    }

    fn bits(&self, integer: Value) -> u32 {
        self.module.types.int_bits(self.module.type_of(self.function, integer)).unwrap_or(32)
    }
}
