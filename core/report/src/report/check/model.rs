//! What a check finds.

use std::cmp::Reverse;

use indexmap::IndexMap;
use indexmap::map::Entry;
use rustc_hash::FxBuildHasher;

use crate::report::model::{Code, Diagnostic, Severity};
use crate::report::run::model::Coverage;

#[derive(Default)]
pub struct Check {
    /// Each on one GPU, in the order of the input.
    pub kernels: Vec<CheckedKernel>,
    findings: IndexMap<Sameness, Finding, FxBuildHasher>,
    /// How many findings a comment or a baseline has allowed.
    pub allowed: usize,
    /// How many source files were passed over, since their folder holds compiled code.
    pub uncompiled_sources: usize,
}

pub struct CheckedKernel {
    /// Its symbol.
    pub name: String,
    pub display_name: String,
    pub gpu: &'static str,
    pub build: String,
    /// Whether there is compiled code, which alone shows spills.
    pub is_compiled: bool,
    pub outcome: Outcome,
    /// Where and why it did not reach its end.
    pub stop: Option<Box<Finding>>,
}

/// The figures of a kernel's launches.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Outcome {
    pub complete: bool,
    pub shape_is_guessed: bool,
    pub coverage: Coverage,
    pub lds_cycles: u64,
    pub conflict_cycles: u64,
}

/// One thing to fix, however many kernels, GPUs and builds have it.
#[derive(Clone)]
pub struct Finding {
    /// As the first of its kernels has it.
    pub diagnostic: Diagnostic,
    pub at: Option<Line>,
    /// One for each of the diagnostic's related lines.
    pub related: Vec<Option<Line>>,
    /// Positions in [`Check::kernels`].
    pub kernels: Vec<usize>,
    /// The command that shows it again.
    pub repeat: Option<String>,
}

/// A line of the user's source or, without debug information, of the input.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Line {
    pub file: String,
    pub number: u32,
    /// Absent if the file is not at hand.
    pub text: Option<String>,
    pub is_source: bool,
}

/// What kind of trouble a finding is, the worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Some of the input could not be checked.
    LeftOut,
    Fault,
    CannotLaunch,
    Spills,
    CasLoop,
    BankConflict,
    Other,
}

/// Findings that agree in this are one.
#[derive(PartialEq, Eq, Hash)]
struct Sameness {
    code: Code,
    severity: Severity,
    lines: Vec<Option<Line>>,
    words: Vec<String>,
}

impl Kind {
    pub fn of(found: &Diagnostic) -> Self {
        match found.code {
            Code::LdsRace
            | Code::MissingWait
            | Code::LdsOutOfBounds
            | Code::BufferOutOfBounds
            | Code::LdsUninitializedRead
            | Code::DivergentBarrier
            | Code::BarrierWithoutFence => Self::Fault,
            Code::LdsOverLimit | Code::WorkgroupCannotLaunch => Self::CannotLaunch,
            Code::RegisterSpills => Self::Spills,
            Code::CasLoop => Self::CasLoop,
            Code::LdsBankConflict => Self::BankConflict,
            Code::UnknownGpu => Self::LeftOut,
            _ if found.leaves_kernels_out() => Self::LeftOut,
            _ => Self::Other,
        }
    }
}

impl Line {
    /// Where its code starts, from 1.
    pub fn column(&self) -> usize {
        self.text.iter().flat_map(|it| it.chars()).take_while(|c| c.is_whitespace()).count() + 1
    }
}

impl Finding {
    pub fn kind(&self) -> Kind {
        Kind::of(&self.diagnostic)
    }

    /// Its own line first.
    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.at.iter().chain(self.related.iter().flatten())
    }

    fn sameness(&self) -> Sameness {
        let found = &self.diagnostic;
        let other_side = self.related.first().cloned().flatten();
        let words = match self.kind() {
            _ if self.at.is_none() => vec![found.message.clone()],
            // A code object's lines count in a listing of one kernel.
            _ if self.at.as_ref().is_some_and(|it| !it.is_source && it.text.is_none()) => {
                Vec::from_iter(found.kernel.clone())
            }
            // The cause and the fix depend on the GPU.
            Kind::CasLoop => found.help.clone(),
            Kind::LeftOut | Kind::Other => vec![found.message.clone()],
            _ => Vec::new(),
        };
        let mut lines = vec![self.at.clone(), other_side];
        lines.sort_by_key(|line| line.as_ref().map(|it| it.number));
        Sameness { code: found.code, severity: found.severity, lines, words }
    }
}

impl From<Diagnostic> for Check {
    fn from(problem: Diagnostic) -> Self {
        let mut check = Self::default();
        check.add_problem(problem);
        check
    }
}

impl Check {
    pub fn add_finding(&mut self, finding: Finding) {
        match self.findings.entry(finding.sameness()) {
            Entry::Vacant(entry) => drop(entry.insert(finding)),
            Entry::Occupied(mut entry) => {
                let kernels = &mut entry.get_mut().kernels;
                let last = kernels.last().copied();
                kernels.extend(finding.kernels.into_iter().filter(|&it| Some(it) > last));
            }
        }
    }

    /// One that belongs to no kernel and no line.
    pub fn add_problem(&mut self, diagnostic: Diagnostic) {
        let (related, kernels) = (vec![None; diagnostic.related.len()], Vec::new());
        self.add_finding(Finding { diagnostic, at: None, related, kernels, repeat: None });
    }

    pub fn add(&mut self, part: Self) {
        for mut finding in part.findings.into_values() {
            finding.kernels.iter_mut().for_each(|at| *at += self.kernels.len());
            self.add_finding(finding);
        }
        self.kernels.extend(part.kernels);
        self.allowed += part.allowed;
    }

    /// The worst first.
    pub fn findings(&self) -> Vec<&Finding> {
        let mut all: Vec<_> = self.findings.values().collect();
        all.sort_by_key(|it| {
            let lost = it.kernels.first().map(|&at| self.kernels[at].outcome.lost_percent());
            let lost = lost.filter(|_| it.kind() == Kind::BankConflict);
            (it.diagnostic.severity, it.kind(), Reverse(lost))
        });
        all
    }

    /// Input that could not be checked is never allowed.
    pub fn allow(&mut self, mut is_allowed: impl FnMut(&Finding) -> bool) {
        let before = self.findings.len();
        self.findings.retain(|_, it| it.kind() == Kind::LeftOut || !is_allowed(it));
        self.allowed += before - self.findings.len();
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.values().filter(|it| it.diagnostic.severity == severity).count()
    }

    /// Whether every file was read, and every kernel ran to its end.
    pub fn is_complete(&self) -> bool {
        self.kernels.iter().all(|kernel| kernel.outcome.complete)
            && self.findings.values().all(|it| it.kind() != Kind::LeftOut)
    }

    /// Makes it an error that there was nothing to check, unless an error says why.
    pub fn require_kernels(&mut self, what: &str) {
        if self.kernels.is_empty() && self.count(Severity::Error) == 0 {
            self.add_problem(Diagnostic::error(Code::NotIr, format!("found no kernel {what}")));
        }
    }
}

impl Outcome {
    /// The share of LDS cycles that conflicts take, to the nearest percent.
    pub fn lost_percent(self) -> u64 {
        (200 * self.conflict_cycles + self.lds_cycles).checked_div(2 * self.lds_cycles).unwrap_or(0)
    }
}
