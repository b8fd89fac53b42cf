//! The atomics of a module that the expansion changes, and how.

use super::lowering::{AtomicLowering, End, Flaw, Rewrite, lower_block};
use super::site::{Site, sites};
use super::target::{AtomicBackend, OwnTarget};
use ldscope_gpu::rules::Rules;
use ldscope_gpu::rules::atomics::AtomicRules;
use ldscope_ir::source::Span;
use ldscope_ir::{GlobalId, InstId, Module};

pub struct Plan {
    pub(super) functions: Vec<FunctionPlan>,
    pub(super) as_opt: bool,
}

pub(super) struct FunctionPlan {
    pub function: GlobalId,
    pub rules: &'static AtomicRules,
    /// The atomics that change, in order.
    pub changes: Vec<(InstId, AtomicLowering)>,
}

/// An atomic that LLVM cannot expand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unexpandable {
    pub span: Span,
    pub flaw: Flaw,
}

/// As `opt` does it: `mcpu` serves the functions that name no GPU, `optnone` ones are skipped, and
/// one atomic that cannot be expanded stops it.
pub(crate) fn plan_as_opt(
    module: &Module,
    mcpu: Option<&str>,
    rules: &Rules,
) -> Result<Plan, Unexpandable> {
    let mut functions = Vec::new();
    for (function, body) in module.bodies() {
        let sites = sites(module, function, body, &rules.atomics);
        if sites.is_empty() || !module.is_optimized(function) {
            continue;
        }
        let target = OwnTarget::of(module, function).or(mcpu, rules.llvm);
        let lowerings = lower(&sites, target);
        for (site, lowering) in sites.iter().zip(&lowerings) {
            if let End::Refused(flaw) = lowering.end {
                return Err(Unexpandable { span: body[site.inst].origin.span(), flaw });
            }
        }
        functions.extend(FunctionPlan::new(function, target, &sites, &lowerings));
    }
    Ok(Plan { functions, as_opt: true })
}

impl FunctionPlan {
    /// `None` if nothing changes. An atomic that cannot be expanded stays as it is.
    pub fn new(
        function: GlobalId,
        target: AtomicBackend,
        sites: &[Site],
        lowerings: &[AtomicLowering],
    ) -> Option<Self> {
        let is_changed = |(site, lowering): &(&Site, &AtomicLowering)| match lowering.end {
            End::Refused(_) => false,
            End::Kept(_) if lowering.rewrites.is_empty() => false,
            _ => !site.facts.is_newer_than_llvm_22(),
        };
        let changed = sites.iter().zip(lowerings).filter(is_changed);
        let changes: Vec<_> =
            changed.map(|(site, lowering)| (site.inst, lowering.clone())).collect();
        (!changes.is_empty()).then_some(Self { function, rules: target.rules, changes })
    }
}

/// One lowering for each of a function's sites.
pub fn lower(sites: &[Site], target: AtomicBackend) -> Vec<AtomicLowering> {
    let blocks = sites.chunk_by(|one, next| one.block == next.block);
    let lowerings = blocks
        .flat_map(|block| lower_block(block.iter().map(|site| site.facts_on(target)), target));
    let with_inference = |(site, mut lowering): (&Site, AtomicLowering)| {
        if let Some(space) = site.inferred_on(target) {
            lowering.rewrites.insert(0, Rewrite::Infer(space));
        }
        lowering
    };
    sites.iter().zip(lowerings).map(with_inference).collect()
}
