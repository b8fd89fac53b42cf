//! Finds the smallest changes that make an atomic cheaper, by asking the rules again.

use super::cache::CacheOperations;
use super::facts::{Facts, Operation};
use super::lowering::AtomicLowering;
use super::select::would_be_native;
use super::target::{AtomicBackend, Choices, OwnTarget};
use ldscope_gpu as gpu;
use ldscope_gpu::Llvm;
use ldscope_gpu::rules::atomics::FloatPermit;
use ldscope_ir::promises::{IGNORE_DENORMALS, NO_FINE_GRAINED, NO_REMOTE};
use ldscope_ir::scope::{Level, Scope};
use ldscope_ir::{AddrSpace, Ordering};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    NoFineGrained,
    NoRemote,
    IgnoreDenormals,
    UnsafeAttribute,
    AgentScope,
    GlobalPointer,
    WorkgroupScope,
    Monotonic,
    /// What weakening comes to for a fence, which cannot be `monotonic`.
    NoFence,
}

impl Change {
    /// The changes that can remove a loop. Of two fixes of one size, the one with the earlier
    /// changes is advised: it helps on more GPUs, or changes less of the program's meaning.
    fn against_loops(target: AtomicBackend) -> &'static [Self] {
        use Change::*;
        match target.rules.float_permit {
            FloatPermit::Attribute => &[UnsafeAttribute, AgentScope, GlobalPointer],
            FloatPermit::Metadata => {
                &[NoFineGrained, NoRemote, IgnoreDenormals, AgentScope, GlobalPointer]
            }
        }
    }

    pub fn apply(self, mut facts: Facts) -> Facts {
        let narrowed = |level: Level| {
            facts.scope.map(|scope| Scope { level: level.min(scope.level), ..scope })
        };
        match self {
            Self::NoFineGrained => facts.promises.no_fine_grained = true,
            Self::NoRemote => facts.promises.no_remote = true,
            Self::IgnoreDenormals => facts.promises.ignore_denormals = true,
            Self::UnsafeAttribute => facts.unsafe_attribute = true,
            Self::AgentScope => facts.scope = narrowed(Level::Agent),
            Self::WorkgroupScope => facts.scope = narrowed(Level::Workgroup),
            Self::Monotonic | Self::NoFence => facts.ordering = Ordering::Monotonic,
            Self::GlobalPointer if facts.space == AddrSpace::FLAT => {
                facts.space = AddrSpace::GLOBAL
            }
            Self::GlobalPointer => {}
        }
        facts
    }
}

/// Every smallest set of changes that makes the atomic native, the advised one first.
pub(crate) fn smallest_fixes(facts: Facts, target: AtomicBackend) -> Vec<Vec<Change>> {
    if !could_be_native(facts, target) {
        return Vec::new();
    }
    let candidates = Change::against_loops(target);
    let changes = |set: u32| {
        let numbered = candidates.iter().copied().enumerate();
        numbered.filter_map(move |(bit, change)| (set >> bit & 1 == 1).then_some(change))
    };
    let works = |set: &u32| would_be_native(changed(facts, changes(*set)), target);
    let count = candidates.len() as u32;
    let of_size = |size| -> Vec<Vec<Change>> {
        let sets = (1..1u32 << count).filter(|set| set.count_ones() == size);
        sets.filter(works).map(|set| changes(set).collect()).collect()
    };
    (1..=count).map(of_size).find(|fixes| !fixes.is_empty()).unwrap_or_default()
}

/// Whether the atomic is native once every change is made.
pub(crate) fn could_be_native(facts: Facts, target: AtomicBackend) -> bool {
    let all = Change::against_loops(target).iter().copied();
    // A global pointer may lose an instruction, so try with and without it.
    would_be_native(changed(facts, all.clone().filter(|&it| it != Change::GlobalPointer)), target)
        || would_be_native(changed(facts, all), target)
}

fn changed(facts: Facts, changes: impl Iterator<Item = Change>) -> Facts {
    changes.fold(facts, |facts, change| change.apply(facts))
}

/// The families of GPUs on which the atomic is native in a release, or can be made so.
pub(crate) fn families_with_instruction(facts: Facts, release: Llvm) -> Vec<&'static str> {
    let able = gpu::GPUS.iter().filter(|gpu| {
        let target = OwnTarget::default().on(gpu, Choices::of_release(release));
        target.is_some_and(|target| gpu.is_known_to(release) && could_be_native(facts, target))
    });
    let able: Vec<_> = able.filter_map(|gpu| gpu.atomics).collect();
    let families = gpu::atomic_families().into_iter().filter(|family| able.contains(family));
    families.map(|family| family.label).collect()
}

/// The changes that remove cache operations, each with those that it leaves.
pub(crate) fn lighter_orderings(
    facts: Facts,
    target: AtomicBackend,
) -> Vec<(Change, CacheOperations)> {
    let around = |facts| CacheOperations::of(&AtomicLowering::of(facts, target), target);
    let present = around(facts);
    let ordering = match (facts.operation, facts.scope.map(|scope| scope.level)) {
        // Barriers come with these, and need them.
        (Operation::Fence, Some(Level::Workgroup)) => None,
        (Operation::Fence, _) => Some(Change::NoFence),
        _ => Some(Change::Monotonic),
    };
    let changes = ordering.into_iter().chain([Change::AgentScope, Change::WorkgroupScope]);
    let outcomes = changes.map(|change| (change, around(change.apply(facts))));
    outcomes.filter(|&(_, left)| left != present).collect()
}

impl Change {
    /// The attachment that makes a change, if one does.
    pub fn metadata(self) -> Option<&'static str> {
        match self {
            Self::NoFineGrained => Some(NO_FINE_GRAINED),
            Self::NoRemote => Some(NO_REMOTE),
            Self::IgnoreDenormals => Some(IGNORE_DENORMALS),
            _ => None,
        }
    }
}
