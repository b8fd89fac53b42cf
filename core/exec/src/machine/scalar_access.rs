//! Carries out scalar loads, stores and atomics, which reach only global memory.

use ldscope_sim::compute::atomic::updated;
use ldscope_sim::lanes::{ones, signed};
use ldscope_sim::marks::Marks;
use ldscope_sim::observe::Use;
use ldscope_sim::queues::Queue;
use ldscope_sim::{Content, Reason, Scalar as Piece};

use super::loads::Load;
use super::operand::{B32, B64, Operand};
use super::registers::Scalar;
use super::step::{ScalarAccess, ScalarKind};
use super::wave::Turn;

impl Turn<'_, '_> {
    pub fn scalar_access(&mut self, access: &ScalarAccess) -> Result<(), Reason> {
        let registers = &mut self.wave.registers;
        let offset = registers.scalar(&access.offset);
        let (base, room, marks) = if access.is_buffer {
            let buffer = registers.buffer(self.processor, access.base);
            (buffer.base, buffer.records * buffer.stride.max(1), buffer.marks)
        } else {
            let base = registers.scalar(&Operand::scalar(access.base, B64));
            (base.value, u64::MAX, base.marks)
        };
        let start =
            (offset.value * u64::from(access.scale)).wrapping_add_signed(access.fixed_offset);
        let length = access.bytes.min(4);
        // The hardware ignores the bits below the size of an element.
        let mut address = Scalar::resting_on(
            base.wrapping_add(start) & !u64::from(length - 1),
            marks | offset.marks,
        );
        let is_load = matches!(access.kind, ScalarKind::Load { .. });
        if !is_load || address.marks.unknown == 0 {
            self.decide(address, Use::Address)?;
        }
        address.marks.made_up |= std::mem::take(&mut address.marks.unwritten);
        self.shared.image.map(self.program, self.sim, address.value, access.bytes)?;

        let (ticket, words) = (self.issue(Queue::Scalar), access.bytes.div_ceil(4) as u8);
        for n in 0..words {
            let (at, register) = (address.value.wrapping_add(4 * u64::from(n)), access.first + n);
            let is_in_range = !access.is_buffer || start.saturating_add(4 * u64::from(n)) < room;
            let (mut old, mut marks) = (0, Marks::default());
            if is_in_range {
                let shadow;
                (old, shadow) = self.sim.global.read(at, length as usize, Content::Int);
                marks.add(0, shadow);
            }
            if !is_load {
                let given = self.wave.registers.scalar(&Operand::scalar(register, B32));
                let new = match access.kind {
                    ScalarKind::Update { op, .. } => Scalar::resting_on(
                        updated(op, Piece::int(32, 0), old, given.value),
                        marks | given.marks,
                    ),
                    _ => Scalar::resting_on(given.value, given.marks),
                };
                if is_in_range {
                    self.sim.global.write(
                        at,
                        4,
                        new.value,
                        Marks { unwritten: 0, ..new.marks }.lane(0),
                    )?;
                }
            }
            let old = match access.kind {
                ScalarKind::Load { is_signed: true } => {
                    signed(old & ones(8 * length), 8 * length) as u64
                }
                ScalarKind::Load { .. } | ScalarKind::Update { returns: true, .. } => old,
                _ => continue,
            };
            self.wave
                .registers
                .put_scalar(register, Scalar::resting_on(old, marks | address.marks));
        }
        if is_load || matches!(access.kind, ScalarKind::Update { returns: true, .. }) {
            let slots = access.first.into()..usize::from(access.first + words);
            self.wave.registers.loads.start(
                Load { site: self.actor.site, ticket, slots, halves: 3, lanes: u64::MAX },
                false,
            );
        }
        Ok(())
    }
}
