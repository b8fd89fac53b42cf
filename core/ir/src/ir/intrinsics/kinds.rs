//! What the table says of an intrinsic, and what tells the members of one family apart.

use crate::ir::BinOp;

/// What a call does besides giving its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing, even if it takes a pointer.
    Pure,
    /// It counts as touching what its pointer points at, but no code is generated.
    Marker,
    /// It counts as touching memory, but moves no data through a pointer argument.
    Hidden,
    /// It reads or writes through its pointer arguments.
    Accesses,
}

/// How a call's result varies across the lanes of a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lanes {
    /// The same in all lanes, whatever the operands are.
    Same,
    /// It differs wherever an operand does.
    Follow,
    /// Each lane may get its own, whatever the operands are.
    Own,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Signed,
    Unsigned,
}

/// A function that gives each element from the same elements of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Math {
    Fma,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    Round,
    RoundEven,
    MinNum,
    MaxNum,
    MinimumNum,
    MaximumNum,
    Minimum,
    Maximum,
    FloatAbs,
    CopySign,
    Ldexp,
    Reciprocal,
    Min(Sign),
    Max(Sign),
    BitField(Sign),
    Saturating(BinOp, Sign),
    Abs,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    SwapBytes,
    ReverseBits,
    FunnelLeft,
    FunnelRight,
    PermuteBytes,
}

/// What a reduction does to two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Combine {
    Binary(BinOp),
    Math(Math),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Addressing {
    /// By offsets alone.
    Raw,
    /// By a record's index, which comes before the offsets.
    Structured,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferOp {
    Load,
    Store,
    /// Converted as the descriptor's format says.
    LoadFormat,
    StoreFormat,
    LoadToLds(Tracking),
}

/// How a kernel waits for a load into LDS. The instruction is the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Tracking {
    /// By a count. `llc` adds one before an LDS access that may alias the load.
    Counted,
    /// By `asyncmark` and `wait.asyncmark`. `llc` adds no wait of its own.
    Marked,
}

/// What one of gfx12's `s_wait_…cnt` instructions counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Counter {
    Load,
    Store,
    Lds,
    Scalar,
    Async,
    Tensor,
    /// Samples, exports and ray tracing.
    Graphics,
}
