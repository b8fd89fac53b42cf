//! Gathers equal atomics by source line, and puts the costly ones first.

use super::reason::space_name;
use super::remarks::remarks;
use crate::report::model::AtomicSpelling;
use crate::report::model::ModuleReport;
use crate::report::model::Reason;
use ldscope_ir::scope::Level;
use ldscope_ir::{AddrSpace, Ordering};
use ldscope_llc::passes::atomic::facts::Operation;
use std::cmp::Reverse;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::rows::{AtomicRow, cache_rows, count_rows, verdict_rows};
use crate::report::model::{Atomic, AtomicKind, AtomicOutcome, SourceLocation};
use ldscope_base::words::{code, count, list_of, number, short_list};

const MOST_NAMES: usize = 3;

/// Atomics that one line of source gives and that fare alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AtomicGroup {
    /// The source line or function, the lines of IR, and the kernels that reach it.
    pub place: String,
    /// How many there are, and what they do.
    pub title: String,
    pub count: u32,
    /// The members' lines in the input, ascending.
    pub lines: Vec<u32>,
    /// The answers, and then the cache operations, each for the GPUs that share it.
    pub rows: Vec<AtomicRow>,
    pub remarks: Vec<String>,
    /// Whether it needs no loop, no cache operation and no caveat on any chosen GPU.
    pub is_cheap: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key<'a> {
    /// Without debug info, a function stands in for the source line. The ordering is left out,
    /// since Triton spreads one `acq_rel` over the atomics of a line.
    Alike {
        place: Place<'a>,
        spelling: AtomicSpelling,
        value_type: &'a str,
        answers: Vec<(&'a [String], &'a Reason, &'a [&'static str])>,
    },
    /// Fences at workgroup scope, which every barrier has.
    Barriers,
    Runtime,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place<'a> {
    Source { function: &'a str, file: &'a str, line: u32 },
    Function(&'a str),
}

/// Worst first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Cost {
    DoesNotCompile,
    Loop,
    Unknown,
    CacheOperations,
    /// Native, but only on some memory or in some releases.
    Caveat,
    Nothing,
    /// Whatever it costs, it is not the user's to change.
    Unavoidable,
}

/// The groups that `report.kernels[kernel]` reaches or, with `None`, those of the whole module.
pub fn groups(report: &ModuleReport, kernel: Option<usize>) -> Vec<AtomicGroup> {
    let is_reached = |atomic: &&Atomic| {
        kernel.is_none_or(|it| atomic.kernels.binary_search(&(it as u32)).is_ok())
    };
    let mut members = IndexMap::<Key, Vec<&Atomic>, FxBuildHasher>::default();
    // The first group of each source line, which takes that line's fences.
    let mut of_line = FxHashMap::default();
    let (minor, major): (Vec<_>, Vec<_>) =
        report.atomics.iter().filter(is_reached).partition(|it| it.kind.is_minor());
    for atomic in major.into_iter().chain(minor) {
        let compiles = !atomic.has(AtomicOutcome::Unsupported);
        let is_fence = atomic.kind == AtomicKind::Fence && compiles;
        let key = match of_line.get(&place_of(atomic)) {
            _ if atomic.fate.is_runtime && compiles => Key::Runtime,
            _ if is_fence && level(atomic) == Some(Level::Workgroup) => Key::Barriers,
            Some(key) if is_fence => Key::clone(key),
            _ => key_of(atomic),
        };
        if atomic.at.source.is_some() && matches!(key, Key::Alike { .. }) {
            of_line.entry(place_of(atomic)).or_insert_with(|| key.clone());
        }
        members.entry(key).or_default().push(atomic);
    }
    members.sort_by_cached_key(|key, members| {
        let repeats = members.iter().any(|atomic| atomic.fate.in_loop);
        (cost(key, members), Reverse(repeats), Reverse(total(members)), members[0].at.line)
    });
    members.iter().map(|(key, members)| group(report, key, members)).collect()
}

fn place_of(atomic: &Atomic) -> Place<'_> {
    match &atomic.at.source {
        Some(source) => Place::Source {
            function: &atomic.function.symbol,
            file: &source.file,
            line: source.line,
        },
        None => Place::Function(&atomic.function.symbol),
    }
}

fn key_of(atomic: &Atomic) -> Key<'_> {
    let mut spelling = atomic.spelling.clone();
    if let AtomicSpelling::Instruction { ordering, .. } = &mut spelling {
        *ordering = Ordering::Monotonic;
    }
    let answers =
        atomic.fate.verdicts.iter().map(|(it, gpus)| (&it.instructions[..], &it.reason, &gpus[..]));
    Key::Alike {
        place: place_of(atomic),
        spelling,
        value_type: &atomic.value_type,
        answers: answers.collect(),
    }
}

fn level(atomic: &Atomic) -> Option<Level> {
    Some(atomic.written.as_ref()?.facts.scope?.level)
}

fn total(members: &[&Atomic]) -> u32 {
    members.iter().map(|atomic| atomic.copies).sum()
}

