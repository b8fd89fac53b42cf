//! Carries out loads, stores and atomics.

use smallvec::{SmallVec, smallvec};

use super::code::{Access, Mode, Step};
use super::machine::Machine;
use super::parts::Part;
use super::pure::{atomic_op, space};
use super::registers::Registers;
use super::wave::Wave;
use ldscope_ir::{AddrSpace, RmwOp};
use ldscope_sim::compute::atomic::updated;
use ldscope_sim::lanes::{lanes_of, lanes_where, ones};
use ldscope_sim::marks::{Marks, Register, Shadow};
use ldscope_sim::observe::{NO_BYTES, Use};
use ldscope_sim::{AccessKind, Actor, Atomicity, Reason, Request, Route, Simulator};

impl Machine<'_> {
    pub fn load(
        &mut self,
        sim: &mut Simulator,
        wave: &mut Wave,
        (step, access): (&Step, &Access),
        actor: Actor,
    ) -> Result<(), Reason> {
        let route = route(sim, &wave.registers, (step, access), AccessKind::Read, actor)?;
        let ticket = self.issue(sim, &mut wave.copies, (&route, access.mode), NO_BYTES);
        for (&part, &slot) in access.parts.iter().zip(&step.results) {
            let lanes = lanes_with_room(&wave.registers, (step, access), part, actor.lanes);
            let result = wave.registers.get_mut(slot);
            lanes_of(actor.lanes & !lanes).for_each(|lane| result.lanes[lane] = 0);
            let marks =
                sim.load(&route, &wave.stacks, (part.scalar(), lanes), &mut result.lanes)?;
            result.marks = marks | result.marks.only(!actor.lanes);
        }
        wave.registers.expect(&step.results, ticket);
        Ok(())
    }

    pub fn store(
        &mut self,
        sim: &mut Simulator,
        wave: &mut Wave,
        (step, access): (&Step, &Access),
        actor: Actor,
    ) -> Result<(), Reason> {
        let (registers, values) = (&wave.registers, access.values(step));
        let route = route(sim, registers, (step, access), AccessKind::Write, actor)?;
        let new_byte = |lane: usize, offset: u32| {
            let at = access.parts.partition_point(|part| part.offset <= offset).checked_sub(1)?;
            let (value, shift) =
                (registers.get(values[at]), (offset - access.parts[at].offset) * 8);
            (shift < access.parts[at].bits)
                .then(|| ((value.lanes[lane] >> shift) as u8, value.marks.lane(lane)))
        };
        self.issue(sim, &mut wave.copies, (&route, access.mode), &new_byte);
        for (&part, &slot) in access.parts.iter().zip(values) {
            let lanes = lanes_with_room(registers, (step, access), part, actor.lanes);
            let Register { lanes: row, marks } = registers.get(slot);
            sim.store(&route, &mut wave.stacks, (part.scalar(), lanes), (row, *marks))?;
        }
        Ok(())
    }

    /// The lanes take their turns from the lowest. With no `op` it is a `cmpxchg`.
    pub fn update(
        &mut self,
        sim: &mut Simulator,
        wave: &mut Wave,
        (step, access): (&Step, &Access),
        op: Option<RmwOp>,
        actor: Actor,
    ) -> Result<(), Reason> {
        let registers = &wave.registers;
        let route = route(sim, registers, (step, access), AccessKind::Update, actor)?;
        let ticket = self.issue(sim, &mut wave.copies, (&route, access.mode), NO_BYTES);
        let operands: SmallVec<[_; 2]> =
            access.values(step).iter().map(|&it| registers.get(it)).collect();
        let marks =
            operands.iter().fold(route.written_marks(), |all, it| all | it.marks.only(actor.lanes));
        let parts: SmallVec<[_; 2]> = access.parts.iter().map(|part| part.scalar()).collect();
        let mut olds = vec![Register { marks: route.marks, ..Register::ZERO }; parts.len()];
        let mut shadows: SmallVec<[_; 2]> = smallvec![Shadow::KNOWN; parts.len()];
        for lane in lanes_of(route.request.actor.lanes) {
            let mut is_expected = true;
            for (n, &part) in parts.iter().enumerate() {
                let (value, shadow) = sim.read(&route, &wave.stacks, lane, part)?;
                is_expected &= (value ^ operands[n].lanes[lane]) & ones(part.bits) == 0;
                (olds[n].lanes[lane], shadows[n]) = (part.tagged(value, shadow), shadow);
                olds[n].marks.add(lane, shadow);
            }
            if op.is_none() && !is_expected {
                continue;
            }
            for (n, &part) in parts.iter().enumerate() {
                let (old, operand) = (olds[n].lanes[lane], operands[n].lanes[lane]);
                let (new, inherited) = match op {
                    None => (operands[parts.len() + n].lanes[lane], Shadow::KNOWN),
                    Some(RmwOp::Xchg) => (operand, Shadow::KNOWN),
                    Some(op) => (updated(atomic_op(op), part, old, operand), shadows[n]),
                };
                let shadow = inherited | marks.lane(lane) | part.tag_shadow(new);
                sim.write(&route, &mut wave.stacks, lane, part, (new, shadow))?;
            }
        }
        drop(operands);
        wave.registers.assign(&step.results, &olds, actor.lanes);
        wave.registers.expect(&step.results, ticket);
        Ok(())
    }
}

#[inline(always)]
fn route(
    sim: &mut Simulator,
    registers: &Registers,
    (step, access): (&Step, &Access),
    kind: AccessKind,
    mut actor: Actor,
) -> Result<Route, Reason> {
    let mut room_marks = Marks::default();
    if access.is_bounded {
        let room = registers.get(step.operands[1]);
        room_marks = room.marks.only(actor.lanes);
        if kind != AccessKind::Read || access.space != AddrSpace::GLOBAL {
            actor.is_assumed |= sim.decide(&room.lanes, room.marks, actor, Use::Address)?;
        }
        actor.lanes = lanes_with_room(registers, (step, access), access.parts[0], actor.lanes);
    }
    let atomicity = match access.mode {
        Mode::Atomic(atomicity) => atomicity,
        _ => Atomicity::Plain,
    };
    let request =
        Request { actor, space: space(access.space), kind, atomicity, bytes: access.bytes };
    let pointer = registers.get(step.operands[0]);
    let mut route = sim.route(request, &pointer.lanes, pointer.marks)?;
    route.marks = route.marks | room_marks;
    Ok(route)
}

#[inline]
fn lanes_with_room(
    registers: &Registers,
    (step, access): (&Step, &Access),
    part: Part,
    lanes: u64,
) -> u64 {
    if !access.is_bounded {
        return lanes;
    }
    let (room, needed) =
        (&registers.get(step.operands[1]).lanes, u64::from(part.offset) + part.bytes() as u64);
    lanes & lanes_where(|lane| room[lane] >= needed)
}
