//! The source files of a project, each with the flags that compile it.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use super::commands;
use super::compiler::{Compiled, Compiler, Language};
use super::flags::COMPILING;
use crate::cli::streams::read_file;
use crate::cli::{Failure, Streams};
use ldscope_builds::Reader;

/// One of these in a C++ file tells that it is HIP.
const SIGNS_OF_HIP: [&str; 4] = ["__global__", "<<<", "hipLaunchKernel", "hip/hip_runtime.h"];

/// Flags that already give source lines.
const DEBUG_FLAGS: [&str; 5] = ["-g", "-g2", "-g3", "-ggdb", "-gline-tables-only"];

#[derive(clap::Args)]
pub struct CompilerFlags {
    /// The compiler to run [default: hipcc for HIP, else clang]
    #[arg(long, value_name = "PROGRAM", help_heading = COMPILING)]
    pub compiler: Option<PathBuf>,

    /// Flags for the compiler
    #[arg(last = true, value_name = "FLAGS", help_heading = COMPILING)]
    pub flags: Vec<OsString>,
}

/// For the commands that run kernels.
#[derive(clap::Args)]
pub struct CommandsFlag {
    /// A compile_commands.json, or its folder, that has the flags of the named source files
    #[arg(short = 'p', long, value_name = "PATH", help_heading = COMPILING)]
    pub compile_commands: Option<PathBuf>,
}

pub struct Source {
    pub path: PathBuf,
    language: Language,
    program: Option<PathBuf>,
    flags: Vec<OsString>,
    /// Where the compiler runs.
    folder: Option<PathBuf>,
    /// The flags of ldscope's that compile it in the same way.
    pub own_flags: Vec<String>,
}

#[derive(Default)]
pub struct Project {
    /// On the command line, or in a list of compile commands.
    pub named: Vec<Source>,
    pub in_folders: Vec<Source>,
    /// The paths that may hold IR or compiled code.
    pub others: Vec<PathBuf>,
}

impl CompilerFlags {
    pub fn is_given(&self) -> bool {
        self.compiler.is_some() || !self.flags.is_empty()
    }

    fn source(&self, path: PathBuf, language: Language) -> Source {
        let program = self.compiler.iter().flat_map(|it| ["--compiler".into(), it.into()]);
        let dashes = (!self.flags.is_empty()).then(|| OsString::from("--"));
        let own_flags = program.chain(dashes).chain(self.flags.iter().cloned());
        let own_flags = own_flags.map(|it| it.to_string_lossy().into_owned()).collect();
        Source {
            path,
            language,
            program: self.compiler.clone(),
            flags: self.flags.clone(),
            folder: None,
            own_flags,
        }
    }

    /// The GPU source files of a list of compile commands, with these flags after their own.
    fn listed(&self, list: &Path, gpus_are_chosen: bool) -> Result<Vec<Source>, Failure> {
        let source = |command: commands::Command| {
            let mut source = self.source(command.file, command.language);
            source.flags.splice(..0, command.flags.into_iter().map(OsString::from));
            source.own_flags.splice(..0, ["-p".to_owned(), list.display().to_string()]);
            Source {
                program: source.program.or(command.compiler),
                folder: Some(command.folder),
                ..source
            }
        };
        Ok(commands::read(list, gpus_are_chosen)?.into_iter().map(source).collect())
    }
}

impl Project {
    pub fn of(
        paths: &[PathBuf],
        compiler: &CompilerFlags,
        list: &CommandsFlag,
        gpus: &[String],
    ) -> Result<Self, Failure> {
        let listed = |list: &Path| compiler.listed(list, !gpus.is_empty());
        let list = list.compile_commands.as_deref().map(|it| commands::at(it).unwrap_or(it.into()));
        let (mut project, mut known) = (Self::default(), list.as_deref().map(listed).transpose()?);
        for path in paths {
            if let Some(known) = &mut known {
                let real = path
                    .canonicalize()
                    .map_err(|it| Failure::cannot("read", path.display(), it))?;
                let is_under =
                    |it: &Source| it.path.canonicalize().is_ok_and(|it| it.starts_with(&real));
                if !known.iter().chain(&project.named).any(is_under) {
                    return Err(Failure::cannot(
                        "compile",
                        path.display(),
                        "the compile commands have no GPU source there",
                    ));
                }
                project.named.extend(known.extract_if(.., |it| is_under(it)));
            } else if let Some(list) = commands::at(path) {
                project.named.extend(listed(&list)?);
            } else if let Some(language) = Language::of_source(path).filter(|_| path.is_file()) {
                project.named.push(compiler.source(path.clone(), language));
            } else {
                let found =
                    sources_in(path).map(|(path, language)| compiler.source(path, language));
                project.in_folders.extend(found);
                project.others.push(path.clone());
            }
        }
        let mut seen = FxHashSet::default();
        for sources in [&mut project.named, &mut project.in_folders] {
            sources.retain(|it| {
                seen.insert((it.path.canonicalize().unwrap_or(it.path.clone()), it.flags.clone()))
            });
        }
        Ok(project)
    }
}

/// Hidden folders are passed over. Those that cannot be read are reported where builds are sought.
fn sources_in(folder: &Path) -> impl Iterator<Item = (PathBuf, Language)> {
    let is_shown =
        |it: &DirEntry| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_shown);
    walk.flatten().map(DirEntry::into_path).filter_map(|path| {
        let language = Language::of_source(&path).filter(|_| path.is_file())?;
        let may_be_hip = || {
            let text = read_file(&path).map(|it| String::from_utf8_lossy(&it).into_owned());
            text.map_or(true, |text| SIGNS_OF_HIP.iter().any(|sign| text.contains(sign)))
        };
        (Language::is_only_for_gpus(&path) || may_be_hip()).then_some((path, language))
    })
}

impl Source {
    /// `None` unless the path is one file of source.
    pub fn at(
        path: &Path,
        compiler: &CompilerFlags,
        list: &CommandsFlag,
        gpus: &[String],
    ) -> Result<Option<Self>, Failure> {
        if Language::of_source(path).is_none() || !path.is_file() {
            return Ok(None);
        }
        Ok(Project::of(&[path.to_owned()], compiler, list, gpus)?.named.into_iter().next())
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// With line tables and the names of arguments. The commands and their messages go to `messages`.
    pub fn compile(
        &self,
        gpus: &[String],
        messages: &mut dyn io::Write,
    ) -> Result<Compiled, Failure> {
        let mut flags = self.flags.clone();
        if !flags.iter().any(|flag| DEBUG_FLAGS.iter().any(|it| flag == it)) {
            flags.push("-gline-tables-only".into());
        }
        flags.push("-fno-discard-value-names".into());
        let (program, folder, reader) =
            (self.program.as_deref(), self.folder(), &Reader::new(gpus));
        let (mut stdin, mut stdout) = (io::empty(), io::sink());
        let io = &mut Streams::detached(&mut stdin, &mut stdout, messages);
        Compiler { program, flags: &flags, gpus, reader, folder }.compile(
            &self.path,
            self.language,
            io,
        )
    }
}
