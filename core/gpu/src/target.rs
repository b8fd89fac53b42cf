//! A GPU as one release of LLVM sees it under one ABI.

use crate::rules::Rules;
use crate::{Abi, Features, Gpu, Llvm, Subtarget, find};

/// The GPUs reported when neither the options nor the module name any.
pub const DEFAULT_GPUS: &[&str] = &["gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"];

#[derive(Clone, Copy)]
pub struct Target {
    pub gpu: &'static Gpu,
    /// Never `auto`.
    pub llvm: Llvm,
    pub abi: Abi,
}

impl Target {
    /// A processor that `llvm` does not know gets the figures of the nearest release that does.
    pub fn new(gpu: &'static Gpu, llvm: Llvm, abi: Abi) -> Self {
        Self { gpu, llvm: gpu.nearest_release(Rules::of(llvm).llvm), abi }
    }

    /// One for each of these GPUs or, if there are none, for each of a few common ones.
    pub fn each_or_default(mut gpus: Vec<&'static Gpu>, llvm: Llvm, abi: Abi) -> Vec<Self> {
        if gpus.is_empty() {
            let common = DEFAULT_GPUS.iter().filter_map(|name| find(name));
            gpus.extend(common.filter(|gpu| gpu.is_known_to(llvm)));
        }
        gpus.into_iter().map(|gpu| Self::new(gpu, llvm, abi)).collect()
    }

    pub fn subtarget(self, features: Features) -> Subtarget {
        Subtarget::new(self.gpu, self.llvm, self.abi, features)
    }

    /// Whether every kernel has the same encoding and occupancy on both.
    pub fn is_like(self, other: Self) -> bool {
        self.gpu.has_resources_of(other.gpu) && (self.llvm, self.abi) == (other.llvm, other.abi)
    }
}
