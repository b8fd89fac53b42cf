//! All the wording about LDS, occupancy and errors.

pub mod asan;
pub mod capacity;
pub mod errors;
pub mod functions;
pub mod globals;
pub mod kernel;
pub mod occupancy;
pub mod promotion;
pub mod stack;
pub mod trace;
pub mod variables;

use super::model::{Code, Diagnostic, Related, Severity};

impl Diagnostic {
    pub(crate) fn new(code: Code, severity: Severity, message: impl Into<String>) -> Self {
        Self {
            code,
            severity,
            line: None,
            column: None,
            source: None,
            message: message.into(),
            help: Vec::new(),
            related: Vec::new(),
            kernel: None,
            gpus: Vec::new(),
        }
    }

    pub(crate) fn error(code: Code, message: impl Into<String>) -> Self {
        Self::new(code, Severity::Error, message)
    }

    pub(crate) fn warning(code: Code, message: impl Into<String>) -> Self {
        Self::new(code, Severity::Warning, message)
    }

    pub(crate) fn note(code: Code, message: impl Into<String>) -> Self {
        Self::new(code, Severity::Note, message)
    }

    pub(crate) fn at(mut self, (line, column): (u32, u32)) -> Self {
        (self.line, self.column) = (Some(line), Some(column));
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help.push(help.into());
        self
    }

    pub(crate) fn related(mut self, line: u32, message: impl Into<String>) -> Self {
        let message = message.into();
        self.related.push(Related { line, message });
        self
    }

    pub(crate) fn on_gpus(mut self, gpus: &[&str]) -> Self {
        self.gpus = gpus.iter().map(|&gpu| gpu.to_owned()).collect();
        self
    }
}
