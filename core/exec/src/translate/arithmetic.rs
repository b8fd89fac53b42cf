//! The functions that only compute, by name. LLVM's intrinsics and the device library share many.

use smallvec::smallvec;

use super::calls::Call;
use super::emit::MALFORMED;
use super::{Emitter, Operand, Outcome};
use crate::code::Slot;
use crate::compute::Pure;
use crate::compute::float::{FloatFn, bits_of};
use crate::compute::integer::IntFn;
use crate::shape::{Class, Part};
use crate::value::ones;
use ldscope_ir::{BinOp, CastOp, Predicate, Type, TypeId};

/// The operation for a name, on scalars like `part`, and how many operands it takes.
fn operation(name: &str, part: Part) -> Option<(Pure, usize)> {
    if let Class::Float(kind) = part.class {
        let (function, operands) = match name {
            "fma" | "fmuladd" | "mad" => (FloatFn::Fma, 3),
            "sqrt" => (FloatFn::Sqrt, 1),
            "floor" => (FloatFn::Floor, 1),
            "ceil" => (FloatFn::Ceil, 1),
            "trunc" => (FloatFn::Trunc, 1),
            "round" => (FloatFn::Round, 1),
            "rint" | "nearbyint" | "roundeven" => (FloatFn::RoundEven, 1),
            "minnum" | "minimumnum" | "fmin" => (FloatFn::MinNum, 2),
            "maxnum" | "maximumnum" | "fmax" => (FloatFn::MaxNum, 2),
            "minimum" | "fminimum" => (FloatFn::Minimum, 2),
            "maximum" | "fmaximum" => (FloatFn::Maximum, 2),
            _ => return None,
        };
        return Some((Pure::Float(function, kind), operands));
    }
    let is_signed = name.starts_with('s');
    let (function, operands) = match name {
        "smin" | "umin" => (IntFn::Min { is_signed }, 2),
        "smax" | "umax" => (IntFn::Max { is_signed }, 2),
        "sbfe" | "ubfe" => (IntFn::BitField { is_signed }, 3),
        "abs" => (IntFn::Abs, 1),
        "ctpop" | "popcount" => (IntFn::CountOnes, 1),
        "ctlz" | "clz" => (IntFn::LeadingZeros, 1),
        "cttz" | "ctz" => (IntFn::TrailingZeros, 1),
        "bswap" => (IntFn::SwapBytes, 1),
        "bitreverse" => (IntFn::ReverseBits, 1),
        "fshl" => (IntFn::FunnelLeft, 3),
        "fshr" | "alignbit" => (IntFn::FunnelRight, 3),
        "perm" => (IntFn::PermuteBytes, 3),
        _ => return None,
    };
    Some((Pure::Int(function, part.bits), operands))
}

/// What `llvm.vector.reduce.NAME` does to two elements.
fn reduction(name: &str, part: Part) -> Option<Pure> {
    Some(match (name, part.class) {
        ("fadd", Class::Float(kind)) => Pure::Float(FloatFn::Add, kind),
        ("fmul", Class::Float(kind)) => Pure::Float(FloatFn::Mul, kind),
        ("add" | "mul" | "and" | "or" | "xor", _) => {
            Pure::Binary(BinOp::from_keyword(name)?, part.bits)
        }
        _ => operation(name, part)?.0,
    })
}

