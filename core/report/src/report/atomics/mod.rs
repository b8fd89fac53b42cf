//! Words what `passes::atomic` finds, and counts it for the module and for each kernel.

mod counts;
mod describe;
mod diagnostics;
mod edits;
mod fixes;
mod front_end;
pub mod matrix;
mod notes;
mod reason;
mod recipes;
mod remarks;

pub use diagnostics::refused;

use std::collections::BTreeMap;

use super::model::{Atomic, Report};
use super::places::Places;
use describe::{Describer, Entry};
use ldscope_gpu::Gpu;
use ldscope_ir::Module;
use ldscope_ir::analysis::calls::CallGraph;
use ldscope_llc::passes::atomic::examine::Examiner;
use ldscope_llc::passes::atomic::target::Choices;

/// Adds the atomics of `input` as they stand in the module of `places`, which `llc` expands.
/// The report already has that module's kernels, and an entry for each of `gpus`.
pub fn add_to(
    report: &mut Report,
    input: &Module,
    places: &Places,
    calls: &CallGraph,
    gpus: &[&Gpu],
    choices: Choices,
) {
    let mut entries = entries(input, places, gpus, choices);
    counts::share_out(report, &mut entries, places.module, calls);
    let diagnostics = entries.iter_mut().flat_map(|entry| entry.diagnostics.drain(..));
    report.diagnostics.extend(diagnostics::without_repeats(diagnostics));
    for Entry { atomic, per_gpu, .. } in entries {
        for (gpu, entry) in report.gpus.iter_mut().zip(per_gpu) {
            gpu.atomics.push(entry);
        }
        match atomic.kind.is_minor() {
            true => report.other_atomics.push(atomic),
            false => report.atomics.push(atomic),
        }
    }
}

/// In the input's order.
fn entries(input: &Module, places: &Places, gpus: &[&Gpu], choices: Choices) -> Vec<Entry> {
    let describer = Describer::new(input, places, gpus, choices.llvm);
    let mut examiner = Examiner::new(gpus, choices);
    let mut by_place = BTreeMap::<_, Vec<Entry>>::new();
    let mut add = |entry: Entry| {
        let Atomic { line, column, source, .. } = &entry.atomic;
        let call = source.as_ref().map(|source| (source.file.clone(), source.line));
        let copies = by_place.entry((*line, *column, call)).or_default();
        match copies.iter_mut().find(|other| other.atomic == entry.atomic) {
            Some(other) => other.holders.extend(entry.holders),
            None => copies.push(entry),
        }
    };
    for (function, body) in places.module.bodies() {
        examiner.examine(places.module, function, body, |site, findings| {
            if let Some(entry) = describer.site(function, site, findings) {
                add(entry);
            }
        });
        for &inst in &body.order {
            if let Some(entry) = describer.other_intrinsic(function, inst) {
                add(entry);
            }
        }
    }
    by_place.into_values().flatten().collect()
}
