//! Words each result once, as headings, sentences and tables, for the command line and the page.

pub mod atomics;
pub mod banks;
pub mod builds;
pub mod cards;
pub mod compiled;
pub mod document;
pub mod figures;
pub mod gpus;
pub mod kernel;
pub mod method;
pub mod occupancy;
pub mod private;
pub mod run;
pub mod strategies;
pub mod summary;

use document::Document;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::report::model::{Report, Variable};
use crate::report::places::place;
use ldscope_base::words::{code, group, list, short_list};

/// Variables with the same story share a paragraph, which names this many.
const VARIABLES_NAMED_TOGETHER: usize = 8;

/// Everything after the summary and the diagnostics.
pub fn details(document: &mut Document, report: &Report) {
    if report.gpus.is_empty() {
        return;
    }
    explanations(document, report);
    method::method(document, report);
}

/// One module's kernels, variables, atomics and traces.
fn explanations(document: &mut Document, report: &Report) {
    kernel::kernels(document, report);
    variables(document, report);
    atomics::atomics(document, report);
    traces(document, report);
}

fn variables(document: &mut Document, report: &Report) {
    if !report.variables.is_empty() {
        document.heading(1, "How each variable is lowered");
    }
    let mut alike = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
    for variable in &report.variables {
        alike
            .entry((variable.lowering, &variable.reason, &variable.access))
            .or_default()
            .push(variable);
    }
    for ((lowering, reason, access), variables) in alike {
        let name = |it: &&Variable| {
            format!("{} on {}", code(&it.display_name), place(it.line, &it.source))
        };
        let names =
            short_list(variables.iter().map(name), variables.len(), VARIABLES_NAMED_TOGETHER);
        document.bullet(0, format!("{names}: {lowering}. {reason} {access}"));
    }
}

fn traces(document: &mut Document, report: &Report) {
    if !report.traces.is_empty() {
        document.heading(1, "Thread trace");
    }
    for (at, trace) in report.traces.iter().enumerate() {
        let (function, place) = (code(&trace.function), place(trace.line, &trace.source));
        let note = trace.note.as_ref().map(|note| format!(" {note}")).unwrap_or_default();
        document.bullet(0, format!("{function}, {place}, from `{}`.{note}", trace.builtin));
        let by_gpu = report.gpus.iter().map(|gpu| (&gpu.traces[at].assembly, gpu.gpu.as_str()));
        for (assembly, gpus) in group(by_gpu) {
            let lines: Vec<_> = assembly.iter().map(|line| code(line)).collect();
            let result = if lines.is_empty() {
                "does not compile".to_owned()
            } else {
                lines.join(", then ")
            };
            document.bullet(1, format!("{}: {result}", list(&gpus)));
        }
    }
}
