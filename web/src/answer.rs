//! What the page asks about a document, and the part of a report that answers it.

use ldscope::{
    Atomic, AtomicOutcome, Diagnostic, GpuReport, Kernel, KernelUsage, OptionError, Options,
    PrivateArray, Report, Variable,
};
use ldscope_gpu::DEFAULT_GPUS;
use ldscope_llc::pipeline::Stage;
use ldscope_report::present::atomics::{AtomicGroup, groups as atomic_groups};
use ldscope_report::report::analysis::Analysis;
use ldscope_report::report::builds::row::{Row, rows};
use ldscope_report::report::usage::GpuCurve;
use serde::{Deserialize, Serialize};

use crate::document::{Document, Fields};

/// The GPU in view when nothing points to another.
const USUAL_GPU: &str = "gfx942";
/// How many groups of atomics an answer explains at a time.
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
        let mut probe = Options::default();
        probe.llvm = options.llvm;
        let is_known = |name: &String| {
            probe.gpu = vec![name.clone()];
            probe.check().is_ok()
        };
        if self.document.all_gpus {
            options.gpu = vec!["all".to_owned()];
        } else if options.gpu.is_empty() {
            options.gpu = own;
            options.gpu.retain(|name| !DEFAULT_GPUS.contains(&name.as_str()));
            options.gpu.extend(DEFAULT_GPUS.iter().map(|&name| name.to_owned()));
            options.gpu.retain(is_known);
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
            && (&a.stage, a.all_gpus, &a.triton) == (&b.stage, b.all_gpus, &b.triton)
    }
}

/// The part of a report that is on the screen, with an index to the rest.
#[derive(Debug, Serialize, Deserialize)]
pub struct Answer {
    /// Holds only the kernel in view and its variables, and no atomics.
    pub report: Report,
    /// The GPU in view, as an index into `report.gpus`.
    pub gpu: usize,
    /// The name of the kernel in view in its source language.
    pub title: Option<String>,
    /// The options that Triton's launch stands for, unless the user gave others.
    pub launch: Fields,
    /// The kernel's occupancy against its LDS size, on each GPU.
    pub curves: Vec<GpuCurve>,
    pub kernels: Vec<KernelEntry>,
    /// Those of the whole module.
    pub atomics: Vec<AtomicEntry>,
    /// One page of the kernel's groups of atomics.
    pub atomic_groups: Vec<AtomicGroup>,
    pub atomic_group_count: usize,
    pub atomics_page: usize,
    /// The passes that ran, in order.
    pub stages: Vec<Stage>,
    /// The shell commands that reproduce the result, each under its tool's name.
    pub commands: Vec<(String, String)>,
}

impl Answer {
    /// Cuts `report`, made for `options`, to what `query` shows on GPU `gpu`. Compiled code alone
    /// has no `analysis`.
    pub fn new(
        analysis: Option<&Analysis>,
        options: &Options,
        query: &Query,
        mut report: Report,
        gpu: usize,
    ) -> Self {
        let name = report.gpus[gpu].gpu.clone();
        let kernels = kernel_entries(&report, gpu);
        let kernel = query.kernel_in_view(&kernels);
        let title = match kernel {
            Some(index) => Some(kernels[index].display_name.clone()),
            None => rows(&report).first().map(Row::display_name),
        };
        let groups = groups_for(&report, kernel);
        let last_page = groups.len().saturating_sub(1) / ATOMICS_PER_PAGE;
        let atomics_page = query.document.atomics_page.min(last_page);
        let atomics = atomic_entries(&report, &groups, &name);
        trim(&mut report, kernel);

        let stages = analysis.map(Analysis::stages).unwrap_or_default();
        let commands =
            analysis.zip(query.stage(&stages)).map(|(it, last)| it.commands(options, &name, last));
        let commands = commands.map(|it| vec![("opt".into(), it.opt), ("llc".into(), it.llc)]);
        let launch = [
            ("dynamic-lds", options.dynamic_lds),
            ("workgroup-size", options.workgroup_size.map(u64::from)),
        ];
        let launch =
            launch.into_iter().filter(|(name, _)| query.document.settings.get(name).is_empty());
        // A curve knows nothing of the compiler's registers.
        let is_compiled = query.document.compiled.is_some();
        let curves = analysis
            .zip(kernel)
            .filter(|_| !is_compiled)
            .map(|(it, index)| it.curves(index, options));
        Self {
            report,
            gpu,
            title,
            launch: launch
                .filter_map(|(name, value)| Some((name.into(), value?.to_string())))
                .collect(),
            curves: curves.unwrap_or_default(),
            kernels,
            atomics,
            atomic_group_count: groups.len(),
            atomic_groups: groups
                .into_iter()
                .skip(atomics_page * ATOMICS_PER_PAGE)
                .take(ATOMICS_PER_PAGE)
                .collect(),
            atomics_page,
            stages,
            commands: commands.unwrap_or_default(),
        }
    }

