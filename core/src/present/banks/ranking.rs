//! The table of the accesses that lose cycles, with the GPUs side by side.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::names;
use crate::present::document::Document;
use crate::report::run::banks::model::{AccessGroup, Basis, Evidence, RunGpu};
use crate::words::{code, group, list_of, number};

const SHOWN_ROWS: usize = 10;

/// One source line's accesses, on each GPU that has them.
type Row<'a> = Vec<Option<&'a AccessGroup>>;

pub(super) fn is_costly(conflict_cycles: u64, basis: Basis) -> bool {
    conflict_cycles > 0 || basis.rival_conflict_cycles.is_some() || basis.unaligned
}

pub(super) fn ranking(document: &mut Document, gpus: &[RunGpu]) {
    let rows = rows(gpus);
    let shown = &rows[..rows.len().min(SHOWN_ROWS)];
    let column = |(at, gpu): (usize, &'_ RunGpu)| -> Vec<String> {
        let cells = shown.iter().map(|row| {
            row[at].map_or_else(|| "-".to_owned(), |it| cell(it.conflict_cycles, it.ways, it.basis))
        });
        cells.chain([cell(gpu.conflict_cycles, 1, gpu.basis), number(gpu.cycles)]).collect()
    };
    let columns = group(gpus.iter().enumerate().map(|(at, gpu)| (column((at, gpu)), gpu)));
    let omitted = match rows.len() - shown.len() {
        0 => "All conflicts".to_owned(),
        more => format!("With {} more", number(more as u64)),
    };
    let totals = [omitted, "All LDS cycles".to_owned()]
        .map(|label| vec![label, String::new(), String::new()]);
    let mut table: Vec<_> = shown.iter().map(label).chain(totals).collect();
    let mut titles = ["Where", "Variable", "Access"].map(str::to_owned).to_vec();
    for (cells, alike) in &columns {
        titles.push(format!(">{}", alike[0].gpu));
        table.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell.clone()));
    }
    document.paragraph("The cycles that conflicts add, and in brackets the most ways:");
    document.table(&titles.iter().map(String::as_str).collect::<Vec<_>>(), table);
    for (_, alike) in columns.iter().filter(|(_, alike)| alike.len() > 1) {
        let others = names(alike[1..].iter().copied());
        document.bullet(0, format!("The column for {} holds for {others} too.", alike[0].gpu));
    }
    notes(document, gpus);
}

/// The rows that cost something on some GPU, the costliest first.
fn rows(gpus: &[RunGpu]) -> Vec<Row<'_>> {
    let mut rows = IndexMap::<_, Row, FxBuildHasher>::default();
    for (at, gpu) in gpus.iter().enumerate() {
        for group in &gpu.groups {
            let key = (place(group), &group.variable, group.kind);
            rows.entry(key).or_insert_with(|| vec![None; gpus.len()])[at].get_or_insert(group);
        }
    }
    let costs = |row: &Row| row.iter().flatten().any(|it| is_costly(it.conflict_cycles, it.basis));
    let mut rows: Vec<_> = rows.into_values().filter(costs).collect();
    rows.sort_by_key(|row| Reverse(row.iter().flatten().map(|it| it.conflict_cycles).sum::<u64>()));
    rows
}

pub(super) fn place(group: &AccessGroup) -> String {
    match &group.source {
        Some(at) => {
            let file = at.file.rsplit(['/', '\\']).next().unwrap_or_default();
            code(&format!("{file}:{}", at.line))
        }
        None => format!("line {}", group.line),
    }
}

fn label(row: &Row) -> Vec<String> {
    let first = row.iter().flatten().next().expect("some GPU has the row");
    let mut widths: Vec<_> = row.iter().flatten().flat_map(|it| it.widths.clone()).collect();
    widths.sort_unstable();
    widths.dedup();
    let widths: Vec<_> = widths.iter().map(u32::to_string).collect();
    let is_unaligned = row.iter().flatten().any(|it| it.basis.unaligned);
    let unaligned = if is_unaligned { ", unaligned" } else { "" };
    let access = format!("{}-byte {}{unaligned}", list_of(&widths, "or"), first.kind);
    vec![place(first), code(&first.variable), access]
}

fn cell(conflict_cycles: u64, ways: u32, basis: Basis) -> String {
    let assumed = if basis.evidence == Evidence::Assumed { "~" } else { "" };
    let ways = if ways > 1 { format!(" ({ways})") } else { String::new() };
    let rival = basis.rival_conflict_cycles.map(|cycles| format!(" or {}", number(cycles)));
    format!("{assumed}{}{ways}{}", number(conflict_cycles), rival.unwrap_or_default())
}

fn notes(document: &mut Document, gpus: &[RunGpu]) {
    let any = |applies: fn(Basis) -> bool| gpus.iter().any(|gpu| applies(gpu.basis));
    let notes = [
        (
            any(|basis| basis.evidence == Evidence::Assumed),
            "`~` marks an assumed figure: no source covers that access on that GPU, so the nearest case stands in.",
        ),
        (
            any(|basis| basis.rival_conflict_cycles.is_some()),
            "`or` marks a disputed figure: two sources give the GPU different banks for that access.",
        ),
        (
            any(|basis| basis.unaligned),
            "An unaligned access costs more than is counted here. On gfx950, a 16-byte read at 4-byte alignment was measured at 16 times the cycles of an aligned one.",
        ),
        (
            any(|basis| basis.made_up),
            "Some addresses or branches rest on made-up values. Real arguments may give other figures.",
        ),
    ];
    for (_, note) in notes.into_iter().filter(|&(applies, _)| applies) {
        document.bullet(0, note);
    }
}
