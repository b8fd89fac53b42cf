//! Reads a text whole: IR, assembly, a bundle of either, a log or JSON.

use super::assembly::{self, Stop};
use super::bytes::{Window, within_limit};
use super::form::{Form, Found, decode, has_extension};
use super::memory::{Held, with_room};
use super::module::target_in;
use super::{CompiledKernel, Content, File, Problem, bundle, json, processor, remarks};
use ldscope_base::limits::MAX_IR_BYTES;

/// In a comment that starts a line, and followed by the entry's ID.
pub const BUNDLE_START: &str = "__CLANG_OFFLOAD_BUNDLE____START__";

/// Reading a text takes about this many times its size.
const COPIES: u64 = 4;

pub struct Input<'a> {
    pub name: &'a str,
    pub form: Form,
    pub found: Found,
    pub targets: &'a [String],
    pub held: &'a Held,
}

pub fn read(input: &Input, window: Window) -> Result<Vec<File>, Problem> {
    let size = within_limit(window.size(), MAX_IR_BYTES)?;
    with_room(COPIES * size as u64, || input.files(&decode(&window.head(size)?)))
}

impl Input<'_> {
    fn files(&self, text: &str) -> Result<Vec<File>, Problem> {
        let is_named = self.found == Found::ByName;
        let entries = bundle_entries(text);
        let has_ir = entries.iter().any(|entry| entry.is_ir);
        Ok(match self.form {
            Form::Json => vec![self.file(json::read(self.name, text, self.found)?)],
            _ if has_ir && entries.len() > 1 => self.modules(entries)?,
            _ if has_ir || self.form == Form::Ir => vec![self.ir(text.to_owned())?],
            _ if !entries.is_empty() => vec![self.assembly(entries.iter().map(|it| it.text))?],
            _ if assembly::is_assembly(text) => vec![self.assembly([text].into_iter())?],
            _ if !is_named => Vec::new(),
            _ if assembly::is_listing(text) => {
                let message = "it is a listing, which lacks the kernels' arguments and constants; \
                               give the code object that it was made from";
                return Err(Problem::broken(message));
            }
            _ if has_extension(self.name, &["s", "asm"]) && assembly::may_be_assembly(text) => {
                let file = self.assembly([text].into_iter())?;
                if file.content == Content::Nothing && file.problem.is_none() {
                    let message = "it has no `.amdhsa_kernel` block, which holds the figures; give \
                                   the whole source, or the code object";
                    return Err(Problem::broken(message));
                }
                vec![file]
            }
            _ if remarks::is_log(text) => {
                vec![self.kernels(remarks::kernels(text, self.targets)?)?]
            }
            _ => vec![self.ir(text.to_owned())?],
        })
    }

    fn file(&self, content: Content) -> File {
        File { name: self.name.to_owned(), content, problem: None }
    }

    fn ir(&self, text: String) -> Result<File, Problem> {
        self.held.add(within_limit(text.len() as u64, MAX_IR_BYTES)?)?;
        Ok(self.file(Content::Ir(text)))
    }

    fn kernels(&self, kernels: Vec<CompiledKernel>) -> Result<File, Problem> {
        self.held.add_kernels(&kernels)?;
        Ok(self.file(if kernels.is_empty() { Content::Nothing } else { Content::Kernels(kernels) }))
    }

    /// A file for each GPU's module, or only for the chosen GPUs' if it has any. Lines keep their numbers.
    fn modules(&self, mut entries: Vec<Entry>) -> Result<Vec<File>, Problem> {
        let is_chosen = |entry: &Entry| {
            self.targets.iter().any(|chosen| processor(chosen) == processor(entry.target))
        };
        if entries.iter().any(is_chosen) {
            entries.retain(is_chosen);
        }
        let module = |entry: &Entry| {
            let mut file = self.ir("\n".repeat(entry.lines_before) + entry.text)?;
            if entries.len() > 1 {
                file.name = format!("{}.{}.ll", self.name, entry.target);
            }
            Ok(file)
        };
        entries.iter().map(module).collect()
    }

    fn assembly<'t>(&self, texts: impl Iterator<Item = &'t str>) -> Result<File, Problem> {
        let mut kernels = Vec::new();
        for text in texts {
            let (content, message) = match assembly::kernels(text, self.targets) {
                Ok(mut more) => {
                    kernels.append(&mut more);
                    continue;
                }
                Err(Stop::Refused(problem)) => return Err(problem),
                Err(Stop::NotFor(problem)) => (Content::Uncompiled, problem.message),
                Err(Stop::NeedsAssembler(why)) => {
                    let target = assembly::written_target(text);
                    let needs_preprocessor = assembly::needs_preprocessor(text);
                    let message =
                        format!("{why}, so it needs an assembler; give the assembled file");
                    (Content::Unassembled { target, needs_preprocessor }, message)
                }
            };
            let problem =
                if self.found == Found::ByName { Problem::broken } else { Problem::unread };
            return Ok(File { problem: Some(problem(message)), ..self.file(content) });
        }
        self.kernels(kernels)
    }
}

/// One GPU's part of a bundle of text.
struct Entry<'a> {
    target: &'a str,
    is_ir: bool,
    lines_before: usize,
    text: &'a str,
}

fn bundle_entries(text: &str) -> Vec<Entry<'_>> {
    let marks = memchr::memmem::find_iter(text.as_bytes(), BUNDLE_START);
    let starts_line = |&start: &usize| {
        let (before, comment) = text.as_bytes().split_at(start);
        matches!(comment, [b';' | b'#', b' ', ..]) && matches!(before, [] | [.., b'\n'])
    };
    let starts: Vec<_> = marks.filter_map(|at| at.checked_sub(2)).filter(starts_line).collect();
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let (mut entries, mut lines_before, mut counted) = (Vec::new(), 0, 0);
    for (&start, end) in starts.iter().zip(ends) {
        lines_before += text[counted..start].matches('\n').count();
        counted = start;
        let part = &text[start..end];
        let id = part.lines().next().unwrap_or_default().trim_end();
        if bundle::is_for_gpu(id.as_bytes()) {
            let target = target_in(id).unwrap_or_default();
            entries.push(Entry { target, is_ir: part.starts_with(';'), lines_before, text: part });
        }
    }
    entries
}
