//! Which instructions are still there when `llc` generates code.
//!
//! `llc` drops unreachable blocks and unused values before it measures a function. This models
//! those two steps, with branches on plain constants, and none of its other optimisations.

use cranelift_entity::{EntitySet, SecondaryMap};

use ldscope_ir::analysis::effects::is_removable;
use ldscope_ir::analysis::numbers::Numbers;
use ldscope_ir::{BlockId, Body, Effect, GlobalId, InstId, Module, Op, Value};

/// The live instructions of `function`, in order.
pub fn live_instructions(module: &Module, function: GlobalId, body: &Body) -> Vec<InstId> {
    let optimised = module.is_optimized(function);
    let reached = reachable_instructions(module, body, optimised);
    let mut live = EntitySet::new();
    let mut pending: Vec<_> =
        reached.iter().filter(|&id| has_effect(module, body, id, optimised)).collect();
    while let Some(id) = pending.pop() {
        if live.insert(id) {
            pending.extend(body.operands(id).iter().filter_map(|operand| match *operand {
                Value::Inst(used) if reached.contains(used) => Some(used),
                _ => None,
            }));
        }
    }
    body.order.iter().copied().filter(|&id| live.contains(id)).collect()
}

fn reachable_instructions(module: &Module, body: &Body, folds_branches: bool) -> EntitySet<InstId> {
    let mut unvisited: SecondaryMap<InstId, &[InstId]> = SecondaryMap::new();
    body.blocks().for_each(|(block, insts)| unvisited[block.0] = insts);
    let (numbers, mut reached) = (Numbers { module, body }, EntitySet::new());
    let mut pending = vec![BlockId(body.order[0])];
    while let Some(block) = pending.pop() {
        let insts @ &[.., terminator] = std::mem::take(&mut unvisited[block.0]) else {
            continue;
        };
        reached.extend(insts.iter().copied());
        let condition = body.operands(terminator).first().filter(|_| folds_branches);
        let number = condition.and_then(|&condition| numbers.value(condition));
        match number.and_then(|number| numbers.branch_taken(terminator, number)) {
            Some(successor) => pending.push(successor),
            None => pending.extend(body.successors(terminator)),
        }
    }
    reached
}

fn has_effect(module: &Module, body: &Body, id: InstId, optimised: bool) -> bool {
    match body[id].op {
        _ if body.is_terminator(id) => true,
        Op::Alloca(..) => !optimised,
        Op::Load(access) => access.volatile || access.ordering.is_some(),
        Op::Store(_) | Op::Fence(..) | Op::CmpXchg { .. } | Op::AtomicRmw(..) | Op::VaArg => true,
        Op::Call(_) => match module.intrinsic(body, id) {
            Some(intrinsic) => intrinsic.effect() != Effect::Marker,
            None => !(optimised && is_removable(module, body, id)),
        },
        _ => false,
    }
}
