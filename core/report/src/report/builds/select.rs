//! Narrows a report to some of its kernels.

use rustc_hash::{FxHashMap, FxHashSet};

use super::row::{Row, rows};
use crate::report::model::{AtomicCounts, Diagnostic, Report};

/// Whether `name` is a kernel's symbol, its name in the source with or without template arguments,
/// or its build's name.
pub fn is_named(row: &Row, name: &str) -> bool {
    let without_spaces = |text: &str| text.replace(' ', "");
    let (wanted, shown) = (without_spaces(name), without_spaces(&row.display_name()));
    let template = shown.split('<').next().unwrap_or_default();
    let unqualified = template.rsplit("::").next().unwrap_or_default();
    [row.usage.name.as_str(), row.build_name()].contains(&name)
        || [&shown, template, unqualified].contains(&wanted.as_str())
}

/// Drops the other rows, and the diagnostics that are about them alone.
///
/// A module's report has every kernel on every GPU, so it keeps a kernel, or a GPU, if any of its
/// rows stays.
pub fn retain(report: &mut Report, keep: impl Fn(&Row) -> bool) {
    // A report of the first release lists no builds.
    let mut by_build = vec![Kept::default(); report.builds.len().max(1)];
    let mut stays = Vec::new();
    for row in rows(report) {
        stays.push(keep(&row));
        let kept = by_build.get_mut(row.usage.build.unwrap_or(0) as usize);
        if let Some(kept) = kept.filter(|_| stays[row.position]) {
            kept.gpus.insert(row.gpu.gpu.clone());
            kept.kernels.insert(row.usage.name.clone());
        }
    }
    if !report.kernels.is_empty() {
        return by_build[0].narrow(report);
    }

    let mut stays = stays.into_iter();
    for gpu in &mut report.gpus {
        gpu.kernels.retain(|usage| !usage.is_for_other_gpu && stays.next() == Some(true));
    }
    report.gpus.retain(|gpu| !gpu.kernels.is_empty());
    let mut by_file = FxHashMap::<&str, Vec<&Kept>>::default();
    for (build, kept) in report.builds.iter().zip(&by_build) {
        build.files.iter().for_each(|file| by_file.entry(file).or_default().push(kept));
    }
    report.diagnostics.retain(|found| {
        // What could not be read may hold the kernels that were asked for.
        let owners = found.file.as_deref().and_then(|file| by_file.get(file));
        found.leaves_kernels_out()
            || owners.is_none_or(|all| all.iter().any(|it| it.concerns(found)))
    });
    for (build, kept) in report.builds.iter_mut().zip(&by_build) {
        build.report.take_if(|_| kept.kernels.is_empty());
        build.report.iter_mut().for_each(|report| kept.narrow(report));
    }
}

/// What stays of one build.
#[derive(Clone, Default)]
struct Kept {
    gpus: FxHashSet<String>,
    kernels: FxHashSet<String>,
}

impl Kept {
    fn concerns(&self, found: &Diagnostic) -> bool {
        let on_gpu =
            found.gpus.is_empty() || found.gpus.iter().any(|gpu| self.gpus.contains(&**gpu));
        let in_kernel = found.kernel.as_deref().is_none_or(|name| self.kernels.contains(name));
        on_gpu && in_kernel && !self.kernels.is_empty()
    }

    fn narrow(&self, report: &mut Report) {
        let stays = |&at: &u32| self.kernels.contains(&*report.kernels[at as usize].name);
        let positions: Vec<_> = (0..report.kernels.len() as u32).filter(stays).collect();
        let new_position = |old: &u32| positions.binary_search(old).ok().map(|new| new as u32);
        for atomics in [&mut report.atomics, &mut report.other_atomics] {
            atomics.retain_mut(|atomic| {
                atomic.kernels = atomic.kernels.iter().filter_map(new_position).collect();
                !atomic.kernels.is_empty()
            });
        }
        let lines: FxHashSet<_> =
            report.atomics.iter().chain(&report.other_atomics).map(|atomic| atomic.line).collect();
        if positions.len() < report.kernels.len() {
            report.kernels.retain(|kernel| self.kernels.contains(&*kernel.name));
            retain_held_variables(report);
        }
        report.gpus.retain(|gpu| self.gpus.contains(&*gpu.gpu));
        for gpu in &mut report.gpus {
            gpu.kernels.retain(|usage| self.kernels.contains(&*usage.name));
            gpu.atomics.retain(|atomic| lines.contains(&atomic.line));
            gpu.atomic_counts = AtomicCounts::default();
            for atomic in report.atomics.iter().chain(&report.other_atomics) {
                gpu.atomic_counts += AtomicCounts::of(atomic, &gpu.gpu, atomic.copies);
            }
        }
        report.diagnostics.retain(|found| self.concerns(found));
    }
}

fn retain_held_variables(report: &mut Report) {
    let blocks = report.kernels.iter().flat_map(|it| &it.asan).flat_map(|block| &block.regions);
    let regions = report.kernels.iter().flat_map(|kernel| &kernel.frame).chain(blocks);
    let held: FxHashSet<_> = regions.filter_map(|region| region.variable.as_ref()).collect();
    report.variables.retain(|variable| held.contains(&variable.name));
}
