//! One kernel on one GPU: encoding, allocation and occupancy.

use std::sync::Arc;

use ldscope_gpu::Llvm;
use ldscope_report::report::model as found;
use serde::{Deserialize, Serialize};

use super::*;

/// What one kernel uses on one GPU.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct KernelUsage {
    /// The kernel's symbol.
    pub name: String,
    /// Its place in [`Report::builds`](crate::Report::builds).
    pub build: Option<u32>,
    /// Absent without compiled code.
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
    /// Whether one workgroup may use this much; absent where that is unknown.
    pub fits: Option<bool>,
    /// Waves per SIMD, as LLVM computes it.
    pub occupancy: u32,
    /// The release whose figure that is: the chosen one, or else the one that wrote the input.
    pub occupancy_llvm: Llvm,
    /// True when registers or launch-time LDS that were not given may lower the occupancy.
    pub occupancy_is_upper_bound: bool,
    /// How far the size, the fit and the occupancy can be trusted.
    pub standing: Standings,
    /// True if no GPU was chosen and the kernel's `"target-cpu"` names another, so that `llc` never
    /// builds it for this one.
    pub is_for_other_gpu: bool,
    /// Vector registers per lane, with the AGPRs where the two share a file. This and the next five
    /// are read from compiled code, and are absent without it.
    pub vgprs: Option<u32>,
    /// Accumulation registers per lane.
    pub agprs: Option<u32>,
    /// Scalar registers per wave.
    pub sgprs: Option<u32>,
    /// Vector registers spilled.
    pub vgpr_spills: Option<u32>,
    /// Scalar registers spilled.
    pub sgpr_spills: Option<u32>,
    /// Scratch memory per work-item.
    pub scratch_bytes: Option<u64>,
    /// The most VGPRs that LLVM gives the kernel before it spills, which its launch bounds decide.
    pub vgpr_budget: u32,
    /// Whether the kernel's stack size is unknown at compile time.
    pub dynamic_stack: bool,
    /// For the functions that the kernel reaches.
    pub atomic_counts: AtomicCounts,
    /// What each ABI's compiler output records.
    pub recorded: Recorded,
    /// The arithmetic behind `occupancy`.
    pub residency: Residency,
    /// The least saving that raises `residency.hardware_occupancy`, with workgroups of the size
    /// behind that figure; absent if none does.
    pub next_step: Option<NextStep>,
    /// The array to shorten for that saving; absent without IR, or if none is long enough.
    pub shortening: Option<Box<Shortening>>,
    /// The other LLVM versions whose figures differ from these.
    pub other_llvm: Vec<OtherLlvm>,
    /// The GPU's other modes and wave sizes whose occupancy differs from this.
    pub other_modes: Vec<OtherMode>,
    /// The outcome of each possible strategy in [`Kernel::strategies`](crate::Kernel::strategies).
    pub strategies: Vec<StrategyOutcome>,
    /// Where its private arrays go; absent if it has none. `lds_bytes` includes those in LDS.
    pub private: Option<Arc<PrivateMemory>>,
    /// Only from the command line, where it ran the kernel.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(skip))]
    pub ran: Option<RunFigures>,
}

impl KernelUsage {
    /// Whether one workgroup has room, in LDS and in the registers as far as they are known.
    pub fn can_launch(&self) -> bool {
        self.fits != Some(false) && self.residency.hardware_occupancy > 0
    }

    pub(super) fn new(usage: found::Usage, memories: &mut WordedMemories) -> Self {
        let occupancy_is_upper_bound = usage.occupancy_is_upper_bound();
        let (is_compiled, compiled) =
            (usage.compiled.is_some(), usage.compiled.unwrap_or_default());
        let mut standing = usage.standing;
        // A table says this once, in its headline. Here each figure stands alone.
        if compiled.may_hide_launch_lds && usage.fits {
            (standing.lds, standing.fits) = (Standing::Assumed, Standing::Assumed);
        } else if compiled.may_hide_launch_lds {
            standing.lds = Standing::AtLeast;
        }
        Self {
            name: usage.name,
            build: None,
            lds_bytes: usage.lds_bytes,
            total_bytes: usage.total_bytes,
            granulated_lds_size: usage.granulated_lds_size,
            encoded_bytes: usage.encoded_bytes,
            allocated_bytes: usage.allocated_bytes,
            fits: (standing.fits != Standing::Unknown).then_some(usage.fits),
            occupancy: usage.occupancy,
            occupancy_llvm: usage.occupancy_llvm,
            occupancy_is_upper_bound,
            standing,
            is_for_other_gpu: usage.is_for_other_gpu,
            vgprs: compiled.vgprs,
            agprs: compiled.agprs,
            sgprs: compiled.sgprs,
            vgpr_spills: compiled.vgpr_spills,
            sgpr_spills: compiled.sgpr_spills,
            scratch_bytes: compiled.scratch_bytes,
            compiled: is_compiled.then_some(CompiledCode {
                target: compiled.target,
                instructions: compiled.instructions,
                atomics: compiled.atomics.into(),
                records_dynamic_stack: compiled.records_dynamic_stack,
                may_hide_launch_lds: compiled.may_hide_launch_lds,
            }),
            vgpr_budget: usage.vgpr_budget,
            dynamic_stack: usage.dynamic_stack,
            atomic_counts: usage.atomic_counts,
            recorded: usage.recorded,
            residency: usage.residency,
            next_step: usage.next_step,
            shortening: usage.shortening,
            other_llvm: usage.other_llvm,
            other_modes: usage.other_modes,
            strategies: usage.strategies,
            ran: usage.ran,
            private: usage.private.map(|memory| memories.of(memory)),
        }
    }
}
