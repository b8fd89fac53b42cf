//! All that the rules may know about an atomic: a small value, free of IR.

use crate::ir::{AddrSpace, RmwOp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Facts {
    pub operation: Operation,
    pub value: ValueKind,
    pub space: AddrSpace,
    pub system_scope: bool,
    /// Whether its ordering is `release` or stronger.
    pub releases: bool,
    /// Whether its alignment is at least its size.
    pub aligned: bool,
    /// Whether its operand is an integer that leaves memory as it is, such as 0 for `or`.
    pub idempotent: bool,
    pub result_used: bool,
    pub promises: Promises,
    /// Whether the function flushes `float` denormals anyway.
    pub flushes_denormals: bool,
    /// Whether the function has `"amdgpu-unsafe-fp-atomics"="true"`.
    pub unsafe_attribute: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operation {
    Rmw(RmwOp),
    CmpXchg,
    Load,
    Store,
}

/// The distinctions among types that the rules make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueKind {
    Int { bits: u64 },
    Pointer { bits: u64 },
    F32,
    F64,
    HalfPair,
    BfloatPair,
    Other { bits: u64 },
}

/// The narrowest value that the hardware can compare and swap.
pub const WORD_BITS: u64 = 32;

impl ValueKind {
    pub fn bits(self) -> u64 {
        match self {
            Self::Int { bits } | Self::Pointer { bits } | Self::Other { bits } => bits,
            Self::F32 | Self::HalfPair | Self::BfloatPair => 32,
            Self::F64 => 64,
        }
    }

    pub fn is_narrow(self) -> bool {
        self.bits() < WORD_BITS
    }
}

impl AddrSpace {
    /// The global data share.
    pub const REGION: Self = Self(2);
    pub const CONSTANT_32: Self = Self(6);
    pub const BUFFER: Self = Self(7);
    const LAST_DEFINED: u32 = 9;

    /// Whether LLVM takes it for device or host memory, as it does with every undefined number.
    pub fn is_global_memory(self) -> bool {
        matches!(self, Self::GLOBAL | Self::CONSTANT | Self::CONSTANT_32)
            || self.0 > Self::LAST_DEFINED
    }

    /// Whether an integer atomic on it may have to cross PCIe.
    pub fn may_be_remote(self) -> bool {
        matches!(self, Self::FLAT | Self::BUFFER)
            || (self.is_global_memory() && self != Self::CONSTANT_32)
    }
}

/// What an atomic's metadata lets the compiler assume.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Promises {
    pub no_fine_grained: bool,
    pub no_remote: bool,
    pub ignore_denormals: bool,
    pub no_private: bool,
}

pub const NO_FINE_GRAINED: &str = "amdgpu.no.fine.grained.memory";
pub const NO_REMOTE: &str = "amdgpu.no.remote.memory";
pub const IGNORE_DENORMALS: &str = "amdgpu.ignore.denormal.mode";
pub const NOALIAS_ADDRSPACE: &str = "noalias.addrspace";

impl Facts {
    pub fn is(&self, op: RmwOp) -> bool {
        self.operation == Operation::Rmw(op)
    }

    pub fn in_space(self, space: AddrSpace) -> Self {
        Self { space, ..self }
    }

    /// Of all that the old attribute promised, this is what LLVM 22 still takes from it.
    pub fn may_flush_denormals(&self) -> bool {
        self.promises.ignore_denormals || self.flushes_denormals || self.unsafe_attribute
    }

    /// Whether it is a `sub`, `or` or `xor` of zero, which an `add` of zero can replace.
    pub fn could_add_zero(&self) -> bool {
        self.idempotent && [RmwOp::Sub, RmwOp::Or, RmwOp::Xor].iter().any(|&op| self.is(op))
    }
}
