//! Turns what the bank observer counted into each GPU's entry: accesses, their ranking, and cures.

mod advice;
mod cures;
mod diagnostics;
pub mod effects;
pub mod model;
mod totals;

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub use self::diagnostics::{WARNING_SHARE, diagnostics};
use self::model::{AccessGroup, LdsAccess, LdsAccessKind, RunGpu};
use self::totals::Totals;
use super::names::{Names, Spot};
use ldscope_exec::plan::Language;
use ldscope_gpu::Target;
use ldscope_sim::AccessKind;
use ldscope_sim::observe::banks::{Log, Subject, Tally};

/// How many of the ranked groups get a picture.
const PICTURES: usize = 20;

/// One GPU of a run.
struct OnGpu<'a> {
    names: &'a Names<'a>,
    /// Its position among those that share the run.
    index: usize,
    target: Target,
}

pub fn on_each_gpu(runs: &[Names]) -> Vec<RunGpu> {
    let mut gpus = Vec::new();
    for names in runs {
        let targets = names.run.variant.targets.iter().enumerate();
        gpus.extend(targets.map(|(index, &target)| OnGpu { names, index, target }));
    }
    let mut entries: Vec<_> = gpus.iter().map(OnGpu::entry).collect();
    // Triton's users cannot lay its LDS out.
    if runs[0].plan.language != Language::Triton {
        for (entry, [own, others]) in entries.iter_mut().zip(cures::cures(&gpus)) {
            (entry.cures, entry.cures_of_others) = (own, others);
        }
    }
    entries
}

/// An emitted access, with what it was made from.
struct Emitted<'a> {
    access: LdsAccess,
    column: u32,
    subject: Subject,
    tally: &'a Tally,
    totals: Totals,
}

impl OnGpu<'_> {
    fn entry(&self) -> RunGpu {
        let mut emitted = Vec::new();
        for (subject, log) in &self.names.run.banks {
            let ran = log.tallies[self.index].iter().filter(|tally| tally.executions > 0);
            emitted.extend(ran.map(|tally| self.emitted(*subject, log, tally)));
        }
        emitted.sort_by_key(|it| it.access.line);
        let totals: Totals = emitted.iter().map(|it| it.totals).sum();
        RunGpu {
            gpu: self.target.gpu.name.to_owned(),
            wave_size: self.names.run.launch.wave_size,
            cycles: totals.cycles,
            conflict_cycles: totals.conflict_cycles,
            ways: totals.ways,
            basis: totals.basis(),
            groups: self.groups(&emitted),
            accesses: emitted.into_iter().map(|it| it.access).collect(),
            cures: Vec::new(),
            cures_of_others: Vec::new(),
        }
    }

    fn emitted<'t>(&self, subject: Subject, log: &Log, tally: &'t Tally) -> Emitted<'t> {
        let (Spot { line, column, source, .. }, totals) =
            (self.names.code.spot(Some(subject.site)), Totals::of(log, tally));
        let access = LdsAccess {
            line,
            source,
            variable: self.names.variable_name(subject.variable),
            kind: match subject.kind {
                AccessKind::Read => LdsAccessKind::Read,
                AccessKind::Write => LdsAccessKind::Write,
                AccessKind::Update => LdsAccessKind::Atomic,
            },
            bytes: tally.piece.bytes,
            executions: tally.executions,
            cycles: totals.cycles,
            conflict_cycles: totals.conflict_cycles,
            ways: totals.ways,
            basis: totals.basis(),
        };
        Emitted { access, column, subject, tally, totals }
    }

    fn groups(&self, emitted: &[Emitted]) -> Vec<AccessGroup> {
        let mut by_line = IndexMap::<_, Vec<&Emitted>, FxBuildHasher>::default();
        for it @ Emitted { access, subject, .. } in emitted {
            let line =
                access.source.as_ref().map_or((None, access.line), |at| (Some(&at.file), at.line));
            by_line.entry((line, subject.variable, access.kind)).or_default().push(it);
        }
        let mut ranked: Vec<_> = by_line.into_values().collect();
        ranked.sort_by_cached_key(|members| {
            Reverse(members.iter().map(|it| it.totals.conflict_cycles).sum::<u64>())
        });
        ranked
            .iter()
            .enumerate()
            .map(|(rank, members)| self.group(members, rank < PICTURES))
            .collect()
    }

    fn group(&self, members: &[&Emitted], has_picture: bool) -> AccessGroup {
        let costliest = members.iter().min_by_key(|it| Reverse(it.totals.conflict_cycles));
        let Emitted { access, column, tally, .. } = costliest.expect("a group has a member");
        let totals: Totals = members.iter().map(|it| it.totals).sum();
        let mut lines: Vec<_> = members.iter().map(|it| it.access.line).collect();
        lines.dedup();
        let mut widths: Vec<_> = members.iter().map(|it| it.access.bytes).collect();
        widths.sort_unstable_by_key(|&bytes| Reverse(bytes));
        widths.dedup();
        AccessGroup {
            line: access.line,
            column: *column,
            lines,
            source: access.source.clone(),
            variable: access.variable.clone(),
            kind: access.kind,
            widths,
            cycles: totals.cycles,
            conflict_cycles: totals.conflict_cycles,
            ways: totals.ways,
            basis: totals.basis(),
            lanes_in_one_word: totals.lanes_in_one_word,
            picture: has_picture.then(|| tally.picture()).flatten(),
        }
    }
}
