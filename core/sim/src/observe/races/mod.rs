//! Finds two accesses to one byte of LDS, at least one a write, of which the first is not sure to
//! be done when the second starts.
//!
//! Each word keeps its last write and the last reads of two waves: whichever wave writes next, one
//! of those is another's. A word is split into bytes once an access covers only part of it.
//!
//! It can miss a read that two other waves' reads have replaced, if only the first lacks its wait,
//! and it sees only the order in which the waves did run wherever atomics decide who goes first.

mod findings;
mod verdict;

pub use self::findings::{Hazard, MissingWait, Race, Touch};
use self::findings::{Log, Origin};
use super::{LdsAccess, Observer};
use crate::AccessKind;
use crate::clocks::{Clock, Stream};
use crate::lanes::{lanes_of, lanes_where};

/// One lane's access. An ordinal of 0 stands for none.
#[derive(Clone, Copy, Default)]
#[repr(C)]
struct Stamp {
    ordinal: u32,
    /// Its position in the log's origins.
    origin: u32,
    stream: Stream,
    lane: u8,
    is_atomic: bool,
    /// Whether other lanes of the same instruction touched the same bytes.
    is_shared: bool,
}

impl Stamp {
    /// Nothing says that it comes before what the wave with this clock does now.
    #[inline]
    fn is_unordered(self, known: &Clock) -> bool {
        self.ordinal > known.issued[self.stream.index()]
    }

    /// It is unordered, or was issued and may not be done.
    #[inline]
    fn is_open(self, known: &Clock) -> bool {
        self.ordinal > known.done[self.stream.index()]
    }

    #[inline]
    fn is_with(self, other: Self) -> bool {
        self.ordinal == other.ordinal && self.stream == other.stream
    }

    /// Whether it needs a closer look before `next` may follow it.
    #[inline]
    fn may_clash(self, next: Self, known: &Clock) -> bool {
        self.is_open(known)
            && (self.stream != next.stream || self.lane != next.lane)
            && !(self.is_atomic && next.is_atomic)
    }
}

#[derive(Clone, Copy, Default)]
struct Cell {
    write: Stamp,
    /// The waves that have written this very value, with nothing between them.
    writers: u32,
    /// Of different waves, the later first. Atomic updates are among them.
    reads: [Stamp; 2],
}

impl Cell {
    #[inline]
    fn add_read(&mut self, stamp: Stamp) {
        let last = self.reads[0];
        if last.stream != stamp.stream {
            self.reads[1] = last;
        }
        self.reads[0] = Stamp { is_shared: last.is_with(stamp), ..stamp };
    }
}

/// One lane's part in an access, at one cell.
#[derive(Clone, Copy)]
struct Visit<'a> {
    access: &'a LdsAccess<'a>,
    known: &'a Clock,
    stamp: Stamp,
    address: u32,
    length: u32,
}

#[derive(Clone, Copy, Default)]
struct Word {
    cell: Cell,
    /// 0, or one more than its position among those that are split into bytes.
    split: u32,
}

pub struct Races {
    words: Vec<Word>,
    bytes: Vec<[Cell; 4]>,
    log: Log,
}

impl Races {
    pub fn new(lds_bytes: u32, wave_size: u32) -> Self {
        let words = vec![Word::default(); lds_bytes.div_ceil(4) as usize];
        Self { words, bytes: Vec::new(), log: Log::new(wave_size) }
    }

    pub fn finish(self) -> (Vec<Race>, Vec<MissingWait>) {
        self.log.finish()
    }

    #[inline(always)]
    fn visit(&mut self, access: &LdsAccess, mut each: impl FnMut(&mut Cell, Visit, &mut Log)) {
        let LdsAccess { site, kind, made_up, is_atomic, ticket, .. } = *access;
        let wave = &access.waves[access.wave as usize];
        let origin = self.log.number(Origin { site, kind, made_up, doubts: wave.doubts });
        let (ordinal, stream) = (ticket.ordinal, Stream::new(access.wave, ticket.queue));
        let mut stamp = Stamp { ordinal, origin, stream, lane: 0, is_atomic, is_shared: false };
        let (lanes, known) = (access.lanes & !access.stray, &wave.known);
        let whole =
            if access.bytes % 4 == 0 { lanes_where(|n| access.addresses[n] % 4 == 0) } else { 0 };
        let Self { words, bytes, log } = self;
        for lane in lanes_of(lanes) {
            stamp.lane = lane as u8;
            let (mut address, end) =
                (access.addresses[lane], access.addresses[lane] + access.bytes);
            let is_whole = whole >> lane & 1 == 1;
            while address < end {
                let word = &mut words[address as usize / 4];
                if word.split == 0 && (is_whole || address % 4 == 0 && end - address >= 4) {
                    each(&mut word.cell, Visit { access, known, stamp, address, length: 4 }, log);
                    address += 4;
                    continue;
                }
                if word.split == 0 {
                    bytes.push([word.cell; 4]);
                    word.split = bytes.len() as u32;
                }
                let cell = &mut bytes[word.split as usize - 1][address as usize % 4];
                each(cell, Visit { access, known, stamp, address, length: 1 }, log);
                address += 1;
            }
        }
    }
}

impl Observer for Races {
    fn start_workgroup(&mut self) {
        self.words.fill(Word::default());
        self.bytes.clear();
    }

    fn lds_access(&mut self, access: &LdsAccess) {
        if access.kind == AccessKind::Read {
            return self.visit(
                access,
                #[inline(always)]
                |cell, visit, log| {
                    let (write, me) = (cell.write, visit.stamp);
                    if write.may_clash(me, visit.known) || write.is_atomic && !me.is_atomic {
                        verdict::on_read(cell, visit, log);
                    }
                    cell.add_read(me);
                },
            );
        }
        self.visit(
            access,
            #[inline(always)]
            |cell, visit, log| {
                let me = visit.stamp;
                let clashes = |other: Stamp| other.may_clash(me, visit.known);
                let is_contested =
                    clashes(cell.write) || clashes(cell.reads[0]) || clashes(cell.reads[1]);
                if is_contested && verdict::on_write(cell, visit, log) {
                    cell.writers |= 1 << access.wave;
                    return;
                }
                cell.write = Stamp { is_shared: cell.write.is_with(me), ..me };
                cell.writers = 1 << access.wave;
                if access.kind == AccessKind::Update {
                    cell.add_read(me);
                }
            },
        );
    }
}
