//! Counts the atomics of each kernel, and notes which kernels reach each.

use crate::report::model::Kernel;
use crate::report::model::Usage;

use rustc_hash::FxHashMap;

use super::describe::Held;
use crate::report::model::{Atomic, AtomicCounts};
use ldscope_ir::analysis::calls::CallGraph;
use ldscope_ir::{ConstKind, GlobalId, Module};

/// What one function holds itself.
struct Own {
    /// For each GPU.
    counts: Vec<AtomicCounts>,
    kernels: Vec<u32>,
}

pub fn share_out(
    atomics: Vec<Held>,
    kernels: &mut [Kernel],
    module: &Module,
    calls: &CallGraph,
) -> Vec<Atomic> {
    if atomics.is_empty() {
        return Vec::new();
    }
    let gpus: Vec<_> = kernels.iter().take(1).flat_map(|it| &it.usages).map(Usage::gpu).collect();
    let mut functions = FxHashMap::<GlobalId, Own>::default();
    for (atomic, holders) in &atomics {
        let each: Vec<_> = gpus.iter().map(|gpu| atomic.counts(gpu, 1)).collect();
        for &holder in holders {
            let new =
                || Own { counts: vec![AtomicCounts::default(); gpus.len()], kernels: Vec::new() };
            for (own, &counts) in
                functions.entry(holder).or_insert_with(new).counts.iter_mut().zip(&each)
            {
                *own += counts;
            }
        }
    }
    for (index, (id, kernel)) in module.entry_points().zip(kernels).enumerate() {
        for function in reached_by(id, module, calls) {
            if let Some(own) = functions.get_mut(&function) {
                own.kernels.push(index as u32);
                for (usage, &counts) in kernel.usages.iter_mut().zip(&own.counts) {
                    usage.atomic_counts += counts;
                }
            }
        }
    }
    let with_kernels = |(atomic, mut holders): Held| {
        let copies = holders.len() as u32;
        holders.dedup();
        let mut kernels: Vec<_> =
            holders.iter().flat_map(|it| &functions[it].kernels).copied().collect();
        kernels.sort();
        kernels.dedup();
        Atomic { copies, kernels, ..atomic }
    };
    atomics.into_iter().map(with_kernels).collect()
}

/// A call through a pointer may reach any function whose address is taken.
fn reached_by(kernel: GlobalId, module: &Module, calls: &CallGraph) -> Vec<GlobalId> {
    let calls_pointer = |&function: &GlobalId| {
        let unknown = calls.sites(function).iter().filter(|site| site.callee.is_none());
        let mut callees = unknown
            .filter_map(|site| Some(module.globals[function].body()?.operands(site.inst)[0]));
        callees.any(|callee| {
            !matches!(
                callee.as_const().map(|it| &module.consts[it].kind),
                Some(ConstKind::Opaque(_))
            )
        })
    };
    let direct = calls.closure([kernel]);
    if direct.iter().any(calls_pointer) {
        calls.closure(calls.address_taken.iter().copied().chain([kernel]))
    } else {
        direct
    }
}
