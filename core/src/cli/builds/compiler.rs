//! Runs the user's own compiler on source or bitcode, for both IR and assembly, and on assembly that
//! only an assembler can read. No shell is used.

use std::ffi::OsString;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};

use rustc_hash::FxHashMap;

use super::shown;
use crate::cli::{Failure, Streams};
use ldscope_base::words::{escape, is_invisible};
use ldscope_builds::{Content, File, Found, InMemory, Problem, ProblemKind, Reader};
use ldscope_gpu::target_id;

/// Tried in this order. Only HIP source goes to the first.
const COMPILERS: [&str; 7] =
    ["hipcc", "amdclang", "clang", "clang-22", "clang-21", "clang-20", "clang-19"];

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Hip,
    OpenCl,
    Bitcode,
    Assembly { needs_preprocessor: bool },
}

impl Language {
    /// Source goes by its extension, as it does for a compiler.
    pub fn of_source(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()? {
            "hip" | "cu" | "cpp" | "cc" | "cxx" => Some(Self::Hip),
            "cl" => Some(Self::OpenCl),
            _ => None,
        }
    }

    pub fn is_only_for_gpus(path: &Path) -> bool {
        path.extension().is_some_and(|it| it == "hip" || it == "cu" || it == "cl")
    }

    fn of(file: &File, path: &Path, is_named: bool, has_flags: bool) -> Option<Self> {
        let extension = path.extension().and_then(|extension| extension.to_str());
        match (extension, &file.content) {
            _ if is_named && Self::of_source(path).is_some() => Self::of_source(path),
            (_, Content::Bitcode) if is_named => Some(Self::Bitcode),
            (_, &Content::Unassembled { needs_preprocessor, .. }) => {
                Some(Self::Assembly { needs_preprocessor })
            }
            // The flags may define symbols.
            (Some("s" | "S" | "asm"), _) if is_named && has_flags => {
                Some(Self::Assembly { needs_preprocessor: false })
            }
            _ => None,
        }
    }

    fn flags(self) -> &'static [&'static str] {
        const TARGET: &str = "--target=amdgcn-amd-amdhsa";
        match self {
            Self::Hip => &["-x", "hip", "--cuda-device-only"],
            Self::OpenCl => &["-x", "cl", TARGET],
            Self::Bitcode => &["-x", "ir", TARGET, "-nogpulib"],
            Self::Assembly { needs_preprocessor: false } => &["-x", "assembler", TARGET],
            Self::Assembly { .. } => &["-x", "assembler-with-cpp", TARGET, "-nogpulib"],
        }
    }

    fn gpu_flag(self) -> &'static str {
        if self == Self::Hip { "--offload-arch=" } else { "-mcpu=" }
    }
}

pub struct Compiler<'a> {
    pub program: Option<&'a Path>,
    /// What follows `--`.
    pub flags: &'a [OsString],
    /// What `--gpu` names.
    pub gpus: &'a [String],
    pub reader: &'a Reader,
    /// Where it runs, if not here.
    pub folder: Option<&'a Path>,
}

/// What one source file gives.
#[derive(Default)]
pub struct Compiled {
    pub files: Vec<File>,
    /// The assembly among them, of which `files` have only the figures.
    pub outputs: Vec<Output>,
    /// Why some IR has no assembly, as when a kernel does not fit.
    pub failure: Option<Failure>,
}

/// A file that is in memory alone.
pub struct Output {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// One file, with the flags for all its compiles.
struct Job<'a> {
    path: &'a Path,
    language: Language,
    flags: Vec<OsString>,
}

