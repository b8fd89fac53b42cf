//! The table of the accesses that lose cycles, with the GPUs side by side.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::names;
use crate::present::document::Document;
use crate::report::run::banks::model::{AccessGroup, Basis, Evidence, LdsAccessKind, RunGpu};
use ldscope_base::words::{code, group, number};

const SHOWN_ROWS: usize = 10;

/// The accesses of one source line, or of several lines of IR that have the same figures.
struct Row<'a> {
    /// On each GPU that has them.
    groups: Vec<Option<&'a AccessGroup>>,
    lines: u64,
}

impl<'a> Row<'a> {
    fn present(&self) -> impl Iterator<Item = &'a AccessGroup> {
        self.groups.iter().copied().flatten()
    }

    fn first(&self) -> &'a AccessGroup {
        self.present().next().expect("some GPU has the row")
    }

    fn place(&self) -> String {
        match (place(self.first()), self.lines - 1) {
            (place, 0) => place,
            (place, more) => format!("{place} and {} more, each", number(more)),
        }
    }

    /// Its widths, its kind, and whether it is ever unaligned.
    fn access(&self) -> (Vec<u32>, LdsAccessKind, bool) {
        let widths: BTreeSet<_> = self.present().flat_map(|it| &it.widths).copied().collect();
        (Vec::from_iter(widths), self.first().kind, self.present().any(|it| it.basis.unaligned))
    }

    fn access_in_words(&self) -> String {
        let (widths, kind, is_unaligned) = self.access();
        let widths: Vec<_> = widths.iter().map(ToString::to_string).collect();
        format!("{}-byte {kind}{}", widths.join("/"), if is_unaligned { ", unaligned" } else { "" })
    }

    fn figure(&self, gpu: usize) -> Option<Figure> {
        self.groups[gpu].map(|it| Figure::new(it.conflict_cycles, it.ways, it.basis))
    }
}

/// What one cell of the table says.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Figure {
    cycles: u64,
    ways: u32,
    is_assumed: bool,
    rival: Option<u64>,
}

impl Figure {
    fn new(cycles: u64, ways: u32, basis: Basis) -> Self {
        let (is_assumed, rival) =
            (basis.evidence == Evidence::Assumed, basis.rival_conflict_cycles);
        Self { cycles, ways, is_assumed, rival }
    }

    fn in_words(self) -> String {
        let assumed = if self.is_assumed { "~" } else { "" };
        let ways = if self.ways > 1 { format!(" ({})", self.ways) } else { String::new() };
        let rival = self.rival.map(|cycles| format!(" or {}", number(cycles)));
        format!("{assumed}{}{ways}{}", number(self.cycles), rival.unwrap_or_default())
    }
}

pub(super) fn is_costly(conflict_cycles: u64, basis: Basis) -> bool {
    conflict_cycles > 0 || basis.rival_conflict_cycles.is_some() || basis.unaligned
}

pub(super) fn ranking(document: &mut Document, gpus: &[RunGpu]) {
    let rows = rows(gpus);
    let (shown, omitted) = rows.split_at(rows.len().min(SHOWN_ROWS));
    let column = |at: usize, gpu: &RunGpu| -> Vec<Option<Figure>> {
        let all = Figure { cycles: gpu.cycles, ways: 1, is_assumed: false, rival: None };
        let totals = [Figure::new(gpu.conflict_cycles, 1, gpu.basis), all].map(Some);
        shown.iter().map(|row| row.figure(at)).chain(totals).collect()
    };
    let columns = group(gpus.iter().enumerate().map(|(at, gpu)| (column(at, gpu), gpu)));
    let all = match omitted.iter().map(|row| row.lines).sum::<u64>() {
        0 => "All conflicts".to_owned(),
        more => format!("All, with {} more", number(more)),
    };
    let labels = shown
        .iter()
        .map(|row| vec![row.place(), code(&row.first().variable), row.access_in_words()]);
    let totals =
        [all, "All LDS cycles".to_owned()].map(|it| vec![it, String::new(), String::new()]);
    let mut table: Vec<_> = labels.chain(totals).collect();
    let mut titles = ["Where", "Variable", "Access"].map(str::to_owned).to_vec();
    for (cells, alike) in &columns {
        titles.push(format!(">{}", alike[0].gpu));
        for (row, cell) in table.iter_mut().zip(cells) {
            row.push(cell.map_or("-".into(), Figure::in_words));
        }
    }
    document.paragraph("The cycles that conflicts add, and in brackets the most ways:");
    document.table(&titles.iter().map(String::as_str).collect::<Vec<_>>(), table);
    for (_, alike) in columns.iter().filter(|(_, alike)| alike.len() > 1) {
        let others = names(alike[1..].iter().copied());
        document.bullet(0, format!("The column for {} holds for {others} too.", alike[0].gpu));
    }
    notes(document, gpus);
}

/// The rows that cost something on some GPU, the costliest line first.
fn rows(gpus: &[RunGpu]) -> Vec<Row<'_>> {
    let mut joined = IndexMap::<_, Row, FxBuildHasher>::default();
    for (at, gpu) in gpus.iter().enumerate() {
        for group in &gpu.groups {
            let line =
                group.source.as_ref().map_or((None, group.line), |at| (Some(&at.file), at.line));
            let row = joined.entry((line, &group.variable, group.kind));
            row.or_insert_with(|| Row { groups: vec![None; gpus.len()], lines: 1 }).groups[at]
                .get_or_insert(group);
        }
    }
    // Without debug info, an unrolled loop would fill the table with copies of one row.
    let mut folded = IndexMap::<_, Row, FxBuildHasher>::default();
    let costs = |row: &Row| row.present().any(|it| is_costly(it.conflict_cycles, it.basis));
    for row in joined.into_values().filter(costs) {
        let (first, cells) =
            (row.first(), (0..gpus.len()).map(|at| row.figure(at)).collect::<Vec<_>>());
        let key = (
            first.source.as_ref().map(|at| (&at.file, at.line)),
            &first.variable,
            row.access(),
            cells,
        );
        folded.entry(key).and_modify(|alike| alike.lines += 1).or_insert(row);
    }
    let mut rows: Vec<_> = folded.into_values().collect();
    rows.sort_by_key(|row| Reverse(row.present().map(|it| it.conflict_cycles).sum::<u64>()));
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