impl Emitter<'_> {
    /// An intrinsic that no rule tells apart. If it only gives a value, that may be unknown.
    pub(super) fn arithmetic(&mut self, call: &Call) -> Outcome {
        let words: Vec<_> = call.words().filter(|&word| word != "amdgcn").collect();
        let (args, ty) = (call.args, call.ty);
        match (&words[..], args) {
            // These treat zeros, infinities and NaNs in their own way.
            ([_, "legacy", ..], _) => self.uncomputed(call),
            (["vector", "reduce", name, ..], [start @ .., vector]) => {
                let op = reduction(name, self.element(ty)?).ok_or(call.unsupported())?;
                let slots = [self.all_slots(start)?, self.value(vector.value)?].concat();
                let result =
                    slots.into_iter().reduce(|so_far, next| self.pure(op, &[so_far, next]));
                Ok(result.into_iter().collect())
            }
            ([name, "with", "overflow", ..], [first, _]) => {
                let (op, is_signed) = signed_operation(name).ok_or(MALFORMED)?;
                let bits = self.element(first.ty)?.bits;
                let overflows = Pure::Int(IntFn::Overflows { op, is_signed }, bits);
                self.pair([Pure::Binary(op, bits), overflows], args)
            }
            (["fptosi", "sat", ..], &[value]) => self.cast(CastOp::FpToSi, value, ty),
            (["fptoui", "sat", ..], &[value]) => self.cast(CastOp::FpToUi, value, ty),
            ([name, "sat", ..], [_, _]) => {
                let (op, is_signed) = signed_operation(name).ok_or(call.unsupported())?;
                let op = Pure::Int(IntFn::Saturating { op, is_signed }, self.element(ty)?.bits);
                self.elementwise(op, args, ty)
            }
            (["is", "fpclass", ..] | ["class", ..], [value, _]) => {
                let op = Pure::FloatClass(self.float_kind(value.ty)?);
                self.elementwise(op, args, ty)
            }
            (["frexp", ..], [value]) if matches!(self.module.types[ty], Type::Struct { .. }) => {
                let kind = self.float_kind(value.ty)?;
                let halves = [FloatFn::Mantissa, FloatFn::Exponent].map(|it| Pure::Float(it, kind));
                let (slots, parts) = (self.pair(halves, args)?, self.shape(ty)?);
                let fitted = |(&slot, part): (&Slot, &Part)| self.truncate(slot, part.bits);
                Ok(slots.iter().zip(&*parts).map(fitted).collect())
            }
            ([name @ ("scmp" | "ucmp"), ..], [first, _]) => {
                let (from, bits) = (self.element(first.ty)?.bits, self.element(ty)?.bits);
                let predicate = if *name == "scmp" { Predicate::Slt } else { Predicate::Ult };
                let below = Pure::Compare(predicate, from);
                self.each_scalar(args, ty, |this, it| {
                    let [greater, less] =
                        [[it[1], it[0]], [it[0], it[1]]].map(|pair| this.pure(below, &pair));
                    this.binary(BinOp::Sub, bits, greater, less)
                })
            }
            ([name @ ("mul" | "mulhi"), width @ ("i24" | "u24"), ..], [_, _]) => {
                let (right, mask) =
                    (if *name == "mul" { 0 } else { 32 }, ones(self.element(ty)?.bits));
                self.each_scalar(args, ty, |this, it| {
                    let mut factors = [it[0], it[1]].map(|slot| this.truncate(slot, 24));
                    if *width == "i24" {
                        let extend = Pure::SignExtend { from: 24, to: 64 };
                        factors = factors.map(|slot| this.pure(extend, &[slot]));
                    }
                    let product = this.binary(BinOp::Mul, 64, factors[0], factors[1]);
                    this.pure(Pure::Field { right, left: 0, mask }, &[product])
                })
            }
            (["if" | "else" | "loop" | "end", ..], _) => self.structured_branch(call),
            // Within the hardware's accuracy, which is all that LLVM's integer division needs.
            (["rcp", ..], [_]) => {
                let kind = self.float_kind(ty)?;
                let one = self.number(bits_of(kind, 1.0));
                self.each_scalar(args, ty, |this, it| {
                    this.pure(Pure::Float(FloatFn::Div, kind), &[one, it[0]])
                })
            }
            (["alignbyte", ..], _) => {
                let [high, low, count] = self.scalars(args)?;
                let count = self.with_number(BinOp::Shl, 32, count, 3);
                Ok(smallvec![self.pure(Pure::Int(IntFn::FunnelRight, 32), &[high, low, count])])
            }
            (
                ["canonicalize" | "ssa" | "threadlocal", ..] | ["arithmetic", "fence", ..],
                [value],
            ) => self.value(value.value),
            ([name, ..], _) => self.named_function(name, call),
            _ => Err(call.unsupported()),
        }
    }

    /// A struct of two members, each shaped as the first argument.
    fn pair(&mut self, [first, second]: [Pure; 2], args: &[Operand]) -> Outcome {
        let mut slots = self.elementwise(first, args, args[0].ty)?;
        slots.extend(self.elementwise(second, args, args[0].ty)?);
        Ok(slots)
    }

    /// The function of this name, if ldscope computes it.
    pub(super) fn named_function(&mut self, name: &str, call: &Call) -> Outcome {
        let (args, ty) = (call.args, call.ty);
        let part = args.first().filter(|first| first.ty == ty).and_then(|_| self.element(ty).ok());
        match (part.map(|part| (part, operation(name, part))), name, args) {
            (Some((_, Some((op, count)))), ..) if count <= args.len() => {
                self.elementwise(op, &args[..count], ty)
            }
            (Some((Part { class: Class::Float(kind), .. }, _)), "ldexp", [_, exponent]) => {
                let extend = Pure::SignExtend { from: self.element(exponent.ty)?.bits, to: 64 };
                self.each_scalar(args, ty, |this, it| {
                    let exponent = this.pure(extend, &it[1..]);
                    this.pure(Pure::Float(FloatFn::Ldexp, kind), &[it[0], exponent])
                })
            }
            (Some((Part { bits, .. }, _)), "fabs", [_]) => {
                self.each_scalar(args, ty, |this, it| {
                    this.with_number(BinOp::And, bits, it[0], ones(bits) >> 1)
                })
            }
            (Some((Part { bits, .. }, _)), "copysign", [_, _]) => {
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
    pub(super) fn uncomputed(&mut self, call: &Call) -> Outcome {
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

/// `sadd`, `umul` and the like.
fn signed_operation(name: &str) -> Option<(BinOp, bool)> {
    let (sign, name) = name.split_at_checked(1)?;
    let op = BinOp::from_keyword(name)
        .filter(|op| matches!(op, BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Shl));
    Some((op?, sign == "s"))
}
