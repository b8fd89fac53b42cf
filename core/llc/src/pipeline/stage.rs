//! The one list of stages, and how each is planned and carried out.

use super::gpu_plans::{GpuPlans, promote_arrays};
use crate::resources::promotion::ArraysByFunction;
use ldscope_gpu::Target;
use ldscope_ir::Op;
use serde::{Deserialize, Serialize};

use super::settings::Settings;
use crate::options::Pass;
use crate::passes::atomic;
use crate::passes::{Refusal, asan, const_expr, inline, lds};
use ldscope_ir::analysis::reach::{Barriers, Reach};
use ldscope_ir::{Module, verify_body};

/// A step of `llc`'s pipeline, after which the IR can be looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stage {
    Inlining,
    ConstantExpressions,
    SoftwareLowering,
    LdsLowering,
    AtomicExpansion,
    Promotion,
}

/// When a stage runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Turn {
    /// Once, for all GPUs.
    Shared,
    ForEachGpu,
    /// Only to be looked at: the stages after it do the same themselves.
    Preview,
}

/// Whose pipeline is followed.
#[derive(Clone, Copy)]
pub(super) enum Tool<'a> {
    /// With its `-mcpu`.
    Opt(Option<&'a str>),
    Llc,
    /// At a stage that depends on the GPU, with the plans for that one GPU.
    LlcFor(Target, &'a GpuPlans),
}

/// What a stage has decided, and why.
pub(super) enum Plan {
    Inlining(Box<inline::Inlined>),
    ConstantExpressions,
    Sanitizer(Reach, asan::Plan),
    Lds(Reach, lds::Plan),
    Atomics(atomic::Plan),
    Promotion(Target, ArraysByFunction),
}

impl Stage {
    /// In `llc`'s order.
    pub const ALL: [Self; 6] = [
        Self::Inlining,
        Self::ConstantExpressions,
        Self::SoftwareLowering,
        Self::LdsLowering,
        Self::AtomicExpansion,
        Self::Promotion,
    ];

    /// The name in links, which must last.
    pub fn name(self) -> &'static str {
        match self {
            Self::Inlining => "inlining",
            Self::ConstantExpressions => "constant-expressions",
            Self::SoftwareLowering => "software-lowering",
            Self::LdsLowering => "lds-lowering",
            Self::AtomicExpansion => "atomic-expansion",
            Self::Promotion => "private-arrays",
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Inlining => "inlining",
            Self::ConstantExpressions => "constant expressions",
            Self::SoftwareLowering => "software lowering",
            Self::LdsLowering => "LDS lowering",
            Self::AtomicExpansion => "atomic expansion",
            Self::Promotion => "private arrays",
        }
    }

    /// The pass by which `opt` runs it.
    pub fn pass(self) -> Option<Pass> {
        match self {
            Self::Inlining | Self::ConstantExpressions | Self::Promotion => None,
            Self::SoftwareLowering => Some(Pass::SwLowerLds),
            Self::LdsLowering => Some(Pass::LowerModuleLds),
            Self::AtomicExpansion => Some(Pass::AtomicExpand),
        }
    }

    pub(super) fn turn(self) -> Turn {
        match self {
            Self::ConstantExpressions => Turn::Preview,
            Self::Inlining | Self::SoftwareLowering | Self::LdsLowering => Turn::Shared,
            Self::AtomicExpansion | Self::Promotion => Turn::ForEachGpu,
        }
    }

    /// Whether it is worth running, and looking at, on this module.
    pub(super) fn applies_to(self, module: &Module) -> bool {
        match self {
            Self::Inlining => inline::has_work(module),
            Self::Promotion => has_allocas(module),
            Self::ConstantExpressions => const_expr::has_work(module),
            Self::SoftwareLowering => asan::is_instrumented(module),
            Self::LdsLowering => true,
            Self::AtomicExpansion => module
                .bodies()
                .any(|(_, body)| body.iter().any(|(_, inst)| atomic::site::is_atomic(inst))),
        }
    }

    pub(super) fn plan(
        self,
        module: &Module,
        settings: &Settings,
        tool: Tool,
    ) -> Result<Plan, Refusal> {
        let barriers =
            if matches!(tool, Tool::Opt(_)) { Barriers::AsWritten } else { Barriers::Numbered };
        Ok(match self {
            Self::Inlining => Plan::Inlining(Box::new(inline::inline(module)?)),
            Self::ConstantExpressions => Plan::ConstantExpressions,
            Self::SoftwareLowering => {
                let reach = Reach::of(module, barriers)?;
                let plan = asan::plan(module, &reach)?;
                Plan::Sanitizer(reach, plan)
            }
            Self::LdsLowering => {
                let reach = Reach::of(module, barriers)?;
                let plan = lds::plan(module, &reach, settings.strategy, settings.rules)?;
                Plan::Lds(reach, plan)
            }
            Self::AtomicExpansion | Self::Promotion => match (self, tool) {
                (Self::AtomicExpansion, Tool::Opt(mcpu)) => Plan::Atomics(
                    atomic::plan_as_opt(module, mcpu, settings.rules).map_err(Refusal::Atomic)?,
                ),
                (Self::AtomicExpansion, Tool::LlcFor(_, plans)) => {
                    Plan::Atomics(plans.atomics.changes_on(0))
                }
                (_, Tool::LlcFor(target, plans)) => Plan::Promotion(target, plans.arrays.clone()),
                _ => unreachable!("`opt` has no promotion, and `llc` has a GPU by now"),
            },
        })
    }
}

impl Plan {
    /// After a refusal the module serves only to look up what the refusal names.
    pub fn apply(&self, module: &mut Module, settings: &Settings) -> Result<(), Refusal> {
        match self {
            Self::Inlining(inlined) => module.clone_from(&inlined.module),
            Self::Promotion(target, arrays) => promote_arrays(module, arrays, *target),
            Self::ConstantExpressions => _ = const_expr::expand(module),
            Self::Sanitizer(reach, plan) => asan::apply(module, reach, plan, settings.asan_checks),
            Self::Lds(reach, plan) => lds::apply(module, reach, plan),
            Self::Atomics(plan) => atomic::apply(module, plan),
        }
        if let Some(global) = module.misdeclared {
            return Err(Refusal::Misdeclared { global });
        }
        if cfg!(debug_assertions) {
            for (_, body) in module.bodies().filter(|(_, body)| body.edited) {
                verify_body(body).expect("a pass writes valid IR");
            }
        }
        Ok(())
    }
}

/// Whether any function has an alloca that promotion would look at.
fn has_allocas(module: &Module) -> bool {
    module.bodies().any(|(function, body)| {
        let mut entry = body.blocks().take(1).flat_map(|(_, insts)| insts);
        entry.any(|&inst| matches!(body[inst].op, Op::Alloca(..))) && module.is_optimized(function)
    })
}
