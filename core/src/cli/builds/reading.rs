//! Reads files on all cores, and shows the progress.

use std::cell::RefCell;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::compiler::Output;
use super::disk::{AllCores, OnDisk};
use super::paths::{Entry, Listing};
use crate::cli::{Failure, Streams};
use ldscope_builds::{Content, File, Found, Problem, Reader};

/// Enough to keep all cores busy.
const PART_BYTES: u64 = 8 << 20;

/// A path that was named and cannot be opened is a failure. All else is a problem of its file.
pub fn read_files(
    paths: &[PathBuf],
    reader: &Reader,
    io: &mut Streams,
) -> Result<Vec<File>, Failure> {
    let host = AllCores(progress_bar("Reading", 0));
    let read_pipe = |name: &str, bytes| reader.read(name, &bytes, Found::ByName, &host);
    let mut listing = Listing::of(paths, read_pipe, io.stdin)?;
    read_listed(&mut listing, reader, &host)
}

/// As [`read_files`], a few megabytes at a time. Each part comes with the bytes of any pipes.
pub fn read_in_parts(
    paths: &[PathBuf],
    gpus: &[String],
    io: &mut Streams,
    mut visit: impl FnMut(Vec<File>, &Reader, &[Output], &mut Streams) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let (host, piped) = (AllCores(ProgressBar::hidden()), RefCell::new(Vec::new()));
    let read_pipe = |name: &str, bytes| {
        let files = Reader::new(gpus).read(name, &bytes, Found::ByName, &host);
        piped.borrow_mut().push(Output { name: name.to_owned(), bytes });
        files
    };
    let mut listing = Listing::of(paths, read_pipe, io.stdin)?;
    for part in parts(std::mem::take(&mut listing.entries)) {
        listing.entries = part;
        let reader = Reader::new(gpus);
        visit(read_listed(&mut listing, &reader, &host)?, &reader, &piped.borrow(), io)?;
    }
    Ok(())
}

/// The files of one compile, whose names start alike, stay together.
fn parts(entries: Vec<Entry>) -> Vec<Vec<Entry>> {
    let mut compiles = IndexMap::<_, (u64, Vec<_>)>::new();
    for entry in entries {
        let path = if let Entry::OnDisk(path, _) = &entry { path } else { Path::new("") };
        let start = path.with_file_name(path.file_prefix().unwrap_or_default());
        let compile = compiles.entry(start).or_default();
        compile.0 += path.metadata().map_or(0, |it| it.len());
        compile.1.push(entry);
    }
    let (mut parts, mut room) = (Vec::<Vec<_>>::new(), 0_u64);
    for (size, mut entries) in compiles.into_values() {
        match parts.last_mut().filter(|_| room > 0) {
            Some(part) => part.append(&mut entries),
            None => {
                parts.push(entries);
                room = PART_BYTES;
            }
        }
        room = room.saturating_sub(size);
    }
    parts
}

fn read_listed(
    listing: &mut Listing,
    reader: &Reader,
    host: &AllCores,
) -> Result<Vec<File>, Failure> {
    let read = |entry| match entry {
        Entry::Read(files) => (None, files),
        Entry::OnDisk(path, found) => {
            let files = open(&path, found, |name, bytes| reader.read(name, bytes, found, host));
            (Some(path), files)
        }
        Entry::Packed { archive, binary } => {
            let read = |name: &str, bytes: &OnDisk| reader.read_packed(name, bytes, &binary, host);
            (None, open(&archive, Found::ByName, read))
        }
    };
    let mut all = Vec::new();
    // A file may point to others, which are read in the next round.
    while !listing.entries.is_empty() {
        let entries = std::mem::take(&mut listing.entries);
        host.0.inc_length(entries.len() as u64);
        for (path, mut files) in on_all_cores(entries, read, &host.0) {
            if let (Some(path), [File { content: Content::Elsewhere(elsewhere), problem, .. }]) =
                (path, &mut files[..])
                && listing.follow(&path, elsewhere)
            {
                *problem = None;
            }
            all.append(&mut files);
        }
    }
    reader
        .check_memory()
        .map_err(|problem| Failure::error(format!("cannot read the input: {}", problem.message)))?;
    Ok(all)
}

fn open(path: &Path, found: Found, read: impl FnOnce(&str, &OnDisk) -> Vec<File>) -> Vec<File> {
    let name = path.display().to_string();
    match std::fs::File::open(path).and_then(OnDisk::new) {
        Ok(bytes) => read(&name, &bytes),
        // A build or a cache that is at work has removed it since the folder was listed.
        Err(error) if error.kind() == ErrorKind::NotFound && found == Found::InFolder => {
            Vec::from_iter(gone(name, "it went away while the folder was being read"))
        }
        Err(error) => vec![File::unreadable(name, error.into())],
    }
}

/// Worth a word only if it may have held kernels.
pub fn gone(name: String, how: &str) -> Option<File> {
    ldscope_builds::has_build_extension(&name).then(|| File::unreadable(name, Problem::unread(how)))
}

pub fn on_all_cores<T: Send, R: Send>(
    items: Vec<T>,
    work: impl Fn(T) -> R + Sync,
    progress: &ProgressBar,
) -> Vec<R> {
    match items.len() {
        // Starting threads would take longer than one small file does.
        1 => items.into_iter().map(work).collect(),
        _ => items.into_par_iter().map(&work).inspect(|_| progress.inc(1)).collect(),
    }
}

/// It is drawn only if standard error is a terminal, and cleared when it is dropped.
pub fn progress_bar(doing: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}");
    ProgressBar::new(steps as u64)
        .with_style(style.expect("the template is valid"))
        .with_message(doing)
}
