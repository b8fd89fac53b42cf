//! Reads files on all cores, and shows the progress.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::disk::{AllCores, OnDisk};
use super::paths::{Entry, Listing};
use crate::cli::{Failure, Streams};
use ldscope_builds::{Content, File, Found, Problem, Reader};

/// A path that was named and cannot be opened is a failure. All else is a problem of its file.
pub fn read_files(
    paths: &[PathBuf],
    reader: &Reader,
    io: &mut Streams,
) -> Result<Vec<File>, Failure> {
    let host = AllCores(progress_bar("Reading", 0));
    let mut listing = Listing::of(
        paths,
        |name, bytes| reader.read(name, &bytes, Found::ByName, &host),
        io.stdin,
    )?;
    let read = |entry| match entry {
        Entry::Read(files) => (None, files),
        Entry::OnDisk(path, found) => {
            let files = open(&path, found, |name, bytes| reader.read(name, bytes, found, &host));
            (Some(path), files)
        }
        Entry::Packed { archive, binary } => {
            let read = |name: &str, bytes: &OnDisk| reader.read_packed(name, bytes, &binary, &host);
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
