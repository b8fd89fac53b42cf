//! The GPU, the mode and the release for which one function's atomics are compiled.

use ldscope_gpu as gpu;
use ldscope_gpu::Gpu;
use ldscope_gpu::atomics::{Ability, AtomicTarget, Caches};
use ldscope_gpu::features::{Features, switch};
use ldscope_gpu::rules::Rules;
use ldscope_gpu::rules::atomics::AtomicRules;
use ldscope_gpu::{Abi, Llvm, Mode};
use ldscope_ir::{GlobalId, Module};

/// Holds no GPU's name, so that GPUs which behave alike compare equal and share their answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AtomicBackend {
    pub gpu: AtomicTarget,
    pub llvm: Llvm,
    pub rules: &'static AtomicRules,
    pub wave_size: u32,
    /// Whether a workgroup's waves may run on several compute units: in WGP or `tgsplit` mode.
    pub splits_workgroups: bool,
    pub graphics_abi: bool,
}

/// What the user chose for all functions.
#[derive(Clone, Copy)]
pub struct Choices {
    pub llvm: Llvm,
    pub abi: Abi,
    /// These win over a function's own.
    pub features: Features,
}

impl Choices {
    /// For a question that neither the ABI nor the mode bears on.
    pub fn of_release(llvm: Llvm) -> Self {
        Self { llvm, abi: Abi::Hsa, features: Features::default() }
    }
}

/// What a function's attributes say of its target.
#[derive(Default)]
pub struct OwnTarget<'a> {
    cpu: Option<&'a str>,
    features: &'a str,
}

impl<'a> OwnTarget<'a> {
    pub fn of(module: &'a Module, function: GlobalId) -> Self {
        let attribute = |key| module.string_attribute(module.globals[function].attrs(), key);
        Self {
            cpu: attribute("target-cpu"),
            features: attribute("target-features").unwrap_or_default(),
        }
    }

    /// As `llc` would see the function if its source were compiled again for this GPU, by the nearest
    /// release that knows the GPU. `None` if the GPU's atomics are not on record.
    pub fn on(&self, gpu: &Gpu, choices: Choices) -> Option<AtomicBackend> {
        // clang lists its own GPU's features, which say nothing of another GPU.
        let is_own =
            self.cpu.is_none_or(|cpu| gpu::find(cpu).is_some_and(|own| own.name == gpu.name));
        let list = if is_own { self.features } else { "" };
        let (own, chosen) = (Features::parse(self.features), choices.features);
        let hardware = gpu.atomic_target(choices.abi == Abi::Hsa)?.with_features(list);
        let splits_workgroups = match (hardware.caches, chosen.mode.or(own.mode)) {
            (Caches::Gfx90a | Caches::Gfx942, _) => switch(list, "tgsplit") == Some(true),
            (_, mode) => gpu.has_wgp && mode != Some(Mode::Cu),
        };
        let wave_size = chosen.wave_size.or(own.wave_size.filter(|_| is_own));
        Some(AtomicBackend {
            wave_size: wave_size
                .filter(|it| gpu.wave_sizes.contains(it))
                .unwrap_or(gpu.wave_sizes[0]),
            splits_workgroups,
            graphics_abi: choices.abi != Abi::Hsa,
            ..AtomicBackend::new(hardware, gpu.nearest_release(choices.llvm))
        })
    }

    /// As `opt` sees the function: `-mcpu` serves if it names no GPU.
    pub fn or(&self, mcpu: Option<&str>, llvm: Llvm) -> AtomicBackend {
        let gpu = self.cpu.or(mcpu).and_then(gpu::find).filter(|gpu| gpu.is_known_to(llvm));
        let hardware = gpu.and_then(|gpu| gpu.atomic_target(true));
        AtomicBackend::new(
            hardware.unwrap_or(AtomicTarget::FEATURELESS).with_features(self.features),
            llvm,
        )
    }
}

impl AtomicBackend {
    fn new(gpu: AtomicTarget, llvm: Llvm) -> Self {
        let release = Rules::for_passes(llvm);
        Self {
            gpu: if release.atomics.completes_gfx12_5 { gpu } else { gpu.without_late_abilities() },
            llvm: release.llvm,
            rules: &release.atomics,
            wave_size: 64,
            splits_workgroups: false,
            graphics_abi: false,
        }
    }

    /// The newest rules are the ones that know where each instruction fails.
    pub(crate) fn with_newest_rules(self) -> Self {
        Self::new(self.gpu, Llvm::Main)
    }

    pub fn has(self, ability: Ability) -> bool {
        self.gpu.has(ability)
    }
}