    pub fn is_code_only(&self) -> bool {
        self.kernel().is_none() && self.usage().is_some()
    }

    pub fn uses_lds(&self) -> bool {
        self.kernel().is_some_and(|kernel| !kernel.frame.is_empty())
    }

    pub fn private_arrays(&self) -> &[PrivateArray] {
        self.usage().and_then(|usage| usage.private.as_deref()).map_or(&[], |memory| &memory.arrays)
    }

    /// Whether the diagnostic is about the kernel in view, or about more than one kernel.
    pub fn is_about_kernel(&self, diagnostic: &Diagnostic) -> bool {
        let in_other = |line| {
            let mut others = self
                .kernels
                .iter()
                .filter(|it| self.kernel().is_some_and(|own| own.name != it.name));
            others.any(|other| (other.line..=other.last_line).contains(&line))
        };
        match &diagnostic.kernel {
            Some(name) => self.usage().is_some_and(|usage| usage.name == *name),
            None => !diagnostic.line.is_some_and(in_other),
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
    /// The page that lists it; 0 if the kernel in view does not reach it.
    pub page: usize,
}

/// The kernel's groups, and then those that no kernel reaches.
fn groups_for(report: &Report, kernel: Option<usize>) -> Vec<AtomicGroup> {
    let mut groups = atomic_groups(report, kernel);
    let unreached = report.atomics.iter().filter(|atomic| atomic.kernels.is_empty());
    let unreached: Vec<_> = unreached.map(|atomic| atomic.line).collect();
    if kernel.is_some() && !unreached.is_empty() {
        let all = atomic_groups(report, None).into_iter();
        groups.extend(all.filter(|group| unreached.binary_search(&group.lines[0]).is_ok()));
    }
    groups
}

fn atomic_entries(report: &Report, groups: &[AtomicGroup], gpu: &String) -> Vec<AtomicEntry> {
    let entry = |atomic: &Atomic| {
        let verdict = atomic.verdicts.iter().find(|verdict| verdict.gpus.contains(gpu));
        let outcome = verdict.map_or(AtomicOutcome::NotModelled, |verdict| verdict.outcome);
        AtomicEntry { line: atomic.line, outcome, page: 0 }
    };
    let mut entries: Vec<_> = report.atomics.iter().map(entry).collect();
    for (index, group) in groups.iter().enumerate() {
        for line in &group.lines {
            if let Ok(at) = entries.binary_search_by_key(line, |entry| entry.line) {
                entries[at].page = index / ATOMICS_PER_PAGE;
            }
        }
    }
    entries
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
fn trim(report: &mut Report, kernel: Option<usize>) {
    fn keep<T>(items: &mut Vec<T>, index: usize) {
        items.truncate(index + 1);
        items.drain(..index);
    }
    let index = kernel.unwrap_or(0);
    keep(&mut report.kernels, index);
    (report.atomics, report.other_atomics) = Default::default();
    for gpu in &mut report.gpus {
        keep(&mut gpu.kernels, index);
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
