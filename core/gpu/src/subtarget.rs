//! A GPU's figures once the LLVM version, the ABI and a function's features are settled.

use super::facts::{Agprs, Gpu, Lds, Sgprs, Vgprs};
use super::features::Features;
use crate::rules::{LdsRounding, Rules};
use crate::{Abi, Llvm, Mode};

const BARRIERS_PER_CU: u32 = 16;
const TRAP_HANDLER_SGPRS: u32 = 16;

/// Holds figures only, so that GPUs which behave alike compare equal and share their results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Subtarget {
    pub rules: &'static Rules,
    pub lds: Lds,
    /// What this version of LLVM rounds a workgroup's LDS up to when it computes occupancy.
    pub occupancy_granule: u32,
    pub mode: Mode,
    pub wave_size: u32,
    pub waves_per_simd: u32,
    /// The SIMDs that share `lds.pool`.
    pub simds: u32,
    /// The most workgroups of several waves that can share it.
    pub barriers: u32,
    pub vgprs: Vgprs,
    pub agprs: Agprs,
    pub sgprs: Option<Sgprs>,
    /// The SGPRs that each wave gives up to the trap handler.
    pub trap_sgprs: u32,
}

impl Subtarget {
    pub fn new(gpu: &Gpu, llvm: Llvm, abi: Abi, features: Features) -> Self {
        let (rules, lds) = (Rules::of(llvm), gpu.lds_in(llvm));
        let mut target = Self {
            rules,
            lds,
            occupancy_granule: match rules.lds_rounding {
                LdsRounding::None => 1,
                LdsRounding::DecodingUnit => lds.decoding_unit,
                LdsRounding::AllocationGranule => lds.allocation_granule,
            },
            mode: Mode::Cu,
            wave_size: gpu.wave_sizes[0],
            waves_per_simd: gpu.waves_per_simd,
            simds: gpu.simds.get(llvm),
            barriers: BARRIERS_PER_CU,
            vgprs: gpu.vgprs.get(llvm),
            agprs: gpu.agprs,
            sgprs: gpu.sgprs,
            trap_sgprs: if abi == Abi::Hsa { TRAP_HANDLER_SGPRS } else { 0 },
        };
        if gpu.has_wgp {
            target.set_mode(features.mode.unwrap_or(Mode::Wgp));
        }
        if let Some(wave_size) = features.wave_size.filter(|w| gpu.wave_sizes.contains(w)) {
            target.set_wave_size(wave_size);
        }
        target
    }

    /// The chip itself, which is the same whichever release compiles for it. The newest knows it best.
    pub(super) fn of_hardware(gpu: &Gpu, abi: Abi, features: Features) -> Self {
        let newest = Self::new(gpu, Llvm::Main, abi, features);
        Self { waves_per_simd: gpu.hardware_wave_slots(), ..newest }
    }

    /// A WGP is two CUs of two SIMDs each.
    fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
        match mode {
            Mode::Wgp => self.barriers *= 2,
            Mode::Cu => {
                self.simds /= 2;
                self.lds.pool /= 2;
                self.lds.per_workgroup = self.lds.per_workgroup.min(self.lds.pool);
            }
        }
    }

    /// A wave twice as wide takes twice the room for each register.
    fn set_wave_size(&mut self, wave_size: u32) {
        let widening = wave_size / self.wave_size;
        self.wave_size = wave_size;
        self.vgprs.count /= widening;
        self.vgprs.granule /= widening;
    }

    pub(crate) fn wave_slots(&self) -> u32 {
        self.waves_per_simd * self.simds
    }
}

impl Gpu {
    /// Of one SIMD. On Polaris they are fewer than LLVM takes them to be.
    pub fn hardware_wave_slots(&self) -> u32 {
        self.real_waves_per_simd.unwrap_or(self.waves_per_simd)
    }
}
