//! `memcpy`, `memmove` and `memset`, byte by byte, so that each byte keeps its own marks.

use super::code::{Mode, Step};
use super::event::{AccessKind, lanes_of};
use super::machine::{Actor, Machine, first_of};
use super::memory::Stacks;
use super::observe::unwritten::Use;
use super::reason::Reason;
use super::route::Route;
use super::shape::{Class, Part};
use super::value::{Shadow, lanes_holding};
use super::wave::Wave;
use ldscope_base::limits::MAX_RUN_WRITTEN_BYTES;
use ldscope_ir::AddrSpace;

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
                self.checks.races.read(&read.event(read.lds));
            }
            let written = self.route(actor, to, target, length, AccessKind::Write, Mode::Plain)?;
            for lane in lanes_of(actor.lanes) {
                bytes.clear();
                for offset in 0..length {
                    bytes.push(match &read {
                        Some(read) => self.read_byte(&wave.stacks, read, lane, offset)?,
                        None => (source.lanes[lane] as u8, source.marks.lane(lane)),
                    });
                }
                self.write_bytes(&mut wave.stacks, &written, lane, &mut bytes)?;
            }
        }
        Ok(())
    }

    fn read_byte(
        &mut self,
        stacks: &Stacks,
        route: &Route,
        lane: usize,
        offset: u32,
    ) -> Result<(u8, Shadow), Reason> {
        let (value, shadow) = match route.global >> lane & 1 {
            1 => self.global.read_byte(route.pointers[lane].wrapping_add(offset.into())),
            _ => self.read(stacks, route, lane, Part { class: Class::Int, bits: 8, offset }, 1)?,
        };
        Ok((value as u8, shadow | route.marks.lane(lane)))
    }

    fn write_bytes(
        &mut self,
        stacks: &mut Stacks,
        route: &Route,
        lane: usize,
        bytes: &mut [(u8, Shadow)],
    ) -> Result<(), Reason> {
        if route.global >> lane & 1 == 1 {
            excuse_padding(bytes);
        }
        let new_byte = |_, offset| Some(bytes[offset as usize]);
        self.checks.races.write(&route.event(1 << lane), false, &self.lds, &new_byte);
        let inherited = route.written_marks().lane(lane);
        for (offset, &(value, shadow)) in (0..).zip(&*bytes) {
            self.write(stacks, route, lane, offset, 1, (value.into(), shadow | inherited))?;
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
