//! All that the per-GPU figures need to know about a kernel.

use crate::report::model::Compiled;
use ldscope_gpu::Llvm;
use ldscope_gpu::Target;
use std::sync::Arc;

use super::model::PrivateMemory;
use ldscope_gpu::launch::Launch;
use ldscope_gpu::residency::LdsSize;
use ldscope_llc::options::{Options, Strategy};

/// One kernel as it is compiled for one GPU, and as it is launched.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Demand {
    pub name: String,
    pub lds_bytes: u64,
    /// What is left of `lds_bytes` if `llc` drops all the code that it may.
    pub least_lds_bytes: Option<u64>,
    pub launch_lds: LaunchLds,
    pub dynamic_stack: bool,
    pub stack_may_be_fixed: bool,
    pub launch: Launch,

    /// The static frame under each possible strategy.
    pub by_strategy: Vec<(Strategy, u64)>,
    /// Its private arrays. The sizes above include those in LDS.
    pub private: Option<Arc<PrivateMemory>>,
    /// The counts that limit occupancy are in `launch` too.
    pub compiled: Option<Compiled>,
    /// The release whose own occupancy to give, if not the target's.
    pub written_by: Option<Llvm>,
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
    /// `target`, under the release whose occupancy counts.
    pub fn counted_on(&self, target: Target) -> Target {
        self.written_by.map_or(target, |llvm| Target::new(target.gpu, llvm, target.abi))
    }

    pub fn total_bytes(&self) -> u64 {
        self.lds_bytes.saturating_add(self.launch_lds.bytes())
    }

    pub fn lds(&self) -> LdsSize {
        LdsSize { fixed: self.lds_bytes, total: self.total_bytes() }
    }
}
