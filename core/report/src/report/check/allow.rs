//! Findings that a project lives with: by a comment on their line, or by a saved baseline.

use std::collections::BTreeMap;

use super::model::{Check, Finding, Kind};
use crate::report::model::Code;

const MARK: &str = "ldscope: allow(";

/// What stays the same about a finding while the code around it is edited.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint {
    pub code: Code,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    /// The line's words, with single spaces between them.
    Source { file: String, text: String },
    /// Lines of IR and assembly change with each build.
    Kernel(String),
}

/// How many findings of each fingerprint are allowed.
pub type Baseline = BTreeMap<Fingerprint, usize>;

impl Finding {
    pub fn fingerprint(&self) -> Fingerprint {
        let quoted = self.at.as_ref().filter(|line| line.is_source).and_then(|line| {
            let text = Vec::from_iter(line.text.as_ref()?.split_whitespace()).join(" ");
            Some(Place::Source { file: line.file.replace('\\', "/"), text })
        });
        let kernel = || Place::Kernel(self.diagnostic.kernel.clone().unwrap_or_default());
        Fingerprint { code: self.diagnostic.code, place: quoted.unwrap_or_else(kernel) }
    }

    fn has_allowing_comment(&self) -> bool {
        let texts = self.lines().filter_map(|line| line.text.as_deref());
        let lists = texts.flat_map(|text| text.split(MARK).skip(1));
        let lists = lists.filter_map(|rest| Some(rest.split_once(')')?.0));
        lists.flat_map(|list| list.split(',')).any(|it| it.trim() == self.diagnostic.code.name())
    }
}

impl Check {
    pub fn allow_by_comments(&mut self) {
        self.allow(Finding::has_allowing_comment);
    }

    pub fn allow_by_baseline(&mut self, mut baseline: Baseline) {
        self.allow(|finding| {
            let left = baseline.get_mut(&finding.fingerprint()).filter(|left| **left > 0);
            left.map(|left| *left -= 1).is_some()
        });
    }

    /// The one that allows all its findings.
    pub fn baseline(&self) -> Baseline {
        let mut baseline = Baseline::new();
        for finding in self.findings().into_iter().filter(|it| it.kind() != Kind::LeftOut) {
            *baseline.entry(finding.fingerprint()).or_default() += 1;
        }
        baseline
    }
}
