//! Reads the input and writes the output, for every command.

use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use super::Failure;
use crate::limits::MAX_INPUT_BYTES;
use crate::render::text::Excerpts;
use crate::report::model::Diagnostic;
use crate::source::Source;

pub struct Streams<'a> {
    pub stdin: &'a mut dyn Read,
    pub stdout: &'a mut dyn Write,
    pub stderr: &'a mut dyn Write,
}

pub struct Input {
    /// How messages name it.
    pub name: String,
    pub text: Cow<'static, str>,
}

impl Failure {
    /// The input is refused.
    pub fn refusal(name: &str, source: &Source, diagnostic: &Diagnostic) -> Self {
        Self { status: 1, message: Excerpts::new(name, source.text()).diagnostic(diagnostic) }
    }
}

impl Streams<'_> {
    /// Reads a file, or standard input for `-`, as UTF-8 or as its byte-order mark says.
    pub fn read(&mut self, path: &Path) -> Result<Input, Failure> {
        let mut bytes = Vec::new();
        // Enough for the parser to see that an endless stream is too long, even in UTF-16.
        let most = 2 * MAX_INPUT_BYTES as u64 + 4;
        let (name, outcome) = match path == "-" {
            true => ("<stdin>".to_owned(), self.stdin.take(most).read_to_end(&mut bytes)),
            false => (path.display().to_string(), read_file(path, most, &mut bytes)),
        };
        outcome.map_err(|error| Failure::error(format!("cannot read {name}: {error}")))?;
        // The input lasts as long as the process, and borrowing it saves a copy.
        let text = encoding_rs::UTF_8.decode(bytes.leak()).0;
        Ok(Input { name, text })
    }

    /// If standard error is closed, the exit status is all that can be said.
    pub fn warn(&mut self, message: &str) {
        let _ = self.stderr.write_all(message.as_bytes());
    }

    /// Writes to a file, or to standard output for `-` or no path. A reader that has closed the
    /// pipe has all it wants, so that is no failure.
    pub fn write(&mut self, path: Option<&Path>, bytes: &[u8]) -> Result<(), Failure> {
        let (name, outcome) = match path.filter(|&path| path != "-") {
            Some(path) => (path, write_file(path, bytes)),
            None => {
                let written = self.stdout.write_all(bytes).and_then(|()| self.stdout.flush());
                (Path::new("the output"), written)
            }
        };
        match outcome {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Failure::error(format!("cannot write {}: {error}", name.display())))
            }
            _ => Ok(()),
        }
    }
}

fn read_file(path: &Path, most: u64, bytes: &mut Vec<u8>) -> io::Result<usize> {
    let file = File::open(path)?;
    bytes.try_reserve_exact(file.metadata()?.len().min(most) as usize)?;
    file.take(most).read_to_end(bytes)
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
