//! What was let pass in reading the input, and what that could change.

use super::model::{Code, Diagnostic};
use super::places::position;
use ldscope_base::words::{code, list, short_list};
use ldscope_ir::source::Span;
use ldscope_ir::syntax::{Clutter, Flaws, Gap};
use ldscope_ir::{Attachment, Module};

const NAMES_SHOWN: usize = 8;
const WHOLE: &str = "Give the whole module, down to its last line.";

/// The attachments whose contents an answer depends on.
const READ_KINDS: [(&str, &str); 6] = [
    ("noalias.addrspace", "whether a flat atomic tests for private memory"),
    ("mmra", "an atomic's cache operations"),
    ("absolute_symbol", "the addresses of LDS variables, and so the LDS size"),
    ("reqd_work_group_size", "a kernel's workgroup size"),
    ("callback", "which functions a kernel reaches"),
    ("dbg", "source lines"),
];

pub fn diagnostics(module: &Module, flaws: &Flaws) -> Vec<Diagnostic> {
    let mut found: Vec<_> =
        flaws.gaps.iter().map(|&(kind, line)| gap(kind).at((line, 1))).collect();
    found.extend(missing_groups(module, &flaws.missing_groups));
    found.extend(missing_nodes(module, &flaws.missing_nodes));
    found.extend(cleaned(&flaws.clutter));
    found
}

fn cleaned(clutter: &[(Clutter, u32)]) -> Option<Diagnostic> {
    let first = clutter.iter().map(|&(_, line)| line).min()?;
    let name = |&(kind, _): &(Clutter, u32)| match kind {
        Clutter::OddSpaces => "no-break or other unusual spaces",
        Clutter::CurlyQuotes => "curly quotes",
        Clutter::QuoteMarks => "the `>` marks of a quotation",
        Clutter::Fence => "the text around a fenced block",
        Clutter::LineNumbers => "line numbers",
        Clutter::DiffMarks => "the marks of a diff",
        Clutter::RemovedLines => "the lines that a diff removes",
        Clutter::Banner => "an `IR Dump` banner",
        Clutter::HostCode => "the host's module",
    };
    let names: Vec<_> = clutter.iter().map(name).collect();
    let message = format!("ldscope read past {}, which LLVM's tools would refuse", list(&names));
    Some(Diagnostic::note(Code::InputCleaned, message).at((first, 1)))
}

fn gap(kind: Gap) -> Diagnostic {
    let (message, help) = match kind {
        Gap::Lines => (
            "lines are missing before this one, and any figure could depend on them",
            "Give the whole module.",
        ),
        Gap::OtherGpus => (
            "only the bundle's first GPU module was read; those from here on may give other figures",
            "Compile with one `--offload-arch` at a time.",
        ),
        Gap::UnfinishedLine => {
            ("the text ends in the middle of this line, which was left out", WHOLE)
        }
    };
    Diagnostic::warning(Code::InputIncomplete, message).help(help)
}

fn missing_groups(module: &Module, mentions: &[Span]) -> Option<Diagnostic> {
    let effects = [
        "the GPU",
        "the workgroup size",
        "occupancy",
        "inlining",
        "where private arrays go",
        "whether the stack is dynamic",
        "the choice of atomics",
    ];
    missing(module, mentions, "attribute group", &effects)
}

fn missing_nodes(module: &Module, mentions: &[Span]) -> Option<Diagnostic> {
    mentions.first()?;
    let is_missing = |attachment: &&Attachment| module.node_text(attachment.node).is_empty();
    let attachments = || {
        let of_globals = module.live_globals().flat_map(|(_, global)| &global.attachments);
        of_globals.chain(module.bodies().flat_map(|(_, body)| &body.attachments))
    };
    let is_affected = |(kind, _): &&(&str, &str)| {
        let kind = module.metadata.find_kind(kind);
        attachments().filter(is_missing).any(|attachment| Some(attachment.kind) == kind)
    };
    let mut effects: Vec<_> =
        READ_KINDS.iter().filter(is_affected).map(|&(_, effect)| effect).collect();
    effects.push("which release of LLVM the report follows");
    missing(module, mentions, "metadata node", &effects)
}

fn missing(module: &Module, mentions: &[Span], noun: &str, effects: &[&str]) -> Option<Diagnostic> {
    let first = position(&module.source, *mentions.first()?);
    let mut names: Vec<_> = mentions.iter().map(|&span| module.source.slice(span)).collect();
    names.sort_by_key(|&name| (name.len(), name));
    let names = short_list(names.into_iter().map(code), mentions.len(), NAMES_SHOWN);
    let subject = match mentions {
        [_] => format!("{noun} {names} is not defined, and was read as empty"),
        _ => format!("{noun}s {names} are not defined, and were read as empty"),
    };
    let message = format!("{subject}; that could change {}", list(effects));
    Some(Diagnostic::warning(Code::InputIncomplete, message).at(first).help(WHOLE))
}
