//! `memcpy`, `memmove` and `memset`, byte by byte, so that each byte keeps its own marks.

use super::code::{Mode, Step};
use super::event::{AccessKind, lanes_of};
use super::machine::{Actor, Machine, first_of};
use super::observe::unwritten::Use;
use super::reason::Reason;
use super::shape::{Class, Part};
use super::value::{Shadow, lanes_holding};
use super::wave::Wave;
use crate::ir::AddrSpace;
use crate::limits::MAX_RUN_WRITTEN_BYTES;

impl Machine<'_> {
    /// With no `from`, the second operand is the byte to fill with.
    pub fn copy(
        &mut self,
        wave: &mut Wave,
        step: &Step,
        to: AddrSpace,
        from: Option<AddrSpace>,
        mut actor: Actor,
    ) -> Result<(), Reason> {
        let [target, source, lengths] = [0, 1, 2].map(|n| wave.registers.get(step.operands[n]));
        actor.is_assumed |= self.decide(lengths, actor, Use::Address)?;
        let (mut left, mut bytes) = (actor.lanes & !lanes_holding(&lengths.lanes, 0), Vec::new());
        while left != 0 {
            let length = lengths.lanes[first_of(left)];
            let actor = Actor { lanes: lanes_holding(&lengths.lanes, length) & left, ..actor };
            left &= !actor.lanes;
            if length > MAX_RUN_WRITTEN_BYTES {
                return Err(Reason::MemoryLimit);
            }
            self.spend(length * u64::from(actor.lanes.count_ones()) / 8)?;
            let length = length as u32;
            let read = from
                .map(|from| self.route(actor, from, source, length, AccessKind::Read, Mode::Plain))
                .transpose()?;
            if let Some(read) = &read {
                self.checks.races.read(&read.event(AccessKind::Read, Mode::Plain, !read.stray));
            }
            let written = self.route(actor, to, target, length, AccessKind::Write, Mode::Plain)?;
            let byte = |offset| Part { class: Class::Int, bits: 8, offset };
            for lane in lanes_of(actor.lanes) {
                bytes.clear();
                for offset in 0..length {
                    bytes.push(match &read {
                        None => (source.lanes[lane] as u8, source.marks.lane(lane)),
                        Some(read) => {
                            let (value, shadow) = match read.global >> lane & 1 {
                                1 => self
                                    .global
                                    .read_byte(read.pointers[lane].wrapping_add(offset.into())),
                                _ => self.read(&wave.stacks, read, lane, byte(offset), 1)?,
                            };
                            (value as u8, shadow | read.marks.lane(lane))
                        }
                    });
                }
                if written.global >> lane & 1 == 1 {
                    excuse_padding(&mut bytes);
                }
                let event =
                    written.event(AccessKind::Write, Mode::Plain, 1 << lane & !written.stray);
                self.checks
                    .races
                    .write(&event, false, &self.lds, &|_, offset| Some(bytes[offset as usize]));
                let inherited: Shadow = written.written_marks().lane(lane);
                for (offset, &(value, shadow)) in (0..).zip(&bytes) {
                    self.write(
                        &mut wave.stacks,
                        &written,
                        lane,
                        offset,
                        1,
                        (value.into(), shadow | inherited),
                    )?;
                }
            }
        }
        Ok(())
    }
}

/// A struct's padding is copied with it, so a few unwritten bytes among written ones are no fault.
fn excuse_padding(bytes: &mut [(u8, Shadow)]) {
    const MOST_PADDING: usize = 15;
    let (is_unwritten, all) = (|byte: &(u8, Shadow)| byte.1.has(Shadow::UNWRITTEN), bytes.len());
    for run in bytes.chunk_by_mut(|one, next| is_unwritten(one) == is_unwritten(next)) {
        if is_unwritten(&run[0]) && run.len() <= MOST_PADDING && run.len() < all {
            run.fill((0, Shadow::MADE_UP));
        }
    }
}
