//! Turns what the bank observer counted into each GPU's entry: accesses, their ranking, and cures.

mod advice;
mod cures;
mod diagnostics;
pub mod model;
mod totals;

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub use self::diagnostics::diagnostics;
use self::model::{AccessGroup, LdsAccess, LdsAccessKind, RunGpu};
use self::totals::Totals;
use super::names::variable_name;
use crate::report::places::{Places, position};
use ldscope_exec::ir::{banks::emit, site_of};
use ldscope_exec::launch::LdsVariable;
use ldscope_gpu::Target;
use ldscope_gpu::launch::Launch;
use ldscope_gpu::rules::Rules;
use ldscope_ir::{Module, Site};
use ldscope_llc::resources::accesses;
use ldscope_sim::AccessKind;
use ldscope_sim::observe::banks::{Banks, Log, Subject, Tally};

/// How many of the ranked groups get a picture.
const PICTURES: usize = 20;

/// One kernel on GPUs that share a wave size.
#[derive(Clone, Copy)]
pub struct BankQuestion<'a> {
    pub targets: &'a [Target],
    pub wave_size: u32,
    pub launch: Launch,
    /// The static frame, and the launch-time LDS whose size is known.
    pub lds_bytes: u64,
    /// Those by which the passes ran.
    pub rules: &'static Rules,
}

impl BankQuestion<'_> {
    pub fn observer(self, lowered: &Module) -> Banks<'_> {
        let bank_target = |target: &Target| {
            let mode = target.subtarget(self.launch.features).mode;
            accesses::AccessRules::new(target.gpu, target.abi, mode, self.rules)
        };
        Banks::new(
            self.targets.iter().map(|it| it.gpu.banks).collect(),
            self.wave_size,
            emit(lowered, self.targets.iter().map(bank_target).collect()),
        )
    }

    /// An entry for each target, from what its observer has seen.
    pub fn answer(self, banks: Banks, variables: &[LdsVariable], places: &Places) -> Vec<RunGpu> {
        let counted = Counted { logs: banks.finish(), question: self, variables, places };
        let targets = self.targets.iter().enumerate();
        targets.map(|(index, &target)| counted.on_gpu(index, target)).collect()
    }
}

struct Counted<'a> {
    logs: Vec<(Subject, Log)>,
    question: BankQuestion<'a>,
    variables: &'a [LdsVariable],
    places: &'a Places<'a>,
}

/// An emitted access, with what it was made from.
struct Emitted<'a> {
    access: LdsAccess,
    subject: Subject,
    tally: &'a Tally,
    totals: Totals,
}

impl Counted<'_> {
    fn on_gpu(&self, index: usize, target: Target) -> RunGpu {
        let mut emitted = Vec::new();
        for (subject, log) in &self.logs {
            let ran = log.tallies[index].iter().filter(|tally| tally.executions > 0);
            emitted.extend(ran.map(|tally| self.emitted(*subject, log, tally)));
        }
        emitted.sort_by_key(|it| it.access.line);
        let totals: Totals = emitted.iter().map(|it| it.totals).sum();
        RunGpu {
            gpu: target.gpu.name.to_owned(),
            wave_size: self.question.wave_size,
            cycles: totals.cycles,
            conflict_cycles: totals.conflict_cycles,
            ways: totals.ways,
            basis: totals.basis(),
            groups: self.groups(&emitted),
            accesses: emitted.into_iter().map(|it| it.access).collect(),
            cures: self.cures(index, target),
        }
    }

    fn emitted<'t>(&self, subject: Subject, log: &Log, tally: &'t Tally) -> Emitted<'t> {
        let (place, totals) = (site_of(subject.site), Totals::of(log, tally));
        let access = LdsAccess {
            line: self.places.line(place),
            source: self.places.source(place),
            variable: self.name(subject.variable),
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
        Emitted { access, subject, tally, totals }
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
        let Emitted { access, subject, tally, .. } = costliest.expect("a group has a member");
        let totals: Totals = members.iter().map(|it| it.totals).sum();
        let mut lines: Vec<_> = members.iter().map(|it| it.access.line).collect();
        lines.dedup();
        let mut widths: Vec<_> = members.iter().map(|it| it.access.bytes).collect();
        widths.sort_unstable_by_key(|&bytes| Reverse(bytes));
        widths.dedup();
        AccessGroup {
            line: access.line,
            column: self.column(site_of(subject.site)),
            lines,
            source: access.source.clone(),
            variable: access.variable.clone(),
            kind: access.kind,
            widths,
            cycles: totals.cycles,
            conflict_cycles: totals.conflict_cycles,
            ways: totals.ways,
            basis: totals.basis(),
            picture: has_picture.then(|| tally.picture()).flatten(),
        }
    }

    fn column(&self, (function, inst): Site) -> u32 {
        let module = self.places.module;
        let body = module.globals[function].body().expect("the function ran");
        position(&module.source, body[inst].origin.span()).1
    }

    fn name(&self, variable: u16) -> String {
        let variable = self.variables.get(usize::from(variable));
        variable.map_or_else(|| "LDS".to_owned(), |variable| variable_name(self.places, variable))
    }
}
