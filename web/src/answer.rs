//! The part of a report that answers a query.

use crate::query::Query;
use ldscope::{AtomicOutcome, Diagnostic, Options};
use ldscope_gpu::Target;
use ldscope_llc::pipeline::Release;
use ldscope_llc::pipeline::Stage;
use ldscope_report::present::atomics::{AtomicGroup, groups as atomic_groups};
use ldscope_report::report::analysis::Analysis;
use ldscope_report::report::demangle::demangle;
use ldscope_report::report::model::Atomic;
use ldscope_report::report::model::AtomicCounts;
use ldscope_report::report::model::Kernel;
use ldscope_report::report::model::KernelList;
use ldscope_report::report::model::Listed;
use ldscope_report::report::model::ModuleReport;
use ldscope_report::report::model::Premises;
use ldscope_report::report::model::PrivateArray;
use ldscope_report::report::model::Trace;
use ldscope_report::report::model::Usage;
use ldscope_report::report::model::Variable;
use ldscope_report::report::usage::GpuCurve;
use serde::{Deserialize, Serialize};

use crate::document::Fields;

/// How many groups of atomics an answer explains at a time.
pub const ATOMICS_PER_PAGE: usize = 40;

/// The part of a report that is on the screen, with an index to the rest.
#[derive(Debug, Serialize, Deserialize)]
pub struct Answer {
    pub premises: Premises,
    /// Whose passes were followed, if there is IR.
    pub release: Option<Release>,
    pub targets: Vec<Target>,
    /// The GPU in view, as an index into `targets`.
    pub in_view: usize,
    pub subject: Subject,
    /// Those of the kernel in view.
    pub variables: Vec<Variable>,
    pub traces: Vec<Trace>,
    pub diagnostics: Vec<Diagnostic>,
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

/// What is in view.
#[derive(Debug, Serialize, Deserialize)]
pub enum Subject {
    Kernel(Box<Kernel>),
    /// A kernel that has no IR, under its name in the source language.
    Code(String, Box<Usage>),
    /// A module that has no kernel, with the counts of its atomics.
    Functions(AtomicCounts),
}

impl Answer {
    /// Cuts `report`, made for `options`, to what `query` shows on the GPU at `in_view`.
    pub fn of_module(
        analysis: &Analysis,
        options: &Options,
        query: &Query,
        mut report: ModuleReport,
        in_view: usize,
    ) -> Self {
        let gpu = report.targets[in_view].gpu.name;
        let kernels: Vec<_> =
            report.kernels.iter().map(|kernel| KernelEntry::new(kernel, in_view)).collect();
        let kernel = query.kernel_in_view(&kernels);
        let groups = groups_for(&report, kernel);
        let last_page = groups.len().saturating_sub(1) / ATOMICS_PER_PAGE;
        let atomics_page = query.document.atomics_page.min(last_page);
        let atomics = atomic_entries(&report, &groups, gpu);
        let subject = match kernel {
            Some(index) => Subject::Kernel(report.kernels.swap_remove(index).into()),
            None => Subject::Functions(report.atomic_counts(gpu)),
        };
        // The core keeps a byte map short, however many variables there are.
        let held: Vec<_> = subject.kernel().iter().flat_map(|kernel| kernel.variables()).collect();
        report.variables.retain(|variable| held.contains(&&*variable.name.symbol));

        let stages = analysis.stages();
        // For another GPU a command drops the IR's features, and with them its wave size.
        let mut repeated = options.clone();
        let wave_size = subject.kernel().map(|kernel| kernel.usages[in_view].residency.wave_size);
        repeated.wave_size = options.wave_size.or(wave_size.filter(|&size| size == 64));
        let commands = query.stage(&stages).map(|last| analysis.commands(&repeated, gpu, last));
        let commands = commands.map(|it| vec![("opt".into(), it.opt), ("llc".into(), it.llc)]);
        // A curve knows nothing of the compiler's registers.
        let drawn = kernel.filter(|_| query.document.compiled.is_none());
        Self {
            release: Some(report.release),
            in_view,
            variables: report.variables,
            traces: report.traces,
            curves: drawn.map(|index| analysis.curves(index, options)).unwrap_or_default(),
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
            diagnostics: report.diagnostics,
            ..Self::new(subject, report.premises, report.targets, options, query)
        }
    }

    /// For the first kernel of compiled code, if it has one.
    pub fn of_code(
        list: KernelList,
        options: &Options,
        query: &Query,
    ) -> Result<Self, Vec<Diagnostic>> {
        let Some(Listed { usage, .. }) = list.kernels.into_iter().next() else {
            return Err(list.diagnostics);
        };
        let (targets, subject) =
            (vec![usage.target], Subject::Code(demangle(&usage.name), usage.into()));
        Ok(Self {
            diagnostics: list.diagnostics,
            ..Self::new(subject, list.premises, targets, options, query)
        })
    }

