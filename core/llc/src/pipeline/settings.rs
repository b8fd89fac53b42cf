//! The options that change what the stages do.

use crate::options::{Options, Strategy};
use crate::resources::mentions::LdsMentions;
use crate::resources::promotion::PromotionChoices;
use crate::resources::promotion::{ArraysByFunction, PrivateArrays};
use ldscope_gpu::Abi;
use ldscope_gpu::Features;
use ldscope_gpu::rules::Rules;
use ldscope_ir::Module;

/// All that the stages need to know, apart from the module and the GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Settings {
    pub rules: &'static Rules,
    /// Replaces the one that the triple names.
    pub abi: Option<Abi>,
    pub strategy: Strategy,
    pub force_asan: bool,
    pub asan_checks: bool,
    pub promotes_to_lds: bool,
    /// Those that the options set for every function.
    pub features: Features,
}

impl Settings {
    pub fn new(options: &Options, rules: &'static Rules) -> Self {
        let &Options { strategy, asan, asan_instrument_lds, .. } = options;
        Self {
            rules,
            abi: options.abi,
            strategy,
            force_asan: asan,
            asan_checks: asan_instrument_lds,
            promotes_to_lds: options.promote_alloca_to_lds,
            features: options.features(),
        }
    }

    /// `module` has been through LDS lowering.
    pub fn private_arrays(&self, module: &Module, mentions: &LdsMentions) -> ArraysByFunction {
        let choices = PromotionChoices {
            rules: self.rules,
            may_use_lds: self.promotes_to_lds,
            features: self.features,
        };
        let of = |id| Some((id, PrivateArrays::of(module, mentions, id, choices)?));
        module.functions().filter_map(of).collect()
    }
}
