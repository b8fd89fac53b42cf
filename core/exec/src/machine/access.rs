//! Carries out vector loads, stores, atomics and copies into LDS.

use arrayvec::ArrayVec;
use ldscope_base::limits::MAX_RUN_STACK_BYTES;
use ldscope_sim::compute::atomic::updated;
use ldscope_sim::exchange::transpose;
use ldscope_sim::lanes::{assign, change, lanes_of, ones, row, signed};
use ldscope_sim::marks::{Marks, Register, Shadow};
use ldscope_sim::observe::NO_BYTES;
use ldscope_sim::queues::{Queue, Ticket};
use ldscope_sim::{
    AccessKind, Actor, Atomicity, Reason, Request, Route, Scalar as Piece, SiteId, Space,
};

use super::addresses::Pointers;
use super::lanewise::piece_of;
use super::loads::{Load, slot_of};
use super::operand::{B16, Operand, Rest, Span, Type};
use super::registers::{Scalar, unknown};
use super::step::{Access, Data, Transfer, Update};
use super::wave::Turn;

/// The most words that a lane moves.
const WORDS: usize = 4;

impl Data {
    fn word(self, n: usize) -> Operand {
        match self.half {
            Some(is_high) => Operand {
                rest: Rest::Keep,
                ..Operand::new(self.span.word(n).place, B16).half(is_high)
            },
            None => self.span.word(n),
        }
    }

    fn pieces(self) -> impl Iterator<Item = (usize, Piece)> {
        (0..self.span.count.into())
            .map(move |n| (n, Piece::int(8 * self.bytes.min(4), 4 * n as u32)))
    }
}

impl Turn<'_, '_> {
    /// The halves of a paired instruction share one place in their queue, and have a site each.
    pub fn access(&mut self, accesses: &[Access]) -> Result<(), Reason> {
        let mut all = [const { Pointers::NONE }; 2];
        for (access, out) in accesses.iter().zip(&mut all) {
            self.wave.registers.pointers(self.processor, access, self.actor.lanes, out)?;
        }
        let mut tickets = None;
        for (n, (access, pointers)) in accesses.iter().zip(&all).enumerate() {
            let actor =
                Actor { site: SiteId(self.actor.site.0 + n as u64 * self.pair_step), ..self.actor };
            let request = self.request(actor, access, pointers);
            let route = self.sim.route(request, &pointers.pointers, pointers.marks)?;
            if route.private | route.global != 0 {
                self.provide_memory(&route)?;
            }
            let [vector, lds] = *tickets.get_or_insert_with(|| self.tickets(&route, access.queue));
            let filled = match access.transfer {
                Transfer::Load(data) => {
                    Some(self.load(&route, lds, pointers, data).map(|()| (data.span, data.half))?)
                }
                Transfer::Transposing(data, bits) => {
                    self.load(&route, lds, pointers, data)?;
                    self.transpose(data.span, bits);
                    Some((data.span, None))
                }
                Transfer::Store(data) => self.store(&route, lds, pointers, data).map(|()| None)?,
                Transfer::Update { result, .. } => {
                    self.update(&route, lds, access.transfer)?;
                    result.map(|it| (it, None))
                }
                Transfer::Copy { bytes, lds } => {
                    self.copy(&route, vector, pointers, bytes, lds, access.offset).map(|()| None)?
                }
            };
            let Some((span, half)) = filled else { continue };
            let first = slot_of(span.word(0).place).unwrap_or(0);
            for (ticket, lanes) in [(vector, actor.lanes & !route.lds), (lds, route.lds)]
                .into_iter()
                .filter(|it| it.1 != 0)
            {
                let halves = half.map_or(3, |is_high| 1 << u8::from(is_high));
                let load = Load {
                    site: self.actor.site,
                    ticket,
                    slots: first..first + usize::from(span.count),
                    halves,
                    lanes,
                };
                self.wave.registers.loads.start(load, true);
            }
        }
        Ok(())
    }

    /// Its place in its vector queue, and in that of LDS. A flat access counts only where it goes,
    /// since the other counter may fall at once.
    fn tickets(&mut self, route: &Route, queue: Queue) -> [Ticket; 2] {
        let is_on_lds = route.lds != 0 || queue == Queue::Lds;
        let is_elsewhere = queue != Queue::Lds && (route.lds == 0 || route.lds != self.actor.lanes);
        [(is_elsewhere, queue), (is_on_lds, Queue::Lds)]
            .map(|(is_due, queue)| if is_due { self.issue(queue) } else { Ticket::NONE })
    }

