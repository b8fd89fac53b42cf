//! Operations whose result in a lane depends only on that lane's operands.
//!
//! Each is one loop over a row, which the compiler can vectorize. All lanes are computed, active or
//! not, so none may fail: what LLVM leaves undefined gives some fixed value.

pub mod atomic;
pub mod float;
pub mod integer;

use super::pointer;
use super::value::{Row, fill, ones, signed};
use float::FloatFn;
use integer::IntFn;
use ldscope_ir::{AddrSpace, BinOp, FloatKind, FloatPredicate, IntPredicate};

/// A `u32` is a width in bits, unless it is named.
#[derive(Clone, Copy, Debug)]
pub enum Pure {
    Binary(BinOp, u32),
    Int(IntFn, u32),
    Compare(IntPredicate, u32),
    /// On 65 to 128 bits, each operand in two rows. It gives one half of the result.
    Wide {
        op: BinOp,
        bits: u32,
        high: bool,
    },
    /// `(a >> right << left) & mask`.
    Field {
        right: u32,
        left: u32,
        mask: u64,
    },
    SignExtend {
        from: u32,
        to: u32,
    },
    Select,
    /// `pointer + index * scale`, within the pointer's low `bits`.
    Offset {
        scale: u64,
        index_bits: u32,
        bits: u32,
    },
    ToFlat(AddrSpace),
    FromFlat,
    PointsInto(AddrSpace),
    Float(FloatFn, FloatKind),
    FloatCompare(FloatPredicate, FloatKind),
    /// `llvm.is.fpclass`.
    FloatClass(FloatKind),
    FloatToFloat {
        from: FloatKind,
        to: FloatKind,
    },
    IntToFloat {
        is_signed: bool,
        bits: u32,
        to: FloatKind,
    },
    /// It saturates.
    FloatToInt {
        from: FloatKind,
        is_signed: bool,
        bits: u32,
    },
}

impl Pure {
    pub fn compute(self, operands: [&Row; 4]) -> Row {
        let mut row = [0; _];
        self.compute_into(&mut row, operands);
        row
    }

    /// `operands` may end with rows that the operation ignores.
    #[inline]
    pub fn compute_into(self, out: &mut Row, operands: [&Row; 4]) {
        let [a, b, c, _] = operands;
        match self {
            Self::Binary(op, bits) => integer::binary(out, op, bits, a, b),
            Self::Int(function, bits) => fill(out, |n| function.apply(bits, a[n], b[n], c[n])),
            Self::Compare(predicate, bits) => integer::compare(out, predicate, bits, a, b),
            Self::Wide { op, bits, high } => integer::wide(out, op, bits, high, operands),
            Self::Field { right, left, mask } => fill(out, |n| a[n] >> right << left & mask),
            Self::SignExtend { from, to } => fill(out, |n| signed(a[n], from) as u64 & ones(to)),
            Self::Select => fill(out, |n| c[n] ^ (b[n] ^ c[n]) & (a[n] & 1).wrapping_neg()),
            Self::Offset { scale, index_bits, bits } => {
                let index = |n: usize| signed(b[n], index_bits) as u64;
                let add = |n: usize, by| a[n] ^ (a[n] ^ a[n].wrapping_add(by)) & ones(bits);
                match scale.is_power_of_two() {
                    true => fill(out, |n| add(n, index(n) << scale.trailing_zeros())),
                    false => fill(out, |n| add(n, index(n).wrapping_mul(scale))),
                }
            }
            Self::ToFlat(space) => fill(out, |n| pointer::to_flat(a[n], space)),
            Self::FromFlat => fill(out, |n| pointer::from_flat(a[n])),
            Self::PointsInto(space) => fill(out, |n| (pointer::space_of(a[n]) == space).into()),
            Self::Float(function, kind) => float::apply(out, function, kind, a, b, c),
            Self::FloatCompare(predicate, kind) => float::compare(out, predicate, kind, a, b),
            Self::FloatClass(kind) => fill(out, |n| b[n] >> float::class(kind, a[n]) & 1),
            Self::FloatToFloat { from, to } => float::encode(out, to, &float::decode(from, a)),
            Self::IntToFloat { is_signed, bits, to } => {
                float::from_int(out, is_signed, bits, to, a)
            }
            Self::FloatToInt { from, is_signed, bits } => {
                float::to_int(out, from, is_signed, bits, a)
            }
        }
    }
}
