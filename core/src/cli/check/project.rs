//! Checks what the paths hold, a part at a time, so that memory does not grow with the project.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::disk::{Disk, from_here};
use crate::cli::builds::sources::{CommandsFlag, Project, Source};
use crate::cli::builds::{InputFlags, Output, progress_bar, read_in_parts};
use crate::cli::{Failure, Streams};
use ldscope_base::words::{code, list, short_list};
use ldscope_builds::Builds;
use ldscope_llc::options::Options;
use ldscope_report::report::builds::pairing::gather;
use ldscope_report::report::builds::row::Row;
use ldscope_report::report::check;
use ldscope_report::report::check::model::Check;
use ldscope_report::report::model::{Code, Diagnostic};

const MOST_NAMES: usize = 5;

struct Checker<'a> {
    flags: &'a InputFlags,
    options: Options,
    /// It counts kernels, and one more for each file to compile.
    progress: ProgressBar,
    /// The first by name of those that `--kernel` and `--filter` left out.
    passed_over: Mutex<BTreeSet<String>>,
}

pub fn check(
    paths: &[PathBuf],
    flags: &InputFlags,
    commands: &CommandsFlag,
    io: &mut Streams,
) -> Result<Check, Failure> {
    let options = flags.options()?;
    let project = Project::of(paths, &flags.compiling, commands, &options.gpu)?;
    let progress = progress_bar("Checking", 0);
    let checker = Checker { flags, options, progress, passed_over: Mutex::default() };
    let (mut all, mut has_builds) = (Check::default(), false);
    read_in_parts(&project.others, &checker.options.gpu, io, |files, reader, piped, io| {
        let files = flags.complete(files, &project.others, &checker.options, reader, io)?;
        let builds = gather(files);
        has_builds |= !builds.builds.is_empty();
        all.add(checker.part(&builds, piped, None));
        Ok(())
    })?;

    let mut sources = project.named;
    if has_builds && !flags.compiling.is_given() {
        all.uncompiled_sources = project.in_folders.len();
    } else {
        sources.extend(project.in_folders);
    }
    checker.progress.inc_length(sources.len() as u64);
    let parts: Vec<_> = sources.par_iter().map(|source| checker.source(source)).collect();
    checker.progress.finish_and_clear();
    for part in parts {
        let (part, messages) = part?;
        io.warn(&messages);
        all.add(part);
    }
    checker.require_kernels(&mut all, paths)?;
    Ok(all)
}

impl Checker<'_> {
    /// With what the compiler said, if it failed.
    fn source(&self, source: &Source) -> Result<(Check, String), Failure> {
        let mut messages = Vec::new();
        let compiled = source.compile(&self.options.gpu, &mut messages);
        self.progress.inc(1);
        let (mut check, failure) = match compiled {
            Ok(made) => (self.part(&gather(made.files), &made.outputs, Some(source)), made.failure),
            Err(failure) if failure.is_usage() => return Err(failure),
            Err(failure) => (Check::default(), Some(failure)),
        };
        let Some(failure) = failure else { return Ok((check, String::new())) };
        let file = from_here(&source.path).display().to_string();
        let message = format!("cannot compile {}: {}", code(&file), failure.cause());
        let mut error = Diagnostic::error(Code::CompileFailed, message);
        if !messages.is_empty() {
            error = error
                .help("The compiler's messages are on standard error. Flags for it go after `--`.");
        }
        error.file = Some(file);
        // The compiler refuses a kernel that does not fit, and that finding says more.
        if check.findings().iter().all(|it| it.diagnostic.code != Code::LdsOverLimit) {
            check.add_problem(error);
        }
        Ok((check, String::from_utf8_lossy(&messages).into_owned()))
    }

    fn part(&self, builds: &Builds, in_memory: &[Output], source: Option<&Source>) -> Check {
        let (options, progress, wants) =
            (&self.options, &self.progress, &|row: &Row| self.wants(row));
        check::check(builds, options, &Disk { in_memory, source, options, progress, wants })
    }

    fn wants(&self, row: &Row) -> bool {
        let is_wanted = self.flags.wants(row);
        if !is_wanted {
            let mut names = self.passed_over.lock().unwrap_or_else(PoisonError::into_inner);
            names.insert(code(&row.display_name()));
            if names.len() > MOST_NAMES {
                names.pop_last();
            }
        }
        is_wanted
    }

    fn require_kernels(self, check: &mut Check, paths: &[PathBuf]) -> Result<(), Failure> {
        let others = self.passed_over.into_inner().unwrap_or_else(PoisonError::into_inner);
        if check.kernels.is_empty() && check.is_complete() && !others.is_empty() {
            let some = list(&Vec::from_iter(others));
            return Err(Failure::usage(format!(
                "no kernel matches `--kernel` and `--filter`; among the others are {some}"
            )));
        }
        let names = paths.iter().map(|path| code(&path.display().to_string()));
        let gpus = if self.options.gpu.is_empty() { "an AMD GPU" } else { "the chosen GPUs" };
        check.require_kernels(&format!(
            "for {gpus} in {}",
            short_list(names, paths.len(), MOST_NAMES)
        ));
        Ok(())
    }
}
