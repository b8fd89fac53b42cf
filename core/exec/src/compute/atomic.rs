//! What an `atomicrmw` leaves in memory.

use super::float::{bits_of, pick, value_of};
use crate::shape::{Class, Part};
use crate::value::{ones, signed};
use ldscope_ir::RmwOp;

pub fn updated(op: RmwOp, part: Part, old: u64, operand: u64) -> u64 {
    let float = |op: fn(f64, f64) -> f64| match part.class {
        Class::Float(kind) => bits_of(kind, op(value_of(kind, old), value_of(kind, operand))),
        _ => old,
    };
    let as_signed = |value| signed(value, part.bits);
    let new = match op {
        RmwOp::Xchg => return operand,
        RmwOp::Add => old.wrapping_add(operand),
        RmwOp::Sub => old.wrapping_sub(operand),
        RmwOp::And => old & operand,
        RmwOp::Nand => !(old & operand),
        RmwOp::Or => old | operand,
        RmwOp::Xor => old ^ operand,
        RmwOp::Max => as_signed(old).max(as_signed(operand)) as u64,
        RmwOp::Min => as_signed(old).min(as_signed(operand)) as u64,
        RmwOp::UMax => old.max(operand),
        RmwOp::UMin => old.min(operand),
        RmwOp::UIncWrap if old >= operand => 0,
        RmwOp::UIncWrap => old + 1,
        RmwOp::UDecWrap => old.wrapping_sub(1).min(operand),
        RmwOp::USubCond => old.checked_sub(operand).unwrap_or(old),
        RmwOp::USubSat => old.saturating_sub(operand),
        RmwOp::FAdd => float(|x, y| x + y),
        RmwOp::FSub => float(|x, y| x - y),
        RmwOp::FMax | RmwOp::FMaximumNum => float(|x, y| pick(x, y, y.is_nan(), false)),
        RmwOp::FMin | RmwOp::FMinimumNum => float(|x, y| pick(x, y, y.is_nan(), true)),
        RmwOp::FMaximum => float(|x, y| pick(x, y, x.is_nan(), false)),
        RmwOp::FMinimum => float(|x, y| pick(x, y, x.is_nan(), true)),
    };
    new & ones(part.bits)
}
