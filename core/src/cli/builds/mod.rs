//! From the paths on the command line to builds: folders, siblings, the compiler and progress.

mod commands;
mod compiler;
mod disk;
mod flags;
mod paths;
mod reading;
pub mod sources;

use ldscope_report::report::model::BuildsReport;
use ldscope_report::report::model::Diagnostic;
use std::path::{Path, PathBuf};

use super::{Failure, Streams};
pub use compiler::{Compiled, Output, as_argument, for_shell};
pub use disk::OnDisk;
pub use flags::{InputFlags, KERNELS};
use ldscope_base::words::{code, list};
use ldscope_builds::{Build, Builds, File, ProblemKind, Reader};
use ldscope_llc::options::Options;
use ldscope_report::report::builds::merge::report_with;
use ldscope_report::report::builds::pairing;
use reading::{on_all_cores, read_files};
pub use reading::{progress_bar, read_in_parts};

/// Gathers what belongs to one compile, from the files that were read at `paths`.
pub fn gather(files: Vec<File>, paths: &[PathBuf]) -> Result<Builds, Failure> {
    let builds = pairing::gather(files);
    match (builds.builds.as_slice(), builds.problems.as_slice()) {
        ([], []) => {
            let names: Vec<_> = paths.iter().map(|path| shown(path)).collect();
            Err(Failure::error(format!("found no IR or code for an AMD GPU in {}", list(&names))))
        }
        ([], [(file, problem)]) if problem.kind == ProblemKind::Limit => {
            Err(Failure::cannot("read", file, &problem.message))
        }
        _ => Ok(builds),
    }
}

pub fn report(input: &Builds, options: &Options) -> Result<BuildsReport, Diagnostic> {
    let progress = progress_bar("Explaining", input.builds.len());
    report_with(input, options, |positions, join| {
        on_all_cores(positions.collect(), join, &progress)
    })
}

/// The one build at `path`. Those with IR come before any others.
pub fn load_one(path: &Path, options: &Options, io: &mut Streams) -> Result<Build, Failure> {
    let paths = [path.to_owned()];
    let Builds { mut builds, problems } =
        gather(read_files(&paths, &Reader::new(&options.gpu), io)?, &paths)?;
    if let Some((file, problem)) =
        problems.iter().find(|it| it.1.kind != ProblemKind::Unread || builds.is_empty())
    {
        return Err(Failure::cannot("read", file, &problem.message));
    }
    if builds.iter().any(|it| it.ir.is_some()) {
        builds.retain(|it| it.ir.is_some());
    }
    if builds.len() > 1 && !path.is_dir() {
        return Err(Failure::usage(format!(
            "{} holds modules for several GPUs; choose one (--gpu)",
            shown(path)
        )));
    }
    if let [first, _, ..] = &builds[..] {
        let name = first.ir.as_ref().map_or(&first.files[0], |it| &it.name);
        let (path, count) = (shown(path), builds.len());
        return Err(Failure::usage(format!(
            "{path} holds {count} modules; name one, such as {}",
            code(name)
        )));
    }
    Ok(builds.remove(0))
}

fn shown(path: &Path) -> String {
    code(&path.display().to_string())
}
