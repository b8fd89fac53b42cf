//! The instructions that neither call, branch nor access memory. Constant expressions are among them.

use smallvec::smallvec;

use super::emit::MALFORMED;
use super::{Emitter, Operand, Outcome};
use crate::analysis::offsets::Offset;
use crate::ir::{AddrSpace, BinOp, CastOp, FloatKind, Op, Ordering, Predicate, Type, TypeId};
use crate::run::code::{Slot, Slots, Sync};
use crate::run::compute::Pure;
use crate::run::compute::float::FloatFn;
use crate::run::event::Owner;
use crate::run::pointer::{TAG_BITS, into_variable};
use crate::run::reason::Reason;
use crate::run::shape::{BUFFER_POINTER, Class, Part};

impl Emitter<'_> {
    pub(super) fn operation(&mut self, op: Op, operands: &[Operand], ty: TypeId) -> Outcome {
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
            (Op::ShuffleVector, &[first, second, mask]) => {
                let width = self.shape(self.module.types.scalar(ty))?.len();
                let both = [self.value(first.value)?, self.value(second.value)?].concat();
                let mask = self.value(mask.value)?;
                let chosen = |slot| both.chunks(width).nth(self.number_in(slot)? as usize);
                let chosen: Option<Vec<_>> = mask.into_iter().map(chosen).collect();
                Ok(chosen.ok_or(MALFORMED)?.concat().into())
            }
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
                let scope = self.module.scope_name(scope);
                let stays_in_wave =
                    scope.starts_with("wavefront") || scope.starts_with("singlethread");
                Ok(self.sync(match ordering {
                    _ if stays_in_wave => &[],
                    Ordering::Acquire => &[Sync::Fence],
                    _ => &[Sync::Release],
                }))
            }
            _ => Err(Reason::Unsupported("this instruction")),
        }
    }

    pub(super) fn float_kind(&mut self, ty: TypeId) -> Outcome<FloatKind> {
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
        mut each: impl FnMut(&mut Self, &[Part], &[&[Slot]]) -> Outcome,
    ) -> Outcome {
        let types = &self.module.types;
        let (count, parts) =
            (types.vector_len(ty).unwrap_or(1) as usize, self.shape(types.scalar(ty))?);
        let values = operands.iter().map(|it| self.value(it.value)).collect::<Outcome<Vec<_>>>()?;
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
    ) -> Outcome {
        for ty in operands.iter().map(|operand| operand.ty).chain([ty]) {
            self.element(ty)?;
        }
        self.each_element(operands, ty, |this, _, values| {
            Ok(smallvec![each(this, &values.concat())])
        })
    }

    pub(super) fn elementwise(&mut self, op: Pure, operands: &[Operand], ty: TypeId) -> Outcome {
        if !(1..=4).contains(&operands.len()) {
            return Err(MALFORMED);
        }
        self.each_scalar(operands, ty, |this, slots| this.pure(op, slots))
    }

    fn integer_operation(&mut self, op: BinOp, parts: &[Part], a: &[Slot], b: &[Slot]) -> Outcome {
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
        predicate: Predicate,
        operands: &[Operand],
        ty: TypeId,
    ) -> Outcome {
        use Predicate::*;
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

    pub(super) fn cast(&mut self, cast: CastOp, from: Operand, ty: TypeId) -> Outcome {
        let types = &self.module.types;
        let is_signed = matches!(cast, CastOp::FpToSi | CastOp::SiToFp);
        let op = match cast {
            CastOp::BitCast => {
                let (slots, from, to) =
                    (self.value(from.value)?, self.shape(from.ty)?, self.shape(ty)?);
                return Ok(self.repack(&slots, &from, &to, 0));
            }
            CastOp::FpTrunc | CastOp::FpExt => {
                Pure::FloatToFloat { from: self.float_kind(from.ty)?, to: self.float_kind(ty)? }
            }
            CastOp::FpToUi | CastOp::FpToSi => Pure::FloatToInt {
                from: self.float_kind(from.ty)?,
                is_signed,
                bits: self.element(ty)?.bits,
            },
            CastOp::UiToFp | CastOp::SiToFp => Pure::IntToFloat {
                is_signed,
                bits: self.element(from.ty)?.bits,
                to: self.float_kind(ty)?,
            },
            CastOp::AddrSpaceCast => {
                let spaces =
                    types.address_space(from.ty).zip(types.address_space(ty)).ok_or(MALFORMED)?;
                return self.each_element(&[from], ty, |this, to, values| {
                    this.change_space(values[0], spaces, to)
                });
            }
            _ => {
                let source = self.shape(types.scalar(from.ty))?;
                return self.each_element(&[from], ty, |this, to, values| {
                    Ok(this.resize(values[0], &source, to, cast == CastOp::SExt))
                });
            }
        };
        self.elementwise(op, &[from], ty)
    }

    fn resize(&mut self, slots: &[Slot], from: &[Part], to: &[Part], is_signed: bool) -> Slots {
        let (mut slots, top) = (Slots::from(slots), from.len() - 1);
        if from[0].class == Class::Pointer(AddrSpace::LOCAL) {
            slots[0] = self.truncate(slots[0], from[0].bits);
        }
        if !is_signed {
            return self.repack(&slots, from, to, 0);
        }
        slots[top] =
            self.pure(Pure::SignExtend { from: from[top].bits, to: to[top].bits }, &[slots[top]]);
        for part in &to[from.len()..] {
            let sign = self.with_number(BinOp::AShr, 64, slots[top], 63);
            slots.push(self.truncate(sign, part.bits));
        }
        slots
    }

    fn change_space(
        &mut self,
        slots: &[Slot],
        spaces: (AddrSpace, AddrSpace),
        to: &[Part],
    ) -> Outcome {
        Ok(match (spaces, slots, to) {
            ((from @ (AddrSpace::LOCAL | AddrSpace::PRIVATE), _), [_], [_]) => {
                smallvec![self.pure(Pure::ToFlat(from), slots)]
            }
            ((_, AddrSpace::LOCAL | AddrSpace::PRIVATE), [_], [_]) => {
                smallvec![self.pure(Pure::FromFlat, slots)]
            }
            (_, [_], [Part { bits: 64, .. }]) => slots.into(),
            ((_, BUFFER_POINTER), &[low, high], [_, _, _]) => smallvec![low, high, self.number(0)],
            _ => return Err(Reason::Unsupported("a cast between these address spaces")),
        })
    }

    fn is_index(&mut self, index: Slot, number: usize) -> Slot {
        let number = self.number(number as u64);
        self.pure(Pure::Compare(Predicate::Eq, 64), &[index, number])
    }

    pub(super) fn choose(
        &mut self,
        index: Slot,
        number: usize,
        if_so: &[Slot],
        otherwise: &[Slot],
    ) -> Slots {
        match self.number_in(index) {
            Some(index) => if index == number as u64 { if_so } else { otherwise }.into(),
            None => {
                let is_it = self.is_index(index, number);
                if_so
                    .iter()
                    .zip(otherwise)
                    .map(|(&a, &b)| self.pure(Pure::Select, &[is_it, a, b]))
                    .collect()
            }
        }
    }

    fn extract_element(&mut self, vector: Operand, index: Operand, ty: TypeId) -> Outcome {
        let (slots, index, width) =
            (self.value(vector.value)?, self.scalar(index.value)?, self.shape(ty)?.len());
        let others = slots.chunks(width).enumerate().skip(1);
        Ok(others.fold(slots[..width].into(), |chosen: Slots, (n, element)| {
            self.choose(index, n, element, &chosen)
        }))
    }

    fn insert_element(&mut self, vector: Operand, element: Operand, index: Operand) -> Outcome {
        let (slots, new, index) =
            (self.value(vector.value)?, self.value(element.value)?, self.scalar(index.value)?);
        Ok(slots
            .chunks(new.len())
            .enumerate()
            .flat_map(|(n, old)| self.choose(index, n, &new, old))
            .collect())
    }

    /// How many rows come before the member that `indices` name.
    fn member_start(&mut self, mut ty: TypeId, indices: &[Operand]) -> Outcome<usize> {
        let (types, mut start) = (&self.module.types, 0);
        for index in indices {
            let index = self.immediate(index.value)?;
            let member = types.member(ty, index).ok_or(MALFORMED)?;
            start += match types.structure(ty) {
                Type::Struct { fields, .. } => {
                    let before =
                        fields[..index as usize].iter().map(|&field| Ok(self.shape(field)?.len()));
                    before.sum::<Outcome<usize>>()?
                }
                _ => self.shape(member)?.len() * index as usize,
            };
            ty = member;
        }
        Ok(start)
    }

    fn element_pointer(
        &mut self,
        element: TypeId,
        pointer: Operand,
        indices: &[Operand],
        ty: TypeId,
    ) -> Outcome {
        let offset = Offset::of_gep(self.module, element, indices.iter().map(|index| index.value));
        let (mut operands, mut terms) = (vec![pointer], Vec::new());
        let member = self.start_in_member(element, pointer, indices);
        for &(value, scale) in &offset.terms {
            let index = indices.iter().find(|index| index.value == value).ok_or(MALFORMED)?;
            terms.push((scale, self.element(index.ty)?.bits));
            operands.push(*index);
        }
        self.each_element(&operands, ty, |this, parts, values| {
            // In a buffer's pointer, only the last row moves.
            let (mut slots, last) = (Slots::from(values[0]), parts.len() - 1);
            let bits = parts[last].bits;
            slots[last] = member.unwrap_or(slots[last]);
            for (&(scale, index_bits), index) in terms.iter().zip(&values[1..]) {
                slots[last] =
                    this.pure(Pure::Offset { scale, index_bits, bits }, &[slots[last], index[0]]);
            }
            slots[last] = this.advance(slots[last], offset.constant, bits);
            Ok(slots)
        })
    }

    /// Where a `getelementptr` picks a field of a lowered struct: its base, as a pointer from that field.
    fn start_in_member(
        &mut self,
        element: TypeId,
        pointer: Operand,
        indices: &[Operand],
    ) -> Option<Slot> {
        let (module, variables) = (self.module, self.image.launch.variables);
        let global = module.consts.global(pointer.value.as_const()?)?;
        let field = module.consts.int(indices.get(1)?.value.as_const()?)? as u32;
        let position = variables
            .iter()
            .position(|it| (it.owner, it.member) == (Owner::Global(global), Some(field)))?;
        let base = into_variable(self.image.address(global)? as u32, position);
        (module.globals[global].value_ty == element).then(|| self.number(base))
    }

    /// A pointer of `bits` bits, moved by a number of bytes.
    pub(super) fn advance(&mut self, pointer: Slot, bytes: u64, bits: u32) -> Slot {
        if bytes == 0 {
            return pointer;
        }
        let bytes = self.number(bytes);
        self.pure(Pure::Offset { scale: 1, index_bits: 64, bits }, &[pointer, bytes])
    }
}
