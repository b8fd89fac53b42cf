//! Compares what the releases of LLVM make of one atomic.

use super::facts::Operation;
use super::fix::{Change, smallest_fixes};
use super::lowering::AtomicLowering;
use super::select::{Failure, Mechanism, Selection, outcome};
use super::site::Site;
use super::target::{AtomicBackend, Choices, OwnTarget};
use ldscope_gpu::Gpu;
use ldscope_gpu::Llvm;
use ldscope_gpu::rules::Rules;

/// One function's target in each release that has rules of its own and knows the GPU, oldest first.
#[derive(PartialEq, Eq, Hash)]
pub struct Releases(Vec<AtomicBackend>);

/// An instruction that one release chooses, and the next does not.
#[derive(PartialEq)]
pub struct Lost {
    pub last: Llvm,
    pub loop_from: Llvm,
    pub instructions: Vec<String>,
    /// The advised fix in the release that makes the loop.
    pub fix: Option<Vec<Change>>,
}

impl Releases {
    pub fn of(own: &OwnTarget, gpu: &Gpu, choices: Choices) -> Self {
        let modelled =
            Rules::ALL.into_iter().filter(|it| it.passes_of == it.llvm && gpu.is_known_to(it.llvm));
        Self(modelled.filter_map(|it| own.on(gpu, Choices { llvm: it.llvm, ..choices })).collect())
    }

    /// The loss that `chosen` has suffered, or that awaits it.
    pub fn lost(&self, site: &Site, chosen: Llvm) -> Option<Lost> {
        if !matches!(site.facts.operation, Operation::Rmw(_)) {
            return None;
        }
        let at = self.0.iter().position(|target| target.llvm == chosen)?;
        let is = |wanted, index: usize| outcome_on(site, self.0[index]) == Some(wanted);
        let first_loop = if is(Mechanism::Loop, at) {
            (0..at).rfind(|&index| !is(Mechanism::Loop, index))? + 1
        } else {
            (at + 1..self.0.len()).find(|&index| is(Mechanism::Loop, index))?
        };
        let (last, next) = (self.0[first_loop - 1], self.0[first_loop]);
        let selection =
            selection_on(site, last).ok().filter(|it| it.outcome == Mechanism::Native)?;
        let fixed_in = self.0[first_loop.max(at)];
        Some(Lost {
            last: last.llvm,
            loop_from: next.llvm,
            instructions: selection.instructions,
            fix: smallest_fixes(site.facts_on(fixed_in), fixed_in).into_iter().next(),
        })
    }
}

fn outcome_on(site: &Site, target: AtomicBackend) -> Option<Mechanism> {
    outcome(site.facts_on(target), target)
}

fn selection_on(site: &Site, target: AtomicBackend) -> Result<Selection, Failure> {
    Selection::of(&AtomicLowering::of(site.facts_on(target), target), target)
}
