//! The functions that only compute. LLVM's intrinsics and the device library share many.

use smallvec::smallvec;

use super::calls::Call;
use super::{Emitted, Emitter, Operand};
use crate::ir::code::Slot;
use crate::ir::parts::{Class, Part};
use crate::ir::pure::{Pure, bits_of, int_op};
use ldscope_ir::{BinOp, CastOp, Combine, IntPredicate, Intrinsic, Math, Sign, Type, TypeId};
use ldscope_sim::compute::float::FloatFn;
use ldscope_sim::compute::integer::IntFn;
use ldscope_sim::lanes::ones;

/// The one operation that is this function on scalars like `part`, and how many operands it takes.
fn operation(function: Math, part: Part) -> Option<(Pure, usize)> {
    if let Class::Float(kind) = part.class {
        let (function, operands) = match function {
            Math::Fma => (FloatFn::Fma, 3),
            Math::Sqrt => (FloatFn::Sqrt, 1),
            Math::Floor => (FloatFn::Floor, 1),
            Math::Ceil => (FloatFn::Ceil, 1),
            Math::Trunc => (FloatFn::Trunc, 1),
            Math::Round => (FloatFn::Round, 1),
            Math::RoundEven => (FloatFn::RoundEven, 1),
            Math::MinNum | Math::MinimumNum => (FloatFn::MinNum, 2),
            Math::MaxNum | Math::MaximumNum => (FloatFn::MaxNum, 2),
            Math::Minimum => (FloatFn::Minimum, 2),
            Math::Maximum => (FloatFn::Maximum, 2),
            _ => return None,
        };
        return Some((Pure::Float(function, kind), operands));
    }
    let (function, operands) = match function {
        Math::Min(sign) => (IntFn::Min { is_signed: sign == Sign::Signed }, 2),
        Math::Max(sign) => (IntFn::Max { is_signed: sign == Sign::Signed }, 2),
        Math::BitField(sign) => (IntFn::BitField { is_signed: sign == Sign::Signed }, 3),
        Math::Saturating(op, sign) => {
            (IntFn::Saturating { op: int_op(op), is_signed: sign == Sign::Signed }, 2)
        }
        Math::Abs => (IntFn::Abs, 1),
        Math::CountOnes => (IntFn::CountOnes, 1),
        Math::LeadingZeros => (IntFn::LeadingZeros, 1),
        Math::TrailingZeros => (IntFn::TrailingZeros, 1),
        Math::SwapBytes => (IntFn::SwapBytes, 1),
        Math::ReverseBits => (IntFn::ReverseBits, 1),
        Math::FunnelLeft => (IntFn::FunnelLeft, 3),
        Math::FunnelRight => (IntFn::FunnelRight, 3),
        Math::PermuteBytes => (IntFn::PermuteBytes, 3),
        _ => return None,
    };
    Some((Pure::Int(function, part.bits), operands))
}

/// What a reduction does to two scalars like `part`.
pub fn reduction(combine: Combine, part: Part) -> Option<Pure> {
    Some(match (combine, part.class) {
        (Combine::Binary(BinOp::FAdd), Class::Float(kind)) => Pure::Float(FloatFn::Add, kind),
        (Combine::Binary(BinOp::FMul), Class::Float(kind)) => Pure::Float(FloatFn::Mul, kind),
        (Combine::Binary(op), _) if op.is_float() => return None,
        (Combine::Binary(op), _) => Pure::Binary(op, part.bits),
        (Combine::Math(function), _) => operation(function, part)?.0,
    })
}

