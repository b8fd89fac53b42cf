//! Finds the LDS variables inside constants: all of them, not only those that lowering treats.

use rustc_hash::FxHashSet;

use ldscope_ir::analysis::liveness::ConstSet;
use ldscope_ir::analysis::variables::is_lds;
use ldscope_ir::{Body, ConstId, GlobalId, InstId, Module};

pub struct LdsMentions(ConstSet);

impl LdsMentions {
    pub fn new(module: &Module) -> Self {
        let variables = module.live_globals().filter(|(_, global)| is_lds(global));
        Self(ConstSet::mentioning(module, variables.map(|(id, _)| id)))
    }

    pub fn holds_lds(&self, constant: ConstId) -> bool {
        self.0.contains(constant)
    }

    /// One of the variables in a constant.
    pub fn any_in(&self, module: &Module, constant: ConstId) -> Option<GlobalId> {
        let inner = |&outer: &ConstId| {
            module.consts[outer].operands().iter().copied().find(|&inner| self.holds_lds(inner))
        };
        let innermost =
            std::iter::successors(Some(constant).filter(|&it| self.holds_lds(it)), inner).last()?;
        module.consts.global(innermost)
    }

    /// The variables that these instructions use, each once, with its first user.
    pub fn used_by(
        &self,
        module: &Module,
        body: &Body,
        insts: impl Iterator<Item = InstId>,
    ) -> Vec<(InstId, GlobalId)> {
        let (mut seen, mut pending, mut found) = (FxHashSet::default(), Vec::new(), Vec::new());
        for inst in insts {
            pending.extend(body.operands(inst).iter().filter_map(|operand| operand.as_const()));
            while let Some(constant) = pending.pop() {
                if self.holds_lds(constant) && seen.insert(constant) {
                    found.extend(module.consts.global(constant).map(|variable| (inst, variable)));
                    pending.extend(module.consts[constant].operands());
                }
            }
        }
        found
    }
}
