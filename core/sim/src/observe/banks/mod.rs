//! Counts bank conflicts on the accesses that the GPU gets, for all GPUs of one wave size.
//!
//! Loops repeat their addresses, so each instruction keeps its distinct patterns and how often each
//! ran. They are counted once, at the end, and replayed to find a cure. A pattern for which there is
//! no more room is counted at once and forgotten.

mod cure;
mod cycles;
mod layout;
mod tally;
#[cfg(test)]
mod tests;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub use self::cure::{Replay, Replayed};
use self::cycles::Pattern;
pub use self::cycles::{LaneWords, Phase, Picture};
pub use self::layout::{Change, Rows};
pub use self::tally::Tally;
use super::{LdsAccess, Observer};
use crate::lanes::lanes_of;
use crate::{AccessKind, SiteId};
use ldscope_base::limits::{MAX_BANK_PATTERNS, MAX_BANK_PATTERNS_PER_ACCESS};
use ldscope_gpu::banks::{BankRules, Piece};

/// What the banks get to see of an instruction, which only its executor knows.
pub struct Emission {
    /// For each GPU, the accesses that it becomes. Where there is no answer, the width is guessed.
    pub pieces: Vec<Option<Vec<Piece>>>,
    /// The width of the steps in which it is then taken to cover its bytes.
    pub likely_width: u32,
    /// Whether the hardware, not the program, puts each lane after the one before.
    pub has_fixed_lanes: bool,
    /// Whether it is an atomic that the compiler leaves to one lane for all.
    pub is_combined: bool,
}

/// Is asked once for each [`Subject`].
pub type Emit<'a> = Box<dyn FnMut(&LdsAccess) -> Emission + 'a>;

pub struct Banks<'a> {
    gpus: Vec<&'static BankRules>,
    wave_size: u32,
    emit: Emit<'a>,
    logs: IndexMap<Subject, Log, FxBuildHasher>,
    kept_patterns: usize,
}

/// An instruction, with the variable that its first active lane points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
    pub site: SiteId,
    pub kind: AccessKind,
    pub variable: u16,
}

/// All executions of one [`Subject`].
pub struct Log {
    /// For each GPU, the accesses that the instruction becomes.
    pub tallies: Vec<Vec<Tally>>,
    pub made_up: bool,
    /// For an atomic, the most lanes of one wave that have updated the same word.
    pub lanes_in_one_word: u32,
    /// The width of the steps in which it covers its bytes, if those are a guess.
    guessed_width: Option<u32>,
    /// Whether the hardware, not the program, puts each lane after the one before.
    has_fixed_lanes: bool,
    is_combined: bool,
    patterns: IndexMap<Pattern, Runs, FxBuildHasher>,
    has_all_patterns: bool,
}

impl Log {
    /// How far past `start` the kept patterns reach.
    pub fn extent(&self, start: u32) -> u32 {
        let pieces = self.tallies.iter().flatten().map(|tally| tally.piece);
        let bytes = pieces.map(|piece| piece.offset + piece.bytes).max().unwrap_or(0);
        let addresses = self.patterns.keys().flat_map(Pattern::lanes).map(|(_, address)| address);
        addresses.max().map_or(0, |last| last.saturating_add(bytes).saturating_sub(start))
    }
}

/// How often a pattern ran, and the first wave that ran it.
#[derive(Clone, Copy)]
struct Runs {
    count: u64,
    wave: u32,
}

impl<'a> Banks<'a> {
    pub fn new(gpus: Vec<&'static BankRules>, wave_size: u32, emit: Emit<'a>) -> Self {
        Self { gpus, wave_size, emit, logs: IndexMap::default(), kept_patterns: 0 }
    }

    /// The logs, in the order in which their instructions first ran.
    pub fn finish(self) -> Vec<(Subject, Log)> {
        let mut logs: Vec<_> = self.logs.into_iter().collect();
        for (_, log) in &mut logs {
            for (pattern, &runs) in &log.patterns {
                log.tallies.iter_mut().flatten().for_each(|tally| tally.add(pattern, runs));
            }
        }
        logs
    }

    fn open_log(&mut self, access: &LdsAccess) -> Log {
        let Emission { pieces, likely_width, has_fixed_lanes, is_combined } = (self.emit)(access);
        let guess = [Piece { offset: 0, bytes: likely_width }];
        let tallies = |(rules, known): (&&BankRules, &Option<Vec<Piece>>)| {
            let tally = |&piece: &Piece| {
                let service =
                    rules.service(access.kind == AccessKind::Read, piece.bytes, self.wave_size);
                Tally::new(piece, if known.is_some() { service } else { service.assumed() })
            };
            known.as_deref().unwrap_or(&guess).iter().map(tally).collect()
        };
        Log {
            tallies: self.gpus.iter().zip(&pieces).map(tallies).collect(),
            made_up: false,
            lanes_in_one_word: 0,
            guessed_width: pieces.contains(&None).then_some(likely_width),
            has_fixed_lanes,
            is_combined,
            patterns: IndexMap::default(),
            has_all_patterns: true,
        }
    }
}

impl Observer for Banks<'_> {
    fn lds_access(&mut self, access: &LdsAccess) {
        let Some(first) = lanes_of(access.lanes).next().filter(|_| access.bytes > 0) else {
            return;
        };
        let subject =
            Subject { site: access.site, kind: access.kind, variable: access.variables[first] };
        let index = self.logs.get_index_of(&subject).unwrap_or_else(|| {
            let log = self.open_log(access);
            self.logs.insert_full(subject, log).0
        });
        let log = &mut self.logs[index];
        if log.tallies.iter().all(Vec::is_empty) {
            return;
        }
        log.made_up |= access.made_up;
        // Each step of a copy meets the banks as the first does.
        let count = log.guessed_width.map_or(1, |width| access.bytes.div_ceil(width).into());
        let (pattern, runs) =
            (Pattern::new(access.lanes, access.addresses), Runs { count, wave: access.wave });
        if let Some(known) = log.patterns.get_mut(&pattern) {
            known.count += count;
            return;
        }
        if access.kind == AccessKind::Update && !log.is_combined {
            log.lanes_in_one_word = pattern.lanes_in_one_word(log.lanes_in_one_word);
        }
        if log.patterns.len() < MAX_BANK_PATTERNS_PER_ACCESS
            && self.kept_patterns < MAX_BANK_PATTERNS
        {
            log.patterns.insert(pattern, runs);
            self.kept_patterns += 1;
        } else {
            log.has_all_patterns = false;
            log.tallies.iter_mut().flatten().for_each(|tally| tally.add(&pattern, runs));
        }
    }
}
