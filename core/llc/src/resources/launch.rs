//! What a kernel's attributes say of how it is launched, and what the options replace of that.

use ldscope_gpu::Features;
use ldscope_gpu::launch::{Launch, Registers};
use ldscope_ir::{CallingConv, GlobalId, Module, ShaderStage};

use crate::options::Options;

pub fn shader_stage(module: &Module, kernel: GlobalId) -> Option<ShaderStage> {
    match module.globals[kernel].function()?.convention {
        CallingConv::GraphicsShader(stage) => Some(stage),
        _ => None,
    }
}

/// As the kernel is compiled, whatever its launch.
pub fn declared_launch(module: &Module, kernel: GlobalId) -> Launch {
    let range = module.integer_pair(kernel, "amdgpu-flat-work-group-size");
    Launch {
        declared_size: range.and_then(|(min, max)| Some((min, max?))),
        is_shader: shader_stage(module, kernel).is_some(),
        waves_per_eu: module.integer_pair(kernel, "amdgpu-waves-per-eu"),
        requested_vgprs: module.integer_pair(kernel, "amdgpu-num-vgpr").map(|(count, _)| count),
        features: Features::parse(module.target_features(kernel)),
        ..Launch::default()
    }
}

impl Options {
    /// `declared`, with what these options replace of it.
    #[doc(hidden)]
    pub fn launch(&self, declared: Launch) -> Launch {
        Launch {
            size: self.workgroup_size.or(declared.size),
            features: self.features().or(declared.features),
            registers: Registers { vgprs: self.vgprs, agprs: self.agprs, sgprs: self.sgprs },
            ..declared
        }
    }
}
