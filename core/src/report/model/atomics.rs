//! The atomics' part of the report's schema.
//!
//! Sentences mark code with backticks and never quote the user's text.

use serde::{Deserialize, Serialize};

use super::SourceLocation;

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
}

/// How a GPU carries out an atomic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum AtomicOutcome {
    /// A hardware atomic, perhaps behind run-time checks of the address.
    Native,
    /// A compare-and-swap loop.
    CasLoop,
    /// Ordinary loads and stores, with no read-modify-write instruction.
    Plain,
    /// `llc` cannot compile it.
    Unsupported,
    /// ldscope has no answer.
    NotModelled,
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
    /// The memory that the pointer's type names: `flat`, `global`, `lds`, `private`, `buffer`, …
    /// This and `scope` are empty for an intrinsic.
    pub address_space: String,
    /// The sync scope; `system` where the input names none.
    pub scope: String,
    /// Whether anything reads the old value.
    pub result_used: bool,
    /// The chosen GPUs, grouped by answer. Each is in exactly one group.
    pub verdicts: Vec<AtomicVerdict>,
    /// What else to know on every GPU, such as a part that is not modelled.
    pub remarks: Vec<String>,
}

/// The IR construct behind an [`Atomic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum AtomicKind {
    /// An `atomicrmw`, or an old intrinsic that LLVM reads as one.
    Atomicrmw,
    /// A `cmpxchg` that the input itself retries.
    CmpxchgLoop,
    /// A call to a buffer-atomic intrinsic, or another that names one instruction.
    Intrinsic,
}

/// LLVM 22's answer for an atomic, on the GPUs that share it.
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
    /// LLVM 19's choice, where the function has `"amdgpu-unsafe-fp-atomics"`.
    pub llvm19: Option<Llvm19Choice>,
}

/// What LLVM 19, which obeyed `"amdgpu-unsafe-fp-atomics"`, made of an atomic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Llvm19Choice {
    /// How it was carried out.
    pub outcome: AtomicOutcome,
    /// The atomic instructions that `llc` selected, sorted.
    pub instructions: Vec<String>,
    /// Whether LLVM 19 used a hardware atomic where LLVM 22 makes a loop.
    pub lost: bool,
}

/// A change to the input that turns a loop into a hardware atomic.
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
    /// How to say it in HIP or to clang.
    pub in_source: String,
}

/// Replaces a stretch of the input. Lines and columns count from 1, columns in UTF-16 units;
/// the end is exclusive, so an insertion ends where it starts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct TextEdit {
    /// The line on which the stretch starts.
    pub line: u32,
    /// The column at which it starts.
    pub column: u32,
    /// The line on which it ends.
    pub end_line: u32,
    /// The column at which it ends.
    pub end_column: u32,
    /// What takes its place.
    pub text: String,
}

/// How many atomics of each kind a module or a kernel has on one GPU. Each copy of an inlined one
/// counts. No atomic is in two of `cas_loops`, `native`, `unsupported` and `not_modelled`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default)]
#[non_exhaustive]
pub struct AtomicCounts {
    /// Compare-and-swap loops, whoever wrote them.
    pub cas_loops: u32,
    /// Those of them that the input itself writes out.
    pub handwritten_loops: u32,
    /// Those of them in `printf`, `assert` and other runtime code.
    pub runtime_loops: u32,
    /// Read-modify-write atomics that are a hardware instruction.
    pub native: u32,
    /// Atomics and fences that `llc` cannot compile.
    pub unsupported: u32,
    /// Atomics for which ldscope has no answer. Any of them may be a loop.
    pub not_modelled: u32,
    /// Atomics and fences that write back or invalidate a cache.
    pub with_cache_operations: u32,
}
