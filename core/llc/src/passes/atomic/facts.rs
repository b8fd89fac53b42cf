//! All that the rules may know about an atomic: a small value, free of IR.

use ldscope_gpu::rules::atomics::{AtomicRules, Support};
pub use ldscope_ir::promises::*;
use ldscope_ir::scope::{Level, Scope};
use ldscope_ir::{AddrSpace, Module, Ordering, RmwOp, Type, TypeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Facts {
    pub operation: Operation,
    pub value: ValueKind,
    pub space: AddrSpace,
    pub form: Form,
    /// `None` for a name that LLVM rejects.
    pub scope: Option<Scope>,
    /// For a `cmpxchg`, what covers both success and failure.
    pub ordering: Ordering,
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
    /// Its space is LDS if it orders nothing else, and otherwise flat.
    Fence,
}

/// How the input spells an atomic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Instruction,
    /// An intrinsic that LLVM 22 reads as an `atomicrmw`.
    OldIntrinsic,
    BufferIntrinsic,
}

/// The distinctions among types that the rules make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueKind {
    Int { bits: u64 },
    Pointer { bits: u64 },
    Half,
    Bfloat,
    F32,
    F64,
    HalfPair,
    BfloatPair,
    Other { bits: u64 },
}

/// The narrowest value that the hardware can compare and swap.
pub(crate) const WORD_BITS: u64 = 32;

impl ValueKind {
    pub fn of(module: &Module, ty: TypeId) -> Self {
        let bits =
            module.types.layout(ty).map_or(0, |layout| layout.store_size().saturating_mul(8));
        match module.types[ty] {
            Type::Int(_) => Self::Int { bits },
            Type::Ptr(_) => Self::Pointer { bits },
            Type::Vector { len: 2, element: TypeId::HALF, .. } => Self::HalfPair,
            Type::Vector { len: 2, element: TypeId::BFLOAT, .. } => Self::BfloatPair,
            _ if ty == TypeId::HALF => Self::Half,
            _ if ty == TypeId::BFLOAT => Self::Bfloat,
            _ if ty == TypeId::FLOAT => Self::F32,
            _ if ty == TypeId::DOUBLE => Self::F64,
            _ => Self::Other { bits },
        }
    }

    pub fn bits(self) -> u64 {
        match self {
            Self::Int { bits } | Self::Pointer { bits } | Self::Other { bits } => bits,
            Self::Half | Self::Bfloat => 16,
            Self::F32 | Self::HalfPair | Self::BfloatPair => 32,
            Self::F64 => 64,
        }
    }

    pub(crate) fn is_narrow(self) -> bool {
        self.bits() < WORD_BITS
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

pub const UNSAFE_ATTRIBUTE: &str = "amdgpu-unsafe-fp-atomics";

impl Facts {
    pub fn is(&self, op: RmwOp) -> bool {
        self.operation == Operation::Rmw(op)
    }

    pub(crate) fn in_space(self, space: AddrSpace) -> Self {
        Self { space, ..self }
    }

    pub fn is_min_or_max(&self) -> bool {
        use RmwOp::{Max, Min, UMax, UMin};
        matches!(self.operation, Operation::Rmw(Max | Min | UMax | UMin))
    }

    pub fn is_float(&self) -> bool {
        matches!(self.operation, Operation::Rmw(op) if op.is_float())
    }

    pub fn has_system_scope(&self) -> bool {
        self.scope.is_some_and(|scope| scope.level == Level::System)
    }

    pub fn releases(&self) -> bool {
        matches!(self.ordering, Ordering::Release | Ordering::AcqRel | Ordering::SeqCst)
    }

    /// Whether the release compiles it as an intrinsic: one instruction, with nothing around it.
    pub fn is_intrinsic(&self, rules: &AtomicRules) -> bool {
        match self.form {
            Form::Instruction => false,
            Form::BufferIntrinsic => true,
            Form::OldIntrinsic if self.is_float() => {
                rules.keeps_float_intrinsics && self.space != AddrSpace::LOCAL
            }
            Form::OldIntrinsic => self.support(rules) != Support::WhereHardwareHasIt,
        }
    }

    /// What the release makes of the operation as an `atomicrmw`.
    pub fn support(&self, rules: &AtomicRules) -> Support {
        match self.operation {
            Operation::Rmw(RmwOp::USubCond | RmwOp::USubSat) => rules.unsigned_subtractions,
            Operation::Rmw(RmwOp::FMaximum | RmwOp::FMinimum) => rules.ieee_min_and_max,
            _ => Support::WhereHardwareHasIt,
        }
    }

    pub(crate) fn is_newer_than_llvm_22(&self) -> bool {
        self.is(RmwOp::FMaximumNum) || self.is(RmwOp::FMinimumNum)
    }

    /// Of all that the old attribute promised, this is what LLVM 20 and later still takes from it.
    pub(crate) fn may_flush_denormals(&self) -> bool {
        self.promises.ignore_denormals || self.flushes_denormals || self.unsafe_attribute
    }

    /// Whether it is a `sub`, `or` or `xor` of zero, which an `add` of zero can replace.
    pub(crate) fn could_add_zero(&self) -> bool {
        self.idempotent && [RmwOp::Sub, RmwOp::Or, RmwOp::Xor].iter().any(|&op| self.is(op))
    }
}
