//! Notes which LDS accesses and barriers have run, since a run says nothing about the others.

use crate::queues::Queues;
use rustc_hash::FxHashSet;

use super::{LdsAccess, Observer};
use crate::{Actor, SiteId};

#[derive(Default)]
pub struct Coverage {
    pub accesses: FxHashSet<SiteId>,
    pub barriers: FxHashSet<SiteId>,
    /// Of any kind. Only an executor can fill it in, and only that of machine code does.
    pub instructions: FxHashSet<SiteId>,
    /// The first access whose pointer came from no known variable.
    pub untagged: Option<SiteId>,
}

impl Observer for Coverage {
    fn lds_access(&mut self, access: &LdsAccess) {
        self.accesses.insert(access.site);
        if access.untagged != 0 {
            self.untagged.get_or_insert(access.site);
        }
    }

    fn barrier(&mut self, actor: Actor, _: u64, _: &Queues) {
        self.barriers.insert(actor.site);
    }
}
