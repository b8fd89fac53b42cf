//! Finds accesses outside the LDS variable, or the given buffer, that their pointer came from.
//!
//! An LDS pointer that has been an integer has no variable. It is checked against all of LDS only.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{GlobalAccess, LdsAccess, Observer};
use crate::lanes::{first_of, lanes_of, lanes_where};
use crate::memory::{LdsMap, NO_VARIABLE, region};
use crate::{AccessKind, Request, SiteId};

#[derive(Clone, Copy, Debug)]
pub struct Overrun {
    pub site: SiteId,
    pub kind: AccessKind,
    pub item: u32,
    pub address: u32,
    pub bytes: u32,
    /// [`NO_VARIABLE`] if the access is outside the workgroup's LDS, from no known variable.
    pub variable: u16,
    pub made_up: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct BufferOverrun {
    pub site: SiteId,
    pub kind: AccessKind,
    pub item: u32,
    /// The position of the argument that points at the buffer.
    pub argument: u32,
    pub size: u64,
    pub offset: i64,
    pub bytes: u32,
    pub made_up: bool,
}

/// It keeps the first at each site, unless a later one is surer.
pub struct Bounds<'a> {
    lds: &'a LdsMap,
    wave_size: u32,
    in_lds: IndexMap<SiteId, Overrun, FxBuildHasher>,
    in_buffers: IndexMap<SiteId, BufferOverrun, FxBuildHasher>,
}

impl<'a> Bounds<'a> {
    pub fn new(lds: &'a LdsMap, wave_size: u32) -> Self {
        Self { lds, wave_size, in_lds: IndexMap::default(), in_buffers: IndexMap::default() }
    }

    pub fn finish(self) -> (Vec<Overrun>, Vec<BufferOverrun>) {
        (self.in_lds.into_values().collect(), self.in_buffers.into_values().collect())
    }
}

impl Observer for Bounds<'_> {
    fn lds_access(&mut self, access: &LdsAccess) {
        let Some(lane) = lanes_of(access.stray).next() else { return };
        let is_tagged = access.untagged >> lane & 1 == 0;
        let variable = if is_tagged { access.variables[lane] } else { NO_VARIABLE };
        let size_is_made_up = match self.lds.variables.get(usize::from(variable)) {
            Some(variable) => variable.size_is_made_up,
            None => self.lds.variables.iter().any(|it| it.size_is_made_up),
        };
        let overrun = Overrun {
            site: access.site,
            kind: access.kind,
            item: access.wave * self.wave_size + lane as u32,
            address: access.addresses[lane],
            bytes: access.bytes,
            variable,
            made_up: access.made_up || size_is_made_up,
        };
        let known = self.in_lds.entry(access.site).or_insert(overrun);
        if known.made_up && !overrun.made_up {
            *known = overrun;
        }
    }

    fn global_access(&mut self, &GlobalAccess { route, mut lanes, memory }: &GlobalAccess) {
        let (Request { actor, kind, bytes, .. }, pointers) = (route.request, &route.pointers);
        while lanes != 0 && memory.has_given_buffers() {
            let buffer = region::buffer_at(pointers[first_of(lanes)]);
            let alike = lanes & lanes_where(|lane| region::buffer_at(pointers[lane]) == buffer);
            lanes &= !alike;
            let Some((argument, size)) = buffer.and_then(|it| Some((it, memory.given_size(it)?)))
            else {
                continue;
            };
            let offset =
                |lane: usize| pointers[lane].wrapping_sub(region::buffer_address(argument));
            let room = (size + 1).saturating_sub(bytes.into());
            let Some(lane) = lanes_of(alike & lanes_where(|lane| offset(lane) >= room)).next()
            else {
                continue;
            };
            let overrun = BufferOverrun {
                site: actor.site,
                kind,
                item: actor.wave * self.wave_size + lane as u32,
                argument,
                size,
                offset: offset(lane) as i64,
                bytes,
                made_up: route.is_made_up(1 << lane),
            };
            let known = self.in_buffers.entry(actor.site).or_insert(overrun);
            if known.made_up && !overrun.made_up {
                *known = overrun;
            }
        }
    }
}
