//! From the paths on the command line to builds: folders, siblings, the compiler and progress.

mod disk;
mod paths;

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::{Failure, Streams};
use crate::input::{self, Builds, File, Found, IrFile, TritonLaunch};
use crate::report::words::code;
use paths::Entry;

/// Reads files, folders and `-`, and gathers what belongs to one compile.
pub fn load(paths: &[PathBuf], io: &mut Streams) -> Result<Builds, Failure> {
    let builds = input::group(read_files(paths, io)?);
    if builds.builds.is_empty() && builds.problems.is_empty() {
        let names: Vec<_> = paths.iter().map(|path| path.display().to_string()).collect();
        let names = names.join(", ");
        return Err(Failure::error(format!("found no IR or code for an AMD GPU in {names}")));
    }
    Ok(builds)
}

/// The IR of the one build at `path`, and how Triton launches it if it does.
pub fn load_one(path: &Path, io: &mut Streams) -> Result<(IrFile, Option<TritonLaunch>), Failure> {
    let Builds { builds, problems } = load(&[path.to_owned()], io)?;
    if let Some((file, problem)) = problems.first() {
        return Err(Failure::error(format!("cannot read {}: {}", code(file), problem.message)));
    }
    let mut with_ir: Vec<_> =
        builds.into_iter().filter_map(|build| Some((build.ir?, build.triton))).collect();
    let path = code(&path.display().to_string());
    match with_ir.as_slice() {
        [_] => Ok(with_ir.remove(0)),
        [] => Err(Failure::error(format!("{path} holds compiled code only, and this needs IR"))),
        [(first, _), ..] => Err(Failure::usage(format!(
            "{path} holds {} modules; name one, such as {}",
            with_ir.len(),
            code(&first.name)
        ))),
    }
}

/// A path that was named and cannot be opened is a failure. All else is a problem of its file.
pub fn read_files(paths: &[PathBuf], io: &mut Streams) -> Result<Vec<File>, Failure> {
    let entries = paths::expand(paths, io.stdin)?;
    let progress = progress_bar(entries.len());
    let read = |entry| {
        let file = match entry {
            Entry::Read(file) => file,
            Entry::OnDisk(path, found) => read_from_disk(&path, found, &progress),
        };
        progress.inc(1);
        file
    };
    // Starting threads would take longer than reading one small file does.
    Ok(match entries.len() {
        1 => entries.into_iter().map(read).collect(),
        _ => entries.into_par_iter().map(read).collect(),
    })
}

fn read_from_disk(path: &Path, found: Found, progress: &ProgressBar) -> File {
    let name = path.display().to_string();
    let bytes = match disk::OnDisk::open(path) {
        Ok(bytes) => bytes,
        Err(error) => return File::unreadable(name, error.into()),
    };
    input::read_with(&name, &bytes, found, |parts| {
        progress.inc_length(parts.len() as u64);
        parts.par_iter().map(|part| part.read()).inspect(|_| progress.inc(1)).collect()
    })
}

/// It is drawn only if standard error is a terminal, and cleared when it is dropped.
fn progress_bar(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("Reading {wide_bar} {pos}/{len}");
    ProgressBar::new(steps as u64).with_style(style.expect("the template is valid"))
}
