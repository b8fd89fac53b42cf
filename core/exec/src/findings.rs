//! What a run has found, before any of it is worded.

use rustc_hash::FxHashSet;

use crate::frame::{LdsVariable, Owner};
use crate::launch::{Input, Launch, SavedBuffer};
use crate::plan::{RunPlan, Variant};
use crate::search::Showing;
use ldscope_sim::observe::banks::{Log, Subject};
use ldscope_sim::observe::{
    BufferOverrun, Coverage, DivergentBarrier, EarlyUse, Faults, Hazard, MissingWait, Overrun,
    Race, UnwrittenUse,
};
use ldscope_sim::{SiteId, Stop};

pub struct RunFindings<'a> {
    pub plan: &'a RunPlan<'a>,
    /// One for each of the plan's.
    pub variants: Vec<VariantFindings<'a>>,
}

pub struct VariantFindings<'a> {
    pub variant: &'a Variant<'a>,
    pub launch: Launch<'a>,
    /// `None` if every wave ran to its end.
    pub stop: Option<Stop>,
    pub steps: u64,
    /// Only the first variant has them.
    pub buffers: Vec<SavedBuffer>,
    pub findings: Vec<Finding>,
    pub banks: Vec<(Subject, Log)>,
    pub accesses: Counts,
    pub barriers: Counts,
    pub coverage: Coverage,
    pub breaks_assumption: bool,
    /// Whether it is one launch of a search, and not the one launch on its GPUs.
    pub is_searched: bool,
}

impl VariantFindings<'_> {
    pub(crate) fn has_run(&self, site: SiteId) -> bool {
        self.coverage.accesses.contains(&site) || self.coverage.barriers.contains(&site)
    }

    /// The first access that could be checked against all of LDS only, and not against its variable.
    pub fn unbounded_access(&self) -> Option<SiteId> {
        let is_named = |it: &&LdsVariable| !matches!(it.owner, Owner::Static | Owner::LaunchTime);
        self.coverage
            .untagged
            .filter(|_| self.variant.frame.variables.iter().filter(is_named).count() > 1)
    }
}

/// Of the instructions of one kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counts {
    pub ran: usize,
    pub all: usize,
}

impl Counts {
    pub(crate) fn of(known: &[SiteId], ran: &FxHashSet<SiteId>) -> Self {
        let idle = known.iter().filter(|site| !ran.contains(site)).count();
        Self { ran: ran.len(), all: ran.len() + idle }
    }
}

pub struct Finding {
    pub fault: Fault,
    /// The made-up inputs that it rests on, as far as they are known.
    pub rests_on: Vec<Input>,
    /// For a race: a whole run in waves of the other size has shown none at these instructions.
    pub is_safe_at_other_wave_size: bool,
    /// In a search.
    pub showing: Option<Showing>,
}

impl From<Fault> for Finding {
    fn from(fault: Fault) -> Self {
        Self { fault, rests_on: Vec::new(), is_safe_at_other_wave_size: false, showing: None }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Race(Race),
    MissingWait(MissingWait),
    EarlyUse(EarlyUse),
    Overrun(Overrun),
    BufferOverrun(BufferOverrun),
    Unwritten(UnwrittenUse),
    Barrier(DivergentBarrier),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FaultKind {
    Race,
    /// Within one wave.
    LaneRace,
    InFlightAtBarrier,
    MissingWait,
    EarlyUse,
    Overrun,
    BufferOverrun,
    Unwritten,
    Barrier,
}

impl Fault {
    pub(crate) fn all(faults: Faults) -> impl Iterator<Item = Self> {
        (faults.races.into_iter().map(Self::Race))
            .chain(faults.missing_waits.into_iter().map(Self::MissingWait))
            .chain(faults.early_uses.into_iter().map(Self::EarlyUse))
            .chain(faults.overruns.into_iter().map(Self::Overrun))
            .chain(faults.buffer_overruns.into_iter().map(Self::BufferOverrun))
            .chain(faults.unwritten.into_iter().map(Self::Unwritten))
            .chain(faults.barriers.into_iter().map(Self::Barrier))
    }

    pub fn kind(&self) -> FaultKind {
        match self {
            Self::Race(Race { hazard: Hazard::Unordered, .. }) => FaultKind::Race,
            Self::Race(Race { hazard: Hazard::InFlightAtBarrier, .. }) => {
                FaultKind::InFlightAtBarrier
            }
            Self::Race(_) => FaultKind::LaneRace,
            Self::MissingWait(_) => FaultKind::MissingWait,
            Self::EarlyUse(_) => FaultKind::EarlyUse,
            Self::Overrun(_) => FaultKind::Overrun,
            Self::BufferOverrun(_) => FaultKind::BufferOverrun,
            Self::Unwritten(_) => FaultKind::Unwritten,
            Self::Barrier(_) => FaultKind::Barrier,
        }
    }

    pub fn is_made_up(&self) -> bool {
        match self {
            Self::Race(it) => it.made_up,
            Self::MissingWait(it) => it.made_up,
            Self::EarlyUse(it) => it.made_up,
            Self::Overrun(it) => it.made_up,
            Self::BufferOverrun(it) => it.made_up,
            Self::Unwritten(it) => it.read.made_up,
            Self::Barrier(it) => it.made_up,
        }
    }

    /// The instructions that take part, in their own order. One stands twice if there is no other.
    pub fn sites(&self) -> [SiteId; 2] {
        let [one, other] = match self {
            Self::Race(it) => it.touches.map(|touch| touch.site),
            Self::MissingWait(it) => [it.copy.site, it.user.site],
            Self::EarlyUse(it) => [it.load, it.user],
            Self::Overrun(it) => [it.site; 2],
            Self::BufferOverrun(it) => [it.site; 2],
            Self::Unwritten(it) => [it.read.site; 2],
            Self::Barrier(it) => [it.site; 2],
        };
        [one.min(other), one.max(other)]
    }

    /// The position of its LDS variable in the frame.
    pub fn variable(&self) -> Option<u16> {
        match self {
            Self::Race(it) => Some(it.variable),
            Self::MissingWait(it) => Some(it.variable),
            Self::Overrun(it) => Some(it.variable),
            Self::Unwritten(it) => Some(it.read.variable),
            Self::EarlyUse(_) | Self::BufferOverrun(_) | Self::Barrier(_) => None,
        }
    }
}
