//! What the page asks about a document, and the part of a report that answers it.

use ldscope::page::{Analysis, DEFAULT_GPUS, GpuCurve, Stage};
use ldscope::{
    Atomic, AtomicOutcome, Diagnostic, GpuReport, Kernel, KernelUsage, OptionError, Options,
    Report, Variable,
};
use serde::{Deserialize, Serialize};

use crate::document::Document;

/// The GPU in view when nothing points to another.
const USUAL_GPU: &str = "gfx942";
/// How many atomics an answer explains at a time.
pub const ATOMICS_PER_PAGE: usize = 40;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Query {
    pub document: Document,
    /// Where the kernel in view stood among the kernels. It finds one that is being renamed.
    pub kernel_place: Option<usize>,
}

impl PartialEq for Query {
    fn eq(&self, other: &Self) -> bool {
        self.document.asks_like(&other.document)
    }
}

impl Query {
    /// The options, for the GPUs to show: those chosen, or else `own` and the usual ones, and
    /// always the one in view.
    pub fn options(&self, own: Vec<String>) -> Result<Options, OptionError> {
        let mut options = self.document.settings.options()?;
        if self.document.all_gpus {
            options.gpu = vec!["all".to_owned()];
        } else if options.gpu.is_empty() {
            options.gpu = own;
            options.gpu.retain(|name| !DEFAULT_GPUS.contains(&name.as_str()));
            options.gpu.extend(DEFAULT_GPUS.iter().map(|&name| name.to_owned()));
        }
        let mut with_chosen = options.clone();
        with_chosen.gpu.extend(self.document.gpu.clone());
        Ok(if with_chosen.check().is_ok() { with_chosen } else { options })
    }

    /// The index of the GPU in view: the user's choice, the module's `own`, or a common one.
    pub fn gpu_in_view(&self, report: &Report, own: &[String]) -> usize {
        let common = self.document.settings.get("gpu").is_empty();
        let common = common.then_some(USUAL_GPU);
        let chosen = self.document.gpu.iter().chain(own).map(String::as_str);
        let position = |name| report.gpus.iter().position(|gpu| gpu.gpu == name);
        chosen.chain(common).find_map(position).unwrap_or(0)
    }

    /// The named kernel, or the one in its place, or else the first of those with the most LDS.
    fn kernel_in_view(&self, kernels: &[KernelEntry]) -> Option<usize> {
        let named = kernels.iter().position(|k| Some(&k.name) == self.document.kernel.as_ref());
        let largest = || (0..kernels.len()).rev().max_by_key(|&i| kernels[i].bytes);
        named.or(self.kernel_place.filter(|&place| place < kernels.len())).or_else(largest)
    }

    /// The chosen one of a module's `stages`, or else the last.
    pub fn stage(&self, stages: &[Stage]) -> Option<Stage> {
        let chosen = stages.iter().find(|s| Some(s.name()) == self.document.stage.as_deref());
        chosen.or(stages.last()).copied()
    }

    /// Whether both give the same listing, which is most of a response's size.
    pub fn lists_like(&self, other: &Self) -> bool {
        let (a, b) = (&self.document, &other.document);
        (&a.text, &a.settings, &a.gpu) == (&b.text, &b.settings, &b.gpu)
            && (&a.stage, a.all_gpus) == (&b.stage, b.all_gpus)
    }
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
    pub stages: Vec<Stage>,
    /// The shell commands that reproduce the result, each under its tool's name.
    pub commands: Vec<(String, String)>,
}

impl Answer {
    /// Cuts `report`, which `analysis` made for `options`, to what `query` shows on GPU `gpu`.
    pub fn new(
        analysis: &Analysis,
        options: &Options,
        query: &Query,
        mut report: Report,
        gpu: usize,
    ) -> Self {
        let name = report.gpus[gpu].gpu.clone();
        let kernels = kernel_entries(&report, gpu);
        let atomics = report
            .atomics
            .iter()
            .map(|atomic| AtomicEntry { line: atomic.line, outcome: outcome_on(atomic, &name) });
        let atomics: Vec<_> = atomics.collect();
        let last_page = atomics.len().saturating_sub(1) / ATOMICS_PER_PAGE;
        let atomics_page = query.document.atomics_page.min(last_page);
        let kernel = query.kernel_in_view(&kernels);
        trim(&mut report, kernel, atomics_page);
        let stages = analysis.stages();
        let last = query.stage(&stages).unwrap_or(Stage::LdsLowering);
        let commands = analysis.commands(options, &name, last);
        Self {
            report,
            gpu,
            curves: kernel.map_or_else(Vec::new, |index| analysis.curves(index, options)),
            kernels,
            atomics,
            atomics_page,
            stages,
            commands: vec![("opt".into(), commands.opt), ("llc".into(), commands.llc)],
        }
    }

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

fn kernel_entries(report: &Report, gpu: usize) -> Vec<KernelEntry> {
    let pairs = report.kernels.iter().zip(&report.gpus[gpu].kernels);
    let entries = pairs.map(|(kernel, usage)| KernelEntry {
        name: kernel.name.clone(),
        display_name: kernel.display_name.clone(),
        line: kernel.line,
        last_line: kernel.last_line,
        bytes: usage.total_bytes,
        fits: usage.fits,
    });
    entries.collect()
}

/// Drops what is not on the screen, which in a large module is nearly everything.
fn trim(report: &mut Report, kernel: Option<usize>, atomics_page: usize) {
    fn keep<T>(items: &mut Vec<T>, first: usize, count: usize) {
        items.truncate(first + count);
        items.drain(..first);
    }
    let first = kernel.unwrap_or(0);
    keep(&mut report.kernels, first, 1);
    keep(&mut report.atomics, atomics_page * ATOMICS_PER_PAGE, ATOMICS_PER_PAGE);
    for gpu in &mut report.gpus {
        keep(&mut gpu.kernels, first, 1);
        gpu.atomics.clear();
    }
    let regions = report.kernels.iter().flat_map(|kernel| {
        let sanitized = kernel.asan.iter().flat_map(|block| &block.regions);
        kernel.frame.iter().chain(sanitized)
    });
    // The core keeps a byte map short, however many variables there are.
    let names: Vec<_> = regions.filter_map(|r| r.variable.as_ref()).collect();
    report.variables.retain(|variable| names.contains(&&variable.name));
}
