//! Runs the user's own compiler on source or bitcode, for both IR and assembly. No shell is used.

use std::ffi::OsString;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use super::shown;
use crate::cli::{Failure, Streams};
use ldscope_base::words::{escape, is_invisible};
use ldscope_builds as input;
use ldscope_builds::{File, Found};
use ldscope_gpu::find_as_typed;

/// Tried in this order. Only HIP source goes to the first.
const COMPILERS: [&str; 7] =
    ["hipcc", "amdclang", "clang", "clang-22", "clang-21", "clang-20", "clang-19"];

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Hip,
    OpenCl,
    Bitcode,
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

    fn flags(self) -> &'static [&'static str] {
        match self {
            Self::Hip => &["-x", "hip", "--cuda-device-only"],
            Self::OpenCl => &["-x", "cl", "--target=amdgcn-amd-amdhsa"],
            Self::Bitcode => &["-x", "ir", "--target=amdgcn-amd-amdhsa", "-nogpulib"],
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
}

impl Compiler<'_> {
    /// One file of IR and one of assembly for each GPU.
    pub fn compile(
        &self,
        path: &Path,
        language: Language,
        io: &mut Streams,
    ) -> Result<Vec<File>, Failure> {
        let (gpus, flags) = self.gpus_and_flags(language)?;
        let mut files = Vec::new();
        for gpu in gpus {
            let arguments = |gpu: Option<&str>, output: &[&str]| {
                let mut all: Vec<OsString> = language.flags().iter().map(Into::into).collect();
                all.extend(gpu.map(|gpu| format!("{}{gpu}", language.gpu_flag()).into()));
                // Joined to `.`, a name that starts with a dash is not taken for a flag.
                let is_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
                all.push(if is_flag { Path::new(".").join(path).into() } else { path.into() });
                all.extend(flags.iter().cloned());
                all.extend(output.iter().chain(&["-S", "-o", "-"]).map(Into::into));
                all
            };
            let ir = self.run(language, &arguments(gpu.as_deref(), &["-emit-llvm"]), &[], io)?;
            // Bitcode names its GPU, but the assembly's metadata takes it from the flags alone.
            let gpu = gpu.or_else(|| target_cpu(&String::from_utf8_lossy(&ir.stdout)));
            let gpu = gpu.ok_or_else(|| {
                Failure::usage(format!("{} names no GPU; choose one with --gpu", shown(path)))
            })?;
            let assembly = self.run(language, &arguments(Some(&gpu), &[]), &ir.stderr, io)?;
            for (extension, output) in [("ll", ir), ("s", assembly)] {
                let name = format!("{}.{gpu}.{extension}", path.display());
                files.push(input::read(&name, &output.stdout, Found::ByName));
            }
        }
        Ok(files)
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
            gpus = self.gpus.iter().map(|name| target_id(name)).collect();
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
        language: Language,
        arguments: &[OsString],
        already_shown: &[u8],
        io: &mut Streams,
    ) -> Result<Output, Failure> {
        let usual = COMPILERS[usize::from(language != Language::Hip)..].iter().map(Path::new);
        let programs: Vec<_> = self.program.map_or_else(|| usual.collect(), |named| vec![named]);
        for program in programs {
            let mut command = Command::new(program);
            command.args(arguments).stdin(Stdio::null());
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
        Err(Failure::error(
            "source and bitcode need `hipcc` or `clang`, and neither is on the PATH; name one with \
             --compiler, or give IR, assembly or compiled code",
        ))
    }
}

/// What a compiler calls a GPU that `--gpu` may name by a product or a triple, with any features.
fn target_id(name: &str) -> String {
    let features = name.find(':').map_or("", |at| &name[at..]);
    find_as_typed(name).map_or_else(|| name.to_owned(), |gpu| format!("{}{features}", gpu.name))
}

fn target_cpu(ir: &str) -> Option<String> {
    let (_, rest) = ir.split_once("\"target-cpu\"=\"")?;
    Some(rest.split_once('"')?.0.to_owned())
}

/// A word as it can be pasted into a shell.
fn for_shell(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_=+:,./@".contains(c);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.to_owned(),
        false => format!("'{}'", escape(word, is_invisible).replace('\'', r"'\''")),
    }
}
