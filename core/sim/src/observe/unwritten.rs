//! Finds reads of LDS that nobody wrote, where the value goes on to matter.
//!
//! Such a read only marks its value, and the mark travels through arithmetic and memory. It counts
//! once the value picks a branch or an address, or reaches global memory. Marks follow whole values,
//! not bits, so each finding also keeps a digest of those uses: if other junk in LDS leaves the
//! digest as it is, the unwritten bits played no part.

use std::hash::BuildHasher;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Observer, UnwrittenRead, Use};
use crate::SiteId;

#[derive(Clone, Copy, Debug)]
pub struct UnwrittenUse {
    pub read: UnwrittenRead,
    /// Where the value first mattered, and how.
    pub user: SiteId,
    pub what: Use,
    /// `None` if a used value was unknown, so that no digest can clear the read.
    pub digest: Option<u64>,
}

#[derive(Default)]
pub struct Unwritten {
    reads: FxHashMap<SiteId, UnwrittenRead>,
    uses: IndexMap<SiteId, UnwrittenUse, FxBuildHasher>,
    may_have_skipped_writes: bool,
}

impl Unwritten {
    pub fn finish(self) -> Vec<UnwrittenUse> {
        self.uses.into_values().collect()
    }
}

impl Observer for Unwritten {
    fn assumed_branch(&mut self) {
        self.may_have_skipped_writes = true;
    }

    fn unwritten_read(&mut self, read: UnwrittenRead) {
        let made_up = read.made_up || self.may_have_skipped_writes;
        self.reads.insert(read.site, UnwrittenRead { made_up, ..read });
    }

    fn unwritten_use(&mut self, site: SiteId, value: Option<u64>, user: SiteId, what: Use) {
        let first = || UnwrittenUse { read: self.reads[&site], user, what, digest: Some(0) };
        let digest = &mut self.uses.entry(site).or_insert_with(first).digest;
        *digest = digest.zip(value).map(|both| FxBuildHasher.hash_one(both));
    }
}
