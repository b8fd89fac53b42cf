//! What the simulator tells its observers.

use crate::clocks::WaveOrder;
use crate::lanes::LANES;
use crate::marks::Shadow;
use crate::memory::{Bytes, GlobalMemory};
use crate::queues::{Counted, Queues, Ticket};
use crate::{AccessKind, Actor, Route, SiteId};

/// Each observer takes the events that it needs.
pub trait Observer {
    fn start_workgroup(&mut self) {}

    /// Only if all its waves have ended.
    fn end_workgroup(&mut self) {}

    fn lds_access(&mut self, _: &LdsAccess) {}

    fn global_access(&mut self, _: &GlobalAccess) {}

    /// A wave arrives at the workgroup's barrier, with some or all of the lanes that it has.
    fn barrier(&mut self, _: Actor, _all_lanes: u64, _: &Queues) {}

    /// A machine instruction has raised a counter.
    fn issue(&mut self, _: Actor, _: Ticket) {}

    /// A wave has passed a wait of the program's, which lets `count` stay.
    fn wait(&mut self, _: Actor, _: Counted, _count: u32, _: &Queues) {}

    /// A wave has branched on a made-up value.
    fn assumed_branch(&mut self) {}

    /// The first at each site.
    fn unwritten_read(&mut self, _: UnwrittenRead) {}

    /// A value, unless it is unknown, that rests on what `read` has read.
    fn unwritten_use(&mut self, _read: SiteId, _value: Option<u64>, _user: SiteId, _: Use) {}
}

impl Observer for () {}

/// The byte that a lane is about to write at an offset in its access, if it writes one there.
pub type NewByte<'a> = &'a dyn Fn(usize, u32) -> Option<(u8, Shadow)>;

/// For a read or an update.
pub const NO_BYTES: NewByte = &|_, _| None;

/// One wave's execution of one instruction, in the lanes where it touches LDS.
#[derive(Clone, Copy)]
pub struct LdsAccess<'a> {
    pub site: SiteId,
    pub kind: AccessKind,
    pub is_atomic: bool,
    /// For each lane, from its address on.
    pub bytes: u32,
    /// The wave's position in its workgroup.
    pub wave: u32,
    pub ticket: Ticket,
    /// Bit `n` is set if lane `n` takes part. The arrays mean nothing for other lanes.
    pub lanes: u64,
    /// Those that reach outside their variable.
    pub stray: u64,
    /// Those whose pointers came from no known variable.
    pub untagged: u64,
    /// From the start of the workgroup's LDS. They may lie outside it.
    pub addresses: &'a [u32; LANES],
    /// The position of the variable that each pointer came from, or else points into.
    pub variables: &'a [u16; LANES],
    /// Whether an address, or a branch that led here, rests on a made-up value.
    pub made_up: bool,
    pub new_byte: NewByte<'a>,
    /// It still holds the old values.
    pub lds: &'a Bytes,
    pub waves: &'a [WaveOrder],
}

/// Likewise for global memory, in the lanes whose addresses are known.
pub struct GlobalAccess<'a> {
    pub route: &'a Route,
    pub lanes: u64,
    pub memory: &'a GlobalMemory,
}

/// A read of LDS that nobody has written.
#[derive(Clone, Copy, Debug)]
pub struct UnwrittenRead {
    pub site: SiteId,
    /// The work-item's position in its workgroup.
    pub item: u32,
    pub address: u32,
    pub variable: u16,
    pub made_up: bool,
}

/// How a value comes to matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    Branch,
    Address,
    GlobalWrite,
}