    fn new(
        subject: Subject,
        premises: Premises,
        targets: Vec<Target>,
        options: &Options,
        query: &Query,
    ) -> Self {
        let launch = [
            ("dynamic-lds", options.dynamic_lds),
            ("workgroup-size", options.workgroup_size.map(u64::from)),
            ("wave-size", options.wave_size.map(u64::from)),
        ];
        let launch =
            launch.into_iter().filter(|(name, _)| query.document.settings.get(name).is_empty());
        Self {
            premises,
            release: None,
            targets,
            in_view: 0,
            subject,
            variables: Vec::new(),
            traces: Vec::new(),
            diagnostics: Vec::new(),
            launch: launch
                .filter_map(|(name, value)| Some((name.into(), value?.to_string())))
                .collect(),
            curves: Vec::new(),
            kernels: Vec::new(),
            atomics: Vec::new(),
            atomic_groups: Vec::new(),
            atomic_group_count: 0,
            atomics_page: 0,
            stages: Vec::new(),
            commands: Vec::new(),
        }
    }

    /// The name of the kernel in view in its source language.
    pub fn title(&self) -> Option<&str> {
        match &self.subject {
            Subject::Kernel(kernel) => Some(&kernel.name.display),
            Subject::Code(name, _) => Some(name),
            Subject::Functions(_) => None,
        }
    }

    pub fn is_code_only(&self) -> bool {
        matches!(self.subject, Subject::Code(..))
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
                .filter(|it| self.kernel().is_some_and(|own| own.name.symbol != it.name));
            others.any(|other| (other.line..=other.last_line).contains(&line))
        };
        match &diagnostic.kernel {
            Some(name) => self.usage().is_some_and(|usage| usage.name == *name),
            None => !diagnostic.line.is_some_and(in_other),
        }
    }

    pub fn gpu(&self) -> &'static str {
        self.targets[self.in_view].gpu.name
    }

    pub fn kernel(&self) -> Option<&Kernel> {
        self.subject.kernel()
    }

    /// The kernel in view on each GPU.
    pub fn usages(&self) -> &[Usage] {
        match &self.subject {
            Subject::Kernel(kernel) => &kernel.usages,
            Subject::Code(_, usage) => std::slice::from_ref(usage),
            Subject::Functions(_) => &[],
        }
    }

    pub fn usage(&self) -> Option<&Usage> {
        self.usages().get(self.in_view)
    }

    pub fn atomic_counts(&self) -> &AtomicCounts {
        match &self.subject {
            Subject::Functions(counts) => counts,
            _ => &self.usages()[self.in_view].atomic_counts,
        }
    }

    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.variables.iter().find(|v| v.name.symbol == name)
    }

    /// Whether the diagnostic holds for the GPU in view.
    pub fn concerns(&self, diagnostic: &Diagnostic) -> bool {
        diagnostic.gpus.is_empty() || diagnostic.gpus.iter().any(|gpu| gpu == self.gpu())
    }

    /// The diagnostics that hold for the GPU in view.
    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|d| self.concerns(d))
    }
}

impl Subject {
    fn kernel(&self) -> Option<&Kernel> {
        match self {
            Self::Kernel(kernel) => Some(kernel),
            _ => None,
        }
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
fn groups_for(report: &ModuleReport, kernel: Option<usize>) -> Vec<AtomicGroup> {
    let mut groups = atomic_groups(report, kernel);
    let unreached = report.atomics.iter().filter(|it| it.kernels.is_empty() && !it.kind.is_minor());
    let unreached: Vec<_> = unreached.map(|atomic| atomic.at.line).collect();
    if kernel.is_some() && !unreached.is_empty() {
        let all = atomic_groups(report, None).into_iter();
        groups.extend(all.filter(|group| unreached.binary_search(&group.lines[0]).is_ok()));
    }
    groups
}

fn atomic_entries(report: &ModuleReport, groups: &[AtomicGroup], gpu: &str) -> Vec<AtomicEntry> {
    let entry =
        |it: &Atomic| AtomicEntry { line: it.at.line, outcome: it.verdict(gpu).outcome, page: 0 };
    let mut entries: Vec<_> =
        report.atomics.iter().filter(|it| !it.kind.is_minor()).map(entry).collect();
    for (index, group) in groups.iter().enumerate() {
        for line in &group.lines {
            if let Ok(at) = entries.binary_search_by_key(line, |entry| entry.line) {
                entries[at].page = index / ATOMICS_PER_PAGE;
            }
        }
    }
    entries
}

impl KernelEntry {
    fn new(kernel: &Kernel, gpu: usize) -> Self {
        Self {
            name: kernel.name.symbol.clone(),
            display_name: kernel.name.display.clone(),
            line: kernel.at.line,
            last_line: kernel.last_line,
            bytes: kernel.usages[gpu].total_bytes,
            fits: kernel.usages[gpu].fits,
        }
    }
}
