//! Picks the members of vectors and aggregates, and computes their addresses.

use super::emit::MALFORMED;
use super::{Emitted, Emitter, Operand};
use crate::frame::Owner;
use crate::ir::code::{Slot, Slots};
use crate::ir::pure::Pure;
use ldscope_ir::analysis::offsets::Offset;
use ldscope_ir::{IntPredicate, Type, TypeId};
use ldscope_sim::pointer::into_variable;

impl Emitter<'_> {
    /// `if_so` in the lanes where `index` is `number`.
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
                let number = self.number(number as u64);
                let is_it = self.pure(Pure::Compare(IntPredicate::Eq, 64), &[index, number]);
                if_so
                    .iter()
                    .zip(otherwise)
                    .map(|(&a, &b)| self.pure(Pure::Select, &[is_it, a, b]))
                    .collect()
            }
        }
    }

    pub(super) fn extract_element(
        &mut self,
        vector: Operand,
        index: Operand,
        ty: TypeId,
    ) -> Emitted {
        let (slots, index, width) =
            (self.value(vector.value)?, self.scalar(index.value)?, self.shape(ty)?.len());
        let others = slots.chunks(width).enumerate().skip(1);
        Ok(others.fold(slots[..width].into(), |chosen: Slots, (n, element)| {
            self.choose(index, n, element, &chosen)
        }))
    }

    pub(super) fn insert_element(
        &mut self,
        vector: Operand,
        element: Operand,
        index: Operand,
    ) -> Emitted {
        let (slots, new, index) =
            (self.value(vector.value)?, self.value(element.value)?, self.scalar(index.value)?);
        Ok(slots
            .chunks(new.len())
            .enumerate()
            .flat_map(|(n, old)| self.choose(index, n, &new, old))
            .collect())
    }

    pub(super) fn shuffle(
        &mut self,
        [first, second]: [Operand; 2],
        mask: Operand,
        ty: TypeId,
    ) -> Emitted {
        let width = self.shape(self.module.types.scalar(ty))?.len();
        let both = [self.value(first.value)?, self.value(second.value)?].concat();
        let mask = self.value(mask.value)?;
        let chosen = |slot| both.chunks(width).nth(self.number_in(slot)? as usize);
        let chosen: Option<Vec<_>> = mask.into_iter().map(chosen).collect();
        Ok(chosen.ok_or(MALFORMED)?.concat().into())
    }

    /// How many rows come before the member that `indices` name.
    pub(super) fn member_start(&mut self, mut ty: TypeId, indices: &[Operand]) -> Emitted<usize> {
        let (types, mut start) = (&self.module.types, 0);
        for index in indices {
            let index = self.immediate(index.value)?;
            let member = types.member(ty, index).ok_or(MALFORMED)?;
            start += match types.structure(ty) {
                Type::Struct { fields, .. } => {
                    let before =
                        fields[..index as usize].iter().map(|&field| Ok(self.shape(field)?.len()));
                    before.sum::<Emitted<usize>>()?
                }
                _ => self.shape(member)?.len() * index as usize,
            };
            ty = member;
        }
        Ok(start)
    }

    pub(super) fn element_pointer(
        &mut self,
        element: TypeId,
        pointer: Operand,
        indices: &[Operand],
        ty: TypeId,
    ) -> Emitted {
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
        let (module, frame) = (self.module, self.image.launch.frame);
        let global = module.consts.global(pointer.value.as_const()?)?;
        let field = module.consts.int(indices.get(1)?.value.as_const()?)? as u32;
        let position = frame.position(Owner::Member(global, field))?;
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
