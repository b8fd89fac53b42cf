//! Tells a file's form from its first bytes. Its name counts only where those leave a doubt.

use std::borrow::Cow;

use super::text::BUNDLE_START;
use super::{assembly, bitcode, containers, json, kpack, remarks, wheel};

/// How much of a file decides whether the rest is worth reading.
pub const HEAD_BYTES: usize = 16 << 10;

/// A file with such a name should hold GPU code, so it is worth a message if it does not.
const GPU_EXTENSIONS: [&str; 5] = ["hsaco", "co", "hipfb", "amdgcn", "kpack"];

/// A file with such a name may hold GPU code.
const BUILD_EXTENSIONS: [&str; 12] =
    ["ll", "llir", "bc", "s", "asm", "o", "obj", "a", "lib", "so", "dll", "whl"];

/// A file with such a name is one that debug information may name.
const SOURCE_EXTENSIONS: [&str; 14] =
    ["hip", "cu", "cl", "py", "rs", "c", "cc", "cpp", "cxx", "h", "hh", "hpp", "hxx", "cuh"];

/// How a file came to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    /// The user named it. Text of no other form is taken for IR, and a foreign file is a problem.
    ByName,
    /// It lies in a folder, or beside a named file. If it is foreign it is passed over.
    InFolder,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Empty,
    /// A code object, or something that may hold some.
    Container,
    Kpack,
    Wheel,
    Bitcode,
    Ir,
    Json,
    /// Assembly, a log or IR: only the whole text tells.
    Text,
    Foreign,
}

impl Form {
    pub fn of(name: &str, head: &[u8], found: Found) -> Self {
        let is_named = found == Found::ByName;
        match head {
            [] => Self::Empty,
            _ if containers::is_container(head) => Self::Container,
            _ if head.starts_with(kpack::MAGIC) => Self::Kpack,
            _ if bitcode::is_bitcode(head) => Self::Bitcode,
            // A folder's other archives are mostly data.
            _ if head.starts_with(wheel::MAGIC) && (is_named || has_extension(name, &["whl"])) => {
                Self::Wheel
            }
            _ => Self::of_text(name, &decode(head), is_named),
        }
    }

    fn of_text(name: &str, head: &str, is_named: bool) -> Self {
        let is_code = |line: &&str| !line.is_empty() && !line.starts_with([';', '#', '/']);
        let first_line = head.lines().map(str::trim).find(is_code).unwrap_or_default();
        // Prose and programs may quote assembly, so a file that nobody named must start as some.
        let may_be_assembly = || {
            has_extension(name, &["s", "asm", "amdgcn"])
                || first_line.starts_with('.') && assembly::is_assembly(head)
        };
        let is_json = head.trim_start().starts_with('{');
        match triple(head) {
            Some(triple) if triple.contains("\"amdg") => Self::Ir,
            _ if head.trim_start().get(2..).is_some_and(|it| it.starts_with(BUNDLE_START)) => {
                Self::Text
            }
            _ if is_json && (is_named || json::may_be_launch(head)) => Self::Json,
            _ if head.contains('\0') => Self::Foreign,
            None if has_extension(name, &["ll", "llir"]) && !assembly::is_assembly(head) => {
                Self::Ir
            }
            _ if is_named || may_be_assembly() => Self::Text,
            _ => Self::Foreign,
        }
    }
}

/// For a command that takes IR alone: what else these bytes are, if they are of a binary form.
pub fn why_not_text(bytes: &[u8]) -> Option<&'static str> {
    match Form::of("", &bytes[..bytes.len().min(HEAD_BYTES)], Found::ByName) {
        Form::Bitcode => {
            Some("it is LLVM bitcode; turn it into text first: `llvm-dis kernel.bc -o kernel.ll`")
        }
        Form::Container | Form::Kpack | Form::Wheel => {
            Some("it holds compiled code, not IR; compile the source again with `-S -emit-llvm`")
        }
        _ => None,
    }
}

/// Compilers start a module of IR with its triple.
fn triple(head: &str) -> Option<&str> {
    let lines =
        head.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(';'));
    let mut header =
        lines.take_while(|line| line.starts_with("target ") || line.starts_with("source_filename"));
    header.find(|line| line.starts_with("target triple"))
}

/// UTF-8, or what a byte-order mark says.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

pub fn has_extension(name: &str, extensions: &[&str]) -> bool {
    let (_, extension) = name.rsplit_once('.').unwrap_or_default();
    extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
}

pub fn has_gpu_extension(name: &str) -> bool {
    has_extension(name, &GPU_EXTENSIONS)
}

/// Whether a file of this name that cannot be read may be hiding kernels.
pub fn has_build_extension(name: &str) -> bool {
    has_gpu_extension(name) || has_extension(name, &BUILD_EXTENSIONS)
}

/// Triton writes each file of its cache under such a name, or in such a folder, and then moves it.
pub fn is_being_written(path: &str) -> bool {
    path.rsplit(['/', '\\']).take(2).any(|part| part.contains("tmp.pid_"))
}

pub fn is_source_name(name: &str) -> bool {
    has_extension(name, &SOURCE_EXTENSIONS)
}

/// Whether a text that is not IR may be assembly or a log of remarks. This links none of their readers.
pub fn may_be_compilers_text(text: &str) -> bool {
    assembly::is_assembly(text) || assembly::may_be_assembly(text) || remarks::is_log(text)
}

/// Whether a file of this name is likely one text that an editor can hold.
pub fn is_text_name(name: &str) -> bool {
    has_extension(name, &["ll", "llir", "s", "asm", "amdgcn", "log", "txt"]) || is_source_name(name)
}

/// Whether a file that was decoded as text is one module, log or source, and no bundle or binary.
pub fn is_one_text(text: &str) -> bool {
    !text.contains('\0') && !text.contains(BUNDLE_START)
}
