//! Finds the accesses through which waves hand data over with no barrier.
//!
//! In machine code an atomic load or store of LDS is a plain one, and a fence is only a wait. So a
//! run first takes none for a flag. If it then finds races, it is repeated with the accesses that
//! look like flags: those that a short loop repeats until their result changes, and their partners.

use ldscope_builds::code::{Code, Polls};
use ldscope_sim::observe::{Faults, Hazard, Touch};
use ldscope_sim::{AccessKind, SiteId};
use rustc_hash::FxHashSet;

use super::address_of;

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Flags {
    sites: FxHashSet<SiteId>,
    /// Whether every atomic releases and acquires.
    has_atomics: bool,
}

impl Flags {
    #[inline]
    pub(super) fn holds(&self, site: SiteId, kind: AccessKind) -> bool {
        self.has_atomics && (kind == AccessKind::Update || self.sites.contains(&site))
    }

    /// With those that may explain these races.
    pub(super) fn extended(&self, code: &Code, polls: &mut Polls, faults: &Faults) -> Self {
        let mut flags = self.clone();
        let mut races = faults.races.iter().filter(|it| it.hazard == Hazard::Unordered).peekable();
        if races.peek().is_none() {
            return flags;
        }
        let name = |site| {
            let address = address_of(site);
            code.program
                .instruction(code.set_at(address), address)
                .map_or("", |it| it.opcode.name())
        };
        let mut is_poll =
            |it: Touch| it.kind != AccessKind::Write && polls.holds(address_of(it.site));
        for race in races {
            for [poll, other] in [race.touches, [race.touches[1], race.touches[0]]] {
                // What comes before a lock is taken only sets it up.
                let may_unlock = other.kind == AccessKind::Write && other.site > poll.site;
                if (poll.kind == AccessKind::Read || may_unlock) && is_poll(poll) {
                    flags.sites.extend([poll.site, other.site]);
                }
            }
        }
        flags.has_atomics = !flags.sites.is_empty()
            || faults.coverage.accesses.iter().any(|&it| name(it).contains("_rtn"));
        flags
    }
}
