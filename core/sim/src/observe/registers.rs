//! Keeps the uses of registers that come before their loads are done. Only an executor can see them.

use std::fmt;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::SiteId;
use crate::queues::{Queue, WeakWait};
use ldscope_base::limits::MAX_RUN_FINDINGS;

#[derive(Clone, Copy, Debug)]
pub struct RegisterName {
    pub file: &'static str,
    pub number: Option<u16>,
}

impl fmt::Display for RegisterName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.file)?;
        self.number.map_or(Ok(()), |number| write!(f, "{number}"))
    }
}

/// A register is read or overwritten while the load that fills it may be in flight.
#[derive(Clone, Copy, Debug)]
pub struct EarlyUse {
    pub load: SiteId,
    pub queue: Queue,
    pub user: SiteId,
    pub register: RegisterName,
    pub is_write: bool,
    /// The last wait between the two.
    pub wait: Option<WeakWait>,
    /// How many later operations the wave had put in the queue.
    pub later: u32,
    pub wave: u32,
    pub made_up: bool,
}

/// The first for each load, unless a later one is surer.
#[derive(Default)]
pub struct EarlyUses(IndexMap<SiteId, EarlyUse, FxBuildHasher>);

impl EarlyUses {
    pub fn add(&mut self, early: EarlyUse) {
        let has_room = self.0.len() < MAX_RUN_FINDINGS;
        if self.0.get(&early.load).map_or(has_room, |it| it.made_up && !early.made_up) {
            self.0.insert(early.load, early);
        }
    }

    pub fn finish(self) -> Vec<EarlyUse> {
        self.0.into_values().collect()
    }
}
