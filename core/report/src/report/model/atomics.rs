//! Each atomic, with what becomes of it on each GPU.

use std::iter::Sum;
use std::ops::AddAssign;

use ldscope_gpu::Llvm;
use ldscope_ir::{AddrSpace, Ordering};
use ldscope_llc::passes::atomic::answer::{Builtin, Gap, Prospect};
use ldscope_llc::passes::atomic::cache::CacheOperations;
use ldscope_llc::passes::atomic::decide::{Blocker, Check, Permit};
use ldscope_llc::passes::atomic::facts::{Facts, Operation};
use ldscope_llc::passes::atomic::fix::Change;
use ldscope_llc::passes::atomic::lowering::Rewrite;
use ldscope_llc::passes::atomic::select::Failure;
use ldscope_llc::passes::atomic::wave::Reduction;
use serde::{Deserialize, Serialize};

use super::{Location, Name};

/// One atomic of the input, with those of its compiled copies that fare alike.
#[derive(Clone)]
pub struct Atomic {
    pub function: Name,
    pub at: Location,
    pub column: u32,
    pub kind: AtomicKind,
    pub spelling: AtomicSpelling,
    /// As IR writes it.
    pub value_type: String,
    /// Absent for an intrinsic that is not modelled.
    pub written: Option<Written>,
    pub fate: AtomicFate,
    pub copies: u32,
    /// The kernels that may reach it, by their positions in the report, ascending.
    pub kernels: Vec<u32>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum AtomicSpelling {
    Instruction {
        operation: Operation,
        /// That which the pointer's type names. A fence has none.
        space: Option<AddrSpace>,
        /// The input's own word, which LLVM may not know. It is empty for the system's.
        scope: String,
        /// For a `cmpxchg`, what covers success and failure.
        ordering: Ordering,
    },
    /// By its name after `llvm.amdgcn.`.
    Intrinsic(String),
}

impl AtomicSpelling {
    /// `system` where the input names none.
    pub fn scope_name(&self) -> Option<&str> {
        match self {
            Self::Instruction { scope, .. } => {
                Some(if scope.is_empty() { "system" } else { scope })
            }
            Self::Intrinsic(_) => None,
        }
    }
}

/// An atomic as its author sees it, on which the advice depends.
#[derive(Clone)]
pub struct Written {
    pub front_end: FrontEnd,
    pub call: Call,
    /// The release whose passes are followed.
    pub llvm: Llvm,
    pub facts: Facts,
}

/// The language that IR came from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FrontEnd {
    Hip,
    OpenCl,
    Triton,
    /// Written by hand, or by a compiler that there is no advice for.
    PlainIr,
}

/// How HIP source wrote an atomic.
#[derive(Clone, PartialEq, Eq)]
pub enum Call {
    /// `__hip_atomic_fetch_add` or another of clang's builtins.
    Builtin,
    /// `atomicAdd` or its kin, by name.
    Wrapper(String),
    Unknown,
}

/// All in which the inlined copies of one atomic can differ.
#[derive(Clone, Default, PartialEq)]
pub struct AtomicFate {
    /// Each GPU is in exactly one.
    pub verdicts: Vec<OnGpus<Verdict>>,
    pub caches: Vec<OnGpus<CacheCost>>,
    pub reductions: Vec<OnGpus<Reduction>>,
    pub remarks: Vec<Remark>,
    pub result_used: bool,
    /// A loop of its function, or of a caller, repeats it. Its own retries do not count.
    pub in_loop: bool,
    /// It belongs to `printf`, `assert` or other runtime code.
    pub is_runtime: bool,
}

/// A value, and the GPUs that share it in the order chosen.
pub type OnGpus<T> = (T, Vec<&'static str>);

fn on_gpu<'a, T>(all: &'a [OnGpus<T>], gpu: &str) -> Option<&'a T> {
    all.iter().find(|(_, gpus)| gpus.contains(&gpu)).map(|(value, _)| value)
}

impl Atomic {
    pub fn verdict(&self, gpu: &str) -> &Verdict {
        on_gpu(&self.fate.verdicts, gpu).expect("each GPU of the report has a verdict")
    }

    pub fn cache_cost(&self, gpu: &str) -> Option<&CacheCost> {
        on_gpu(&self.fate.caches, gpu)
    }

    pub fn is_reduced(&self, gpu: &str) -> bool {
        on_gpu(&self.fate.reductions, gpu).is_some_and(|&it| it != Reduction::Undecided)
    }

    pub fn has(&self, outcome: AtomicOutcome) -> bool {
        self.fate.verdicts.iter().any(|(verdict, _)| verdict.outcome == outcome)
    }

