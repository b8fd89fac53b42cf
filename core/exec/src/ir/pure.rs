//! The steps whose result in a lane depends only on that lane's operands, and the simulator's names
//! for IR's operations.

use ldscope_ir::{AddrSpace, BinOp, FloatKind, FloatPredicate, IntPredicate, RmwOp};
use ldscope_sim::compute::Comparison;
use ldscope_sim::compute::atomic::AtomicOp;
use ldscope_sim::compute::float::{self, FloatFn, FloatFormat};
use ldscope_sim::compute::integer::{self, IntFn, IntOp};
use ldscope_sim::lanes::{Row, fill, ones, signed};
use ldscope_sim::{Space, pointer};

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
            Self::Binary(op, bits) => integer::binary(out, int_op(op), bits, a, b),
            Self::Int(function, bits) => function.apply_to_rows(out, bits, [a, b, c]),
            Self::Compare(predicate, bits) => {
                let (test, is_signed) = int_test(predicate);
                integer::compare(out, test, is_signed, bits, a, b)
            }
            Self::Wide { op, bits, high } => integer::wide(out, int_op(op), bits, high, operands),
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
            Self::ToFlat(from) => fill(out, |n| pointer::to_flat(a[n], space(from))),
            Self::FromFlat => fill(out, |n| pointer::from_flat(a[n])),
            Self::PointsInto(to) => fill(out, |n| (pointer::space_of(a[n]) == space(to)).into()),
            Self::Float(function, kind) => float::apply(out, function, format(kind), a, b, c),
            Self::FloatCompare(predicate, kind) => {
                float::compare(out, float_test(predicate), format(kind), a, b)
            }
            Self::FloatClass(kind) => fill(out, |n| b[n] >> float::class(format(kind), a[n]) & 1),
            Self::FloatToFloat { from, to } => {
                float::encode(out, format(to), &float::decode(format(from), a))
            }
            Self::IntToFloat { is_signed, bits, to } => {
                float::from_int(out, is_signed, bits, format(to), a)
            }
            Self::FloatToInt { from, is_signed, bits } => {
                float::to_int(out, format(from), is_signed, bits, a)
            }
        }
    }
}

/// A name that both of two enums have.
macro_rules! same_name {
    ($value:expr, $from:ident => $to:ident: $($name:ident)+; $($others:tt)+) => {
        match $value { $($from::$name => $to::$name,)+ $($others)+ }
    };
}

#[inline]
pub fn int_op(op: BinOp) -> IntOp {
    same_name!(op, BinOp => IntOp: Add Sub Mul UDiv SDiv URem SRem Shl LShr AShr And Or Xor;
        _ => unreachable!("float operations are translated to `Pure::Float`"))
}

#[inline]
pub fn atomic_op(op: RmwOp) -> AtomicOp {
    same_name!(op, RmwOp => AtomicOp: Xchg Add Sub And Nand Or Xor Max Min UMax UMin UIncWrap
        UDecWrap USubCond USubSat FAdd FSub FMax FMin FMaximum FMinimum;
        RmwOp::FMaximumNum => AtomicOp::FMax, RmwOp::FMinimumNum => AtomicOp::FMin)
}

/// No part is a float of over 64 bits.
#[inline]
pub fn format(kind: FloatKind) -> FloatFormat {
    same_name!(kind, FloatKind => FloatFormat: Half BFloat;
        FloatKind::Float => FloatFormat::Single, _ => FloatFormat::Double)
}

pub fn bits_of(kind: FloatKind, value: f64) -> u64 {
    float::bits_of(format(kind), value)
}

#[inline]
pub fn space(space: AddrSpace) -> Space {
    match space {
        AddrSpace::FLAT => Space::Flat,
        AddrSpace::LOCAL => Space::Lds,
        AddrSpace::PRIVATE => Space::Private,
        _ => Space::Global,
    }
}

/// With whether it is signed.
#[inline]
fn int_test(predicate: IntPredicate) -> (Comparison, bool) {
    use IntPredicate::*;
    let test = Comparison {
        if_less: matches!(predicate, Ne | Ult | Ule | Slt | Sle),
        if_equal: matches!(predicate, Eq | Ule | Uge | Sle | Sge),
        if_greater: matches!(predicate, Ne | Ugt | Uge | Sgt | Sge),
        if_unordered: false,
    };
    (test, matches!(predicate, Slt | Sle | Sgt | Sge))
}

fn float_test(predicate: FloatPredicate) -> Comparison {
    use std::cmp::Ordering::{Equal, Greater, Less};
    let [if_less, if_equal, if_greater, if_unordered] =
        [Some(Less), Some(Equal), Some(Greater), None].map(|order| predicate.holds(order));
    Comparison { if_less, if_equal, if_greater, if_unordered }
}
