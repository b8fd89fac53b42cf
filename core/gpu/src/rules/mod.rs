//! How the releases of LLVM differ, as data. No other code compares their numbers.

pub mod atomics;

mod promotion;

pub use self::promotion::{Promotion, VectorLimit};
use crate::{Gpu, Llvm};
use atomics::AtomicRules;

/// One release's answer to each question on which releases differ.
#[derive(Debug, PartialEq, Eq)]
pub struct Rules {
    pub llvm: Llvm,
    /// The release whose passes are followed: this one, or the last that was measured. Its atomics
    /// hold for the later ones too, since a snapshot of LLVM 24 selects what 22 does.
    pub passes_of: Llvm,
    /// Whether the GPU figures were measured from its output, and not only read from its source.
    pub is_measured: bool,
    /// Whether `hybrid` also puts in the module's struct a variable that only some of the root's
    /// kernels reach, which the others then pay for.
    pub hybrid_shares_subsets: bool,
    /// Whether the vectorizer also merges loads that overlap.
    pub merges_overlapping_loads: bool,
    /// Whether `llc` waits for all memory before each barrier on gfx11 and later too.
    barriers_wait_from_gfx11: bool,
    /// Whether a release fence waits for plain copies into LDS, whatever its scope.
    pub releases_wait_for_copies: bool,
    pub atomics: AtomicRules,
    pub promotion: Promotion,
    pub lds_rounding: LdsRounding,
    /// Whether occupancy is the best case over a kernel's workgroup sizes, and not that of the largest.
    pub takes_best_workgroup_size: bool,
    /// Whether the waves that a kernel is compiled for allow for its LDS.
    pub plans_waves_by_lds: bool,
    /// Whether the waves that SGPRs allow come from a table of steps, and not from a division.
    pub sgprs_limit_by_steps: bool,
}

/// What a workgroup's LDS is rounded up to when occupancy is computed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LdsRounding {
    None,
    DecodingUnit,
    AllocationGranule,
}

const LLVM_19: Rules = Rules {
    llvm: Llvm::V19,
    passes_of: Llvm::V19,
    atomics: AtomicRules::V19,
    is_measured: true,
    hybrid_shares_subsets: true,
    merges_overlapping_loads: false,
    barriers_wait_from_gfx11: true,
    releases_wait_for_copies: false,
    promotion: Promotion::IN_19,
    lds_rounding: LdsRounding::None,
    takes_best_workgroup_size: false,
    plans_waves_by_lds: false,
    sgprs_limit_by_steps: true,
};

const LLVM_20: Rules = Rules {
    llvm: Llvm::V20,
    passes_of: Llvm::V20,
    promotion: Promotion::IN_20,
    atomics: AtomicRules::V20,
    takes_best_workgroup_size: true,
    ..LLVM_19
};

const LLVM_21: Rules = Rules {
    llvm: Llvm::V21,
    passes_of: Llvm::V21,
    promotion: Promotion::IN_21,
    atomics: AtomicRules::V21,
    plans_waves_by_lds: true,
    ..LLVM_20
};

const LLVM_22: Rules = Rules {
    llvm: Llvm::V22,
    passes_of: Llvm::V22,
    atomics: AtomicRules::V22,
    hybrid_shares_subsets: false,
    merges_overlapping_loads: true,
    barriers_wait_from_gfx11: false,
    releases_wait_for_copies: true,
    promotion: Promotion::FROM_22,
    ..LLVM_21
};

const LLVM_23: Rules = Rules {
    llvm: Llvm::V23,
    lds_rounding: LdsRounding::DecodingUnit,
    sgprs_limit_by_steps: false,
    ..LLVM_22
};

const MAIN: Rules = Rules {
    llvm: Llvm::Main,
    is_measured: false,
    lds_rounding: LdsRounding::AllocationGranule,
    ..LLVM_23
};

impl Rules {
    /// Every release, oldest first.
    pub const ALL: [&Self; 6] = [&LLVM_19, &LLVM_20, &LLVM_21, &LLVM_22, &LLVM_23, &MAIN];

    /// `auto` gives main's figures. The pipeline settles whose passes.
    pub fn of(llvm: Llvm) -> &'static Self {
        match llvm {
            Llvm::V19 => &LLVM_19,
            Llvm::V20 => &LLVM_20,
            Llvm::V21 => &LLVM_21,
            Llvm::V22 => &LLVM_22,
            Llvm::V23 => &LLVM_23,
            Llvm::Main | Llvm::Auto => &MAIN,
        }
    }

    /// Whether `llc` waits for all memory before each barrier, with no fence to ask for it.
    pub fn waits_at_barriers(&self, gpu: &Gpu) -> bool {
        gpu.waits_at_barriers || self.barriers_wait_from_gfx11 && gpu.generation >= 11
    }

    /// The rules by which this release's passes are run.
    pub fn for_passes(llvm: Llvm) -> &'static Self {
        Self::of(Self::of(llvm).passes_of)
    }

    /// The release with this major version or, if none is modelled, the nearest.
    pub fn nearest_to(major: u32) -> Llvm {
        match major {
            ..=19 => Llvm::V19,
            20 => Llvm::V20,
            21 => Llvm::V21,
            22 => Llvm::V22,
            23 => Llvm::V23,
            24.. => Llvm::Main,
        }
    }
}

/// A release has one value, so its name is all that a hash needs.
impl std::hash::Hash for Rules {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.llvm.hash(state);
    }
}
