//! What a group of atomics comes to, in one row for each set of GPUs that agree.

use super::fixes::{WordedFix, worded};
use super::notes::note;
use super::reason::reason;
use crate::report::model::CacheCost;
use crate::report::model::Fix;
use crate::report::model::ModuleReport;
use crate::report::model::OnGpus;
use crate::report::model::Verdict;
use crate::report::model::Written;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

use super::counts::headline;
use crate::report::model::{Atomic, AtomicCounts, AtomicKind, AtomicOutcome};
use ldscope_base::words::{code, code_list, group, list, number};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AtomicRow {
    pub gpus: Vec<String>,
    /// `None` for a row of cache operations or of counts.
    pub outcome: Option<AtomicOutcome>,
    /// The answer, without a full stop.
    pub headline: String,
    pub sentences: Vec<String>,
    /// Risks and alternatives, which many rows share.
    pub notes: Vec<String>,
    /// The advised one first. Each has the edits for all the group's members.
    pub fixes: Vec<WordedFix>,
}

/// The members that are not fences of another's line all have the same verdicts.
pub fn verdict_rows(members: &[&Atomic]) -> Vec<AtomicRow> {
    let first = members[0];
    let is_plain = matches!(first.kind, AtomicKind::Fence | AtomicKind::Load | AtomicKind::Store);
    let row = |(verdict, gpus): &OnGpus<Verdict>| {
        let alike = members.iter().filter(|atomic| atomic.kind == first.kind);
        let verdicts =
            alike.filter_map(|atomic| Some((atomic.verdict(gpus[0]), atomic.written.as_ref()?)));
        let notes =
            verdicts.clone().filter_map(|(it, written)| Some(note(it.note.as_ref()?, written)));
        AtomicRow {
            gpus: owned(gpus),
            outcome: Some(verdict.outcome),
            headline: answer(verdict.outcome, &verdict.instructions),
            sentences: [reason(&verdict.reason, gpus)]
                .into_iter()
                .chain(other_release(verdict))
                .collect(),
            notes: BTreeSet::from_iter(notes).into_iter().collect(),
            fixes: merged(
                verdicts.flat_map(|(it, written)| it.fixes.iter().map(move |fix| (fix, written))),
            ),
        }
    };
    let verdicts = first.fate.verdicts.iter();
    verdicts.filter(|(it, _)| !is_plain || it.outcome != AtomicOutcome::Plain).map(row).collect()
}

fn owned(gpus: &[&str]) -> Vec<String> {
    gpus.iter().map(|&gpu| gpu.to_owned()).collect()
}

fn answer(outcome: AtomicOutcome, instructions: &[String]) -> String {
    let instructions = code_list(instructions);
    match outcome {
        AtomicOutcome::Native => format!("native, {instructions}"),
        AtomicOutcome::CasLoop => format!("CAS LOOP, {instructions}"),
        AtomicOutcome::Plain => "no read-modify-write instruction".into(),
        AtomicOutcome::Unsupported => "DOES NOT COMPILE".into(),
        AtomicOutcome::NotModelled => "not modelled".into(),
    }
}

fn other_release(verdict: &Verdict) -> Option<String> {
    let lost = verdict.lost.as_ref()?;
    Some(match verdict.outcome {
        AtomicOutcome::CasLoop => format!(
            "Up to LLVM {}: {}.",
            lost.last,
            answer(AtomicOutcome::Native, &lost.instructions)
        ),
        _ => format!("From LLVM {} on it is a loop.", lost.loop_from),
    })
}

pub fn cache_rows(report: &ModuleReport, members: &[&Atomic]) -> Vec<AtomicRow> {
    let is_single = members.len() == 1 && members[0].copies == 1;
    let by_gpu = report.targets.iter().map(|target| {
        (
            Vec::from_iter(members.iter().map(|atomic| atomic.cache_cost(target.gpu.name))),
            target.gpu.name,
        )
    });
    let row = |(costs, gpus): (Vec<Option<&CacheCost>>, Vec<&str>)| {
        let costs: Vec<_> =
            members.iter().zip(costs).filter_map(|(&atomic, cost)| Some((atomic, cost?))).collect();
        (!costs.is_empty())
            .then(|| AtomicRow { gpus: owned(&gpus), ..cache_row(members[0], &costs, is_single) })
    };
    group(by_gpu).into_iter().filter_map(row).collect()
}

fn cache_row(first: &Atomic, costs: &[(&Atomic, &CacheCost)], is_single: bool) -> AtomicRow {
    let (before, after) =
        if first.kind == AtomicKind::Fence { ("", "") } else { (" before", " after") };
    let tally = |verb: &str, place: &str, side: fn(&CacheCost) -> &'static [&'static str]| {
        let used = costs.iter().filter(|(_, cost)| !side(cost).is_empty());
        let kinds = group(used.map(|(atomic, cost)| (side(cost), atomic.copies)));
        Vec::from_iter(kinds.into_iter().map(|(instructions, copies)| {
            let times = match copies.iter().sum::<u32>() {
                _ if is_single => String::new(),
                1 => ", once".into(),
                times => format!(", {} times", number(times)),
            };
            let instructions: Vec<_> = instructions.iter().map(|name| code(name)).collect();
            format!("{verb}{place} ({}{times})", instructions.join(", then "))
        }))
    };
    let parts = [
        tally("writes back", before, |it| it.operations.before),
        tally("invalidates", after, |it| it.operations.after),
    ];
    let repeats = if costs.iter().any(|(_, cost)| cost.on_every_try) {
        Some("The compare-and-swap loop repeats that on every try.")
    } else {
        costs
            .iter()
            .any(|(atomic, _)| atomic.fate.in_loop)
            .then_some("The loop around it repeats that on every round.")
    };
    AtomicRow {
        headline: format!("CACHE: {}", list(&parts.concat())),
        sentences: Vec::from_iter(repeats.map(String::from)),
        fixes: merged(
            costs
                .iter()
                .flat_map(|(atomic, cost)| cost.fixes.iter().zip(atomic.written.iter().cycle())),
        ),
        ..AtomicRow::default()
    }
}

pub fn count_rows(report: &ModuleReport, members: &[&Atomic]) -> Vec<AtomicRow> {
    let counts_on = |gpu| AtomicCounts {
        runtime_loops: 0,
        ..members.iter().map(|it| it.counts(gpu, it.copies)).sum()
    };
    let by_gpu =
        group(report.targets.iter().map(|it| (counts_on(it.gpu.name), it.gpu.name.to_owned())));
    let row =
        |(counts, gpus)| AtomicRow { gpus, headline: headline(&counts), ..AtomicRow::default() };
    by_gpu.into_iter().map(row).collect()
}

/// One fix for each set of changes, with the edits of all that have it.
fn merged<'a>(fixes: impl Iterator<Item = (&'a Fix, &'a Written)>) -> Vec<WordedFix> {
    let merge = |(_, alike): (_, Vec<(&Fix, &Written)>)| {
        let mut edits: Vec<_> = alike.iter().flat_map(|(fix, _)| &fix.edits).cloned().collect();
        edits.sort_by_key(|edit| (edit.line, edit.column));
        edits.dedup();
        WordedFix { edits, ..worded(alike[0].0, alike[0].1) }
    };
    group(fixes.map(|it| ((&it.0.changes, it.0.leaves), it))).into_iter().map(merge).collect()
}
