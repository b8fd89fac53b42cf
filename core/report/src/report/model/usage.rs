//! One kernel on one GPU: encoding, allocation and occupancy, as numbers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{AtomicCounts, CompiledCode, PrivateMemory, Standings};
pub use ldscope_gpu::occupancy::Limit;
use ldscope_gpu::{Llvm, Mode};
use ldscope_llc::options::Strategy;

/// What one kernel uses on one GPU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct KernelUsage {
    /// The kernel's symbol.
    pub name: String,
    /// Its place in [`Report::builds`](super::Report::builds).
    #[serde(default)]
    pub build: Option<u32>,
    /// Absent without compiled code.
    #[serde(default)]
    pub compiled: Option<CompiledCode>,
    /// The static frame: `.group_segment_fixed_size`.
    pub lds_bytes: u64,
    /// The static frame plus launch-time LDS. The next five fields are about this size.
    pub total_bytes: u64,
    /// The size in encoding granules, as the register field holds it.
    pub granulated_lds_size: u64,
    /// The bytes that the field stands for.
    pub encoded_bytes: u64,
    /// The bytes that the hardware needs: the size rounded up to the allocation granule.
    pub allocated_bytes: u64,
    /// Whether one workgroup may use this much.
    pub fits: bool,
    /// Waves per SIMD, as the chosen LLVM computes it.
    pub occupancy: u32,
    /// True when registers or launch-time LDS that were not given may lower the occupancy.
    pub occupancy_is_upper_bound: bool,
    /// How far the size, the fit and the occupancy can be trusted.
    #[serde(default)]
    pub standing: Standings,
    /// True if no GPU was chosen and the kernel's `"target-cpu"` names another, so that `llc` never
    /// builds it for this one.
    #[serde(default)]
    pub is_for_other_gpu: bool,
    /// Vector registers per lane, with the AGPRs where the two share a file. This and the next five
    /// are read from compiled code, and are absent without it.
    #[serde(default)]
    pub vgprs: Option<u32>,
    /// Accumulation registers per lane.
    #[serde(default)]
    pub agprs: Option<u32>,
    /// Scalar registers per wave.
    #[serde(default)]
    pub sgprs: Option<u32>,
    /// Vector registers spilled.
    #[serde(default)]
    pub vgpr_spills: Option<u32>,
    /// Scalar registers spilled.
    #[serde(default)]
    pub sgpr_spills: Option<u32>,
    /// Scratch memory per work-item.
    #[serde(default)]
    pub scratch_bytes: Option<u64>,
    /// The most VGPRs that LLVM gives the kernel before it spills, which its launch bounds decide.
    #[serde(default)]
    pub vgpr_budget: u32,
    /// Whether the kernel's stack size is unknown at compile time.
    pub dynamic_stack: bool,
    /// For the functions that the kernel reaches.
    #[serde(default)]
    pub atomic_counts: AtomicCounts,
    /// What each ABI's compiler output records.
    pub recorded: Recorded,
    /// The arithmetic behind `occupancy`.
    pub residency: Residency,
    /// The least saving that raises `residency.hardware_occupancy`, with workgroups of the size
    /// behind that figure; absent if none does.
    #[serde(default)]
    pub next_step: Option<NextStep>,
    /// The least saving that raises LLVM's `occupancy`; absent if saving LDS cannot.
    pub step_up: Option<OccupancyStep>,
    /// The bytes that can be added before LLVM's `occupancy` drops or the kernel stops fitting.
    pub free_bytes: u64,
    /// The other LLVM versions whose figures differ from these.
    pub other_llvm: Vec<OtherLlvm>,
    /// The GPU's other modes and wave sizes whose occupancy differs from this.
    pub other_modes: Vec<OtherMode>,
    /// The outcome of each possible strategy in [`Kernel::strategies`](super::Kernel::strategies).
    pub strategies: Vec<StrategyOutcome>,
    /// Where its private arrays go; absent if it has none. `lds_bytes` includes those in LDS.
    #[serde(default)]
    pub private: Option<Arc<PrivateMemory>>,
}

/// The LDS size in the compiler's output, which knows nothing of launch-time LDS.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Recorded {
    /// HSA's `.group_segment_fixed_size`. Its register field stays 0 until dispatch.
    pub hsa_bytes: u64,
    /// Mesa's `granulated_lds_size`.
    pub mesa_field: u64,
    /// PAL 2's register field: the bitwise OR over the module's kernels.
    pub pal2_field: u64,
    /// PAL 3's `.lds_size`: the largest of the module's kernels.
    pub pal3_bytes: u64,
}

