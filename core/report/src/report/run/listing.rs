//! Names a kernel's machine instructions, and lists them.
//!
//! A code object has no lines, so it gets a listing: the kernel's instructions, then its callees'.

use ldscope_builds::code::{Code, Locator};
use ldscope_exec::findings::VariantFindings;
use ldscope_exec::frame::Owner;
use ldscope_exec::machine::{Runnable, address_of};
use ldscope_sim::SiteId;
use ldscope_sim::observe::waits::Awaited;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::model::RunReport;
use super::names::{CodeNames, Spot};
use crate::report::debug_loc::users_lines;
use crate::report::origins::Origins;

/// No branch leads to these.
const DEBUG_LABELS: [&str; 2] = [".Ltmp", ".Lfunc_"];

/// The instructions of a kernel and of its callees.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CodeListing {
    pub rows: Vec<CodeRow>,
    pub origins: Origins,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CodeRow {
    /// As a run's report counts it. A label has none.
    pub line: Option<u32>,
    pub text: String,
}

/// The lines of the operations that a wait ends, and of those on its counters that it lets stay in
/// flight. In a loop, a line may be among both.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaitNote {
    pub line: u32,
    pub ended: Vec<u32>,
    pub left: Vec<u32>,
}

impl CodeListing {
    pub fn of(code: &Code, symbol: &str) -> Option<Self> {
        let kernel = code.module.kernels.iter().find(|it| it.metadata.name == symbol)?;
        let names = MachineNames::new(Runnable::of(code, kernel)?);
        let mut listing = Self::default();
        // Assembly has no line for the padding after a function.
        let is_written =
            |&address: &u64| !code.program.is_text() || code.program.written_at(address).is_some();
        for address in code.instructions(names.runnable.entry).into_iter().filter(is_written) {
            listing.rows.extend(names.rows_at(address));
            let (source, in_header) = users_lines(names.locator.at(address));
            listing.origins.add(names.line_at(address), source.iter().chain(&in_header));
        }
        Some(listing)
    }
}

pub(super) struct MachineNames<'a> {
    runnable: Runnable<'a>,
    locator: Locator<'a>,
    /// For a code object: the addresses in its listing, and the line of each.
    listed: Vec<u64>,
    lines: FxHashMap<u64, u32>,
}

impl<'a> MachineNames<'a> {
    pub fn new(runnable: Runnable<'a>) -> Self {
        let code = runnable.code;
        let listed =
            if code.program.is_text() { Vec::new() } else { code.instructions(runnable.entry) };
        Self {
            runnable,
            locator: code.sources.locator(),
            lines: listed.iter().copied().zip(1..).collect(),
            listed,
        }
    }

    fn line_at(&self, address: u64) -> u32 {
        // What is reached only through a pointer lies past the end of the listing.
        let listed = || self.lines.get(&address).copied().unwrap_or(self.listed.len() as u32 + 1);
        self.runnable.code.program.written_at(address).map_or_else(listed, |it| it.0)
    }

    /// Assembly names a branch's target by its label, and a code object by its address.
    fn rows_at(&self, address: u64) -> impl Iterator<Item = CodeRow> {
        let code = self.runnable.code;
        let symbols = &code.program.symbols;
        let later = &symbols[symbols.partition_point(|it| it.address < address)..];
        let labels = later.iter().take_while(move |it| it.address == address);
        let labels =
            labels.filter(|it| !DEBUG_LABELS.iter().any(|start| it.name.starts_with(start)));
        let labels = labels.map(|it| CodeRow { line: None, text: format!("{}:", it.name) });
        let instruction = code.program.instruction(code.set_at(address), address).ok();
        let target =
            instruction.and_then(|it| it.target(address)).filter(|_| !code.program.is_text());
        let text =
            self.text_at(address) + &target.map(|it| format!(" ; to {it:x}")).unwrap_or_default();
        labels.chain([CodeRow { line: Some(self.line_at(address)), text }])
    }

    fn text_at(&self, address: u64) -> String {
        let code = self.runnable.code;
        match code.program.written_at(address) {
            Some((_, text)) => text.split_whitespace().collect::<Vec<_>>().join(" "),
            None => match code.program.instruction(code.set_at(address), address) {
                Ok(instruction) => format!("{address:x}: {instruction}"),
                Err(_) => format!("{address:x}: ?"),
            },
        }
    }

    pub fn listing(&self, report: &RunReport) -> String {
        let mut lines = vec![String::new(); self.listed.len()];
        for line in report.diagnostics.iter().filter_map(|it| (it.line? as usize).checked_sub(1)) {
            if let Some(&address) = self.listed.get(line) {
                lines[line] = self.text_at(address);
            }
        }
        lines.join("\n")
    }
}

impl CodeNames for MachineNames<'_> {
    fn kernel(&self) -> String {
        self.runnable.kernel.metadata.name.clone()
    }

    fn spot(&self, site: Option<SiteId>) -> Spot {
        let address = site.map_or(self.runnable.entry, address_of);
        let (source, in_header) = users_lines(self.locator.at(address));
        Spot { line: self.line_at(address), column: 1, source, in_header }
    }

    fn instruction(&self, site: SiteId) -> Option<String> {
        Some(self.text_at(address_of(site)))
    }

    fn waits(&self, run: &VariantFindings) -> Vec<WaitNote> {
        let line = |site| self.line_at(address_of(site));
        let note = |(site, Awaited { ended, left })| {
            let [ended, left] = [ended, left].map(|it| it.into_iter().map(line).collect());
            WaitNote { line: line(site), ended, left }
        };
        run.waits().into_iter().map(note).collect()
    }

    fn variable(&self, owner: Owner) -> Option<(String, u32)> {
        (owner == Owner::LaunchTime).then(|| ("launch-time LDS".into(), self.spot(None).line))
    }
}
