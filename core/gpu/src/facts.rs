//! The shape of a row in the GPU table.

use super::atomics::{AtomicTarget, Family};
use super::banks::BankRules;
use super::dialect::Dialect;
use super::features::switch;
use crate::Llvm;
use crate::rules::Rules;

/// A figure that one release of LLVM may have changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ByLlvm<T> {
    pub(super) old: T,
    changed_in: Llvm,
    pub(super) new: T,
}

impl<T: Copy> ByLlvm<T> {
    pub(super) const fn always(value: T) -> Self {
        Self::changed(value, Llvm::Main, value)
    }

    pub(super) const fn changed(old: T, changed_in: Llvm, new: T) -> Self {
        Self { old, changed_in, new }
    }

    pub fn get(self, llvm: Llvm) -> T {
        if Rules::of(llvm).llvm < self.changed_in { self.old } else { self.new }
    }
}

/// LDS capacity and granules, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lds {
    pub per_workgroup: u32,
    /// What resident workgroups share: a WGP's where there are WGPs, else a CU's.
    pub pool: u32,
    /// What LLVM divides a size by to get the register field.
    pub encoding_granule: u32,
    /// What LLVM multiplies that field by to get bytes again.
    pub decoding_unit: u32,
    /// The block size in which the hardware hands LDS out.
    pub allocation_granule: u32,
}

/// One SIMD's vector registers, per lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Vgprs {
    pub count: u32,
    pub granule: u32,
    /// The most that one wave can have.
    pub addressable: u32,
}

/// Where a GPU keeps the accumulation registers of its matrix instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Agprs {
    None,
    /// In a file as large as that of the VGPRs. A wave gets as many of each.
    OwnFile,
    /// In the same file, after the wave's VGPRs.
    AfterVgprs,
}

/// One SIMD's scalar registers, on the GPUs where they limit occupancy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sgprs {
    pub count: u32,
    pub granule: u32,
    /// The most that one wave can have.
    pub addressable: u32,
    /// A count that every kernel must declare, to avoid a hardware bug.
    pub fixed: Option<u32>,
    /// The most SGPRs with which LLVM 22 reports 10, 9, 8… waves.
    pub steps_in_22: &'static [u32],
}

/// One processor.
#[derive(Clone, Copy, Debug)]
pub struct Gpu {
    pub name: &'static str,
    /// What follows `amdgpu` in the triple that selects it.
    pub subarch: &'static str,
    pub aliases: &'static [&'static str],
    /// Example products, separated by `", "`.
    pub products: &'static str,
    /// Absent for the dummy target, which LLVM uses when no processor is named.
    pub family: Option<&'static str>,
    /// The major version of its instruction set: 9 for gfx942.
    pub generation: u8,
    /// The first version of LLVM, of those modelled, that knows it.
    pub since: Llvm,
    /// The last.
    pub until: Llvm,
    pub lds: ByLlvm<Lds>,
    /// The SIMDs that share the pool of LDS.
    pub simds: ByLlvm<u32>,
    /// The default comes first.
    pub wave_sizes: &'static [u32],
    /// As LLVM counts them.
    pub waves_per_simd: u32,
    /// Where the chip has fewer.
    pub real_waves_per_simd: Option<u32>,
    /// Whether workgroups share a pair of CUs, unless the kernel asks for CU mode.
    pub has_wgp: bool,
    /// Whether every release waits before each `s_barrier`: see [`Rules::waits_at_barriers`].
    pub(crate) waits_at_barriers: bool,
    /// At the default wave size.
    pub vgprs: ByLlvm<Vgprs>,
    pub agprs: Agprs,
    pub sgprs: Option<Sgprs>,
    /// Absent for a processor that is newer than the atomics on record.
    pub atomics: Option<Family>,
    pub banks: &'static BankRules,
    pub dialect: Dialect,
    /// Whether, in WGP mode, an LDS access of more than a word needs its natural alignment.
    pub has_lds_alignment_bug: bool,
    /// The features that LLVM 22 checks and it lacks, separated by spaces.
    pub(super) lacks: &'static str,
}

impl Gpu {
    pub fn is_dummy(&self) -> bool {
        self.family.is_none()
    }

    pub fn is_known_to(&self, llvm: Llvm) -> bool {
        (self.since..=self.until).contains(&Rules::of(llvm).llvm)
    }

    /// This release or, if it does not know the processor, the nearest that does.
    pub fn nearest_release(&self, llvm: Llvm) -> Llvm {
        llvm.clamp(self.since, self.until)
    }

    pub fn lds_in(&self, llvm: Llvm) -> Lds {
        self.lds.get(llvm)
    }

    /// What its atomics can do before any feature changes that.
    pub fn atomic_target(&self, hsa: bool) -> Option<AtomicTarget> {
        let target = self.atomics?.target();
        Some(if hsa { target } else { target.outside_hsa() })
    }

    pub fn product_names(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.products.split_terminator(", ")
    }

    pub fn has_trace_immediate(&self) -> bool {
        self.generation >= 10
    }

    /// Whether `s_ttracedata` must wait a cycle after `m0` is written.
    pub fn trace_waits_for_m0(&self) -> bool {
        matches!(self.generation, 8 | 9)
    }

    /// A feature in a `"target-features"` list for which `llc` deletes the function on this GPU.
    pub fn missing_feature(&self, list: &str) -> Option<&'static str> {
        let wave_sizes = [(32, "wavefrontsize32"), (64, "wavefrontsize64")];
        let is_lacked = |(size, _): &(u32, _)| !self.is_dummy() && !self.wave_sizes.contains(size);
        let wave_sizes = wave_sizes.into_iter().filter(is_lacked).map(|(_, feature)| feature);
        self.lacks.split_whitespace().chain(wave_sizes).find(|it| switch(list, it) == Some(true))
    }

    /// The largest stack frame, in bytes for each lane. A register field holds a wave's size in blocks.
    pub fn scratch_limit(&self, wave_size: u32) -> u64 {
        let (block_bytes, field_bits) = match self.generation {
            ..11 => (1024, 13),
            11 => (256, 15),
            12.. => (256, 18),
        };
        block_bytes * ((1 << field_bits) - 1) / u64::from(wave_size)
    }

    /// Whether the two agree on all that decides a kernel's encoding and occupancy.
    pub(crate) fn has_resources_of(&self, other: &Self) -> bool {
        // No `..`, so that a new field has to be put on one side or the other.
        let Self {
            name: _,
            subarch: _,
            aliases: _,
            products: _,
            family: _,
            generation: _,
            atomics: _,
            banks: _,
            dialect: _,
            has_lds_alignment_bug: _,
            lacks: _,
            since,
            until,
            lds,
            simds,
            wave_sizes,
            waves_per_simd,
            real_waves_per_simd,
            has_wgp,
            waits_at_barriers: _,
            vgprs,
            agprs,
            sgprs,
        } = self;
        *lds == other.lds
            && *simds == other.simds
            && *vgprs == other.vgprs
            && *agprs == other.agprs
            && *sgprs == other.sgprs
            && (*since, *until) == (other.since, other.until)
            && *wave_sizes == other.wave_sizes
            && *waves_per_simd == other.waves_per_simd
            && *real_waves_per_simd == other.real_waves_per_simd
            && *has_wgp == other.has_wgp
    }
}