    fn request(&self, mut actor: Actor, access: &Access, pointers: &Pointers) -> Request {
        let (kind, bytes) = match access.transfer {
            Transfer::Load(data) | Transfer::Transposing(data, _) => (AccessKind::Read, data.bytes),
            Transfer::Copy { bytes, .. } => (AccessKind::Read, bytes),
            Transfer::Store(data) => (AccessKind::Write, data.bytes),
            Transfer::Update { bytes, .. } => (AccessKind::Update, bytes),
        };
        actor.lanes = pointers.lanes_with_room(
            actor.lanes,
            if kind == AccessKind::Update { bytes } else { bytes.min(4) },
        );
        let atomicity = match kind {
            _ if self.shared.flags.holds(self.actor.site, kind) => {
                Atomicity::Atomic { acquires: false, releases: true }
            }
            AccessKind::Update => Atomicity::RELAXED,
            _ if access.starts_retries => Atomicity::RELAXED,
            _ => Atomicity::Plain,
        };
        Request { actor, space: pointers.space, kind, atomicity, bytes }
    }

    /// Stacks grow, and the program's own data is mapped, as they are touched.
    fn provide_memory(&mut self, route: &Route) -> Result<(), Reason> {
        let bytes = route.request.bytes;
        if route.private != 0 {
            let end = lanes_of(route.private)
                .map(|lane| (route.pointers[lane] & ones(32)) + u64::from(bytes))
                .max();
            let end =
                end.filter(|&it| it <= MAX_RUN_STACK_BYTES).ok_or(Reason::BadAddress)? as usize;
            if end > self.wave.stack_bytes {
                self.sim.spend((end - self.wave.stack_bytes) as u64 / 4)?;
                self.wave.stack_bytes = end;
                self.wave.stacks.lanes.iter_mut().for_each(|it| it.grow(end));
            }
        }
        self.shared.image.map_lanes(self.program, self.sim, route)
    }

    /// A wave learns what a flag carries only after it has touched the flag itself.
    fn announce(&mut self, route: &Route, ticket: Ticket, values: &[Register]) {
        let new_byte = |lane: usize, offset: u32| {
            let value = values.get(offset as usize / 4)?;
            Some(((value.lanes[lane] >> (offset % 4 * 8)) as u8, value.marks.lane(lane)))
        };
        self.sim.announce(route, ticket, if values.is_empty() { NO_BYTES } else { &new_byte });
        if let Atomicity::Atomic { releases: true, .. } = route.request.atomicity {
            self.sim.wave(self.actor.wave).acquire();
        }
    }

    /// One word of each lane. Out of a buffer's range it is 0.
    fn read_word(
        &mut self,
        route: &Route,
        pointers: &Pointers,
        piece: Piece,
        word: &mut Register,
    ) -> Result<(), Reason> {
        let lanes = pointers.lanes_with_room(self.actor.lanes, piece.offset + piece.bits / 8);
        assign(&mut word.lanes, self.actor.lanes & !lanes, |_| 0);
        word.marks = self.sim.load(route, &self.wave.stacks, (piece, lanes), &mut word.lanes)?;
        if pointers.room.is_some() {
            word.marks = word.marks | Marks { unwritten: 0, ..pointers.marks };
        }
        Ok(())
    }

    fn load(
        &mut self,
        route: &Route,
        ticket: Ticket,
        pointers: &Pointers,
        data: Data,
    ) -> Result<(), Reason> {
        self.announce(route, ticket, &[]);
        let mut word = Register::ZERO;
        for (n, piece) in data.pieces() {
            self.read_word(route, pointers, piece, &mut word)?;
            if data.is_signed {
                change(&mut word.lanes, |_, it| {
                    signed(it & ones(piece.bits), piece.bits) as u64 & ones(32)
                });
            }
            self.wave.registers.put(&data.word(n), &word.lanes, [word.marks; 2], self.actor.lanes);
        }
        Ok(())
    }

    fn transpose(&mut self, span: Span, bits: Option<u32>) {
        let (registers, lanes) = (&mut self.wave.registers, self.actor.lanes);
        let half = |n: usize| Operand {
            rest: Rest::Keep,
            ..Operand::new(span.word(n / 2).place, B16).half(n % 2 == 1)
        };
        let elements: Vec<_> =
            (0..2 * usize::from(span.count)).map(|n| registers.copy_of(&half(n))).collect();
        for n in 0..elements.len() {
            let column = match bits {
                Some(_) => transpose(&elements.iter().collect::<Vec<_>>(), n, lanes),
                None => Register { marks: unknown(lanes), ..Register::ZERO },
            };
            registers.put(&half(n), &column.lanes, [column.marks; 2], lanes);
        }
    }

