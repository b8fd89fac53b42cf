//! The part of a report that answers a query.

use ldscope::{AtomicOutcome, Diagnostic};
use ldscope_gpu::Target;
use ldscope_llc::pipeline::{Release, Stage};
use ldscope_report::present::atomics::AtomicGroup;
use ldscope_report::report::model::{
    AtomicCounts, Kernel, Premises, PrivateArray, Trace, Usage, Variable,
};
use ldscope_report::report::usage::GpuCurve;
use serde::{Deserialize, Serialize};

use crate::document::Fields;

/// How many groups of atomics an answer explains at a time.
pub const ATOMICS_PER_PAGE: usize = 40;

/// The part of a report that is on the screen, with an index to the rest.
#[derive(Debug, Serialize, Deserialize)]
pub struct Answer {
    pub form: Form,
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

/// What the document's text is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Form {
    Ir,
    /// There is none, and the kernel is known from its compiled code.
    Absent,
    Assembly {
        names_gpu: bool,
    },
    /// A compiler's remarks on each kernel's resources.
    Log {
        names_gpu: bool,
    },
}

impl Form {
    /// Whether the user may choose the GPU.
    pub fn leaves_gpu_open(self) -> bool {
        matches!(
            self,
            Self::Ir | Self::Assembly { names_gpu: false } | Self::Log { names_gpu: false }
        )
    }

    pub fn is_assembly(self) -> bool {
        matches!(self, Self::Assembly { .. })
    }
}

/// What is in view.
#[derive(Debug, Serialize, Deserialize)]
pub enum Subject {
    Kernel(Box<Kernel>),
    /// A kernel that has no IR.
    Code(Box<Usage>),
    /// A module that has no kernel, with the counts of its atomics.
    Functions(AtomicCounts),
}

impl Answer {
    /// The name of the kernel in view in its source language.
    pub fn title(&self) -> Option<&str> {
        self.entry().map(|kernel| &*kernel.display_name)
    }

    /// That of the kernel in view.
    pub fn entry(&self) -> Option<&KernelEntry> {
        self.kernels.iter().find(|kernel| Some(&*kernel.name) == self.symbol())
    }

    pub fn symbol(&self) -> Option<&str> {
        self.usage().map(|usage| &*usage.name)
    }

    pub fn is_code_only(&self) -> bool {
        matches!(self.subject, Subject::Code(..))
    }

    /// Whether the kernel in view has compiled code whose instructions could be read.
    pub fn has_instructions(&self) -> bool {
        self.usage().and_then(|usage| usage.compiled.as_ref()?.instructions).is_some()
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
            let mut others =
                self.kernels.iter().filter(|it| self.symbol().is_some_and(|own| own != it.name));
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

    /// A name of the GPU in view that tells it from another chip of the same processor.
    pub fn chip(&self) -> &'static str {
        self.targets[self.in_view].gpu.exact_name()
    }

    pub fn kernel(&self) -> Option<&Kernel> {
        self.subject.kernel()
    }

    /// The kernel in view on each GPU.
    pub fn usages(&self) -> &[Usage] {
        match &self.subject {
            Subject::Kernel(kernel) => &kernel.usages,
            Subject::Code(usage) => std::slice::from_ref(usage),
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
    pub fn kernel(&self) -> Option<&Kernel> {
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
    /// That of its compiled code, if it has any.
    pub target: Option<String>,
}

/// An atomic, on the GPU in view.
#[derive(Debug, Serialize, Deserialize)]
pub struct AtomicEntry {
    pub line: u32,
    pub outcome: AtomicOutcome,
    /// The page that lists it; 0 if the kernel in view does not reach it.
    pub page: usize,
}

/// One operation on one type, in the atomics matrix.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct MatrixRow {
    pub title: String,
    /// The module that its cells open as.
    pub ir: String,
    pub cells: Vec<MatrixCell>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct MatrixCell {
    pub gpu: String,
    pub outcome: AtomicOutcome,
    pub instructions: String,
    pub reason: String,
}
