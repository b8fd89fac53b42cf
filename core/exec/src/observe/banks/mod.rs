//! Counts bank conflicts on the accesses that `llc` emits, for all GPUs of one wave size.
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
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use self::cure::cures;
use self::cycles::Pattern;
pub use self::cycles::{LaneWords, Phase, Picture};
pub use self::layout::{Change, Rows};
pub use self::tally::Tally;
use crate::event::{AccessKind, LdsAccess, Observer, lanes_of};
use ldscope_base::limits::{MAX_BANK_PATTERNS, MAX_BANK_PATTERNS_PER_ACCESS};
use ldscope_gpu::banks::BankRules;
use ldscope_ir::{Align, BufferOp, GlobalId, Intrinsic, Module, Site};
use ldscope_llc::resources::accesses::{AccessRules, Accesses, Piece, likely_width};

/// One GPU, as far as its banks and its code are concerned.
#[derive(Clone, Copy)]
pub struct BankTarget {
    pub rules: &'static BankRules,
    pub code: AccessRules,
}

pub struct Banks<'a> {
    lowered: &'a Module,
    targets: Vec<BankTarget>,
    wave_size: u32,
    emitted: FxHashMap<(GlobalId, AccessRules), Accesses>,
    logs: IndexMap<Subject, Log, FxBuildHasher>,
    kept_patterns: usize,
}

/// An instruction, with the variable that its first active lane points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
    pub site: Site,
    pub kind: AccessKind,
    pub variable: u16,
}

/// All executions of one [`Subject`].
pub struct Log {
    /// For each target, the accesses that the instruction becomes.
    pub tallies: Vec<Vec<Tally>>,
    pub made_up: bool,
    /// The width of the steps in which it covers its bytes, if those are a guess.
    guessed_width: Option<u32>,
    /// Whether the hardware, not the program, puts each lane after the one before.
    has_fixed_lanes: bool,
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
    pub fn new(lowered: &'a Module, targets: Vec<BankTarget>, wave_size: u32) -> Self {
        let (emitted, logs) = Default::default();
        Self { lowered, targets, wave_size, emitted, logs, kept_patterns: 0 }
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
        let (module, (function, inst)) = (self.lowered, access.site);
        let body = module.globals[function].body().expect("the function is running");
        let is_read = access.kind == AccessKind::Read;
        let align =
            body[inst].op.access().map_or_else(|| shown_alignment(access), |(it, _)| it.align);
        let guess = [Piece { offset: 0, bytes: likely_width(access.bytes, align) }];

        let mut log = Log {
            tallies: Vec::new(),
            made_up: false,
            guessed_width: None,
            has_fixed_lanes: matches!(
                module.intrinsic(body, inst),
                Some(Intrinsic::Buffer(_, BufferOp::LoadToLds(_)) | Intrinsic::GlobalLoadToLds(_))
            ),
            patterns: IndexMap::default(),
            has_all_patterns: true,
        };
        for &BankTarget { rules, code } in &self.targets {
            let emitted = self.emitted.entry((function, code));
            let known = emitted
                .or_insert_with(|| Accesses::of(module, function, code))
                .pieces(inst, is_read);
            let tally = |&piece: &Piece| {
                let service = rules.service(is_read, piece.bytes, self.wave_size);
                Tally::new(piece, if known.is_some() { service } else { service.assumed() })
            };
            log.guessed_width = known.is_none().then_some(guess[0].bytes);
            log.tallies.push(known.unwrap_or(&guess).iter().map(tally).collect());
        }
        log
    }
}

impl Observer for Banks<'_> {
    fn access(&mut self, access: &LdsAccess) {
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
        } else if log.patterns.len() < MAX_BANK_PATTERNS_PER_ACCESS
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

fn shown_alignment(access: &LdsAccess) -> Align {
    let at_lane = |align: Align, lane: usize| align.at_offset(access.addresses[lane].into());
    lanes_of(access.lanes).fold(Align::covering(access.bytes.into()), at_lane)
}
