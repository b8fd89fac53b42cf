//! What a reader of many kernels must know before the table.

use crate::present::document::Document;
use crate::present::figures::limit_label;
use crate::present::figures::marked;
use crate::report::builds::row::{Measure, Row, subject};
use crate::report::limits::MAX_DIAGNOSTICS_PER_CODE;
use crate::report::model::Diagnostic;
use crate::report::model::Gap;
use crate::report::model::KernelList;
use crate::report::model::Limit;
use crate::report::model::{Code, Severity, Standing};
use indexmap::IndexMap;
use ldscope_base::words;
use ldscope_base::words::{count, gpu_list, number};
use rustc_hash::FxBuildHasher;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

/// Kernels that a line names before it only counts them.
const MOST_NAMED: usize = 3;

const MOST_CAUSES: usize = 4;

pub fn headline(document: &mut Document, list: &KernelList, rows: &[Row]) {
    let gpus: Vec<_> = list.targets.iter().map(|target| target.gpu.name).collect();
    let builds = match list.builds.len() {
        builds @ 2.. if builds != rows.len() && is_whole(list, rows) => {
            format!(" from {}", count(builds as u64, "build"))
        }
        _ => String::new(),
    };
    let kernels = count(rows.len() as u64, "kernel");
    document.heading(1, format!("{kernels}{builds} for {}", gpu_list(&gpus)));

    findings(document, rows);
    reassurance(document, rows);
    if rows.len() > super::USUAL_ROWS {
        occupancy_by_cause(document, rows);
    }
    errors(document, list);
}

/// A line for each trouble that some kernels have.
fn findings(document: &mut Document, rows: &[Row]) {
    let has_one_target = rows.iter().all(|row| row.target() == rows[0].target());
    let mut tell = |what: &str, applies: fn(&Row) -> bool, amount: Option<Measure>| {
        let name = |row: &&Row| {
            let target = (!has_one_target).then(|| row.target());
            let name = subject(&row.display_name(), target, row.build_among_others());
            match amount.and_then(|measure| row.figure(measure)) {
                Some(amount) => format!("{name} ({})", marked(amount.value, amount.standing)),
                None => name,
            }
        };
        let those: Vec<_> = rows.iter().filter(|row| applies(row)).collect();
        let which = match those.len() {
            0 => return,
            1..=MOST_NAMED => words::list(&those.iter().map(name).collect::<Vec<_>>()),
            all if all == rows.len() => "all".to_owned(),
            many => count(many as u64, "kernel"),
        };
        document.bullet(0, format!("{what}: {which}."));
    };
    tell("TOO MUCH LDS", |row| !row.usage.fits, Some(Measure::Lds));
    tell("CANNOT LAUNCH", |row| row.usage.fits && !row.usage.can_launch(), None);
    tell(
        "FIT UNKNOWN, as a launch may add LDS",
        |row| row.usage.fits && row.usage.standing.lacks(Gap::LaunchLds),
        None,
    );
    tell(
        "FIT UNKNOWN, as `llc` may drop code",
        |row| row.usage.fits && row.usage.standing.lacks(Gap::LdsMayStay),
        None,
    );
    tell("FAULTS", |row| row.value(Measure::Faults) > Some(0), Some(Measure::Faults));
    tell("SPILLS", |row| row.usage.vgpr_spills() > Some(0), Some(Measure::Spills));
    let spills_scalars =
        |row: &Row| row.usage.vgpr_spills() == Some(0) && row.value(Measure::Spills) > Some(0);
    tell("Spills of scalar registers only", spills_scalars, Some(Measure::Spills));
    tell("CAS loops", |row| row.value(Measure::CasLoops) > Some(0), Some(Measure::CasLoops));
    tell(
        "Dynamic stack",
        |row| row.usage.dynamic_stack && !row.usage.standing.lacks(Gap::StackMayBeFixed),
        None,
    );
    tell("Perhaps a dynamic stack", |row| row.usage.standing.lacks(Gap::StackMayBeFixed), None);
    tell(
        "Registers and spills unknown, without compiled code",
        |row| row.usage.compiled.is_none(),
        None,
    );
}

