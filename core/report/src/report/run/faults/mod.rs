//! Makes diagnostics of a run's faults.
//!
//! Unrolling turns one fault in the source into many in the code, so findings of one kind on the same
//! variable and source lines make one diagnostic.

mod accesses;
mod races;
mod standing;
mod waits;

use std::cmp::Reverse;
use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub use self::standing::hedge;
pub use self::waits::{shortfall, spell_wait};
use super::names::{Names, only_gpus};
use crate::report::model::{Diagnostic, Severity};
use ldscope_base::words::short_list;
use ldscope_exec::findings::{Fault, Finding};
use ldscope_sim::observe::Race;
use ldscope_sim::{AccessKind, SiteId};

const MOST_OTHER_LINES: usize = 6;

/// With the run that it is from.
type Found<'a> = (&'a Finding, &'a Names<'a>);

pub fn diagnostics(runs: &[Names]) -> Vec<Diagnostic> {
    let mut groups = IndexMap::<_, Vec<Found>, FxBuildHasher>::default();
    for names in runs {
        for finding @ Finding { fault, .. } in &names.run.findings {
            let mut sources = to_blame(fault).map(|site| {
                let spot = names.code.spot(Some(site));
                [spot.source, spot.in_header].map(|it| it.map(|at| (at.file, at.line)))
            });
            sources.sort();
            let owner = fault.variable().and_then(|it| names.variable(it)).map(|it| it.owner);
            groups.entry((fault.kind(), owner, sources)).or_default().push((finding, names));
        }
    }
    let mut all: Vec<_> = groups.values().map(|group| describe(group, runs)).collect();
    all.sort_by_key(|found| (found.severity, found.code, found.line));
    all
}

/// One weak wait is one fault, however many copies and uses it lets down.
fn to_blame(fault: &Fault) -> [SiteId; 2] {
    match fault {
        Fault::MissingWait(it) => [it.wait.map_or(it.user.site, |wait| wait.site); 2],
        Fault::EarlyUse(it) => [it.wait.map_or(it.user, |wait| wait.site); 2],
        _ => fault.sites(),
    }
}

fn describe(group: &[Found], runs: &[Names]) -> Diagnostic {
    let rank = |&&(Finding { fault, showing, .. }, names): &&Found| {
        let need = match fault {
            Fault::MissingWait(it) => waits::shortfall(it),
            Fault::EarlyUse(it) => {
                it.wait.map_or(0, |wait| i64::from(wait.count) - wait.enough.map_or(0, i64::from))
            }
            _ => 0,
        };
        (
            *showing,
            fault.is_made_up(),
            is_uncomputed(fault),
            Reverse(need),
            names.line(fault.sites()[0]),
        )
    };
    let &(finding, names) = group.iter().min_by_key(rank).expect("a group has a member");
    let mut found = match &finding.fault {
        Fault::Race(race) => {
            races::race(names, race, group.iter().all(|it| it.0.is_safe_at_other_wave_size))
        }
        Fault::MissingWait(missing) => waits::missing_wait(names, missing),
        Fault::EarlyUse(early) => waits::early_use(names, early),
        Fault::Overrun(overrun) => accesses::overrun(names, overrun),
        Fault::BufferOverrun(overrun) => accesses::buffer_overrun(names, overrun),
        Fault::Unwritten(used) => accesses::unwritten(names, used),
        Fault::Barrier(barrier) => races::divergent(names, barrier),
    };
    if let Some((line, message)) = other_lines(names, &finding.fault, group) {
        found = found.related(line, message);
    }
    if is_uncomputed(&finding.fault) {
        found.severity = Severity::Warning;
    }
    if let Some(showing) = finding.showing {
        return standing::by_showing(found, names, finding, showing);
    }
    found.gpus = only_gpus(&Vec::from_iter(group.iter().map(|it| it.1)), runs);
    hedge(found, names, finding.fault.is_made_up().then_some(&finding.rests_on))
}

fn is_uncomputed(fault: &Fault) -> bool {
    matches!(fault, Fault::Race(Race { uncomputed: true, .. }))
}

/// The first line of the group that `shown` does not have, and words for it and the rest.
fn other_lines(names: &Names, shown: &Fault, group: &[Found]) -> Option<(u32, String)> {
    let lines = |fault| to_blame(fault).map(|site| names.line(site));
    let mut others: BTreeSet<_> = group.iter().flat_map(|it| lines(&it.0.fault)).collect();
    for line in lines(shown) {
        others.remove(&line);
    }
    let first = others.pop_first()?;
    let rest = short_list(others.iter().map(u32::to_string), others.len(), MOST_OTHER_LINES);
    let also = match others.len() {
        0 => String::new(),
        1 => format!(", and at line {rest}"),
        _ => format!(", and at lines {rest}"),
    };
    Some((first, format!("the same happens here{also}")))
}

fn verb(kind: AccessKind) -> &'static str {
    match kind {
        AccessKind::Read => "reads",
        AccessKind::Write => "writes",
        AccessKind::Update => "atomically updates",
    }
}
