//! The extra runs that keep a report to what was shown: with other junk in LDS, with other made-up
//! integers, with each made-up input on its own, and in waves of the other size.

use rustc_hash::FxHashSet;

use crate::findings::{Fault, FaultKind, Finding, VariantFindings};
use crate::launch::{Execution, Grid, Input, Integers, Launch};
use crate::plan::Program;
use ldscope_sim::observe::Observer;
use ldscope_sim::{Reason, SiteId, Stop};

/// As floats, these are a NaN and a large number.
const OTHER_JUNK: [u8; 2] = [0xff, 0x5a];

const SMALLER_INTEGERS: [u64; 2] = [4, 1];

const STEPS_OF_A_SAMPLE: u64 = 200_000;

/// For all the runs that look for the input behind a finding.
const STEPS_OF_TRACING: u64 = 3_000_000;

/// Runs the kernel, and keeps only the reads of unwritten LDS that change what it does.
pub fn run(program: &dyn Program, launch: &Launch, observer: &mut dyn Observer) -> Execution {
    let mut execution = program.execute(launch, observer);
    let mut is_harmless = vec![true; execution.faults.unwritten.len()];
    for junk in OTHER_JUNK {
        if !is_harmless.contains(&true) {
            break;
        }
        let max_steps = launch.max_steps.min(execution.steps.saturating_mul(2));
        let again = program.execute(&Launch { junk, max_steps, saved: &[], ..*launch }, &mut ());
        for (used, is_harmless) in execution.faults.unwritten.iter().zip(&mut is_harmless) {
            let mut others = again.faults.unwritten.iter();
            *is_harmless &= used.digest.is_some()
                && again.stop == execution.stop
                && others.any(|it| (it.read.site, it.digest) == (used.read.site, used.digest));
        }
    }
    let mut is_harmless = is_harmless.into_iter();
    execution.faults.unwritten.retain(|_| is_harmless.next() == Some(false));
    execution
}

/// An argument may be an index into a small table, or a depth. If the usual made-up integer has
/// ended the run, this is a smaller one that does not.
pub fn better_integer(program: &dyn Program, launch: &Launch, stop: &Stop) -> Option<Integers> {
    use Reason::*;
    let may_be_to_blame = matches!(
        stop.reason,
        BadAddress | BadCall | Trap | Unreachable | CallDepthLimit | StackLimit
    );
    let completes = |&integers: &Integers| {
        let (grid, max_steps) =
            (launch.grid.map(Grid::first_only), launch.max_steps.min(STEPS_OF_A_SAMPLE));
        program
            .execute(&Launch { integers, max_steps, grid, saved: &[], ..*launch }, &mut ())
            .stop
            .is_none()
    };
    let smaller = SMALLER_INTEGERS.map(|it| Integers { all: Some(it), one: None });
    smaller.into_iter().filter(|_| may_be_to_blame).find(completes)
}

/// Marks do not say which input a value rests on. So the same run is repeated with one input
/// marked at a time, and a fault rests on those that leave it marked.
pub fn trace_to_inputs(
    program: &dyn Program,
    launch: &Launch,
    steps: u64,
    findings: &mut [Finding],
) {
    let inputs = launch.made_up_inputs();
    let max_steps = steps.min(launch.max_steps).min(STEPS_OF_TRACING / (inputs.len() as u64 + 1));
    let key = |fault: &Fault| (fault.kind(), fault.sites());
    let marked_by = |marked: Option<Input>| -> FxHashSet<_> {
        let trusted = &Vec::from_iter(inputs.iter().copied().filter(|&it| Some(it) != marked));
        let again = program.execute(&Launch { trusted, max_steps, saved: &[], ..*launch }, &mut ());
        Fault::all(again.faults).filter(Fault::is_made_up).map(|it| key(&it)).collect()
    };
    let by_no_input = marked_by(None);
    for &input in &inputs {
        let marked = &marked_by(Some(input)) - &by_no_input;
        for finding in &mut *findings {
            if marked.contains(&key(&finding.fault)) {
                finding.rests_on.push(input);
            }
        }
    }
}

/// Finds the races that a whole run in waves of the other size does not have. If no such GPU was
/// chosen, one more run settles it, where the work-items that race would share a wave of 64.
pub fn compare_wave_sizes(all: &mut [VariantFindings]) {
    let is_race = |fault: &Fault| matches!(fault.kind(), FaultKind::Race | FaultKind::LaneRace);
    let racing = |faults: &mut dyn Iterator<Item = Fault>| -> FxHashSet<SiteId> {
        faults.filter(is_race).flat_map(|fault| fault.sites()).collect()
    };
    for at in 0..all.len() {
        let VariantFindings { variant, launch, ref findings, .. } = all[at];
        let may_be_safe = |it: &Finding| matches!(it.fault, Fault::Race(race) if race.is_within_64);
        let elsewhere = match all.iter().find(|it| it.launch.wave_size != launch.wave_size) {
            Some(other) => {
                other.stop.is_none().then(|| racing(&mut other.findings.iter().map(|it| it.fault)))
            }
            None if launch.wave_size == 32 && findings.iter().any(may_be_safe) => {
                let wider = Launch { wave_size: 64, saved: &[], ..launch };
                let Execution { stop, faults, .. } = variant.program.execute(&wider, &mut ());
                stop.is_none().then(|| racing(&mut Fault::all(faults)))
            }
            None => None,
        };
        let Some(elsewhere) = elsewhere else { continue };
        for finding in all[at].findings.iter_mut().filter(|it| is_race(&it.fault)) {
            finding.is_safe_at_other_wave_size =
                !finding.fault.sites().iter().any(|site| elsewhere.contains(site));
        }
    }
}
