//! The order of the passes: as `opt` is told to run them, and as `llc` runs them.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::analysis::reach::{Barriers, Reach};
use crate::gpu;
use crate::ir::{Module, Op};
use crate::options::{Options, Pass};
use crate::passes::atomic::{self, Processor};
use crate::passes::{Refusal, asan, const_expr, lds};

/// Runs `options.passes` in order. After a refusal the module serves only to look up what it names.
pub fn optimize(module: &mut Module, options: &Options) -> Result<(), Refusal> {
    crate::syntax::demote_nvvm_kernels(module);
    if options.asan {
        asan::enable(module);
    }
    for pass in &options.passes {
        match pass {
            Pass::SwLowerLds if asan::is_instrumented(module) => {
                let reach = Reach::of(module, Barriers::AsWritten)?;
                asan::apply(
                    module,
                    &reach,
                    &asan::plan(module, &reach)?,
                    options.asan_instrument_lds,
                );
            }
            Pass::SwLowerLds => {}
            Pass::LowerModuleLds => {
                let reach = Reach::of(module, Barriers::AsWritten)?;
                lds::apply(module, &reach, &lds::plan(module, &reach, options.strategy)?)?;
            }
            Pass::AtomicExpand => {
                let default_gpu =
                    options.gpu.first().map(String::as_str).or_else(|| gpu_in_triple(module));
                let plan = atomic::plan(module, Processor::Fallback(default_gpu))
                    .map_err(Refusal::Atomic)?;
                atomic::apply(module, &plan);
            }
        }
    }
    check_added_calls(module)
}

fn check_added_calls(module: &Module) -> Result<(), Refusal> {
    module.misdeclared.map_or(Ok(()), |global| Err(Refusal::Misdeclared { global }))
}

/// From LLVM 23 on, a triple such as `amdgpu9.42-amd-amdhsa` names the GPU.
fn gpu_in_triple(module: &Module) -> Option<&'static str> {
    gpu::find(module.text(module.triple?.0)).map(|gpu| gpu.name)
}

/// A module after software lowering, which is how module lowering finds it.
pub struct Sanitized {
    /// The input itself where the pass did not run.
    pub module: Arc<Module>,
    /// What the input's kernels reach.
    pub input_reach: Arc<Reach>,
    /// `None` if the module is not instrumented, so that the pass did not run.
    pub plan: Option<asan::Plan>,
    /// Whether `options.asan` had to add anything for the pass to run.
    pub was_enabled: bool,
}

/// A module after both LDS passes. Ids of globals and instructions are those of the input.
pub struct Lowered {
    pub module: Module,
    /// What the kernels of [`Sanitized::module`] reach, from which `plan` was made.
    pub reach: Arc<Reach>,
    pub plan: lds::Plan,
}

/// The first of `llc`'s two LDS passes.
pub fn sanitize(input: &Arc<Module>, options: &Options) -> Result<Sanitized, Refusal> {
    let input_reach = Arc::new(Reach::of(input, Barriers::Numbered)?);
    if !options.asan && !asan::is_instrumented(input) {
        return Ok(Sanitized {
            module: input.clone(),
            input_reach,
            plan: None,
            was_enabled: false,
        });
    }
    let mut module = Module::clone(input);
    let was_enabled = options.asan && asan::enable(&mut module);
    let plan = asan::plan(&module, &input_reach)?;
    asan::apply(&mut module, &input_reach, &plan, options.asan_instrument_lds);
    Ok(Sanitized { module: Arc::new(module), input_reach, plan: Some(plan), was_enabled })
}

/// The second of them.
pub fn lower(sanitized: &Sanitized, options: &Options) -> Result<Lowered, Refusal> {
    let reach = match sanitized.plan {
        None => sanitized.input_reach.clone(),
        Some(_) => Arc::new(Reach::of(&sanitized.module, Barriers::Numbered)?),
    };
    let plan = lds::plan(&sanitized.module, &reach, options.strategy)?;
    let mut module = Module::clone(&sanitized.module);
    lds::apply(&mut module, &reach, &plan)?;
    check_added_calls(&module)?;
    Ok(Lowered { module, reach, plan })
}

/// A point in `llc`'s pipeline at which to look at the IR.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stage {
    ConstantExpressions,
    SoftwareLowering,
    LdsLowering,
    AtomicExpansion,
}

impl Stage {
    pub fn label(self) -> &'static str {
        match self {
            Self::ConstantExpressions => "constant expressions",
            Self::SoftwareLowering => "software lowering",
            Self::LdsLowering => "LDS lowering",
            Self::AtomicExpansion => "atomic expansion",
        }
    }
}

/// The stages that have work to do on this module, in order. LDS lowering is always among them.
pub fn stages(input: &Module, sanitized: &Sanitized) -> Vec<Stage> {
    let is_atomic = |op: Op| op.access().is_some_and(|(access, _)| access.ordering.is_some());
    let stages = [
        (Stage::ConstantExpressions, const_expr::has_work(input)),
        (Stage::SoftwareLowering, sanitized.plan.is_some()),
        (Stage::LdsLowering, true),
        (
            Stage::AtomicExpansion,
            input.bodies().any(|(_, body)| body.iter().any(|(_, inst)| is_atomic(inst.op))),
        ),
    ];
    stages.into_iter().filter_map(|(stage, has_work)| has_work.then_some(stage)).collect()
}

/// The module after `stage` and all before it. Atomics that `gpu` cannot expand stay as they are;
/// the report says why.
pub fn module_after<'a>(
    stage: Stage,
    gpu: &str,
    input: &Module,
    sanitized: &'a Sanitized,
    lowered: &'a Lowered,
) -> Cow<'a, Module> {
    match stage {
        Stage::ConstantExpressions => {
            let mut module = input.clone();
            const_expr::expand(&mut module);
            Cow::Owned(module)
        }
        Stage::SoftwareLowering => Cow::Borrowed(&sanitized.module),
        Stage::LdsLowering => Cow::Borrowed(&lowered.module),
        Stage::AtomicExpansion => {
            let mut module = Cow::Borrowed(&lowered.module);
            if let Ok(plan) = atomic::plan(&module, Processor::Chosen(gpu)) {
                atomic::apply(module.to_mut(), &plan);
            }
            module
        }
    }
}
