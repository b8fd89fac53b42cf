//! The result of a check.

use ldscope_report::report::check::model as found;
use serde::{Deserialize, Serialize};

use super::{Diagnostic, Severity, SourceLocation};
use crate::Coverage;

/// What to fix in some kernels, and how much of each ran.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CheckReport {
    /// Whether every file was read, and every kernel ran to its end.
    pub complete: bool,
    /// Each on one GPU.
    pub kernels: Vec<CheckedKernel>,
    /// What to fix, the worst first.
    pub diagnostics: Vec<Finding>,
    /// How many more findings a comment or a baseline allows.
    pub allowed: usize,
}

/// One kernel on one GPU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CheckedKernel {
    /// Its symbol.
    pub name: String,
    /// Its name in the source language.
    pub display_name: String,
    /// The processor.
    pub gpu: String,
    /// A short name for the files that hold it.
    pub build: String,
    /// Whether it ran to its end.
    pub complete: bool,
    /// Where and why it did not.
    pub stop: Option<Finding>,
    /// How much of it ran.
    pub coverage: Coverage,
    /// The cycles that the LDS banks were busy.
    pub lds_cycles: u64,
    /// Those of them that conflicts add.
    pub conflict_cycles: u64,
}

/// One thing to fix, however many kernels have it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// As the first of its kernels has it. In JSON its fields are the finding's own.
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
    /// The text of its line.
    pub text: Option<String>,
    /// Positions in [`CheckReport::kernels`].
    pub kernels: Vec<usize>,
    /// The `ldscope run` command that shows it again.
    pub repeat: Option<String>,
}

impl CheckReport {
    /// Whether any finding is an error.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|it| it.diagnostic.severity == Severity::Error)
    }
}

impl From<&found::Check> for CheckReport {
    fn from(check: &found::Check) -> Self {
        Self {
            complete: check.is_complete(),
            kernels: super::converted(&check.kernels),
            diagnostics: super::converted(check.findings()),
            allowed: check.allowed,
        }
    }
}

impl From<&found::CheckedKernel> for CheckedKernel {
    fn from(kernel: &found::CheckedKernel) -> Self {
        Self {
            name: kernel.name.clone(),
            display_name: kernel.display_name.clone(),
            gpu: kernel.gpu.to_owned(),
            build: kernel.build.clone(),
            complete: kernel.outcome.complete,
            stop: kernel.stop.as_deref().map(Finding::from),
            coverage: kernel.outcome.coverage,
            lds_cycles: kernel.outcome.lds_cycles,
            conflict_cycles: kernel.outcome.conflict_cycles,
        }
    }
}

impl From<&found::Finding> for Finding {
    fn from(finding: &found::Finding) -> Self {
        // Debug information counts a path from the compile's folder, and a reader from their own.
        let rename = |source: &mut Option<SourceLocation>, line: &Option<found::Line>| {
            if let (Some(source), Some(line)) = (source, line) {
                source.file.clone_from(&line.file);
            }
        };
        let mut diagnostic = finding.diagnostic.clone();
        rename(&mut diagnostic.source, &finding.at);
        for (related, line) in diagnostic.related.iter_mut().zip(&finding.related) {
            rename(&mut related.source, line);
        }
        let text = finding.at.as_ref().and_then(|line| line.text.clone());
        Self { diagnostic, text, kernels: finding.kernels.clone(), repeat: finding.repeat.clone() }
    }
}
