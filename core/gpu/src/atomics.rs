//! What each GPU's atomic instructions can do, as LLVM 22 sees it. The rules that read these
//! facts are in `passes::atomic`.

use super::features::switches;

/// One thing that a GPU can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ability {
    FlatPointers,
    /// `global_*` instructions; older GPUs reach global memory with `flat_*` or `buffer_*`.
    GlobalInstructions,
    /// `buffer_*` instructions take a 64-bit address.
    BufferAddress64,
    FlatForGlobal,
    /// Flat instructions reach private memory atomically.
    SharedScratch,
    /// Below system scope, every atomic works on fine-grained and remote memory.
    AgentScopeAnywhere,
    /// The hardware itself retries the system-scope atomics that PCIe lacks.
    EmulatesSystemScope,
    AddF32KeepsDenormals,
    AddF32,
    AddF32Returning,
    AddF32Flat,
    AddF32Lds,
    AddF64,
    /// Two features give `ds_add_f64`, and either is enough.
    AddF64LdsCdna,
    AddF64LdsGfx1250,
    AddHalves,
    AddHalvesReturning,
    AddBfloatsGlobal,
    AddBfloatsBuffer,
    AddPairsFlat,
    AddPairsLds,
    MinMaxF32,
    MinMaxF32Flat,
    MinMaxF64,
    MinMaxF64Flat,
    SubSaturating,
    SubConditional,
}

use Ability::*;

/// The names by which `"target-features"` turns abilities on and off.
const FEATURES: &[(&str, Ability)] = &[
    ("agent-scope-fine-grained-remote-memory-atomics", AgentScopeAnywhere),
    ("atomic-buffer-global-pk-add-f16-insts", AddHalvesReturning),
    ("atomic-buffer-global-pk-add-f16-no-rtn-insts", AddHalves),
    ("atomic-buffer-pk-add-bf16-inst", AddBfloatsBuffer),
    ("atomic-ds-pk-add-16-insts", AddPairsLds),
    ("atomic-fadd-no-rtn-insts", AddF32),
    ("atomic-fadd-rtn-insts", AddF32Returning),
    ("atomic-flat-pk-add-16-insts", AddPairsFlat),
    ("atomic-fmin-fmax-flat-f32", MinMaxF32Flat),
    ("atomic-fmin-fmax-flat-f64", MinMaxF64Flat),
    ("atomic-fmin-fmax-global-f32", MinMaxF32),
    ("atomic-fmin-fmax-global-f64", MinMaxF64),
    ("atomic-global-pk-add-bf16-inst", AddBfloatsGlobal),
    ("emulated-system-scope-atomics", EmulatesSystemScope),
    ("flat-atomic-fadd-f32-inst", AddF32Flat),
    ("flat-buffer-global-fadd-f64-inst", AddF64),
    ("flat-for-global", FlatForGlobal),
    ("gfx10-3-insts", SubSaturating),
    ("gfx12-insts", SubConditional),
    ("gfx1250-insts", AddF64LdsGfx1250),
    ("gfx8-insts", AddF32Lds),
    ("gfx90a-insts", AddF64LdsCdna),
    ("globally-addressable-scratch", SharedScratch),
    ("memory-atomic-fadd-f32-denormal-support", AddF32KeepsDenormals),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Abilities(u32);

impl Abilities {
    const NONE: Self = Self(0);

    const fn and(mut self, mut more: &[Ability]) -> Self {
        while let [first, rest @ ..] = more {
            self.0 |= 1 << *first as u32;
            more = rest;
        }
        self
    }

    const fn without(self, fewer: &[Ability]) -> Self {
        Self(self.0 & !Self::NONE.and(fewer).0)
    }
}

const MIN_MAX: &[Ability] = &[MinMaxF32, MinMaxF32Flat, MinMaxF64, MinMaxF64Flat];
const MIN_MAX_F64: &[Ability] = &[MinMaxF64, MinMaxF64Flat];
const ADD_PAIRS: &[Ability] = &[AddHalvesReturning, AddBfloatsGlobal, AddPairsFlat, AddPairsLds];

const GFX6: Abilities = Abilities::NONE.and(&[BufferAddress64, MinMaxF32, MinMaxF64]);
const GFX7: Abilities = GFX6.and(&[FlatPointers]).and(MIN_MAX);
const GFX8: Abilities = Abilities::NONE.and(&[FlatPointers, AddF32Lds]);
const GFX9: Abilities = GFX8.and(&[GlobalInstructions]);
const GFX908: Abilities = GFX9.and(&[AddF32, AddHalves]);
const GFX90A: Abilities = GFX9
    .and(&[AddF32, AddF32Returning, AddHalvesReturning, AddF64, AddF64LdsCdna])
    .and(MIN_MAX_F64);
const GFX942: Abilities =
    GFX90A.and(&[AddF32Flat, AddF32KeepsDenormals, AgentScopeAnywhere]).and(ADD_PAIRS);
const GFX950: Abilities = GFX942.and(&[AddBfloatsBuffer]);
const GFX10_1: Abilities = GFX9.and(MIN_MAX);
const GFX10_3: Abilities = GFX10_1.and(&[SubSaturating]);
const GFX11: Abilities =
    GFX10_3.and(&[AddF32, AddF32Returning, AddF32Flat, AddF32KeepsDenormals]).without(MIN_MAX_F64);
const GFX12: Abilities =
    GFX11.and(&[AddBfloatsBuffer, AgentScopeAnywhere, SubConditional]).and(ADD_PAIRS);
const GFX12_5: Abilities =
    GFX12.and(&[AddF64, AddF64LdsGfx1250, EmulatesSystemScope, SharedScratch]).and(MIN_MAX_F64);

/// How a generation's assembler names its instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Spelling {
    /// `add_x2`, `fmin`
    Gfx6,
    /// `add_x2`, `min_f64`
    Gfx9,
    /// `add_u64`, `min_f32`
    Gfx11,
    /// `add_u64`, `min_num_f32`
    Gfx12,
}

