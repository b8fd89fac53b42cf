//! The calls that LLVM leaves out when it adds up the resources of recursive functions.
//!
//! It defines each function's figures by those of its callees, and skips a callee whose definition
//! already leads back to the function. Which call of a cycle that is depends on the order of work.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;

use ldscope_ir::GlobalId;

/// Tangled cycles take quadratic time. Past this many steps, the remaining calls all count.
const MAX_STEPS: usize = 1 << 24;

/// Pairs of a caller and a callee.
pub type Skipped = FxHashSet<(GlobalId, GlobalId)>;

/// `calls` are such pairs too. `roots` are the functions that are visible from outside or have
/// their address taken, in order. Those in `self_contained` are not defined by their callees.
pub fn skipped_calls(
    calls: impl Iterator<Item = (GlobalId, GlobalId)>,
    roots: impl Iterator<Item = GlobalId>,
    self_contained: &EntitySet<GlobalId>,
) -> Skipped {
    let mut callees: SecondaryMap<GlobalId, Vec<GlobalId>> = SecondaryMap::new();
    calls.for_each(|(caller, callee)| callees[caller].push(callee));
    let mut callers: SecondaryMap<GlobalId, Vec<GlobalId>> = SecondaryMap::new();
    let (mut skipped, mut steps) = (Skipped::default(), 0);
    // Within a cycle, LLVM compiles first the function that its search met last.
    for function in depth_first(roots, &callees).into_iter().rev() {
        if self_contained.contains(function) || steps > MAX_STEPS {
            continue;
        }
        let (mut leads_here, mut pending) = (FxHashSet::default(), vec![function]);
        while let Some(callee) = pending.pop() {
            steps += callers[callee].len();
            pending.extend(callers[callee].iter().filter(|&&caller| leads_here.insert(caller)));
        }
        for &callee in &callees[function] {
            if leads_here.contains(&callee) {
                skipped.insert((function, callee));
            } else {
                callers[callee].push(function);
            }
        }
    }
    skipped
}

fn depth_first(
    roots: impl Iterator<Item = GlobalId>,
    callees: &SecondaryMap<GlobalId, Vec<GlobalId>>,
) -> Vec<GlobalId> {
    let (mut order, mut met) = (Vec::new(), EntitySet::new());
    let mut pending: Vec<_> = roots.collect();
    pending.reverse();
    while let Some(function) = pending.pop() {
        if met.insert(function) {
            order.push(function);
            pending.extend(callees[function].iter().rev());
        }
    }
    order
}
