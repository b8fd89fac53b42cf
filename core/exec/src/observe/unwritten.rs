//! Finds reads of LDS that nobody wrote, where the value goes on to matter.
//!
//! Such a read only marks its value, and the mark travels through arithmetic and memory. It counts
//! once the value picks a branch or an address, or reaches global memory. Marks follow whole values,
//! not bits, so each finding also keeps a digest of those uses: if other junk in LDS leaves the
//! digest as it is, the unwritten bits played no part.

use std::hash::BuildHasher;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::event::{LdsAccess, lanes_of};
use crate::value::{Register, Shadow};
use ldscope_ir::Site;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Branch,
    Address,
    GlobalWrite,
}

#[derive(Clone, Copy, Debug)]
pub struct UnwrittenRead {
    pub site: Site,
    pub item: u32,
    pub address: u32,
    pub variable: u16,
    pub made_up: bool,
    /// Always there in a finding.
    pub first_use: Option<(Site, Use)>,
    /// `None` if a used value was unknown, so that no digest can clear the read.
    pub digest: Option<u64>,
}

pub struct Unwritten {
    wave_size: u32,
    /// A mark's number is one more than a position here.
    reads: IndexMap<Site, UnwrittenRead, FxBuildHasher>,
    pub may_have_skipped_writes: bool,
}

impl Unwritten {
    pub fn new(wave_size: u32) -> Self {
        Self { wave_size, reads: IndexMap::default(), may_have_skipped_writes: false }
    }

    /// Gives the mark for the value.
    #[cold]
    pub fn read(&mut self, access: &LdsAccess, lane: usize, offset: u32) -> Shadow {
        let entry = self.reads.entry(access.site);
        let number = (entry.index() + 1).min(Shadow::MAX_NUMBER.into()) as u16;
        entry.or_insert(UnwrittenRead {
            site: access.site,
            item: access.wave * self.wave_size + lane as u32,
            address: access.addresses[lane].wrapping_add(offset),
            variable: access.variables[lane],
            made_up: access.made_up || self.may_have_skipped_writes,
            first_use: None,
            digest: Some(0),
        });
        Shadow::unwritten(number)
    }

    #[cold]
    pub fn used(&mut self, value: &Register, lanes: u64, site: Site, what: Use) {
        for lane in lanes_of(value.marks.unwritten & lanes) {
            self.note(value.lanes[lane], value.marks.lane(lane), site, what);
        }
    }

    /// Gives the marks that the value keeps in global memory.
    #[cold]
    pub fn escaped(&mut self, value: u64, shadow: Shadow, site: Site) -> Shadow {
        self.note(value, shadow, site, Use::GlobalWrite);
        if shadow.has(Shadow::UNKNOWN) { Shadow::UNKNOWN } else { Shadow::MADE_UP }
    }

    fn note(&mut self, value: u64, shadow: Shadow, site: Site, what: Use) {
        if let Some((_, read)) =
            self.reads.get_index_mut(usize::from(shadow.number()).wrapping_sub(1))
        {
            read.first_use.get_or_insert((site, what));
            let digest = read.digest.filter(|_| !shadow.has(Shadow::UNKNOWN));
            read.digest = digest.map(|digest| FxBuildHasher.hash_one((digest, value)));
        }
    }

    pub fn finish(self) -> Vec<UnwrittenRead> {
        self.reads.into_values().filter(|read| read.first_use.is_some()).collect()
    }
}
