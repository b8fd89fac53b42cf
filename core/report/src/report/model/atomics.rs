//! The atomics' part of the report's schema.
//!
//! Sentences mark code with backticks and never quote the user's text.

use serde::{Deserialize, Serialize};

use super::SourceLocation;
use ldscope_gpu::Llvm;

/// What one GPU makes of one `atomicrmw`; [`Atomic`] has the reasons.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
    #[serde(default)]
    pub cache_operations: Vec<String>,
    /// Whether `llc` first combines the wave's lanes, so that one lane does the atomic for all.
    #[serde(default)]
    pub wave_reduction: bool,
}

/// How a GPU carries out an atomic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
    /// As IR spells it; for a `cmpxchg`, what covers success and failure. Empty for an intrinsic.
    #[serde(default)]
    pub ordering: String,
    /// The cache operations around it, for the GPUs that have any.
    #[serde(default)]
    pub caches: Vec<AtomicCacheCost>,
    /// Whether a loop of its function, or of a caller, repeats it. Its own retries do not count.
    #[serde(default)]
    pub in_loop: bool,
    /// Whether it belongs to `printf`, `assert` or other runtime code.
    #[serde(default)]
    pub is_runtime: bool,
    /// How often it is compiled. Inlined copies that fare differently are separate entries.
    #[serde(default = "one")]
    pub copies: u32,
    /// The kernels that may reach it, by their positions in [`Report::kernels`](super::Report::kernels).
    #[serde(default)]
    pub kernels: Vec<u32>,
}

fn one() -> u32 {
    1
}

/// The cache operations around an atomic or a fence, on the GPUs that share them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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

/// The IR construct behind an [`Atomic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum AtomicKind {
    /// An `atomicrmw`, or an old intrinsic that LLVM reads as one.
    Atomicrmw,
    /// A `cmpxchg` that the input itself retries.
    CmpxchgLoop,
    /// A call to a buffer-atomic intrinsic, or another that names one instruction.
    Intrinsic,
    /// A `cmpxchg` that is not retried. This and the next three are only in
    /// [`Report::other_atomics`](super::Report::other_atomics).
    Cmpxchg,
    /// An atomic load.
    Load,
    /// An atomic store.
    Store,
    /// A fence.
    Fence,
}

impl AtomicKind {
    /// Whether it is listed only where it costs something.
    pub fn is_minor(self) -> bool {
        matches!(self, Self::Cmpxchg | Self::Load | Self::Store | Self::Fence)
    }
}

/// The chosen release's answer for an atomic, on the GPUs that share it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
    /// Where a native instruction can go wrong, and what could be written instead of a loop.
    #[serde(default)]
    pub notes: Vec<String>,
    /// Set if one release has an instruction for it and a later one a loop.
    #[serde(default)]
    pub lost: Option<LostInstruction>,
}

/// An instruction that a release of LLVM stopped choosing for an atomic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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

/// What LLVM 19, which obeyed `"amdgpu-unsafe-fp-atomics"`, made of an atomic.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Llvm19Choice {
    /// How it was carried out.
    pub outcome: AtomicOutcome,
    /// The atomic instructions that `llc` selected, sorted.
    pub instructions: Vec<String>,
    /// Whether LLVM 19 used a hardware atomic where LLVM 22 makes a loop.
    pub lost: bool,
}

/// A change to the input that turns a loop into a hardware atomic, or removes cache operations.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AtomicFix {
    /// The change, in one line.
    pub title: String,
    /// What must be true of the program for the change to be safe.
    pub promises: Vec<AtomicPromise>,
    /// The change to the IR: ascending, disjoint, and all in terms of the unchanged text.
    pub edits: Vec<TextEdit>,
    /// How to make the whole change in the language that the IR came from; empty for plain IR.
    #[serde(default)]
    pub in_source: Vec<String>,
}

/// One thing that a fix tells the compiler to assume.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AtomicPromise {
    /// What the user asserts.
    pub claim: String,
    /// What goes wrong if that is false.
    pub risk: String,
    /// How to say it in the language that the IR came from, or else in IR.
    pub in_source: String,
}

/// Replaces a stretch of the input. Lines and columns count from 1, columns in UTF-16 units;
/// the end is exclusive, so an insertion ends where it starts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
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
