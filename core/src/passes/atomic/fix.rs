//! Finds the smallest changes that turn a loop into a hardware atomic, by asking the rule again.

use super::facts::Facts;
use super::select::selects_native;
use crate::gpu::atomic_families;
use crate::gpu::atomics::AtomicTarget;
use crate::ir::AddrSpace;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    NoFineGrained,
    NoRemote,
    IgnoreDenormals,
    AgentScope,
    GlobalPointer,
}

impl Change {
    /// Of two fixes of one size, the one with the earlier changes is advised: it helps on more
    /// GPUs, or changes less of the program's meaning.
    const BY_PREFERENCE: [Self; 5] = [
        Self::NoFineGrained,
        Self::NoRemote,
        Self::IgnoreDenormals,
        Self::AgentScope,
        Self::GlobalPointer,
    ];

    fn apply(self, mut facts: Facts) -> Facts {
        match self {
            Self::NoFineGrained => facts.promises.no_fine_grained = true,
            Self::NoRemote => facts.promises.no_remote = true,
            Self::IgnoreDenormals => facts.promises.ignore_denormals = true,
            Self::AgentScope => facts.system_scope = false,
            Self::GlobalPointer if facts.space == AddrSpace::FLAT => {
                facts.space = AddrSpace::GLOBAL
            }
            Self::GlobalPointer => {}
        }
        facts
    }
}

/// Every smallest set of changes that makes the atomic native, the advised one first.
pub fn smallest_fixes(facts: Facts, target: AtomicTarget) -> Vec<Vec<Change>> {
    let changes = |set: u32| {
        let numbered = Change::BY_PREFERENCE.into_iter().enumerate();
        numbered.filter_map(move |(bit, change)| (set >> bit & 1 == 1).then_some(change))
    };
    let works =
        |set: &u32| selects_native(changes(*set).fold(facts, |f, change| change.apply(f)), target);
    let count = Change::BY_PREFERENCE.len() as u32;
    let of_size = |size| -> Vec<Vec<Change>> {
        let sets = (1..1u32 << count).filter(|set| set.count_ones() == size);
        sets.filter(works).map(|set| changes(set).collect()).collect()
    };
    if !could_be_native(facts, target) {
        return Vec::new();
    }
    (1..=count).map(of_size).find(|fixes| !fixes.is_empty()).unwrap_or_default()
}

/// Whether the atomic is native once every change is made.
pub fn could_be_native(facts: Facts, target: AtomicTarget) -> bool {
    let changed = Change::BY_PREFERENCE.into_iter().scan(facts, |facts, change| {
        *facts = change.apply(*facts);
        Some(*facts)
    });
    // The pointer's change comes last and may lose an instruction, so try with and without it.
    changed.skip(Change::BY_PREFERENCE.len() - 2).any(|facts| selects_native(facts, target))
}

/// The families of GPUs on which the atomic is native, or can be made so.
pub fn families_with_instruction(facts: Facts) -> Vec<&'static str> {
    let able =
        atomic_families().into_iter().filter(|family| could_be_native(facts, family.target()));
    able.map(|family| family.label).collect()
}
