//! Decides what becomes of every atomic of a module.

use super::facts::Operation;
use super::lowering::{End, Flaw, Lowering, lower_block};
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

impl Processor<'_> {
    /// `None` if LLVM 22 does not know the processor.
    pub fn target(self, module: &Module, function: GlobalId, hsa: bool) -> Option<AtomicTarget> {
        let attribute = |key| module.string_attribute(module.globals[function].attrs(), key);
        let canonical = |name| gpu::find(name).map(|gpu| gpu.name);
        let own = attribute("target-cpu");
        let features = attribute("target-features").unwrap_or_default();
        match self {
            Self::Fallback(gpu) => {
                let named = own
                    .or(gpu)
                    .and_then(canonical)
                    .and_then(|gpu| AtomicTarget::named(gpu, hsa));
                Some(
                    named
                        .unwrap_or(AtomicTarget::FEATURELESS)
                        .with_features(features),
                )
            }
            // clang lists its own GPU's features, which say nothing of another GPU.
            Self::Chosen(gpu) if own.is_some_and(|own| canonical(own) != canonical(gpu)) => {
                AtomicTarget::named(canonical(gpu)?, hsa)
            }
            Self::Chosen(gpu) => {
                Some(AtomicTarget::named(canonical(gpu)?, hsa)?.with_features(features))
            }
        }
    }
}

pub struct Plan {
    /// For each function, the atomics that change, in order.
    pub(super) functions: Vec<(GlobalId, Vec<(InstId, Lowering)>)>,
    pub(super) as_opt: bool,
}

/// An atomic that LLVM cannot expand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub span: Span,
    pub flaw: Flaw,
}

/// A function whose chosen GPU is unknown to LLVM 22 is left as it is.
pub fn plan(module: &Module, processor: Processor) -> Result<Plan, Refusal> {
    let as_opt = matches!(processor, Processor::Fallback(_));
    let mut functions = Vec::new();
    for (function, body) in module.bodies() {
        let sites = sites(module, function, body);
        // The ABI matters only to instruction selection.
        let Some(target) = sites
            .first()
            .and_then(|_| processor.target(module, function, true))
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
                    return Err(Refusal {
                        span: body[site.inst].origin.span(),
                        flaw,
                    });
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
pub fn lower(sites: &[Site], target: AtomicTarget) -> Vec<Lowering> {
    let blocks = sites.chunk_by(|one, next| one.block == next.block);
    blocks
        .flat_map(|block| lower_block(block.iter().map(|site| site.facts), target))
        .collect()
}

impl Site {
    pub fn is_newer_than_llvm_22(&self) -> bool {
        matches!(
            self.facts.operation,
            Operation::Rmw(RmwOp::FMaximumNum | RmwOp::FMinimumNum)
        )
    }
}
