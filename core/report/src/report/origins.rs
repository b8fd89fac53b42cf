//! Which lines of the user's source the lines of IR or of machine code come from.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::analysis::Analysis;
use super::debug_loc::{debug_location, location_in_header};
use super::model::SourceLocation;
use super::places::Places;
use ldscope_ir::MdKind;

/// A compiler names the source within so many lines.
const HEADER_LINES: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origins {
    /// As debug information names them.
    pub files: Vec<String>,
    /// A line that was inlined from a header has two: the call, and then the header's line.
    pub links: Vec<Link>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Link {
    pub line: u32,
    /// A position among the files.
    pub file: usize,
    pub source_line: u32,
}

impl Origins {
    pub fn add<'a>(&mut self, line: u32, sources: impl IntoIterator<Item = &'a SourceLocation>) {
        for source in sources {
            let file = self.files.iter().position(|it| *it == source.file).unwrap_or_else(|| {
                self.files.push(source.file.clone());
                self.files.len() - 1
            });
            self.links.push(Link { line, file, source_line: source.line });
        }
    }
}

impl Analysis {
    /// Those of the input's globals and instructions.
    pub fn origins(&self) -> Origins {
        let module = &*self.compilation.input;
        let (places, mut origins, mut known) =
            (Places::new(module), Origins::default(), FxHashMap::default());
        // Without debug information this is all that is known.
        let header = module.source.text().lines().take(HEADER_LINES);
        let named =
            header.filter_map(|line| line.strip_prefix("source_filename = ")?.split('"').nth(1));
        origins.files.extend(named.map(str::to_owned));
        for (id, global) in module.live_globals() {
            origins.add(places.line(id), &places.source(id));
            let Some(body) = global.body() else { continue };
            for (inst, _) in body.iter() {
                let Some(node) = body.attachment(inst, MdKind::DBG) else { continue };
                let sources = known.entry(node).or_insert_with(|| {
                    [debug_location(module, node), location_in_header(module, node)]
                });
                origins.add(places.line((id, inst)), sources.iter().flatten());
            }
        }
        origins
    }
}
