//! Finds the padding and the swizzle that help a variable most, by replaying its recorded addresses.
//!
//! Accesses keep their widths, so a layout that would break one up or misalign it is not tried.

use std::ops::Range;

use super::cycles::Pattern;
use super::layout::{Change, Rows};
use super::{Log, Tally};
use ldscope_gpu::banks::{Piece, Service};

/// How many executions with conflicts, and how many without, a layout is tried on first.
const SAMPLE: usize = 16;
/// A layout must save this fraction of the conflict cycles to be worth the trouble.
const WORTHWHILE: u64 = 4;
/// It must save all, or this fraction more than a simpler or smaller one, to take its place.
const BETTER: u64 = 16;

/// A layout, and the conflict cycles before and after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Replayed {
    pub change: Change,
    pub before: u64,
    pub after: u64,
    /// What remains by the other source, where two disagree and it changes the figure.
    pub rival_after: Option<u64>,
    /// Whether what remains is scaled up from the patterns that were kept.
    pub estimated: bool,
}

/// One access with one pattern, and how often that ran.
#[derive(Clone, Copy)]
struct Execution<'a> {
    log: &'a Log,
    tally: &'a Tally,
    pattern: &'a Pattern,
    count: u64,
}

#[derive(Default)]
struct Executions<'a> {
    list: Vec<Execution<'a>>,
    /// Their conflict cycles as they ran.
    cycles: u64,
}

impl<'a> Executions<'a> {
    /// Adds every `step`th one, to stand for those that follow it.
    fn extend(&mut self, executions: &[(Execution<'a>, u32)], step: usize) {
        for &(execution, cycles) in executions.iter().step_by(step) {
            let count = execution.count * step as u64;
            self.list.push(Execution { count, ..execution });
            self.cycles += count * u64::from(cycles);
        }
    }
}

/// The recorded accesses to one variable on one GPU.
pub struct Replay<'a> {
    variable: Range<u32>,
    rows: Rows,
    /// Of the widest access.
    width: u32,
    /// The conflict cycles of the run, which may have had more patterns than were kept.
    before: u64,
    estimated: bool,
    all: Executions<'a>,
    sample: Executions<'a>,
}

impl<'a> Replay<'a> {
    /// `logs` are all that concern the variable, which starts at the address `start`.
    pub fn new(logs: &[&'a Log], target: usize, start: u32, rows: Rows) -> Self {
        let (mut conflicting, mut free) = (Vec::new(), Vec::new());
        for &log in logs {
            for tally in &log.tallies[target] {
                for (pattern, runs) in &log.patterns {
                    let cycles = pattern.cost(tally.piece, &tally.service).conflict_cycles;
                    let list = if cycles > 0 { &mut conflicting } else { &mut free };
                    list.push((Execution { log, tally, pattern, count: runs.count }, cycles));
                }
            }
        }
        let (mut all, mut sample) = (Executions::default(), Executions::default());
        for list in [conflicting, free] {
            all.extend(&list, 1);
            // An odd step does not keep meeting the same wave.
            sample.extend(&list, (list.len() / SAMPLE) | 1);
        }
        let tallies = || logs.iter().flat_map(|log| &log.tallies[target]);
        Self {
            variable: start..start.saturating_add(rows.size),
            rows,
            width: tallies().map(|it| it.piece.bytes.next_power_of_two()).max().unwrap_or(1),
            before: tallies().map(|it| it.conflict_cycles).sum(),
            estimated: logs.iter().any(|log| !log.has_all_patterns),
            all,
            sample,
        }
    }

    /// The best padding and the best swizzle, where they help.
    pub fn cures(&self) -> impl Iterator<Item = Replayed> {
        let best =
            [self.best(self.rows.paddings(self.width)), self.best(self.rows.swizzles(self.width))];
        best.into_iter().flatten().map(|(change, after)| self.replayed(change, after))
    }

    /// What any layout does, unless it would break an access up or misalign it.
    pub fn with(&self, change: Change) -> Option<Replayed> {
        let after = self
            .cycles(&self.all, change, u64::MAX)
            .filter(|_| change.keeps_aligned(self.width))?;
        Some(self.replayed(change, after))
    }

    fn replayed(&self, change: Change, after: u64) -> Replayed {
        let scaled = |cycles| {
            let share =
                (u128::from(self.before) * u128::from(cycles)).checked_div(self.all.cycles.into());
            share.map_or(cycles, |it| it as u64)
        };
        Replayed {
            change,
            before: self.before,
            after: scaled(after),
            rival_after: self.rival_cycles(change).filter(|&rival| rival != after).map(scaled),
            estimated: self.estimated,
        }
    }

    /// The first layout that no later one clearly beats, and the conflict cycles that it leaves.
    fn best(&self, changes: impl Iterator<Item = Change>) -> Option<(Change, u64)> {
        let before = Some(self.all.cycles).filter(|&cycles| cycles > 0)?;
        let (mut best, mut most) = (None, before - before.div_ceil(WORTHWHILE));
        for change in changes {
            let share = u128::from(most) * u128::from(self.sample.cycles) / u128::from(before);
            let promising = self.cycles(&self.sample, change, share as u64);
            let Some(after) = promising.and_then(|_| self.cycles(&self.all, change, most)) else {
                continue;
            };
            (best, most) = (Some((change, after)), after.saturating_sub(before.div_ceil(BETTER)));
            if after == 0 {
                break;
            }
        }
        best
    }

    /// What remains with a layout where each disputed access is served as its other source says.
    fn rival_cycles(&self, change: Change) -> Option<u64> {
        self.all.list.iter().find_map(|it| it.tally.service.rival)?;
        self.all.list.iter().try_fold(0, |sum, it| {
            let service = it.tally.service.rival.unwrap_or(&it.tally.service);
            Some(sum + self.replay(it, change, service)?)
        })
    }

    /// The conflict cycles with a layout, unless it is impossible or they are more than `most`.
    fn cycles(&self, executions: &Executions, change: Change, most: u64) -> Option<u64> {
        executions.list.iter().try_fold(0, |sum, it| {
            Some(sum + self.replay(it, change, &it.tally.service)?).filter(|&sum| sum <= most)
        })
    }

    fn replay(&self, execution: &Execution, change: Change, service: &Service) -> Option<u64> {
        let Execution { log, tally, pattern, count } = *execution;
        let Piece { offset, bytes } = tally.piece;
        let moved =
            pattern.moved(|address| self.place(change, address.wrapping_add(offset), bytes))?;
        let is_possible = !log.has_fixed_lanes || moved.has_spacing_of(pattern);
        is_possible.then(|| {
            count * u64::from(moved.cost(Piece { offset: 0, bytes }, service).conflict_cycles)
        })
    }

    fn place(&self, change: Change, address: u32, bytes: u32) -> Option<u32> {
        if !self.variable.contains(&address) {
            return Some(address);
        }
        let offset = change.place(address - self.variable.start, bytes)?;
        Some(self.variable.start.wrapping_add(offset))
    }
}
