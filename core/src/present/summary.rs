//! The answer that a report opens with, and the note on its figures that closes it.

use super::document::Document;
use super::private;
use crate::options::Llvm;
use crate::present::occupancy::{UPPER_BOUND, limit_label};
use crate::report::model::{Report, Severity};
use crate::words::gpu_list;
use crate::words::{bytes, code, count, group, list, number};

const LEGEND: &str = "Field is the LDS size in `COMPUTE_PGM_RSRC2`, counted in Units; Encoded is what it stands for. The hardware allocates whole Blocks, and Waste is the unused rest. All are in bytes but Field. A star marks a figure on which versions of LLVM disagree.";

pub fn summary(document: &mut Document, report: &Report) {
    let Some(first) = report.gpus.first() else {
        return;
    };
    let gpus: Vec<_> = report.gpus.iter().map(|gpu| gpu.gpu.as_str()).collect();
    document.heading(1, format!("Summary for {} (LLVM {})", gpu_list(&gpus), report.llvm));
    if first.kernels.is_empty() {
        document.bullet(0, "The module defines no kernel.");
    }
    if let Some(tally) = tally(report) {
        document.bullet(0, tally);
    }
    kernels(document, report);
    loops(document, report);
}

fn tally(report: &Report) -> Option<String> {
    let of = |severity: Severity| {
        let found = report.diagnostics.iter().filter(|found| found.severity == severity).count();
        (found > 0).then(|| count(found as u64, severity.name()))
    };
    let counts: Vec<_> = [Severity::Error, Severity::Warning].into_iter().filter_map(of).collect();
    (!counts.is_empty()).then(|| format!("{}, listed next.", list(&counts)))
}

/// Neighbouring kernels with the same answer share a line.
fn kernels(document: &mut Document, report: &Report) {
    let mut answers = Vec::new();
    for (index, usage) in report.gpus[0].kernels.iter().enumerate() {
        let kernel = report.kernels.get(index);
        let mut parts =
            vec![size(report, index, kernel.is_some_and(|kernel| kernel.uses_dynamic_lds))];
        parts.extend(private::headline(report, index));
        parts.extend(fit_and_occupancy(report, index));
        parts.extend(usage.dynamic_stack.then(|| "dynamic stack".to_owned()));
        answers.push((parts.join("; "), kernel.map(|kernel| code(&kernel.display_name))));
    }
    for alike in answers.chunk_by(|a, b| a.0 == b.0) {
        let names: Vec<_> = alike.iter().filter_map(|(_, name)| name.as_ref()).collect();
        let answer = &alike[0].0;
        let colon = if names.is_empty() { "" } else { ": " };
        document.bullet(0, format!("{}{colon}{answer}.", list(&names)));
    }
}

/// Private arrays, which differ between GPUs, are stated apart.
fn size(report: &Report, index: usize, uses_dynamic_lds: bool) -> String {
    let usage = &report.gpus[0].kernels[index];
    let kernel = report.kernels.get(index).filter(|_| usage.private.is_some());
    let own = kernel.map_or(usage.lds_bytes, |kernel| kernel.lds_bytes);
    let fixed = bytes(own);
    match usage.total_bytes - usage.lds_bytes {
        0 if uses_dynamic_lds => format!("{fixed} of LDS, plus what the launch adds"),
        0 if own == 0 => "no LDS".to_owned(),
        0 => format!("{fixed} of LDS"),
        dynamic => format!("{fixed} of LDS, plus {} at launch", number(dynamic)),
    }
}

fn fit_and_occupancy(report: &Report, index: usize) -> Vec<String> {
    let cells = report.gpus.iter().map(|gpu| (gpu.gpu.as_str(), &gpu.kernels[index]));
    let (fitting, too_small): (Vec<_>, Vec<_>) = cells.partition(|(_, usage)| usage.fits);
    let mut parts = Vec::new();
    if !too_small.is_empty() {
        let gpus: Vec<_> = too_small.iter().map(|&(gpu, _)| gpu).collect();
        parts.push(format!("DOES NOT FIT {}", gpu_list(&gpus)));
    }
    let waves = || fitting.iter().map(|(_, usage)| usage.occupancy);
    if let (Some(least), Some(most)) = (waves().min(), waves().max()) {
        let bound = if fitting[0].1.occupancy_is_upper_bound { " at best" } else { "" };
        let from = if least == most { String::new() } else { format!("{least} to ") };
        let place = if too_small.is_empty() { "" } else { " elsewhere" };
        let limits = group(fitting.iter().map(|(gpu, usage)| (usage.residency.limited_by, gpu)));
        let limits: Vec<_> = limits.iter().map(|&(limit, _)| limit_label(limit)).collect();
        let (most, limits) = (count(most, "wave"), limits.join(" or "));
        parts.push(format!("{from}{most} per SIMD{bound}{place}, limited by {limits}"));
    }
    parts
}

fn loops(document: &mut Document, report: &Report) {
    let total = report.gpus[0].atomics.len();
    if total == 0 {
        return;
    }
    let by_gpu = report.gpus.iter().map(|gpu| {
        let loops = gpu.atomics.iter().filter(|atomic| atomic.cas_loop).count();
        (loops, gpu.gpu.as_str())
    });
    let counts: Vec<_> = (group(by_gpu).iter())
        .map(|(loops, gpus)| format!("{loops} of {total} on {}", gpu_list(gpus)))
        .collect();
    document
        .bullet(0, format!("Atomics that become compare-and-swap loops: {}.", counts.join("; ")));
}

pub fn method(document: &mut Document, report: &Report) {
    document.heading(1, "About these figures");
    if report.gpus[0].kernels.first().is_some_and(|usage| usage.occupancy_is_upper_bound) {
        document.bullet(0, UPPER_BOUND);
    }
    if report.gpus[0].kernels.iter().any(|usage| usage.total_bytes > 0) {
        document.bullet(0, LEGEND);
    }
    if report.kernels.iter().any(|kernel| kernel.dynamic_stack.is_some()) {
        document.bullet(0, "ldscope does not compute scratch sizes; `llc` does.");
    }
    document.bullet(0, provenance(report.llvm));
    if !report.kernels.is_empty() || !report.atomics.is_empty() {
        let strategy = report.strategy;
        document.bullet(
            0,
            format!(
                "LDS lowering (strategy `{strategy}`) and the atomics' verdicts follow LLVM 22."
            ),
        );
    }
}

/// Which figures were measured and which were only read.
pub fn provenance(llvm: Llvm) -> String {
    match llvm {
        Llvm::Main => "The figures for LLVM main and the allocation granules were read from LLVM's source, not measured.".to_owned(),
        _ => format!(
            "Encoding and occupancy follow the measured output of LLVM {llvm}. Allocated bytes and the figures for LLVM main were read from LLVM's source, not measured."
        ),
    }
}
