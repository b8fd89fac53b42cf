//! Reads `compile_commands.json`, which build systems write for clang's tools.

use std::path::{Component, Path, PathBuf};

use serde::Deserialize;

use super::compiler::Language;
use crate::cli::Failure;
use crate::cli::streams::read_file;
use ldscope_base::words::code;

const NAME: &str = "compile_commands.json";

/// Flags that choose what is written and where. These take the next word too.
const OUTPUT_OPTIONS: [&str; 6] = ["-o", "-x", "-MF", "-MT", "-MQ", "-MJ"];
#[rustfmt::skip]
const OUTPUT_FLAGS: [&str; 10] = [
    "-c", "-S", "-MD", "-MMD", "-MP", "-emit-llvm", "-xhip", "--genco", "--offload-compress", "--",
];
const OUTPUT_PREFIXES: [&str; 4] = ["-save-temps", "--save-temps", "-Wp,-M", "-ftime-trace"];
const GPU_PREFIXES: [&str; 3] = ["--offload-arch=", "--amdgpu-target=", "--cuda-gpu-arch="];

#[derive(Deserialize)]
struct Entry {
    directory: PathBuf,
    file: PathBuf,
    arguments: Option<Vec<String>>,
    command: Option<String>,
}

/// How one file of GPU source is compiled.
pub struct Command {
    pub file: PathBuf,
    pub folder: PathBuf,
    pub language: Language,
    /// Absent unless it is a clang or a `hipcc` that is still there.
    pub compiler: Option<PathBuf>,
    pub flags: Vec<String>,
}

/// The list that a path is, or that a folder or its `build` holds.
pub fn at(path: &Path) -> Option<PathBuf> {
    let all = [path.to_owned(), path.join(NAME), path.join("build").join(NAME)];
    all.into_iter().find(|it| it.ends_with(NAME) && it.is_file())
}

/// If `gpus_are_chosen`, the commands' own GPUs are dropped.
pub fn read(path: &Path, gpus_are_chosen: bool) -> Result<Vec<Command>, Failure> {
    let cannot_read = |why: String| Failure::cannot("read", path.display(), why);
    let bytes = read_file(path).map_err(|it| cannot_read(it.to_string()))?;
    let entries: Vec<Entry> = serde_json::from_str(&encoding_rs::UTF_8.decode(&bytes).0)
        .map_err(|it| cannot_read(code(&it.to_string())))?;
    let home = std::path::absolute(path).map_err(|it| cannot_read(it.to_string()))?;
    let mut commands = Vec::new();
    for Entry { directory, file, arguments, command } in entries {
        let Some(words) = arguments.or_else(|| shlex::split(&command?)) else {
            return Err(cannot_read(format!(
                "{} has no whole command",
                code(&file.display().to_string())
            )));
        };
        let folder = home.parent().unwrap_or(&home).join(directory);
        let file = folder.join(file);
        // Messages name it as the compiler was given it.
        let is_roundabout = file.components().any(|it| it == Component::ParentDir);
        let file = file.canonicalize().ok().filter(|_| is_roundabout).unwrap_or(file);
        commands.extend(Command::new(file, folder, &words, gpus_are_chosen));
    }
    Ok(commands)
}

impl Command {
    fn new(
        file: PathBuf,
        folder: PathBuf,
        words: &[String],
        gpus_are_chosen: bool,
    ) -> Option<Self> {
        let is_the_file = |word: &str| {
            let path = folder.join(word);
            path == file
                || path
                    .canonicalize()
                    .is_ok_and(|it| file.canonicalize().is_ok_and(|file| it == file))
        };
        // A launcher such as ccache may stand before the compiler.
        let start = words.iter().position(|it| it.starts_with(['-', '@']) || is_the_file(it));
        let (programs, words) = words.split_at(start.unwrap_or(words.len()));
        let program = Path::new(programs.last()?);
        let name = program.file_name()?.to_string_lossy();
        let starts_with =
            |word: &str, prefixes: &[&str]| prefixes.iter().any(|it| word.starts_with(it));
        let has = |prefixes: &[&str]| words.iter().any(|it| starts_with(it, prefixes));
        // OpenMP names its GPUs as HIP does.
        let is_built_as_hip =
            name.starts_with("hipcc") || has(&GPU_PREFIXES) && !has(&["-fopenmp"]);
        let is_hip = words.windows(2).any(|it| it == ["-x", "hip"])
            || has(&["-xhip"])
            || Language::of_source(&file).is_some() && is_built_as_hip;
        let language = match Language::of_source(&file) {
            _ if name.starts_with("nvcc") => return None,
            Some(language) if Language::is_only_for_gpus(&file) => language,
            _ if is_hip => Language::Hip,
            _ => return None,
        };

        let (mut flags, mut words) = (Vec::new(), words.iter());
        while let Some(word) = words.next() {
            if OUTPUT_OPTIONS.contains(&&**word) {
                words.next();
            } else if let Some(gpus) = GPU_PREFIXES.iter().find_map(|it| word.strip_prefix(it)) {
                flags.extend((!gpus_are_chosen).then(|| format!("--offload-arch={gpus}")));
            } else if !(OUTPUT_FLAGS.contains(&&**word)
                || starts_with(word, &OUTPUT_PREFIXES)
                || gpus_are_chosen && word.starts_with("-mcpu=")
                || is_the_file(word))
            {
                flags.push(word.clone());
            }
        }
        let compiler = if program.components().count() > 1 {
            Some(folder.join(program)).filter(|it| it.is_file())
        } else {
            Some(program.to_owned())
        };
        let compiler = compiler.filter(|_| name.contains("clang") || name.starts_with("hipcc"));
        Some(Self { file, folder, language, compiler, flags })
    }
}
