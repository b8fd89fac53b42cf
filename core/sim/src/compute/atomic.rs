//! What an atomic update leaves in memory.

use super::float::{bits_of, pick, value_of};
use crate::lanes::{ones, signed};
use crate::{Content, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AtomicOp {
    Xchg,
    Add,
    Sub,
    And,
    Nand,
    Or,
    Xor,
    Max,
    Min,
    UMax,
    UMin,
    UIncWrap,
    UDecWrap,
    USubCond,
    USubSat,
    FAdd,
    FSub,
    /// These two ignore a NaN.
    FMax,
    FMin,
    /// These two keep it.
    FMaximum,
    FMinimum,
}

pub fn updated(op: AtomicOp, part: Scalar, old: u64, operand: u64) -> u64 {
    let float = |op: fn(f64, f64) -> f64| match part.content {
        Content::Float(kind) => bits_of(kind, op(value_of(kind, old), value_of(kind, operand))),
        _ => old,
    };
    let as_signed = |value| signed(value, part.bits);
    let new = match op {
        AtomicOp::Xchg => return operand,
        AtomicOp::Add => old.wrapping_add(operand),
        AtomicOp::Sub => old.wrapping_sub(operand),
        AtomicOp::And => old & operand,
        AtomicOp::Nand => !(old & operand),
        AtomicOp::Or => old | operand,
        AtomicOp::Xor => old ^ operand,
        AtomicOp::Max => as_signed(old).max(as_signed(operand)) as u64,
        AtomicOp::Min => as_signed(old).min(as_signed(operand)) as u64,
        AtomicOp::UMax => old.max(operand),
        AtomicOp::UMin => old.min(operand),
        AtomicOp::UIncWrap if old >= operand => 0,
        AtomicOp::UIncWrap => old + 1,
        AtomicOp::UDecWrap => old.wrapping_sub(1).min(operand),
        AtomicOp::USubCond => old.checked_sub(operand).unwrap_or(old),
        AtomicOp::USubSat => old.saturating_sub(operand),
        AtomicOp::FAdd => float(|x, y| x + y),
        AtomicOp::FSub => float(|x, y| x - y),
        AtomicOp::FMax => float(|x, y| pick(x, y, y.is_nan(), false)),
        AtomicOp::FMin => float(|x, y| pick(x, y, y.is_nan(), true)),
        AtomicOp::FMaximum => float(|x, y| pick(x, y, x.is_nan(), false)),
        AtomicOp::FMinimum => float(|x, y| pick(x, y, x.is_nan(), true)),
    };
    new & ones(part.bits)
}
