//! The shape of a row in the GPU table.

use super::atomics::{AtomicTarget, Family};
use super::banks::BankRules;
use super::dialect::Dialect;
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
    pub waves_per_simd: u32,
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

    /// Whether the two agree on all that decides a kernel's encoding and occupancy.
    pub fn has_resources_of(&self, other: &Self) -> bool {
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
            since,
            until,
            lds,
            simds,
            wave_sizes,
            waves_per_simd,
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
            && *has_wgp == other.has_wgp
    }
}

/// These let the table state only what differs.
impl Gpu {
    pub(super) const fn family(self, family: &'static str, generation: u8) -> Self {
        Self { family: Some(family), generation, ..self }
    }

    pub(super) const fn named(self, name: &'static str, subarch: &'static str) -> Self {
        Self { name, subarch, ..self }
    }

    pub(super) const fn aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(super) const fn products(self, products: &'static str) -> Self {
        Self { products, ..self }
    }

    pub(super) const fn since(self, since: Llvm) -> Self {
        Self { since, ..self }
    }

    pub(super) const fn until(self, until: Llvm) -> Self {
        Self { until, ..self }
    }

    pub(super) const fn atomics(self, atomics: Family) -> Self {
        Self { atomics: Some(atomics), ..self }
    }

    pub(super) const fn banks(self, banks: &'static BankRules) -> Self {
        Self { banks, ..self }
    }

    /// For a processor that LLVM 22 lacks.
    pub(super) const fn new_in(self, since: Llvm) -> Self {
        Self { since, atomics: None, ..self }
    }

    pub(super) const fn lds(self, lds: ByLlvm<Lds>) -> Self {
        Self { lds, ..self }
    }

    pub(super) const fn vgprs(self, vgprs: Vgprs) -> Self {
        Self { vgprs: ByLlvm::always(vgprs), ..self }
    }

    pub(super) const fn fixed_sgprs(mut self, count: u32) -> Self {
        if let Some(sgprs) = &mut self.sgprs {
            sgprs.fixed = Some(count);
        }
        self
    }
}
