//! A diff as a verdict and a table of the kernels that changed.

use super::table::title;
use crate::present::compiled::target;
use crate::present::document::{Cell, Document, Table};
use crate::present::figures::{limit_label, marked};
use crate::report::builds::diff::{Diff, FigureChange, KernelChange};
use crate::report::builds::row::Measure;
use ldscope_base::words::{code, count, list, number};

/// Changes past this many are only counted. GitHub refuses a comment of more than 64 KiB.
const MOST_ROWS: usize = 200;

pub fn diff(diff: &Diff) -> Document {
    let mut document = Document::default();
    document.heading(1, verdict(diff));
    let shown = &diff.changes[..diff.changes.len().min(MOST_ROWS)];
    let measures = Measure::ALL.iter().copied();
    let measures: Vec<_> = measures.filter(|&it| is_worth_a_column(it, shown)).collect();
    let mut titles = ["^Kernel", "^Build", "GPU", "Verdict"].map(str::to_owned).to_vec();
    titles.extend(measures.iter().map(|measure| format!(">{}", title(*measure))));
    titles.push("Limited by".to_owned());
    let titles: Vec<_> = titles.iter().map(String::as_str).collect();
    let cells = |change| row(change, &measures).into_iter().map(Cell::from).collect();
    document.add_table(Table::new(&titles, shown.iter().map(cells).collect()));

    if shown.iter().any(is_renamed) {
        document.paragraph(
            "Kernels whose names differ are paired by their nearest template arguments.",
        );
    }
    if !diff.not_compared.is_empty() {
        let names: Vec<_> = diff.not_compared.iter().map(|measure| measure.name()).collect();
        document
            .paragraph(format!("Not known on both sides, and so not compared: {}.", list(&names)));
    }
    if diff.changes.len() > shown.len() {
        let more = number((diff.changes.len() - shown.len()) as u64);
        document.paragraph(format!("{more} more are listed with `--format json`."));
    }
    document
}

fn verdict(diff: &Diff) -> String {
    let changes = || diff.changes.iter();
    let tally = [
        (changes().filter(|it| it.old.is_some() && it.new.is_some()).count(), "changed"),
        (changes().filter(|it| it.old.is_none()).count(), "added"),
        (changes().filter(|it| it.new.is_none()).count(), "removed"),
        (diff.unchanged as usize, "unchanged"),
    ];
    let tally = tally.iter().filter(|&&(kernels, _)| kernels > 0).enumerate();
    let tally: Vec<_> = tally
        .map(|(at, &(kernels, what))| match at {
            0 => format!("{} {what}", count(kernels as u64, "kernel")),
            _ => format!("{} {what}", number(kernels as u64)),
        })
        .collect();
    match changes().filter(|change| change.is_regression()).count() {
        _ if tally.is_empty() => "No kernel to compare".to_owned(),
        0 => list(&tally),
        worse => format!("{}; {} got worse", list(&tally), number(worse as u64)),
    }
}

/// A kernel that came or went has every figure, and only its costs are of interest.
fn is_worth_a_column(measure: Measure, changes: &[KernelChange]) -> bool {
    changes.iter().any(|change| {
        let is_paired = change.old.is_some() && change.new.is_some();
        let is_main = matches!(measure, Measure::Occupancy | Measure::Lds | Measure::Vgprs);
        let mut figures = change.figures.iter();
        figures.any(|it| it.measure == measure && (is_paired || is_main || it.regression))
    })
}

fn is_renamed(change: &KernelChange) -> bool {
    change.old.as_ref().zip(change.new.as_ref()).is_some_and(|(old, new)| old.name != new.name)
}

fn row(change: &KernelChange, measures: &[Measure]) -> Vec<String> {
    let sides = || [&change.old, &change.new].into_iter().flatten();
    let mut row = vec![
        name(change),
        from_to(sides().filter_map(|side| side.build.as_deref().map(code))),
        from_to(sides().map(|side| target(&side.target))),
        outcome(change).to_owned(),
    ];
    row.extend(measures.iter().map(|&measure| {
        let figure = change.figures.iter().find(|figure| figure.measure == measure);
        let sides = figure.into_iter().flat_map(|figure| [figure.old, figure.new]);
        from_to(sides.flatten().map(|side| marked(side.value, side.standing)))
    }));
    let limits = change.limited_by.into_iter().flatten();
    row.push(from_to(limits.map(|limit| limit_label(limit).to_owned())));
    row
}

/// Of a name that changed, only the template arguments are said twice: `gemm<64, 8 → 32>`.
fn name(change: &KernelChange) -> String {
    let sides = [&change.old, &change.new].into_iter().flatten();
    let pieces: Vec<Vec<_>> =
        sides.map(|side| side.display_name.split_inclusive([',', '<']).collect()).collect();
    let [old, new] = match pieces.as_slice() {
        [old, new] if old.len() == new.len() => [old, new],
        _ => return from_to(pieces.iter().map(|pieces| code(&pieces.concat()))),
    };
    let merged = old.iter().zip(new).map(|(old, new)| match old == new {
        true => (*new).to_owned(),
        false => format!("{} → {}", old.trim_end_matches([',', '>']), new.trim_start()),
    });
    code(&merged.collect::<String>())
}

/// `4 → 2`, or one value if there is no other.
fn from_to(values: impl Iterator<Item = String>) -> String {
    let mut values: Vec<_> = values.collect();
    values.dedup();
    values.join(" → ")
}

fn outcome(change: &KernelChange) -> &'static str {
    let is_cost = |figure: &FigureChange| figure.measure.is_cost();
    match (&change.old, &change.new, change.is_regression()) {
        (None, _, true) => "ADDED, COSTLY",
        (None, _, false) => "added",
        (_, None, _) => "removed",
        (_, _, true) => "WORSE",
        _ if change.figures.iter().any(is_cost) => "better",
        _ => "changed",
    }
}
