//! The cache write-backs and invalidations that `llc` puts around an atomic or a fence.
//!
//! A release writes dirty lines back before it, so that others can see them. An acquire invalidates
//! after it, so that later loads miss. Each is needed only for the caches that the scope spans.

use super::facts::{Facts, Operation};
use super::lowering::{AtomicLowering, End};
use super::target::AtomicBackend;
use ldscope_gpu::atomics::Caches;
use ldscope_ir::scope::Level;
use ldscope_ir::{AddrSpace, Ordering};

type Instructions = &'static [&'static str];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CacheOperations {
    pub before: Instructions,
    pub after: Instructions,
}

impl CacheOperations {
    /// Those on the path that reaches global memory. In a loop they surround each try.
    pub fn of(lowering: &AtomicLowering, target: AtomicBackend) -> Self {
        let path = lowering.main_path();
        let facts = &path.facts;
        let level = match path.end {
            End::Plain | End::Refused(_) => None,
            _ if facts.is_intrinsic(target.rules) => None,
            _ => level_for_global_memory(facts),
        };
        let Some(level) = level else {
            return Self::default();
        };
        // An atomic on a buffer pointer becomes fences around a plain one, whatever it does.
        let as_fences = facts.space == AddrSpace::BUFFER;
        let releases = facts.releases() && (as_fences || facts.operation != Operation::Load);
        let acquires =
            matches!(facts.ordering, Ordering::Acquire | Ordering::AcqRel | Ordering::SeqCst)
                && (as_fences || facts.operation != Operation::Store);
        Self {
            before: if releases { write_back(level, target) } else { &[] },
            after: if acquires { invalidate(level, target) } else { &[] },
        }
    }

    pub fn is_empty(self) -> bool {
        self.before.is_empty() && self.after.is_empty()
    }
}

/// How widely global memory must be ordered, if at all.
fn level_for_global_memory(facts: &Facts) -> Option<Level> {
    let scope = facts.scope?;
    match facts.space {
        AddrSpace::LOCAL if scope.one_space || facts.operation == Operation::Fence => None,
        // Only its own workgroup can see LDS.
        AddrSpace::LOCAL => Some(scope.level.min(Level::Workgroup)),
        _ => Some(scope.level),
    }
}

fn write_back(level: Level, target: AtomicBackend) -> Instructions {
    let rules = target.rules;
    match (target.gpu.caches, level) {
        (Caches::Gfx90a, Level::System) => &["buffer_wbl2"],
        (Caches::Gfx942, Level::System) => &["buffer_wbl2 sc0 sc1"],
        (Caches::Gfx942, Level::Agent | Level::Cluster) => &["buffer_wbl2 sc1"],
        (Caches::Gfx12 | Caches::Gfx12_5, Level::System) => &["global_wb scope:SCOPE_SYS"],
        (Caches::Gfx12, Level::Agent) if rules.gfx12_always_writes_back => {
            &["global_wb scope:SCOPE_DEV"]
        }
        (Caches::Gfx12, Level::Workgroup)
            if rules.gfx12_always_writes_back && target.splits_workgroups =>
        {
            &["global_wb scope:SCOPE_SE"]
        }
        (Caches::Gfx12_5, Level::Agent) if rules.completes_gfx12_5 => {
            &["global_wb scope:SCOPE_DEV"]
        }
        _ => &[],
    }
}

fn invalidate(level: Level, target: AtomicBackend) -> Instructions {
    // The waves of a workgroup on one compute unit share its cache.
    if level < Level::Workgroup || level == Level::Workgroup && !target.splits_workgroups {
        return &[];
    }
    match (target.gpu.caches, level) {
        (Caches::Gfx90a, Level::System) if target.graphics_abi => {
            &["buffer_invl2", "buffer_wbinvl1"]
        }
        (Caches::Gfx90a, Level::System) => &["buffer_invl2", "buffer_wbinvl1_vol"],
        (Caches::Gfx6, _) => &["buffer_wbinvl1"],
        (Caches::Gfx7 | Caches::Gfx90a, _) if target.graphics_abi => &["buffer_wbinvl1"],
        (Caches::Gfx7 | Caches::Gfx90a, _) => &["buffer_wbinvl1_vol"],
        (Caches::Gfx942, Level::System) => &["buffer_inv sc0 sc1"],
        (Caches::Gfx942, Level::Workgroup) => &["buffer_inv sc0"],
        (Caches::Gfx942, _) => &["buffer_inv sc1"],
        (Caches::Gfx10, Level::Workgroup) => &["buffer_gl0_inv"],
        (Caches::Gfx10, _) => &["buffer_gl1_inv", "buffer_gl0_inv"],
        (Caches::Gfx12 | Caches::Gfx12_5, Level::System) => &["global_inv scope:SCOPE_SYS"],
        (Caches::Gfx12 | Caches::Gfx12_5, Level::Workgroup) | (Caches::Gfx12_5, Level::Cluster) => {
            &["global_inv scope:SCOPE_SE"]
        }
        (Caches::Gfx12 | Caches::Gfx12_5, _) => &["global_inv scope:SCOPE_DEV"],
    }
}
