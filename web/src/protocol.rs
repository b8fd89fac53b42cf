//! What the page asks the engine, and what it gets. A request holds all that its answer depends
//! on, so demos can share an engine and a new worker can take over from a failed one.

use std::rc::Rc;

use ldscope::page::{DEFAULT_GPUS, GpuCurve};
use ldscope::{
    Atomic, AtomicOutcome, Diagnostic, GpuReport, Kernel, KernelUsage, OptionError, Options,
    Report, Variable,
};
use serde::{Deserialize, Serialize};

use crate::document::Document;
use crate::panes::Rows;

/// The GPU in view when nothing points to another.
const USUAL_GPU: &str = "gfx942";
/// How many atomics an answer explains at a time.
pub const ATOMICS_PER_PAGE: usize = 40;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Query {
    pub document: Document,
    /// Whether to answer for every GPU, whichever are chosen.
    pub all_gpus: bool,
    /// The last pass to apply, as an index into [`Answer::stages`]; all of them if absent.
    pub stage: Option<usize>,
    pub atomics_page: usize,
}

impl Query {
    /// The options, for the GPUs to show: those chosen, or else `own` and the usual ones.
    pub fn options(&self, own: Vec<String>) -> Result<Options, OptionError> {
        let mut options = self.document.settings.options()?;
        if self.all_gpus {
            options.gpu = vec!["all".to_owned()];
        } else if options.gpu.is_empty() {
            options.gpu = own;
            options.gpu.retain(|name| !DEFAULT_GPUS.contains(&name.as_str()));
            options.gpu.extend(DEFAULT_GPUS.iter().map(|&name| name.to_owned()));
        }
        Ok(options)
    }

    /// The index of the GPU in view: the user's choice, the module's `own`, or a common one.
    pub fn gpu_in_view(&self, report: &Report, own: &[String]) -> usize {
        let common = self.document.settings.get("gpu").is_empty();
        let common = common.then_some(USUAL_GPU);
        let chosen = self.document.gpu.iter().chain(own).map(String::as_str);
        let position = |name| report.gpus.iter().position(|gpu| gpu.gpu == name);
        chosen.chain(common).find_map(position).unwrap_or(0)
    }

    /// Whether both give the same [`Listing`], which is most of an answer's size.
    pub fn lists_like(&self, other: &Self) -> bool {
        let (a, b) = (&self.document, &other.document);
        (&a.text, &a.settings, &a.gpu) == (&b.text, &b.settings, &b.gpu)
            && (self.stage, self.all_gpus) == (other.stage, other.all_gpus)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Request {
    pub query: Query,
    pub want: Want,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Want {
    Answer,
    AnswerAndListing,
    Markdown,
    Json,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Response {
    Answer(Rc<Answer>, Option<Rc<Listing>>),
    Text(String),
    Refused(Refusal),
}

/// Why there is no answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Refusal {
    /// The IR is at fault.
    Input(Vec<Diagnostic>),
    /// An option is, or the engine itself.
    Other(String),
}

/// The part of a report that is on the screen, with an index to the rest.
#[derive(Debug, Serialize, Deserialize)]
pub struct Answer {
    /// Holds only the kernel in view, its variables and one page of atomics.
    pub report: Report,
    /// The GPU in view, as an index into `report.gpus`.
    pub gpu: usize,
    /// The kernel's occupancy against its LDS size, on each GPU.
    pub curves: Vec<GpuCurve>,
    pub kernels: Vec<KernelEntry>,
    pub atomics: Vec<AtomicEntry>,
    pub atomics_page: usize,
    /// The passes that ran, in order.
    pub stages: Vec<String>,
    /// The shell commands that reproduce the result, each under its tool's name.
    pub commands: Vec<(String, String)>,
}

impl Answer {
    pub fn gpu(&self) -> &GpuReport {
        &self.report.gpus[self.gpu]
    }

    pub fn kernel(&self) -> Option<&Kernel> {
        self.report.kernels.first()
    }

    pub fn usage(&self) -> Option<&KernelUsage> {
        self.gpu().kernels.first()
    }

    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.report.variables.iter().find(|v| v.name == name)
    }

    /// Whether the diagnostic holds for the GPU in view.
    pub fn concerns(&self, diagnostic: &Diagnostic) -> bool {
        diagnostic.gpus.is_empty() || diagnostic.gpus.contains(&self.gpu().gpu)
    }

    /// The diagnostics that hold for the GPU in view.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.report.diagnostics.iter().filter(|d| self.concerns(d))
    }
}

/// A kernel, on the GPU in view.
#[derive(Debug, Serialize, Deserialize)]
pub struct KernelEntry {
    pub name: String,
    pub display_name: String,
    pub line: u32,
    pub last_line: u32,
    pub bytes: u64,
    pub fits: bool,
}

/// An atomic, on the GPU in view.
#[derive(Debug, Serialize, Deserialize)]
pub struct AtomicEntry {
    pub line: u32,
    pub outcome: AtomicOutcome,
}

pub fn outcome_on(atomic: &Atomic, gpu: &String) -> AtomicOutcome {
    let verdict = atomic.verdicts.iter().find(|v| v.gpus.contains(gpu));
    verdict.map_or(AtomicOutcome::NotModelled, |verdict| verdict.outcome)
}

/// The lowered IR, aligned with the input.
#[derive(Debug, Serialize, Deserialize)]
pub struct Listing {
    pub after: Rc<String>,
    pub rows: Rc<Rows>,
}
