//! Kernels in full: what their IR explains, and what their compiled code records.

use rustc_hash::FxHashSet;

use crate::present::compiled::compiled_code;
use crate::present::document::Document;
use crate::present::{explanations, gpus};
use crate::report::builds::row::Row;
use crate::report::model::{GpuReport, Report};
use ldscope_base::words::code;

/// Each of the rows, and with a kernel that has IR the rest of its module's report.
pub(super) fn in_full(document: &mut Document, report: &Report, rows: &[Row]) {
    if report.passes.is_some() {
        return explanations(document, report);
    }
    let mut explained = FxHashSet::default();
    for row in rows {
        let has_it = |gpu: &GpuReport| gpu.gpu == row.gpu.gpu && gpu.kernels.contains(row.usage);
        let build = row.build().and_then(|build| build.report.as_ref().zip(build.ir_file.as_ref()));
        match build.filter(|(module, _)| module.gpus.iter().any(has_it)) {
            Some((module, file)) if explained.insert(row.usage.build) => {
                document.heading(1, format!("Build {}", code(row.build_name())));
                document.paragraph(format!("Lines refer to {}.", code(file)));
                explanations(document, module);
            }
            Some(_) => {}
            None => code_alone(document, row),
        }
    }
}

fn code_alone(document: &mut Document, row: &Row) {
    document.heading(1, format!("Kernel {}", row.subject()));
    let alone = Report::of_one_kernel(row.report, row.gpu, row.usage);
    gpus::usage(document, &alone, 0);
    compiled_code(document, row.usage);
}
