//! Words each result once, as headings, sentences and tables, for the command line and the page.

pub mod atomics;
pub mod banks;
pub mod builds;
pub mod cards;
pub mod check;
pub mod compiled;
pub mod document;
pub mod figures;
pub mod gpus;
pub mod kernel;
pub mod method;
pub mod occupancy;
pub mod private;
pub mod regions;
pub mod run;
pub mod stack;
pub mod strategies;
pub mod summary;
pub mod traces;
pub mod variables;

use self::gpus::Encoding;
use crate::present::document::Document;
use crate::present::document::Outline;
use crate::report::model::Calculation;
use crate::report::model::Diagnostic;
use crate::report::model::Kernel;
use crate::report::model::ModuleReport;

/// A module of few kernels: the answer for each, and then all of them in full.
pub fn module_outline<'a>(report: &ModuleReport, diagnostics: &'a [Diagnostic]) -> Outline<'a> {
    let mut outline = Outline::of(diagnostics);
    summary::of_module(&mut outline.summary, report, diagnostics);
    explanations(&mut outline.details, report);
    method::method(
        &mut outline.details,
        report.premises.llvm,
        report.kernels.iter().flat_map(Kernel::own_usages),
    );
    outline
}

pub fn calculator_outline(calculation: &Calculation) -> Outline<'_> {
    let (mut outline, usages) =
        (Outline::of(&calculation.diagnostics), Vec::from_iter(&calculation.usages));
    summary::of_size(&mut outline.summary, calculation);
    gpus::on_gpus(&mut outline.details, &usages, Encoding::Shown);
    method::method(&mut outline.details, calculation.premises.llvm, usages.into_iter());
    outline
}

/// One module's kernels, variables, atomics and traces.
fn explanations(document: &mut Document, report: &ModuleReport) {
    kernel::kernels(document, report);
    variables::variables(document, &report.variables);
    atomics::atomics(document, report);
    if !report.traces.is_empty() {
        document.heading(1, "Thread trace");
        traces::traces(document, &report.traces, &report.targets);
    }
}
