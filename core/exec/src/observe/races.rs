//! Finds two waves that touch one byte of LDS with nothing to order them, at least one writing.
//!
//! Each word keeps its last write and the last reads of two waves: whichever wave writes next, one
//! of those is another's. A word is split into bytes once an access covers only part of it.
//! Lanes of one wave do not race, nor do two atomics, nor two writes of the same value.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::clocks::{Clock, Clocks, WAVES};
use crate::event::{AccessKind, LANES, LdsAccess, lanes_of};
use crate::memory::Bytes;
use crate::value::Shadow;
use ldscope_base::limits::MAX_RUN_FINDINGS;
use ldscope_ir::Site;

#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub site: Site,
    pub kind: AccessKind,
    /// The work-item's position in its workgroup.
    pub item: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Race {
    /// In the order in which they ran.
    pub touches: [Touch; 2],
    pub address: u32,
    pub variable: u16,
    pub made_up: bool,
    /// A barrier lies between the two, but the writer did not wait for its write before it.
    pub lacks_only_fence: bool,
    /// Whether each pair of work-items seen in this race would share a wave of 64.
    pub is_within_64: bool,
}

/// A time of 0 stands for no access.
#[derive(Clone, Copy, Default)]
struct Stamp {
    time: u32,
    /// Its position in [`Races::origins`].
    origin: u32,
    wave: u8,
    lane: u8,
    doubts: u8,
    is_atomic: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Origin {
    site: Site,
    kind: AccessKind,
    made_up: bool,
    /// Such a write is waited for in other ways than LDS instructions are.
    is_direct: bool,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    write: Stamp,
    /// The waves that have written this very value, with nothing between them.
    writers: u32,
    /// Of different waves, the later first. Atomic updates are among them.
    reads: [Stamp; 2],
}

/// The byte that a lane is about to write at an offset in its access, if it writes one there.
pub type NewByte<'a> = &'a dyn Fn(usize, u32) -> Option<(u8, Shadow)>;

pub struct Races {
    pub clocks: Clocks,
    words: Vec<Cell>,
    /// For each word, 0 or one more than its position in `bytes`.
    splits: Vec<u32>,
    bytes: Vec<[Cell; 4]>,
    log: Log,
}

struct Log {
    wave_size: u32,
    origins: IndexSet<Origin, FxBuildHasher>,
    found: IndexMap<([Site; 2], bool, bool), Race, FxBuildHasher>,
    raced: FxHashSet<Site>,
}

/// One lane's part in an access, at one cell.
#[derive(Clone, Copy)]
struct Visit<'a> {
    access: &'a LdsAccess<'a>,
    stamp: Stamp,
    address: u32,
    length: u32,
}

impl Stamp {
    #[inline]
    fn is_unordered(self, known: &Clock) -> bool {
        self.time > known.issued[usize::from(self.wave) % WAVES]
    }
}

impl Cell {
    #[inline]
    fn add_read(&mut self, stamp: Stamp) {
        if self.reads[0].wave != stamp.wave {
            self.reads[1] = self.reads[0];
        }
        self.reads[0] = stamp;
    }
}

impl Races {
    pub fn new(lds_bytes: u32, wave_size: u32) -> Self {
        let log = Log {
            wave_size,
            origins: IndexSet::default(),
            found: IndexMap::default(),
            raced: FxHashSet::default(),
        };
        Self {
            clocks: Clocks::default(),
            words: Vec::new(),
            splits: vec![0; lds_bytes.div_ceil(4) as usize],
            bytes: Vec::new(),
            log,
        }
    }

    pub fn start_workgroup(&mut self) {
        self.clocks = Clocks::default();
        self.words.clear();
        self.words.resize(self.splits.len(), Cell::default());
        self.splits.fill(0);
        self.bytes.clear();
    }

    /// All its lanes must lie within LDS.
    pub fn read(&mut self, access: &LdsAccess) {
        self.visit(access, false, |cell, visit, known, log| {
            let (write, me) = (cell.write, visit.stamp);
            let is_pending =
                write.time > known.done[usize::from(write.wave) % WAVES] && write.wave != me.wave;
            if is_pending || write.is_atomic {
                log.check_read(cell, visit, known);
            }
            cell.add_read(me);
        });
    }

    /// Likewise. `lds` still holds the old values.
    pub fn write(&mut self, access: &LdsAccess, is_direct: bool, lds: &Bytes, new: NewByte) {
        self.visit(access, is_direct, |cell, visit, known, log| {
            let me = visit.stamp;
            let conflicts =
                |other: Stamp| other.is_unordered(known) && !(other.is_atomic && me.is_atomic);
            let is_contested =
                conflicts(cell.write) || conflicts(cell.reads[0]) || conflicts(cell.reads[1]);
            if is_contested && log.check_write(cell, visit, conflicts, lds, new) {
                cell.writers |= 1 << me.wave;
                return;
            }
            (cell.write, cell.writers) = (me, 1 << me.wave);
            if access.kind == AccessKind::Update {
                cell.add_read(me);
            }
        });
    }

