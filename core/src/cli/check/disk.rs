//! What a check gets from the command line: files, all cores, and a progress bar.

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::cli::builds::sources::Source;
use crate::cli::builds::{OnDisk, Output, as_argument, for_shell};
use crate::cli::streams::read_file;
use ldscope_builds::{Build, Bytes};
use ldscope_llc::options::{Options, Strategy};
use ldscope_report::report::builds::row::Row;
use ldscope_report::report::check::Host;

pub struct Disk<'a> {
    /// Files that are not on the disk.
    pub in_memory: &'a [Output],
    /// What those were compiled from.
    pub source: Option<&'a Source>,
    pub options: &'a Options,
    pub progress: &'a ProgressBar,
    pub wants: &'a (dyn Fn(&Row) -> bool + Sync),
}

impl Disk<'_> {
    /// The flags of this check that bear on a run, and that no launch has.
    fn shared_flags(&self) -> Vec<String> {
        let options = self.options;
        let flags = [
            options.dynamic_lds.map(|it| format!("--dynamic-lds={it}")),
            options.wave_size.map(|it| format!("--wave-size={it}")),
            (options.llvm != ldscope_gpu::Llvm::Auto).then(|| format!("--llvm={}", options.llvm)),
            (options.strategy != Strategy::Hybrid)
                .then(|| format!("--strategy={}", options.strategy)),
            options.asan.then(|| "--asan".to_owned()),
        ];
        flags.into_iter().flatten().collect()
    }
}

impl Host for Disk<'_> {
    fn open(&self, file: &str) -> Option<Box<dyn Bytes + '_>> {
        match self.in_memory.iter().find(|it| it.name == file) {
            Some(output) => Some(Box::new(&output.bytes[..])),
            None if !Path::new(file).is_file() => None,
            None => Some(Box::new(std::fs::File::open(file).and_then(OnDisk::new).ok()?)),
        }
    }

    fn each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        (0..count).into_par_iter().with_max_len(1).for_each(work);
    }

    fn wants(&self, row: &Row) -> bool {
        (self.wants)(row)
    }

    fn expect(&self, kernels: usize) {
        self.progress.inc_length(kernels as u64);
    }

    fn advance(&self) {
        self.progress.inc(1);
    }

    fn source(&self, folder: Option<&str>, file: &str) -> (String, Option<String>) {
        let folders =
            [folder.map(Path::new), self.source.and_then(Source::folder), Some(Path::new(""))];
        let mut paths = folders.into_iter().flatten().map(|folder| folder.join(file));
        let Some(path) = paths.find(|path| path.is_file()) else { return (file.to_owned(), None) };
        let text = read_file(&path).ok().map(|it| encoding_rs::UTF_8.decode(&it).0.into_owned());
        (from_here(&path).display().to_string(), text)
    }

    fn run_command(&self, build: &Build, flags: &[String]) -> Option<String> {
        let path = match self.source {
            Some(source) => from_here(&source.path),
            None => {
                // A member of a wheel lies under the wheel's own path.
                let files = build.ir.iter().map(|it| &it.name).chain(&build.files);
                files.flat_map(|it| Path::new(it).ancestors()).find(|it| it.is_file())?.to_owned()
            }
        };
        let mut words =
            vec!["ldscope".into(), "run".into(), as_argument(&path).to_string_lossy().into_owned()];
        words.extend_from_slice(flags);
        let is_new = |flag: &String| !flags.iter().any(|it| flag.split('=').next() == Some(it));
        words.extend(self.shared_flags().into_iter().filter(is_new));
        words.extend(self.source.iter().flat_map(|source| source.own_flags.iter().cloned()));
        Some(Vec::from_iter(words.iter().map(|word| for_shell(word))).join(" "))
    }
}

/// One name for a file however it was included, which counts from the current folder if it lies there.
pub fn from_here(path: &Path) -> PathBuf {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let here = Path::new(".").canonicalize().ok();
    here.and_then(|here| Some(path.strip_prefix(here).ok()?.to_owned())).unwrap_or(path)
}
