//! Counts the atomics for the module and for each kernel, and notes which kernels reach each.

use std::ops::AddAssign;

use rustc_hash::FxHashMap;

use super::describe::Entry;
use crate::report::model::{Atomic, AtomicCounts, AtomicKind, AtomicOutcome, Report};
use ldscope_ir::analysis::calls::CallGraph;
use ldscope_ir::{ConstKind, GlobalId, Module};

/// What one function holds itself.
struct Held {
    /// For each GPU.
    counts: Vec<AtomicCounts>,
    kernels: Vec<u32>,
}

pub fn share_out(report: &mut Report, entries: &mut [Entry], module: &Module, calls: &CallGraph) {
    let gpus = report.gpus.len();
    let mut functions = FxHashMap::<GlobalId, Held>::default();
    for entry in entries.iter() {
        let each: Vec<_> =
            report.gpus.iter().map(|gpu| AtomicCounts::of(&entry.atomic, &gpu.gpu, 1)).collect();
        for &holder in &entry.holders {
            let new = || Held { counts: vec![AtomicCounts::default(); gpus], kernels: Vec::new() };
            let held = functions.entry(holder).or_insert_with(new);
            for ((own, gpu), &counts) in held.counts.iter_mut().zip(&mut report.gpus).zip(&each) {
                *own += counts;
                gpu.atomic_counts += counts;
            }
        }
    }
    if functions.is_empty() {
        return;
    }
    for (index, kernel) in module.entry_points().enumerate() {
        for function in reached_by(kernel, module, calls) {
            if let Some(held) = functions.get_mut(&function) {
                held.kernels.push(index as u32);
                for (gpu, &counts) in report.gpus.iter_mut().zip(&held.counts) {
                    gpu.kernels[index].atomic_counts += counts;
                }
            }
        }
    }
    for Entry { atomic, holders, .. } in entries {
        atomic.copies = holders.len() as u32;
        holders.dedup();
        atomic.kernels =
            holders.iter().flat_map(|holder| &functions[holder].kernels).copied().collect();
        atomic.kernels.sort();
        atomic.kernels.dedup();
    }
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

impl AtomicCounts {
    /// For some copies of one atomic.
    pub fn of(atomic: &Atomic, gpu: &str, copies: u32) -> Self {
        let includes = |gpus: &[String]| gpus.iter().any(|name| name == gpu);
        let verdict = atomic.verdicts.iter().find(|verdict| includes(&verdict.gpus));
        let is = |outcome| verdict.is_some_and(|verdict| verdict.outcome == outcome);
        let is_loop = is(AtomicOutcome::CasLoop);
        let each = |holds: bool| if holds { copies } else { 0 };
        Self {
            cas_loops: each(is_loop),
            handwritten_loops: each(
                is_loop && atomic.kind == AtomicKind::CmpxchgLoop && !atomic.is_runtime,
            ),
            runtime_loops: each(is_loop && atomic.is_runtime),
            native: each(is(AtomicOutcome::Native) && atomic.kind != AtomicKind::Cmpxchg),
            unsupported: each(is(AtomicOutcome::Unsupported)),
            not_modelled: each(is(AtomicOutcome::NotModelled)),
            with_cache_operations: each(atomic.caches.iter().any(|cost| includes(&cost.gpus))),
        }
    }
}

impl AddAssign for AtomicCounts {
    fn add_assign(&mut self, other: Self) {
        self.cas_loops += other.cas_loops;
        self.handwritten_loops += other.handwritten_loops;
        self.runtime_loops += other.runtime_loops;
        self.native += other.native;
        self.unsupported += other.unsupported;
        self.not_modelled += other.not_modelled;
        self.with_cache_operations += other.with_cache_operations;
    }
}
