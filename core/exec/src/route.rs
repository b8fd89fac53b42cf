//! Sends each lane of an access to its kind of memory, and tells the observers of those in LDS.

use super::code::Mode;
use super::event::{AccessKind, LANES, LdsAccess, NO_VARIABLE, lanes_of};
use super::machine::{Actor, Machine};
use super::observe::unwritten::Use;
use super::pointer;
use super::reason::Reason;
use super::value::{Marks, Register, Row, lanes_where};
use ldscope_ir::AddrSpace;

/// Where the lanes of one access go. Each mask is of lanes.
pub struct Route {
    pub actor: Actor,
    kind: AccessKind,
    pub mode: Mode,
    pub pointers: Row,
    pub lds: u64,
    pub private: u64,
    pub global: u64,
    /// The lanes of `lds` that are outside their variable.
    pub stray: u64,
    /// What a value inherits from the choice of its address.
    pub marks: Marks,
    bytes: u32,
    addresses: [u32; LANES],
    variables: [u16; LANES],
}

impl Route {
    /// For those of `lanes` that are in LDS and within bounds.
    pub fn event(&self, lanes: u64) -> LdsAccess<'_> {
        LdsAccess {
            site: self.actor.site,
            kind: self.kind,
            is_atomic: matches!(self.mode, Mode::Atomic { .. }),
            bytes: self.bytes,
            wave: self.actor.wave,
            lanes: lanes & self.lds & !self.stray,
            addresses: &self.addresses,
            variables: &self.variables,
            made_up: self.actor.is_assumed || self.marks.any() & self.lds != 0,
        }
    }

    /// The addresses through which an atomic access can meet another wave's.
    pub fn flags(&self) -> impl Iterator<Item = u64> {
        lanes_of(self.lds | self.global).map(|lane| match self.lds >> lane & 1 {
            1 => self.addresses[lane].into(),
            _ => self.pointers[lane],
        })
    }

    /// What a value that is written inherits.
    pub fn written_marks(&self) -> Marks {
        let assumed = if self.actor.is_assumed { u64::MAX } else { 0 };
        Marks { made_up: self.marks.any() | assumed, ..Marks::default() }
    }
}

impl Machine<'_> {
    /// Tells every observer but that of races, which needs to know the values of a write.
    pub fn route(
        &mut self,
        actor: Actor,
        space: AddrSpace,
        pointer: &Register,
        bytes: u32,
        kind: AccessKind,
        mode: Mode,
    ) -> Result<Route, Reason> {
        let mut marks = pointer.marks.only(actor.lanes);
        // What is read from an unknown place in global memory is only unknown.
        if kind != AccessKind::Read
            || !matches!(space, AddrSpace::GLOBAL | AddrSpace::CONSTANT)
            || marks.unknown == 0
        {
            self.decide(pointer, actor, Use::Address)?;
        }
        marks.made_up |= std::mem::take(&mut marks.unwritten);
        let lanes_in = |wanted| match space {
            AddrSpace::FLAT => {
                actor.lanes & lanes_where(|n| pointer::space_of(pointer.lanes[n]) == wanted)
            }
            _ if space == wanted => actor.lanes,
            _ => 0,
        };
        let (lds, private) = (lanes_in(AddrSpace::LOCAL), lanes_in(AddrSpace::PRIVATE));
        let mut route = Route {
            actor,
            kind,
            mode,
            pointers: pointer.lanes,
            lds,
            private,
            global: actor.lanes & !lds & !private,
            stray: 0,
            marks,
            bytes,
            addresses: [0; LANES],
            variables: [NO_VARIABLE; LANES],
        };
        if lds != 0 {
            for (n, &pointer) in pointer.lanes.iter().enumerate() {
                (route.addresses[n], route.variables[n]) =
                    (pointer as u32, pointer::tag_of(pointer).wrapping_sub(1));
            }
            let untagged =
                self.checks.bounds.find_variables(lds, &route.addresses, &mut route.variables);
            let event = route.event(lds);
            self.observer.access(&event);
            route.stray = self.checks.bounds.check(&event, untagged);
        }
        Ok(route)
    }
}