/// Which instructions write back and invalidate a GPU's caches, by the first GPU to have them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Caches {
    Gfx6,
    Gfx7,
    Gfx90a,
    Gfx942,
    Gfx10,
    Gfx12,
    Gfx12_5,
}

/// Processors whose atomics are alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Family {
    /// What a sentence calls it.
    pub label: &'static str,
    abilities: Abilities,
    spelling: Spelling,
    caches: Caches,
}

/// The rows of the GPU table point at these.
#[rustfmt::skip]
impl Family {
    const fn new(label: &'static str, abilities: Abilities, spelling: Spelling, caches: Caches) -> Self {
        Self { label, abilities, spelling, caches }
    }

    pub(super) const GFX6: Self = Self::new("gfx6", GFX6, Spelling::Gfx6, Caches::Gfx6);
    pub(super) const GFX7: Self = Self::new("gfx7", GFX7, Spelling::Gfx6, Caches::Gfx7);
    pub(super) const GFX8: Self = Self::new("gfx8", GFX8, Spelling::Gfx6, Caches::Gfx7);
    pub(super) const GFX9: Self = Self::new("gfx900", GFX9, Spelling::Gfx9, Caches::Gfx7);
    pub(super) const GFX908: Self = Self::new("gfx908", GFX908, Spelling::Gfx9, Caches::Gfx7);
    pub(super) const GFX90A: Self = Self::new("gfx90a", GFX90A, Spelling::Gfx9, Caches::Gfx90a);
    pub(super) const GFX942: Self = Self::new("gfx942", GFX942, Spelling::Gfx9, Caches::Gfx942);
    pub(super) const GFX950: Self = Self::new("gfx950", GFX950, Spelling::Gfx9, Caches::Gfx942);
    pub(super) const GFX10_1: Self = Self::new("gfx10.1", GFX10_1, Spelling::Gfx6, Caches::Gfx10);
    pub(super) const GFX10_3: Self = Self::new("gfx10.3", GFX10_3, Spelling::Gfx6, Caches::Gfx10);
    pub(super) const GFX11: Self = Self::new("gfx11", GFX11, Spelling::Gfx11, Caches::Gfx10);
    pub(super) const GFX12: Self = Self::new("gfx12.0", GFX12, Spelling::Gfx12, Caches::Gfx12);
    pub(super) const GFX12_5: Self = Self::new("gfx12.5", GFX12_5, Spelling::Gfx12, Caches::Gfx12_5);
}

/// One function's view of a GPU: the processor's abilities, changed by its features.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AtomicTarget {
    abilities: Abilities,
    /// The abilities before any feature changed them.
    built_in: Abilities,
    pub spelling: Spelling,
    pub caches: Caches,
}

impl Family {
    /// The family as the HSA ABI uses it.
    pub fn target(&self) -> AtomicTarget {
        let abilities = self.abilities.and(&[FlatForGlobal]);
        AtomicTarget {
            abilities,
            built_in: abilities,
            spelling: self.spelling,
            caches: self.caches,
        }
    }
}

impl AtomicTarget {
    /// What LLVM assumes when it is given no processor, or one that it does not know.
    pub const FEATURELESS: Self = Self {
        abilities: Abilities::NONE,
        built_in: Abilities::NONE,
        spelling: Spelling::Gfx6,
        caches: Caches::Gfx6,
    };

    /// The same target outside HSA, where global memory is not reached with flat instructions.
    pub(super) fn outside_hsa(mut self) -> Self {
        self.abilities = self.abilities.without(&[FlatForGlobal]);
        self
    }

    /// Applies a `"target-features"` list, in which the last word on a feature wins.
    pub fn with_features(mut self, features: &str) -> Self {
        for (name, on) in switches(features) {
            if let Some(&(_, ability)) = FEATURES.iter().find(|(known, _)| *known == name) {
                let abilities = self.abilities;
                self.abilities =
                    if on { abilities.and(&[ability]) } else { abilities.without(&[ability]) };
            }
        }
        self
    }

    /// The same target, less whatever its features claim that the processor lacks.
    pub fn without_claims(mut self) -> Self {
        self.abilities.0 &= self.built_in.0;
        self
    }

    /// The same target in a release that knows gfx12.5 only in part.
    pub fn without_late_abilities(mut self) -> Self {
        let late = &[EmulatesSystemScope, SharedScratch, AddF64LdsGfx1250];
        (self.abilities, self.built_in) =
            (self.abilities.without(late), self.built_in.without(late));
        self
    }

    pub fn has(self, ability: Ability) -> bool {
        self.abilities.0 & (1 << ability as u32) != 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_word_on_a_feature_wins() {
        let gfx90a = Family::GFX90A.target();
        let off = gfx90a.with_features("+atomic-fadd-rtn-insts,,é,-atomic-fadd-rtn-insts");
        assert!(gfx90a.has(AddF32Returning) && !off.has(AddF32Returning));
        assert_eq!(off.with_features("+atomic-fadd-rtn-insts"), gfx90a);
    }

    #[test]
    fn a_processor_newer_than_llvm_22_has_no_abilities_on_record() {
        assert_eq!(crate::find("gfx1310").unwrap().atomic_target(true), None);
    }
}
