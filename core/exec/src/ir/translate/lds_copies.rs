//! Copies straight between global memory and LDS.

use std::rc::Rc;

use super::calls::Call;
use super::emit::MALFORMED;
use super::memory::Accessed;
use super::{Emitted, Emitter, Operand};
use crate::ir::code::{Action, CopyKind, Mode, Slot, Slots};
use crate::ir::parts::{Class, Part};
use crate::ir::pure::Pure;
use ldscope_ir::{AddrSpace, Tracking};
use ldscope_sim::exchange::Exchange;
use ldscope_sim::lanes::{row, signed};
use ldscope_sim::tensor::{DESCRIPTOR_WORDS, Direction};

impl Emitter<'_> {
    pub(super) fn global_load_to_lds(&mut self, tracking: Tracking, call: &Call) -> Emitted {
        let [pointer, lds, size, extra, ..] = *call.args else {
            return Err(MALFORMED);
        };
        let (source, extra) = self.global_side(pointer, extra)?;
        self.load_to_lds(tracking, source, [lds, size], extra)
    }

    /// A copy's place in global memory, and the signed offset that it adds to both of its addresses.
    fn global_side(&mut self, pointer: Operand, extra: Operand) -> Emitted<(Accessed, u64)> {
        let (side, extra) =
            (self.target(pointer)?, signed(self.immediate(extra.value)?, 32) as u64);
        Ok((Accessed { address: self.advance(side.address, extra, 64), ..side }, extra))
    }

    /// The lanes write side by side from the first one's address, at least four bytes each.
    pub(super) fn load_to_lds(
        &mut self,
        tracking: Tracking,
        source: Accessed,
        [lds, size]: [Operand; 2],
        extra: u64,
    ) -> Emitted {
        let (size, base) = (self.immediate(size.value)?, self.scalar(lds.value)?);
        if ![1, 2, 4, 12, 16].contains(&size) {
            return Err(MALFORMED);
        }
        let base = self.step(Action::Exchange(Exchange::FirstLane), &[base, base], 1)[0];
        let stride = size.max(4).next_power_of_two();
        let offsets = self.constant_row(row(|lane| extra.wrapping_add(lane as u64 * stride)));
        let address =
            self.pure(Pure::Offset { scale: 1, index_bits: 64, bits: 32 }, &[base, offsets]);
        let kind = if tracking == Tracking::Marked { CopyKind::Marked } else { CopyKind::Plain };
        let target = Accessed::plain(AddrSpace::LOCAL, address);
        Ok(self.copy(kind, [(source, size as u32), (target, size.max(4) as u32)]))
    }

    /// The form of gfx1250, in which each lane has its own LDS address.
    pub(super) fn async_copy(&mut self, direction: Direction, size: u32, call: &Call) -> Emitted {
        let [pointer, lds, extra, ..] = *call.args else {
            return Err(MALFORMED);
        };
        let ((global, extra), address) =
            (self.global_side(pointer, extra)?, self.scalar(lds.value)?);
        let lds = Accessed::plain(AddrSpace::LOCAL, self.advance(address, extra, 32));
        let sides = if direction == Direction::IntoLds { [global, lds] } else { [lds, global] };
        Ok(self.copy(CopyKind::Async, sides.map(|side| (side, size))))
    }

    /// From the first side to the second, each with its bytes.
    fn copy(&mut self, kind: CopyKind, sides: [(Accessed, u32); 2]) -> Slots {
        let dwords = |bytes: u32| -> Rc<[Part]> {
            let part = |offset| Part { class: Class::Int, bits: bytes.min(4) * 8, offset };
            (0..bytes).step_by(4).map(part).collect()
        };
        let [(from, read), (to, written)] =
            sides.map(|(side, bytes)| (Accessed { mode: Mode::Copy(kind), ..side }, dwords(bytes)));
        let slots = self.load_parts(&from, read);
        self.store_parts(&to, written, &slots)
    }

    /// The descriptor is in the first two or four arguments, which are vectors.
    pub(super) fn tensor_copy(&mut self, direction: Direction, call: &Call) -> Emitted {
        let groups =
            call.args.iter().take_while(|it| self.module.types.vector_len(it.ty).is_some());
        let mut words = self.all_slots(&call.args[..groups.count()])?;
        let zero: Slot = self.number(0);
        words.resize(DESCRIPTOR_WORDS, zero);
        Ok(self.step(Action::TensorCopy(direction), &words, 0))
    }
}
