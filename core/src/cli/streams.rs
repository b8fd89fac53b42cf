//! Reads the input and writes the output, for every command.

use std::borrow::Cow;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Read, Write};
use std::path::Path;

use super::Failure;
use super::builds::OnDisk;
use super::flags::Format;
use ldscope_base::limits::MAX_INPUT_BYTES;
use ldscope_base::words::{escape, is_invisible};
use ldscope_builds::{Bytes, IrFile};
use ldscope_ir::source::Source;
use ldscope_report::present::document::Outline;
use ldscope_report::render::markdown;
use ldscope_report::render::text::{self, Excerpts};
use ldscope_report::report::model::Diagnostic;

pub struct Streams<'a> {
    pub stdin: &'a mut dyn Read,
    pub stdout: &'a mut dyn Write,
    pub stderr: &'a mut dyn Write,
    /// The columns that a table may take.
    pub width: usize,
    /// Whether the process ends with the command, which frees memory faster than destructors do.
    pub ends_process: bool,
}

impl<'a> Streams<'a> {
    /// For a command that has no terminal, in a process that goes on.
    pub fn detached(
        stdin: &'a mut dyn Read,
        stdout: &'a mut dyn Write,
        stderr: &'a mut dyn Write,
    ) -> Self {
        Self { stdin, stdout, stderr, width: text::USUAL_TABLE_WIDTH, ends_process: false }
    }
}

pub struct Input {
    /// How messages name it.
    pub name: String,
    pub text: Cow<'static, str>,
}

impl Failure {
    pub fn cannot(verb: &str, file: impl Display, why: impl Display) -> Self {
        Self::error(format!("cannot {verb} {}: {why}", escape(&file.to_string(), is_invisible)))
    }

    /// The input is refused.
    pub fn refusal(name: &str, source: &Source, diagnostic: &Diagnostic) -> Self {
        Self { status: 1, message: Excerpts::new(name, source.text()).diagnostic(diagnostic) }
    }
}

impl Streams<'_> {
    /// Reads a file, or standard input for `-`, as UTF-8 or as its byte-order mark says.
    pub fn read(&mut self, path: &Path) -> Result<Input, Failure> {
        let (name, bytes) = match path == "-" {
            true => ("<stdin>".to_owned(), read_within_limit(self.stdin, 0)),
            false => (path.display().to_string(), read_file(path)),
        };
        let bytes = bytes.map_err(|error| Failure::cannot("read", &name, error))?;
        if let Some(why) = ldscope_builds::why_not_text(&bytes) {
            return Err(Failure::cannot("read", &name, why));
        }
        // The input lasts as long as the process, and borrowing it saves a copy.
        let text = encoding_rs::UTF_8.decode(bytes.leak()).0;
        Ok(Input { name, text })
    }

    /// A file's name, and its bytes to be read on demand. `-` is standard input.
    pub fn open(&mut self, path: &Path) -> Result<(String, Box<dyn Bytes>), Failure> {
        let name = if path == "-" { "<stdin>".to_owned() } else { path.display().to_string() };
        let bytes: io::Result<Box<dyn Bytes>> = match path {
            _ if path == "-" => read_within_limit(self.stdin, 0).map(|it| Box::new(it) as _),
            _ if path.is_file() => {
                File::open(path).and_then(OnDisk::new).map(|it| Box::new(it) as _)
            }
            _ => read_file(path).map(|it| Box::new(it) as _),
        };
        bytes.map_err(|error| Failure::cannot("read", &name, error)).map(|it| (name, it))
    }

    /// If standard error is closed, the exit status is all that can be said.
    pub fn warn(&mut self, message: &str) {
        let _ = self.stderr.write_all(message.as_bytes());
    }

    pub fn print(&mut self, text: &str) -> Result<(), Failure> {
        self.print_with(|out| out.write_all(text.as_bytes()))
    }

    /// `json` is given the findings to keep, as they are large. Diagnostics quote `modules`.
    pub fn print_as<T, Json: serde::Serialize>(
        &mut self,
        format: Format,
        findings: T,
        json: impl FnOnce(T) -> Json,
        outline: impl FnOnce(&T) -> Outline,
        modules: &[IrFile],
    ) -> Result<(), Failure> {
        let written = match format {
            Format::Text => text::outline(&outline(&findings), modules, self.width),
            Format::Markdown => markdown::outline(outline(&findings)),
            Format::Json => {
                let json = json(findings);
                return self.print_json(&json).map(|()| self.discard(json));
            }
        };
        self.discard(findings);
        self.print(&written)
    }

    fn discard<T>(&self, large: T) {
        if self.ends_process {
            std::mem::forget(large);
        }
    }

    /// The JSON is several times the size of the module, so it is never held whole.
    pub fn print_json(&mut self, report: &impl serde::Serialize) -> Result<(), Failure> {
        self.print_with(|out| {
            serde_json::to_writer_pretty(&mut *out, report)?;
            out.write_all(b"\n")
        })
    }

    pub fn print_with(
        &mut self,
        write: impl FnOnce(&mut BufWriter<&mut dyn Write>) -> io::Result<()>,
    ) -> Result<(), Failure> {
        let mut out = BufWriter::with_capacity(1 << 16, &mut *self.stdout as &mut dyn Write);
        check_written("the output", write(&mut out).and_then(|()| out.flush()))
    }

    pub fn write_file(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Failure> {
        check_written(path.display(), write_file(path, bytes))
    }

    /// Writes to a file, or to standard output for `-` or no path.
    pub fn write(&mut self, path: Option<&Path>, text: &str) -> Result<(), Failure> {
        match path.filter(|&path| path != "-") {
            Some(path) => self.write_file(path, text.as_bytes()),
            None => self.print(text),
        }
    }
}

/// A reader that has closed the pipe has all it wants, so that is no failure.
fn check_written(name: impl Display, outcome: io::Result<()>) -> Result<(), Failure> {
    match outcome {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::cannot("write", name, error))
        }
        _ => Ok(()),
    }
}

pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    let mut file = File::open(path)?;
    let size = file.metadata()?.len();
    read_within_limit(&mut file, size)
}

/// `size` is what is known beforehand. A pipe or a device says 0, and may never end.
pub fn read_within_limit(input: &mut dyn Read, size: u64) -> io::Result<Vec<u8>> {
    let (mut bytes, most) = (Vec::new(), MAX_INPUT_BYTES as u64);
    if size <= most {
        bytes.try_reserve_exact(size as usize)?;
        input.take(most).read_to_end(&mut bytes)?;
        if bytes.len() < MAX_INPUT_BYTES || input.read(&mut [0])? == 0 {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!("it is larger than the limit of {} MiB", most >> 20)))
}

/// An existing file is replaced only once its successor is whole. Devices are written in place.
fn write_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if !path.is_file() {
        return fs::write(path, bytes);
    }
    let path = path.canonicalize()?;
    // Renaming would get around a read-only file, so ask for write access first.
    let permissions = File::options().write(true).open(&path)?.metadata()?.permissions();
    let mut successor = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    successor.write_all(bytes)?;
    successor.as_file().set_permissions(permissions)?;
    successor.persist(&path)?;
    Ok(())
}