impl Compiler<'_> {
    /// Replaces each file that needs the compiler by what that makes of it. `named` are the paths
    /// on the command line.
    pub fn complete(
        &self,
        files: Vec<File>,
        named: &[PathBuf],
        io: &mut Streams,
    ) -> Result<Vec<File>, Failure> {
        let by_name: FxHashMap<_, _> =
            named.iter().map(|path| (path.display().to_string(), path)).collect();
        let is_for_assembler = named
            .iter()
            .all(|path| path.extension().is_some_and(|it| it == "s" || it == "S" || it == "asm"));
        let has_flags = is_for_assembler && !self.flags.is_empty();
        let mut complete = Vec::with_capacity(files.len());
        for file in files {
            let named = by_name.get(&file.name);
            let path = named.map_or(Path::new(&file.name), |path| path);
            let language = Language::of(&file, path, named.is_some(), has_flags);
            match language.filter(|_| path.is_file()) {
                None => complete.push(file),
                Some(language @ Language::Assembly { .. }) => {
                    match self.assemble(&file, path, language, io) {
                        Ok(mut objects) => complete.append(&mut objects),
                        Err(failure) if named.is_some() => return Err(failure),
                        // It keeps its problem, and the rest of its folder is still reported.
                        Err(_) => complete.push(file),
                    }
                }
                Some(language) => {
                    let mut made = self.compile(path, language, io)?;
                    made.failure.map_or(Ok(()), Err)?;
                    complete.append(&mut made.files);
                }
            }
        }
        Ok(complete)
    }

    /// One file of IR and one of assembly for each GPU.
    pub fn compile(
        &self,
        path: &Path,
        language: Language,
        io: &mut Streams,
    ) -> Result<Compiled, Failure> {
        let (gpus, flags) = self.gpus_and_flags(language)?;
        let (job, mut made) = (Job { path, language, flags }, Compiled::default());
        for gpu in gpus {
            let ir = self.run(&job, gpu.as_deref(), &["-emit-llvm", "-S"], &[], io)?;
            // Bitcode names its GPU, but the assembly's metadata takes it from the flags alone.
            let gpu = gpu.or_else(|| target_cpu(&String::from_utf8_lossy(&ir.stdout)));
            let gpu = gpu.ok_or_else(|| names_no_gpu(path))?;
            let name = |extension| format!("{}.{gpu}.{extension}", path.display());
            made.files.append(&mut self.read(&name("ll"), &ir.stdout));
            let assembly = match self.run(&job, Some(&gpu), &["-S"], &ir.stderr, io) {
                Ok(assembly) => assembly,
                Err(failure) => {
                    made.failure = Some(failure);
                    continue;
                }
            };
            match &self.read(&name("s"), &assembly.stdout)[..] {
                [File { content: Content::Ir(_), .. }] => io.warn(
                    "warning: with these flags the linker makes the code, so registers are known only from the linked file\n",
                ),
                // A file of host code has no kernel.
                [File { problem: Some(Problem { kind: ProblemKind::Foreign, .. }), .. }] => {}
                code => made.files.extend_from_slice(code),
            }
            made.outputs.push(Output { name: name("s"), bytes: assembly.stdout });
        }
        Ok(made)
    }

    /// A code object for the GPU that the text names, or else for each chosen one.
    fn assemble(
        &self,
        file: &File,
        path: &Path,
        language: Language,
        io: &mut Streams,
    ) -> Result<Vec<File>, Failure> {
        let own = match &file.content {
            Content::Unassembled { target, .. } => target.clone(),
            Content::Kernels(kernels) if self.gpus.is_empty() => Some(kernels[0].target.clone()),
            _ => None,
        };
        let gpus = own.as_slice();
        let compiler = Compiler { gpus: if gpus.is_empty() { self.gpus } else { gpus }, ..*self };
        let (gpus, mut flags) = compiler.gpus_and_flags(language)?;
        // An assembler looks for included files only where it is told to.
        flags.extend(["-I".into(), as_argument(&path.with_file_name("."))]);
        let (job, mut files) = (Job { path, language, flags }, Vec::new());
        for gpu in gpus {
            let gpu = gpu.ok_or_else(|| names_no_gpu(path))?;
            files.append(
                &mut self.read(&file.name, &self.run(&job, Some(&gpu), &["-c"], &[], io)?.stdout),
            );
        }
        Ok(files)
    }

    fn read(&self, name: &str, output: &[u8]) -> Vec<File> {
        self.reader.read(name, &output, Found::ByName, &InMemory)
    }

    /// A compiler writes text for one GPU at a time, so the flags that choose GPUs are taken out.
    fn gpus_and_flags(
        &self,
        language: Language,
    ) -> Result<(Vec<Option<String>>, Vec<OsString>), Failure> {
        let (mut gpus, mut flags) = (Vec::new(), Vec::new());
        for flag in self.flags {
            match flag.to_str().and_then(|flag| flag.strip_prefix(language.gpu_flag())) {
                Some(list) => gpus.extend(list.split(',').map(str::to_owned)),
                None => flags.push(flag.clone()),
            }
        }
        if gpus.is_empty() {
            gpus = self
                .gpus
                .iter()
                .map(|name| target_id(name).unwrap_or_else(|| name.clone()))
                .collect();
        }
        if gpus.iter().any(|gpu| gpu.eq_ignore_ascii_case("all")) {
            return Err(Failure::usage("--gpu: name the GPUs to compile for, not `all`"));
        }
        let optimizes = flags.iter().any(|flag| flag.as_encoded_bytes().starts_with(b"-O"));
        if language == Language::Bitcode && !optimizes {
            // What `llc` does with it: the back end's own optimizations and no others.
            flags.extend(["-O2", "-Xclang", "-disable-llvm-passes"].map(Into::into));
        }
        let gpus = if gpus.is_empty() { vec![None] } else { gpus.into_iter().map(Some).collect() };
        Ok((gpus, flags))
    }

    /// Shows the command and passes its messages on, unless they repeat those `already_shown`.
    fn run(
        &self,
        job: &Job,
        gpu: Option<&str>,
        output: &[&str],
        already_shown: &[u8],
        io: &mut Streams,
    ) -> Result<process::Output, Failure> {
        let usual = COMPILERS[usize::from(job.language != Language::Hip)..].iter().map(Path::new);
        let programs: Vec<_> = self.program.map_or_else(|| usual.collect(), |named| vec![named]);
        for program in programs {
            let mut command = Command::new(program);
            job.set_up(&mut command, gpu)
                .map_err(|error| Failure::cannot("read", job.path.display(), error))?;
            if let Some(folder) = self.folder {
                command.current_dir(folder);
            }
            command.args(output).args(["-o", "-"]);
            let cannot_run =
                |error| Failure::error(format!("cannot run {}: {error}", shown(program)));
            let child = match command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn() {
                Err(error) if error.kind() == ErrorKind::NotFound && self.program.is_none() => {
                    continue;
                }
                spawned => spawned.map_err(cannot_run)?,
            };
            let words = std::iter::once(command.get_program()).chain(command.get_args());
            let words: Vec<_> = words.map(|word| for_shell(&word.to_string_lossy())).collect();
            io.warn(&format!("+ {}\n", words.join(" ")));
            let output = child.wait_with_output().map_err(cannot_run)?;
            if output.stderr != already_shown {
                io.warn(&String::from_utf8_lossy(&output.stderr));
            }
            return match output.status.success() {
                true => Ok(output),
                false => {
                    Err(Failure::error(format!("{} failed ({})", shown(program), output.status)))
                }
            };
        }
        Err(Failure::error(format!(
            "{} needs `hipcc` or `clang`, and neither is on the PATH; name one with \
             --compiler, or give IR or compiled code",
            shown(job.path)
        )))
    }
}