    /// For some of its copies.
    pub fn counts(&self, gpu: &str, copies: u32) -> AtomicCounts {
        let (outcome, is_runtime) = (self.verdict(gpu).outcome, self.fate.is_runtime);
        let is_loop = outcome == AtomicOutcome::CasLoop;
        let each = |holds: bool| if holds { copies } else { 0 };
        AtomicCounts {
            cas_loops: each(is_loop),
            handwritten_loops: each(is_loop && self.kind == AtomicKind::CmpxchgLoop && !is_runtime),
            runtime_loops: each(is_loop && is_runtime),
            native: each(outcome == AtomicOutcome::Native && self.kind != AtomicKind::Cmpxchg),
            unsupported: each(outcome == AtomicOutcome::Unsupported),
            not_modelled: each(outcome == AtomicOutcome::NotModelled),
            with_cache_operations: each(self.cache_cost(gpu).is_some()),
        }
    }
}

#[derive(Clone, PartialEq)]
pub struct Verdict {
    pub outcome: AtomicOutcome,
    /// Sorted.
    pub instructions: Vec<String>,
    pub reason: Reason,
    /// The smallest changes that make a loop native, the advised one first.
    pub fixes: Vec<Fix>,
    pub note: Option<Note>,
    pub lost: Option<Lost>,
}

/// The condition that decided a verdict, and no more: atomics with equal reasons are told together.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Reason {
    NotModelled(Gap),
    Fails {
        failure: Failure,
        llvm: Llvm,
        space: AddrSpace,
    },
    /// With whether there is one that returns nothing.
    NoBufferInstruction {
        llvm: Llvm,
        only_for_result: bool,
    },
    Handwritten,
    Fence,
    NeedsNoLoop,
    Expanded(Expansion),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Expansion {
    pub llvm: Llvm,
    pub rewrites: Vec<Rewrite>,
    /// Of the path that reaches global memory.
    pub end: Option<PathEnd>,
    pub no_fix: Option<NoFix>,
    pub check: Option<AddressCheck>,
    /// It is a loop, on a GPU for which this release's `llc` crashes on some.
    pub may_crash: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum PathEnd {
    Plain,
    /// With what lets it flush denormals, if it does.
    Kept(Permit, Option<DenormalWaiver>),
    Loop(Blocker, AddrSpace),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum DenormalWaiver {
    Intrinsic,
    Metadata,
    FunctionMode,
    UnsafeAttribute,
}

/// For a loop that no promise removes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct NoFix {
    /// The families of GPUs on which it can be native.
    pub native_on: Vec<&'static str>,
    pub only_for_result: bool,
    pub is_float_subtraction: bool,
}

/// A test of the address at run time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AddressCheck {
    pub why: Check,
    pub has_lds_branch: bool,
    /// Promising no private memory would remove it.
    pub is_avoidable: bool,
}

/// Where a native instruction can go wrong, or what could be written instead of a loop.
#[derive(Clone, PartialEq)]
pub enum Note {
    /// This release uses the instruction on any memory.
    Unguarded(Llvm),
    Promised,
    PromisedByDefault,
    /// The `atomicrmw` that does what a hand-written loop does, if there is one.
    Replacement {
        builtin: Option<Builtin>,
        may_be_minimum: bool,
    },
    /// What the same add of two 16-bit floats would be.
    Packed(Prospect),
}

/// An instruction that a release of LLVM stopped choosing.
#[derive(Clone, PartialEq)]
pub struct Lost {
    pub last: Llvm,
    pub loop_from: Llvm,
    pub instructions: Vec<String>,
    pub fix: Option<Fix>,
}

#[derive(Clone, PartialEq)]
pub struct Fix {
    pub changes: Vec<Change>,
    /// Ascending, disjoint, and all in terms of the unchanged text.
    pub edits: Vec<TextEdit>,
    /// For a weaker ordering or scope, the cache operations that stay.
    pub leaves: Option<CacheOperations>,
}

#[derive(Clone, PartialEq)]
pub struct CacheCost {
    pub operations: CacheOperations,
    /// A compare-and-swap loop repeats them.
    pub on_every_try: bool,
    pub fixes: Vec<Fix>,
}

/// What else to know about an atomic, on every GPU.
#[derive(Clone, Copy, PartialEq)]
pub enum Remark {
    MovedBySanitizer,
    /// Its flat pointer always leads to this memory.
    Inferred(AddrSpace),
    AttributeIgnored,
    UnreadMetadata(&'static str),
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

/// The IR construct behind an atomic.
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
    /// the report's `other_atomics`.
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

impl AddAssign for AtomicCounts {
    fn add_assign(&mut self, other: Self) {
        self.cas_loops += other.cas_loops;
        self.handwritten_loops += other.handwritten_loops;
        self.runtime_loops += other.runtime_loops;
        self.native += other.native;
        self.unsupported += other.unsupported;
        self.not_modelled += other.not_modelled;
        self.with_cache_operations += other.with_cache_operations;
    }
}

impl Sum for AtomicCounts {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        for part in parts {
            total += part;
        }
        total
    }
}
