//! The answer that a report opens with.

use super::document::Document;
use super::figures::{limit, llvms_waves, size};
use super::gpus::per_gpu;
use super::method::release;
use crate::report::model::Calculation;
use crate::report::model::Diagnostic;
use crate::report::model::ModuleReport;
use crate::report::model::Usage;
use crate::report::model::{Code, Gap, Severity, Standing};
use ldscope_base::words::{count, gpu_list, group, list};

/// The errors about a kernel that its figures do not show.
const REFUSALS: [Code; 4] = [
    Code::MalformedAttribute,
    Code::ShaderUnderHsa,
    Code::BufferPointerInGlobal,
    Code::StackFrameOverLimit,
];

/// `diagnostics` are the module's, with any that came after.
pub fn of_module(document: &mut Document, report: &ModuleReport, diagnostics: &[Diagnostic]) {
    heading(document, report.targets.iter().map(|target| target.gpu.name));
    if report.kernels.is_empty() {
        document.bullet(0, "The module defines no kernel.");
    }
    // Neighbouring kernels with the same answer share a line.
    let answers: Vec<_> = report
        .kernels
        .iter()
        .map(|it| (headline(&it.usages, diagnostics), it.name.code()))
        .collect();
    for alike in answers.chunk_by(|one, next| one.0 == next.0) {
        let names: Vec<_> = alike.iter().map(|(_, name)| name).collect();
        document.bullet(0, format!("{}: {}.", list(&names), alike[0].0));
    }
    super::atomics::summary(document, report);
    document.bullet(0, release(&report.release));
    problems(document, diagnostics);
}

pub fn of_size(document: &mut Document, Calculation { usages, diagnostics, .. }: &Calculation) {
    heading(document, usages.iter().map(Usage::gpu));
    document.bullet(0, headline(usages, diagnostics) + ".");
    problems(document, diagnostics);
}

fn heading<'a>(document: &mut Document, gpus: impl Iterator<Item = &'a str>) {
    document.heading(1, format!("Summary for {}", gpu_list(&Vec::from_iter(gpus))));
}

/// How many errors and warnings come next.
fn problems(document: &mut Document, diagnostics: &[Diagnostic]) {
    let of = |severity: Severity| {
        let found = diagnostics.iter().filter(|found| found.severity == severity).count();
        (found > 0).then(|| count(found as u64, severity.name()))
    };
    let counts: Vec<_> = [Severity::Error, Severity::Warning].into_iter().filter_map(of).collect();
    if !counts.is_empty() {
        document.bullet(0, format!("{}, listed next.", list(&counts)));
    }
}

/// One kernel's answer on all the report's GPUs, as one line.
fn headline(usages: &[Usage], diagnostics: &[Diagnostic]) -> String {
    let name = &usages[0].name;
    let about_kernel = || diagnostics.iter().filter(|it| it.kernel.as_ref() == Some(name));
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
    let kept =
        usages.iter().filter(|usage| !usage.is_for_other_gpu && !dropped.contains(&usage.gpu()));
    let entries: Vec<_> = kept.collect();
    if entries.is_empty() {
        return left_out;
    }
    let gpus_where = |test: fn(&Usage) -> bool| {
        let gpus = entries.iter().filter(|usage| test(usage)).map(|usage| usage.gpu());
        Some(gpus.collect::<Vec<_>>()).filter(|gpus| !gpus.is_empty()).map(|gpus| gpu_list(&gpus))
    };
    let any = |test: fn(&Usage) -> bool| entries.iter().any(|usage| test(usage));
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
        match any(|usage| usage.dynamic_stack && !usage.standing.lacks(Gap::StackMayBeFixed)) {
            true => Some("dynamic stack".to_owned()),
            false => any(|usage| usage.dynamic_stack).then(|| "perhaps a dynamic stack".to_owned()),
        },
        gpus_where(|usage| usage.standing.lacks(Gap::OtherGpu))
            .map(|gpus| format!("not built for {gpus}")),
        gpus_where(|_| true)
            .filter(|_| entries.len() + dropped.len() < usages.len())
            .map(|gpus| format!("built for {gpus}")),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join("; ")
}

/// GPUs with the same size share the wording of the least certain.
fn sizes(entries: &[&Usage]) -> String {
    let alike = group(entries.iter().map(|&usage| ((usage.lds_bytes, usage.total_bytes), usage)));
    let worded = alike.iter().flat_map(|(_, entries)| {
        let least_certain = entries.iter().max_by_key(|usage| usage.standing.lds);
        let size = least_certain.map(|usage| size(usage)).unwrap_or_default();
        entries.iter().map(move |usage| (size.clone(), usage.gpu()))
    });
    per_gpu(worded)
}

fn occupancy(entries: &[&Usage]) -> Option<String> {
    let running: Vec<_> = entries.iter().copied().filter(|usage| usage.can_launch()).collect();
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