/// How many workgroups and waves stay resident in one CU or WGP, and what stops more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Residency {
    /// What decides LLVM's occupancy.
    pub limited_by: Limit,
    /// Lanes in a wave.
    pub wave_size: u32,
    /// Whether workgroups share a CU or a WGP.
    pub mode: Mode,
    /// The smallest workgroup that the kernel allows.
    pub min_workgroup_size: u32,
    /// The largest workgroup that the kernel allows.
    pub max_workgroup_size: u32,
    /// The LDS that resident workgroups share.
    pub pool_bytes: u64,
    /// One workgroup's LDS, rounded as the chosen LLVM rounds it for occupancy.
    pub counted_bytes: u64,
    /// The workgroups that LLVM counts, in its best case over the allowed sizes.
    pub workgroups: u32,
    /// The waves in each of them.
    pub waves_per_workgroup: u32,
    /// The SIMDs that share those waves.
    pub simds: u32,
    /// The VGPRs per lane that the waves on one SIMD share.
    pub pool_vgprs: u32,
    /// One wave's VGPRs, rounded as they are allocated; absent if no count was given.
    pub counted_vgprs: Option<u32>,
    /// The waves per SIMD that the GPU reaches: whole workgroups only, with LDS counted in its
    /// allocation granule, in the best case over the allowed sizes. It is 0 if the kernel cannot launch.
    pub hardware_occupancy: u32,
    /// What decides that figure; absent only in a report that an older ldscope saved.
    #[serde(default)]
    pub hardware_limited_by: Option<Limit>,
    /// The workgroups behind that figure.
    #[serde(default)]
    pub hardware_workgroups: u32,
    /// The waves in each of them.
    #[serde(default)]
    pub hardware_waves_per_workgroup: u32,
    /// The bytes of LDS that can be added before that figure drops or the kernel stops fitting.
    #[serde(default)]
    pub hardware_free_bytes: u64,
    /// The most work-items for which the registers, as far as they are known, hold one workgroup.
    #[serde(default)]
    pub largest_workgroup: u32,
}

impl Residency {
    /// What decides `hardware_occupancy`, as far as the report records it.
    pub fn limit(&self) -> Limit {
        self.hardware_limited_by.unwrap_or(self.limited_by)
    }
}

impl KernelUsage {
    /// Whether one workgroup has room, in LDS and in the registers as far as they are known.
    pub fn can_launch(&self) -> bool {
        self.fits && self.residency.hardware_occupancy > 0
    }
}

/// A higher occupancy on the hardware, and all that has to go to reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct NextStep {
    /// The waves per SIMD then.
    pub occupancy: u32,
    /// The LDS to save.
    pub save_bytes: u64,
    /// The vector registers to free; 0 also where no count is known.
    pub free_vgprs: u32,
    /// The scalar registers to free; 0 also where no count is known.
    pub free_sgprs: u32,
    /// The most vector registers with which it is reached.
    pub most_vgprs: u32,
}

/// A higher occupancy and its price.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct OccupancyStep {
    /// The bytes to save.
    pub save_bytes: u64,
    /// The occupancy then.
    pub occupancy: u32,
}

/// The same kernel's figures under another version of LLVM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct OtherLlvm {
    /// The version.
    pub llvm: Llvm,
    /// Its register field.
    pub granulated_lds_size: u64,
    /// The bytes that its field stands for.
    pub encoded_bytes: u64,
    /// Whether it accepts the size.
    pub fits: bool,
    /// Its occupancy.
    pub occupancy: u32,
}

/// The same kernel's occupancy in another mode or wave size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct OtherMode {
    /// The mode.
    pub mode: Mode,
    /// The wave size.
    pub wave_size: u32,
    /// LLVM's occupancy then.
    pub occupancy: u32,
    /// That of the hardware.
    #[serde(default)]
    pub hardware_occupancy: u32,
}

/// The same kernel's figures under one strategy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct StrategyOutcome {
    /// The strategy.
    pub strategy: Strategy,
    /// Whether the kernel then fits.
    pub fits: bool,
    /// LLVM's occupancy then.
    pub occupancy: u32,
    /// That of the hardware.
    #[serde(default)]
    pub hardware_occupancy: u32,
}
