//! Sends each lane of an access to its kind of memory, and tells the observers.

use crate::lanes::{LANES, Row, fill, first_of, lanes_of, lanes_where};
use crate::marks::Marks;
use crate::memory::NO_VARIABLE;
use crate::observe::{GlobalAccess, LdsAccess, NewByte, Use};
use crate::queues::{Queue, Ticket};
use crate::{Actor, Reason, Simulator, pointer};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// Each lane's pointer says which of the others it means.
    Flat,
    Global,
    Lds,
    Private,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessKind {
    Read,
    Write,
    /// An atomic read, change and write.
    Update,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Atomicity {
    Plain,
    /// By its scope or its ordering, it hands nothing to another wave.
    Unordered,
    Atomic {
        acquires: bool,
        releases: bool,
    },
}

impl Atomicity {
    pub const RELAXED: Self = Self::Atomic { acquires: false, releases: false };
}

/// One wave's execution of one access. A `memset` or either side of a copy is one of its whole length.
#[derive(Clone, Copy)]
pub struct Request {
    pub actor: Actor,
    pub space: Space,
    pub kind: AccessKind,
    pub atomicity: Atomicity,
    /// For each lane, from its address on.
    pub bytes: u32,
}

/// Where the lanes of one access go. Each mask is of lanes.
pub struct Route {
    pub request: Request,
    pub pointers: Row,
    pub lds: u64,
    pub private: u64,
    pub global: u64,
    /// The lanes of `lds` that are outside their variable, and those whose pointers name none.
    pub(crate) stray: u64,
    untagged: u64,
    /// What a value inherits from the choice of its address.
    pub marks: Marks,
    pub(crate) addresses: [u32; LANES],
    /// For the lanes in LDS, the position of the variable that each pointer came from.
    pub variables: [u16; LANES],
}

impl Route {
    /// What a value that is written inherits.
    pub fn written_marks(&self) -> Marks {
        let assumed = if self.request.actor.is_assumed { u64::MAX } else { 0 };
        Marks { made_up: self.marks.any() | assumed, ..Marks::default() }
    }

    pub(crate) fn is_made_up(&self, lanes: u64) -> bool {
        self.request.actor.is_assumed || self.marks.any() & lanes != 0
    }

    /// In steps, so that the step limit bounds the time of a run. Lanes touch memory one by one, and
    /// those of an update also wait for each other.
    fn cost(&self) -> u64 {
        let Request { actor, kind, bytes, .. } = self.request;
        let words = u64::from(actor.lanes.count_ones()) * u64::from(bytes.div_ceil(4));
        if kind == AccessKind::Update { words } else { words / 8 }
    }

    /// The addresses through which an atomic access can meet another wave's.
    fn flags(&self) -> impl Iterator<Item = u64> {
        lanes_of(self.lds | self.global).map(|lane| match self.lds >> lane & 1 {
            1 => self.addresses[lane].into(),
            _ => self.pointers[lane],
        })
    }
}

impl Simulator<'_> {
    /// The first step of an access. `marks` are those of the pointers.
    #[inline(always)]
    pub fn route(
        &mut self,
        request: Request,
        pointers: &Row,
        marks: Marks,
    ) -> Result<Route, Reason> {
        let Request { actor, space, kind, bytes, .. } = request;
        let has_moved =
            space == Space::Private && pointer::tag_of(pointers[first_of(actor.lanes)]) != 0;
        let mut marks = marks.only(actor.lanes);
        // What is read from an unknown place in global memory is only unknown.
        if kind != AccessKind::Read || space != Space::Global || marks.unknown == 0 {
            self.decide(pointers, marks, actor, Use::Address)?;
        }
        marks.made_up |= std::mem::take(&mut marks.unwritten);
        let moved_space = |pointer| pointer::space_of(pointer::to_flat(pointer, space));
        let lanes_in = |wanted| match space {
            _ if has_moved => actor.lanes & lanes_where(|n| moved_space(pointers[n]) == wanted),
            Space::Flat => actor.lanes & lanes_where(|n| pointer::space_of(pointers[n]) == wanted),
            _ if space == wanted => actor.lanes,
            _ => 0,
        };
        let (lds, private) = (lanes_in(Space::Lds), lanes_in(Space::Private));
        let mut route = Route {
            request,
            pointers: *pointers,
            lds,
            private,
            global: actor.lanes & !lds & !private,
            stray: 0,
            untagged: 0,
            marks,
            addresses: [0; LANES],
            variables: [NO_VARIABLE; LANES],
        };
        if lds != 0 {
            fill(&mut route.addresses, |n| pointers[n] as u32);
            fill(&mut route.variables, |n| pointer::tag_of(pointers[n]).wrapping_sub(1));
            let map = self.dispatch.lds;
            route.untagged = map.find_variables(lds, &route.addresses, &mut route.variables);
            route.stray =
                map.stray_lanes([lds, route.untagged], &route.addresses, &route.variables, bytes);
        }
        Ok(route)
    }

    /// The second step, before any byte moves: tells the observers, and follows atomic flags.
    ///
    /// Where a lane is in LDS, `ticket` is the access's own, from a queue that
    /// [touches LDS](Queue::TOUCHING_LDS). For a plain write, `new_byte` gives its bytes.
    pub fn announce(&mut self, route: &Route, ticket: Ticket, new_byte: NewByte) {
        let Request { actor, kind, atomicity, bytes, .. } = route.request;
        self.steps += route.cost();
        let wave = &mut self.waves[actor.wave as usize];
        if let Atomicity::Atomic { acquires, .. } = atomicity
            && kind != AccessKind::Write
        {
            self.steps += self.flags.read(wave, route.flags());
            if acquires {
                wave.acquire();
            }
        }
        if route.lds != 0 {
            wave.refresh();
            let access = LdsAccess {
                site: actor.site,
                kind,
                is_atomic: atomicity != Atomicity::Plain,
                bytes,
                wave: actor.wave,
                ticket,
                lanes: route.lds,
                stray: route.stray,
                untagged: route.untagged,
                addresses: &route.addresses,
                variables: &route.variables,
                made_up: route.is_made_up(route.lds),
                new_byte,
                lds: &self.lds,
                waves: &self.waves,
            };
            self.observers.tell(|it| it.lds_access(&access));
        }
        let known = route.global & !route.marks.unknown;
        if known != 0 {
            let access = GlobalAccess { route, lanes: known, memory: &self.global };
            self.observers.tell(|it| it.global_access(&access));
        }
        let wave = &mut self.waves[actor.wave as usize];
        if self.dispatch.keeps_order {
            wave.order_lanes();
        }
        if let Atomicity::Atomic { releases, .. } = atomicity
            && kind != AccessKind::Read
        {
            if releases {
                wave.queues.empty(Queue::Lds);
                wave.release();
            }
            self.steps += self.flags.write(wave, route.flags());
        }
    }
}
