//! Turns what the bank observer counted into each GPU's entry: accesses, their ranking, and cures.

mod advice;
mod diagnostics;
pub mod model;
mod totals;

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub use self::diagnostics::diagnostics;
use self::model::{AccessGroup, Cure, LdsAccess, LdsAccessKind, RunGpu};
use self::totals::Totals;
use crate::ir::Module;
use crate::report::places::{Places, position};
use crate::resources::accesses;
use crate::resources::launch::Launch;
use crate::resources::occupancy::Occupancy;
use crate::resources::target::Target;
use crate::rules::Rules;
use crate::run::event::{AccessKind, LdsVariable, Owner, Site};
use crate::run::observe::banks::{BankTarget, Banks, Log, Rows, Subject, Tally, cures};

/// How many of the ranked groups get a picture.
const PICTURES: usize = 20;
const MADE_UP_ROW_BYTES: u32 = 256;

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
            let code = accesses::Target::new(target.gpu, target.abi, mode, self.rules);
            BankTarget { rules: target.gpu.banks, code }
        };
        Banks::new(lowered, self.targets.iter().map(bank_target).collect(), self.wave_size)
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
        let (place, totals) = ((subject.site.function, subject.site.inst), Totals::of(log, tally));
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
            column: self.column(subject.site),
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

    /// The variables that lose the most cycles come first.
    fn cures(&self, index: usize, target: Target) -> Vec<Cure> {
        let mut by_variable = IndexMap::<u16, Vec<&Log>, FxBuildHasher>::default();
        for (subject, log) in &self.logs {
            by_variable.entry(subject.variable).or_default().push(log);
        }
        let occupancy = Occupancy::new(target, self.question.launch);
        let mut found = Vec::new();
        for (number, logs) in by_variable {
            let Some(variable) = self.variables.get(usize::from(number)) else { continue };
            let (module, name) = (self.places.module, self.name(number));
            let global = match variable.owner {
                Owner::Global(global) => Some(global),
                Owner::Argument(_) => None,
            };
            // With no size given, launch-time LDS is taken to end with the last row that was used.
            let used = logs.iter().map(|log| log.extent(variable.address)).max().unwrap_or(0);
            let size = match variable.size_is_made_up {
                true => used.min(variable.size).next_multiple_of(MADE_UP_ROW_BYTES),
                false => variable.size,
            };
            let rows = Rows::of(&module.types, global.map(|it| module.globals[it].value_ty), size);
            let bytes = self.question.lds_bytes.max(u64::from(variable.address) + u64::from(size));
            found.extend(cures(&logs, index, variable.address, rows).into_iter().map(|replayed| {
                let extra_bytes = replayed.change.extra_bytes(size);
                Cure {
                    variable: name.clone(),
                    line: global.map(|global| self.places.line(global)),
                    change: replayed.change,
                    advice: advice::advice(&name, rows, replayed.change),
                    saved_cycles: replayed.before - replayed.after,
                    remaining_cycles: replayed.after,
                    estimated: replayed.estimated,
                    extra_bytes,
                    occupancy_before: occupancy.waves(bytes),
                    occupancy_after: occupancy.waves(bytes + extra_bytes),
                    fits: bytes + extra_bytes <= occupancy.target.lds.per_workgroup.into(),
                }
            }));
        }
        found.sort_by_key(|cure| Reverse(cure.saved_cycles + cure.remaining_cycles));
        found
    }

    fn column(&self, Site { function, inst }: Site) -> u32 {
        let module = self.places.module;
        let body = module.globals[function].body().expect("the function ran");
        position(&module.source, body[inst].origin.span()).1
    }

    /// Without the function that a C++ variable is local to.
    fn name(&self, variable: u16) -> String {
        match self.variables.get(usize::from(variable)).map(|variable| variable.owner) {
            Some(Owner::Global(global)) => {
                let name = self.places.name(global);
                name.rsplit_once(")::").map_or(name, |(_, local)| local).to_owned()
            }
            Some(Owner::Argument(position)) => format!("argument {position}"),
            None => "LDS".to_owned(),
        }
    }
}
