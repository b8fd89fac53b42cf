//! Reads files on all cores, and shows the progress.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::disk::OnDisk;
use super::paths::{self, Entry};
use crate::cli::{Failure, Streams};
use ldscope_builds as input;
use ldscope_builds::{File, Found};

/// A path that was named and cannot be opened is a failure. All else is a problem of its file.
pub fn read_files(paths: &[PathBuf], io: &mut Streams) -> Result<Vec<File>, Failure> {
    let entries = paths::expand(paths, io.stdin)?;
    let progress = progress_bar("Reading", entries.len());
    let read = |entry| match entry {
        Entry::Read(file) => file,
        Entry::OnDisk(path, found) => read_from_disk(&path, found, &progress),
    };
    Ok(on_all_cores(entries, read, &progress))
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

fn read_from_disk(path: &Path, found: Found, progress: &ProgressBar) -> File {
    let name = path.display().to_string();
    let bytes = match OnDisk::open(path) {
        Ok(bytes) => bytes,
        Err(error) => return File::unreadable(name, error.into()),
    };
    input::read_with(&name, &bytes, found, |parts| {
        progress.inc_length(parts.len() as u64);
        on_all_cores(parts.to_vec(), |part| part.read(), progress)
    })
}

/// It is drawn only if standard error is a terminal, and cleared when it is dropped.
pub fn progress_bar(doing: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}");
    ProgressBar::new(steps as u64)
        .with_style(style.expect("the template is valid"))
        .with_message(doing)
}
