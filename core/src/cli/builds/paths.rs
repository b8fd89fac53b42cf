//! Lists the files that the paths on the command line stand for, each once.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use super::reading::gone;
use crate::cli::Failure;
use crate::cli::streams::{read_file, read_within_limit};
use ldscope_builds::{
    Content, Elsewhere, File, Found, InMemory, Problem, Reader, is_being_written,
};

/// The files of a Triton compile that ldscope reads. The first tells how the kernel is launched.
const TRITON_EXTENSIONS: [&str; 4] = ["json", "llir", "amdgcn", "hsaco"];

/// In the name of a `.kpack` archive, this stands for any target.
const ANY_TARGET: &str = "@GFXARCH@";

pub enum Entry {
    OnDisk(PathBuf, Found),
    /// What a `.kpack` archive holds for one library.
    Packed {
        archive: PathBuf,
        binary: String,
    },
    /// A pipe, which can be read only once, or something that cannot be read.
    Read(Vec<File>),
}

#[derive(Default)]
pub struct Listing {
    pub entries: Vec<Entry>,
    /// A library is often there under three names.
    seen: FxHashSet<PathBuf>,
}

impl Listing {
    pub fn of(
        paths: &[PathBuf],
        read_pipe: impl Fn(&str, Vec<u8>) -> Vec<File>,
        stdin: &mut dyn Read,
    ) -> Result<Self, Failure> {
        let mut listing = Self::default();
        for path in paths {
            let name = if path == "-" { "<stdin>".into() } else { path.display().to_string() };
            let piped =
                if path == "-" { read_within_limit(stdin, 0).map(Some) } else { listing.add(path) };
            let piped = piped.map_err(|error| Failure::cannot("read", &name, error))?;
            listing.entries.extend(piped.map(|bytes| Entry::Read(read_pipe(&name, bytes))));
        }
        for path in paths {
            listing.add_triton_siblings(path);
        }
        Ok(listing)
    }

    /// Returns the bytes of a pipe.
    fn add(&mut self, path: &Path) -> io::Result<Option<Vec<u8>>> {
        let kind = fs::metadata(path)?;
        if kind.is_dir() {
            self.add_folder(path);
            return Ok(None);
        }
        let mut file = fs::File::open(path)?;
        if !kind.is_file() {
            return read_within_limit(&mut file, 0).map(Some);
        }
        self.add_file(path.to_owned(), Found::ByName);
        Ok(None)
    }

    fn add_file(&mut self, path: PathBuf, found: Found) {
        if self.seen.insert(real_path(&path)) {
            self.entries.push(Entry::OnDisk(path, found));
        }
    }

    /// Lists the files that the one at `path` points to. Returns whether that settles its problem.
    pub fn follow(&mut self, path: &Path, elsewhere: &Elsewhere) -> bool {
        let beside = |path: &Path, other| path.parent().unwrap_or(path).join(other);
        match elsewhere {
            Elsewhere::Members(members) => {
                for member in members.iter().map(|member| beside(path, member)) {
                    if member.is_file() {
                        self.add_file(member, Found::InFolder);
                    } else {
                        let problem =
                            Problem::broken("a thin archive lists it, and it is not there");
                        let file = File::unreadable(member.display().to_string(), problem);
                        self.entries.push(Entry::Read(vec![file]));
                    }
                }
                true
            }
            Elsewhere::Kpack { binary, archives } => {
                let library = real_path(path);
                for archive in archives.iter().flat_map(|it| for_any_target(beside(&library, it))) {
                    if !self.seen.contains(&archive) && self.seen.insert(archive.join(binary)) {
                        self.entries.push(Entry::Packed { archive, binary: binary.clone() });
                    }
                }
                // Only reading them shows whether they have this library.
                false
            }
        }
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
                    if entry.file_type().is_file()
                        && !is_being_written(&entry.path().to_string_lossy())
                    {
                        self.add_file(entry.into_path(), Found::InFolder);
                    }
                }
                Err(error) => {
                    let name = error.path().unwrap_or(folder).display().to_string();
                    let problem = match error.into_io_error() {
                        _ if is_being_written(&name) => continue,
                        Some(error) if error.kind() == io::ErrorKind::NotFound => {
                            let file = gone(name, "it is a link to nothing");
                            self.entries.push(Entry::Read(Vec::from_iter(file)));
                            continue;
                        }
                        Some(error) => error.into(),
                        None => Problem::broken("it is a link to a folder that holds it"),
                    };
                    self.entries.push(Entry::Read(vec![File::unreadable(name, problem)]));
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
        // One that is damaged is to be named.
        let may_be_launch = |json: &Path| {
            let Some(bytes) = json.is_file().then(|| read_file(json).ok()).flatten() else {
                return false;
            };
            let files = Reader::default().read(".json", &bytes, Found::InFolder, &InMemory);
            files.iter().any(|it| matches!(it.content, Content::Triton(_)) || it.problem.is_some())
        };
        if siblings[1] == path || may_be_launch(&siblings[0]) {
            for sibling in siblings.into_iter().filter(|sibling| sibling.is_file()) {
                self.add_file(sibling, Found::InFolder);
            }
        }
    }
}

/// The real paths of the files that a path stands for.
fn for_any_target(pattern: PathBuf) -> Vec<PathBuf> {
    let name = pattern.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let mut paths = match name.split_once(ANY_TARGET) {
        None => vec![pattern],
        Some((before, after)) => {
            let is_match = |name: &str| {
                let target = name.strip_prefix(before).and_then(|rest| rest.strip_suffix(after));
                target.is_some_and(|target| target.starts_with("gfx"))
            };
            let entries = fs::read_dir(pattern.with_file_name(".")).into_iter().flatten().flatten();
            let matches = entries.filter(|entry| is_match(&entry.file_name().to_string_lossy()));
            matches.map(|entry| entry.path()).collect()
        }
    };
    paths.sort();
    paths.iter().filter(|path| path.is_file()).map(|path| real_path(path)).collect()
}

fn real_path(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
