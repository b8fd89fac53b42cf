//! What a group of atomics comes to, in one row for each set of GPUs that agree.

use serde::{Deserialize, Serialize};

use super::counts::headline;
use crate::report::model::{
    Atomic, AtomicCacheCost, AtomicCounts, AtomicFix, AtomicKind, AtomicOutcome, AtomicVerdict,
    Report,
};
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
    pub fixes: Vec<AtomicFix>,
}

/// The members that are not fences of another's line all have the same verdicts.
pub fn verdict_rows(members: &[&Atomic]) -> Vec<AtomicRow> {
    let first = members[0];
    let is_plain = matches!(first.kind, AtomicKind::Fence | AtomicKind::Load | AtomicKind::Store);
    let row = |(at, verdict): (usize, &AtomicVerdict)| {
        let alike = members.iter().filter(|atomic| atomic.kind == first.kind);
        let verdicts: Vec<_> = alike.filter_map(|atomic| atomic.verdicts.get(at)).collect();
        let mut notes: Vec<_> = verdicts.iter().flat_map(|it| &it.notes).cloned().collect();
        notes.sort();
        notes.dedup();
        AtomicRow {
            gpus: verdict.gpus.clone(),
            outcome: Some(verdict.outcome),
            headline: answer(verdict.outcome, &verdict.instructions),
            sentences: [verdict.reason.clone()].into_iter().chain(other_release(verdict)).collect(),
            notes,
            fixes: merged(verdicts.iter().flat_map(|it| it.fix.iter().chain(&it.other_fixes))),
        }
    };
    let verdicts = first.verdicts.iter().enumerate();
    verdicts.filter(|(_, it)| !is_plain || it.outcome != AtomicOutcome::Plain).map(row).collect()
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

fn other_release(verdict: &AtomicVerdict) -> Option<String> {
    let differs =
        |outcome, instructions| (outcome, instructions) != (verdict.outcome, &verdict.instructions);
    Some(match (&verdict.lost, &verdict.llvm19) {
        (Some(lost), _) if verdict.outcome == AtomicOutcome::CasLoop => {
            format!(
                "Up to LLVM {}: {}.",
                lost.last,
                answer(AtomicOutcome::Native, &lost.instructions)
            )
        }
        (Some(lost), _) => format!("From LLVM {} on it is a loop.", lost.loop_from),
        (None, Some(choice)) if differs(choice.outcome, &choice.instructions) => {
            format!("LLVM 19: {}.", answer(choice.outcome, &choice.instructions))
        }
        _ => return None,
    })
}

pub fn cache_rows(report: &Report, members: &[&Atomic]) -> Vec<AtomicRow> {
    let costs_on = |gpu: &String| -> Vec<(&Atomic, &AtomicCacheCost)> {
        let costs =
            members.iter().flat_map(|&atomic| atomic.caches.iter().map(move |cost| (atomic, cost)));
        costs.filter(|(_, cost)| cost.gpus.contains(gpu)).collect()
    };
    let is_single = members.len() == 1 && members[0].copies == 1;
    let rows = report.gpus.iter().filter_map(|gpu| {
        let costs = costs_on(&gpu.gpu);
        (!costs.is_empty()).then(|| (cache_row(members[0], &costs, is_single), gpu.gpu.clone()))
    });
    group(rows).into_iter().map(|(row, gpus)| AtomicRow { gpus, ..row }).collect()
}

fn cache_row(first: &Atomic, costs: &[(&Atomic, &AtomicCacheCost)], is_single: bool) -> AtomicRow {
    let (before, after) =
        if first.kind == AtomicKind::Fence { ("", "") } else { (" before", " after") };
    let tally = |verb: &str, place: &str, side: fn(&AtomicCacheCost) -> &Vec<String>| {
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
        tally("writes back", before, |it| &it.before),
        tally("invalidates", after, |it| &it.after),
    ];
    let repeats = if costs.iter().any(|(_, cost)| cost.on_every_try) {
        Some("The compare-and-swap loop repeats that on every try.")
    } else {
        costs
            .iter()
            .any(|(atomic, _)| atomic.in_loop)
            .then_some("The loop around it repeats that on every round.")
    };
    AtomicRow {
        headline: format!("CACHE: {}", list(&parts.concat())),
        sentences: Vec::from_iter(repeats.map(String::from)),
        fixes: merged(costs.iter().flat_map(|(_, cost)| &cost.fixes)),
        ..AtomicRow::default()
    }
}

pub fn count_rows(report: &Report, members: &[&Atomic]) -> Vec<AtomicRow> {
    let counts_on = |gpu| {
        let mut counts = AtomicCounts::default();
        for atomic in members {
            counts += AtomicCounts::of(atomic, gpu, atomic.copies);
        }
        AtomicCounts { runtime_loops: 0, ..counts }
    };
    let by_gpu = group(report.gpus.iter().map(|gpu| (counts_on(&gpu.gpu), gpu.gpu.clone())));
    let row =
        |(counts, gpus)| AtomicRow { gpus, headline: headline(&counts), ..AtomicRow::default() };
    by_gpu.into_iter().map(row).collect()
}

/// One fix for each title, with the edits of all that have it.
fn merged<'a>(fixes: impl Iterator<Item = &'a AtomicFix>) -> Vec<AtomicFix> {
    let merge = |(_, alike): (_, Vec<&AtomicFix>)| {
        let mut edits: Vec<_> = alike.iter().flat_map(|fix| &fix.edits).cloned().collect();
        edits.sort_by_key(|edit| (edit.line, edit.column));
        edits.dedup();
        AtomicFix { edits, ..alike[0].clone() }
    };
    group(fixes.map(|fix| (&fix.title, fix))).into_iter().map(merge).collect()
}
