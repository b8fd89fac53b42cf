//! Decides what becomes of every atomic of a module.

use super::facts::Operation;
use super::lowering::{AtomicLowering, End, Flaw, lower_block};
use super::site::{Site, sites};
use crate::gpu::{self, atomics::AtomicTarget};
use crate::ir::{GlobalId, InstId, Module, RmwOp};
use crate::source::Span;

/// Which GPU the atomics are lowered for.
#[derive(Clone, Copy)]
pub enum Processor<'a> {
    /// As `opt` does it: `-mcpu` serves the functions that name no GPU, and `optnone` ones are
    /// skipped.
    Fallback(Option<&'a str>),
    /// As `llc` would, if the source were compiled again for this GPU.
    Chosen(&'a str),
}

/// What a function's attributes say of its target.
pub struct OwnTarget<'a> {
    /// Its processor, by the canonical name if it has one.
    gpu: Option<&'a str>,
    features: &'a str,
}

fn canonical(gpu: &str) -> &str {
    gpu::find(gpu).map_or(gpu, |gpu| gpu.name)
}

impl<'a> OwnTarget<'a> {
    pub fn of(module: &'a Module, function: GlobalId) -> Self {
        Self {
            gpu: module
                .string_attribute(module.globals[function].attrs(), "target-cpu")
                .map(canonical),
            features: module.target_features(function),
        }
    }

    /// The function's target on a GPU that has this canonical name and, by itself, is `plain`.
    pub fn on(&self, gpu: &str, plain: AtomicTarget) -> AtomicTarget {
        // clang lists its own GPU's features, which say nothing of another GPU.
        match self.gpu {
            Some(own) if own != gpu => plain,
            _ => plain.with_features(self.features),
        }
    }

    /// `None` for a chosen processor that LLVM 22 does not know.
    fn resolve(&self, processor: Processor) -> Option<AtomicTarget> {
        // The ABI matters only to instruction selection.
        let named = |gpu| gpu::find(gpu)?.atomic_target(true);
        match processor {
            Processor::Fallback(gpu) => {
                let plain = self.gpu.or(gpu.map(canonical)).and_then(named);
                Some(plain.unwrap_or(AtomicTarget::FEATURELESS).with_features(self.features))
            }
            Processor::Chosen(gpu) => {
                let gpu = canonical(gpu);
                Some(self.on(gpu, named(gpu)?))
            }
        }
    }
}

pub struct Plan {
    /// For each function, the atomics that change, in order.
    pub(super) functions: Vec<(GlobalId, Vec<(InstId, AtomicLowering)>)>,
    pub(super) as_opt: bool,
}

/// An atomic that LLVM cannot expand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unexpandable {
    pub span: Span,
    pub flaw: Flaw,
}

/// A function whose chosen GPU is unknown to LLVM 22 is left as it is.
pub fn plan(module: &Module, processor: Processor) -> Result<Plan, Unexpandable> {
    let as_opt = matches!(processor, Processor::Fallback(_));
    let mut functions = Vec::new();
    for (function, body) in module.bodies() {
        let sites = sites(module, function, body);
        let Some(target) =
            sites.first().and_then(|_| OwnTarget::of(module, function).resolve(processor))
        else {
            continue;
        };
        if as_opt && module.has_attribute(module.globals[function].attrs(), "optnone") {
            continue;
        }
        let mut changes = Vec::new();
        for (site, lowering) in sites.iter().zip(lower(&sites, target)) {
            match lowering.end {
                End::Refused(flaw) => {
                    return Err(Unexpandable { span: body[site.inst].origin.span(), flaw });
                }
                End::Kept(_) if lowering.rewrites.is_empty() => {}
                _ if site.is_newer_than_llvm_22() => {}
                _ => changes.push((site.inst, lowering)),
            }
        }
        if !changes.is_empty() {
            functions.push((function, changes));
        }
    }
    Ok(Plan { functions, as_opt })
}

/// One lowering for each of a function's sites.
pub fn lower(sites: &[Site], target: AtomicTarget) -> Vec<AtomicLowering> {
    let blocks = sites.chunk_by(|one, next| one.block == next.block);
    blocks.flat_map(|block| lower_block(block.iter().map(|site| site.facts), target)).collect()
}

impl Site {
    pub fn is_newer_than_llvm_22(&self) -> bool {
        matches!(self.facts.operation, Operation::Rmw(RmwOp::FMaximumNum | RmwOp::FMinimumNum))
    }
}
