//! All that a run needs besides the module. Whoever builds it has made every choice.

use ldscope_gpu::dialect::Dialect;
use ldscope_ir::{GlobalId, Module, TypeId};
use ldscope_sim::Dispatch;
use ldscope_sim::memory::{LdsMap, LdsRange};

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

#[derive(Clone, Copy)]
pub struct Launch<'a> {
    pub kernel: GlobalId,
    /// At most 1,024 work-items in all.
    pub shape: [u32; 3],
    /// Along x.
    pub workgroups: u32,
    pub grid_is_made_up: bool,
    pub wave_size: u32,
    /// Of the GPU, which decides how `s_waitcnt`'s operand is read.
    pub generation: u8,
    pub dialect: Dialect,
    /// How the release of LLVM starts the `!mmra` tag that limits a fence to one kind of memory.
    pub fence_tag: &'a str,
    pub variables: &'a [LdsVariable],
    pub static_bytes: u32,
    /// With what the launch adds.
    pub lds_bytes: u32,
    pub lds_size_is_made_up: bool,
    /// One for each parameter.
    pub arguments: &'a [Argument<'a>],
    /// The arguments whose buffers to give back.
    pub saved: &'a [u32],
    /// Replaces [`Launch::default_integer`].
    pub smaller_integer: Option<u64>,
    pub max_steps: u64,
    /// What each byte of LDS holds before it is written.
    pub junk: u8,
}

pub enum Argument<'a> {
    /// Integers are [`Launch::default_integer`] or, if narrow, 1. Floats are 1, and each pointer
    /// has a buffer of its own, with no end.
    MadeUp,
    /// The argument's own bytes.
    Value(Vec<u8>),
    /// What it points at.
    Buffer(&'a [u8]),
}

impl Launch<'_> {
    pub fn items(&self) -> u32 {
        self.shape.iter().product()
    }

    /// Large enough for every work-item to pass a test such as `i < n`, and for a tiled loop to repeat.
    pub fn default_integer(&self) -> u64 {
        self.smaller_integer
            .unwrap_or((u64::from(self.items()) * u64::from(self.workgroups)).max(256))
    }

    pub fn lds_map(&self) -> LdsMap {
        let range = |&LdsVariable { address, size, size_is_made_up, .. }: &_| LdsRange {
            address,
            size,
            size_is_made_up,
        };
        LdsMap { variables: self.variables.iter().map(range).collect(), bytes: self.lds_bytes }
    }

    pub fn dispatch<'d>(&self, lds: &'d LdsMap) -> Dispatch<'d> {
        let Self { wave_size, workgroups, junk, max_steps, .. } = *self;
        Dispatch {
            items: self.items(),
            wave_size,
            workgroups,
            lds,
            junk,
            max_steps,
            keeps_order: true,
        }
    }

    pub fn waves(&self) -> u32 {
        self.items().div_ceil(self.wave_size)
    }
}

/// A work-item's x, y and z, from its position in the workgroup.
pub fn coordinates(item: u32, [x, y, _]: [u32; 3]) -> [u32; 3] {
    [item % x, item / x % y, item / (x * y)]
}
