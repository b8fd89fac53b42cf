//! IEEE arithmetic on `half`, `bfloat`, `float` and `double`, rounded to nearest, with denormals.
//!
//! The narrow kinds are computed in `double` and rounded again. For the basic operations that gives
//! the right result, as `double` has over twice their precision. Where it would not, the first
//! rounding is to odd, which keeps what the second needs.

use half::{bf16, f16};

use super::Comparison;
use crate::lanes::{LANES, Row, change, fill, ones, signed};

pub type Doubles = [f64; LANES];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatFormat {
    Half,
    BFloat,
    Single,
    Double,
}

impl FloatFormat {
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Single => 32,
            Self::Double => 64,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloatFn {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Fma,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    Round,
    RoundEven,
    /// These two ignore a NaN.
    MinNum,
    MaxNum,
    /// These two keep it.
    Minimum,
    Maximum,
    /// The second operand is an `i64`.
    Ldexp,
    /// The two results of `frexp`. The exponent is an `i64`.
    Mantissa,
    Exponent,
}

pub fn apply(out: &mut Row, function: FloatFn, kind: FloatFormat, a: &Row, b: &Row, c: &Row) {
    let single = |row: &Row, n: usize| f32::from_bits(row[n] as u32);
    let double = |row: &Row, n: usize| f64::from_bits(row[n]);
    match (kind, function) {
        (FloatFormat::Single, FloatFn::Add) => {
            fill(out, |n| (single(a, n) + single(b, n)).to_bits().into())
        }
        (FloatFormat::Single, FloatFn::Sub) => {
            fill(out, |n| (single(a, n) - single(b, n)).to_bits().into())
        }
        (FloatFormat::Single, FloatFn::Mul) => {
            fill(out, |n| (single(a, n) * single(b, n)).to_bits().into())
        }
        (FloatFormat::Double, FloatFn::Add) => {
            fill(out, |n| (double(a, n) + double(b, n)).to_bits())
        }
        (FloatFormat::Double, FloatFn::Mul) => {
            fill(out, |n| (double(a, n) * double(b, n)).to_bits())
        }
        _ => through_doubles(out, function, kind, a, b, c),
    }
}

fn through_doubles(out: &mut Row, function: FloatFn, kind: FloatFormat, a: &Row, b: &Row, c: &Row) {
    let x = decode(kind, a);
    let unary = |op: fn(f64) -> f64| zip(&x, &x, |x, _| op(x));
    let result = match function {
        FloatFn::Add => zip(&x, &decode(kind, b), |x, y| x + y),
        FloatFn::Sub => zip(&x, &decode(kind, b), |x, y| x - y),
        FloatFn::Mul => zip(&x, &decode(kind, b), |x, y| x * y),
        FloatFn::Div => zip(&x, &decode(kind, b), |x, y| x / y),
        FloatFn::Rem => zip(&x, &decode(kind, b), libm::fmod),
        FloatFn::Fma => {
            let (y, z) = (decode(kind, b), decode(kind, c));
            match kind {
                FloatFormat::Double => std::array::from_fn(|n| libm::fma(x[n], y[n], z[n])),
                _ => zip(&zip(&x, &y, |x, y| x * y), &z, add_to_odd),
            }
        }
        FloatFn::Sqrt => unary(f64::sqrt),
        FloatFn::Floor => unary(f64::floor),
        FloatFn::Ceil => unary(f64::ceil),
        FloatFn::Trunc => unary(f64::trunc),
        FloatFn::Round => unary(f64::round),
        FloatFn::RoundEven => unary(f64::round_ties_even),
        FloatFn::MinNum => zip(&x, &decode(kind, b), |x, y| pick(x, y, y.is_nan(), true)),
        FloatFn::MaxNum => zip(&x, &decode(kind, b), |x, y| pick(x, y, y.is_nan(), false)),
        FloatFn::Minimum => zip(&x, &decode(kind, b), |x, y| pick(x, y, x.is_nan(), true)),
        FloatFn::Maximum => zip(&x, &decode(kind, b), |x, y| pick(x, y, x.is_nan(), false)),
        FloatFn::Ldexp => {
            let exponent = |n: usize| (b[n] as i64).clamp(i32::MIN.into(), i32::MAX.into()) as i32;
            std::array::from_fn(|n| libm::ldexp(x[n], exponent(n)))
        }
        FloatFn::Mantissa => unary(|x| libm::frexp(x).0),
        FloatFn::Exponent => return fill(out, |n| i64::from(libm::frexp(x[n]).1) as u64),
    };
    encode(out, kind, &result)
}

#[inline]
fn zip(x: &Doubles, y: &Doubles, op: impl Fn(f64, f64) -> f64) -> Doubles {
    let mut result = *x;
    change(&mut result, |n, x| op(x, y[n]));
    result
}

/// The lesser or the greater, with -0 below 0. If either is a NaN, `x` only if `x_if_nan`.
pub fn pick(x: f64, y: f64, x_if_nan: bool, lesser: bool) -> f64 {
    let is_x = if x.is_nan() || y.is_nan() { x_if_nan } else { x.total_cmp(&y).is_lt() == lesser };
    if is_x { x } else { y }
}

/// Knuth's two-sum gives the error of the addition, and so which neighbour is the odd one.
#[inline]
pub fn add_to_odd(x: f64, y: f64) -> f64 {
    let sum = x + y;
    let error = (x - (sum - (sum - x))) + (y - (sum - x));
    let is_inexact = error.abs() > 0.0;
    let overshoots = is_inexact && (error < 0.0) != (sum < 0.0);
    f64::from_bits(sum.to_bits().wrapping_sub(overshoots.into()) | u64::from(is_inexact))
}

fn narrow_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if value.is_nan() || f64::from(nearest) == value {
        return nearest;
    }
    f32::from_bits((nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs())) | 1)
}

