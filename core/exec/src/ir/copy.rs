//! `memcpy`, `memmove` and `memset`, byte by byte, so that each byte keeps its own marks.

use super::code::{Mode, Step};
use super::machine::Machine;
use super::pure::space;
use super::wave::Wave;
use ldscope_base::limits::MAX_RUN_WRITTEN_BYTES;
use ldscope_ir::AddrSpace;
use ldscope_sim::lanes::{LANES, first_of, lanes_holding, lanes_of};
use ldscope_sim::marks::{Register, Shadow};
use ldscope_sim::memory::Stacks;
use ldscope_sim::observe::{NO_BYTES, Use};
use ldscope_sim::{AccessKind, Actor, Atomicity, Reason, Request, Route, Scalar, Simulator};

type Byte = (u8, Shadow);

impl Machine<'_> {
    /// With no `from`, the second operand is the byte to fill with.
    pub fn copy(
        &mut self,
        sim: &mut Simulator,
        wave: &mut Wave,
        step: &Step,
        (to, from): (AddrSpace, Option<AddrSpace>),
        mut actor: Actor,
    ) -> Result<(), Reason> {
        let [target, source, lengths] = [0, 1, 2].map(|n| wave.registers.get(step.operands[n]));
        actor.is_assumed |= sim.decide(&lengths.lanes, lengths.marks, actor, Use::Address)?;
        let mut left = actor.lanes & !lanes_holding(&lengths.lanes, 0);
        while left != 0 {
            let length = lengths.lanes[first_of(left)];
            let actor = Actor { lanes: lanes_holding(&lengths.lanes, length) & left, ..actor };
            left &= !actor.lanes;
            let total = length.saturating_mul(actor.lanes.count_ones().into());
            if total > MAX_RUN_WRITTEN_BYTES {
                return Err(Reason::GlobalMemoryLimit);
            }
            sim.spend(total / 8)?;
            let (bytes, atomicity) = (length as u32, Atomicity::Plain);
            let route = |sim: &mut Simulator, side, kind, pointer: &Register| {
                let request = Request { actor, space: space(side), kind, atomicity, bytes };
                sim.route(request, &pointer.lanes, pointer.marks)
            };
            let mut moved: [Vec<Byte>; LANES] = std::array::from_fn(|_| Vec::new());
            if let Some(from) = from {
                let read = route(sim, from, AccessKind::Read, source)?;
                self.issue(sim, &mut wave.copies, (&read, Mode::Plain), NO_BYTES);
                for lane in lanes_of(actor.lanes) {
                    moved[lane] = read_bytes(sim, &read, &wave.stacks, lane)?;
                }
            } else {
                for lane in lanes_of(actor.lanes) {
                    let fill = (source.lanes[lane] as u8, source.marks.lane(lane));
                    moved[lane] = vec![fill; bytes as usize];
                }
            }
            let written = route(sim, to, AccessKind::Write, target)?;
            let new_byte = |lane: usize, offset| moved[lane].get(offset as usize).copied();
            self.issue(sim, &mut wave.copies, (&written, Mode::Plain), &new_byte);
            for lane in lanes_of(actor.lanes) {
                write_bytes(sim, &written, &mut wave.stacks, lane, &mut moved[lane])?;
            }
        }
        Ok(())
    }
}

fn read_bytes(
    sim: &mut Simulator,
    route: &Route,
    stacks: &Stacks,
    lane: usize,
) -> Result<Vec<Byte>, Reason> {
    let read = |offset: u32| {
        let (value, shadow) = match route.global >> lane & 1 {
            1 => sim.global.read_byte(route.pointers[lane].wrapping_add(offset.into())),
            _ => sim.read(route, stacks, lane, Scalar::int(8, offset))?,
        };
        Ok((value as u8, shadow | route.marks.lane(lane)))
    };
    (0..route.request.bytes).map(read).collect()
}

fn write_bytes(
    sim: &mut Simulator,
    route: &Route,
    stacks: &mut Stacks,
    lane: usize,
    bytes: &mut [Byte],
) -> Result<(), Reason> {
    if route.global >> lane & 1 == 1 {
        excuse_padding(bytes);
    }
    let inherited = route.written_marks().lane(lane);
    (0..).zip(&*bytes).try_for_each(|(offset, &(value, shadow))| {
        sim.write(route, stacks, lane, Scalar::int(8, offset), (value.into(), shadow | inherited))
    })
}

/// A struct's padding is copied with it, so a few unwritten bytes among written ones are no fault.
fn excuse_padding(bytes: &mut [Byte]) {
    const MOST_PADDING: usize = 15;
    let (is_unwritten, all) = (|byte: &Byte| byte.1.has(Shadow::UNWRITTEN), bytes.len());
    for run in bytes.chunk_by_mut(|one, next| is_unwritten(one) == is_unwritten(next)) {
        if is_unwritten(&run[0]) && run.len() <= MOST_PADDING && run.len() < all {
            run.fill((0, Shadow::MADE_UP));
        }
    }
}
