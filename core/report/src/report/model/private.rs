//! One kernel's private arrays on one GPU: where LLVM puts each, and why.

use serde::{Deserialize, Serialize};

use super::{Region, SourceLocation};
use ldscope_base::named_enum;

/// What `amdgpu-promote-alloca` does with a kernel's own allocas, those inlined into it included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PrivateMemory {
    /// The arrays that the kernel uses: those in LDS, then in scratch memory, then in registers.
    pub arrays: Vec<PrivateArray>,
    /// How many more there are than can be listed.
    pub omitted: u32,
    /// What this GPU's byte map has after [`Kernel::frame`](super::Kernel::frame).
    pub frame: Vec<Region>,
    /// The bytes of the arrays in scratch memory, for each work-item. Some may share a place.
    pub scratch_bytes: u64,
    /// The occupancy that the arrays in LDS cost, as a sentence; absent if they cost none.
    pub cost: Option<String>,
    /// Why the real outcome or size may differ, as a sentence; absent if it is exact.
    pub caveat: Option<String>,
}

/// An `alloca` of fixed size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PrivateArray {
    /// Its name in the source language if debug info has that, else its name in the IR, with `%`.
    pub name: String,
    /// The line of the `alloca`.
    pub line: u32,
    /// Its column in that line, from 1, in UTF-16 code units.
    pub column: u32,
    /// Where it was declared.
    pub source: Option<SourceLocation>,
    /// Its size for one work-item.
    pub bytes: u64,
    /// Where it ends up.
    pub home: Home,
    /// The size of all work-items' copies in LDS; 0 if it is elsewhere.
    pub lds_bytes: u64,
    /// Why it is there, in sentences.
    pub reason: String,
    /// What would change that, in sentences; absent if nothing simple would.
    pub advice: Option<String>,
}

named_enum! {
    /// Where a [`PrivateArray`] ends up.
    Home {
        /// One copy for each work-item of the largest workgroup, in the kernel's LDS.
        Lds = "lds",
        /// Scratch memory, which is as slow as global memory.
        Scratch = "scratch",
        /// A vector in registers.
        Registers = "registers",
    }
}
