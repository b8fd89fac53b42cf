//! Narrows a report to some of its kernels.

use crate::report::model::BuildsReport;
use crate::report::model::Kernel;
use crate::report::model::Listed;
use crate::report::model::ModuleReport;
use crate::report::model::Modules;
use rustc_hash::{FxHashMap, FxHashSet};

use super::row::{Row, rows};
use crate::report::model::Diagnostic;

/// Drops the other rows, and the diagnostics that are about them alone.
///
/// A module's report has every kernel on every GPU, so it keeps a kernel, or a GPU, if any of its
/// rows stays.
pub fn retain(BuildsReport { list, modules }: &mut BuildsReport, keep: impl Fn(&Row) -> bool) {
    let mut by_build = vec![Kept::default(); list.builds.len()];
    let mut stays = Vec::from_iter(rows(list).iter().map(keep)).into_iter();
    list.kernels.retain(|_| stays.next() == Some(true));
    for Listed { build, usage, .. } in &list.kernels {
        by_build[*build as usize].gpus.insert(usage.gpu());
        by_build[*build as usize].kernels.insert(usage.name.clone());
    }
    list.targets.retain(|target| by_build.iter().any(|kept| kept.gpus.contains(target.gpu.name)));

    let mut by_file = FxHashMap::<&str, Vec<&Kept>>::default();
    for (build, kept) in list.builds.iter().zip(&by_build) {
        build.files.iter().for_each(|file| by_file.entry(file).or_default().push(kept));
    }
    list.diagnostics.retain(|found| {
        // What could not be read may hold the kernels that were asked for.
        let owners = found.file.as_deref().and_then(|file| by_file.get(file));
        found.leaves_kernels_out()
            || owners.is_none_or(|all| all.iter().any(|it| it.concerns(found)))
    });
    if let Modules::ByBuild(modules) = modules {
        for (module, kept) in modules.iter_mut().zip(&by_build) {
            module.take_if(|_| kept.kernels.is_empty());
        }
    }
    for (build, module) in modules.iter_mut() {
        by_build[build].narrow(module);
    }
}

/// What stays of one build.
#[derive(Clone, Default)]
struct Kept {
    gpus: FxHashSet<&'static str>,
    kernels: FxHashSet<String>,
}

impl Kept {
    fn concerns(&self, found: &Diagnostic) -> bool {
        let on_gpu =
            found.gpus.is_empty() || found.gpus.iter().any(|gpu| self.gpus.contains(&**gpu));
        let in_kernel = found.kernel.as_deref().is_none_or(|name| self.kernels.contains(name));
        on_gpu && in_kernel && !self.kernels.is_empty()
    }

    fn narrow(&self, report: &mut ModuleReport) {
        let stays = |&at: &u32| self.kernels.contains(&report.kernels[at as usize].name.symbol);
        let positions: Vec<_> = (0..report.kernels.len() as u32).filter(stays).collect();
        let new_position = |old: &u32| positions.binary_search(old).ok().map(|new| new as u32);
        report.atomics.retain_mut(|atomic| {
            atomic.kernels = atomic.kernels.iter().filter_map(new_position).collect();
            !atomic.kernels.is_empty()
        });
        if positions.len() < report.kernels.len() {
            report.kernels.retain(|kernel| self.kernels.contains(&kernel.name.symbol));
            let held: FxHashSet<_> = report.kernels.iter().flat_map(Kernel::variables).collect();
            report.variables.retain(|variable| held.contains(&*variable.name.symbol));
        }

        for kernel in &mut report.kernels {
            kernel.usages.retain(|usage| self.gpus.contains(usage.gpu()));
        }
        for trace in &mut report.traces {
            let mut targets = report.targets.iter();
            trace
                .assembly
                .retain(|_| targets.next().is_some_and(|it| self.gpus.contains(it.gpu.name)));
        }
        report.targets.retain(|target| self.gpus.contains(target.gpu.name));
        report.diagnostics.retain(|found| self.concerns(found));
    }
}
