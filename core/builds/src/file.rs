//! Tells a file's form by its content, and hands it to the reader for that form.

use std::borrow::Cow;

use super::bytes::{Bytes, Window, within_limit};
use super::containers::{self, Part, PartResult};
use super::{Content, File, Problem, ProblemKind, assembly, triton};
use ldscope_base::limits::{MAX_INPUT_BYTES, MAX_IR_BYTES};

/// How much of a file decides whether the rest is worth reading.
const HEAD_BYTES: usize = 16 << 10;

/// A file with such a name should hold GPU code, so it is worth a message if it does not.
const GPU_EXTENSIONS: [&str; 5] = [".hsaco", ".co", ".hipfb", ".amdgcn", ".llir"];

/// How a file came to be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Found {
    /// The user named it. Text of no other form is taken for IR, and a foreign file is a problem.
    ByName,
    /// It lies in a folder, or beside a named file. If it is foreign it is passed over.
    InFolder,
}

pub fn read(name: &str, bytes: &[u8], found: Found) -> File {
    read_with(name, &bytes, found, |parts| parts.iter().map(Part::read).collect())
}

/// As [`read`], but leaves it to `read_parts` to read each of a library's parts, in their order.
pub fn read_with(
    name: &str,
    bytes: &dyn Bytes,
    found: Found,
    read_parts: impl FnOnce(&[Part]) -> Vec<PartResult>,
) -> File {
    let window = Window::new(bytes);
    let (content, problem) = match window.head(HEAD_BYTES) {
        Ok(head) if containers::is_container(&head) => read_container(window, read_parts),
        Ok(head) => match read_plain(name, window, &head, found) {
            Ok(content) => (content, None),
            Err(problem) => (Content::Nothing, Some(problem)),
        },
        Err(error) => (Content::Nothing, Some(error.into())),
    };
    let expected = found == Found::ByName || GPU_EXTENSIONS.iter().any(|end| name.ends_with(end));
    let problem = problem.filter(|problem| expected || problem.kind != ProblemKind::Foreign);
    File { name: name.to_owned(), content, problem }
}

/// One bad part does not hide the kernels in the others.
fn read_container(
    window: Window,
    read_parts: impl FnOnce(&[Part]) -> Vec<PartResult>,
) -> (Content, Option<Problem>) {
    let mut parts = Vec::new();
    let mut problem = containers::find_parts(window, &mut parts).err();
    let results = read_parts(&parts);
    let mut kernels = Vec::with_capacity(results.iter().flatten().map(Vec::len).sum());
    for result in results {
        match result {
            Ok(mut more) => kernels.append(&mut more),
            Err(found) => _ = problem.get_or_insert(found),
        }
    }
    if kernels.is_empty() {
        return (Content::Nothing, problem.or_else(|| Some(no_kernels())));
    }
    let partly = |problem: Problem| Problem::broken(format!("in one part, {}", problem.message));
    (Content::Kernels(kernels), problem.map(partly))
}

fn read_plain(name: &str, window: Window, head: &[u8], found: Found) -> Result<Content, Problem> {
    if is_bitcode(head) {
        return Ok(if found == Found::ByName { Content::Bitcode } else { Content::Nothing });
    }
    if found == Found::ByName {
        within_limit(window.size(), MAX_INPUT_BYTES)?;
    }
    let head = decode(head);
    let is_json = head.trim_start().starts_with('{');
    let (is_launch, is_ir) = (is_json && triton::is_launch(&head), is_amdgpu_ir(name, &head));
    let foreign = || Problem::foreign("it is not IR, assembly or compiled code for an AMD GPU");
    let worth_reading = match found {
        _ if is_ir || is_launch => true,
        _ if head.contains('\0') => false,
        Found::ByName => true,
        Found::InFolder => {
            name.ends_with(".s")
                || head.trim_start().starts_with(['.', ';', '#']) && assembly::is_assembly(&head)
        }
    };
    if !worth_reading {
        return Err(foreign());
    }

    let most = if is_ir { MAX_IR_BYTES } else { MAX_INPUT_BYTES };
    let bytes = window.head(within_limit(window.size(), most)?)?;
    let text = decode(&bytes);
    if is_json && text.contains("\"gpus\"") && text.contains("\"diagnostics\"") {
        Ok(if found == Found::ByName {
            Content::SavedReport(text.into())
        } else {
            Content::Nothing
        })
    } else if is_launch {
        triton::launch(&text).map(Content::Triton)
    } else if !is_ir && assembly::is_assembly(&text) {
        let kernels = assembly::kernels(&text, &[]).map_err(|stop| match stop {
            assembly::Stop::Refused(problem) | assembly::Stop::NotFor(problem) => problem,
            assembly::Stop::NeedsAssembler(why) => {
                Problem::broken(format!("{why}; assemble it first"))
            }
        })?;
        if kernels.is_empty() { Err(no_kernels()) } else { Ok(Content::Kernels(kernels)) }
    } else if is_ir || found == Found::ByName {
        within_limit(text.len() as u64, MAX_IR_BYTES)?;
        Ok(Content::Ir(text.into()))
    } else {
        Err(foreign())
    }
}

fn no_kernels() -> Problem {
    Problem::foreign("it holds no kernel for an AMD GPU")
}

/// UTF-8, or what a byte-order mark says.
fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Plain, or in its wrapper.
pub fn is_bitcode(head: &[u8]) -> bool {
    head.starts_with(b"BC\xc0\xde") || head.starts_with(b"\xde\xc0\x17\x0b")
}

/// Compilers start a module with its triple. Only its name gives away one that has none.
fn is_amdgpu_ir(name: &str, head: &str) -> bool {
    let lines =
        head.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(';'));
    let mut header =
        lines.take_while(|line| line.starts_with("target ") || line.starts_with("source_filename"));
    match header.find(|line| line.starts_with("target triple")) {
        Some(triple) => triple.contains("\"amdg"),
        None => {
            (name.ends_with(".ll") || name.ends_with(".llir"))
                && !head.contains('\0')
                && !assembly::is_assembly(head)
        }
    }
}