impl Emitter<'_> {
    /// An intrinsic that only gives a value, which may be unknown.
    pub(super) fn arithmetic(&mut self, intrinsic: Intrinsic, call: &Call) -> Emitted {
        use Intrinsic::*;
        let (args, ty) = (call.args, call.ty);
        match (intrinsic, args) {
            (Math(function), _) => self.math(function, call),
            (Identity, [value]) => self.value(value.value),
            (VectorReduce(combine), [start @ .., vector]) => {
                let op = reduction(combine, self.element(ty)?).ok_or(call.unsupported())?;
                let slots = [self.all_slots(start)?, self.value(vector.value)?].concat();
                let result =
                    slots.into_iter().reduce(|so_far, next| self.pure(op, &[so_far, next]));
                Ok(result.into_iter().collect())
            }
            (WithOverflow(op, sign), [first, _]) => {
                let (bits, is_signed) = (self.element(first.ty)?.bits, sign == Sign::Signed);
                let overflows = Pure::Int(IntFn::Overflows { op: int_op(op), is_signed }, bits);
                self.pair([Pure::Binary(op, bits), overflows], args)
            }
            (SaturatingCast(Sign::Signed), &[value]) => self.cast(CastOp::FpToSi, value, ty),
            (SaturatingCast(Sign::Unsigned), &[value]) => self.cast(CastOp::FpToUi, value, ty),
            (FloatClass, [value, _]) => {
                let op = Pure::FloatClass(self.float_kind(value.ty)?);
                self.elementwise(op, args, ty)
            }
            (Frexp, [value]) if matches!(self.module.types[ty], Type::Struct { .. }) => {
                let kind = self.float_kind(value.ty)?;
                let halves = [FloatFn::Mantissa, FloatFn::Exponent].map(|it| Pure::Float(it, kind));
                let (slots, parts) = (self.pair(halves, args)?, self.shape(ty)?);
                let fitted = |(&slot, part): (&Slot, &Part)| self.truncate(slot, part.bits);
                Ok(slots.iter().zip(&*parts).map(fitted).collect())
            }
            (ThreeWayCompare(sign), [first, _]) => {
                let (from, bits) = (self.element(first.ty)?.bits, self.element(ty)?.bits);
                let predicate =
                    if sign == Sign::Signed { IntPredicate::Slt } else { IntPredicate::Ult };
                let below = Pure::Compare(predicate, from);
                self.each_scalar(args, ty, |this, it| {
                    let [greater, less] =
                        [[it[1], it[0]], [it[0], it[1]]].map(|pair| this.pure(below, &pair));
                    this.binary(BinOp::Sub, bits, greater, less)
                })
            }
            (Multiply24(sign), [_, _]) => self.multiply_24(sign, 0, call),
            (MultiplyHigh24(sign), [_, _]) => self.multiply_24(sign, 32, call),
            (AlignByte, _) => {
                let [high, low, count] = self.scalars(args)?;
                let count = self.with_number(BinOp::Shl, 32, count, 3);
                Ok(smallvec![self.pure(Pure::Int(IntFn::FunnelRight, 32), &[high, low, count])])
            }
            (Other | OtherPure | OtherOfLane | OtherAmdgcn | OtherScalar | OtherCallingBack, _)
            | (Mfma | Wmma, _) => self.uncomputed(call),
            _ => Err(call.unsupported()),
        }
    }

    /// The product's bits from `right` on.
    fn multiply_24(&mut self, sign: Sign, right: u32, call: &Call) -> Emitted {
        let mask = ones(self.element(call.ty)?.bits);
        self.each_scalar(call.args, call.ty, |this, it| {
            let mut factors = [it[0], it[1]].map(|slot| this.truncate(slot, 24));
            if sign == Sign::Signed {
                let extend = Pure::SignExtend { from: 24, to: 64 };
                factors = factors.map(|slot| this.pure(extend, &[slot]));
            }
            let product = this.binary(BinOp::Mul, 64, factors[0], factors[1]);
            this.pure(Pure::Field { right, left: 0, mask }, &[product])
        })
    }

    /// A struct of two members, each shaped as the first argument.
    fn pair(&mut self, [first, second]: [Pure; 2], args: &[Operand]) -> Emitted {
        let mut slots = self.elementwise(first, args, args[0].ty)?;
        slots.extend(self.elementwise(second, args, args[0].ty)?);
        Ok(slots)
    }

    /// Unknown values for a type that ldscope does not compute the function on.
    pub(super) fn math(&mut self, function: Math, call: &Call) -> Emitted {
        let (args, ty) = (call.args, call.ty);
        let part = args.first().filter(|first| first.ty == ty).and_then(|_| self.element(ty).ok());
        match (part.map(|part| (part, operation(function, part))), function, args) {
            (Some((_, Some((op, count)))), ..) if count <= args.len() => {
                self.elementwise(op, &args[..count], ty)
            }
            (Some((Part { class: Class::Float(kind), .. }, _)), Math::Ldexp, [_, exponent]) => {
                let extend = Pure::SignExtend { from: self.element(exponent.ty)?.bits, to: 64 };
                self.each_scalar(args, ty, |this, it| {
                    let exponent = this.pure(extend, &it[1..]);
                    this.pure(Pure::Float(FloatFn::Ldexp, kind), &[it[0], exponent])
                })
            }
            // Within the hardware's accuracy, which is all that LLVM's integer division needs.
            (Some((Part { class: Class::Float(kind), .. }, _)), Math::Reciprocal, [_]) => {
                let one = self.number(bits_of(kind, 1.0));
                self.each_scalar(args, ty, |this, it| {
                    this.pure(Pure::Float(FloatFn::Div, kind), &[one, it[0]])
                })
            }
            (Some((Part { bits, .. }, _)), Math::FloatAbs, [_]) => {
                self.each_scalar(args, ty, |this, it| {
                    this.with_number(BinOp::And, bits, it[0], ones(bits) >> 1)
                })
            }
            (Some((Part { bits, .. }, _)), Math::CopySign, [_, _]) => {
                self.each_scalar(args, ty, |this, it| {
                    let magnitude = this.with_number(BinOp::And, bits, it[0], ones(bits) >> 1);
                    let sign = this.with_number(BinOp::And, bits, it[1], 1 << (bits - 1));
                    this.binary(BinOp::Or, bits, magnitude, sign)
                })
            }
            _ => self.uncomputed(call),
        }
    }

    /// Unknown values, if the function does nothing but give them.
    pub(super) fn uncomputed(&mut self, call: &Call) -> Emitted {
        let (module, callee) = (self.module, &self.module.globals[call.callee]);
        let is_pointer = |arg: &Operand| module.types.address_space(arg.ty).is_some();
        let has_no_effect = callee.is_intrinsic()
            || call.name.starts_with("__ocml_")
            || module.has_attribute(callee.attrs(), "readnone")
            || module.attribute_arguments(callee.attrs(), "memory") == Some("none");
        if !has_no_effect || call.ty == TypeId::VOID || call.args.iter().any(is_pointer) {
            return Err(call.unsupported());
        }
        let slots = self.all_slots(call.args)?;
        self.unknown(call.ty, &slots)
    }
}
