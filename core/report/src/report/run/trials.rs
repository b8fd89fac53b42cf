//! The extra runs that keep false alarms out: with other junk in LDS, other shapes and other
//! made-up integers.

use rustc_hash::FxHashSet;

use super::shape::Shape;
use ldscope_exec::Execution;
use ldscope_exec::ir::execute;
use ldscope_exec::launch::Launch;
use ldscope_gpu::Target;
use ldscope_ir::Module;
use ldscope_sim::Reason;
use ldscope_sim::observe::Observer;

/// As floats, these are a NaN and a large number.
const OTHER_JUNK: [u8; 2] = [0xff, 0x5a];

const SMALLER_INTEGERS: [u64; 2] = [4, 1];

const STEPS_OF_A_SAMPLE: u64 = 200_000;

/// One run, for the GPUs that share its wave size.
pub struct WaveRun<'a> {
    pub targets: &'a [Target],
    pub wave_size: u32,
    pub outcome: Execution,
}

/// Runs the kernel, and keeps only the reads of unwritten LDS that change what it does.
pub fn run(module: &Module, launch: &Launch, observer: &mut dyn Observer) -> Execution {
    let mut outcome = execute(module, launch, observer);
    let mut is_harmless = vec![true; outcome.faults.unwritten.len()];
    for junk in OTHER_JUNK {
        if !is_harmless.contains(&true) {
            break;
        }
        let max_steps = launch.max_steps.min(outcome.steps.saturating_mul(2));
        let again = execute(module, &Launch { junk, max_steps, saved: &[], ..*launch }, &mut ());
        for (read, is_harmless) in outcome.faults.unwritten.iter().zip(&mut is_harmless) {
            let mut others = again.faults.unwritten.iter();
            *is_harmless &= read.digest.is_some()
                && again.stop == outcome.stop
                && others
                    .any(|other| (other.read.site, other.digest) == (read.read.site, read.digest));
        }
    }
    let mut is_harmless = is_harmless.into_iter();
    outcome.faults.unwritten.retain(|_| is_harmless.next() == Some(false));
    outcome
}

/// A short run that only shows whether a choice suits the kernel.
fn sample(module: &Module, launch: Launch) -> Execution {
    let max_steps = launch.max_steps.min(STEPS_OF_A_SAMPLE);
    run(module, &Launch { max_steps, workgroups: 1, saved: &[], ..launch }, &mut ())
}

/// The first of the shapes in which the kernel overruns its arrays least, and fills them best.
pub fn best_shape(module: &Module, launch: &Launch, shapes: &[Shape]) -> Shape {
    let mut best = (usize::MAX, shapes[0]);
    for &shape in shapes.iter().filter(|_| shapes.len() > 1) {
        let Execution { faults: findings, stop, .. } = sample(module, Launch { shape, ..*launch });
        // Variables count, not instructions, of which a smaller workgroup runs fewer.
        let overrun: FxHashSet<_> = findings.overruns.iter().map(|it| it.variable).collect();
        let unfilled: FxHashSet<_> = findings.unwritten.iter().map(|it| it.read.variable).collect();
        let is_reported =
            stop.is_some_and(|stop| matches!(stop.reason, Reason::SanitizerReport(_)));
        match overrun.len() + unfilled.len() + usize::from(is_reported) {
            0 => return shape,
            faults if faults < best.0 => best = (faults, shape),
            _ => {}
        }
    }
    best.1
}

/// An argument may be an index into a small table, or a depth. If the usual made-up integer has
/// ended the run, this is a smaller one that does not.
pub fn better_integer(module: &Module, launch: &Launch, outcome: &Execution) -> Option<u64> {
    use Reason::*;
    let reason = &outcome.stop.as_ref()?.reason;
    let may_be_to_blame =
        matches!(reason, BadAddress | BadCall | Trap | Unreachable | CallDepthLimit | StackLimit);
    let completes = |&integer: &u64| {
        sample(module, Launch { smaller_integer: Some(integer), ..*launch }).stop.is_none()
    };
    SMALLER_INTEGERS.into_iter().filter(|_| may_be_to_blame).find(completes)
}
