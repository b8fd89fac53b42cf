//! One kernel on one GPU: encoding, allocation and occupancy, as numbers.

use std::sync::Arc;

use ldscope_builds::InstructionCounts;
use ldscope_gpu::{Llvm, Mode, Target};
use ldscope_llc::options::Strategy;
use serde::{Deserialize, Serialize};

use super::{AtomicCounts, Gap, PrivateMemory, Standings};

pub use ldscope_gpu::occupancy::Limit;

/// What one kernel uses on one GPU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    /// The kernel's symbol.
    pub name: String,
    pub target: Target,
    pub compiled: Option<Compiled>,
    /// The static frame, with any private arrays in LDS.
    pub lds_bytes: u64,
    /// That plus launch-time LDS, which the next five fields are about.
    pub total_bytes: u64,
    pub granulated_lds_size: u64,
    pub encoded_bytes: u64,
    pub allocated_bytes: u64,
    /// As far as the size is known: see `standing`.
    pub fits: bool,
    /// As the release `occupancy_llvm` computes it.
    pub occupancy: u32,
    pub occupancy_llvm: Llvm,
    pub standing: Standings,
    /// No GPU was chosen, and the kernel's `"target-cpu"` names another.
    pub is_for_other_gpu: bool,
    /// The most VGPRs that LLVM gives the kernel before it spills.
    pub vgpr_budget: u32,
    pub dynamic_stack: bool,
    /// For the functions that the kernel reaches.
    pub atomic_counts: AtomicCounts,
    pub recorded: Recorded,
    pub residency: Residency,
    pub next_step: Option<NextStep>,
    /// How to save the LDS of `next_step`.
    pub shortening: Option<Box<Shortening>>,
    /// The releases whose figures differ from these.
    pub other_llvm: Vec<OtherLlvm>,
    /// The modes and wave sizes whose occupancy differs from this.
    pub other_modes: Vec<OtherMode>,
    pub strategies: Vec<StrategyOutcome>,
    pub private: Option<Arc<PrivateMemory>>,
    /// Absent unless it was run.
    pub ran: Option<RunFigures>,
}

/// What a kernel showed under the launches of a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RunFigures {
    /// Whether it ran to its end.
    pub complete: bool,
    /// Its races, overruns and other faults in LDS that are errors or warnings.
    pub faults: u64,
    /// The share of its LDS cycles that bank conflicts take, in percent.
    pub conflict_percent: u64,
}

impl Usage {
    pub fn gpu(&self) -> &'static str {
        self.target.gpu.name
    }

    /// The most LDS that the kernel may use: in CU mode the pool can be smaller than the GPU's limit.
    pub fn lds_limit(&self) -> u64 {
        u64::from(self.target.lds().per_workgroup).min(self.residency.pool_bytes)
    }

    /// Of one SIMD, on the hardware.
    pub fn wave_slots(&self) -> u32 {
        self.target.gpu.hardware_wave_slots()
    }

    /// Whether one workgroup has room, in LDS and in the registers as far as they are known.
    pub fn can_launch(&self) -> bool {
        self.fits && self.residency.hardware_occupancy > 0
    }

    /// Whether something that was not given may lower LLVM's occupancy.
    pub fn occupancy_is_upper_bound(&self) -> bool {
        self.standing.gaps.iter().any(|&gap| gap.bounds_occupancy() && gap != Gap::WorkgroupSize)
    }

    pub fn vgpr_spills(&self) -> Option<u32> {
        self.compiled.as_ref()?.vgpr_spills
    }
}

/// What only a compiler can say of a kernel.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Compiled {
    /// The processor and its features, such as `gfx90a:xnack-`.
    pub target: String,
    /// With the AGPRs, where the two share a file.
    pub vgprs: Option<u32>,
    pub agprs: Option<u32>,
    pub sgprs: Option<u32>,
    pub vgpr_spills: Option<u32>,
    pub sgpr_spills: Option<u32>,
    /// For each work-item.
    pub scratch_bytes: Option<u64>,
    pub instructions: Option<InstructionCounts>,
    /// Past a limit, it lacks some of those that are counted.
    pub atomics: Box<[CompiledAtomic]>,
    pub records_dynamic_stack: bool,
    /// Nothing tells whether a launch adds LDS, so the figures assume that it adds none.
    pub may_hide_launch_lds: bool,
}

/// A kernel's atomic instructions that have one mnemonic and one source line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CompiledAtomic {
    /// The mnemonic.
    pub instruction: String,
    /// Whether each is a compare-and-swap whose result decides a retry.
    pub cas_loop: bool,
    /// The user's own line; absent without debug information.
    pub source: Option<super::SourceLocation>,
    /// How many such instructions the code has, however often they run.
    pub count: u32,
}

/// A new length for an LDS array with which the next step of occupancy is reached.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Shortening {
    /// The array's symbol.
    pub variable: String,
    /// Its name in the source language.
    pub display_name: String,
    /// Its outermost dimension now.
    pub length: u64,
    /// The most that it may be.
    pub new_length: u64,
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
    /// What decides that figure.
    pub hardware_limited_by: Limit,
    /// The workgroups behind that figure.
    pub hardware_workgroups: u32,
    /// The waves in each of them.
    pub hardware_waves_per_workgroup: u32,
    /// The bytes of LDS that can be added before that figure drops or the kernel stops fitting.
    pub hardware_free_bytes: u64,
    /// The most work-items for which the registers, as far as they are known, hold one workgroup.
    pub largest_workgroup: u32,
}

/// A higher occupancy on the hardware, and all that has to go to reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct NextStep {
    /// The waves per SIMD then.
    pub occupancy: u32,
    /// The LDS to save. Where an array to shorten is named, it allows for the padding that follows.
    pub save_bytes: u64,
    /// The vector registers to free; 0 also where no count is known.
    pub free_vgprs: u32,
    /// The scalar registers to free; 0 also where no count is known.
    pub free_sgprs: u32,
    /// The most vector registers with which it is reached.
    pub most_vgprs: u32,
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
    pub hardware_occupancy: u32,
}
