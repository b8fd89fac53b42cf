//! From the paths on the command line to builds: folders, siblings, the compiler and progress.

mod compiler;
mod disk;
mod flags;
mod paths;

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Failure, Streams};
use crate::input::{self, Builds, File, Found, IrFile, ProblemKind, TritonLaunch};
use crate::options::Options;
use crate::present::builds::Outline;
use crate::render::text::{Excerpts, write};
use crate::report::builds::merge::report_with;
use crate::report::builds::pairing;
use crate::report::model::Report;
use crate::source::Source;
use crate::words::{code, list};
pub use flags::{InputFlags, KERNELS};
use paths::Entry;

/// Gathers what belongs to one compile, from the files that were read at `paths`.
pub fn gather(files: Vec<File>, paths: &[PathBuf]) -> Result<Builds, Failure> {
    let builds = pairing::gather(files);
    match (builds.builds.as_slice(), builds.problems.as_slice()) {
        ([], []) => {
            let names: Vec<_> =
                paths.iter().map(|path| code(&path.display().to_string())).collect();
            Err(Failure::error(format!("found no IR or code for an AMD GPU in {}", list(&names))))
        }
        ([], [(file, problem)]) if problem.kind == ProblemKind::Limit => {
            Err(Failure::cannot("read", file, &problem.message))
        }
        _ => Ok(builds),
    }
}

pub fn report(input: &Builds, options: &Options) -> Report {
    report_with(input, options, |builds, join| {
        let progress = progress_bar("Explaining", builds.len());
        on_all_cores(builds.iter().collect(), join, &progress)
    })
}

/// Diagnostics quote their lines from `modules`.
pub fn text(outline: &Outline, modules: &[IrFile]) -> String {
    let is_quoted =
        |name: &str| outline.diagnostics.iter().any(|it| it.file.as_deref() == Some(name));
    let quoted = modules.iter().filter(|module| is_quoted(&module.name));
    let sources: FxHashMap<_, _> =
        quoted.map(|module| (module.name.as_str(), Source::new(module.text.clone()))).collect();
    let mut excerpts = FxHashMap::default();
    let mut parts = vec![write(&outline.summary)];
    for found in &outline.diagnostics {
        let name = found.file.as_deref().unwrap_or_default();
        let excerpts = excerpts
            .entry(name)
            .or_insert_with(|| Excerpts::new(name, sources.get(name).map_or("", Source::text)));
        parts.push(excerpts.diagnostic(found));
    }
    parts.push(write(&outline.details));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

/// The IR of the one build at `path`, and how Triton launches it if it does.
pub fn load_one(path: &Path, io: &mut Streams) -> Result<(IrFile, Option<TritonLaunch>), Failure> {
    let paths = [path.to_owned()];
    let Builds { builds, problems } = gather(read_files(&paths, io)?, &paths)?;
    if let Some((file, problem)) = problems.first() {
        return Err(Failure::cannot("read", file, &problem.message));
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
fn read_files(paths: &[PathBuf], io: &mut Streams) -> Result<Vec<File>, Failure> {
    let entries = paths::expand(paths, io.stdin)?;
    let progress = progress_bar("Reading", entries.len());
    let read = |entry| match entry {
        Entry::Read(file) => file,
        Entry::OnDisk(path, found) => read_from_disk(&path, found, &progress),
    };
    Ok(on_all_cores(entries, read, &progress))
}

fn on_all_cores<T: Send, R: Send>(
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
    let bytes = match disk::OnDisk::open(path) {
        Ok(bytes) => bytes,
        Err(error) => return File::unreadable(name, error.into()),
    };
    input::read_with(&name, &bytes, found, |parts| {
        progress.inc_length(parts.len() as u64);
        on_all_cores(parts.to_vec(), |part| part.read(), progress)
    })
}

/// It is drawn only if standard error is a terminal, and cleared when it is dropped.
fn progress_bar(doing: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}");
    ProgressBar::new(steps as u64)
        .with_style(style.expect("the template is valid"))
        .with_message(doing)
}
