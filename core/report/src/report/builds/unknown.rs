//! The errors of a gate that cannot tell whether it passes. A filter gives the same reasons.

use super::row::{Measure, Row};
use crate::report::model::KernelList;
use crate::report::model::{Code, Diagnostic};
use ldscope_base::words::gpu_list;
use ldscope_base::words::{count, short_list};

pub fn unread(list: &KernelList, files: &str) -> Option<Diagnostic> {
    let message = format!("the {files} that were not read cannot be checked");
    let has_any = list.diagnostics.iter().any(|found| found.code == Code::FileNotRead);
    has_any.then(|| Diagnostic::error(Code::GateFailed, message))
}

/// For the kernels that the list should have, and has not.
pub fn left_out(list: &KernelList) -> Vec<Diagnostic> {
    let mut errors = Vec::from_iter(unread(list, "files"));
    if list.diagnostics.iter().any(|found| found.code == Code::UnknownGpu) {
        let message = "the kernels for an unknown processor cannot be checked";
        errors.push(
            Diagnostic::error(Code::GateFailed, message).help("Choose the others (`--gpu`)."),
        );
    }
    if !list.unbuilt.is_empty() {
        let gpus: Vec<_> = list.unbuilt.iter().map(|target| target.gpu.name).collect();
        let message =
            format!("nothing is built for {}, so nothing can be checked there", gpu_list(&gpus));
        errors.push(
            Diagnostic::error(Code::GateFailed, message)
                .help("Build for it, or leave it out (`--gpu`)."),
        );
    }
    errors
}

pub fn not_known(measure: Measure, rows: &[&Row]) -> Option<Diagnostic> {
    let first = rows.first()?;
    let names = short_list(rows.iter().map(|row| row.subject()), rows.len(), 3);
    let kernels = count(rows.len() as u64, "kernel");
    let message = format!("{measure} is not known for {kernels}: {names}");
    Some(Diagnostic::error(Code::GateFailed, message).help(first.how_to_know(measure)))
}
