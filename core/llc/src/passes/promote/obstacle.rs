//! Why an array cannot go where it would otherwise.

use ldscope_ir::InstId;
use serde::{Deserialize, Serialize};

/// What keeps an array out of registers or out of LDS.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Obstacle<User = InstId> {
    /// The function is `optnone`.
    NotOptimized,
    /// The function's features include `-promote-alloca`.
    FeatureOff,
    /// The alloca has a count, or is outside the entry block.
    NotFixed,
    /// This instruction uses it in a way that the pass cannot rewrite.
    Use(User, Misuse),

    /// It is a scalar or holds a struct.
    NoVectorType,
    /// It holds arrays or vectors, which this release does not flatten.
    NestedArray,
    /// A vector of its element type may have this many bytes.
    TooLong {
        most_bytes: u64,
    },
    /// This many bytes of the function's share of registers are left.
    RegistersTaken {
        free_bytes: u64,
    },

    /// `-disable-promote-alloca-to-lds`.
    LdsOff,
    NotInKernel,
    /// The kernel has launch-time LDS, which may need all there is.
    DynamicLds,
    /// This many bytes can be taken without lowering the occupancy that LLVM aims for.
    NoRoom {
        free_bytes: u64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Misuse {
    /// The address is written to memory, or put in an aggregate or vector.
    Stored,
    Passed,
    Cast,
    /// A `phi`, `select` or comparison has another pointer that is not plainly into this array.
    Mixed,
    Volatile,
    /// A `phi` or `select` chooses between pointers.
    Chosen,
    Compared,
    /// The offset has two variable parts.
    TwoIndices,
    /// The offset is not one that the release can turn into an element's index.
    OddOffset,
    /// The type accessed is not an element or a vector of whole elements.
    OddType,
    /// A `memset` does not cover exactly the array.
    PartlyFilled,
    /// A `memcpy` or `memmove` is not between two fixed places in the array.
    Copied,
    /// A `getelementptr` lacks `inbounds`.
    MayLeaveBounds,
}

impl Obstacle {
    /// The same, with the instruction at fault as `describe` gives it.
    pub fn map<User>(self, describe: impl FnOnce(InstId) -> User) -> Obstacle<User> {
        match self {
            Self::Use(user, misuse) => Obstacle::Use(describe(user), misuse),
            Self::NotOptimized => Obstacle::NotOptimized,
            Self::FeatureOff => Obstacle::FeatureOff,
            Self::NotFixed => Obstacle::NotFixed,
            Self::NoVectorType => Obstacle::NoVectorType,
            Self::NestedArray => Obstacle::NestedArray,
            Self::TooLong { most_bytes } => Obstacle::TooLong { most_bytes },
            Self::RegistersTaken { free_bytes } => Obstacle::RegistersTaken { free_bytes },
            Self::LdsOff => Obstacle::LdsOff,
            Self::NotInKernel => Obstacle::NotInKernel,
            Self::DynamicLds => Obstacle::DynamicLds,
            Self::NoRoom { free_bytes } => Obstacle::NoRoom { free_bytes },
        }
    }
}
