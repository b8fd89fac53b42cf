//! Carries out loads, stores and atomics, lane by lane.

use super::code::{Access, Mode, Step};
use super::compute::atomic::updated;
use super::event::{AccessKind, lanes_of};
use super::machine::{Actor, Machine};
use super::memory::Stacks;
use super::observe::unwritten::Use;
use super::pointer;
use super::reason::Reason;
use super::route::Route;
use super::shape::{Class, Part};
use super::value::{Marks, Register, Shadow, lanes_where, ones};
use super::wave::{Registers, Wave};
use ldscope_ir::{AddrSpace, RmwOp};

/// Compiles a loop over lanes once for each common length, which makes each lane's copy a single move.
macro_rules! for_length {
    ($bytes:expr, |$length:ident| $body:expr) => {
        match $bytes {
            $length @ 1 => $body,
            $length @ 2 => $body,
            $length @ 4 => $body,
            $length @ 8 => $body,
            $length => $body,
        }
    };
}

impl Machine<'_> {
    fn route_step(
        &mut self,
        registers: &Registers,
        step: &Step,
        access: &Access,
        kind: AccessKind,
        mut actor: Actor,
    ) -> Result<Route, Reason> {
        let mut room_marks = Marks::default();
        if access.is_bounded {
            let room = registers.get(step.operands[1]);
            room_marks = room.marks.only(actor.lanes);
            if kind != AccessKind::Read || access.space != AddrSpace::GLOBAL {
                actor.is_assumed |= self.decide(room, actor, Use::Address)?;
            }
            actor.lanes = lanes_with_room(registers, step, access, access.parts[0], actor.lanes);
        }
        let pointer = registers.get(step.operands[0]);
        let mut route =
            self.route(actor, access.space, pointer, access.bytes, kind, access.mode)?;
        route.marks = route.marks | room_marks;
        Ok(route)
    }

    /// One lane's read of a part that is `length` bytes long.
    #[inline(always)]
    pub fn read(
        &mut self,
        stacks: &Stacks,
        route: &Route,
        lane: usize,
        part: Part,
        length: usize,
    ) -> Result<(u64, Shadow), Reason> {
        let pointer = route.pointers[lane];
        let address = (pointer as u32).wrapping_add(part.offset) as usize;
        if route.lds >> lane & 1 == 1 {
            Ok(match self.lds.read(address, length) {
                Some((value, _)) if route.stray >> lane & 1 == 1 => (value, Shadow::MADE_UP),
                Some((value, shadow)) if shadow.is_unread() => {
                    let event = route.event(route.lds);
                    (value, shadow | self.checks.unwritten.read(&event, lane, part.offset))
                }
                read => read.unwrap_or((0, Shadow::MADE_UP)),
            })
        } else if route.private >> lane & 1 == 1 {
            stacks.lanes[lane].read(address, length).ok_or(Reason::BadAddress)
        } else {
            Ok(self.global.read(pointer.wrapping_add(part.offset.into()), length, part.class))
        }
    }

    /// The hardware drops a write past the workgroup's LDS.
    #[inline(always)]
    pub fn write(
        &mut self,
        stacks: &mut Stacks,
        route: &Route,
        lane: usize,
        offset: u32,
        length: usize,
        (value, shadow): (u64, Shadow),
    ) -> Result<(), Reason> {
        let pointer = route.pointers[lane];
        let address = (pointer as u32).wrapping_add(offset) as usize;
        if route.lds >> lane & 1 == 1 {
            self.lds.write(address, length, value, shadow);
            Ok(())
        } else if route.private >> lane & 1 == 1 {
            stacks.lanes[lane].write(address, length, value, shadow).ok_or(Reason::BadAddress)
        } else {
            let shadow = match shadow.has(Shadow::UNWRITTEN) {
                true => self.checks.unwritten.escaped(value, shadow, route.actor.site),
                false => shadow,
            };
            self.global.write(pointer.wrapping_add(offset.into()), length, value, shadow)
        }
    }

    pub fn load(
        &mut self,
        wave: &mut Wave,
        step: &Step,
        access: &Access,
        actor: Actor,
    ) -> Result<(), Reason> {
        let route = self.route_step(&wave.registers, step, access, AccessKind::Read, actor)?;
        self.acquire(&route);
        self.checks.races.read(&route.event(route.lds));
        for (&part, &slot) in access.parts.iter().zip(&step.results) {
            let lanes = lanes_with_room(&wave.registers, step, access, part, actor.lanes);
            let result = wave.registers.get_mut(slot);
            result.marks = route.marks | result.marks.only(!actor.lanes);
            lanes_of(actor.lanes & !lanes).for_each(|lane| result.lanes[lane] = 0);
            for_length!(part.bytes(), |length| for lane in lanes_of(lanes) {
                let (value, shadow) = self.read(&wave.stacks, &route, lane, part, length)?;
                result.lanes[lane] = value & ones(part.bits);
                if shadow != Shadow::KNOWN {
                    note(result, lane, part, shadow);
                }
            });
        }
        Ok(())
    }

    pub fn store(
        &mut self,
        wave: &mut Wave,
        step: &Step,
        access: &Access,
        actor: Actor,
    ) -> Result<(), Reason> {
        let registers = &wave.registers;
        let route = self.route_step(registers, step, access, AccessKind::Write, actor)?;
        let values = access.values(step);
        let new_byte = |lane: usize, offset: u32| {
            let at = access.parts.partition_point(|part| part.offset <= offset).checked_sub(1)?;
            let (value, shift) =
                (registers.get(values[at]), (offset - access.parts[at].offset) * 8);
            (shift < access.parts[at].bits)
                .then(|| ((value.lanes[lane] >> shift) as u8, value.marks.lane(lane)))
        };
        let is_direct = access.mode == Mode::Direct;
        self.checks.races.write(&route.event(route.lds), is_direct, &self.lds, &new_byte);
        for (&part, &slot) in access.parts.iter().zip(values) {
            let (value, lanes) =
                (registers.get(slot), lanes_with_room(registers, step, access, part, actor.lanes));
            let marks = (value.marks | route.written_marks()).only(lanes);
            let shared =
                marks.shared_by(lanes).filter(|_| part.class != Class::Pointer(AddrSpace::LOCAL));
            for_length!(part.bytes(), |length| for lane in lanes_of(lanes) {
                let value = value.lanes[lane];
                let shadow =
                    shared.unwrap_or_else(|| marks.lane(lane) | pointer::shadow_of(part, value));
                self.write(&mut wave.stacks, &route, lane, part.offset, length, (value, shadow))?;
            });
        }
        self.release(&route);
        Ok(())
    }

    /// The lanes take their turns from the lowest. With no `op` it is a `cmpxchg`.
    pub fn update(
        &mut self,
        wave: &mut Wave,
        step: &Step,
        access: &Access,
        op: Option<RmwOp>,
        actor: Actor,
    ) -> Result<(), Reason> {
        let registers = &wave.registers;
        let route = self.route_step(registers, step, access, AccessKind::Update, actor)?;
        self.acquire(&route);
        self.checks.races.write(&route.event(route.lds), false, &self.lds, &|_, _| None);
        let operands: Vec<_> = access.values(step).iter().map(|&it| registers.get(it)).collect();
        let marks =
            operands.iter().fold(route.written_marks(), |all, it| all | it.marks.only(actor.lanes));
        let count = access.parts.len();
        let mut olds = vec![Register { marks: route.marks, ..Register::ZERO }; count];
        let mut shadows = vec![Shadow::KNOWN; count];
        for lane in lanes_of(route.actor.lanes) {
            let mut is_expected = true;
            for (n, &part) in access.parts.iter().enumerate() {
                let (value, shadow) = self.read(&wave.stacks, &route, lane, part, part.bytes())?;
                is_expected &= (value ^ operands[n].lanes[lane]) & ones(part.bits) == 0;
                (olds[n].lanes[lane], shadows[n]) = (value & ones(part.bits), shadow);
                note(&mut olds[n], lane, part, shadow);
            }
            if op.is_none() && !is_expected {
                continue;
            }
            for (n, &part) in access.parts.iter().enumerate() {
                let (old, operand) = (olds[n].lanes[lane], operands[n].lanes[lane]);
                let (new, inherited) = match op {
                    None => (operands[count + n].lanes[lane], Shadow::KNOWN),
                    Some(RmwOp::Xchg) => (operand, Shadow::KNOWN),
                    Some(op) => (updated(op, part, old, operand), shadows[n]),
                };
                let new = (new, inherited | marks.lane(lane) | pointer::shadow_of(part, new));
                self.write(&mut wave.stacks, &route, lane, part.offset, part.bytes(), new)?;
            }
        }
        self.release(&route);
        wave.registers.assign(&step.results, &olds, actor.lanes);
        Ok(())
    }

    /// Waves can order their accesses through a flag or a lock, with no barrier.
    fn acquire(&mut self, route: &Route) {
        if let Mode::Atomic { .. } = route.mode {
            self.checks.races.clocks.read_flags(route.actor.wave, route.flags());
        }
    }

    fn release(&mut self, route: &Route) {
        if let Mode::Atomic { releases } = route.mode {
            self.checks.races.clocks.write_flags(route.actor.wave, route.flags(), releases);
        }
    }
}

/// Gives a lane that has been read its marks, and a pointer its tag.
#[inline]
fn note(result: &mut Register, lane: usize, part: Part, shadow: Shadow) {
    result.marks.add(lane, shadow);
    if part.class == Class::Pointer(AddrSpace::LOCAL) && !shadow.has(Shadow::UNWRITTEN) {
        result.lanes[lane] = pointer::with_tag(result.lanes[lane] as u32, shadow.number());
    }
}

#[inline]
fn lanes_with_room(
    registers: &Registers,
    step: &Step,
    access: &Access,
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
