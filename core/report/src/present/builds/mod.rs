//! Lays a report out for any number of kernels: the table first, and detail only for a few.

mod detail;
pub mod diff;
pub mod headline;
pub mod table;

use super::document::{Document, Outline};
use super::{method, module_outline};
use crate::report::builds::query::{SortKey, usual_order, worst_first};
use crate::report::builds::row::{Row, rows};
use crate::report::model::BuildsReport;
use crate::report::model::Modules;
use crate::report::model::{Code, Diagnostic, Severity};
use ldscope_base::words::{count, number};

/// Up to this many kernels of one build are shown in full unasked. Several builds are there to be
/// compared, which the table does.
const FEW_KERNELS: usize = 4;

/// Rows that a table has unless more are asked for.
const USUAL_ROWS: usize = 100;

/// Diagnostics with one code that follow a table. It already shows which kernels they are about.
const FEW_DIAGNOSTICS: usize = 3;

/// What the reader asked to see.
#[derive(Clone, Copy, Default)]
pub struct View {
    pub sort: Option<SortKey>,
    pub descending: bool,
    pub most_rows: Option<usize>,
    pub in_full: bool,
}

pub fn outline(BuildsReport { list, modules }: &BuildsReport, view: View) -> Outline<'_> {
    let (mut outline, mut rows) = (Outline::of(&list.diagnostics), rows(list));
    outline.names_files = list.builds.len() > 1;
    if list.targets.is_empty() {
        if list.diagnostics.iter().all(|it| it.severity == Severity::Note) {
            outline.summary.paragraph("No kernel matches.");
            outline.diagnostics.clear();
        }
        return outline;
    }
    let (mut kernels, mut release) = (rows.len(), None);
    if let Modules::One(module) = modules {
        (kernels, release) = (module.kernels.len(), Some(method::release(&module.release)));
        let is_compiled = rows.iter().any(|row| row.usage.compiled.is_some());
        let wants_table = view.sort.is_some()
            || view.most_rows.is_some()
            || rows.iter().any(|row| row.usage.ran.is_some());
        if rows.is_empty() || !is_compiled && !wants_table && kernels <= FEW_KERNELS {
            return module_outline(module, &list.diagnostics);
        }
    }
    if rows.is_empty() {
        outline.summary.paragraph("No module defines a kernel.");
        return outline;
    }

    headline::headline(&mut outline.summary, list, &rows);
    release.into_iter().for_each(|release| outline.summary.bullet(0, release));
    overview(&mut outline.summary, &mut rows, view);
    let is_one_build = rows.iter().all(|row| row.listed.build == rows[0].listed.build);
    if view.in_full || kernels <= FEW_KERNELS && is_one_build {
        detail::in_full(&mut outline.details, modules, &rows);
    } else {
        outline.diagnostics = few_of_each(&list.diagnostics);
        let hidden = match list.diagnostics.len() - outline.diagnostics.len() {
            0 => String::new(),
            hidden => format!(", with {}", count(hidden as u64, "more diagnostic")),
        };
        let what = if outline.names_files { "kernel or build" } else { "kernel" };
        let how =
            format!("`--kernel NAME` shows one {what} in full, and `--details` shows all{hidden}.");
        outline.summary.paragraph(how);
    }
    method::method(
        &mut outline.details,
        list.premises.llvm,
        list.kernels.iter().map(|it| &it.usage),
    );
    table::legend(&mut outline.details, &rows);
    if rows.iter().any(|row| row.usage.ran.is_some()) {
        outline
            .details
            .bullet(0, "`ldscope check` shows the lines of the faults and the conflicts.");
    }
    outline
}

/// Leaves `rows` as the table has them.
fn overview(document: &mut Document, rows: &mut Vec<Row>, view: View) {
    let (all, most) = (rows.len(), view.most_rows.unwrap_or(USUAL_ROWS));
    match view.sort {
        Some(key) => key.sort(rows, view.descending),
        None if all > most => worst_first(rows),
        None => usual_order(rows),
    }
    rows.truncate(most);
    document.add_table(table::table(rows, view.sort.as_slice()).table);
    if all > most {
        let which = if view.sort.is_some() { "first" } else { "worst" };
        let (most, all) = (number(most as u64), number(all as u64));
        document.paragraph(format!(
            "These are the {which} {most} of {all}. Choose others with `--filter`, `--sort` and `--top`."
        ));
    }
}

/// Notes on single kernels are detail. Every file that is not read, and every failed gate, is named.
fn few_of_each(all: &[Diagnostic]) -> Vec<&Diagnostic> {
    let mut shown: Vec<&Diagnostic> = Vec::new();
    for found in all {
        let is_shown = match found.code {
            Code::GateFailed | Code::InstructionsNotRead => true,
            Code::RegisterSpills => false,
            _ if found.leaves_kernels_out() => true,
            _ if found.severity == Severity::Note && found.code != Code::CompiledDiffers => false,
            code => shown.iter().filter(|other| other.code == code).count() < FEW_DIAGNOSTICS,
        };
        shown.extend(is_shown.then_some(found));
    }
    shown
}