fn cost(key: &Key, members: &[&Atomic]) -> Cost {
    match members[0] {
        _ if !matches!(key, Key::Alike { .. }) => Cost::Unavoidable,
        first if first.has(AtomicOutcome::Unsupported) => Cost::DoesNotCompile,
        first if first.has(AtomicOutcome::CasLoop) => Cost::Loop,
        first if first.has(AtomicOutcome::NotModelled) => Cost::Unknown,
        _ if members.iter().any(|atomic| !atomic.fate.caches.is_empty()) => Cost::CacheOperations,
        first
            if first.fate.verdicts.iter().any(|(it, _)| it.note.is_some() || it.lost.is_some()) =>
        {
            Cost::Caveat
        }
        _ => Cost::Nothing,
    }
}

fn group(report: &ModuleReport, key: &Key, members: &[&Atomic]) -> AtomicGroup {
    let mut lines: Vec<_> = members.iter().map(|atomic| atomic.at.line).collect();
    lines.sort();
    lines.dedup();
    let (total, first) = (total(members), members[0]);
    let (origin, title, rows) = match key {
        Key::Runtime => (
            "Runtime code".to_owned(),
            format!("{} of `printf`, `assert` or other library code", count(total, "atomic")),
            count_rows(report, members),
        ),
        Key::Barriers => (
            "Barriers".to_owned(),
            format!("{} at workgroup scope", count(total, "fence")),
            cache_rows(report, members),
        ),
        Key::Alike { .. } => {
            let source = first.at.source.as_ref().map(SourceLocation::code);
            let rows = [verdict_rows(members), cache_rows(report, members)].concat();
            (source.unwrap_or_else(|| first.function.code()), title(members), rows)
        }
    };
    let remarks =
        members.iter().filter(|_| *key != Key::Runtime).flat_map(|atomic| remarks(atomic));
    let is_named = first.at.source.is_none() && matches!(key, Key::Alike { .. });
    AtomicGroup {
        place: format!("{origin}, {}{}", span(&lines), reach(report, members, is_named)),
        title,
        count: total,
        lines,
        rows,
        remarks: IndexSet::<_, FxBuildHasher>::from_iter(remarks).into_iter().collect(),
        is_cheap: cost(key, members) == Cost::Nothing,
    }
}

fn span(lines: &[u32]) -> String {
    match lines {
        [first, .., last] => format!("IR lines {first} to {last}"),
        _ => format!("IR line {}", lines[0]),
    }
}

/// `is_named` is whether the function has been named already.
fn reach(report: &ModuleReport, members: &[&Atomic], is_named: bool) -> String {
    let mut kernels: Vec<_> = members.iter().flat_map(|atomic| &atomic.kernels).collect();
    kernels.sort();
    kernels.dedup();
    let kernels: Vec<_> =
        kernels.into_iter().filter_map(|&at| report.kernels.get(at as usize)).collect();
    match kernels[..] {
        [] if report.kernels.is_empty() => String::new(),
        [] => ", which no kernel reaches".into(),
        [only] if is_named && only.name == members[0].function => String::new(),
        _ => {
            let names = kernels.iter().map(|kernel| kernel.name.code());
            format!(", in {}", short_list(names, kernels.len(), MOST_NAMES))
        }
    }
}

/// As IR names it, or an intrinsic's name after `llvm.amdgcn.`.
pub fn operation_name(spelling: &AtomicSpelling) -> &str {
    match spelling {
        AtomicSpelling::Intrinsic(name) => name,
        AtomicSpelling::Instruction { operation, .. } => match operation {
            Operation::Rmw(op) => op.keyword(),
            Operation::CmpXchg => "cmpxchg",
            Operation::Load => "load",
            Operation::Store => "store",
            Operation::Fence => "fence",
        },
    }
}

fn title(members: &[&Atomic]) -> String {
    let first = members[0];
    let (own, fences): (Vec<_>, Vec<_>) =
        members.iter().partition(|atomic| atomic.kind == first.kind);
    let (operation, ty) = (code(operation_name(&first.spelling)), code(&first.value_type));
    let mut parts = vec![match first.kind {
        AtomicKind::Intrinsic => format!("the intrinsic {operation}"),
        AtomicKind::Fence => operation,
        AtomicKind::CmpxchgLoop => format!("hand-written {operation} loop on {ty}"),
        _ => format!("{operation} of {ty}"),
    }];
    if total(&own) > 1 {
        parts[0] = format!("{} × {}", number(total(&own)), parts[0]);
    }
    if let AtomicSpelling::Instruction { space, .. } = first.spelling {
        let name = |space| if space == AddrSpace::LOCAL { "LDS".into() } else { space_name(space) };
        let orderings = own.iter().filter_map(|atomic| match atomic.spelling {
            AtomicSpelling::Instruction { ordering, .. } => Some(code(ordering.keyword())),
            AtomicSpelling::Intrinsic(_) => None,
        });
        parts.extend(space.map(|space| format!("{} pointer", name(space))));
        parts.extend(first.spelling.scope_name().map(|scope| format!("scope {}", code(scope))));
        parts.push(list_of(
            &Vec::from_iter(IndexSet::<_, FxBuildHasher>::from_iter(orderings)),
            "or",
        ));
    }
    if first.kind != AtomicKind::CmpxchgLoop && own.iter().any(|atomic| atomic.fate.result_used) {
        parts.push("result used".into());
    }
    if let Some(scope) = fences.first().and_then(|fence| fence.spelling.scope_name()) {
        parts.push(format!("with {} at scope {}", count(total(&fences), "fence"), code(scope)));
    }
    if own.iter().any(|atomic| atomic.fate.in_loop) {
        parts.push("inside a loop".into());
    }
    parts.join(", ")
}
