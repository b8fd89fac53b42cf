//! Buffer instructions and transposing reads.
//!
//! A descriptor is two rows, laid out as the GPU's [`BufferLayout`] says. Swizzling and format
//! conversion are not modelled.

use super::calls::Call;
use super::emit::MALFORMED;
use super::memory::Accessed;
use super::{Emitted, Emitter, Operand};
use crate::ir::code::{Action, Slot, Slots};
use crate::ir::parts::{Class, Part, words};
use crate::ir::pure::Pure;
use ldscope_gpu::dialect::{BufferLayout, Field};
use ldscope_ir::{AddrSpace, Addressing, BinOp, BufferOp, IntPredicate, RmwOp};
use ldscope_sim::Reason;
use ldscope_sim::compute::integer::{IntFn, IntOp};

/// Room for an access at any offset.
const ENDLESS: u64 = 1 << 48;

impl Emitter<'_> {
    fn buffer_layout(&self) -> BufferLayout {
        *self.image.kernel.gpu.dialect.buffers
    }

    pub(super) fn make_buffer(&mut self, call: &Call) -> Emitted {
        let (BufferLayout { base, stride, size, flags, .. }, zero) =
            (self.buffer_layout(), self.number(0));
        let mut rows = [zero; 2];
        for (value, Field { at, bits }) in
            self.scalars::<4>(call.args)?.into_iter().zip([base, stride, size, flags])
        {
            let value = self.truncate(value, bits);
            let mut add = |row: usize, shift, by: u32| {
                let placed = self.with_number(shift, 64, value, by.into());
                rows[row] = self.binary(BinOp::Or, 64, placed, rows[row]);
            };
            add(at as usize / 64, BinOp::Shl, at % 64);
            if at < 64 && at + bits > 64 {
                add(1, BinOp::LShr, 64 - at);
            }
        }
        let mut slots = Slots::from_slice(&rows);
        slots.resize(self.shape(call.ty)?.len(), zero);
        Ok(slots)
    }

    fn field(&mut self, descriptor: [Slot; 2], Field { at, bits }: Field) -> Slot {
        let (rows, field): (Vec<_>, Vec<_>) = (words(128).collect(), words(bits).collect());
        self.repack(&descriptor, &rows, &field, at.into())[0]
    }

    /// The buffer's size, which counts only as zero or not where the check's mode is one of these.
    fn checked_size(&mut self, descriptor: [Slot; 2], unchecked_modes: &[usize]) -> Slot {
        let layout = self.buffer_layout();
        let size = self.field(descriptor, layout.size);
        let Some(mode) = layout.check_mode.map(|mode| self.field(descriptor, mode)) else {
            return size;
        };
        let endless = self.number(ENDLESS);
        let unchecked = self.choose(size, 0, &[size], &[endless]);
        unchecked_modes.iter().fold(size, |size, &it| self.choose(mode, it, &unchecked, &[size])[0])
    }

    /// An access by offset alone. Its index is 0, so a check of the index passes too.
    pub(super) fn in_buffer(&mut self, descriptor: [Slot; 2], offset: Slot) -> Accessed {
        let base = self.field(descriptor, self.buffer_layout().base);
        let size =
            self.checked_size(descriptor, &[BufferLayout::CHECKS_INDEX, BufferLayout::UNCHECKED]);
        let left = IntFn::Saturating { op: IntOp::Sub, is_signed: false };
        let room = self.pure(Pure::Int(left, 64), &[size, offset]);
        Accessed {
            room: Some(room),
            ..Accessed::plain(AddrSpace::GLOBAL, self.binary(BinOp::Add, 64, base, offset))
        }
    }

    /// `operands` are the descriptor, the index if there is one, and the lane's and the scalar
    /// offset. `extra` counts as the lane's own.
    fn buffer_target(
        &mut self,
        by: Addressing,
        operands: &[Operand],
        extra: u64,
    ) -> Emitted<Accessed> {
        let (descriptor, index, offsets) = match (by, operands) {
            (Addressing::Raw, [descriptor, offsets @ ..]) => (descriptor, None, offsets),
            (_, [descriptor, index, offsets @ ..]) => {
                (descriptor, Some(self.scalar(index.value)?), offsets)
            }
            _ => return Err(MALFORMED),
        };
        let (slots, parts) = (self.value(descriptor.value)?, self.shape(descriptor.ty)?);
        let rows = self.repack(&slots, &parts, &words(128).collect::<Vec<_>>(), 0);
        let (descriptor, [offset, scalar_offset]) = ([rows[0], rows[1]], self.scalars(offsets)?);
        // The hardware checks the scalar offset too, though LLVM's comments say otherwise.
        let offset = self.with_number(BinOp::Add, 32, offset, extra);
        let offset = self.binary(BinOp::Add, 64, offset, scalar_offset);
        let mut target = self.in_buffer(descriptor, offset);
        if let Some(index) = index {
            let records = self.checked_size(descriptor, &[BufferLayout::UNCHECKED]);
            let stride = Field { bits: BufferLayout::STRIDE_BITS, ..self.buffer_layout().stride };
            let stride = self.field(descriptor, stride);
            let start = self.binary(BinOp::Mul, 64, index, stride);
            let is_in_range = self.pure(Pure::Compare(IntPredicate::Ult, 64), &[index, records]);
            target.address = self.binary(BinOp::Add, 64, target.address, start);
            target.room = Some(self.with_number(BinOp::Shl, 32, is_in_range, 31));
        }
        Ok(target)
    }

    pub(super) fn buffer_access(&mut self, by: Addressing, op: BufferOp, call: &Call) -> Emitted {
        match (op, call.args) {
            (BufferOp::Load, operands) => {
                let target = self.buffer_target(by, operands, 0)?;
                self.load(&target, call.ty)
            }
            (BufferOp::Store, [value, operands @ ..]) => {
                let target = self.buffer_target(by, operands, 0)?;
                self.store(&target, *value)
            }
            (BufferOp::LoadToLds(tracking), [descriptor, lds, size, offsets @ .., extra, _]) => {
                let extra = self.immediate(extra.value)?;
                let source = self.buffer_target(by, &[&[*descriptor], offsets].concat(), extra)?;
                self.load_to_lds(tracking, source, [*lds, *size], extra)
            }
            (BufferOp::LoadFormat, _) => self.unknown(call.ty, &[]),
            (BufferOp::StoreFormat, _) => Err(call.unsupported()),
            _ => Err(MALFORMED),
        }
    }

    pub(super) fn buffer_atomic(
        &mut self,
        by: Addressing,
        op: Option<RmwOp>,
        call: &Call,
    ) -> Emitted {
        let (values, operands) = match (op, call.args) {
            (None, [new, expected, operands @ ..]) => (vec![*expected, *new], operands),
            (Some(_), [value, operands @ ..]) => (vec![*value], operands),
            _ => return Err(MALFORMED),
        };
        let target = self.buffer_target(by, operands, 0)?;
        self.update(&target.atomic(), op, &values)
    }

    /// One of gfx950's 8-byte forms, with elements of `bits`.
    pub(super) fn transposing_read(&mut self, bits: u32, call: &Call) -> Emitted {
        let target = self.target(*call.args.first().ok_or(MALFORMED)?)?;
        let (slots, parts) = (self.load(&target, call.ty)?, self.shape(call.ty)?);
        if parts.iter().map(|part| part.bits).sum::<u32>() != 64 {
            return Err(Reason::Unsupported("a transposing read of this type"));
        }
        let shape = vec![Part { class: Class::Int, bits, offset: 0 }; 64 / bits as usize];
        let elements = self.repack(&slots, &parts, &shape, 0);
        let transposed = self.step(Action::Transpose, &elements, elements.len());
        Ok(self.repack(&transposed, &shape, &parts, 0))
    }
}
