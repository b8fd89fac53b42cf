//! The atomics, with their verdicts, costs and fixes.

use ldscope_gpu::Llvm;
use ldscope_ir::{AddrSpace, Ordering};
use ldscope_report::present::atomics::{fixes, notes, operation_name, reason, remarks};
use ldscope_report::report::model as found;
use serde::{Deserialize, Serialize};

use super::*;

/// What one GPU makes of one `atomicrmw`; [`Atomic`] has the reasons.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct GpuAtomic {
    /// The function's symbol, without `@` or quotes.
    pub function: String,
    /// The instruction's line in the input.
    pub line: u32,
    /// How it is carried out.
    pub outcome: AtomicOutcome,
    /// The atomic instructions that `llc` selects, sorted.
    pub instructions: Vec<String>,
    /// Whether any path through it is a compare-and-swap loop.
    pub cas_loop: bool,
    /// The cache write-backs before it and then the invalidations after it, with their modifiers.
    pub cache_operations: Vec<String>,
    /// Whether `llc` first combines the wave's lanes, so that one lane does the atomic for all.
    pub wave_reduction: bool,
}

/// One atomic of the input, with its verdict on every chosen GPU.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Atomic {
    /// The function's symbol, without `@` or quotes.
    pub function: String,
    /// That function's name in the source language.
    pub display_name: String,
    /// The instruction's line in the input, from 1.
    pub line: u32,
    /// Its column, from 1, in UTF-16 units.
    pub column: u32,
    /// Where it came from.
    pub source: Option<SourceLocation>,
    /// How the input spells it.
    pub kind: AtomicKind,
    /// The operation as IR names it, such as `fmax` or `cmpxchg`.
    pub operation: String,
    /// The value's type as IR writes it, such as `<2 x half>`.
    pub value_type: String,
    /// Absent for a fence. This, `scope` and `ordering` are absent for an intrinsic.
    pub address_space: Option<AddressSpace>,
    /// The sync scope as the input spells it; `system` where it names none.
    pub scope: Option<String>,
    /// Whether anything reads the old value.
    pub result_used: bool,
    /// The chosen GPUs, grouped by answer. Each is in exactly one group.
    pub verdicts: Vec<AtomicVerdict>,
    /// What else to know on every GPU, such as a part that is not modelled.
    pub remarks: Vec<String>,
    /// For a `cmpxchg`, what covers success and failure.
    pub ordering: Option<AtomicOrdering>,
    /// The cache operations around it, for the GPUs that have any.
    pub caches: Vec<AtomicCacheCost>,
    /// Whether a loop of its function, or of a caller, repeats it. Its own retries do not count.
    pub in_loop: bool,
    /// Whether it belongs to `printf`, `assert` or other runtime code.
    pub is_runtime: bool,
    /// How often it is compiled. Inlined copies that fare differently are separate entries.
    pub copies: u32,
    /// The kernels that may reach it, by their positions in [`Report::kernels`](crate::Report::kernels).
    pub kernels: Vec<u32>,
}

/// The cache operations around an atomic or a fence, on the GPUs that share them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AtomicCacheCost {
    /// The GPUs, in the order chosen.
    pub gpus: Vec<String>,
    /// The write-backs before it, in order and with their modifiers.
    pub before: Vec<String>,
    /// The invalidations after it, likewise.
    pub after: Vec<String>,
    /// Whether a compare-and-swap loop repeats them on every try.
    pub on_every_try: bool,
    /// The weaker orderings and scopes that remove some or all of them.
    pub fixes: Vec<AtomicFix>,
}

/// The chosen release's answer for an atomic, on the GPUs that share it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AtomicVerdict {
    /// The GPUs, in the order chosen.
    pub gpus: Vec<String>,
    /// How they carry it out.
    pub outcome: AtomicOutcome,
    /// The atomic instructions that `llc` selects, sorted.
    pub instructions: Vec<String>,
    /// The condition that decided it. For a loop with no fix, also the GPUs that have the
    /// instruction.
    pub reason: String,
    /// For a loop, the smallest change that makes it native on these GPUs, if there is one.
    pub fix: Option<AtomicFix>,
    /// Changes just as small that make other promises.
    pub other_fixes: Vec<AtomicFix>,
    /// Where a native instruction can go wrong, and what could be written instead of a loop.
    pub notes: Vec<String>,
    /// Set if one release has an instruction for it and a later one a loop.
    pub lost: Option<LostInstruction>,
}

/// An instruction that a release of LLVM stopped choosing for an atomic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct LostInstruction {
    /// The last release that chooses it.
    pub last: Llvm,
    /// The first that makes a loop.
    pub loop_from: Llvm,
    /// What the last one selects, sorted.
    pub instructions: Vec<String>,
    /// The smallest change that brings it back, if there is one.
    pub fix: Option<AtomicFix>,
}

/// A change to the input that turns a loop into a hardware atomic, or removes cache operations.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AtomicFix {
    /// The change, in one line.
    pub title: String,
    /// What must be true of the program for the change to be safe.
    pub promises: Vec<AtomicPromise>,
    /// The change to the IR: ascending, disjoint, and all in terms of the unchanged text.
    pub edits: Vec<TextEdit>,
    /// How to make the whole change in the language that the IR came from; empty for plain IR.
    pub in_source: Vec<String>,
}

