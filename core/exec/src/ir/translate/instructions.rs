//! The instructions that neither call, branch nor access memory. Constant expressions are among them.

use smallvec::smallvec;

use super::emit::MALFORMED;
use super::{Emitted, Emitter, Operand};
use crate::ir::code::{Slot, Slots};
use crate::ir::parts::{Class, Part};
use crate::ir::pure::Pure;
use ldscope_ir::scope::Level;
use ldscope_ir::{AddrSpace, BinOp, FloatKind, IntPredicate, Op, TypeId};
use ldscope_sim::Reason;
use ldscope_sim::compute::float::FloatFn;
use ldscope_sim::pointer::TAG_BITS;

impl Emitter<'_> {
    pub(super) fn operation(&mut self, op: Op, operands: &[Operand], ty: TypeId) -> Emitted {
        match (op, operands) {
            (Op::Binary(op, _), _) if op.is_float() => {
                let function = match op {
                    BinOp::FAdd => FloatFn::Add,
                    BinOp::FSub => FloatFn::Sub,
                    BinOp::FMul => FloatFn::Mul,
                    BinOp::FDiv => FloatFn::Div,
                    _ => FloatFn::Rem,
                };
                let op = Pure::Float(function, self.float_kind(ty)?);
                self.elementwise(op, operands, ty)
            }
            (Op::Binary(op, _), _) => self.each_element(operands, ty, |this, parts, values| {
                this.integer_operation(op, parts, values[0], values[1])
            }),
            (Op::FNeg(_), _) => {
                let bits = self.float_kind(ty)?.bits();
                self.each_scalar(operands, ty, |this, it| {
                    this.with_number(BinOp::Xor, bits, it[0], 1 << (bits - 1))
                })
            }
            (Op::ICmp(predicate, _), _) => self.compare(predicate, operands, ty),
            (Op::FCmp(predicate, _), [first, _]) => {
                let op = Pure::FloatCompare(predicate, self.float_kind(first.ty)?);
                self.elementwise(op, operands, ty)
            }
            (Op::Cast(cast, _), &[from]) => self.cast(cast, from, ty),
            (Op::Select(_), &[condition, if_true, if_false]) => {
                let (conditions, if_true) =
                    (self.value(condition.value)?, self.value(if_true.value)?);
                let pairs = if_true.iter().zip(self.value(if_false.value)?).enumerate();
                let condition = |n: usize| conditions[n * conditions.len() / if_true.len()];
                Ok(pairs
                    .map(|(n, (&a, b))| self.pure(Pure::Select, &[condition(n), a, b]))
                    .collect())
            }
            (Op::Freeze, [operand]) => self.value(operand.value),
            (Op::ExtractElement, &[vector, index]) => self.extract_element(vector, index, ty),
            (Op::InsertElement, &[vector, element, index]) => {
                self.insert_element(vector, element, index)
            }
            (Op::ShuffleVector, &[first, second, mask]) => self.shuffle([first, second], mask, ty),
            (Op::ExtractValue, [aggregate, indices @ ..]) => {
                let (start, count) =
                    (self.member_start(aggregate.ty, indices)?, self.shape(ty)?.len());
                Ok(self.value(aggregate.value)?[start..start + count].into())
            }
            (Op::InsertValue, [aggregate, member, indices @ ..]) => {
                let (start, member) =
                    (self.member_start(aggregate.ty, indices)?, self.value(member.value)?);
                let mut slots = self.value(aggregate.value)?;
                slots[start..start + member.len()].copy_from_slice(&member);
                Ok(slots)
            }
            (Op::Gep(element, _), [pointer, indices @ ..]) => {
                self.element_pointer(element, *pointer, indices, ty)
            }
            (Op::Alloca(element, align), _) => {
                let count = match operands {
                    [count] => self.scalar(count.value)?,
                    _ => self.number(1),
                };
                self.alloca(element, align.bytes(), count, ty)
            }
            (Op::Fence(ordering, scope), _) => {
                let level = self.module.sync_scope(scope).map_or(Level::System, |it| it.level);
                Ok(self.fence(ordering, level))
            }
            _ => Err(Reason::Unsupported("this instruction")),
        }
    }

    pub(super) fn float_kind(&mut self, ty: TypeId) -> Emitted<FloatKind> {
        match self.element(ty)?.class {
            Class::Float(kind) => Ok(kind),
            _ => Err(MALFORMED),
        }
    }

    /// Calls `each` with the shape of the result's element, and that element of each operand. An
    /// operand that is no vector serves for all.
    pub(super) fn each_element(
        &mut self,
        operands: &[Operand],
        ty: TypeId,
        mut each: impl FnMut(&mut Self, &[Part], &[&[Slot]]) -> Emitted,
    ) -> Emitted {
        let types = &self.module.types;
        let (count, parts) =
            (types.vector_len(ty).unwrap_or(1) as usize, self.shape(types.scalar(ty))?);
        let values = operands.iter().map(|it| self.value(it.value)).collect::<Emitted<Vec<_>>>()?;
        let fits = |it: &Operand| types.vector_len(it.ty).is_none_or(|len| len as usize == count);
        if !operands.iter().all(fits) || values.iter().any(Slots::is_empty) {
            return Err(MALFORMED);
        }
        let mut results = Slots::new();
        for index in 0..count {
            let elements = operands.iter().zip(&values).map(|(operand, slots)| {
                match types.vector_len(operand.ty) {
                    Some(_) => &slots[index * slots.len() / count..][..slots.len() / count],
                    None => &slots[..],
                }
            });
            results.extend(each(self, &parts, &elements.collect::<Vec<_>>())?);
        }
        Ok(results)
    }

    /// The same where every element is one row.
    pub(super) fn each_scalar(
        &mut self,
        operands: &[Operand],
        ty: TypeId,
        mut each: impl FnMut(&mut Self, &[Slot]) -> Slot,
    ) -> Emitted {
        for ty in operands.iter().map(|operand| operand.ty).chain([ty]) {
            self.element(ty)?;
        }
        self.each_element(operands, ty, |this, _, values| {
            Ok(smallvec![each(this, &values.concat())])
        })
    }

    pub(super) fn elementwise(&mut self, op: Pure, operands: &[Operand], ty: TypeId) -> Emitted {
        if !(1..=4).contains(&operands.len()) {
            return Err(MALFORMED);
        }
        self.each_scalar(operands, ty, |this, slots| this.pure(op, slots))
    }

    fn integer_operation(&mut self, op: BinOp, parts: &[Part], a: &[Slot], b: &[Slot]) -> Emitted {
        let bits = parts.iter().map(|part| part.bits).sum();
        let count = self.number_in(b[0]).map(|count| count.min(u64::from(bits)) as i64);
        Ok(match (op, count) {
            _ if parts.len() == 1 => smallvec![self.binary(op, bits, a[0], b[0])],
            (BinOp::And | BinOp::Or | BinOp::Xor, _) => {
                a.iter().zip(b).map(|(&a, &b)| self.binary(op, 64, a, b)).collect()
            }
            (BinOp::Shl, Some(count)) => self.repack(a, parts, parts, -count),
            (BinOp::LShr, Some(count)) => self.repack(a, parts, parts, count),
            _ if parts.len() == 2 => [false, true]
                .map(|high| self.pure(Pure::Wide { op, bits, high }, &[a, b].concat()))[..]
                .into(),
            _ => return Err(Reason::Unsupported("arithmetic on over 128 bits")),
        })
    }

    pub(super) fn compare(
        &mut self,
        predicate: IntPredicate,
        operands: &[Operand],
        ty: TypeId,
    ) -> Emitted {
        use IntPredicate::*;
        let parts = self.shape(self.module.types.scalar(operands[0].ty))?;
        let unsigned = [(Sgt, Ugt), (Sge, Uge), (Slt, Ult), (Sle, Ule)]
            .into_iter()
            .find(|it| it.0 == predicate);
        self.each_element(operands, ty, |this, _, values| {
            let mut result = None;
            for (n, part) in parts.iter().enumerate() {
                let pair = [0, 1].map(|side| this.without_tag(values[side][n], *part));
                let predicate =
                    unsigned.filter(|_| n + 1 < parts.len()).map_or(predicate, |it| it.1);
                let here = this.pure(Pure::Compare(predicate, part.bits), &pair);
                // Lower rows decide only where the higher ones are equal.
                result = Some(result.map_or(here, |below| {
                    let is_equal = this.pure(Pure::Compare(Eq, part.bits), &pair);
                    this.pure(Pure::Select, &[is_equal, below, here])
                }));
            }
            Ok(result.into_iter().collect())
        })
    }

    fn without_tag(&mut self, slot: Slot, part: Part) -> Slot {
        match part.class {
            Class::Pointer(AddrSpace::LOCAL | AddrSpace::FLAT) => {
                self.with_number(BinOp::And, 64, slot, !TAG_BITS)
            }
            _ => slot,
        }
    }
}
