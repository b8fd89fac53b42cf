//! Decides whether two accesses by lanes of one wave are a race.
//!
//! The lanes run together, so on the GPU they see each other's accesses in the order of the machine
//! code. But `llc` keeps only the order of each lane's own accesses, and one instruction cannot add
//! to a word for several lanes.

use rustc_hash::FxHashSet;

use super::site_of;
use ldscope_ir::{BinOp, GlobalId, InstId, Intrinsic, Math, Module, Op, Site, Value};
use ldscope_llc::resources::accesses::may_alias;
use ldscope_sim::observe::{Hazard, Race};

/// How many values are followed back from a store.
const MOST_VALUES: usize = 512;

pub fn is_real(module: &Module, race: &Race) -> bool {
    let [first, second] = race.touches.map(|touch| site_of(touch.site));
    let may_be_swapped = first.0 == second.0 && module.is_optimized(first.0);
    match race.hazard {
        // Lanes that all make the same of a word, as by a maximum, lose nothing. A sum does.
        Hazard::LostUpdate { values_differ } => stores_from(module, second, first, !values_differ),
        Hazard::LaneReadsEarly => {
            may_be_swapped && pointer(module, first) != pointer(module, second)
        }
        // Schedulers move reads up, so this takes a proof that they could do the opposite.
        Hazard::LaneWritesEarly => {
            may_be_swapped
                && follows_in_block(module, first, second.1)
                && !may_alias(module, first, second)
                && !stores_from(module, second, first, false)
        }
        Hazard::Unordered | Hazard::InFlightAtBarrier => true,
    }
}

fn pointer(module: &Module, (function, inst): Site) -> Option<Value> {
    let body = module.globals[function].body()?;
    Some(body.operands(inst)[body[inst].op.access()?.1])
}

fn follows_in_block(module: &Module, (function, first): Site, second: InstId) -> bool {
    let blocks = module.globals[function].body().into_iter().flat_map(|body| body.blocks());
    blocks
        .into_iter()
        .any(|(_, insts)| insts.iter().skip_while(|&&it| it != first).any(|&it| it == second))
}

/// Whether the value of a store is computed from that of a load, in the lane itself.
fn stores_from(module: &Module, (function, store): Site, load: Site, only_sums: bool) -> bool {
    let Some(body) = module.globals[function].body().filter(|_| function == load.0) else {
        return false;
    };
    let Op::Store(_) = body[store].op else { return false };
    // With each value goes whether something was added to it on the way.
    let (mut pending, mut seen) = (vec![(body.operands(store)[0], false)], FxHashSet::default());
    while let Some((value, is_summed)) = pending.pop().filter(|_| seen.len() < MOST_VALUES) {
        let Some(inst) = value.as_inst().filter(|&it| seen.insert((it, is_summed))) else {
            continue;
        };
        if inst == load.1 && (is_summed || !only_sums) {
            return true;
        }
        let (sources, adds) = match (body[inst].op, module.intrinsic(body, inst)) {
            (Op::Load(_), _) => (stored_in_alloca(module, function, body.operands(inst)[0]), false),
            (Op::Binary(op, _), _) if is_sum(op) => (body.operands(inst).to_vec(), true),
            (_, Some(Intrinsic::Math(Math::Fma))) => (body.args(inst).to_vec(), true),
            (Op::Cast(..) | Op::Phi(_) | Op::Freeze, _) => (body.operands(inst).to_vec(), false),
            _ if only_sums => continue,
            (_, Some(Intrinsic::Math(_))) => (body.args(inst).to_vec(), false),
            (Op::Call(_) | Op::AtomicRmw(..) | Op::CmpXchg { .. }, _) => continue,
            _ => (body.operands(inst).to_vec(), false),
        };
        pending.extend(sources.into_iter().map(|source| (source, is_summed || adds)));
    }
    false
}

fn is_sum(op: BinOp) -> bool {
    matches!(op, BinOp::Add | BinOp::Sub | BinOp::FAdd | BinOp::FSub | BinOp::Xor)
}

/// Without optimization, each local variable is an `alloca`, perhaps behind a cast.
fn stored_in_alloca(module: &Module, function: GlobalId, pointer: Value) -> Vec<Value> {
    let Some(body) = module.globals[function].body() else { return Vec::new() };
    let op_of = |value: Value| value.as_inst().map(|inst| (body[inst].op, body.operands(inst)));
    let is_alloca = |value| matches!(op_of(value), Some((Op::Alloca(..), _)));
    if !is_alloca(pointer)
        && !matches!(op_of(pointer), Some((Op::Cast(..), &[from])) if is_alloca(from))
    {
        return Vec::new();
    }
    let stored = |&inst: &InstId| match (body[inst].op, body.operands(inst)) {
        (Op::Store(_), &[value, to]) if to == pointer => Some(value),
        _ => None,
    };
    body.order.iter().filter_map(stored).collect()
}
