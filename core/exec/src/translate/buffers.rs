//! Buffer instructions, loads straight into LDS, and transposing reads.
//!
//! A descriptor is two rows: the base address with the stride above it, then the size with the
//! flags above it. Swizzling and format conversion are not modelled.

use std::rc::Rc;

use smallvec::smallvec;

use super::calls::Call;
use super::emit::MALFORMED;
use super::memory::Target;
use super::{Emitter, Operand, Outcome};
use crate::code::{Action, Mode, Slot, Slots};
use crate::compute::Pure;
use crate::compute::integer::IntFn;
use crate::exchange::Exchange;
use crate::reason::Reason;
use crate::shape::{Class, Part, words};
use crate::value::{ones, row, signed};
use ldscope_ir::{AddrSpace, BinOp, Predicate, RmwOp};

const ADDRESS_BITS: u32 = 48;

impl Emitter<'_> {
    pub(super) fn make_buffer(&mut self, call: &Call) -> Outcome {
        let [base, stride, size, flags] = self.scalars(call.args)?;
        let (base, size) = (self.truncate(base, ADDRESS_BITS), self.truncate(size, 32));
        let mut join = |low, high, at| {
            let high = self.with_number(BinOp::Shl, 64, high, at);
            self.binary(BinOp::Or, 64, low, high)
        };
        let mut slots: Slots =
            smallvec![join(base, stride, ADDRESS_BITS.into()), join(size, flags, 32)];
        slots.resize(self.shape(call.ty)?.len(), self.number(0));
        Ok(slots)
    }

    pub(super) fn in_buffer(&mut self, [low, high]: [Slot; 2], offset: Slot) -> Target {
        let (base, size) = (self.truncate(low, ADDRESS_BITS), self.truncate(high, 32));
        let left = IntFn::Saturating { op: BinOp::Sub, is_signed: false };
        let room = self.pure(Pure::Int(left, 32), &[size, offset]);
        Target {
            room: Some(room),
            ..Target::plain(AddrSpace::GLOBAL, self.binary(BinOp::Add, 64, base, offset))
        }
    }

    /// `offsets` start with the index if the buffer is structured. `extra` counts as the lane's own.
    fn buffer_target(
        &mut self,
        call: &Call,
        descriptor: Operand,
        offsets: &[Operand],
        extra: u64,
    ) -> Outcome<Target> {
        let (slots, parts) = (self.value(descriptor.value)?, self.shape(descriptor.ty)?);
        let rows = self.repack(&slots, &parts, &words(128).collect::<Vec<_>>(), 0);
        let is_structured = call.has_word("struct");
        let [offset, scalar_offset] =
            self.scalars(offsets.get(usize::from(is_structured)..).ok_or(MALFORMED)?)?;
        let offset = self.with_number(BinOp::Add, 32, offset, extra);
        let mut target = self.in_buffer([rows[0], rows[1]], offset);
        target.address = self.binary(BinOp::Add, 64, target.address, scalar_offset);
        if is_structured {
            let ([index], records) = (self.scalars(offsets)?, self.truncate(rows[1], 32));
            let stride =
                self.pure(Pure::Field { right: ADDRESS_BITS, left: 0, mask: ones(14) }, &rows[..1]);
            let start = self.binary(BinOp::Mul, 64, index, stride);
            let is_in_range = self.pure(Pure::Compare(Predicate::Ult, 32), &[index, records]);
            target.address = self.binary(BinOp::Add, 64, target.address, start);
            target.room = Some(self.with_number(BinOp::Shl, 32, is_in_range, 31));
        }
        Ok(target)
    }

    pub(super) fn buffer_load(&mut self, call: &Call) -> Outcome {
        match call.args {
            _ if call.has_word("format") => self.unknown(call.ty, &[]),
            [descriptor, offsets @ ..] => {
                let target = self.buffer_target(call, *descriptor, offsets, 0)?;
                self.load(&target, call.ty)
            }
            _ => Err(MALFORMED),
        }
    }

    pub(super) fn buffer_store(&mut self, call: &Call) -> Outcome {
        match call.args {
            [value, descriptor, offsets @ ..] if !call.has_word("format") => {
                let target = self.buffer_target(call, *descriptor, offsets, 0)?;
                self.store(&target, *value)
            }
            _ => Err(call.unsupported()),
        }
    }

    pub(super) fn buffer_atomic(&mut self, call: &Call) -> Outcome {
        let op = match call.words().skip_while(|&word| word != "atomic").nth(1).unwrap_or("") {
            "cmpswap" => None,
            "swap" => Some(RmwOp::Xchg),
            "smin" => Some(RmwOp::Min),
            "smax" => Some(RmwOp::Max),
            "inc" => Some(RmwOp::UIncWrap),
            "dec" => Some(RmwOp::UDecWrap),
            "cond" => Some(RmwOp::USubCond),
            "sub" if call.has_word("clamp") => Some(RmwOp::USubSat),
            word => Some(RmwOp::from_keyword(word).ok_or(call.unsupported())?),
        };
        let (values, descriptor, offsets) = match (op, call.args) {
            (None, [new, expected, descriptor, offsets @ ..]) => {
                (vec![*expected, *new], descriptor, offsets)
            }
            (Some(_), [value, descriptor, offsets @ ..]) => (vec![*value], descriptor, offsets),
            _ => return Err(MALFORMED),
        };
        let target = self.buffer_target(call, *descriptor, offsets, 0)?;
        self.update(&target.atomic(), op, &values)
    }

    pub(super) fn buffer_load_to_lds(&mut self, call: &Call) -> Outcome {
        let [descriptor, lds, size, offsets @ .., extra, _] = call.args else {
            return Err(MALFORMED);
        };
        let extra = self.immediate(extra.value)?;
        let source = self.buffer_target(call, *descriptor, offsets, extra)?;
        self.load_to_lds(&source, *lds, *size, extra)
    }

    pub(super) fn global_load_to_lds(&mut self, call: &Call) -> Outcome {
        let [pointer, lds, size, extra, ..] = *call.args else {
            return Err(MALFORMED);
        };
        let (source, extra) = self.global_source(pointer, extra)?;
        self.load_to_lds(&source, lds, size, extra)
    }

    /// Where a load into LDS reads, and the signed offset that it adds to both of its addresses.
    fn global_source(&mut self, pointer: Operand, extra: Operand) -> Outcome<(Target, u64)> {
        let (source, extra) =
            (self.target(pointer)?, signed(self.immediate(extra.value)?, 32) as u64);
        Ok((Target { address: self.advance(source.address, extra, 64), ..source }, extra))
    }

    /// The lanes write side by side from the first one's address, at least four bytes each.
    fn load_to_lds(&mut self, source: &Target, lds: Operand, size: Operand, extra: u64) -> Outcome {
        let (size, base) = (self.immediate(size.value)?, self.scalar(lds.value)?);
        if ![1, 2, 4, 12, 16].contains(&size) {
            return Err(MALFORMED);
        }
        let base = self.step(Action::Exchange(Exchange::FirstLane), &[base, base], 1)[0];
        let stride = size.max(4).next_power_of_two();
        let offsets = self.constant_row(row(|lane| extra.wrapping_add(lane as u64 * stride)));
        let address =
            self.pure(Pure::Offset { scale: 1, index_bits: 64, bits: 32 }, &[base, offsets]);
        Ok(self.copy_to_lds(source, address, size as u32, size.max(4) as u32))
    }

    /// The form of gfx1250, in which each lane has its own LDS address.
    pub(super) fn async_load_to_lds(&mut self, call: &Call) -> Outcome {
        let [pointer, lds, extra, ..] = *call.args else {
            return Err(MALFORMED);
        };
        let sizes = [("b8", 1), ("b32", 4), ("b64", 8), ("b128", 16)];
        let (_, size) = sizes.into_iter().find(|(word, _)| call.has_word(word)).ok_or(MALFORMED)?;
        let (source, extra) = self.global_source(pointer, extra)?;
        let address = self.scalar(lds.value)?;
        let address = self.advance(address, extra, 32);
        Ok(self.copy_to_lds(&source, address, size, size))
    }

    fn copy_to_lds(&mut self, source: &Target, address: Slot, read: u32, written: u32) -> Slots {
        let dwords = |bytes: u32| -> Rc<[Part]> {
            (0..bytes)
                .step_by(4)
                .map(|offset| Part { class: Class::Int, bits: bytes.min(4) * 8, offset })
                .collect()
        };
        let slots = self.load_parts(source, dwords(read));
        let target = Target { mode: Mode::Direct, ..Target::plain(AddrSpace::LOCAL, address) };
        self.store_parts(&target, dwords(written), &slots)
    }

    /// gfx950's 8-byte forms are computed. The others read as they do, and give unknown values.
    pub(super) fn transposing_read(&mut self, call: &Call) -> Outcome {
        let target = self.target(*call.args.first().ok_or(MALFORMED)?)?;
        let (slots, parts) = (self.load(&target, call.ty)?, self.shape(call.ty)?);
        let widths = [("tr16", 16), ("tr8", 8), ("tr4", 4)];
        let Some((_, bits)) =
            widths.into_iter().find(|(word, _)| call.has_word(word) && call.has_word("read"))
        else {
            return self.unknown(call.ty, &slots);
        };
        if parts.iter().map(|part| part.bits).sum::<u32>() != 64 {
            return Err(Reason::Unsupported("a transposing read of this type"));
        }
        let shape = vec![Part { class: Class::Int, bits, offset: 0 }; 64 / bits as usize];
        let elements = self.repack(&slots, &parts, &shape, 0);
        let transposed = self.step(Action::Transpose, &elements, elements.len());
        Ok(self.repack(&transposed, &shape, &parts, 0))
    }
}
