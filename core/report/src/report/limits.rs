//! How long a report's lists may grow. A list that is cut says so.

use crate::report::model::BuildsReport;
use crate::report::model::Diagnostic;
use ldscope_base::words::number;

/// Calls in one path: the first ones and the last.
pub const MAX_PATH_STEPS: u32 = 8;

/// Regions in one byte map.
pub const MAX_REGIONS: usize = 256;

/// Private arrays of one kernel.
pub const MAX_PRIVATE_ARRAYS: usize = 64;

/// Diagnostics with one code.
pub const MAX_DIAGNOSTICS_PER_CODE: usize = 50;

/// Work on all of a module's byte maps, which grows with kernels times functions and variables.
pub const MAX_MAP_STEPS: u64 = 1 << 24;

/// Orders the diagnostics and keeps the first of each code. It comes last, since a kernel that is
/// chosen afterwards would have lost its errors.
pub fn cut(diagnostics: &mut Vec<Diagnostic>) {
    let mut all = std::mem::take(diagnostics);
    all.sort_by_key(|found| (found.severity, found.code, found.line));
    for alike in all.chunk_by_mut(|a, b| (a.severity, a.code) == (b.severity, b.code)) {
        let (shown, cut) = alike.split_at_mut(alike.len().min(MAX_DIAGNOSTICS_PER_CODE));
        if let (Some(last), false) = (shown.last_mut(), cut.is_empty()) {
            let more = number(cut.len() as u64);
            last.help.push(format!("{more} more with this code are not listed."));
        }
        diagnostics.extend_from_slice(shown);
    }
    diagnostics.sort_by_key(|found| (found.severity, found.line));
}

impl BuildsReport {
    pub fn cut_diagnostics(&mut self) {
        cut(&mut self.list.diagnostics);
        for (_, module) in self.modules.iter_mut() {
            cut(&mut module.diagnostics);
        }
    }
}
