//! The IR after each pass, and the LLVM commands that give the same.

use super::analysis::Analysis;
use crate::listing::Listing;
use crate::options::{Abi, Llvm, Mode, Options, Pass, Strategy};
use crate::pipeline::{OwnGpus, Stage, Stopped, abi_of};

/// Shell commands for a file named `input.ll`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commands {
    pub opt: String,
    pub llc: String,
}

impl Analysis {
    /// The stages that apply to this module, in order.
    pub fn stages(&self) -> Vec<Stage> {
        self.compilation.stages()
    }

    /// The IR after `stage`, aligned with the input. Only the last stages depend on `gpu`.
    pub fn listing(&self, stage: Stage, gpu: &str) -> Listing {
        match self.compilation.module_after(stage, gpu) {
            Ok(module) | Err(Stopped { module, .. }) => Listing::of(&module),
        }
    }

    /// The commands that give the last stage's IR, and the figures for `gpu`.
    pub fn commands(&self, options: &Options, gpu: &str) -> Commands {
        let passes: Vec<_> =
            self.stages().into_iter().filter_map(Stage::pass).map(Pass::name).collect();
        let (flags, caveats) = (self.flags(options, gpu), self.caveats(gpu));
        Commands {
            opt: format!("{caveats}opt -S {flags} -passes={} input.ll", passes.join(",")),
            llc: format!(
                "{caveats}llc {flags} -pass-remarks-analysis=kernel-resource-usage input.ll -o -"
            ),
        }
    }

    fn flags(&self, options: &Options, gpu: &str) -> String {
        let system = match abi_of(&self.compilation.input, options) {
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
        if self.compilation.settings.strategy != Strategy::Hybrid {
            flags += &format!(
                " -amdgpu-lower-module-lds-strategy={}",
                self.compilation.settings.strategy
            );
        }
        if !self.compilation.settings.asan_checks {
            flags += " -amdgpu-asan-instrument-lds=false";
        }
        flags
    }

    /// Shell comments on what no flag of LLVM's can do.
    fn caveats(&self, gpu: &str) -> String {
        let mut caveats = String::new();
        if OwnGpus::of(&self.compilation.input, Llvm::Auto).gpus.iter().any(|own| own.name != gpu) {
            caveats += "# First remove \"target-cpu\" and \"target-features\" from the functions: they win over -mcpu.\n";
        }
        if self.compilation.asan_was_forced {
            caveats += "# First add sanitize_address to the kernels, and the module flag nosanitize_address.\n";
        }
        caveats
    }
}
