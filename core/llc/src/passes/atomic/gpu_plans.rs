//! What `llc` makes of every atomic of a module, as if its source were compiled for each of some
//! GPUs. The rewritten IR and the report both follow this.

use indexmap::IndexSet;
use ldscope_gpu::Gpu;
use ldscope_gpu::rules::Rules;
use ldscope_ir::{GlobalId, Module};
use rustc_hash::FxBuildHasher;

use super::lowering::AtomicLowering;
use super::plan::{FunctionPlan, Plan, lower};
use super::releases::Releases;
use super::site::Site;
use super::survey::{called_in_loops, survey};
use super::target::{AtomicBackend, Choices, OwnTarget};

pub struct AtomicPlans {
    /// Those that have any atomic, in the module's order.
    pub functions: Vec<FunctionAtomics>,
}

pub struct FunctionAtomics {
    pub function: GlobalId,
    pub sites: Vec<Site>,
    /// Many GPUs are alike, so each target is here once. `None` is for the GPUs whose atomics are not
    /// on record.
    pub(super) targets: Vec<Option<OnTarget>>,
    /// For each GPU, its position in `targets`.
    pub(super) target_of_gpu: Vec<usize>,
}

pub(super) struct OnTarget {
    pub target: AtomicBackend,
    pub releases: Releases,
    /// One for each site.
    pub lowerings: Vec<AtomicLowering>,
}

impl AtomicPlans {
    pub fn new(module: &Module, gpus: &[&Gpu], choices: Choices) -> Self {
        let rules = &Rules::for_passes(choices.llvm).atomics;
        let (mut functions, mut repeated) = (Vec::new(), None);
        for (function, body) in module.bodies() {
            let mut sites = survey(module, function, body, rules);
            if sites.is_empty() {
                continue;
            }
            let is_repeated = !module.globals[function].is_entry_point()
                && repeated.get_or_insert_with(|| called_in_loops(module)).contains(function);
            for site in &mut sites {
                site.context.called_in_loop = is_repeated;
            }

            let own = OwnTarget::of(module, function);
            let mut distinct = IndexSet::<_, FxBuildHasher>::default();
            let position = |gpu| {
                distinct.insert_full((own.on(gpu, choices), Releases::of(&own, gpu, choices))).0
            };
            let target_of_gpu = gpus.iter().copied().map(position).collect();
            let lowered = |(target, releases): (Option<AtomicBackend>, _)| {
                target.map(|target| OnTarget { target, releases, lowerings: lower(&sites, target) })
            };
            let targets = distinct.into_iter().map(lowered).collect();
            functions.push(FunctionAtomics { function, sites, targets, target_of_gpu });
        }
        Self { functions }
    }

    /// What to rewrite for the GPU at this position.
    pub(crate) fn changes_on(&self, gpu: usize) -> Plan {
        let changes = |it: &FunctionAtomics| {
            let OnTarget { target, lowerings, .. } = it.targets[it.target_of_gpu[gpu]].as_ref()?;
            FunctionPlan::new(it.function, *target, &it.sites, lowerings)
        };
        Plan { functions: self.functions.iter().filter_map(changes).collect(), as_opt: false }
    }
}
