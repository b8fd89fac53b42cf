//! The table of all kernels, filtered and sorted in the worker.

use std::collections::BTreeMap;

use ldscope::{Diagnostic, Severity};
use ldscope_base::words::code;
use ldscope_protocol::compiled::Place;
use ldscope_protocol::run::KernelKey;
use ldscope_protocol::table::{Overview, TableQuery};
use ldscope_report::present::builds::headline::headline;
use ldscope_report::present::builds::table::{legend, table};
use ldscope_report::report::builds::query::{Filter, SortKey, worst_first};
use ldscope_report::report::builds::row::{Measure, Row, rows};
use ldscope_report::report::model::KernelList;

use crate::overloads;

/// More rows than this are reached by the filter.
const MOST_ROWS: usize = 200;

/// Gives `list` the figures of the query's runs first.
pub fn overview(list: &mut KernelList, query: &TableQuery) -> Overview {
    add_runs(list, query);
    let list = &*list;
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
    // The columns of the runs are there before their figures, so that no cell moves under the pointer.
    let of_runs =
        Measure::BY_RUN.iter().filter(|_| query.ran.is_some()).map(|&it| SortKey::Figure(it));
    let mut table = table(&rows, &Vec::from_iter(of_runs.chain(key)));
    let names: Vec<_> = rows.iter().map(Row::display_name).collect();
    let named: Vec<_> =
        rows.iter().zip(&names).map(|(row, name)| (&*row.usage.name, &**name)).collect();
    for ((cells, name), suffix) in
        table.table.rows.iter_mut().zip(&names).zip(overloads::suffixes(&named))
    {
        cells[0].text = code(&format!("{name}{suffix}"));
    }
    let is_unread = |found: &&Diagnostic| {
        found.severity == Severity::Error && found.kernel.is_none() && found.gpus.is_empty()
    };
    Overview {
        headline: summary,
        table,
        legend: notes,
        places: rows.iter().map(Place::of).collect(),
        total,
        matching,
        ran: list.kernels.iter().filter(|it| it.usage.ran.is_some()).count(),
        faulty: list
            .kernels
            .iter()
            .filter(|it| it.usage.ran.is_some_and(|ran| ran.faults > 0))
            .count(),
        filter_problem: filter.err(),
        filter_doubts,
        unread: list.diagnostics.iter().filter(is_unread).cloned().collect(),
    }
}

fn add_runs(list: &mut KernelList, query: &TableQuery) {
    let ran: BTreeMap<_, _> =
        query.ran.iter().flat_map(|ran| &**ran).map(|(key, figures)| (key, *figures)).collect();
    let figures: Vec<_> =
        rows(list).iter().map(|row| ran.get(&KernelKey::of(row)).copied()).collect();
    for (listed, figures) in list.kernels.iter_mut().zip(figures) {
        listed.usage.ran = figures;
    }
}
