//! A run's bank conflicts in words: the headline, the ranked accesses, a picture and the cures.

mod cures;
mod picture;
mod ranking;

use super::document::Document;
use crate::report::run::banks::model::{Basis, Evidence, RunGpu};
use crate::report::run::model::RunReport;
use ldscope_base::words::{code, count, gpu_list, number};

pub use self::picture::caption;

/// The answer in one sentence, which says what is uncertain about it.
pub fn headline(gpus: &[RunGpu], complete: bool) -> String {
    let so_far = if complete { "" } else { " so far" };
    if gpus.iter().all(|gpu| gpu.accesses.is_empty()) {
        return format!("No LDS access ran{so_far}.");
    }
    let Some((gpu, group)) = worst(gpus).and_then(|gpu| Some((gpu, gpu.groups.first()?))) else {
        return format!("No bank conflicts{so_far} on {}{}.", names(gpus.iter()), doubts(gpus));
    };
    format!(
        "Bank conflicts take {} of {}{so_far} on {}{}; the costliest is the {}-way {} of {}.",
        number(gpu.conflict_cycles),
        count(gpu.cycles, "LDS cycle"),
        gpu.gpu,
        doubts(std::slice::from_ref(gpu)),
        group.ways,
        group.kind,
        code(&group.variable),
    )
}

/// The details behind the headline. There are none if every access is aligned and free of conflicts.
/// The page draws a picture of its own.
pub fn details(document: &mut Document, report: &RunReport, has_picture: bool) {
    let gpus = &report.gpus[..];
    if !gpus.iter().any(|gpu| ranking::is_costly(gpu.conflict_cycles, gpu.basis)) {
        return;
    }
    document.heading(2, "Bank conflicts");
    ranking::ranking(document, gpus);
    let Some(gpu) = worst(gpus) else { return };
    if has_picture {
        picture::picture(document, gpu);
    }
    if report.launch.as_ref().is_some_and(|launch| !launch.is_tritons) {
        cures::cures(document, gpus);
    }
}

/// The GPU on which conflicts take the largest share of the cycles, if there are any.
fn worst(gpus: &[RunGpu]) -> Option<&RunGpu> {
    let share = |gpu: &RunGpu| gpu.conflict_cycles as f64 / gpu.cycles as f64;
    let conflicting = gpus.iter().filter(|gpu| gpu.conflict_cycles > 0);
    conflicting.reduce(|worst, gpu| if share(gpu) > share(worst) { gpu } else { worst })
}

/// In brackets, what weakens the figures of some GPUs.
fn doubts(gpus: &[RunGpu]) -> String {
    let doubt = |words: &str, applies: fn(Basis) -> bool| {
        let affected: Vec<_> = gpus.iter().filter(|gpu| applies(gpu.basis)).collect();
        match affected.len() {
            0 => None,
            all if all == gpus.len() => Some(words.to_owned()),
            _ => Some(format!("{words} on {}", names(affected.into_iter()))),
        }
    };
    let doubts = [
        doubt("partly assumed", |basis| basis.evidence == Evidence::Assumed),
        doubt("disputed", |basis| basis.rival_conflict_cycles.is_some()),
        doubt("with unaligned accesses, which are slow", |basis| basis.unaligned),
        doubt("with made-up values", |basis| basis.made_up),
    ];
    let doubts: Vec<_> = doubts.into_iter().flatten().collect();
    if doubts.is_empty() { String::new() } else { format!(" ({})", doubts.join("; ")) }
}

fn names<'a>(gpus: impl Iterator<Item = &'a RunGpu>) -> String {
    gpu_list(&gpus.map(|gpu| gpu.gpu.as_str()).collect::<Vec<_>>())
}
