//! All that a run needs besides the module. Whoever builds it has made every choice.

use super::event::LdsVariable;
use ldscope_gpu::dialect::Dialect;
use ldscope_ir::GlobalId;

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

    pub fn waves(&self) -> u32 {
        self.items().div_ceil(self.wave_size)
    }
}

/// A work-item's x, y and z, from its position in the workgroup.
pub fn coordinates(item: u32, [x, y, _]: [u32; 3]) -> [u32; 3] {
    [item % x, item / x % y, item / (x * y)]
}
