//! Integer arithmetic. Division by zero gives 0, and a shift takes its count modulo 64.

use super::Comparison;
use crate::lanes::{Row, fill, ones, signed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntOp {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
}

pub fn binary(out: &mut Row, op: IntOp, bits: u32, a: &Row, b: &Row) {
    let mask = ones(bits);
    let narrow = |n: usize| (a[n] as u32, b[n] as u32);
    let as_signed = |n: usize, op: fn(i64, i64) -> Option<i64>| {
        op(signed(a[n], bits), signed(b[n], bits)).unwrap_or(0) as u64 & mask
    };
    match op {
        IntOp::Add => fill(out, |n| a[n].wrapping_add(b[n]) & mask),
        IntOp::Sub => fill(out, |n| a[n].wrapping_sub(b[n]) & mask),
        // Processors multiply and divide 32 bits several times as fast as 64.
        IntOp::Mul if bits <= 32 => {
            fill(out, |n| (u64::from(narrow(n).0) * u64::from(narrow(n).1)) & mask)
        }
        IntOp::UDiv if bits <= 32 => fill(out, |n| divide(narrow(n)).0),
        IntOp::URem if bits <= 32 => fill(out, |n| divide(narrow(n)).1),
        IntOp::Mul => fill(out, |n| a[n].wrapping_mul(b[n]) & mask),
        IntOp::UDiv => fill(out, |n| a[n].checked_div(b[n]).unwrap_or(0)),
        IntOp::URem => fill(out, |n| a[n].checked_rem(b[n]).unwrap_or(0)),
        IntOp::SDiv => fill(out, |n| as_signed(n, i64::checked_div)),
        IntOp::SRem => fill(out, |n| as_signed(n, i64::checked_rem)),
        IntOp::Shl => fill(out, |n| a[n].wrapping_shl(b[n] as u32) & mask),
        IntOp::LShr => fill(out, |n| a[n].wrapping_shr(b[n] as u32)),
        IntOp::AShr => fill(out, |n| signed(a[n], bits).wrapping_shr(b[n] as u32) as u64 & mask),
        IntOp::And => fill(out, |n| a[n] & b[n]),
        IntOp::Or => fill(out, |n| a[n] | b[n]),
        IntOp::Xor => fill(out, |n| a[n] ^ b[n]),
    }
}

/// The quotient and the remainder, by way of `double`, since no processor divides vectors of
/// integers. Adding 2^52 turns a small whole number into its bits, and back.
#[inline(always)]
fn divide((a, b): (u32, u32)) -> (u64, u64) {
    const SHIFT: f64 = (1u64 << 52) as f64;
    let double = |number: u32| f64::from_bits(SHIFT.to_bits() | u64::from(number)) - SHIFT;
    let nearest = u64::from((double(a) / double(b) + SHIFT).to_bits() as u32);
    let left = u64::from(a).wrapping_sub(nearest * u64::from(b));
    let (too_many, is_defined) = (left >> 63, u64::from(b != 0).wrapping_neg());
    (
        nearest.wrapping_sub(too_many) & is_defined,
        left.wrapping_add(too_many.wrapping_neg() & u64::from(b)) & is_defined,
    )
}

pub fn wide(out: &mut Row, op: IntOp, bits: u32, high: bool, rows: [&Row; 4]) {
    let spare = 128 - bits;
    fill(out, |n| {
        let [a, b] = [0, 2].map(|at| u128::from(rows[at][n]) | u128::from(rows[at + 1][n]) << 64);
        let [signed_a, signed_b] = [a, b].map(|value| ((value << spare) as i128) >> spare);
        let result = match op {
            IntOp::Add => a.wrapping_add(b),
            IntOp::Sub => a.wrapping_sub(b),
            IntOp::Mul => a.wrapping_mul(b),
            IntOp::UDiv => a.checked_div(b).unwrap_or(0),
            IntOp::URem => a.checked_rem(b).unwrap_or(0),
            IntOp::SDiv => signed_a.checked_div(signed_b).unwrap_or(0) as u128,
            IntOp::SRem => signed_a.checked_rem(signed_b).unwrap_or(0) as u128,
            IntOp::Shl => a.wrapping_shl(b as u32),
            IntOp::LShr => a.wrapping_shr(b as u32),
            IntOp::AShr => signed_a.wrapping_shr(b as u32) as u128,
            IntOp::And => a & b,
            IntOp::Or => a | b,
            IntOp::Xor => a ^ b,
        };
        ((result & u128::MAX >> spare) >> if high { 64 } else { 0 }) as u64
    })
}

/// Written with bit operations, since baseline x86-64 cannot compare vectors of 64-bit numbers.
pub fn compare(out: &mut Row, test: Comparison, is_signed: bool, bits: u32, a: &Row, b: &Row) {
    let negate = u64::from(test.if_equal);
    if test.if_less == test.if_greater {
        let varies = u64::from(test.if_less != test.if_equal);
        let differs = |n: usize| ((a[n] ^ b[n]) | (a[n] ^ b[n]).wrapping_neg()) >> 63;
        return fill(out, |n| differs(n) & varies ^ negate);
    }
    let (a, b) = if test.if_greater != test.if_equal { (b, a) } else { (a, b) };
    let bias = u64::from(is_signed) << (bits - 1);
    let is_below = |a: u64, b: u64| (!a & b | !(a ^ b) & a.wrapping_sub(b)) >> 63;
    fill(out, |n| is_below(a[n] ^ bias, b[n] ^ bias) ^ negate)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IntFn {
    Min {
        is_signed: bool,
    },
    Max {
        is_signed: bool,
    },
    /// `op` is an addition, a subtraction, a multiplication or a shift to the left.
    Saturating {
        op: IntOp,
        is_signed: bool,
    },
    Overflows {
        op: IntOp,
        is_signed: bool,
    },
    MultiplyHigh {
        is_signed: bool,
    },
    /// `value, offset, width`.
    BitField {
        is_signed: bool,
    },
    Abs,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    SwapBytes,
    ReverseBits,
    FunnelLeft,
    FunnelRight,
    /// `v_perm_b32`.
    PermuteBytes,
}

impl IntFn {
    /// In all lanes. The common ones get loops of their own.
    pub fn apply_to_rows(self, out: &mut Row, bits: u32, [a, b, c]: [&Row; 3]) {
        let pick = |out, is_signed: bool, is_min: bool| {
            let bias = u64::from(is_signed) << (bits - 1);
            fill(out, |n| if (a[n] ^ bias < b[n] ^ bias) == is_min { a[n] } else { b[n] })
        };
        match (self, bits) {
            (Self::Min { is_signed }, _) => pick(out, is_signed, true),
            (Self::Max { is_signed }, _) => pick(out, is_signed, false),
            (Self::CountOnes, _) => fill(out, |n| a[n].count_ones().into()),
            (Self::LeadingZeros, 32) => fill(out, |n| (a[n] as u32).leading_zeros().into()),
            (Self::FunnelLeft, 32) => fill(out, |n| (a[n] << 32 | b[n]) << (c[n] & 31) >> 32),
            _ => fill(out, |n| self.apply(bits, a[n], b[n], c[n])),
        }
    }

    #[inline]
    pub fn apply(self, bits: u32, a: u64, b: u64, c: u64) -> u64 {
        let widen = |value: u64, is_signed| match is_signed {
            true => i128::from(signed(value, bits)),
            false => i128::from(value),
        };
        let exact = |op, is_signed| {
            let (a, b) = (widen(a, is_signed), widen(b, is_signed));
            match op {
                IntOp::Add => a + b,
                IntOp::Sub => a - b,
                IntOp::Mul => a.saturating_mul(b),
                _ => a << (b & 63),
            }
        };
        let clamp = |value: i128, is_signed| match is_signed {
            true => value.clamp(-1 << (bits - 1), (1 << (bits - 1)) - 1),
            false => value.clamp(0, ones(bits).into()),
        };
        let joined = u128::from(a) << bits | u128::from(b);
        let result = match self {
            Self::Min { is_signed } => widen(a, is_signed).min(widen(b, is_signed)) as u64,
            Self::Max { is_signed } => widen(a, is_signed).max(widen(b, is_signed)) as u64,
            Self::Saturating { op, is_signed } => clamp(exact(op, is_signed), is_signed) as u64,
            Self::Overflows { op, is_signed } => {
                let exact = exact(op, is_signed);
                (clamp(exact, is_signed) != exact).into()
            }
            Self::MultiplyHigh { is_signed } => {
                (widen(a, is_signed).wrapping_mul(widen(b, is_signed)) >> bits) as u64
            }
            Self::BitField { is_signed } => {
                let [offset, width] = [b, c].map(|operand| operand as u32 % bits);
                let field = (widen(a, is_signed) >> offset) as u64;
                match width {
                    0 => 0,
                    _ if is_signed => signed(field & ones(width), width) as u64,
                    _ => field & ones(width),
                }
            }
            Self::Abs => signed(a, bits).unsigned_abs(),
            Self::CountOnes => a.count_ones().into(),
            Self::LeadingZeros => (a << (64 - bits)).leading_zeros().min(bits).into(),
            Self::TrailingZeros => a.trailing_zeros().min(bits).into(),
            Self::SwapBytes => a.swap_bytes() >> (64 - bits),
            Self::ReverseBits => a.reverse_bits() >> (64 - bits),
            Self::FunnelLeft => (joined << (c % u64::from(bits)) >> bits) as u64,
            Self::FunnelRight => (joined >> (c % u64::from(bits))) as u64,
            Self::PermuteBytes => permute_bytes(joined as u64, c as u32).into(),
        };
        result & ones(bits)
    }
}

fn permute_bytes(source: u64, selectors: u32) -> u32 {
    let bytes = source.to_le_bytes();
    u32::from_le_bytes(selectors.to_le_bytes().map(|selector| match usize::from(selector) {
        byte @ 0..8 => bytes[byte],
        sign @ 8..12 => (bytes[(sign - 8) * 2 + 1] as i8 >> 7) as u8,
        12 => 0,
        _ => 0xff,
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn division_by_way_of_double_is_exact() {
        let edges = [
            0,
            1,
            2,
            3,
            7,
            0xffff,
            0x1_0001,
            0x5555_5555,
            0x7fff_ffff,
            0x8000_0000,
            u32::MAX - 1,
            u32::MAX,
        ];
        for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
            let [quotient, remainder] =
                [a.checked_div(b), a.checked_rem(b)].map(|it| it.unwrap_or(0).into());
            assert_eq!(divide((a, b)), (quotient, remainder), "{a} by {b}");
        }
    }
}
