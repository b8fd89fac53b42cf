//! All that the per-GPU figures need to know about a kernel.

use std::sync::Arc;

use super::model::PrivateMemory;
use ldscope_gpu::launch::Launch;
use ldscope_gpu::residency::LdsSize;
use ldscope_ir::ShaderStage;
use ldscope_llc::options::{Options, Strategy};

/// One kernel as it is compiled for one GPU, and as it is launched.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Demand {
    pub name: String,
    pub lds_bytes: u64,
    pub launch_lds: LaunchLds,
    pub dynamic_stack: bool,
    pub launch: Launch,
    pub shader_stage: Option<ShaderStage>,
    /// The static frame under each possible strategy.
    pub by_strategy: Vec<(Strategy, u64)>,
    /// Its private arrays. The sizes above include those in LDS.
    pub private: Option<Arc<PrivateMemory>>,
    /// Where the figures were read from compiled code.
    pub compiled: Option<CompiledFigures>,
    pub built_for: BuiltFor,
    /// Whether a diagnostic says that `lds_bytes` may be off.
    pub is_in_doubt: bool,
}

/// The LDS that a launch adds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LaunchLds {
    #[default]
    None,
    Unknown,
    Bytes(u64),
}

/// Which GPU the kernel's IR names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BuiltFor {
    /// This one, or none.
    #[default]
    This,
    /// Another, but the user asked what this one would make of it.
    Another,
    /// Another, and this one is in the report only for other kernels' sake.
    AnotherOnly,
}

/// What only a compiler can say. The counts that limit occupancy are in [`Launch::registers`] too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CompiledFigures {
    /// With the AGPRs, where the two share a file.
    pub vgprs: Option<u32>,
    pub agprs: Option<u32>,
    pub sgprs: Option<u32>,
    pub vgpr_spills: Option<u32>,
    pub sgpr_spills: Option<u32>,
    pub scratch_bytes: Option<u64>,
}

impl LaunchLds {
    /// For a kernel that can use launch-time LDS.
    pub fn given(options: &Options) -> Self {
        options.dynamic_lds.map_or(Self::Unknown, Self::Bytes)
    }

    /// As far as they are known.
    pub fn bytes(self) -> u64 {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::None | Self::Unknown => 0,
        }
    }
}

impl Demand {
    pub fn total_bytes(&self) -> u64 {
        self.lds_bytes.saturating_add(self.launch_lds.bytes())
    }

    pub fn lds(&self) -> LdsSize {
        LdsSize { fixed: self.lds_bytes, total: self.total_bytes() }
    }
}
