//! One function's atomics, each with its answers on several GPUs.

use super::gpu_plans::{FunctionAtomics, OnTarget};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::answer::{Answer, Gap, Question};
use super::cache::CacheOperations;
use super::facts::Operation;
use super::fix::{Change, lighter_orderings};
use super::lowering::AtomicLowering;
use super::releases::{Lost, Releases};
use super::select::Mechanism;
use super::site::Site;
use super::target::AtomicBackend;
use super::wave::Reduction;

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
}

#[derive(PartialEq)]
pub struct CacheCost {
    pub operations: CacheOperations,
    pub on_every_try: bool,
    /// The changes that remove some of them, each with those that it leaves.
    pub lighter: Vec<(Change, CacheOperations)>,
}

/// Keeps its answers: a module's atomics are of a few kinds, and finding a fix means trying many.
#[derive(Default)]
pub struct Examiner {
    known: FxHashMap<Question, Rc<Answer>>,
}

impl Examiner {
    /// Visits a function's sites in order, each with one finding for each GPU.
    pub fn examine(
        &mut self,
        planned: &FunctionAtomics,
        mut visit: impl FnMut(&Site, &[&Finding]),
    ) {
        for (at, site) in planned.sites.iter().enumerate() {
            let finding = |lowered: &Option<OnTarget>| match lowered {
                Some(it) => self.finding(site, &it.lowerings[at], it.target, &it.releases),
                None => Finding::not_modelled(Gap::UnknownGpu),
            };
            let findings: Vec<_> = planned.targets.iter().map(finding).collect();
            visit(site, &Vec::from_iter(planned.target_of_gpu.iter().map(|&it| &findings[it])));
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
        let lost = releases.lost(site, target.llvm);
        Finding { verdict: Verdict { answer, lost }, cache, reduction }
    }
}

impl Finding {
    pub fn not_modelled(gap: Gap) -> Self {
        let answer = Answer::NotModelled(gap).into();
        Self { verdict: Verdict { answer, lost: None }, cache: None, reduction: None }
    }
}
