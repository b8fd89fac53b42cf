//! How far a figure can be trusted, and what is missing where it cannot.

use serde::{Deserialize, Serialize};

use ldscope_base::named_enum;

named_enum! {
    /// What a figure rests on.
    Standing {
        /// Read from compiled code, or computed from nothing but what it records.
        Compiled = "compiled",
        /// Computed as LLVM or the GPU does, with all that it depends on at hand.
        Exact = "exact",
        /// The real figure is this or more.
        AtLeast = "at-least",
        /// The real figure is this or less.
        AtMost = "at-most",
        /// It rests on something that may not hold.
        Assumed = "assumed",
        /// The value says nothing.
        Unknown = "unknown",
    }
}

impl Standing {
    /// Whether the figure can be stated without a caveat.
    pub fn is_certain(self) -> bool {
        matches!(self, Self::Compiled | Self::Exact)
    }

    /// A phrase as a sentence has it: `at most 8 waves`.
    pub fn hedge(self, phrase: &str) -> String {
        match self {
            Self::Compiled | Self::Exact => phrase.to_owned(),
            Self::AtLeast => format!("at least {phrase}"),
            Self::AtMost => format!("at most {phrase}"),
            Self::Assumed => format!("probably {phrase}"),
            Self::Unknown => "unknown".to_owned(),
        }
    }
}

named_enum! {
    /// Something that a figure depends on and ldscope does not have.
    Gap {
        /// The kernel gets LDS at launch, and no size was given.
        LaunchLds = "launch-lds",
        /// No count of vector registers was given.
        Vgprs = "vgprs",
        /// No count of scalar registers was given, and one could lower the occupancy.
        Sgprs = "sgprs",
        /// The kernel allows workgroups of several sizes, and none was given.
        WorkgroupSize = "workgroup-size",
        /// The IR was built for another GPU, and may differ when it is built for this one.
        OtherGpu = "other-gpu",
        /// A diagnostic says that the kernel's LDS may differ from what is shown.
        NotModelled = "not-modelled",
        /// `llc` may drop code that uses some of the LDS, and the figures count that code.
        LdsMayGo = "lds-may-go",
        /// Likewise, but the figures leave it out, since they would else be for a size that does not fit.
        LdsMayStay = "lds-may-stay",
        /// `llc` may drop the code that makes the stack dynamic.
        StackMayBeFixed = "stack-may-be-fixed",
    }
}

impl Gap {
    /// Whether what is missing can only lower the occupancy.
    pub fn bounds_occupancy(self) -> bool {
        matches!(
            self,
            Self::LaunchLds | Self::LdsMayStay | Self::Vgprs | Self::Sgprs | Self::WorkgroupSize
        )
    }
}

/// The standing of one kernel's main figures on one GPU.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Standings {
    /// Of `total_bytes`, and of the sizes that follow from it.
    pub lds: Standing,
    /// Of `fits`.
    pub fits: Standing,
    /// Of `residency.hardware_occupancy`.
    pub occupancy: Standing,
    /// What is missing, the weightiest first.
    pub gaps: Vec<Gap>,
}

impl Standings {
    pub fn new(gaps: Vec<Gap>, is_compiled: bool, fits: bool) -> Self {
        let lacks = |gap| gaps.contains(&gap);
        let fixed = match is_compiled {
            true => Standing::Compiled,
            false if lacks(Gap::NotModelled) || lacks(Gap::OtherGpu) => Standing::Assumed,
            false => Standing::Exact,
        };
        let is_bound = gaps.iter().any(|gap| gap.bounds_occupancy());
        let may_grow = lacks(Gap::LaunchLds) || lacks(Gap::LdsMayStay);
        Self {
            lds: match fixed {
                _ if may_grow => Standing::AtLeast,
                Standing::Exact if lacks(Gap::LdsMayGo) => Standing::AtMost,
                _ => fixed,
            },
            fits: if may_grow && fits { Standing::Unknown } else { fixed },
            occupancy: match (is_bound && fits, lacks(Gap::LdsMayGo)) {
                (true, false) => Standing::AtMost,
                (false, false) => fixed,
                // Less LDS could raise it, and what else is missing could lower it.
                (true, true) => Standing::Assumed,
                (false, true) => Standing::AtLeast,
            },
            gaps,
        }
    }

    /// For the occupancy of the same kernel with another size of LDS.
    pub fn of_occupancy_if_it_fits(&self) -> Standing {
        Self::new(self.gaps.clone(), self.occupancy == Standing::Compiled, true).occupancy
    }

    /// SGPRs go without saying while the VGPRs are missing too.
    pub fn gaps_worth_naming(&self) -> impl Iterator<Item = Gap> {
        self.gaps.iter().copied().filter(|&gap| gap != Gap::Sgprs || !self.lacks(Gap::Vgprs))
    }

    pub fn lacks(&self, gap: Gap) -> bool {
        self.gaps.contains(&gap)
    }
}
