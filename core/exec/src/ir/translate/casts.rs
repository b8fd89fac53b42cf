//! The casts: between widths, between integers and floats, and between address spaces.

use smallvec::smallvec;

use super::emit::MALFORMED;
use super::{Emitted, Emitter, Operand};
use crate::ir::code::{Slot, Slots};
use crate::ir::parts::{Class, Part};
use crate::ir::pure::Pure;
use ldscope_ir::{AddrSpace, BinOp, CastOp, TypeId};
use ldscope_sim::Reason;

impl Emitter<'_> {
    pub(super) fn cast(&mut self, cast: CastOp, from: Operand, ty: TypeId) -> Emitted {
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
    ) -> Emitted {
        Ok(match (spaces, slots, to) {
            ((from @ (AddrSpace::LOCAL | AddrSpace::PRIVATE), _), [_], [_]) => {
                smallvec![self.pure(Pure::ToFlat(from), slots)]
            }
            ((_, AddrSpace::LOCAL | AddrSpace::PRIVATE), [_], [_]) => {
                smallvec![self.pure(Pure::FromFlat, slots)]
            }
            (_, [_], [Part { bits: 64, .. }]) => slots.into(),
            ((_, AddrSpace::BUFFER), &[low, high], [_, _, _]) => {
                smallvec![low, high, self.number(0)]
            }
            _ => return Err(Reason::Unsupported("a cast between these address spaces")),
        })
    }
}
