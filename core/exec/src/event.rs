//! What the interpreter tells its observers.

use ldscope_ir::{GlobalId, Module, Site, TypeId};

/// The most lanes that a wave has.
pub const LANES: usize = 64;

/// A piece of a workgroup's LDS that pointers can come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LdsVariable {
    pub owner: Owner,
    /// Which field it is, of a struct into which LDS lowering had already merged variables.
    pub member: Option<u32>,
    pub address: u32,
    pub size: u32,
    /// Whether `size` is ldscope's choice, as for launch-time LDS of no given size.
    pub size_is_made_up: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Global(GlobalId),
    /// The launch-time LDS that this argument of the kernel points at.
    Argument(u32),
}

impl LdsVariable {
    /// What it holds. An argument's LDS has no type.
    pub fn ty(&self, module: &Module) -> Option<TypeId> {
        let Owner::Global(global) = self.owner else { return None };
        let whole = module.globals[global].value_ty;
        self.member.map_or(Some(whole), |field| module.types.member(whole, field.into()))
    }
}

/// In [`LdsAccess::variables`], an address that belongs to no variable.
pub const NO_VARIABLE: u16 = u16::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AccessKind {
    Read,
    Write,
    /// An `atomicrmw` or `cmpxchg`.
    Update,
}

/// One wave's execution of one instruction, in the lanes where it touches LDS.
///
/// A `memset` or either side of a `memcpy` is one access of its whole length.
#[derive(Clone, Copy, Debug)]
pub struct LdsAccess<'a> {
    pub site: Site,
    pub kind: AccessKind,
    pub is_atomic: bool,
    /// For each lane, from its address on.
    pub bytes: u32,
    /// The wave's position in its workgroup.
    pub wave: u32,
    /// Bit `n` is set if lane `n` takes part. The arrays mean nothing for other lanes.
    pub lanes: u64,
    /// From the start of the workgroup's LDS. They may lie outside it.
    pub addresses: &'a [u32; LANES],
    /// Which of the launch's [`LdsVariable`]s each pointer came from, or [`NO_VARIABLE`].
    pub variables: &'a [u16; LANES],
    /// Whether an address, or a branch that led here, rests on a made-up value.
    pub made_up: bool,
}

pub trait Observer {
    fn access(&mut self, access: &LdsAccess);
}

/// The numbers of a mask's set bits, rising.
#[inline]
pub fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES)?;
        mask &= mask - 1;
        Some(lane)
    })
}
