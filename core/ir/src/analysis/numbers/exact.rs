//! What an instruction gives for operands that are all known.

use super::floats;
use crate::ir::{
    BinOp, CastOp, ConstId, ConstKind, IntPredicate, Intrinsic, Math, Module, Op, Sign, Type,
    TypeId, Value,
};

/// A scalar integer or float, by its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    pub ty: TypeId,
    pub width: u32,
    pub bits: u128,
}

impl Number {
    /// Cut to the type. `None` for a type that is no integer or float that a GPU computes with.
    pub fn new(module: &Module, ty: TypeId, bits: u128) -> Option<Self> {
        let width = match module.types[ty] {
            Type::Int(width @ ..=128) => width,
            Type::Float(kind) if kind.bits() <= 64 => kind.bits(),
            _ => return None,
        };
        Some(Self { ty, width, bits: bits & ones(width) })
    }

    pub fn of(module: &Module, constant: ConstId) -> Option<Self> {
        let bits = match module.consts[constant].kind {
            ConstKind::Int(number) => number as u128,
            ConstKind::Float { bits, .. } => bits,
            ConstKind::Zero => 0,
            _ => return None,
        };
        Self::new(module, module.consts[constant].ty, bits)
    }

    pub fn to_constant(self, module: &mut Module) -> ConstId {
        match module.types.float_kind(self.ty) {
            Some(kind) => {
                let spelling = floats::spelling(kind, self.bits).into();
                module.consts.intern(self.ty, ConstKind::Float { bits: self.bits, spelling })
            }
            None => module.int(self.ty, self.bits as i128),
        }
    }

    pub fn signed(self) -> i128 {
        (self.bits as i128) << (128 - self.width) >> (128 - self.width)
    }

    /// Whether adding, subtracting, multiplying or shifting left loses bits.
    pub fn overflows(self, op: BinOp, right: Self, sign: Sign) -> bool {
        let read = |it: Self| if sign == Sign::Signed { it.signed() } else { it.bits as i128 };
        let (a, b) = (read(self), read(right));
        let exact = match op {
            BinOp::Add => a.checked_add(b),
            BinOp::Sub => a.checked_sub(b),
            BinOp::Mul => a.checked_mul(b),
            BinOp::Shl => a.checked_mul(1 << right.bits.min(126)),
            _ => return false,
        };
        exact.is_none_or(|it| it != read(Self { bits: it as u128 & ones(self.width), ..self }))
    }
}

pub(super) fn ones(width: u32) -> u128 {
    u128::MAX >> (128 - width)
}

/// The result, with flags such as `nuw` ignored, as LLVM folds it. `None` where it is poison, where
/// it depends on the GPU's mode, and for an operation that is not computed here.
pub fn evaluate(
    module: &Module,
    (op, ty): (Op, TypeId),
    operands: &[Value],
    mut number: impl FnMut(Value) -> Option<Number>,
) -> Option<Number> {
    let width = Number::new(module, ty, 0)?.width;
    let bits = match (op, operands) {
        (Op::Binary(op, _), &[a, b]) if op.is_float() => {
            floats::binary(module, op, number(a)?, number(b)?)?
        }
        (Op::Binary(op, _), &[a, b]) => binary(op, number(a)?, number(b)?)?,
        (Op::ICmp(predicate, _), &[a, b]) => holds(predicate, number(a)?, number(b)?).into(),
        (Op::FCmp(predicate, _), &[a, b]) => {
            predicate.holds(floats::order(module, number(a)?, number(b)?)?).into()
        }
        (Op::FNeg(_), &[a]) => number(a)?.bits ^ 1 << (width - 1),
        (Op::Freeze, &[a]) => number(a)?.bits,
        (Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::BitCast, _), &[a]) => number(a)?.bits,
        (Op::Cast(CastOp::SExt, _), &[a]) => number(a)?.signed() as u128,
        (Op::Cast(op, _), &[a]) => floats::cast(module, op, number(a)?, ty)?,
        (Op::Select(_), &[condition, a, b]) => {
            let chosen = if number(condition)?.bits == 1 { a } else { b };
            number(chosen)?.bits
        }
        (Op::Call(_), &[Value::Const(callee), ref args @ ..]) => {
            let callee = &module.globals[module.consts.global(callee)?];
            // LLVM leaves the GPU's own arithmetic, such as `amdgcn.sqrt`, to later passes.
            let is_generic = !callee.name.bytes().starts_with(b"llvm.amdgcn.");
            let Intrinsic::Math(function) = callee.intrinsic().filter(|_| is_generic)? else {
                return None;
            };
            let args = args.iter().map(|&arg| number(arg)).collect::<Option<Vec<_>>>()?;
            match module.types.float_kind(ty) {
                Some(_) => floats::math(module, function, &args)?,
                None => math(function, &args)?,
            }
        }
        _ => return None,
    };
    Number::new(module, ty, bits)
}

