//! One function's atomics, each with its answers on several GPUs.

use std::rc::Rc;

use cranelift_entity::EntitySet;
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::answer::{Answer, Gap, Question};
use super::cache::CacheOperations;
use super::facts::Operation;
use super::fix::{Change, lighter_orderings};
use super::lowering::AtomicLowering;
use super::plan::lower;
use super::releases::{ByAttribute, Lost, Releases};
use super::select::Mechanism;
use super::site::Site;
use super::survey::{called_in_loops, survey};
use super::target::{AtomicBackend, Choices, OwnTarget};
use super::wave::Reduction;
use ldscope_gpu::Gpu;
use ldscope_gpu::rules::Rules;
use ldscope_ir::{Body, GlobalId, Module};

/// What one atomic comes to on one GPU.
pub struct Finding {
    pub verdict: Verdict,
    pub cache: Option<CacheCost>,
    pub reduction: Option<Reduction>,
}

#[derive(PartialEq)]
pub struct Verdict {
    pub answer: Rc<Answer>,
    pub lost: Option<Lost>,
    pub by_attribute: Option<ByAttribute>,
}

#[derive(PartialEq)]
pub struct CacheCost {
    pub operations: CacheOperations,
    pub on_every_try: bool,
    /// The changes that remove some of them, each with those that it leaves.
    pub lighter: Vec<(Change, CacheOperations)>,
}

/// Keeps its answers: a module's atomics are of a few kinds, and finding a fix means trying many.
pub struct Examiner<'a> {
    gpus: &'a [&'a Gpu],
    choices: Choices,
    known: FxHashMap<Question, Rc<Answer>>,
    /// Found when a function that can be called first has an atomic.
    called_in_loops: Option<EntitySet<GlobalId>>,
}

impl<'a> Examiner<'a> {
    pub fn new(gpus: &'a [&'a Gpu], choices: Choices) -> Self {
        Self { gpus, choices, known: FxHashMap::default(), called_in_loops: None }
    }

    /// Visits a function's sites in order, each with one finding for each GPU.
    pub fn examine(
        &mut self,
        module: &Module,
        function: GlobalId,
        body: &Body,
        mut visit: impl FnMut(&Site, &[&Finding]),
    ) {
        let mut sites =
            survey(module, function, body, &Rules::for_passes(self.choices.llvm).atomics);
        if sites.is_empty() {
            return;
        }
        let is_repeated = !module.globals[function].is_entry_point()
            && self
                .called_in_loops
                .get_or_insert_with(|| called_in_loops(module))
                .contains(function);
        for site in &mut sites {
            site.context.called_in_loop = is_repeated;
        }
        // Many GPUs are alike, so each target is asked once.
        let (own, choices) = (OwnTarget::of(module, function), self.choices);
        let mut targets = IndexSet::<_, FxBuildHasher>::default();
        let distinct =
            |gpu| targets.insert_full((own.on(gpu, choices), Releases::of(&own, gpu, choices))).0;
        let target_of_gpu: Vec<_> = self.gpus.iter().copied().map(distinct).collect();
        let lowerings: Vec<_> =
            targets.iter().map(|(target, _)| target.map(|it| (it, lower(&sites, it)))).collect();
        for (at, site) in sites.iter().enumerate() {
            let finding =
                |((_, releases), lowered): (&(_, _), &Option<(AtomicBackend, Vec<_>)>)| {
                    match lowered {
                        Some((target, lowerings)) => {
                            self.finding(site, &lowerings[at], *target, releases)
                        }
                        None => Finding::not_modelled(Gap::UnknownGpu),
                    }
                };
            let findings: Vec<_> = targets.iter().zip(&lowerings).map(finding).collect();
            visit(site, &Vec::from_iter(target_of_gpu.iter().map(|&target| &findings[target])));
        }
    }

    fn finding(
        &mut self,
        site: &Site,
        lowering: &AtomicLowering,
        target: AtomicBackend,
        releases: &Releases,
    ) -> Finding {
        let (facts, retry) = (site.facts_on(target), site.context.retry);
        let question = Question { facts, lowering: lowering.clone(), retry, target };
        let answer = self.known.entry(question).or_insert_with_key(|it| it.answer().into()).clone();
        let selection = match &*answer {
            Answer::Modelled(modelled) => modelled.selection.as_ref().ok(),
            Answer::NotModelled(gap) => return Finding::not_modelled(*gap),
        };
        let operations = CacheOperations::of(lowering, target);
        let cache = selection.filter(|_| !operations.is_empty()).map(|selection| CacheCost {
            operations,
            on_every_try: selection.outcome == Mechanism::Loop,
            lighter: lighter_orderings(facts, target),
        });
        let is_single_exchange = facts.operation == Operation::CmpXchg
            && selection.is_some_and(|it| it.outcome == Mechanism::Native);
        if is_single_exchange && site.context.called_in_loop {
            return Finding { cache, ..Finding::not_modelled(Gap::CallerMayRetry) };
        }
        let reduction = selection.and(site.reduction_on(target));
        let (lost, by_attribute) = (releases.lost(site, target.llvm), releases.by_attribute(site));
        Finding { verdict: Verdict { answer, lost, by_attribute }, cache, reduction }
    }
}

impl Finding {
    pub fn not_modelled(gap: Gap) -> Self {
        let answer = Answer::NotModelled(gap).into();
        Self {
            verdict: Verdict { answer, lost: None, by_attribute: None },
            cache: None,
            reduction: None,
        }
    }
}
