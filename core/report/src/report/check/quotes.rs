//! Puts a build's diagnostics on the user's own lines.

use ldscope_builds::{Build, Window};
use rustc_hash::FxHashMap;

use super::Host;
use super::model::{Finding, Line};
use crate::report::model::{Diagnostic, Related, SourceLocation};
use ldscope_base::limits::MAX_INPUT_BYTES;

/// Only so much of a line is kept, since one can hold megabytes.
const QUOTED_BYTES: usize = 1024;

pub struct Quotes<'a> {
    build: &'a Build,
    /// For each source file, the folder that its name counts from.
    folders: FxHashMap<String, String>,
    host: &'a dyn Host,
    sources: FxHashMap<String, Text>,
    inputs: FxHashMap<String, Text>,
}

struct Text {
    name: String,
    lines: Vec<String>,
}

impl Text {
    fn new(name: String, text: Option<&str>) -> Self {
        let lines = text.unwrap_or_default().trim_start_matches('\u{feff}').lines();
        let cut = |line: &str| line[..line.floor_char_boundary(QUOTED_BYTES)].trim_end().to_owned();
        Self { name, lines: lines.map(cut).collect() }
    }

    fn line(&self, number: u32, is_source: bool) -> Line {
        let text = self.lines.get((number as usize).wrapping_sub(1)).filter(|it| !it.is_empty());
        Line { file: self.name.clone(), number, text: text.cloned(), is_source }
    }
}

impl<'a> Quotes<'a> {
    pub fn new(build: &'a Build, folders: FxHashMap<String, String>, host: &'a dyn Host) -> Self {
        Self { build, folders, host, sources: FxHashMap::default(), inputs: FxHashMap::default() }
    }

    pub fn run_command(&self, flags: &[String]) -> Option<String> {
        self.host.run_command(self.build, flags)
    }

    pub fn finding(&mut self, diagnostic: Diagnostic) -> Finding {
        let file = diagnostic.file.as_deref();
        let at = self.line(&diagnostic.source, file, diagnostic.line);
        // Beside the user's source, a line of IR or assembly is noise.
        let is_shown = |it: &Related| it.source.is_some() || diagnostic.source.is_none();
        let line =
            |it: &Related| self.line(&it.source, file.filter(|_| is_shown(it)), Some(it.line));
        let related = diagnostic.related.iter().map(line).collect();
        Finding { diagnostic, at, related, kernels: Vec::new(), repeat: None }
    }

    fn line(
        &mut self,
        source: &Option<SourceLocation>,
        file: Option<&str>,
        number: Option<u32>,
    ) -> Option<Line> {
        if let Some(SourceLocation { file, line }) = source {
            let text = self.sources.entry(file.clone()).or_insert_with(|| {
                let (name, text) = self.host.source(self.folders.get(file).map(|it| &**it), file);
                Text::new(name, text.as_deref())
            });
            return Some(text.line(*line, true));
        }
        let (file, number) = (file?, number?);
        let text = self.inputs.entry(file.to_owned()).or_insert_with(|| match &self.build.ir {
            Some(ir) if ir.name == file => Text::new(file.to_owned(), Some(&ir.text)),
            _ => Text::new(file.to_owned(), assembly(self.host, file).as_deref()),
        });
        Some(text.line(number, false))
    }
}

fn assembly(host: &dyn Host, file: &str) -> Option<String> {
    let bytes = host.open(file)?;
    let window = Window::new(&*bytes);
    if ldscope_builds::containers::is_container(&window.head(64).ok()?) {
        return None;
    }
    Some(String::from_utf8_lossy(&window.head(MAX_INPUT_BYTES).ok()?).into_owned())
}
