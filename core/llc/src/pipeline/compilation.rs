//! A module's way through `llc`'s stages, kept with each stage's plan so that the report and the
//! panes show the same decisions.

use crate::resources::mentions::LdsMentions;
use ldscope_gpu::{Gpu, Target};
use std::cell::LazyCell;
use std::sync::Arc;

use super::settings::Settings;
use super::stage::{Plan, Stage, Tool, Turn};
use crate::passes::constructors::with_constructor_kernels;
use crate::passes::{Refusal, asan, lds};
use ldscope_ir::analysis::reach::Reach;
use ldscope_ir::{GlobalId, Module, Site};

/// Ids of globals and instructions mean the same in all its modules.
pub struct Compilation {
    pub settings: Settings,
    /// As the user wrote it.
    pub input: Arc<Module>,
    /// What the first stage is given: the input, with all that is added before any pass runs.
    pub prepared: Arc<Module>,
    /// Whether `settings.force_asan` had to add anything for software lowering to run.
    pub asan_was_forced: bool,
    has_added_kernels: bool,
    /// The shared stages that ran, in order.
    steps: Vec<Completed>,
}

struct Completed {
    stage: Stage,
    plan: Plan,
    before: Arc<Module>,
    after: Arc<Module>,
}

/// LDS lowering: what it was given, what it decided, and what it made.
#[derive(Clone, Copy)]
pub struct Lowered<'a> {
    pub before: &'a Module,
    /// What the kernels of `before` reach.
    pub reach: &'a Reach,
    pub plan: &'a lds::Plan,
    pub module: &'a Module,
}

/// Why a stage would not run, and the module in which to look up what the refusal names.
pub struct Stopped {
    pub module: Arc<Module>,
    pub refusal: Refusal,
}

impl Compilation {
    /// Runs the stages that are the same for all GPUs.
    pub fn new(input: Arc<Module>, settings: Settings) -> Result<Self, Stopped> {
        let extended = with_constructor_kernels(&input).map(Arc::new);
        Self::start(input, extended, settings).run(|_| true)
    }

    fn start(input: Arc<Module>, extended: Option<Arc<Module>>, settings: Settings) -> Self {
        let has_added_kernels = extended.is_some();
        let mut prepared = extended.unwrap_or_else(|| input.clone());
        let asan_was_forced = settings.force_asan && asan::enable(Arc::make_mut(&mut prepared));
        Self { settings, input, prepared, asan_was_forced, has_added_kernels, steps: Vec::new() }
    }

    fn run(mut self, is_wanted: impl Fn(Stage) -> bool) -> Result<Self, Stopped> {
        for stage in Stage::ALL {
            let before = self.module_before(stage).clone();
            if stage.turn() == Turn::Shared && is_wanted(stage) && stage.applies_to(&before) {
                let (plan, after) = self
                    .carry_out(stage, &before, Tool::Llc)
                    .map_err(|refusal| Stopped { module: before.clone(), refusal })?;
                self.steps.push(Completed { stage, plan, before, after });
            }
        }
        Ok(self)
    }

    fn carry_out(
        &self,
        stage: Stage,
        before: &Module,
        tool: Tool,
    ) -> Result<(Plan, Arc<Module>), Refusal> {
        let plan = stage.plan(before, &self.settings, tool)?;
        let mut after = before.clone();
        plan.apply(&mut after, &self.settings)?;
        Ok((plan, Arc::new(after)))
    }

    /// The same module with only some of the stages.
    pub(super) fn again(&self, is_wanted: impl Fn(Stage) -> bool) -> Option<Self> {
        let (input, prepared) = (self.input.clone(), self.prepared.clone());
        Self { input, prepared, steps: Vec::new(), ..*self }.run(is_wanted).ok()
    }

    /// The module after the shared stages that come before this one.
    fn module_before(&self, stage: Stage) -> &Arc<Module> {
        self.steps
            .iter()
            .rfind(|step| step.stage < stage)
            .map_or(&self.prepared, |step| &step.after)
    }

    pub fn lowered(&self) -> Lowered<'_> {
        let lowered = self.steps.iter().find_map(|step| match &step.plan {
            Plan::Lds(reach, plan) => {
                Some(Lowered { before: &step.before, reach, plan, module: &step.after })
            }
            _ => None,
        });
        lowered.expect("LDS lowering applies to every module")
    }

    /// The input's calls that `llc` inlines and ldscope does not, each with its callee.
    pub fn calls_left_uninlined(&self) -> &[(Site, GlobalId)] {
        let left = self.steps.iter().find_map(|step| match &step.plan {
            Plan::Inlining(inlined) => Some(&inlined.not_modelled[..]),
            _ => None,
        });
        left.unwrap_or_default()
    }

    /// Software lowering's plan; `None` if the module is not instrumented.
    pub fn sanitizer(&self) -> Option<&asan::Plan> {
        self.steps.iter().find_map(|step| match &step.plan {
            Plan::Sanitizer(_, plan) => Some(plan),
            _ => None,
        })
    }

    /// The module before either LDS pass, and what its kernels reach.
    pub fn unlowered(&self) -> (&Module, &Reach) {
        let first = self.steps.iter().find_map(|step| match &step.plan {
            Plan::Sanitizer(reach, _) | Plan::Lds(reach, _) => Some((&*step.before, reach)),
            _ => None,
        });
        first.expect("LDS lowering applies to every module")
    }

    /// The stages that have work to do on this module, in order.
    pub fn stages(&self) -> Vec<Stage> {
        Stage::ALL
            .into_iter()
            .filter(|&stage| stage.applies_to(self.module_before(stage)))
            .collect()
    }

    /// The module after `stage` and all before it, to be looked at. Like `opt`'s output, it lacks
    /// the kernels that `llc` adds.
    pub fn module_after(&self, stage: Stage, gpu: &'static Gpu) -> Result<Arc<Module>, Stopped> {
        if self.has_added_kernels {
            let as_written = Self::start(self.input.clone(), None, self.settings).run(|_| true)?;
            return as_written.module_after(stage, gpu);
        }
        let shared = self.steps.iter().rfind(|step| step.stage <= stage);
        let mut module = shared.map_or(&self.prepared, |step| &step.after).clone();
        let target = Target::new(gpu, self.settings.rules.llvm, self.abi());
        let plans =
            LazyCell::new(|| self.gpu_plans(&[gpu], &LdsMentions::new(self.lowered().module)));
        for next in Stage::ALL.into_iter().take_while(|&next| next <= stage) {
            let is_due = match next.turn() {
                Turn::Shared => false,
                Turn::ForEachGpu => true,
                Turn::Preview => next == stage,
            };
            if is_due && next.applies_to(&module) {
                let tool = match next.turn() {
                    Turn::ForEachGpu => Tool::LlcFor(target, &plans),
                    Turn::Shared | Turn::Preview => Tool::Llc,
                };
                let outcome = self.carry_out(next, &module, tool);
                (_, module) = outcome.map_err(|refusal| Stopped { module, refusal })?;
            }
        }
        Ok(module)
    }
}
