//! The bits of an integer that are the same whatever its operands are: `x << 2` ends in two zeros.

use super::Numbers;
use super::exact::{Number, ones};
use crate::ir::{BinOp, CastOp, IntPredicate, Op, Value};

/// How many instructions are looked through. LLVM's search is one deeper.
const MAX_DEPTH: u32 = 5;

#[derive(Clone, Copy, Default)]
struct KnownBits {
    zeros: u128,
    ones: u128,
}

impl KnownBits {
    fn map(self, change: impl Fn(u128) -> u128) -> Self {
        Self { zeros: change(self.zeros), ones: change(self.ones) }
    }

    /// The lowest `count` bits of `number`.
    fn lowest(count: u32, number: u128) -> Self {
        Self { zeros: !number, ones: number }.map(|it| it & !u128::MAX.unbounded_shl(count))
    }

    fn known_below(self) -> u32 {
        (self.zeros | self.ones).trailing_ones()
    }

    /// Copies the highest of `width` bits into all above it.
    fn sign_extended(self, width: u32) -> Self {
        self.map(|it| ((it as i128) << (128 - width) >> (128 - width)) as u128)
    }
}

impl Numbers<'_> {
    /// The comparisons that LLVM decides by known bits: equality, and a sign.
    pub(super) fn compare_bits(
        self,
        predicate: IntPredicate,
        left: Value,
        right: Value,
    ) -> Option<bool> {
        use IntPredicate::*;
        let (width, a) = self.known(left, MAX_DEPTH)?;
        let (_, b) = self.known(right, MAX_DEPTH)?;
        let is_with_zero = right.as_const().is_some_and(|it| self.module.consts.is_zero(it));
        let (differ, sign) = (a.zeros & b.ones | a.ones & b.zeros != 0, 1 << (width - 1));
        match predicate {
            Eq | Ne if differ => Some(predicate == Ne),
            _ if !is_with_zero => None,
            Ule | Ugt if differ => Some(predicate == Ugt),
            Slt | Sle | Sgt | Sge if a.ones & sign != 0 => Some(matches!(predicate, Slt | Sle)),
            Slt | Sge if a.zeros & sign != 0 => Some(predicate == Sge),
            Sle | Sgt if a.zeros & sign != 0 && differ => Some(predicate == Sgt),
            _ => None,
        }
    }

    /// With the integer's width. `None` for anything but an integer constant or instruction.
    fn known(self, value: Value, depth: u32) -> Option<(u32, KnownBits)> {
        if let Value::Const(constant) = value {
            let number = Number::of(self.module, constant)?;
            self.width(number.ty)?;
            return Some((number.width, KnownBits::lowest(number.width, number.bits)));
        }
        let inst = value.as_inst()?;
        let (line, operands) = (&self.body[inst], self.body.operands(inst));
        let width = self.width(line.ty)?;
        let known =
            depth.checked_sub(1).and_then(|depth| self.known_of(line.op, operands, width, depth));
        Some((width, known.unwrap_or_default().map(|it| it & ones(width))))
    }

    fn known_of(self, op: Op, operands: &[Value], width: u32, depth: u32) -> Option<KnownBits> {
        let of = |value| self.known(value, depth).unwrap_or_default().1;
        Some(match (op, operands) {
            (Op::Binary(op, _), &[left, right]) => {
                let by = right.as_const().and_then(|it| self.module.unsigned(it));
                let shift = by.filter(|&by| by < width.into()).map(|by| by as u32);
                binary(op, of(left), of(right), shift, width)?
            }
            (Op::Cast(CastOp::Trunc, _), &[source]) => of(source),
            (Op::Cast(CastOp::ZExt, _), &[source]) => {
                let (from, known) = self.known(source, depth)?;
                KnownBits { zeros: known.zeros | !ones(from), ..known }
            }
            (Op::Cast(CastOp::SExt, _), &[source]) => {
                let (from, known) = self.known(source, depth)?;
                known.sign_extended(from)
            }
            (Op::Select(_), &[_, first, second]) => {
                let (a, b) = (of(first), of(second));
                KnownBits { zeros: a.zeros & b.zeros, ones: a.ones & b.ones }
            }
            _ => return None,
        })
    }
}

fn binary(
    op: BinOp,
    a: KnownBits,
    b: KnownBits,
    shift: Option<u32>,
    width: u32,
) -> Option<KnownBits> {
    let both = a.known_below().min(b.known_below());
    Some(match op {
        BinOp::And => KnownBits { zeros: a.zeros | b.zeros, ones: a.ones & b.ones },
        BinOp::Or => KnownBits { zeros: a.zeros & b.zeros, ones: a.ones | b.ones },
        BinOp::Xor => KnownBits {
            zeros: a.zeros & b.zeros | a.ones & b.ones,
            ones: a.zeros & b.ones | a.ones & b.zeros,
        },
        BinOp::Add => KnownBits::lowest(both, a.ones.wrapping_add(b.ones)),
        BinOp::Sub => KnownBits::lowest(both, a.ones.wrapping_sub(b.ones)),
        BinOp::Mul => {
            let zeros = a.zeros.trailing_ones() + b.zeros.trailing_ones();
            KnownBits::lowest(zeros.max(both), a.ones.wrapping_mul(b.ones))
        }
        BinOp::Shl => KnownBits { zeros: !(!a.zeros << shift?), ones: a.ones << shift? },
        BinOp::LShr => {
            KnownBits { zeros: !((!a.zeros & ones(width)) >> shift?), ones: a.ones >> shift? }
        }
        BinOp::AShr => {
            let by = shift?;
            a.sign_extended(width).map(|it| (it as i128 >> by) as u128)
        }
        _ => return None,
    })
}
