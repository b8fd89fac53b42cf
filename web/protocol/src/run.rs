//! The runs that the page asks for. Their replies come one at a time.

use std::rc::Rc;

use ldscope::RunReport;
use ldscope_report::report::builds::row::Row;
use ldscope_report::report::model::RunFigures;
use ldscope_report::report::run::KernelRuns;
use ldscope_report::report::run::listing::CodeListing;
use serde::{Deserialize, Serialize};

use crate::document::{Fields, Settings};

/// Some kernels of one build.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RunRequest {
    /// Empty if there is none.
    pub ir: Rc<String>,
    /// As a document has it.
    pub triton: Option<String>,
    /// The files that may hold its machine code, which go with the request.
    pub code_files: Vec<String>,
    /// Without a launch.
    pub settings: Settings,
    pub kernels: Vec<KernelLaunch>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Purpose {
    /// All that the page shows of a run.
    Findings,
    Figures,
    /// Only the instructions, with no run.
    Listing,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KernelLaunch {
    pub key: KernelKey,
    pub has_ir: bool,
    /// The options of either kind that were typed for it.
    pub launch: Fields,
}

/// Tells a row of the table of kernels from the others.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct KernelKey {
    pub build: u32,
    pub symbol: String,
    pub gpu: String,
    /// That of its compiled code, if it has any.
    pub target: Option<String>,
    /// How many earlier kernels of the build have the same symbol and target.
    pub namesakes: u32,
}

impl KernelKey {
    pub fn of(row: &Row) -> Self {
        Self {
            build: row.listed.build,
            symbol: row.usage.name.clone(),
            gpu: row.usage.target.gpu.exact_name().to_owned(),
            target: row.usage.compiled.as_ref().map(|it| it.target.clone()),
            namesakes: row.namesakes,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub enum RunReply {
    Findings(Rc<Findings>),
    Figures(KernelKey, RunFigures),
    Listing(Rc<CodeListing>),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Findings {
    pub runs: KernelRuns,
    pub markdown: String,
}

impl Findings {
    pub fn report(&self) -> &RunReport {
        &self.runs.first.report
    }
}
