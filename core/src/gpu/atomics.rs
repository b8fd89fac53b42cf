//! What each GPU's atomic instructions can do, as LLVM 22 sees it. The rules that read these
//! facts are in `passes::atomic`.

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

/// Processors whose atomics are alike.
#[derive(Debug)]
pub struct Family {
    /// What a sentence calls it.
    pub label: &'static str,
    abilities: Abilities,
    spelling: Spelling,
    /// Its processors, apart by spaces.
    members: &'static str,
}

/// Every processor that LLVM 22 knows, oldest family first.
#[rustfmt::skip]
pub const FAMILIES: &[Family] = {
    const fn row(label: &'static str, abilities: Abilities, spelling: Spelling, members: &'static str) -> Family {
        Family { label, abilities, spelling, members }
    }
    &[
        row("gfx6", GFX6, Spelling::Gfx6, "gfx600 gfx601 gfx602"),
        row("gfx7", GFX7, Spelling::Gfx6, "gfx700 gfx701 gfx702 gfx703 gfx704 gfx705"),
        row("gfx8", GFX8, Spelling::Gfx6, "gfx801 gfx802 gfx803 gfx805 gfx810"),
        row("gfx900", GFX9, Spelling::Gfx9, "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c gfx9-generic"),
        row("gfx908", GFX908, Spelling::Gfx9, "gfx908"),
        row("gfx90a", GFX90A, Spelling::Gfx9, "gfx90a"),
        row("gfx942", GFX942, Spelling::Gfx9, "gfx942 gfx9-4-generic"),
        row("gfx950", GFX950, Spelling::Gfx9, "gfx950"),
        row("gfx10.1", GFX10_1, Spelling::Gfx6, "gfx1010 gfx1011 gfx1012 gfx1013 gfx10-1-generic"),
        row("gfx10.3", GFX10_3, Spelling::Gfx6, "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx10-3-generic"),
        row("gfx11", GFX11, Spelling::Gfx11, "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 gfx11-generic"),
        row("gfx12.0", GFX12, Spelling::Gfx12, "gfx1200 gfx1201 gfx12-generic"),
        row("gfx12.5", GFX12_5, Spelling::Gfx12, "gfx1250 gfx1251"),
    ]
};

const NEWER_THAN_LLVM_19: &[&str] = &["gfx950", "gfx9-4-generic", "gfx1153", "gfx1250", "gfx1251"];

/// One function's view of a GPU: the processor's abilities, changed by its features.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AtomicTarget {
    abilities: Abilities,
    /// The abilities before any feature changed them.
    built_in: Abilities,
    pub spelling: Spelling,
    pub known_to_llvm_19: bool,
}

impl Family {
    /// The family as the HSA ABI uses it.
    pub fn target(&self) -> AtomicTarget {
        let abilities = self.abilities.and(&[FlatForGlobal]);
        AtomicTarget {
            abilities,
            built_in: abilities,
            spelling: self.spelling,
            known_to_llvm_19: true,
        }
    }
}

impl AtomicTarget {
    /// What LLVM assumes when it is given no processor, or one that it does not know.
    pub const FEATURELESS: Self = Self {
        abilities: Abilities::NONE,
        built_in: Abilities::NONE,
        spelling: Spelling::Gfx6,
        known_to_llvm_19: false,
    };

    /// The processor of this canonical name, if LLVM 22 knows it.
    pub fn named(gpu: &str, hsa: bool) -> Option<Self> {
        let has_gpu = |family: &&Family| {
            family
                .members
                .as_bytes()
                .split(|&byte| byte == b' ')
                .any(|member| member == gpu.as_bytes())
        };
        let mut target = FAMILIES.iter().find(has_gpu)?.target();
        target.known_to_llvm_19 = !NEWER_THAN_LLVM_19.contains(&gpu);
        if !hsa {
            target.abilities = target.abilities.without(&[FlatForGlobal]);
        }
        Some(target)
    }

    /// Applies a `"target-features"` list, in which the last word on a feature wins.
    pub fn with_features(mut self, features: &str) -> Self {
        for feature in features.split(',') {
            let (sign, name) = feature.split_at_checked(1).unwrap_or_default();
            let Some(&(_, ability)) = FEATURES.iter().find(|(known, _)| *known == name) else {
                continue;
            };
            match sign {
                "+" => self.abilities = self.abilities.and(&[ability]),
                "-" => self.abilities = self.abilities.without(&[ability]),
                _ => {}
            }
        }
        self
    }

    /// The same target, less whatever its features claim that the processor lacks.
    pub fn without_claims(mut self) -> Self {
        self.abilities.0 &= self.built_in.0;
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
        let gfx90a = AtomicTarget::named("gfx90a", true).unwrap();
        let off = gfx90a.with_features("+atomic-fadd-rtn-insts,,é,-atomic-fadd-rtn-insts");
        assert!(gfx90a.has(AddF32Returning) && !off.has(AddF32Returning));
        assert_eq!(off.with_features("+atomic-fadd-rtn-insts"), gfx90a);
    }

    #[test]
    fn a_processor_newer_than_llvm_22_has_no_abilities_on_record() {
        assert_eq!(AtomicTarget::named("gfx1310", true), None);
    }
}
