//! All the wording about LDS, occupancy and errors.

pub mod capacity;
pub mod occupancy;
pub mod stack;
pub mod trace;

use super::model::{Code, Diagnostic, Related, Severity};
use crate::options::OptionError;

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

pub fn options_error(error: &OptionError) -> Diagnostic {
    Diagnostic::error(Code::InvalidOption, error.to_string())
}
