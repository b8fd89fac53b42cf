//! Variables, kernels and their byte maps: the part of the report that holds for every GPU.

use serde::{Deserialize, Serialize};

use super::SourceLocation;
use ldscope_base::named_enum;
use ldscope_llc::options::Strategy;

/// A global in LDS, and what lowering did with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Variable {
    /// Its symbol.
    pub name: String,
    /// Its name in the source language; the symbol itself if that is not mangled.
    pub display_name: String,
    /// The line that defines it.
    pub line: u32,
    /// Where it was declared.
    pub source: Option<SourceLocation>,
    /// Its size; 0 if it is sized at launch.
    pub bytes: u64,
    /// Its alignment in the input.
    pub align: u64,
    /// How it was lowered.
    pub lowering: Lowering,
    /// Why, as a sentence.
    pub reason: String,
    /// What finding its address costs, as a sentence.
    pub access: String,
}

named_enum! {
    /// How a [`Variable`] gets its address.
    Lowering {
        /// A constant offset in the frame of each kernel that uses it.
        Kernel = "kernel",
        /// A constant offset in the struct that kernels share at address 0.
        Module = "module",
        /// An offset that differs between kernels, which functions read from a table.
        Table = "table",
        /// The start of launch-time LDS.
        Dynamic = "dynamic",
        /// Global memory, for AddressSanitizer.
        Software = "software",
        /// An address that the input already fixes.
        Absolute = "absolute",
        /// Left by the passes for code generation to place.
        Backend = "backend",
        /// No address, because no kernel reaches it.
        Unallocated = "unallocated",
    }
}

/// A kernel or shader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Kernel {
    /// Its symbol.
    pub name: String,
    /// Its name in the source language; the symbol itself if that is not mangled.
    pub display_name: String,
    /// The line of its `define`.
    pub line: u32,
    /// The line of its closing brace.
    pub last_line: u32,
    /// Where it was defined.
    pub source: Option<SourceLocation>,
    /// The size of its static LDS frame.
    pub lds_bytes: u64,
    /// Whether a launch adds LDS: it reaches a dynamic variable or takes an LDS pointer.
    pub uses_dynamic_lds: bool,
    /// The byte map, by offset. The regions that are not `dynamic` add up to `lds_bytes`.
    pub frame: Vec<Region>,
    /// What each strategy would cost it, in the order of [`Strategy::ALL`]. Empty where no
    /// function but a kernel uses LDS, so that the strategy makes no difference.
    pub strategies: Vec<StrategyCost>,
    /// Why its stack size is not known at compile time; absent if it is known.
    pub dynamic_stack: Option<StackCause>,
    /// Where AddressSanitizer moved its LDS; absent if it did not.
    pub asan: Option<AsanBlock>,
}

impl Kernel {
    /// Whether a user who types this means the kernel.
    pub fn is_named(&self, name: &str) -> bool {
        name == self.name || name == self.display_name
    }
}

/// A run of bytes in a kernel's LDS frame or in its [`AsanBlock`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Region {
    /// What the bytes are for.
    pub kind: RegionKind,
    /// Where it starts; absent where that depends on a launch size that was not given.
    pub offset: Option<u64>,
    /// Its size; absent where that depends on a launch size that was not given.
    pub bytes: Option<u64>,
    /// A short name to show: the variable's display name, or what the bytes are for.
    pub label: String,
    /// The symbol of the [`Variable`] that it holds, aligns or guards.
    pub variable: Option<String>,
    /// The line that declares it.
    pub line: Option<u32>,
    /// True for a variable that the kernel pays for but never reaches.
    pub unreached: bool,
    /// The calls by which the kernel reaches the variable; empty if it uses it itself.
    pub path: Vec<CallStep>,
}

impl Region {
    pub fn new(kind: RegionKind, offset: u64, bytes: u64, label: impl Into<String>) -> Self {
        let (offset, bytes, label) = (Some(offset), Some(bytes), label.into());
        Self {
            kind,
            offset,
            bytes,
            label,
            variable: None,
            line: None,
            unreached: false,
            path: Vec::new(),
        }
    }
}

named_enum! {
    /// What a [`Region`] is for.
    RegionKind {
        /// One static variable.
        Variable = "variable",
        /// Bytes skipped to align what follows.
        Padding = "padding",
        /// Launch-time LDS. In an LDS frame, all dynamic variables share one address.
        Dynamic = "dynamic",
        /// Bytes that the input's `"amdgpu-lds-size"` claims and no variable accounts for.
        Reserved = "reserved",
        /// The cell that holds the address of the [`AsanBlock`], or its place in that block.
        Pointer = "pointer",
        /// Poisoned bytes that catch an overflow.
        RedZone = "red-zone",
        /// The copies of a private array, one for each work-item. Only a GPU's own entry has these.
        Private = "private",
        /// The rest of a map that is too long to list.
        Omitted = "omitted",
    }
}

/// One call on the way from a kernel to a function.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CallStep {
    /// The symbol of the function called.
    pub function: String,
    /// Its name in the source language.
    pub display_name: String,
    /// The call's line.
    pub line: u32,
    /// Where the call came from.
    pub source: Option<SourceLocation>,
    /// True for a call that does not name the function, but that LLVM assumes may reach any whose
    /// address is taken: one through a pointer, to a declaration, or to inline assembly.
    pub indirect: bool,
    /// How many calls before this one are left out of a path that is too long to list.
    pub omitted_before: u32,
}

/// What one strategy costs one kernel. [`KernelUsage`](super::KernelUsage) has the occupancy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct StrategyCost {
    /// The strategy.
    pub strategy: Strategy,
    /// The static frame's size; absent if the strategy is impossible.
    pub lds_bytes: Option<u64>,
    /// How many of the variables that the kernel reaches are found through a table.
    pub table_lookups: u32,
    /// Why LLVM refuses the strategy for this module.
    pub impossible: Option<String>,
}

/// The alloca or call that gives a kernel a dynamic stack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct StackCause {
    /// What it is and why it counts, as a sentence.
    pub reason: String,
    /// What to do about it, as a sentence.
    pub help: String,
    /// Its line.
    pub line: u32,
    /// Where it came from.
    pub source: Option<SourceLocation>,
    /// The calls from the kernel to the function that holds it.
    pub path: Vec<CallStep>,
}

/// The global memory that stands in for a kernel's LDS under AddressSanitizer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AsanBlock {
    /// The bytes that each workgroup allocates, before any launch-time LDS.
    pub bytes: u64,
    /// The block, by offset.
    pub regions: Vec<Region>,
    /// The kernel's static LDS in a build without the sanitizer; absent if that build fails.
    pub plain_lds_bytes: Option<u64>,
    /// Its LDS frame in that build.
    pub plain_frame: Vec<Region>,
}
