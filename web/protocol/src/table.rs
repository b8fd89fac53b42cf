//! The table of all kernels, of one module or of opened files.

use std::rc::Rc;

use ldscope::Diagnostic;
use ldscope_report::present::builds::table::KernelTable;
use ldscope_report::present::document::Document;
use ldscope_report::report::model::{KernelList, RunFigures};
use serde::{Deserialize, Serialize};

use crate::compiled::Place;
use crate::document::Launched;
use crate::run::KernelKey;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TableQuery {
    /// Tells one set of opened files from the next; absent for the document's own kernels.
    pub files: Option<u32>,
    /// The kernels of those files. They are sent only to an engine that has asked for them.
    pub list: Option<Rc<KernelList>>,
    /// A [`SortKey`]'s name, after a `-` for descending order. The worst come first without one.
    pub sort: String,
    pub filter: String,
    /// The kernels that have run so far, if any can.
    pub ran: Option<Rc<Vec<(KernelKey, RunFigures)>>>,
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
    /// How many have the figures of a run, and how many of those a fault.
    pub ran: usize,
    pub faulty: usize,
    pub filter_problem: Option<String>,
    /// From [`Filter::doubts`].
    pub filter_doubts: Vec<String>,
    /// The errors of files that gave no row.
    pub unread: Vec<Diagnostic>,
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