    #[inline]
    fn visit(
        &mut self,
        access: &LdsAccess,
        is_direct: bool,
        mut each: impl FnMut(&mut Cell, Visit, &Clock, &mut Log),
    ) {
        if access.lanes == 0 {
            return;
        }
        let (clock, LdsAccess { site, kind, made_up, is_atomic, .. }) =
            (self.clocks.of(access.wave), *access);
        let origin =
            self.log.origins.insert_full(Origin { site, kind, made_up, is_direct }).0 as u32;
        let (time, wave) = (clock.known.issued[access.wave as usize], access.wave as u8);
        for lane in lanes_of(access.lanes) {
            let stamp =
                Stamp { time, origin, wave, lane: lane as u8, doubts: clock.doubts, is_atomic };
            let (mut address, end) =
                (access.addresses[lane], access.addresses[lane] + access.bytes);
            while address < end {
                let word = address as usize / 4;
                let (cell, length) =
                    if self.splits[word] == 0 && address % 4 == 0 && end - address >= 4 {
                        (&mut self.words[word], 4)
                    } else {
                        if self.splits[word] == 0 {
                            self.bytes.push([self.words[word]; 4]);
                            self.splits[word] = self.bytes.len() as u32;
                        }
                        (&mut self.bytes[self.splits[word] as usize - 1][address as usize % 4], 1)
                    };
                each(cell, Visit { access, stamp, address, length }, &clock.known, &mut self.log);
                address += length;
            }
        }
    }

    /// Whether this instruction takes part in any race.
    pub fn is_raced(&self, site: Site) -> bool {
        self.log.raced.contains(&site)
    }

    pub fn finish(self) -> Vec<Race> {
        self.log.found.into_values().collect()
    }
}

impl Log {
    #[cold]
    fn check_read(&mut self, cell: &Cell, visit: Visit, known: &Clock) {
        let (write, me) = (cell.write, visit.stamp);
        if write.is_atomic && me.is_atomic {
            return;
        }
        let is_own_value = !write.is_atomic && cell.writers >> me.wave & 1 == 1;
        let is_update = |it: &Stamp| {
            it.is_unordered(known) && self.origins[it.origin as usize].kind == AccessKind::Update
        };
        if write.is_unordered(known) && !is_own_value {
            self.record(write, visit, false, false);
        } else if let Some(update) =
            cell.reads.into_iter().find(is_update).filter(|_| !me.is_atomic)
        {
            self.record(update, visit, false, false);
        } else if write.time > known.done[usize::from(write.wave)]
            && write.wave != me.wave
            && !is_own_value
            && !self.origins[write.origin as usize].is_direct
        {
            self.record(write, visit, false, true);
        }
    }

    /// Gives whether the write only repeats another wave's.
    #[cold]
    fn check_write(
        &mut self,
        cell: &Cell,
        visit: Visit,
        conflicts: impl Fn(Stamp) -> bool,
        lds: &Bytes,
        new: NewByte,
    ) -> bool {
        let mut repeats = false;
        if conflicts(cell.write) {
            let is_update = |it: Stamp| self.origins[it.origin as usize].kind == AccessKind::Update;
            let is_either_update = is_update(cell.write) || is_update(visit.stamp);
            match if is_either_update { Some(Shadow::KNOWN) } else { change(visit, lds, new) } {
                Some(shadow) => {
                    let made_up = shadow.has(Shadow::MADE_UP) || shadow.has(Shadow::UNWRITTEN);
                    self.record(cell.write, visit, made_up, false);
                }
                None => repeats = true,
            }
        }
        for read in cell.reads.into_iter().filter(|&read| conflicts(read)) {
            if !(repeats && cell.writers >> read.wave & 1 == 1) {
                self.record(read, visit, false, false);
            }
        }
        repeats
    }

    fn record(
        &mut self,
        earlier: Stamp,
        visit: Visit,
        by_made_up_values: bool,
        lacks_only_fence: bool,
    ) {
        let stamps = [earlier, visit.stamp];
        let origins = stamps.map(|it| self.origins[it.origin as usize]);
        let touches = [0, 1].map(|n| {
            let item = u32::from(stamps[n].wave) * self.wave_size + u32::from(stamps[n].lane);
            Touch { site: origins[n].site, kind: origins[n].kind, item }
        });
        // Where the counts differ, a made-up value has decided that no barrier lies between them.
        let skips_barrier = !lacks_only_fence && earlier.doubts != visit.stamp.doubts;
        let made_up =
            by_made_up_values || origins[0].made_up || origins[1].made_up || skips_barrier;
        let is_within_64 = touches[0].item / LANES as u32 == touches[1].item / LANES as u32;
        let mut sites = touches.map(|it| it.site);
        sites.sort();
        if let Some(known) = self.found.get_mut(&(sites, made_up, lacks_only_fence)) {
            known.is_within_64 &= is_within_64;
            return;
        }
        if !lacks_only_fence {
            self.raced.extend(sites);
        }
        // Lesser findings must leave room for an error.
        if self.found.len() < MAX_RUN_FINDINGS * if made_up || lacks_only_fence { 1 } else { 2 } {
            let (address, variable) =
                (visit.address, visit.access.variables[usize::from(visit.stamp.lane)]);
            let race = Race { touches, address, variable, made_up, lacks_only_fence, is_within_64 };
            self.found.insert((sites, made_up, lacks_only_fence), race);
        }
    }
}

/// The marks of the old and the new value of the first byte that is known to change.
fn change(visit: Visit, lds: &Bytes, new: NewByte) -> Option<Shadow> {
    let lane = usize::from(visit.stamp.lane);
    (visit.address..visit.address + visit.length).find_map(|address| {
        let (old, old_shadow) = lds.read(address as usize, 1)?;
        let (new, new_shadow) = new(lane, address - visit.access.addresses[lane])?;
        let shadow = old_shadow | new_shadow;
        (old as u8 != new && !shadow.has(Shadow::UNKNOWN)).then_some(shadow)
    })
}
