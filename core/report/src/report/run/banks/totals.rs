//! The figures of several accesses together.

use std::iter::Sum;

use super::model::{Basis, Evidence};
use ldscope_sim::observe::banks::{Log, Tally};

#[derive(Clone, Copy)]
pub(super) struct Totals {
    pub cycles: u64,
    pub conflict_cycles: u64,
    pub ways: u32,
    pub lanes_in_one_word: u32,
    rival_conflict_cycles: u64,
    evidence: Evidence,
    unaligned: bool,
    made_up: bool,
}

impl Totals {
    pub fn of(log: &Log, tally: &Tally) -> Self {
        Self {
            cycles: tally.phases + tally.conflict_cycles,
            conflict_cycles: tally.conflict_cycles,
            ways: tally.ways,
            lanes_in_one_word: log.lanes_in_one_word,
            rival_conflict_cycles: tally.rival_conflict_cycles,
            // The sources cover only accesses that are aligned to their width.
            evidence: if tally.unaligned { Evidence::Assumed } else { tally.service.evidence },
            unaligned: tally.unaligned,
            made_up: log.made_up,
        }
    }

    pub fn basis(self) -> Basis {
        let Self { evidence, unaligned, made_up, rival_conflict_cycles: rival, .. } = self;
        let rival_conflict_cycles = (rival != self.conflict_cycles).then_some(rival);
        Basis { evidence, rival_conflict_cycles, unaligned, made_up }
    }
}

impl Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let nothing = Self {
            cycles: 0,
            conflict_cycles: 0,
            ways: 1,
            lanes_in_one_word: 0,
            rival_conflict_cycles: 0,
            evidence: Evidence::Measured,
            unaligned: false,
            made_up: false,
        };
        parts.fold(nothing, |sum, part| Self {
            cycles: sum.cycles + part.cycles,
            conflict_cycles: sum.conflict_cycles + part.conflict_cycles,
            ways: sum.ways.max(part.ways),
            lanes_in_one_word: sum.lanes_in_one_word.max(part.lanes_in_one_word),
            rival_conflict_cycles: sum.rival_conflict_cycles + part.rival_conflict_cycles,
            evidence: sum.evidence.max(part.evidence),
            unaligned: sum.unaligned || part.unaligned,
            made_up: sum.made_up || part.made_up,
        })
    }
}
