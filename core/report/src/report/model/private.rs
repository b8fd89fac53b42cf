//! One kernel's private arrays on one GPU: where LLVM puts each, and why.

use ldscope_base::named_enum;
use ldscope_llc::passes::promote::Obstacle;
use serde::{Deserialize, Serialize};

use super::{Location, Name, Region};

/// What `amdgpu-promote-alloca` does with a kernel's own allocas, those inlined into it included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrivateMemory {
    /// Those that the kernel uses: in LDS, then in scratch memory, then in registers.
    pub arrays: Vec<PrivateArray>,
    /// How many more there are than can be listed.
    pub omitted: u32,
    /// What this GPU's byte map has after the kernel's own.
    pub frame: Vec<Region>,
    /// For each work-item. Some arrays may share a place.
    pub scratch_bytes: u64,
    pub cost: Option<LostWaves>,
    pub doubt: Option<PlacementDoubt>,
}

/// What the arrays in LDS cost a launch of this many work-items.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LostWaves {
    pub work_items: u32,
    pub without: u32,
    pub with: u32,
}

/// Why the real outcome or size may differ.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum PlacementDoubt {
    UnmodelledUse {
        line: u32,
    },
    /// The padding before each array may differ by less than this.
    Order {
        padding: u64,
    },
}

/// An `alloca` of fixed size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrivateArray {
    /// From debug info, or else its name in the IR, with `%`.
    pub name: String,
    pub at: Location,
    pub column: u32,
    /// For one work-item.
    pub bytes: u64,
    /// Of the largest workgroup, each of which would have a copy in LDS.
    pub work_items: u32,
    pub fate: ArrayFate,
    pub remedy: Option<ArrayRemedy>,
}

impl PrivateArray {
    pub fn home(&self) -> Home {
        match self.fate {
            ArrayFate::Registers { .. } => Home::Registers,
            ArrayFate::Lds { .. } => Home::Lds,
            ArrayFate::Scratch { .. } => Home::Scratch,
        }
    }

    /// All work-items' copies; 0 if it is elsewhere.
    pub fn lds_bytes(&self) -> u64 {
        if self.home() == Home::Lds { self.bytes * u64::from(self.work_items) } else { 0 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ArrayFate {
    Registers { elements: u64 },
    Lds { not_registers: Obstacle<ArrayUser> },
    Scratch { not_registers: Obstacle<ArrayUser>, not_lds: Obstacle<ArrayUser> },
}

/// The instruction that keeps an array where it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ArrayUser {
    pub at: Location,
    pub callee: Option<Name>,
}

/// What would move an array.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ArrayRemedy {
    /// Each home with the launch bounds that lead to it, largest first.
    LaunchBounds(Vec<(Home, Vec<u32>)>),
    /// It goes to LDS with this `amdgpu_waves_per_eu`.
    WavesPerEu(u32, u32),
}

named_enum! {
    /// Where a private array ends up.
    Home {
        /// One copy for each work-item of the largest workgroup, in the kernel's LDS.
        Lds = "lds",
        /// Scratch memory, which is as slow as global memory.
        Scratch = "scratch",
        /// A vector in registers.
        Registers = "registers",
    }
}
