//! The table of all kernels, of one module or of opened files, filtered and sorted in the worker.

use ldscope_report::report::model::KernelList;
use std::rc::Rc;

use ldscope::{Diagnostic, Severity};
use ldscope_report::present::builds::headline::headline;
use ldscope_report::present::builds::table::{KernelTable, legend, table};
use ldscope_report::present::document::Document;
use ldscope_report::report::builds::query::{Filter, SortKey, worst_first};
use ldscope_report::report::builds::row::{Row, rows};
use serde::{Deserialize, Serialize};

use crate::compiled::Place;
use crate::document::Launched;

/// More rows than this are reached by the filter.
const MOST_ROWS: usize = 200;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TableQuery {
    /// Tells one set of opened files from the next; absent for the document's own kernels.
    pub files: Option<u32>,
    /// The kernels of those files. They are sent only to an engine that has asked for them.
    pub list: Option<Rc<KernelList>>,
    /// A [`SortKey`]'s name, after a `-` for descending order. The worst come first without one.
    pub sort: String,
    pub filter: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub headline: Document,
    pub table: KernelTable,
    pub legend: Document,
    /// One for each of the table's rows.
    pub places: Vec<Place>,
    /// How many kernels there are, and how many of them pass the filter.
    pub total: usize,
    pub matching: usize,
    pub filter_problem: Option<String>,
    /// From [`Filter::doubts`].
    pub filter_doubts: Vec<String>,
    /// The errors of files that gave no row.
    pub unread: Vec<Diagnostic>,
}

impl Overview {
    pub fn new(list: &KernelList, query: &TableQuery) -> Self {
        let mut rows = rows(list);
        let (mut summary, mut notes) = Default::default();
        headline(&mut summary, list, &rows);
        legend(&mut notes, &rows);
        let (total, filter) = (rows.len(), query.filter.parse::<Filter>());
        let mut filter_doubts = Vec::new();
        if let Ok(filter) = &filter {
            filter_doubts = filter.doubts(&rows);
            rows.retain(|row| filter.matches(row));
        }
        let matching = rows.len();
        let key = query.sort.trim_start_matches('-').parse::<SortKey>().ok();
        match key {
            Some(key) => key.sort(&mut rows, query.sort.starts_with('-')),
            None => worst_first(&mut rows),
        }
        rows.truncate(MOST_ROWS);
        let is_unread = |found: &&Diagnostic| {
            found.severity == Severity::Error && found.kernel.is_none() && found.gpus.is_empty()
        };
        Self {
            headline: summary,
            table: table(&rows, key),
            legend: notes,
            places: rows.iter().map(place).collect(),
            total,
            matching,
            filter_problem: filter.err(),
            filter_doubts,
            unread: list.diagnostics.iter().filter(is_unread).cloned().collect(),
        }
    }
}

/// Gives a kernel's rows in `list` the figures that it has in `other`, a list of its build alone.
pub fn relaunch(
    list: &mut KernelList,
    Launched { build, kernel, .. }: &Launched,
    other: KernelList,
) {
    let mut figures: Vec<_> =
        other.kernels.into_iter().filter(|it| it.usage.name == *kernel).collect();
    for row in list.kernels.iter_mut().filter(|it| (it.build, &it.usage.name) == (*build, kernel)) {
        if let Some(at) = figures.iter().position(|it| it.usage.gpu() == row.usage.gpu()) {
            row.usage = figures.remove(at).usage;
        }
    }
}

fn place(row: &Row) -> Place {
    Place {
        id: row.id(),
        build: row.listed.build as usize,
        kernel: row.usage.name.clone(),
        gpu: row.usage.gpu().to_owned(),
        target: row.target().to_owned(),
        namesakes: row.namesakes as usize,
        line: row.listed.definition.as_ref().map(|it| it.line),
    }
}
