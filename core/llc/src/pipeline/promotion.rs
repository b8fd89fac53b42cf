//! Plans and rewrites the private arrays of every function, for one GPU.

use super::settings::Settings;
use super::targets::abi_of;
use crate::options::Options;
use crate::passes::promote;
use crate::resources::launch::declared_launch;
use crate::resources::mentions::LdsMentions;
use crate::resources::promotion::{PrivateArrays, Promoted};
use ldscope_gpu::Abi;
use ldscope_gpu::Gpu;
use ldscope_gpu::Target;
use ldscope_ir::{GlobalId, Module, Op};

pub struct Plan {
    functions: Vec<(GlobalId, PrivateArrays, Promoted)>,
    abi: Abi,
}

/// Whether any function has an alloca that the pass would look at.
pub fn has_work(module: &Module) -> bool {
    module.bodies().any(|(function, body)| {
        let mut entry = body.blocks().take(1).flat_map(|(_, insts)| insts);
        entry.any(|&inst| matches!(body[inst].op, Op::Alloca(..))) && module.is_optimized(function)
    })
}

impl Plan {
    pub fn new(module: &Module, settings: &Settings, gpu: &'static Gpu) -> Self {
        let (mentions, abi) = (LdsMentions::new(module), abi_of(module, &Options::default()));
        let target = Target::new(gpu, settings.rules.llvm, abi);
        let plan = |(function, private): (GlobalId, PrivateArrays)| {
            let features = settings.features.or(declared_launch(module, function).features);
            let outcome = private.outcome(&private.compiled_for(target, features));
            (function, private, outcome)
        };
        Self {
            functions: settings.private_arrays(module, &mentions).into_iter().map(plan).collect(),
            abi,
        }
    }

    pub fn apply(&self, module: &mut Module) {
        for (function, private, Promoted { fates, work_items }) in &self.functions {
            let planned: Vec<_> = private.arrays.iter().zip(fates.iter().copied()).collect();
            let rules = &private.rules.promotion;
            promote::apply(module, *function, &planned, *work_items, self.abi, rules);
        }
    }
}
