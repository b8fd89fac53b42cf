//! The original file and line that debug info gives a global or an instruction.

use std::iter::successors;

use super::model::SourceLocation;
use ldscope_builds::code::Location;
use ldscope_ir::lexer::unquote;
use ldscope_ir::{MdId, MdOperand, Module};
use rustc_hash::FxHashMap;

/// Scopes name their own file, so a longer chain is a cycle.
const MAX_SCOPES: usize = 8;
/// Likewise, far more calls than are ever inlined into one another.
const MAX_INLINED_CALLS: usize = 128;

const TOOLCHAIN_FOLDERS: [&str; 6] = [
    "/opt/rocm",
    "/usr/include/",
    "/include/hip/",
    "/include/c++/",
    "/lib/clang/",
    "/triton/language/",
];
const HEADER_ENDINGS: [&str; 8] = [".h", ".hh", ".hpp", ".hxx", ".cuh", ".inc", ".inl", ".tcc"];

/// The kinds of file, by how much a user wants to be sent there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum FileKind {
    Source,
    Header,
    Toolchain,
}

/// The file and line of a `!dbg` attachment: a location, a subprogram or a global variable.
///
/// For inlined code it is the innermost call that is in the user's source file, or failing that in
/// the user's headers: the line that calls `atomicAdd`, and not the one inside it.
pub fn debug_location(module: &Module, node: MdId) -> Option<SourceLocation> {
    let node = linked(module, node, "var").unwrap_or(node);
    let mut best: Option<(FileKind, SourceLocation)> = None;
    let calls = successors(Some(node), |&node| linked(module, node, "inlinedAt"));
    for found in calls.take(MAX_INLINED_CALLS).filter_map(|node| own_location(module, node)) {
        if found.0 == FileKind::Source {
            return Some(found.1);
        }
        best = best.filter(|best| best.0 <= found.0).or(Some(found));
    }
    best.map(|(_, location)| location)
}

/// The innermost line of a `!dbg` location that is the user's, if that is in a header which
/// [`debug_location`] passes over.
pub fn location_in_header(module: &Module, node: MdId) -> Option<SourceLocation> {
    let calls = successors(Some(node), |&node| linked(module, node, "inlinedAt"));
    let mut all = calls.take(MAX_INLINED_CALLS).filter_map(|node| own_location(module, node));
    let (kind, innermost) = all.find(|found| found.0 != FileKind::Toolchain)?;
    (kind == FileKind::Header && all.any(|found| found.0 == FileKind::Source)).then_some(innermost)
}

/// What [`debug_location`] and [`location_in_header`] give, for a line and the calls that it was inlined into.
pub fn users_lines(calls: Vec<Location>) -> (Option<SourceLocation>, Option<SourceLocation>) {
    let all = calls.into_iter().map(|Location { file, line }| {
        (kind_of(&format!("/{file}")), SourceLocation { file, line })
    });
    let all: Vec<_> = all.collect();
    let best = all.iter().min_by_key(|it| it.0);
    let innermost = all.iter().find(|it| it.0 != FileKind::Toolchain);
    let in_header = innermost.filter(|it| best.is_some_and(|best| best.0 < it.0));
    (best.map(|it| it.1.clone()), in_header.map(|it| it.1.clone()))
}

fn own_location(module: &Module, node: MdId) -> Option<(FileKind, SourceLocation)> {
    let Some(MdOperand::Int(line @ 1..)) = module.node_field(node, "line") else {
        return None;
    };
    let scopes = successors(Some(node), |&node| linked(module, node, "scope"));
    let file = scopes.take(MAX_SCOPES).find_map(|scope| linked(module, scope, "file"))?;
    let name = string(module, file, "filename")?;
    let folder = string(module, file, "directory").filter(|_| !name.starts_with('/'));
    let path = format!("{}/{name}", folder.unwrap_or_default());
    let location = SourceLocation { file: name, line: line.try_into().ok()? };
    Some((kind_of(&path.replace('\\', "/")), location))
}

fn kind_of(path: &str) -> FileKind {
    if TOOLCHAIN_FOLDERS.iter().any(|folder| path.contains(folder)) {
        FileKind::Toolchain
    } else if HEADER_ENDINGS.iter().any(|ending| path.ends_with(ending)) {
        FileKind::Header
    } else {
        FileKind::Source
    }
}

/// For each source file, the folder that its name counts from.
pub fn source_folders(module: &Module) -> FxHashMap<String, String> {
    let files = module.metadata.nodes.keys().filter(|&it| module.node_text(it).contains("DIFile("));
    files
        .filter_map(|it| Some((string(module, it, "filename")?, string(module, it, "directory")?)))
        .collect()
}

pub fn linked(module: &Module, node: MdId, field: &str) -> Option<MdId> {
    match module.node_field(node, field)? {
        MdOperand::Node(target) => Some(target),
        _ => None,
    }
}

pub fn string(module: &Module, node: MdId, field: &str) -> Option<String> {
    match module.node_field(node, field)? {
        MdOperand::String(text) => Some(String::from_utf8_lossy(&unquote(text)).into_owned()),
        _ => None,
    }
}
