//! One diagnostic for each variable with conflicts, at its costliest access on the GPU that suffers most.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::model::{AccessGroup, Basis, Evidence, RunGpu};
use crate::report::model::{Code, Diagnostic, Severity};
use ldscope_base::words::{code, count, number};

/// Conflicts that take less than this share of the LDS cycles get only a note.
const WARNING_SHARE: f64 = 0.25;

/// What one variable loses on one GPU.
struct Loss<'a> {
    gpu: &'a RunGpu,
    /// The costliest first.
    groups: Vec<&'a AccessGroup>,
}

impl Loss<'_> {
    fn cycles(&self) -> u64 {
        self.groups.iter().map(|group| group.conflict_cycles).sum()
    }

    fn share(&self) -> f64 {
        self.cycles() as f64 / self.gpu.cycles as f64
    }
}

/// `gpus` are those of all wave sizes, and `kernel` is the kernel's symbol.
pub fn diagnostics(gpus: &[RunGpu], kernel: &str) -> Vec<Diagnostic> {
    let mut losses = IndexMap::<&str, Vec<Loss>, FxBuildHasher>::default();
    for gpu in gpus {
        for group in gpu.groups.iter().filter(|group| group.conflict_cycles > 0) {
            let losses = losses.entry(&group.variable).or_default();
            match losses.last_mut().filter(|loss| loss.gpu.gpu == gpu.gpu) {
                Some(loss) => loss.groups.push(group),
                None => losses.push(Loss { gpu, groups: vec![group] }),
            }
        }
    }
    losses.values().filter_map(|losses| diagnostic(losses, kernel)).collect()
}

fn diagnostic(losses: &[Loss], kernel: &str) -> Option<Diagnostic> {
    let worst =
        losses.iter().reduce(|worst, it| if it.share() > worst.share() { it } else { worst })?;
    let (gpu, group) = (worst.gpu, worst.groups[0]);
    let any = |applies: fn(Basis) -> bool| worst.groups.iter().any(|it| applies(it.basis));
    let doubts = [
        (
            any(|basis| basis.evidence == Evidence::Assumed),
            " The figures are assumed: no source covers such an access on this GPU.",
        ),
        (
            any(|basis| basis.rival_conflict_cycles.is_some()),
            " The figures are disputed: another source gives this GPU other banks.",
        ),
        (any(|basis| basis.made_up), " The figures rest on made-up values."),
    ];
    let mut message = format!(
        "The bank conflict in this {} of {} is {}-way on {}. Conflicts in that variable take {} of the run's {}.",
        group.kind,
        code(&group.variable),
        group.ways,
        gpu.gpu,
        number(worst.cycles()),
        count(gpu.cycles, "LDS cycle"),
    );
    message.extend(doubts.iter().filter_map(|&(applies, doubt)| applies.then_some(doubt)));
    let severity = if worst.share() < WARNING_SHARE { Severity::Note } else { Severity::Warning };
    let cure = gpu.cures.iter().find(|cure| cure.variable == group.variable && cure.fits);
    let names: Vec<_> = losses.iter().map(|loss| loss.gpu.gpu.as_str()).collect();
    let found = Diagnostic::new(Code::LdsBankConflict, severity, message);
    Some(Diagnostic {
        source: group.source.clone(),
        help: cure.iter().map(|cure| cure.advice.clone()).collect(),
        kernel: Some(kernel.to_owned()),
        ..found.at((group.line, group.column)).on_gpus(&names)
    })
}
