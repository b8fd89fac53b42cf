//! A GPU as one release of LLVM sees it under one ABI.

use crate::Lds;
use crate::rules::Rules;
use crate::{Abi, Features, Gpu, Llvm, Subtarget, find};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The GPUs reported when neither the options nor the module name any.
pub const DEFAULT_GPUS: &[&str] = &["gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"];

/// Behind an alias, so that serde does not try to borrow it from the input.
type GpuRow = &'static Gpu;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Target {
    #[serde(serialize_with = "write_name", deserialize_with = "read_name")]
    pub gpu: GpuRow,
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

    pub fn lds(self) -> Lds {
        self.gpu.lds_in(self.llvm)
    }

    pub fn subtarget(self, features: Features) -> Subtarget {
        Subtarget::new(self.gpu, self.llvm, self.abi, features)
    }

    /// Whether every kernel has the same encoding and occupancy on both.
    pub fn is_like(self, other: Self) -> bool {
        self.gpu.has_resources_of(other.gpu) && (self.llvm, self.abi) == (other.llvm, other.abi)
    }
}

impl PartialEq for Gpu {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

fn write_name<S: Serializer>(gpu: &GpuRow, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(gpu.exact_name())
}

fn read_name<'de, D: Deserializer<'de>>(deserializer: D) -> Result<GpuRow, D::Error> {
    find(&String::deserialize(deserializer)?).ok_or_else(|| D::Error::custom("unknown GPU"))
}
