//! A function as the interpreter runs it: flat steps on numbered slots, each slot one row.

use std::rc::Rc;

use smallvec::SmallVec;

use super::parts::Part;
use super::pure::Pure;
use ldscope_ir::{AddrSpace, GlobalId, InstId, RmwOp};
use ldscope_sim::exchange::Exchange;
use ldscope_sim::marks::Register;
use ldscope_sim::queues::{Counted, Queue};
use ldscope_sim::tensor::Direction;
use ldscope_sim::{Atomicity, Reason};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Slot {
    /// One of a call's own registers.
    Own(u32),
    /// One of [`Code::constants`].
    Constant(u32),
}

pub type Slots = SmallVec<[Slot; 4]>;

pub struct Code {
    pub function: GlobalId,
    /// In the order in which a wave takes them: see `translate::order`.
    pub blocks: Vec<StepBlock>,
    pub params: Slots,
    pub constants: Vec<Register>,
    pub registers: usize,
}

pub struct StepBlock {
    pub steps: Vec<Step>,
    pub exit: Exit,
    /// What it counts for against the step limit.
    pub cost: u64,
    /// The terminator, or what stops the run.
    pub inst: InstId,
    /// The first block that runs whichever way this one's branch goes.
    pub join: usize,
    /// Whether there may be a barrier on the way there.
    pub decides_barrier: bool,
}

pub enum Exit {
    Jump(Edge),
    /// The lanes whose `value` is none of the cases take `default`. A `br` has the one case 1.
    Switch {
        value: Slot,
        cases: Vec<(u64, Edge)>,
        default: Edge,
    },
    Return(Slots),
    Stop(Reason),
}

pub struct Edge {
    pub to: usize,
    /// The target's `phi`s, as `(to, from)`, in an order in which they can be done one by one.
    pub moves: Vec<(Slot, Slot)>,
}

pub struct Step {
    pub action: Action,
    pub inst: InstId,
    pub operands: Slots,
    pub results: Slots,
    /// Whether the result dies in its block, so that inactive lanes need not keep their values.
    pub is_temporary: bool,
}

pub enum Action {
    /// Its operands and results are words of 32 bits.
    Assembly(Box<dyn crate::machine::inline::Inline>),
    Pure(Pure),
    /// A result that ldscope does not compute. The salt tells one operation from another.
    Unknown {
        part: Part,
        salt: u64,
    },
    WorkItemId(usize),
    WorkgroupId(usize),
    /// `llvm.assume`.
    Assume,
    WaveId,
    Exchange(Exchange),
    Ballot,
    Reduce(Pure),
    Transpose,
    /// The operands are the descriptor's words.
    TensorCopy(Direction),
    /// `pointer`, then `room` if the access is bounded.
    Load(Access),
    /// The same, then the value.
    Store(Access),
    /// The same, then the operand; for `cmpxchg`, the expected value and the new one.
    Update(Access, Option<RmwOp>),
    /// `to, from, length`.
    Copy {
        to: AddrSpace,
        from: AddrSpace,
    },
    /// `to, byte, length`.
    Fill(AddrSpace),
    /// The operand is the number of elements.
    Alloca {
        size: u64,
        align: u64,
    },
    SaveStack,
    RestoreStack,
    /// `callee`, then the arguments.
    Call,
    Sync(Sync),
    Sanitizer(Sanitizer),
}

#[derive(Clone, Debug)]
pub struct Access {
    pub space: AddrSpace,
    pub parts: Rc<[Part]>,
    pub bytes: u32,
    pub mode: Mode,
    /// Whether an operand gives the bytes that are in range. Past them, reads give 0 and writes
    /// are dropped, as for a buffer.
    pub is_bounded: bool,
}

impl Access {
    /// The operands that follow the pointer and the room.
    pub fn values<'s>(&self, step: &'s Step) -> &'s [Slot] {
        &step.operands[1 + usize::from(self.is_bounded)..]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Plain,
    Volatile,
    Atomic(Atomicity),
    /// Either side of a copy straight between global memory and LDS.
    Copy(CopyKind),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CopyKind {
    /// `llc` waits for it where its own wave may need it.
    Plain,
    /// The program waits for it, by marks.
    Marked,
    /// Likewise, with gfx1250's counter.
    Async,
}

/// No LDS access moves across any of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sync {
    /// It does nothing else.
    OrderLanes,
    /// Two waits that `llc` adds.
    Empty(Queue),
    AwaitPlainCopies,
    /// A wait in the program, until at most this many are left.
    Await(Counted, u32),
    /// It closes a group of copies.
    Mark,
    Acquire,
    Release,
    /// The two halves of the workgroup's barrier.
    Signal,
    Wait,
    /// These take a named barrier's address; the first two also a count of waves.
    InitNamed,
    SignalNamed,
    JoinNamed,
    /// These are for the named barrier that the wave has joined.
    WaitNamed,
    LeaveNamed,
    /// The wave lets others run.
    Sleep,
    EndProgram,
}

/// The AddressSanitizer's runtime.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sanitizer {
    Allocate,
    Poison,
}