/// One thing that a fix tells the compiler to assume.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AtomicPromise {
    /// What the user asserts.
    pub claim: String,
    /// What goes wrong if that is false.
    pub risk: String,
}

/// The memory that a pointer's type names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum AddressSpace {
    Flat,
    Global,
    Gds,
    Lds,
    Constant,
    Private,
    Buffer,
    #[serde(other)]
    Other,
}

/// An atomic's ordering, under its name in IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AtomicOrdering {
    Unordered,
    Monotonic,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

impl GpuAtomic {
    pub(super) fn new(atomic: &found::Atomic, gpu: &str) -> Self {
        let verdict = atomic.verdict(gpu);
        let operations = atomic.cache_cost(gpu).map(|cost| cost.operations).unwrap_or_default();
        Self {
            function: atomic.function.symbol.clone(),
            line: atomic.at.line,
            outcome: verdict.outcome,
            instructions: verdict.instructions.clone(),
            cas_loop: verdict.outcome == AtomicOutcome::CasLoop,
            cache_operations: owned(&[operations.before, operations.after].concat()),
            wave_reduction: atomic.is_reduced(gpu),
        }
    }
}

impl From<found::Atomic> for Atomic {
    fn from(atomic: found::Atomic) -> Self {
        let (written, fate) = (atomic.written.as_ref(), &atomic.fate);
        let (space, ordering) = match atomic.spelling {
            found::AtomicSpelling::Instruction { space, ordering, .. } => (space, Some(ordering)),
            found::AtomicSpelling::Intrinsic(_) => (None, None),
        };
        let cache_cost = |(cost, gpus): &found::OnGpus<found::CacheCost>| AtomicCacheCost {
            gpus: owned(gpus),
            before: owned(cost.operations.before),
            after: owned(cost.operations.after),
            on_every_try: cost.on_every_try,
            fixes: cost.fixes.iter().filter_map(|it| fix(it, written)).collect(),
        };
        Self {
            remarks: remarks::remarks(&atomic),
            verdicts: fate.verdicts.iter().map(|it| verdict(it, written)).collect(),
            caches: fate.caches.iter().map(cache_cost).collect(),
            operation: operation_name(&atomic.spelling).to_owned(),
            address_space: space.map(address_space),
            scope: atomic.spelling.scope_name().map(str::to_owned),
            ordering: ordering.map(atomic_ordering),
            result_used: fate.result_used,
            in_loop: fate.in_loop,
            is_runtime: fate.is_runtime,
            function: atomic.function.symbol,
            display_name: atomic.function.display,
            line: atomic.at.line,
            column: atomic.column,
            source: atomic.at.source,
            kind: atomic.kind,
            value_type: atomic.value_type,
            copies: atomic.copies,
            kernels: atomic.kernels,
        }
    }
}

fn verdict(
    (verdict, gpus): &found::OnGpus<found::Verdict>,
    written: Option<&found::Written>,
) -> AtomicVerdict {
    let mut fixes = verdict.fixes.iter().filter_map(|it| fix(it, written));
    AtomicVerdict {
        gpus: owned(gpus),
        outcome: verdict.outcome,
        instructions: verdict.instructions.clone(),
        reason: reason::reason(&verdict.reason, gpus),
        fix: fixes.next(),
        other_fixes: fixes.collect(),
        notes: verdict
            .note
            .iter()
            .zip(written)
            .map(|(it, written)| notes::note(it, written))
            .collect(),
        lost: verdict.lost.as_ref().map(|lost| LostInstruction {
            last: lost.last,
            loop_from: lost.loop_from,
            instructions: lost.instructions.clone(),
            fix: lost.fix.as_ref().and_then(|it| fix(it, written)),
        }),
    }
}

fn fix(fix: &found::Fix, written: Option<&found::Written>) -> Option<AtomicFix> {
    let fixes::WordedFix { title, promises, recipes, edits } = fixes::worded(fix, written?);
    let promises = promises.into_iter().map(|it| AtomicPromise { claim: it.claim, risk: it.risk });
    Some(AtomicFix { title, promises: promises.collect(), edits, in_source: recipes })
}

fn address_space(space: AddrSpace) -> AddressSpace {
    match space {
        AddrSpace::FLAT => AddressSpace::Flat,
        AddrSpace::GLOBAL => AddressSpace::Global,
        AddrSpace::REGION => AddressSpace::Gds,
        AddrSpace::LOCAL => AddressSpace::Lds,
        AddrSpace::CONSTANT | AddrSpace::CONSTANT_32 => AddressSpace::Constant,
        AddrSpace::PRIVATE => AddressSpace::Private,
        AddrSpace::BUFFER => AddressSpace::Buffer,
        _ => AddressSpace::Other,
    }
}

fn atomic_ordering(ordering: Ordering) -> AtomicOrdering {
    match ordering {
        Ordering::Unordered => AtomicOrdering::Unordered,
        Ordering::Monotonic => AtomicOrdering::Monotonic,
        Ordering::Acquire => AtomicOrdering::Acquire,
        Ordering::Release => AtomicOrdering::Release,
        Ordering::AcqRel => AtomicOrdering::AcqRel,
        Ordering::SeqCst => AtomicOrdering::SeqCst,
    }
}
