//! What a reader of many kernels must know before the table.

use crate::present::document::Document;
use crate::present::method::release;
use crate::report::builds::row::{Measure, Row};
use crate::report::model::{Code, Gap, Report};
use crate::words::{count, gpu_list, number, short_list};

/// Kernels that a line names before it only counts them.
const MOST_NAMED: usize = 3;

pub fn headline(document: &mut Document, report: &Report, rows: &[Row]) {
    let gpus: Vec<_> = report.gpus.iter().map(|gpu| gpu.gpu.as_str()).collect();
    let builds = match report.builds.len() {
        builds @ 2.. if builds != rows.len() && is_whole(report, rows) => {
            format!(" from {}", count(builds as u64, "build"))
        }
        _ => String::new(),
    };
    let kernels = count(rows.len() as u64, "kernel");
    document.heading(1, format!("{kernels}{builds} for {}", gpu_list(&gpus)));

    let mut tell = |what: &str, applies: &dyn Fn(&Row) -> bool| {
        let those: Vec<_> = rows.iter().filter(|row| applies(row)).collect();
        let which = match those.len() {
            0 => return,
            some if some == rows.len() && some > 1 => "all".to_owned(),
            few @ ..=MOST_NAMED => {
                short_list(those.iter().map(|row| row.subject()), few, MOST_NAMED)
            }
            many => number(many as u64),
        };
        document.bullet(0, format!("{what}: {which}."));
    };
    tell("DO NOT FIT in LDS", &|row| !row.usage.fits);
    tell("CANNOT LAUNCH with their registers", &|row| row.usage.fits && !row.usage.can_launch());
    tell("FIT UNKNOWN, as a launch may add LDS", &|row| row.usage.standing.lacks(Gap::LaunchLds));
    tell("SPILL vector registers", &|row| row.usage.vgpr_spills > Some(0));
    tell("Spill only scalar registers", &|row| {
        row.usage.vgpr_spills == Some(0) && row.usage.sgpr_spills > Some(0)
    });
    tell("Have CAS loops", &|row| row.value(Measure::CasLoops) > Some(0));
    tell("Have a dynamic stack", &|row| row.usage.dynamic_stack);
    tell("Have no compiled code, so no registers or spills", &|row| row.usage.compiled.is_none());
    if rows.iter().all(|row| row.usage.can_launch() && row.is_certain(Measure::Lds)) {
        let spill = rows.iter().any(|row| row.value(Measure::Spills) != Some(0));
        let verdict = match (rows.len(), spill) {
            (1, true) => "It fits.",
            (1, false) => "It fits, and does not spill.",
            (_, true) => "All fit.",
            (_, false) => "All fit, and none spills.",
        };
        document.bullet(0, verdict);
    }

    let unread = report.diagnostics.iter().filter(|found| {
        matches!(
            found.code,
            Code::UnreadableFile
                | Code::NotIr
                | Code::Syntax
                | Code::InvalidIr
                | Code::LimitExceeded
        )
    });
    if let files @ 1.. = unread.count() {
        document.bullet(0, format!("NOT READ: {}, named below.", count(files as u64, "file")));
    }
    if report.diagnostics.iter().any(|found| found.code == Code::GateFailed) {
        document.bullet(0, "A GATE FAILED, as listed below.");
    }
    report.passes.iter().for_each(|passes| document.bullet(0, release(passes)));
}

/// Whether every build has a row.
fn is_whole(report: &Report, rows: &[Row]) -> bool {
    let builds: rustc_hash::FxHashSet<_> = rows.iter().map(|row| row.usage.build).collect();
    builds.len() == report.builds.len()
}