impl Job<'_> {
    fn set_up(&self, command: &mut Command, gpu: Option<&str>) -> std::io::Result<()> {
        command.args(self.language.flags()).stdin(Stdio::null());
        command.args(gpu.map(|gpu| format!("{}{gpu}", self.language.gpu_flag())));
        // Clang hands its own stages the file's name without its folder, and they read a name that
        // starts with `@` as that of a list of flags.
        let name = self.path.file_name().unwrap_or_default().as_encoded_bytes();
        match self.language {
            _ if !name.starts_with(b"@") => command.arg(as_argument(self.path)),
            Language::Hip | Language::OpenCl => {
                command.arg("-include").arg(as_argument(self.path)).arg("-")
            }
            _ => command.arg("-").stdin(fs::File::open(self.path)?),
        };
        command.args(&self.flags);
        Ok(())
    }
}

/// Joined to `.`, a path is taken neither for a flag nor for a list of flags.
pub fn as_argument(path: &Path) -> OsString {
    match path.as_os_str().as_encoded_bytes() {
        [b'-' | b'@', ..] => Path::new(".").join(path).into(),
        _ => path.into(),
    }
}

fn names_no_gpu(path: &Path) -> Failure {
    Failure::usage(format!("{} names no GPU; choose one with --gpu", shown(path)))
}

fn target_cpu(ir: &str) -> Option<String> {
    let (_, rest) = ir.split_once("\"target-cpu\"=\"")?;
    Some(rest.split_once('"')?.0.to_owned())
}

/// A word as it can be pasted into a shell.
pub fn for_shell(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_=+:,./@".contains(c);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.to_owned(),
        false => format!("'{}'", escape(word, is_invisible).replace('\'', r"'\''")),
    }
}
