//! Decides what becomes of every atomic of a module.

use super::lowering::{AtomicLowering, End, Flaw, Rewrite, lower_block};
use super::site::{Site, sites};
use super::survey::survey;
use super::target::{AtomicBackend, Choices, OwnTarget};
use ldscope_gpu as gpu;
use ldscope_gpu::rules::Rules;
use ldscope_gpu::rules::atomics::AtomicRules;
use ldscope_ir::source::Span;
use ldscope_ir::{GlobalId, InstId, Module};

/// Which GPU the atomics are lowered for.
#[derive(Clone, Copy)]
pub enum Processor<'a> {
    /// As `opt` does it: `-mcpu` serves the functions that name no GPU, `optnone` ones are
    /// skipped, and one atomic that cannot be expanded stops it.
    Fallback(Option<&'a str>),
    /// As `llc` would, if the source were compiled again for this GPU. An atomic that cannot be
    /// expanded stays as it is, and the report says why.
    Chosen(&'a str),
}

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

/// A function is left as it is if the chosen GPU's atomics are not on record.
pub fn plan(module: &Module, processor: Processor, rules: &Rules) -> Result<Plan, Unexpandable> {
    let as_opt = matches!(processor, Processor::Fallback(_));
    let mut functions = Vec::new();
    for (function, body) in module.bodies() {
        let sites = match processor {
            Processor::Fallback(_) => sites(module, function, body, &rules.atomics),
            Processor::Chosen(_) => survey(module, function, body, &rules.atomics),
        };
        if sites.is_empty() {
            continue;
        }
        let own = OwnTarget::of(module, function);
        let target = match processor {
            Processor::Fallback(_) if !module.is_optimized(function) => None,
            Processor::Fallback(mcpu) => Some(own.or(mcpu, rules.llvm)),
            Processor::Chosen(name) => {
                gpu::find(name).and_then(|gpu| own.on(gpu, Choices::of_release(rules.llvm)))
            }
        };
        let Some(target) = target else {
            continue;
        };
        let mut changes = Vec::new();
        for (site, lowering) in sites.iter().zip(lower(&sites, target)) {
            match lowering.end {
                End::Refused(flaw) if as_opt => {
                    return Err(Unexpandable { span: body[site.inst].origin.span(), flaw });
                }
                End::Refused(_) => {}
                End::Kept(_) if lowering.rewrites.is_empty() => {}
                _ if site.facts.is_newer_than_llvm_22() => {}
                _ => changes.push((site.inst, lowering)),
            }
        }
        if !changes.is_empty() {
            functions.push(FunctionPlan { function, rules: target.rules, changes });
        }
    }
    Ok(Plan { functions, as_opt })
}

/// One lowering for each of a function's sites. The rewritten IR and the report both follow these.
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