/// The commonest pairs of an occupancy and what limits it, for more kernels than a table shows.
fn occupancy_by_cause(document: &mut Document, rows: &[Row]) {
    let mut counts = IndexMap::<_, u64, FxBuildHasher>::default();
    for Row { usage, .. } in rows.iter().filter(|row| row.usage.can_launch()) {
        let is_bound = usage
            .standing
            .gaps
            .iter()
            .any(|&gap| gap.bounds_occupancy() && gap != Gap::WorkgroupSize);
        let residency = &usage.residency;
        *counts
            .entry((residency.hardware_occupancy, residency.hardware_limited_by, is_bound))
            .or_default() += 1;
    }
    counts.sort_by_cached_key(|&cause, &kernels| (Reverse(kernels), cause));
    for (&(waves, limit, is_bound), &kernels) in counts.iter().take(MOST_CAUSES) {
        let waves =
            if is_bound { Standing::AtMost } else { Standing::Exact }.hedge(&count(waves, "wave"));
        let verb = if kernels == 1 { "runs" } else { "run" };
        let cause = match limit {
            Limit::WaveSlots if is_bound => String::new(),
            Limit::WaveSlots => ", which fill the wave slots".to_owned(),
            _ => format!(", limited by {}", limit_label(limit)),
        };
        document.bullet(0, format!("{} {verb} {waves} per SIMD{cause}.", number(kernels)));
    }
}

fn reassurance(document: &mut Document, rows: &[Row]) {
    if !rows.iter().all(|row| row.usage.can_launch() && row.usage.standing.fits.is_certain()) {
        return;
    }
    let fit = if rows.len() == 1 { "It fits" } else { "All fit" };
    let condition =
        if rows.iter().any(Row::may_hide_launch_lds) { ", if no launch adds LDS" } else { "" };
    let spill = if rows.iter().all(|row| row.value(Measure::Spills) == Some(0)) {
        " Nothing spills."
    } else {
        ""
    };
    document.bullet(0, format!("{fit}{condition}.{spill}"));
}

/// The errors that the table does not show.
fn errors(document: &mut Document, list: &KernelList) {
    let (mut unread, mut gates, mut others) = (0u64, 0u64, 0u64);
    let with_kernels: FxHashSet<_> = list
        .kernels
        .iter()
        .filter_map(|it| list.builds.get(it.build as usize)?.ir_file.as_ref())
        .collect();
    let was_lowered =
        |found: &Diagnostic| found.file.as_ref().is_some_and(|file| with_kernels.contains(file));
    for found in &list.diagnostics {
        match found.code {
            Code::LdsOverLimit | Code::WorkgroupCannotLaunch => {}
            Code::GateFailed => gates += 1,
            _ if found.leaves_kernels_out() && !was_lowered(found) => unread += 1,
            _ => others += u64::from(found.severity == Severity::Error),
        }
    }
    let or_more = |found| if found < MAX_DIAGNOSTICS_PER_CODE as u64 { "" } else { " or more" };
    let lines = [
        (unread, format!("NOT READ: {}{}, named below.", count(unread, "file"), or_more(unread))),
        (others, format!("ERRORS: {}{}, listed below.", number(others), or_more(others))),
        (gates, "A GATE FAILED, as listed below.".to_owned()),
    ];
    lines
        .into_iter()
        .filter(|&(found, _)| found > 0)
        .for_each(|(_, line)| document.bullet(0, line));
}

/// Whether every build has a row.
fn is_whole(list: &KernelList, rows: &[Row]) -> bool {
    let builds: FxHashSet<_> = rows.iter().map(|row| row.listed.build).collect();
    builds.len() == list.builds.len()
}
