//! The errors of a gate that cannot tell whether it passes. A filter gives the same reasons.

use super::row::{Measure, Row};
use crate::report::model::{Code, Diagnostic, Report};
use ldscope_base::words::{count, short_list};

pub fn left_out(report: &Report) -> Option<Diagnostic> {
    if report.diagnostics.iter().any(|found| found.code == Code::FileNotRead) {
        let message = "the files that were not read cannot be checked";
        return Some(Diagnostic::error(Code::GateFailed, message));
    }
    let is_incomplete = report.diagnostics.iter().any(|found| found.code == Code::UnknownGpu);
    let message = "the kernels for an unknown processor cannot be checked";
    let error = Diagnostic::error(Code::GateFailed, message);
    is_incomplete.then(|| error.help("Choose the others (`--gpu`)."))
}

pub fn not_known(measure: Measure, rows: &[&Row]) -> Option<Diagnostic> {
    let first = rows.first()?;
    let names = short_list(rows.iter().map(|row| row.subject()), rows.len(), 3);
    let kernels = count(rows.len() as u64, "kernel");
    let message = format!("{measure} is not known for {kernels}: {names}");
    Some(Diagnostic::error(Code::GateFailed, message).help(first.how_to_know(measure)))
}
