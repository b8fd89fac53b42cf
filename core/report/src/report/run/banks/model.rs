//! A run's bank conflicts on one GPU, as the JSON holds them.

use serde::{Deserialize, Serialize};

use crate::report::model::SourceLocation;
use ldscope_base::named_enum;
pub use ldscope_gpu::banks::Evidence;
pub use ldscope_sim::observe::banks::{Change, LaneWords, Phase, Picture};

/// The bank conflicts of a run on one GPU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RunGpu {
    /// The processor.
    pub gpu: String,
    /// Lanes in a wave.
    pub wave_size: u32,
    /// The cycles that the banks are busy, conflicts included, over all waves that ran.
    pub cycles: u64,
    /// Those of them that conflicts add.
    pub conflict_cycles: u64,
    /// The most cycles that one phase takes; 1 means no conflict.
    pub ways: u32,
    /// What the figures rest on.
    pub basis: Basis,
    /// Each LDS access that `llc` would emit and that ran, by line. A paired instruction is two.
    pub accesses: Vec<LdsAccess>,
    /// The same accesses by source line, variable and kind, the most conflict cycles first.
    pub groups: Vec<AccessGroup>,
    /// For each variable with conflicts, the padding and the swizzle that help, the better first.
    pub cures: Vec<Cure>,
    /// What the cures for the other GPUs do on this one. One that would break up an access is left out.
    pub cures_of_others: Vec<Cure>,
}

/// How far a count of bank conflicts can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Basis {
    /// The weakest evidence among the accesses.
    pub evidence: Evidence,
    /// The conflict cycles by the other source, where two disagree and it changes the figure.
    pub rival_conflict_cycles: Option<u64>,
    /// Whether an address was not a multiple of the width. That costs more than `cycles` says.
    pub unaligned: bool,
    /// Whether an address, or a branch that led to it, rests on a made-up value.
    pub made_up: bool,
}

/// One LDS access in the code that `llc` would emit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct LdsAccess {
    /// Its line. Of several loads or stores that merge, that of the one with the lowest address.
    pub line: u32,
    /// Where that line came from.
    pub source: Option<SourceLocation>,
    /// The variable's name in the source language.
    pub variable: String,
    /// What it does.
    pub kind: LdsAccessKind,
    /// The bytes for each lane.
    pub bytes: u32,
    /// How many times a wave ran it.
    pub executions: u64,
    /// The cycles that the banks are busy, conflicts included, over all waves that ran.
    pub cycles: u64,
    /// Those of them that conflicts add.
    pub conflict_cycles: u64,
    /// The most cycles that one phase takes; 1 means no conflict.
    pub ways: u32,
    /// What the figures rest on.
    pub basis: Basis,
}

/// The accesses of one kind to one variable on one source line, or without one, on one line of IR.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AccessGroup {
    /// The line of its costliest access.
    pub line: u32,
    /// Where that access starts in its line, from 1.
    pub column: u32,
    /// The lines of all of them, in order.
    pub lines: Vec<u32>,
    /// The source line.
    pub source: Option<SourceLocation>,
    /// The variable's name in the source language.
    pub variable: String,
    /// What they do.
    pub kind: LdsAccessKind,
    /// Their widths in bytes, the widest first.
    pub widths: Vec<u32>,
    /// The cycles that the banks are busy, conflicts included, over all waves that ran.
    pub cycles: u64,
    /// Those of them that conflicts add.
    pub conflict_cycles: u64,
    /// The most cycles that one phase takes; 1 means no conflict.
    pub ways: u32,
    /// What the figures rest on.
    pub basis: Basis,
    /// For atomics, the most lanes of one wave that update the same word; else 0.
    pub lanes_in_one_word: u32,
    /// The costliest access at its worst. Only the first 20 groups have one.
    pub picture: Option<Picture>,
}

/// Another layout for a variable, and what replaying the run's addresses with it gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Cure {
    /// The variable's name in the source language.
    pub variable: String,
    /// The line that defines it.
    pub line: Option<u32>,
    /// The new layout.
    pub change: Change,
    /// The same, as an instruction to the programmer.
    pub advice: String,
    /// The conflict cycles that it saves, over all accesses to the variable.
    pub saved_cycles: u64,
    /// Those that it adds, which only another GPU's cure does.
    pub added_cycles: u64,
    /// Those that remain.
    pub remaining_cycles: u64,
    /// What those that remain rest on.
    pub basis: Basis,
    /// Whether the figures are scaled up, because the run had more address patterns than are kept.
    pub estimated: bool,
    /// The LDS that it adds.
    pub extra_bytes: u64,
    /// The waves that a SIMD holds now.
    pub occupancy_before: u32,
    /// Those that it holds with the bytes added.
    pub occupancy_after: u32,
    /// True when no VGPR count was given, so that registers may lower both.
    pub occupancy_is_upper_bound: bool,
    /// Whether the kernel then fits.
    pub fits: bool,
}

impl Cure {
    /// The variable's conflict cycles as it is.
    pub fn cycles_before(&self) -> u64 {
        self.remaining_cycles + self.saved_cycles - self.added_cycles
    }
}

named_enum! {
    /// What an LDS access does.
    LdsAccessKind {
        /// It reads.
        Read = "read",
        /// It writes.
        Write = "write",
        /// It reads, changes and writes back.
        Atomic = "atomic",
    }
}
