//! Finds accesses outside the variable that their pointer came from.
//!
//! A pointer that has been an integer has no variable. It is checked against all of LDS only.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::event::{AccessKind, LANES, LdsAccess, LdsVariable, NO_VARIABLE, lanes_of};
use crate::value::lanes_where;
use ldscope_ir::Site;

#[derive(Clone, Copy, Debug)]
pub struct Overrun {
    pub site: Site,
    pub kind: AccessKind,
    pub item: u32,
    pub address: u32,
    pub bytes: u32,
    /// [`NO_VARIABLE`] if the access is outside the workgroup's LDS, from no known variable.
    pub variable: u16,
    pub made_up: bool,
}

pub struct Bounds<'a> {
    variables: &'a [LdsVariable],
    lds_bytes: u32,
    wave_size: u32,
    /// The first at each site, unless a later one is surer.
    found: IndexMap<Site, Overrun, FxBuildHasher>,
}

/// The position of the variable that holds an address. They are sorted by address.
pub fn variable_at(variables: &[LdsVariable], address: u32) -> Option<usize> {
    let last = variables.partition_point(|it| it.address <= address).checked_sub(1)?;
    (address - variables[last].address < variables[last].size).then_some(last)
}

impl<'a> Bounds<'a> {
    pub fn new(variables: &'a [LdsVariable], lds_bytes: u32, wave_size: u32) -> Self {
        Self { variables, lds_bytes, wave_size, found: IndexMap::default() }
    }

    /// Gives the lanes whose pointers name no variable, and names the one that each points into.
    pub fn find_variables(
        &self,
        lanes: u64,
        addresses: &[u32; LANES],
        variables: &mut [u16; LANES],
    ) -> u64 {
        let count = self.variables.len().min(NO_VARIABLE.into()) as u16;
        let untagged = lanes & lanes_where(|lane| variables[lane] >= count);
        for lane in lanes_of(untagged) {
            let position = variable_at(self.variables, addresses[lane]);
            variables[lane] = position.and_then(|it| u16::try_from(it).ok()).unwrap_or(NO_VARIABLE);
        }
        untagged
    }

    /// Gives the lanes that are out of bounds.
    pub fn check(&mut self, access: &LdsAccess, untagged: u64) -> u64 {
        // Nearly always, all lanes are within one variable.
        let variable = access.variables[access.lanes.trailing_zeros() as usize % LANES];
        if let Some(within) =
            self.variables.get(usize::from(variable)).filter(|it| access.bytes <= it.size)
        {
            let (start, last) = (within.address, within.size - access.bytes);
            let fit = lanes_where(|n| {
                (access.variables[n] == variable)
                    & (access.addresses[n].wrapping_sub(start) <= last)
            });
            if access.lanes & !fit == 0 {
                return 0;
            }
        }
        let mut stray = 0;
        for lane in lanes_of(access.lanes) {
            let (start, size) = match untagged >> lane & 1 {
                0 => self.extent(access.variables[lane]),
                _ => (0, self.lds_bytes),
            };
            let end =
                u64::from(access.addresses[lane].wrapping_sub(start)) + u64::from(access.bytes);
            stray |= u64::from(end > size.into()) << lane;
        }
        if let Some(lane) = lanes_of(stray).next() {
            let is_tagged = untagged >> lane & 1 == 0;
            self.record(access, lane, if is_tagged { access.variables[lane] } else { NO_VARIABLE });
        }
        stray
    }

    #[inline]
    fn extent(&self, variable: u16) -> (u32, u32) {
        let variable = &self.variables[usize::from(variable)];
        (variable.address, variable.size)
    }

    #[cold]
    fn record(&mut self, access: &LdsAccess, lane: usize, variable: u16) {
        let size_is_made_up = match self.variables.get(usize::from(variable)) {
            Some(variable) => variable.size_is_made_up,
            None => self.variables.iter().any(|it| it.size_is_made_up),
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
        let known = self.found.entry(access.site).or_insert(overrun);
        if known.made_up && !overrun.made_up {
            *known = overrun;
        }
    }

    pub fn finish(self) -> Vec<Overrun> {
        self.found.into_values().collect()
    }
}
