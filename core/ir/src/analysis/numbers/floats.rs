//! Arithmetic on known floats. It is done in `double`, which rounds narrower formats correctly too.
//!
//! A denormal, which a function's mode may flush, and a new NaN, whose bits are open, get no answer.

use std::cmp::Ordering;

use rustc_apfloat::ieee::{BFloat, Double, Half, Single};
use rustc_apfloat::{Float, FloatConvert};

use super::exact::Number;
use crate::ir::{BinOp, CastOp, FloatKind, Math, Module, TypeId};

/// The bits in another format, and whether either is a denormal.
fn convert<From: FloatConvert<To>, To: Float>(bits: u128) -> (u128, bool) {
    let from = From::from_bits(bits);
    let to = from.convert(&mut false).value;
    (to.to_bits(), from.is_denormal() || to.is_denormal())
}

fn widen(kind: FloatKind, bits: u128) -> (u128, bool) {
    match kind {
        FloatKind::Half => convert::<Half, Double>(bits),
        FloatKind::BFloat => convert::<BFloat, Double>(bits),
        FloatKind::Float => convert::<Single, Double>(bits),
        _ => (bits, Double::from_bits(bits).is_denormal()),
    }
}

fn read(module: &Module, number: Number) -> Option<f64> {
    let (bits, is_denormal) = widen(module.types.float_kind(number.ty)?, number.bits);
    (!is_denormal).then_some(f64::from_bits(bits as u64))
}

fn write(module: &Module, ty: TypeId, value: f64) -> Option<u128> {
    let double = value.to_bits().into();
    let (bits, is_denormal) = match module.types.float_kind(ty)? {
        FloatKind::Half => convert::<Double, Half>(double),
        FloatKind::BFloat => convert::<Double, BFloat>(double),
        FloatKind::Float => convert::<Double, Single>(double),
        _ => (double, value.is_subnormal()),
    };
    (!is_denormal && !value.is_nan()).then_some(bits)
}

/// As every release reads it.
pub(super) fn spelling(kind: FloatKind, bits: u128) -> String {
    match kind {
        FloatKind::Half => format!("0xH{bits:04X}"),
        FloatKind::BFloat => format!("0xR{bits:04X}"),
        _ => format!("0x{:016X}", widen(kind, bits).0),
    }
}

impl Number {
    /// Whether it is a float that is an infinity or a NaN.
    pub fn is_unbounded(self, module: &Module) -> bool {
        read(module, self).is_some_and(|value| !value.is_finite())
    }
}

pub(super) fn order(module: &Module, left: Number, right: Number) -> Option<Option<Ordering>> {
    Some(read(module, left)?.partial_cmp(&read(module, right)?))
}

pub(super) fn binary(module: &Module, op: BinOp, left: Number, right: Number) -> Option<u128> {
    let (a, b) = (read(module, left)?, read(module, right)?);
    let value = match op {
        BinOp::FAdd => a + b,
        BinOp::FSub => a - b,
        BinOp::FMul => a * b,
        BinOp::FDiv => a / b,
        _ => a % b,
    };
    write(module, left.ty, value)
}

pub(super) fn cast(module: &Module, op: CastOp, from: Number, to: TypeId) -> Option<u128> {
    let from_int =
        |int: i128| (int.unsigned_abs() < 1 << f64::MANTISSA_DIGITS).then_some(int as f64);
    let value = match op {
        CastOp::SiToFp => from_int(from.signed())?,
        CastOp::UiToFp => from_int(from.bits.try_into().ok()?)?,
        CastOp::FpExt | CastOp::FpTrunc => read(module, from)?,
        CastOp::FpToSi | CastOp::FpToUi => {
            let whole = read(module, from)?.trunc();
            let int = Number::new(module, to, whole as i128 as u128)?;
            let back = if op == CastOp::FpToSi { int.signed() as f64 } else { int.bits as f64 };
            return (back == whole).then_some(int.bits);
        }
        _ => return None,
    };
    write(module, to, value)
}

pub(super) fn math(module: &Module, function: Math, args: &[Number]) -> Option<u128> {
    let ty = args.first()?.ty;
    let ordinary = |&arg| read(module, arg).filter(|value| !value.is_nan());
    let values = args.iter().map(ordinary).collect::<Option<Vec<_>>>()?;
    let value = match (function, module.types.float_kind(ty)?, &values[..]) {
        (_, FloatKind::BFloat, _) => return None,
        (Math::FloatAbs, _, [a]) => a.abs(),
        (Math::Sqrt, _, [a]) if a.is_finite() => a.sqrt(),
        (Math::Floor, _, [a]) => a.floor(),
        (Math::Ceil, _, [a]) => a.ceil(),
        (Math::Trunc, _, [a]) => a.trunc(),
        (Math::Round, _, [a]) => a.round(),
        (Math::RoundEven, _, [a]) => a.round_ties_even(),
        (Math::CopySign, _, &[a, b]) => a.copysign(b),
        (Math::MinNum | Math::Minimum, _, &[a, b]) => std::cmp::min_by(a, b, f64::total_cmp),
        (Math::MaxNum | Math::Maximum, _, &[a, b]) => std::cmp::max_by(a, b, f64::total_cmp),
        (Math::Fma, FloatKind::Double, &[a, b, c]) => a.mul_add(b, c),
        (Math::Fma, FloatKind::Float, &[a, b, c]) => (a as f32).mul_add(b as f32, c as f32).into(),
        _ => return None,
    };
    write(module, ty, value)
}
