//! Says of each fault which launches show it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::is_allowed;
use crate::findings::{Fault, FaultKind, VariantFindings};
use crate::launch::{Integers, Launch};
use crate::plan::run_variant;
use crate::trials::trace_to_inputs;
use ldscope_sim::SiteId;
use ldscope_sim::memory::Filling;

/// How many overruns get a search for the size at which they begin.
const MOST_BISECTIONS: usize = 4;

/// The surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Showing {
    /// In every launch that reaches its instructions.
    Always,
    /// Only with certain arguments, or in certain workgroups.
    Sometimes,
    /// An overrun that no integer argument up to this was seen to cause.
    Above(u64),
    /// Only with certain contents of buffers, or a certain size of launch-time LDS.
    OnMadeUpData,
}

type Key = (FaultKind, [SiteId; 2]);

fn key(fault: &Fault) -> Key {
    (fault.kind(), fault.sites())
}

fn shows(run: &VariantFindings, wanted: Key) -> bool {
    run.findings.iter().any(|it| key(&it.fault) == wanted)
}

/// A run that ended early may have been about to show it.
fn clears(run: &VariantFindings, wanted: Key) -> bool {
    let has_run = |site: &SiteId| match wanted.0 {
        FaultKind::EarlyUse => run.coverage.instructions.contains(site),
        _ => run.has_run(*site),
    };
    run.stop.is_none() && wanted.1.iter().all(has_run) && !shows(run, wanted)
}

/// Drops the launches that the kernel refuses, and keeps each fault in the first that shows it.
pub fn judge(mut runs: Vec<VariantFindings>) -> Vec<VariantFindings> {
    if runs.iter().any(is_allowed) {
        let banks = std::mem::take(&mut runs[0].banks);
        runs.retain(is_allowed);
        runs[0].banks = banks;
    }
    let (mut showings, mut bisections) = (FxHashMap::default(), 0..MOST_BISECTIONS);
    for run in &runs {
        // With zeros, an index from a buffer is in range. With a count, indices differ.
        let [zeros, count] = [Filling::Zeros, Filling::Count].map(|filling| {
            std::cell::LazyCell::new(move || {
                run_variant(run.variant, Launch { filling, ..run.launch }, false)
            })
        });
        for fault in run.findings.iter().map(|it| &it.fault) {
            let wanted = key(fault);
            if showings.contains_key(&wanted) {
                continue;
            }
            let other_data = if matches!(wanted.0, FaultKind::Race | FaultKind::LaneRace) {
                &count
            } else {
                &zeros
            };
            let is_sure =
                |it: &&crate::findings::Finding| key(&it.fault) == wanted && !it.fault.is_made_up();
            let rests_on_data = !runs.iter().flat_map(|it| &it.findings).any(|it| is_sure(&it))
                && (!shows(other_data, wanted) || overruns_made_up_size(run, fault));
            let showing = match runs.iter().any(|it| clears(it, wanted)) {
                _ if rests_on_data => Showing::OnMadeUpData,
                false => Showing::Always,
                true => largest_sound(&runs, wanted, &mut bisections)
                    .map_or(Showing::Sometimes, Showing::Above),
            };
            showings.insert(wanted, showing);
        }
    }
    // Beside a sure fault, the doubtful ones of its kind in its variable are most likely the same.
    let subject = |fault: &Fault| (fault.kind(), fault.variable());
    let all = runs.iter().flat_map(|run| &run.findings).map(|it| &it.fault);
    let is_sure = |fault: &Fault| showings[&key(fault)] == Showing::Always;
    let sure: FxHashSet<_> = all.filter(|it| is_sure(it)).map(subject).collect();
    let mut seen = FxHashSet::default();
    for run in &mut runs {
        run.findings.sort_by_key(|it| it.fault.is_made_up());
        run.findings.retain(|it| is_sure(&it.fault) || !sure.contains(&subject(&it.fault)));
        run.findings.retain(|it| seen.insert(key(&it.fault)));
        run.findings.iter_mut().for_each(|it| it.showing = Some(showings[&key(&it.fault)]));
        name_the_inputs(run);
    }
    runs
}

fn overruns_made_up_size(run: &VariantFindings, fault: &Fault) -> bool {
    let Fault::Overrun(overrun) = fault else { return false };
    let variables = &run.launch.frame.variables;
    let own =
        variables.get(usize::from(overrun.variable)).map_or(&variables[..], std::slice::from_ref);
    own.iter().any(|it| it.range.size_is_made_up)
}

/// For an overrun that every larger launch shows and a smaller one does not.
fn largest_sound(
    runs: &[VariantFindings],
    wanted: Key,
    bisections: &mut impl Iterator,
) -> Option<u64> {
    let size = |run: &VariantFindings| {
        run.launch.integers.one.is_none().then(|| run.launch.default_integer())
    };
    let mut sound = runs.iter().filter(|it| clears(it, wanted)).filter_map(size).max()?;
    let faulty = runs
        .iter()
        .filter(|it| shows(it, wanted) && size(it).is_some())
        .min_by_key(|it| size(it))?;
    let mut unsound = size(faulty).filter(|&it| wanted.0 == FaultKind::Overrun && it > sound)?;
    let is_sound = |all: u64| {
        let launch = Launch { integers: Integers { all: Some(all), one: None }, ..faulty.launch };
        !shows(&run_variant(faulty.variant, launch, false), wanted)
    };
    // Otherwise it is the workgroup, and not the size, that makes the difference.
    if !is_sound(sound) {
        return None;
    }
    if bisections.next().is_some() {
        while unsound - sound > 1 {
            let middle = sound.midpoint(unsound);
            *(if is_sound(middle) { &mut sound } else { &mut unsound }) = middle;
        }
    }
    Some(sound)
}

fn name_the_inputs(run: &mut VariantFindings) {
    if run.findings.iter().any(|it| it.showing != Some(Showing::Always)) {
        let launch = Launch { trusted: &[], ..run.launch };
        trace_to_inputs(&*run.variant.program, &launch, run.steps, &mut run.findings);
    }
}
