//! The extra runs that keep false alarms out: with other junk in LDS, and with other shapes.

use super::shape::Shape;
use crate::ir::Module;
use crate::run::event::{LdsAccess, Observer};
use crate::run::launch::Launch;
use crate::run::{Outcome, execute};

/// As floats, these are a NaN and a large number.
const OTHER_JUNK: [u8; 2] = [0xff, 0x5a];

/// Enough to show whether a shape suits a kernel's arrays.
const STEPS_FOR_A_SHAPE: u64 = 300_000;

struct Nobody;

impl Observer for Nobody {
    fn access(&mut self, _: &LdsAccess) {}
}

/// Runs the kernel, and keeps only the reads of unwritten LDS that change what it does.
pub fn run(module: &Module, launch: &Launch, observer: &mut dyn Observer) -> Outcome {
    let mut outcome = execute(module, launch, observer);
    let mut is_harmless = vec![true; outcome.findings.unwritten.len()];
    for junk in OTHER_JUNK {
        if !is_harmless.contains(&true) {
            break;
        }
        let max_steps = launch.max_steps.min(outcome.steps.saturating_mul(2));
        let again =
            execute(module, &Launch { junk, max_steps, saved: &[], ..*launch }, &mut Nobody);
        for (read, is_harmless) in outcome.findings.unwritten.iter().zip(&mut is_harmless) {
            let mut others = again.findings.unwritten.iter();
            *is_harmless &= read.digest.is_some()
                && again.stop == outcome.stop
                && others.any(|other| (other.site, other.digest) == (read.site, read.digest));
        }
    }
    let mut is_harmless = is_harmless.into_iter();
    outcome.findings.unwritten.retain(|_| is_harmless.next() == Some(false));
    outcome
}

/// The first shape in which the kernel stays within its arrays and fills them, else the first.
pub fn best_shape(module: &Module, launch: &Launch, shapes: &[Shape]) -> Shape {
    let suits = |&shape: &Shape| {
        let max_steps = launch.max_steps.min(STEPS_FOR_A_SHAPE);
        let found = run(
            module,
            &Launch { shape, max_steps, workgroups: 1, saved: &[], ..*launch },
            &mut Nobody,
        )
        .findings;
        found.overruns.is_empty() && found.unwritten.is_empty()
    };
    shapes.iter().copied().filter(|_| shapes.len() > 1).find(suits).unwrap_or(shapes[0])
}
