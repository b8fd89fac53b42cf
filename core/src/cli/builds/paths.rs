//! Lists the files that the paths on the command line stand for, each once.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use crate::cli::Failure;
use crate::cli::streams::read_within_limit;
use ldscope_builds as input;
use ldscope_builds::{Content, File, Found, Problem};

/// The files of a Triton compile that ldscope reads. The first tells how the kernel is launched.
const TRITON_EXTENSIONS: [&str; 4] = ["json", "llir", "amdgcn", "hsaco"];

pub enum Entry {
    OnDisk(PathBuf, Found),
    /// A pipe, which can be read only once, or something that cannot be read.
    Read(File),
}

#[derive(Default)]
struct Listing {
    entries: Vec<Entry>,
    /// A library is often there under three names.
    seen: FxHashSet<PathBuf>,
}

pub fn expand(paths: &[PathBuf], stdin: &mut dyn Read) -> Result<Vec<Entry>, Failure> {
    let mut listing = Listing::default();
    for path in paths {
        let name = if path == "-" { "<stdin>".into() } else { path.display().to_string() };
        let added = if path == "-" { listing.add_pipe(&name, stdin) } else { listing.add(path) };
        added.map_err(|error| Failure::cannot("read", &name, error))?;
    }
    for path in paths {
        listing.add_triton_siblings(path);
    }
    Ok(listing.entries)
}

impl Listing {
    fn add(&mut self, path: &Path) -> io::Result<()> {
        let kind = fs::metadata(path)?;
        if kind.is_dir() {
            self.add_folder(path);
            return Ok(());
        }
        let mut file = fs::File::open(path)?;
        if !kind.is_file() {
            return self.add_pipe(&path.display().to_string(), &mut file);
        }
        if self.is_new(path) {
            self.entries.push(Entry::OnDisk(path.to_owned(), Found::ByName));
        }
        Ok(())
    }

    fn is_new(&mut self, path: &Path) -> bool {
        self.seen.insert(real_path(path))
    }

    fn add_pipe(&mut self, name: &str, pipe: &mut dyn Read) -> io::Result<()> {
        let bytes = read_within_limit(pipe, 0)?;
        self.entries.push(Entry::Read(input::read(name, &bytes, Found::ByName)));
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path) {
        let mut walk = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        let mut ancestors = Vec::new();
        while let Some(step) = walk.next() {
            match step {
                Ok(entry) if entry.file_type().is_dir() => {
                    let real = real_path(entry.path());
                    ancestors.truncate(entry.depth());
                    // A link to an ancestor is left to the walk, which reports the cycle.
                    if !self.seen.insert(real.clone()) && !ancestors.contains(&real) {
                        walk.skip_current_dir();
                    }
                    ancestors.push(real);
                }
                Ok(entry) => {
                    if entry.file_type().is_file() && self.is_new(entry.path()) {
                        self.entries.push(Entry::OnDisk(entry.into_path(), Found::InFolder));
                    }
                }
                Err(error) => {
                    let name = error.path().unwrap_or(folder).display().to_string();
                    let problem = match error.into_io_error() {
                        // Build folders are full of links to what has been cleaned away.
                        Some(error) if error.kind() == io::ErrorKind::NotFound => continue,
                        Some(error) => error.into(),
                        None => Problem::broken("it is a link to a folder that holds it"),
                    };
                    self.entries.push(Entry::Read(File::unreadable(name, problem)));
                }
            }
        }
    }

    /// Any one file of a Triton compile stands for all: only the JSON knows its LDS.
    fn add_triton_siblings(&mut self, path: &Path) {
        let is_tritons = |extension| TRITON_EXTENSIONS.iter().any(|&known| extension == known);
        if !path.extension().is_some_and(is_tritons) || !path.is_file() {
            return;
        }
        let siblings = TRITON_EXTENSIONS.map(|extension| path.with_extension(extension));
        let is_launch = |json: &Path| {
            let bytes = json.is_file().then(|| fs::read(json).ok()).flatten().unwrap_or_default();
            matches!(input::read("", &bytes, Found::InFolder).content, Content::Triton(_))
        };
        if siblings[1] == path || is_launch(&siblings[0]) {
            for sibling in siblings {
                if sibling.is_file() && self.is_new(&sibling) {
                    self.entries.push(Entry::OnDisk(sibling, Found::InFolder));
                }
            }
        }
    }
}

fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
