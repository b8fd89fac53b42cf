//! How a kernel is launched.

use crate::{Features, MAX_WORKGROUP_SIZE};

/// All that occupancy depends on, apart from the LDS size and the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Launch {
    /// The range of work-items that the kernel declares, which LLVM ignores unless it is valid.
    pub declared_size: Option<(u32, u32)>,
    /// The work-items of a real launch.
    pub size: Option<u32>,
    /// Graphics shaders default to one wave per workgroup.
    pub is_shader: bool,
    /// `"amdgpu-waves-per-eu"`: a minimum and perhaps a maximum.
    pub waves_per_eu: Option<(u32, Option<u32>)>,
    /// A cap on the waves that compiled code shows in its padded registers.
    pub max_waves: Option<u32>,
    /// Whether compiled code shows that nobody padded its registers, as LLVM would have.
    pub is_unpadded: bool,
    /// `"amdgpu-num-vgpr"`.
    pub requested_vgprs: Option<u32>,
    pub features: Features,
    pub registers: Registers,
}

/// What one wave uses, where that is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Registers {
    pub vgprs: Option<u32>,
    pub agprs: Option<u32>,
    pub sgprs: Option<u32>,
}

impl Launch {
    /// The fewest and the most work-items, unless nothing valid says.
    pub fn size_range(&self) -> Option<(u32, u32)> {
        let range = self.size.map(|size| (size, size)).or(self.declared_size);
        range.filter(|&(min, max)| 1 <= min && min <= max && max <= MAX_WORKGROUP_SIZE)
    }
}
