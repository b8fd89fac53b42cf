//! Finds two accesses to one byte of LDS, at least one a write, of which the first is not sure to
//! be done when the second starts.
//!
//! Each word keeps its last write and the last reads of two waves: whichever wave writes next, one
//! of those is another's. A word is split into bytes once an access covers only part of it.
//!
//! It can miss a read that two other waves' reads have replaced, if only the first lacks its wait,
//! and it sees only the order in which the waves did run wherever atomics decide who goes first.

mod findings;
mod stamp;
mod verdict;

pub use self::findings::{Hazard, MissingWait, Race, Touch};
use self::findings::{Log, Origin};
use self::stamp::Stamp;
use super::{LdsAccess, Observer};
use crate::AccessKind;
use crate::clocks::{Clock, Stream};
use crate::lanes::{lanes_of, lanes_where};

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
        if last.stream() != stamp.stream() {
            self.reads[1] = last;
        }
        self.reads[0] = stamp.after(last);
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

    /// Calls `each` with every cell that a lane touches, its stamp, its address and its length.
    #[inline(always)]
    fn visit(
        &mut self,
        access: &LdsAccess,
        each: impl Fn(&mut Cell, Stamp, [u32; 2], &mut Log) + Copy,
    ) {
        let LdsAccess { site, kind, made_up, is_atomic, ticket, addresses, bytes, .. } = *access;
        let doubts = access.waves[access.wave as usize].doubts;
        let origin = self.log.number(Origin { site, kind, made_up, doubts });
        let stamp =
            Stamp::new(Stream::new(access.wave, ticket.queue), ticket.ordinal, origin, is_atomic);
        let lanes = access.lanes & !access.stray;
        if bytes % 4 != 0 || lanes & lanes_where(|n| addresses[n] % 4 != 0) != 0 {
            for lane in lanes_of(lanes) {
                self.visit_bytes(stamp.in_lane(lane), addresses[lane], bytes, each);
            }
            return;
        }
        for offset in (0..bytes).step_by(4) {
            for lane in lanes_of(lanes) {
                let (address, stamp) = (addresses[lane] + offset, stamp.in_lane(lane));
                match &mut self.words[address as usize / 4] {
                    Word { cell, split: 0 } => each(cell, stamp, [address, 4], &mut self.log),
                    _ => self.visit_split_word(stamp, address, each),
                }
            }
        }
    }

    #[inline(never)]
    fn visit_split_word(
        &mut self,
        stamp: Stamp,
        address: u32,
        each: impl Fn(&mut Cell, Stamp, [u32; 2], &mut Log),
    ) {
        self.visit_bytes(stamp, address, 4, each);
    }

    #[inline(always)]
    fn visit_bytes(
        &mut self,
        stamp: Stamp,
        start: u32,
        bytes: u32,
        each: impl Fn(&mut Cell, Stamp, [u32; 2], &mut Log),
    ) {
        for address in start..start + bytes {
            let word = &mut self.words[address as usize / 4];
            if word.split == 0 {
                self.bytes.push([word.cell; 4]);
                word.split = self.bytes.len() as u32;
            }
            let cell = &mut self.bytes[word.split as usize - 1][address as usize % 4];
            each(cell, stamp, [address, 1], &mut self.log);
        }
    }
}

impl Observer for Races {
    fn start_workgroup(&mut self) {
        self.words.fill(Word::default());
        self.bytes.clear();
    }

    fn lds_access(&mut self, access: &LdsAccess) {
        let known = &access.waves[access.wave as usize].known;
        let visit = move |stamp, [address, length]: [u32; 2]| Visit {
            access,
            known,
            stamp,
            address,
            length,
        };
        let (own_wave, is_update) = (1 << access.wave, access.kind == AccessKind::Update);
        if access.kind == AccessKind::Read {
            return self.visit(
                access,
                #[inline(always)]
                move |cell, me, place, log| {
                    if cell.write.may_clash(me, known) || cell.write.is_atomic() && !me.is_atomic()
                    {
                        verdict::on_read(cell, visit(me, place), log);
                    }
                    cell.add_read(me);
                },
            );
        }
        self.visit(
            access,
            #[inline(always)]
            move |cell, me, place, log| {
                let clashes = |other: Stamp| other.may_clash(me, known);
                let is_contested =
                    clashes(cell.write) || clashes(cell.reads[0]) || clashes(cell.reads[1]);
                if is_contested && verdict::on_write(cell, visit(me, place), log) {
                    cell.writers |= own_wave;
                    return;
                }
                (cell.write, cell.writers) = (me.after(cell.write), own_wave);
                if is_update {
                    cell.add_read(me);
                }
            },
        );
    }
}
