//! What a module's LDS would be with another strategy or release, or without the sanitizer.

use super::compilation::Compilation;
use super::stage::Stage;
use crate::options::Strategy;
use crate::passes::Refusal;
use crate::passes::lds::{self, Placement};
use ldscope_gpu::rules::Rules;

/// All that is kept of a planned frame, since four whole plans are a tenth of a report's memory.
pub struct FrameCost {
    pub size: u64,
    pub lookups: u32,
}

impl Compilation {
    /// Whether a function that is no kernel uses static LDS, without which neither the strategy nor
    /// the release makes a difference to a frame.
    pub fn has_placement_choice(&self) -> bool {
        let mut placements = self.lowered().plan.placements.values().flatten();
        placements.any(|&(placement, _)| placement != Placement::Dynamic)
    }

    /// One entry for each kernel of [`Lowered::reach`](super::Lowered::reach).
    pub fn frames_under(
        &self,
        strategy: Strategy,
        rules: &Rules,
    ) -> Result<Vec<FrameCost>, Refusal> {
        let lowered = self.lowered();
        let plan = lds::plan(lowered.before, lowered.reach, strategy, rules)?;
        let cost = |frame: &lds::Frame| FrameCost { size: frame.size, lookups: frame.lookups };
        Ok(plan.frames.iter().map(cost).collect())
    }

    /// `None` if such a build fails.
    pub fn without_sanitizer(&self) -> Option<Self> {
        self.again(|stage| stage != Stage::SoftwareLowering)
    }
}
