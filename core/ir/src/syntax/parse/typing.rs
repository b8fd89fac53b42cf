//! Which operand types each operation takes and which type it gives, for instructions and constant
//! expressions alike.

use super::Parser;
use crate::error::{ErrorKind, InputError, InputResult};
use crate::ir::{CastOp, ConstId, ConstKind, Op, Type, TypeId, Value};
use crate::source::Span;

/// An operand, with where it is written. A local that is not yet defined has a stand-in value.
#[derive(Clone, Copy)]
pub(super) struct Operand {
    pub ty: TypeId,
    pub value: Value,
    pub span: Span,
}

impl Parser<'_> {
    #[cold]
    pub(super) fn unsuitable(&self, at: Span, wanted: &str, found: TypeId) -> Box<InputError> {
        let found = self.type_name(found);
        self.mismatch(at, &format!("expected {wanted}, found {found}"))
    }

    #[inline]
    pub(super) fn require(&self, holds: bool, operand: Operand, wanted: &str) -> InputResult<()> {
        if holds { Ok(()) } else { Err(self.unsuitable(operand.span, wanted, operand.ty)) }
    }

    #[inline]
    pub(super) fn require_type(&self, operand: Operand, wanted: TypeId) -> InputResult<()> {
        if operand.ty == wanted {
            Ok(())
        } else {
            Err(self.unsuitable(operand.span, &self.type_name(wanted), operand.ty))
        }
    }

    pub(super) fn require_pointer(&self, operand: Operand) -> InputResult<()> {
        self.require(matches!(self.module.types[operand.ty], Type::Ptr(_)), operand, "a pointer")
    }

    pub(super) fn require_integer(&self, operand: Operand) -> InputResult<()> {
        self.require(matches!(self.module.types[operand.ty], Type::Int(_)), operand, "an integer")
    }

    fn require_vector(&self, operand: Operand) -> InputResult<TypeId> {
        self.require(self.module.types.vector_len(operand.ty).is_some(), operand, "a vector")?;
        Ok(self.module.types.scalar(operand.ty))
    }

    /// The result of any operation but a cast whose result follows from its operands alone.
    pub(super) fn result_type(
        &mut self,
        op: Op,
        operands: &[Operand],
        at: Span,
    ) -> InputResult<TypeId> {
        let types = &self.module.types;
        let is_int = |operand: Operand| types.int_bits(operand.ty).is_some();
        let is_float = |operand: Operand| types.float_kind(operand.ty).is_some();
        match (op, operands) {
            (Op::Binary(binary, _), &[left, right]) => {
                if binary.is_float() {
                    self.require(is_float(left), left, "a float")?
                } else {
                    self.require(is_int(left), left, "an integer")?
                }
                self.require_type(right, left.ty).map(|()| left.ty)
            }
            (Op::Gep(element, _), [base, indices @ ..]) => {
                self.gep_type(element, *base, indices, at)
            }
            (Op::ICmp(..) | Op::FCmp(..), &[left, right]) => {
                let is_for_floats = matches!(op, Op::FCmp(..));
                let is_comparable = if is_for_floats {
                    is_float(left)
                } else {
                    is_int(left) || types.address_space(left.ty).is_some()
                };
                self.require(
                    is_comparable,
                    left,
                    if is_for_floats { "a float" } else { "an integer or a pointer" },
                )?;
                self.require_type(right, left.ty)?;
                Ok(self.module.types.shaped_like(left.ty, TypeId::I1))
            }
            (Op::Select(_), &[condition, if_true, if_false]) => {
                let lanes = self.module.types.shaped_like(if_true.ty, TypeId::I1);
                self.require(
                    condition.ty == TypeId::I1 || condition.ty == lanes,
                    condition,
                    "`i1`",
                )?;
                self.require_type(if_false, if_true.ty).map(|()| if_true.ty)
            }
            (Op::FNeg(_), &[value]) => {
                self.require(is_float(value), value, "a float").map(|()| value.ty)
            }
            (Op::Freeze, &[value]) => Ok(value.ty),
            (Op::ExtractElement, &[vector, index]) => {
                self.require_integer(index).and(self.require_vector(vector))
            }
            (Op::InsertElement, &[vector, element, index]) => {
                self.require_type(element, self.require_vector(vector)?)?;
                self.require_integer(index).map(|()| vector.ty)
            }
            (Op::ShuffleVector, &[first, second, mask]) => {
                let element = self.require_vector(first)?;
                self.require_type(second, first.ty)?;
                self.require(
                    self.require_vector(mask)? == TypeId::I32 && mask.value.as_const().is_some(),
                    mask,
                    "a constant vector of `i32`",
                )?;
                Ok(self.module.types.shaped_like(mask.ty, element))
            }
            (Op::ExtractValue, [aggregate, indices @ ..]) if !indices.is_empty() => {
                self.member_at(*aggregate, indices)
            }
            (Op::InsertValue, [aggregate, member, indices @ ..]) if !indices.is_empty() => self
                .require_type(*member, self.member_at(*aggregate, indices)?)
                .map(|()| aggregate.ty),
            _ => Err(InputError::new(
                ErrorKind::Syntax,
                at,
                "this operation has the wrong number of operands",
            )),
        }
    }

    fn gep_type(
        &mut self,
        element: TypeId,
        base: Operand,
        indices: &[Operand],
        at: Span,
    ) -> InputResult<TypeId> {
        let types = &self.module.types;
        self.require(types.address_space(base.ty).is_some(), base, "a pointer")?;
        if !indices.is_empty() {
            self.sized(element, at)?;
        }
        let (mut shape, mut reached) = (base.ty, element);
        for (position, &index) in indices.iter().enumerate() {
            self.require(types.int_bits(index.ty).is_some(), index, "an integer")?;
            if let Some(len) = types.vector_len(index.ty) {
                self.require(
                    types.vector_len(shape).is_none_or(|earlier| earlier == len),
                    index,
                    "as many elements as in the other operands",
                )?;
                shape = index.ty;
            }
            reached = match *types.structure(reached) {
                _ if position == 0 => reached,
                Type::Array { element, .. } | Type::Vector { element, .. } => element,
                _ => self.field_at(reached, index)?,
            };
        }
        if shape == base.ty {
            Ok(shape)
        } else {
            Ok(self.module.types.shaped_like(shape, self.module.types.scalar(base.ty)))
        }
    }

    fn member_at(&self, aggregate: Operand, indices: &[Operand]) -> InputResult<TypeId> {
        self.require(
            self.module.types.vector_len(aggregate.ty).is_none(),
            aggregate,
            "a struct or an array",
        )?;
        indices.iter().try_fold(aggregate.ty, |reached, &index| self.field_at(reached, index))
    }

    fn field_at(&self, aggregate: TypeId, index: Operand) -> InputResult<TypeId> {
        let number = index.value.as_const().and_then(|index| self.uniform_index(index));
        number.and_then(|number| self.module.types.member(aggregate, number)).ok_or_else(|| {
            let message = format!(
                "this is no `i32` constant that selects a member of {}",
                self.type_name(aggregate)
            );
            self.mismatch(index.span, &message)
        })
    }

    fn uniform_index(&self, index: ConstId) -> Option<u64> {
        let constant = &self.module.consts[index];
        match constant.kind {
            _ if self.module.types.scalar(constant.ty) != TypeId::I32 => None,
            ConstKind::Zero => Some(0),
            ConstKind::Splat(element) => self.uniform_index(element),
            _ => self.module.unsigned(index).map(|number| number as u64),
        }
    }

    pub(super) fn check_cast(&self, op: CastOp, from: Operand, to: TypeId) -> InputResult<()> {
        if self.cast_is_valid(op, from.ty, to) {
            return Ok(());
        }
        let [from_name, to_name] = [from.ty, to].map(|ty| self.type_name(ty));
        Err(self.mismatch(
            from.span,
            &format!("`{}` cannot turn {from_name} into {to_name}", op.keyword()),
        ))
    }

    fn cast_is_valid(&self, op: CastOp, from: TypeId, to: TypeId) -> bool {
        let types = &self.module.types;
        let same_shape = types.vector_len(from) == types.vector_len(to);
        match (op, &types[types.scalar(from)], &types[types.scalar(to)]) {
            (CastOp::BitCast, Type::Ptr(from_space), Type::Ptr(to_space)) => {
                from_space == to_space
                    && types.vector_len(from).unwrap_or(1) == types.vector_len(to).unwrap_or(1)
            }
            (CastOp::BitCast, Type::Int(_) | Type::Float(_), Type::Int(_) | Type::Float(_))
            | (CastOp::BitCast, Type::Byte(_), _)
            | (CastOp::BitCast, _, Type::Byte(_)) => {
                matches!((types.layout(from), types.layout(to)), (Ok(from), Ok(to)) if from.bits == to.bits)
            }
            _ if !same_shape => false,
            (CastOp::Trunc, Type::Int(from), Type::Int(to)) => from > to,
            (CastOp::ZExt | CastOp::SExt, Type::Int(from), Type::Int(to)) => from < to,
            (CastOp::FpTrunc, Type::Float(from), Type::Float(to)) => from.bits() > to.bits(),
            (CastOp::FpExt, Type::Float(from), Type::Float(to)) => from.bits() < to.bits(),
            (CastOp::AddrSpaceCast, Type::Ptr(from), Type::Ptr(to)) => from != to,
            (CastOp::FpToUi | CastOp::FpToSi, Type::Float(_), Type::Int(_))
            | (CastOp::UiToFp | CastOp::SiToFp, Type::Int(_), Type::Float(_))
            | (CastOp::PtrToInt | CastOp::PtrToAddr, Type::Ptr(_), Type::Int(_))
            | (CastOp::IntToPtr, Type::Int(_), Type::Ptr(_)) => true,
            _ => false,
        }
    }
}
