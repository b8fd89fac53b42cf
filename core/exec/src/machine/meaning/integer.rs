//! Vector instructions on integers. Each source is extended to 64 bits by its type, and the result
//! is cut to its own, so one function serves every width.

use super::Name;
use crate::machine::operand::{B16, B32, Type};
use ldscope_sim::lanes::{Row, fill, ones};

/// The last argument is the width of the result, unless the meaning says otherwise.
pub type Function = fn(&mut Row, [&Row; 3], u32);

macro_rules! lanes {
    (|$a:pat_param, $b:pat_param, $c:pat_param, $n:pat_param, $lane:ident| $body:expr) => {
        (|out: &mut Row, [a, b, c]: [&Row; 3], $n: u32| {
            fill(out, |$lane| {
                let ($a, $b, $c) = (a[$lane], b[$lane], c[$lane]);
                $body
            })
        }) as Function
    };
    (|$a:pat_param, $b:pat_param, $c:pat_param, $n:pat_param| $body:expr) => {
        lanes!(|$a, $b, $c, $n, lane| $body)
    };
}

pub const MOVE: Function = lanes!(|a, _, _, _| a);
pub const SELECT: Function = lanes!(|a, b, c, _| if c == 0 { a } else { b });
/// These take a [`relation`](super::relation).
pub const COMPARE_SIGNED: Function = lanes!(|a, b, _, n| holds((a as i64) < b as i64, a == b, n));
pub const COMPARE_UNSIGNED: Function = lanes!(|a, b, _, n| holds(a < b, a == b, n));
/// Bit 64 of a wide `mad`, in bit 32. It takes whether that is signed.
pub const WIDE_CARRY: Function = lanes!(|a, b, c, is_signed| {
    let product = a.wrapping_mul(b);
    let signs = if is_signed == 1 { (product ^ c) >> 63 } else { 0 };
    (u64::from(product.overflowing_add(c).1) ^ signs) << 32
});
/// It takes the truth table.
pub const BITOP: Function = lanes!(|a, b, c, table| (0..8).fold(0, |all, row| {
    let matching = |value: u64, bit: u32| if row & bit == 0 { !value } else { value };
    all | matching(a, 4)
        & matching(b, 2)
        & matching(c, 1)
        & u64::from(table >> row & 1).wrapping_neg()
}));

#[inline]
fn holds(is_less: bool, is_equal: bool, relation: u32) -> u64 {
    let found =
        u32::from(is_less) | u32::from(is_equal) << 1 | u32::from(!is_less & !is_equal) << 2;
    (found & relation != 0).into()
}

pub struct Meaning {
    pub function: Function,
    pub sources: Vec<Type>,
    /// Whether a lane mask is a second result. It is bit 32 of a narrow sum.
    pub carries: bool,
}