fn binary(op: BinOp, left: Number, right: Number) -> Option<u128> {
    let (a, b) = (left.bits, right.bits);
    let shift = || (b < left.width.into()).then_some(b as u32);
    let divides = !(a == 1 << (left.width - 1) && right.signed() == -1);
    Some(match op {
        BinOp::Add => a.wrapping_add(b),
        BinOp::Sub => a.wrapping_sub(b),
        BinOp::Mul => a.wrapping_mul(b),
        BinOp::UDiv => a.checked_div(b)?,
        BinOp::URem => a.checked_rem(b)?,
        BinOp::SDiv if divides => left.signed().checked_div(right.signed())? as u128,
        BinOp::SRem if divides => left.signed().checked_rem(right.signed())? as u128,
        BinOp::Shl => a << shift()?,
        BinOp::LShr => a >> shift()?,
        BinOp::AShr => (left.signed() >> shift()?) as u128,
        BinOp::And => a & b,
        BinOp::Or => a | b,
        BinOp::Xor => a ^ b,
        _ => return None,
    })
}

fn holds(predicate: IntPredicate, left: Number, right: Number) -> bool {
    use IntPredicate::*;
    let order = match predicate {
        Sgt | Sge | Slt | Sle => left.signed().cmp(&right.signed()),
        _ => left.bits.cmp(&right.bits),
    };
    match predicate {
        Eq => order.is_eq(),
        Ne => order.is_ne(),
        Sgt | Ugt => order.is_gt(),
        Sge | Uge => order.is_ge(),
        Slt | Ult => order.is_lt(),
        Sle | Ule => order.is_le(),
    }
}

fn math(function: Math, args: &[Number]) -> Option<u128> {
    let Number { bits, width, .. } = *args.first()?;
    Some(match (function, args) {
        (Math::Min(Sign::Signed), [a, b]) => a.signed().min(b.signed()) as u128,
        (Math::Max(Sign::Signed), [a, b]) => a.signed().max(b.signed()) as u128,
        (Math::Min(Sign::Unsigned), [_, b]) => bits.min(b.bits),
        (Math::Max(Sign::Unsigned), [_, b]) => bits.max(b.bits),
        (Math::CountOnes, _) => bits.count_ones().into(),
        (Math::SwapBytes, _) => bits.swap_bytes() >> (128 - width),
        (Math::ReverseBits, _) => bits.reverse_bits() >> (128 - width),
        // The second operand of these says that their one odd case is poison.
        (Math::Abs, [_, poison]) if poison.bits == 1 && bits == 1 << (width - 1) => return None,
        (Math::Abs, [a, _]) => a.signed().unsigned_abs(),
        (Math::LeadingZeros | Math::TrailingZeros, [_, poison]) if bits == 0 => {
            (poison.bits == 0).then_some(width.into())?
        }
        (Math::LeadingZeros, _) => (bits.leading_zeros() - (128 - width)).into(),
        (Math::TrailingZeros, _) => bits.trailing_zeros().into(),
        _ => return None,
    })
}
