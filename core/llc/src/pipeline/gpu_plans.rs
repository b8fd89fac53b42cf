//! What the stages that depend on the GPU decide. The report words these plans, and the panes
//! carry them out.

use ldscope_gpu::{Abi, Gpu, Target};
use ldscope_ir::Module;

use super::compilation::Compilation;
use super::targets::abi_of;
use crate::passes::atomic::AtomicPlans;
use crate::passes::atomic::target::Choices;
use crate::passes::promote;
use crate::resources::mentions::LdsMentions;
use crate::resources::promotion::ArraysByFunction;

/// Both are made from the module that LDS lowering leaves.
pub struct GpuPlans {
    pub atomics: AtomicPlans,
    pub arrays: ArraysByFunction,
}

impl Compilation {
    pub fn abi(&self) -> Abi {
        self.settings.abi.unwrap_or_else(|| abi_of(&self.input))
    }

    pub fn gpu_plans(&self, gpus: &[&Gpu], mentions: &LdsMentions) -> GpuPlans {
        let (settings, module) = (&self.settings, self.lowered().module);
        let choices =
            Choices { llvm: settings.rules.llvm, abi: self.abi(), features: settings.features };
        GpuPlans {
            atomics: AtomicPlans::new(module, gpus, choices),
            arrays: settings.private_arrays(module, mentions),
        }
    }
}

/// Moves each array to where it goes on this target.
pub(super) fn promote_arrays(module: &mut Module, arrays: &ArraysByFunction, target: Target) {
    for (&function, private) in arrays {
        let homes = private.on(target);
        let planned: Vec<_> = private.arrays.iter().zip(homes.fates).collect();
        let rules = &private.rules.promotion;
        promote::apply(module, function, &planned, homes.work_items, target.abi, rules);
    }
}
