//! An instruction, ready to run.

use ldscope_sim::compute::atomic::AtomicOp;
use ldscope_sim::queues::Queue;

use super::lanewise::Lanewise;
use super::operand::{Operand, Span, Type};
use super::scalarwise::Scalarwise;
use ldscope_sim::exchange::Exchange;

pub enum Action {
    Nothing,
    Lanewise(Vec<Lanewise>),
    /// A scalar instruction on floats, which ignores EXEC.
    OneLane(Lanewise),
    /// M0 is added to the numbers of the first source and of the result, as these flags say.
    IndexedLanewise(Lanewise, [bool; 2]),
    Scalar(Scalarwise),
    IndexedScalar(Scalarwise, [bool; 2]),
    /// Any number of registers in and out, as for a matrix product.
    Unknown {
        results: Vec<Operand>,
        sources: Vec<Operand>,
        is_vector: bool,
    },
    /// From the first active lane if there is no `lane`.
    ReadLane {
        result: Operand,
        source: Operand,
        lane: Option<Operand>,
    },
    WriteLane {
        result: Operand,
        source: Operand,
        lane: Operand,
    },
    /// Each reads before any writes.
    Exchange {
        moves: Vec<Move>,
        goes_through_lds: bool,
    },
    /// Each is one of a paired instruction's.
    Access(Vec<Access>),
    ScalarAccess(ScalarAccess),
    /// It only raises a counter, as a cache operation does.
    Raise(Queue),
    /// Until at most so many are left.
    Wait(Vec<(Queue, u32)>),
    Flow(Flow),
    /// Some bits of the mode of floats, from the lowest of `source`.
    SetMode {
        source: Operand,
        offset: u32,
        bits: u32,
    },
    GetMode {
        result: Operand,
        offset: u32,
        bits: u32,
    },
    /// `s_set_gpr_idx_*`: the index, and which operands it is added to.
    SetIndexing {
        index: Option<Operand>,
        mode: Option<u8>,
    },
    /// `s_setvskip`: whether to skip vector instructions is this bit of that value.
    SetSkipping {
        value: Operand,
        bit: Operand,
    },
}

/// What decides where a wave goes, or lets it pause.
#[derive(Clone, Copy)]
pub enum Flow {
    Branch {
        target: u64,
        condition: Option<(Operand, bool)>,
    },
    /// To `source`, plus `base`. `link` gets the address of the next instruction.
    Jump {
        source: Operand,
        base: u64,
        link: Option<Operand>,
    },
    Barrier(Barrier),
    Sleep,
    End,
    Trap,
}

impl Action {
    /// In steps, which bound the time of a run.
    #[inline]
    pub fn cost(&self) -> u64 {
        match self {
            Self::Access(accesses) => 2 * accesses.len() as u64,
            Self::Unknown { results, .. } => 1 + results.len() as u64 / 4,
            _ => 1,
        }
    }

    pub fn is_vector(&self) -> bool {
        match self {
            Self::Unknown { is_vector, .. } => *is_vector,
            Self::Lanewise(_)
            | Self::IndexedLanewise(..)
            | Self::Exchange { .. }
            | Self::Access(_) => true,
            _ => matches!(self, Self::ReadLane { .. } | Self::WriteLane { .. }),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Barrier {
    Signal,
    Wait,
    Both,
}

pub struct Move {
    pub exchange: Exchange,
    pub result: Operand,
    pub source: Operand,
    pub controls: Vec<Operand>,
    /// It is added to the first control.
    pub offset: u64,
}

/// How each lane's address comes about. The instruction's own offset is added to it.
#[derive(Clone, Copy)]
pub enum Address {
    Lds(Operand),
    /// M0, plus four bytes for each lane before.
    LdsByLane,
    /// `base`, plus `offset` times `scale`.
    Global {
        base: Operand,
        offset: Operand,
        scale: u8,
        is_flat: bool,
    },
    Scratch {
        base: Operand,
        offset: Operand,
        scale: u8,
    },
    /// With the number of the descriptor's first register.
    Buffer {
        descriptor: u8,
        index: Option<Operand>,
        offset: Operand,
        scalar_offset: Operand,
    },
}

/// What one lane moves: some words, or a part of one.
#[derive(Clone, Copy)]
pub struct Data {
    pub span: Span,
    pub bytes: u32,
    /// For less than a word: how it is extended, and where it lies in its register.
    pub is_signed: bool,
    pub half: Option<bool>,
}

#[derive(Clone, Copy)]
pub enum Update {
    Rmw(AtomicOp),
    CompareAndSwap,
    ReverseSub,
    /// Clears the bits of the first operand, and sets those of the second.
    MaskOr,
}

impl Update {
    /// Whether the old value has no part in the new one.
    pub fn replaces(self) -> bool {
        matches!(self, Self::CompareAndSwap | Self::Rmw(AtomicOp::Xchg))
    }
}

#[derive(Clone, Copy)]
pub enum Transfer {
    Load(Data),
    /// With the bits of an element. ldscope follows only some of the patterns.
    Transposing(Data, Option<u32>),
    Store(Data),
    /// On elements of a type, of which a packed one has two. For a swap, `second` is what is expected.
    Update {
        update: Update,
        ty: Type,
        bytes: u32,
        first: Span,
        second: Span,
        result: Option<Span>,
    },
    /// From memory into LDS: at `lds`, or else at M0 with a slot for each lane.
    Copy {
        bytes: u32,
        lds: Option<Operand>,
    },
}

pub struct Access {
    pub address: Address,
    pub offset: i64,
    pub transfer: Transfer,
    /// Where it goes to LDS, it joins that queue in place of this.
    pub queue: Queue,
    /// Whether it is the read before a CAS loop.
    pub starts_retries: bool,
}

pub struct ScalarAccess {
    /// An address, or a buffer's descriptor.
    pub base: u8,
    pub is_buffer: bool,
    pub offset: Operand,
    pub scale: u8,
    pub fixed_offset: i64,
    pub first: u8,
    pub bytes: u32,
    pub kind: ScalarKind,
}

#[derive(Clone, Copy)]
pub enum ScalarKind {
    Load { is_signed: bool },
    Store,
    Update { op: AtomicOp, returns: bool },
}