pub fn decode(kind: FloatFormat, bits: &Row) -> Doubles {
    let mut values = [0.0; LANES];
    match kind {
        FloatFormat::Single => fill(&mut values, |n| value_of(FloatFormat::Single, bits[n])),
        FloatFormat::Double => fill(&mut values, |n| f64::from_bits(bits[n])),
        _ => fill(&mut values, |n| value_of(kind, bits[n])),
    }
    values
}

#[inline]
pub fn value_of(kind: FloatFormat, bits: u64) -> f64 {
    match kind {
        FloatFormat::Half => f16::from_bits(bits as u16).to_f32_const().into(),
        FloatFormat::BFloat => bf16::from_bits(bits as u16).to_f32().into(),
        FloatFormat::Single => f32::from_bits(bits as u32).into(),
        FloatFormat::Double => f64::from_bits(bits),
    }
}

pub fn encode(out: &mut Row, kind: FloatFormat, values: &Doubles) {
    match kind {
        FloatFormat::Single => fill(out, |n| (values[n] as f32).to_bits().into()),
        FloatFormat::Double => fill(out, |n| values[n].to_bits()),
        _ => fill(out, |n| bits_of(kind, values[n])),
    }
}

#[inline]
pub fn bits_of(kind: FloatFormat, value: f64) -> u64 {
    match kind {
        FloatFormat::Half => f16::from_f32_const(narrow_to_odd(value)).to_bits().into(),
        FloatFormat::BFloat => bf16::from_f32(narrow_to_odd(value)).to_bits().into(),
        FloatFormat::Single => (value as f32).to_bits().into(),
        FloatFormat::Double => value.to_bits(),
    }
}

pub fn compare(out: &mut Row, test: Comparison, kind: FloatFormat, a: &Row, b: &Row) {
    let (x, y) = (decode(kind, a), decode(kind, b));
    let Comparison { if_less, if_equal, if_greater, if_unordered } = test;
    fill(out, |n| {
        let (x, y) = (x[n], y[n]);
        let ordered = (x < y) & if_less | (x == y) & if_equal | (x > y) & if_greater;
        (ordered | (x.is_nan() | y.is_nan()) & if_unordered).into()
    })
}

/// The bit of `llvm.is.fpclass`'s mask that stands for this value.
pub fn class(kind: FloatFormat, bits: u64) -> u32 {
    let fraction_bits = match kind {
        FloatFormat::Half => 10,
        FloatFormat::BFloat => 7,
        FloatFormat::Single => 23,
        FloatFormat::Double => 52,
    };
    let magnitude = bits & ones(kind.bits() - 1);
    let infinity = ones(kind.bits() - 1) & !ones(fraction_bits);
    let distance_from_zero = match magnitude {
        _ if magnitude > infinity => return (magnitude >> (fraction_bits - 1) & 1) as u32,
        _ if magnitude == infinity => 3,
        _ if magnitude > ones(fraction_bits) => 2,
        _ => u32::from(magnitude != 0),
    };
    if magnitude == bits { 6 + distance_from_zero } else { 5 - distance_from_zero }
}

pub fn from_int(out: &mut Row, is_signed: bool, bits: u32, to: FloatFormat, a: &Row) {
    let convert = |value: u64| {
        let is_negative = is_signed && signed(value, bits) < 0;
        let mut magnitude = if is_negative { signed(value, bits).unsigned_abs() } else { value };
        if to != FloatFormat::Double && magnitude >> 53 != 0 {
            magnitude = magnitude & !0x7ff | u64::from(magnitude & 0x7ff != 0) << 11;
        }
        if is_negative { -(magnitude as f64) } else { magnitude as f64 }
    };
    let mut values = [0.0; LANES];
    match bits {
        ..=32 if is_signed => fill(&mut values, |n| signed(a[n], bits) as i32 as f64),
        ..=32 => fill(&mut values, |n| a[n] as u32 as f64),
        _ => fill(&mut values, |n| convert(a[n])),
    }
    encode(out, to, &values)
}

pub fn to_int(out: &mut Row, from: FloatFormat, is_signed: bool, bits: u32, a: &Row) {
    let (x, most) = (decode(from, a), (ones(bits) >> 1) as i64);
    match is_signed {
        true => fill(out, |n| (x[n] as i64).clamp(-most - 1, most) as u64 & ones(bits)),
        false => fill(out, |n| (x[n] as u64).min(ones(bits))),
    }
}
