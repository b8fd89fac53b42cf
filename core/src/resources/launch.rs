//! What a kernel's attributes say of how it is launched, and what the options replace of that.

use crate::gpu::Features;
use crate::ir::{CallingConv, GlobalId, Module, ShaderStage};
use crate::options::{MAX_WORKGROUP_SIZE, Options};

/// All that occupancy depends on, apart from the LDS size and the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Launch {
    /// The range of work-items that the kernel declares, which LLVM ignores unless it is valid.
    pub declared_size: Option<(u32, u32)>,
    /// The work-items of a real launch.
    pub size: Option<u32>,
    /// Graphics shaders default to one wave per workgroup.
    pub shader: Option<ShaderStage>,
    /// `"amdgpu-waves-per-eu"`: a minimum and perhaps a maximum.
    pub waves_per_eu: Option<(u32, Option<u32>)>,
    /// A cap on the waves that compiled code shows in its padded registers.
    pub max_waves: Option<u32>,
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
    /// As the kernel is compiled, whatever its launch.
    pub fn declared(module: &Module, kernel: GlobalId) -> Self {
        let shader = match module.globals[kernel].function().map(|function| function.convention) {
            Some(CallingConv::GraphicsShader(stage)) => Some(stage),
            _ => None,
        };
        let range = module.integer_pair(kernel, "amdgpu-flat-work-group-size");
        Self {
            declared_size: range.and_then(|(min, max)| Some((min, max?))),
            shader,
            waves_per_eu: module.integer_pair(kernel, "amdgpu-waves-per-eu"),
            requested_vgprs: module.integer_pair(kernel, "amdgpu-num-vgpr").map(|(count, _)| count),
            features: Features::parse(module.target_features(kernel)),
            ..Self::default()
        }
    }

    /// The fewest and the most work-items, unless nothing valid says.
    pub fn size_range(&self) -> Option<(u32, u32)> {
        let range = self.size.map(|size| (size, size)).or(self.declared_size);
        range.filter(|&(min, max)| 1 <= min && min <= max && max <= MAX_WORKGROUP_SIZE)
    }

    pub fn with_options(mut self, options: &Options) -> Self {
        self.size = options.workgroup_size.or(self.size);
        self.features = Features::chosen(options).or(self.features);
        self.registers =
            Registers { vgprs: options.vgprs, agprs: options.agprs, sgprs: options.sgprs };
        self
    }
}