    fn store(
        &mut self,
        route: &Route,
        ticket: Ticket,
        pointers: &Pointers,
        data: Data,
    ) -> Result<(), Reason> {
        let data = Data { half: data.half.or((data.bytes < 4).then_some(false)), ..data };
        let mut values = ArrayVec::<_, WORDS>::new();
        data.pieces().for_each(|(n, _)| {
            values.push(self.wave.registers.read(&data.word(n), self.actor.lanes))
        });
        self.announce(route, ticket, &values);
        for ((_, piece), value) in data.pieces().zip(&values) {
            let lanes = pointers.lanes_with_room(self.actor.lanes, piece.offset + piece.bits / 8);
            self.sim.store(
                route,
                &mut self.wave.stacks,
                (piece, lanes),
                (&value.lanes, value.marks),
            )?;
        }
        Ok(())
    }

    /// The lanes take their turns from the lowest.
    fn update(&mut self, route: &Route, ticket: Ticket, transfer: Transfer) -> Result<(), Reason> {
        let Transfer::Update { update, ty, bytes, first, second, result } = transfer else {
            return Ok(());
        };
        let whole = |span: Span| Operand::new(span.word(0).place, Type::Unsigned(8 * bytes as u8));
        let [first, second] =
            [first, second].map(|it| self.wave.registers.read(&whole(it), self.actor.lanes));
        let marks = route.written_marks() | first.marks | second.marks;
        let (piece, mut olds) =
            (Piece::int(8 * bytes, 0), Register { marks: route.marks, ..Register::ZERO });
        let element = piece_of(ty);
        self.announce(route, ticket, &[]);
        for lane in lanes_of(route.request.actor.lanes) {
            let (old, shadow) = self.sim.read(route, &self.wave.stacks, lane, piece)?;
            let (first, second) = (first.lanes[lane], second.lanes[lane]);
            olds.lanes[lane] = old;
            olds.marks.add(lane, shadow);
            let new = match update {
                Update::CompareAndSwap if old != second => continue,
                Update::CompareAndSwap => first,
                Update::ReverseSub => first.wrapping_sub(old),
                Update::MaskOr => old & !first | second,
                Update::Rmw(op) => {
                    (0..piece.bits).step_by(element.bits as usize).fold(0, |all, at| {
                        let part = |value: u64| value >> at & ones(element.bits);
                        all | updated(op, element, part(old), part(first)) << at
                    })
                }
            };
            let inherited = if update.replaces() { Shadow::KNOWN } else { shadow };
            self.sim.write(
                route,
                &mut self.wave.stacks,
                lane,
                piece,
                (new, inherited | marks.lane(lane)),
            )?;
        }
        result.iter().for_each(|&it| {
            self.wave.registers.put(&whole(it), &olds.lanes, [olds.marks; 2], self.actor.lanes)
        });
        Ok(())
    }

    fn copy(
        &mut self,
        from: &Route,
        ticket: Ticket,
        pointers: &Pointers,
        bytes: u32,
        lds: Option<Operand>,
        offset: i64,
    ) -> Result<(), Reason> {
        let (registers, actor) = (&mut self.wave.registers, self.actor);
        // With no address of its own, each lane has a slot of one word or of four.
        let (starts, written) = match lds {
            Some(address) => (registers.read(&address, actor.lanes), bytes),
            None => {
                let (Scalar { value, marks }, slot) =
                    (registers.m0(), if bytes <= 4 { 4 } else { 16 });
                let lanes = row(|lane| (value & ones(18)) + slot * lane as u64);
                (Register { lanes, marks: Scalar::resting_on(0, marks).marks }, bytes.max(4))
            }
        };
        let targets = row(|lane| starts.lanes[lane].wrapping_add_signed(offset) & ones(32));
        let request = Request {
            actor,
            space: Space::Lds,
            kind: AccessKind::Write,
            atomicity: Atomicity::Plain,
            bytes: written,
        };
        let to = self.sim.route(request, &targets, starts.marks)?;
        self.announce(from, Ticket::NONE, &[]);
        let mut values = ArrayVec::<_, WORDS>::new();
        for at in (0..bytes).step_by(4) {
            values.push(Register::ZERO);
            let word = &mut values[at as usize / 4];
            self.read_word(from, pointers, Piece::int(8 * bytes.min(4), at), word)?;
        }
        self.announce(&to, ticket, &values);
        for (value, at) in values.iter().zip((0..).step_by(4)) {
            let piece = Piece::int(8 * written.min(4), at);
            self.sim.store(
                &to,
                &mut self.wave.stacks,
                (piece, actor.lanes),
                (&value.lanes, value.marks),
            )?;
        }
        Ok(())
    }
}
