//! Chooses the launches that may break a kernel, runs them, and says which of them show each fault.
//!
//! The search chooses the integers and the grid, so its runs take those as given, and a mark on a
//! finding means that it rests on the contents of a buffer. Nothing in it is random.

mod choices;
mod showing;

use rustc_hash::FxHashSet;

use self::choices::Choices;
pub use self::choices::Compared;
pub use self::showing::Showing;
use crate::findings::{Counts, RunFindings, VariantFindings};
use crate::launch::{Input, Launch};
use crate::plan::{RunPlan, run_variant};
use ldscope_sim::{Reason, SiteId};

/// The first launch counts the banks, and is the likeliest to show that the kernel ends.
const STEPS_OF_THE_FIRST: u64 = 8_000_000;
/// Faults show in a loop's first few trips.
const STEPS_PER_WAVE: u64 = 60_000;
/// For all launches after the first.
const STEPS_OF_THE_SEARCH: u64 = 8_000_000;

impl RunPlan<'_> {
    /// Searches the first variant, with the plan's [`chosen_inputs`](Self::chosen_inputs). Gives the
    /// first launch, which speaks for all in its stop and its counts, then each other that is the
    /// first to show a fault.
    pub fn search<'a>(&'a self, chosen: &'a [Input]) -> RunFindings<'a> {
        let variant = &self.variants[0];
        let first = self.first_launch();
        let max_steps = first.max_steps.min(STEPS_OF_THE_FIRST);
        let mut runs = vec![self.run_first(Launch { trusted: chosen, max_steps, ..first })];
        let [accesses, barriers] = variant.program.sites();
        let wanted: Vec<_> = accesses.iter().chain(&barriers).copied().collect();
        if !wanted.is_empty() || runs[0].accesses.ran > 0 {
            self.explore(&mut runs, &wanted);
        }
        let mut runs = showing::judge(runs);
        summarize(&mut runs, [&accesses, &barriers]);
        let mut is_first = true;
        runs.retain(|run| std::mem::take(&mut is_first) || !run.findings.is_empty());
        RunFindings { plan: self, variants: runs }
    }

    /// The made-up inputs that a search chooses: all but the contents of buffers.
    pub fn chosen_inputs(&self) -> Vec<Input> {
        let numbers = self.arguments.made_up().filter(|it| it.1.kind.is_number());
        numbers.map(|it| Input::Argument(it.0)).chain([Input::Grid]).collect()
    }

    /// Every kernel gets the usual sizes. Its own constants are tried while some code has not run.
    fn explore<'a>(&'a self, runs: &mut Vec<VariantFindings<'a>>, wanted: &[SiteId]) {
        let (variant, first) = (&self.variants[0], runs[0].launch);
        let max_steps = first.max_steps.min(STEPS_PER_WAVE * u64::from(first.waves().max(4)));
        let choices = Choices::new(self, Launch { max_steps, ..first });
        let mut left = STEPS_OF_THE_SEARCH;
        let mut add = |runs: &mut Vec<VariantFindings<'a>>, launch| {
            if left > 0 {
                runs.push(run_variant(variant, launch, false));
                left = left.saturating_sub(runs[runs.len() - 1].steps);
            }
        };
        choices.sizes().into_iter().for_each(|launch| add(runs, launch));
        for launch in choices.constants() {
            if wanted
                .iter()
                .all(|&site| runs.iter().any(|run| is_allowed(run) && run.has_run(site)))
            {
                break;
            }
            add(runs, launch);
        }
    }
}

/// Whether the kernel accepts the launch, as far as its assertions and assumptions say.
fn is_allowed(run: &VariantFindings) -> bool {
    let refuses = |reason: &Reason| matches!(reason, Reason::Trap | Reason::Unreachable);
    !run.breaks_assumption && !run.stop.as_ref().is_some_and(|stop| refuses(&stop.reason))
}

/// Makes the first run speak for all. The kernel is checked if some launch has ended, and none has
/// met something that ldscope cannot run.
fn summarize(runs: &mut [VariantFindings], [accesses, barriers]: [&[SiteId]; 2]) {
    use Reason::*;
    let is_beyond_us = |reason: &Reason| {
        matches!(
            reason,
            Unrunnable(_)
                | NoBody(_)
                | Unsupported(_)
                | BadCode(_)
                | UnknownAddress
                | UnknownBranch
        )
    };
    let mut stops = runs.iter().filter_map(|run| run.stop.clone());
    let has_ended = runs.iter().any(|run| run.stop.is_none());
    let stop = stops
        .find(|stop| is_beyond_us(&stop.reason))
        .or(runs[0].stop.clone().filter(|_| !has_ended));
    let all = |of: for<'r> fn(&'r VariantFindings) -> &'r FxHashSet<SiteId>| -> FxHashSet<_> {
        runs.iter().flat_map(of).copied().collect()
    };
    let counts = (
        Counts::of(accesses, &all(|it| &it.coverage.accesses)),
        Counts::of(barriers, &all(|it| &it.coverage.barriers)),
    );
    runs.iter_mut().for_each(|run| (run.stop, run.is_searched) = (None, true));
    (runs[0].stop, (runs[0].accesses, runs[0].barriers)) = (stop, counts);
}