pub fn meaning(name: &Name) -> Option<Meaning> {
    let (result, ty) = (name.result()?, name.source()?);
    let amount = if ty.bits() == 16 { B16 } else { B32 };
    let [one, two, three] = [1, 2, 3].map(|count| vec![ty; count]);
    let is_huge = ty == Type::Unsigned(64);
    let with_carry = vec![ty, ty, Type::Mask];
    let add = lanes!(|a, b, c, _| a.wrapping_add(b).wrapping_add(c));
    let sub = lanes!(|a, b, c, _| a.wrapping_sub(b).wrapping_sub(c));
    let subrev = lanes!(|a, b, c, _| b.wrapping_sub(a).wrapping_sub(c));
    let stem = name.stem.as_str();
    let (function, sources) = match stem {
        "mov" | "accvgpr_mov" | "accvgpr_read" | "accvgpr_write" | "cvt" => (MOVE, one),
        "not" => (lanes!(|a, _, _, _| !a), one),
        "and" => (lanes!(|a, b, _, _| a & b), two),
        "or" => (lanes!(|a, b, _, _| a | b), two),
        "xor" => (lanes!(|a, b, _, _| a ^ b), two),
        "xnor" => (lanes!(|a, b, _, _| !(a ^ b)), two),
        "or3" => (lanes!(|a, b, c, _| a | b | c), three),
        "xor3" => (lanes!(|a, b, c, _| a ^ b ^ c), three),
        "and_or" => (lanes!(|a, b, c, _| a & b | c), three),
        "add" | "add_co" => (add, two),
        "sub" | "sub_co" => (sub, two),
        "subrev" | "subrev_co" => (subrev, two),
        "addc_co" | "add_co_ci" => (add, with_carry),
        "subb_co" | "sub_co_ci" => (sub, with_carry),
        "subbrev_co" | "subrev_co_ci" => (subrev, with_carry),
        "add3" => (add, three),
        "xad" => (lanes!(|a, b, c, _| (a ^ b) + c), three),
        "sad" if ty == B32 => (lanes!(|a, b, c, _| a.abs_diff(b) + c), three),
        "lshl_add" if is_huge => {
            (lanes!(|a, b, c, _| (a << (b & 7)).wrapping_add(c)), vec![ty, B32, ty])
        }
        "lshl_add" => (lanes!(|a, b, c, _| (a << (b & 31)) + c), three),
        "add_lshl" => (lanes!(|a, b, c, _| (a + b) << (c & 31)), three),
        "lshl_or" => (lanes!(|a, b, c, _| a << (b & 31) | c), three),
        "lshlrev" => (lanes!(|a, b, _, n| b << (a as u32 & (n - 1))), vec![amount, ty]),
        "lshrrev" => (lanes!(|a, b, _, n| b >> (a as u32 & (n - 1))), vec![amount, ty]),
        "ashrrev" => {
            (lanes!(|a, b, _, n| (b as i64 >> (a as u32 & (n - 1))) as u64), vec![amount, ty])
        }
        "mul" | "mul_lo" => (lanes!(|a, b, _, _| a.wrapping_mul(b)), two),
        "mul_hi" => (lanes!(|a, b, _, _| a.wrapping_mul(b) >> 32), two),
        "mad" | "mad_co" | "mad_legacy" => {
            (lanes!(|a, b, c, _| a.wrapping_mul(b).wrapping_add(c)), vec![ty, ty, result])
        }
        "min" if is_huge => (lanes!(|a, b, _, _| a.min(b)), two),
        "max" if is_huge => (lanes!(|a, b, _, _| a.max(b)), two),
        "min" => (lanes!(|a, b, _, _| min(a, b)), two),
        "max" => (lanes!(|a, b, _, _| max(a, b)), two),
        "min3" => (lanes!(|a, b, c, _| min(min(a, b), c)), three),
        "max3" => (lanes!(|a, b, c, _| max(max(a, b), c)), three),
        "minmax" => (lanes!(|a, b, c, _| max(min(a, b), c)), three),
        "maxmin" => (lanes!(|a, b, c, _| min(max(a, b), c)), three),
        "med3" => (lanes!(|a, b, c, _| max(min(a, b), min(max(a, b), c))), three),
        "bfe" if ty == B32 => (lanes!(|a, b, c, _| a >> (b & 31) & ((1 << (c & 31)) - 1)), three),
        "bfe" => (lanes!(|a, b, c, _| signed_field(a, b & 31, c & 31)), three),
        "bfi" => (lanes!(|a, b, c, _| a & b | !a & c), three),
        "bfm" => (lanes!(|a, b, _, _| ((1 << (a & 31)) - 1) << (b & 31)), two),
        "bfrev" => (lanes!(|a, _, _, _| a.reverse_bits() >> 32), one),
        "alignbit" => (lanes!(|a, b, c, _| (a << 32 | b) >> (c & 31)), three),
        "alignbyte" => (lanes!(|a, b, c, _| (a << 32 | b) >> (8 * (c & 3))), three),
        "perm" => (lanes!(|a, b, c, _| permuted(a << 32 | b, c as u32)), three),
        "bcnt" => (lanes!(|a, b, _, _| u64::from(a.count_ones()) + b), two),
        "mbcnt_lo" => {
            (lanes!(|a, b, _, _, lane| u64::from((a & below(lane)).count_ones()) + b), two)
        }
        "mbcnt_hi" => {
            (lanes!(|a, b, _, _, lane| u64::from((a << 32 & below(lane)).count_ones()) + b), two)
        }
        "ffbh" | "clz" if ty == B32 => (lanes!(|a, _, _, _| leading_zeros(a, 32)), one),
        "ffbh" | "cls" => (lanes!(|a, _, _, _| leading_signs(a, 32)), one),
        "ffbl" | "ctz" => (lanes!(|a, _, _, _| trailing_zeros(a)), one),
        _ => return None,
    };
    Some(Meaning { function, sources, carries: stem.contains("_co") })
}

fn min(a: u64, b: u64) -> u64 {
    (a as i64).min(b as i64) as u64
}

fn max(a: u64, b: u64) -> u64 {
    (a as i64).max(b as i64) as u64
}

fn below(lane: usize) -> u64 {
    (1 << lane) - 1
}

/// `value` is extended by its sign.
pub fn signed_field(value: u64, offset: u64, width: u64) -> u64 {
    let unused = 64 - width.clamp(1, 64);
    if width == 0 { 0 } else { ((value as i64 >> offset) << unused >> unused) as u64 }
}

/// These three give -1 where they find no bit.
pub fn leading_zeros(value: u64, bits: u32) -> u64 {
    if value == 0 { u64::MAX } else { (value.leading_zeros() - (64 - bits)).into() }
}

pub fn leading_signs(value: u64, bits: u32) -> u64 {
    leading_zeros((value ^ (value as i64 >> 63) as u64) & ones(bits), bits)
}

pub fn trailing_zeros(value: u64) -> u64 {
    if value == 0 { u64::MAX } else { value.trailing_zeros().into() }
}

fn permuted(bytes: u64, selectors: u32) -> u64 {
    let byte = |selector: u8| match selector {
        0..8 => (bytes >> (8 * selector)) as u8,
        8..12 => ((bytes >> (16 * (selector - 8) + 15)) as u8 & 1).wrapping_neg(),
        12 => 0,
        _ => 0xff,
    };
    u32::from_le_bytes(selectors.to_le_bytes().map(byte)).into()
}
