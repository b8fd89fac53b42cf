//! The answer that a report opens with.

use super::document::Document;
use super::figures::{limit, llvms_waves, size};
use super::gpus::per_gpu;
use super::method::release;
use crate::report::model::{Code, Gap, GpuReport, KernelUsage, Report, Severity, Standing};
use ldscope_base::words::{code, count, gpu_list, group, list};

type Entry<'a> = (&'a GpuReport, &'a KernelUsage);

/// The errors about a kernel that its figures do not show.
const REFUSALS: [Code; 4] = [
    Code::MalformedAttribute,
    Code::ShaderUnderHsa,
    Code::BufferPointerInGlobal,
    Code::StackFrameOverLimit,
];

pub fn summary(document: &mut Document, report: &Report) {
    let Some(first) = report.gpus.first() else {
        return;
    };
    let gpus: Vec<_> = report.gpus.iter().map(|gpu| gpu.gpu.as_str()).collect();
    document.heading(1, format!("Summary for {}", gpu_list(&gpus)));
    if first.kernels.is_empty() {
        document.bullet(0, "The module defines no kernel.");
    }
    kernels(document, report);
    super::atomics::summary(document, report);
    closing_lines(document, report);
}

/// What every summary ends with: the release that it follows, and how many errors come next.
pub fn closing_lines(document: &mut Document, report: &Report) {
    if let Some(passes) = &report.passes {
        document.bullet(0, release(passes));
    }
    let of = |severity: Severity| {
        let found = report.diagnostics.iter().filter(|found| found.severity == severity).count();
        (found > 0).then(|| count(found as u64, severity.name()))
    };
    let counts: Vec<_> = [Severity::Error, Severity::Warning].into_iter().filter_map(of).collect();
    if !counts.is_empty() {
        document.bullet(0, format!("{}, listed next.", list(&counts)));
    }
}

/// Neighbouring kernels with the same answer share a line.
fn kernels(document: &mut Document, report: &Report) {
    let answer = |index: usize| {
        let name = report.kernels.get(index).map(|kernel| code(&kernel.display_name));
        (headline(report, index), name)
    };
    let answers: Vec<_> = (0..report.gpus[0].kernels.len()).map(answer).collect();
    for alike in answers.chunk_by(|a, b| a.0 == b.0) {
        let names: Vec<_> = alike.iter().filter_map(|(_, name)| name.as_ref()).collect();
        let colon = if names.is_empty() { "" } else { ": " };
        document.bullet(0, format!("{}{colon}{}.", list(&names), alike[0].0));
    }
}

/// One kernel's answer on all the report's GPUs, as one line.
fn headline(report: &Report, index: usize) -> String {
    let name = &report.gpus[0].kernels[index].name;
    let about_kernel = || report.diagnostics.iter().filter(|it| it.kernel.as_ref() == Some(name));
    let dropped = about_kernel().filter(|found| found.code == Code::FunctionDropped);
    let dropped: Vec<_> = dropped.flat_map(|found| &found.gpus).map(String::as_str).collect();
    let left_out = format!("LEFT OUT of the code object on {}", gpu_list(&dropped));
    let refusals = about_kernel()
        .filter(|found| found.severity == Severity::Error && REFUSALS.contains(&found.code));
    let refused_on: Vec<_> = refusals.clone().flat_map(|it| &it.gpus).map(String::as_str).collect();
    let refused = refusals.map(|found| found.gpus.is_empty()).max().map(|on_all| match on_all {
        true => "DOES NOT COMPILE".to_owned(),
        false => format!("DOES NOT COMPILE for {}", gpu_list(&refused_on)),
    });
    let kept = report.usages_of(index).filter(|(gpu, _)| !dropped.contains(&gpu.gpu.as_str()));
    let entries: Vec<Entry> = kept.collect();
    if entries.is_empty() {
        return left_out;
    }
    let gpus_where = |test: fn(&KernelUsage) -> bool| {
        let gpus = entries.iter().filter(|(_, usage)| test(usage)).map(|(gpu, _)| gpu.gpu.as_str());
        Some(gpus.collect::<Vec<_>>()).filter(|gpus| !gpus.is_empty()).map(|gpus| gpu_list(&gpus))
    };
    let any = |test: fn(&KernelUsage) -> bool| entries.iter().any(|(_, usage)| test(usage));
    let parts = [
        refused,
        Some(sizes(&entries)),
        (!dropped.is_empty()).then_some(left_out),
        gpus_where(|usage| !usage.fits).map(|gpus| format!("DOES NOT FIT {gpus}")),
        gpus_where(|usage| usage.fits && !usage.can_launch())
            .map(|gpus| format!("CANNOT LAUNCH on {gpus}")),
        match any(|usage| usage.standing.fits == Standing::Unknown) {
            true => Some("FIT AND OCCUPANCY UNKNOWN".to_owned()),
            false => occupancy(&entries),
        },
        any(|usage| usage.dynamic_stack).then(|| "dynamic stack".to_owned()),
        gpus_where(|usage| usage.standing.lacks(Gap::OtherGpu))
            .map(|gpus| format!("not built for {gpus}")),
        gpus_where(|_| true)
            .filter(|_| entries.len() + dropped.len() < report.gpus.len())
            .map(|gpus| format!("built for {gpus}")),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join("; ")
}

/// GPUs with the same size share the wording of the least certain.
fn sizes(entries: &[Entry]) -> String {
    let alike =
        group(entries.iter().map(|&entry| ((entry.1.lds_bytes, entry.1.total_bytes), entry)));
    let worded = alike.iter().flat_map(|(_, entries)| {
        let least_certain =
            entries.iter().map(|(_, usage)| usage).max_by_key(|usage| usage.standing.lds);
        let size = least_certain.map(|usage| size(usage)).unwrap_or_default();
        entries.iter().map(move |(gpu, _)| (size.clone(), gpu.gpu.as_str()))
    });
    per_gpu(worded)
}

fn occupancy(entries: &[Entry]) -> Option<String> {
    let running: Vec<_> =
        entries.iter().map(|&(_, usage)| usage).filter(|usage| usage.can_launch()).collect();
    let waves = || running.iter().map(|usage| usage.residency.hardware_occupancy);
    let (least, most) = (waves().min()?, waves().max()?);
    let standings = running.iter().map(|usage| usage.standing.occupancy);
    let standing = standings.max_by_key(|&standing| (standing == Standing::AtMost, standing))?;
    let from = if least == most { String::new() } else { format!("{least} to ") };
    let mut line = standing.hedge(&format!("{from}{} per SIMD", count(most, "wave")));
    if running.len() < entries.len() {
        line += " elsewhere";
    }
    if let [only] = running[..] {
        line.extend(llvms_waves(only).map(|waves| format!(" (LLVM says {waves})")));
    }
    if let Some(limits) = running.iter().map(|usage| limit(usage)).collect::<Option<Vec<_>>>() {
        let distinct: Vec<_> = group(limits.into_iter().map(|limit| (limit, ())))
            .into_iter()
            .map(|(limit, _)| limit)
            .collect();
        line += &format!(", limited by {}", distinct.join(" or "));
    }
    Some(line)
}
