//! The IR after each pass, and the LLVM commands that give the same.

use std::sync::Arc;

use super::analysis::{Analysis, Build};
use super::choice::{abi_of, own_gpus};
use crate::listing::Listing;
use crate::options::{Abi, Llvm, Mode, Options, Pass, Strategy};
use crate::pipeline::{self, Stage};

/// Shell commands for a file named `input.ll`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commands {
    pub opt: String,
    pub llc: String,
}

impl Analysis {
    /// The stages that apply to this module, in order.
    pub fn stages(&self) -> Vec<Stage> {
        pipeline::stages(&self.input, &self.build.sanitized)
    }

    /// The IR after `stage`, aligned with the input. Only atomic expansion depends on `gpu`.
    pub fn listing(&self, stage: Stage, gpu: &str) -> Listing {
        // Like `opt`, the listing leaves out the kernels that `llc` adds.
        let has_added_kernels = !Arc::ptr_eq(&self.input, &self.build.module);
        let as_written = has_added_kernels.then(|| Build::new(self.input.clone(), &self.options));
        let build = match &as_written {
            None => &self.build,
            Some(Ok(build)) => build,
            Some(Err(_)) => return Listing::of(&self.input),
        };
        Listing::of(&pipeline::module_after(
            stage,
            gpu,
            &self.input,
            &build.sanitized,
            &build.lowered,
        ))
    }

    /// The commands that give the last stage's IR, and the figures for `gpu`.
    pub fn commands(&self, options: &Options, gpu: &str) -> Commands {
        let pass = |stage| match stage {
            Stage::SoftwareLowering => Some(Pass::SwLowerLds.name()),
            Stage::ConstantExpressions => None,
            Stage::LdsLowering => Some(Pass::LowerModuleLds.name()),
            Stage::AtomicExpansion => Some(Pass::AtomicExpand.name()),
        };
        let passes: Vec<_> = self.stages().into_iter().filter_map(pass).collect();
        let (flags, caveats) = (self.flags(options, gpu), self.caveats(gpu));
        Commands {
            opt: format!("{caveats}opt -S {flags} -passes={} input.ll", passes.join(",")),
            llc: format!(
                "{caveats}llc {flags} -pass-remarks-analysis=kernel-resource-usage input.ll -o -"
            ),
        }
    }

    fn flags(&self, options: &Options, gpu: &str) -> String {
        let system = match abi_of(&self.input, options) {
            Abi::Hsa => "amd-amdhsa",
            Abi::Mesa => "mesa-mesa3d",
            Abi::Pal => "amd-amdpal",
        };
        let mut flags = format!("-mtriple=amdgcn-{system} -mcpu={gpu}");
        let has_choice = crate::gpu::find(gpu).is_some_and(|gpu| gpu.has_wgp);
        if let Some(size) = options.wave_size.filter(|_| has_choice) {
            flags += &format!(" -mattr=+wavefrontsize{size}");
        }
        if let Some(mode) = options.mode.filter(|_| has_choice) {
            flags += if mode == Mode::Cu { " -mattr=+cumode" } else { " -mattr=-cumode" };
        }
        if self.options.strategy != Strategy::Hybrid {
            flags += &format!(" -amdgpu-lower-module-lds-strategy={}", self.options.strategy);
        }
        if !self.options.asan_instrument_lds {
            flags += " -amdgpu-asan-instrument-lds=false";
        }
        flags
    }

    /// Shell comments on what no flag of LLVM's can do.
    fn caveats(&self, gpu: &str) -> String {
        let mut caveats = String::new();
        if own_gpus(&self.input, Llvm::Main).0.iter().any(|own| own.name != gpu) {
            caveats += "# First remove \"target-cpu\" and \"target-features\" from the functions: they win over -mcpu.\n";
        }
        if self.build.sanitized.was_enabled {
            caveats += "# First add sanitize_address to the kernels, and the module flag nosanitize_address.\n";
        }
        caveats
    }
}
