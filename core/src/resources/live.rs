//! Which instructions are still there when `llc` generates code.
//!
//! `llc` drops unreachable blocks and unused values before it measures a function. This models
//! those two steps, and none of its other optimisations.

use cranelift_entity::{EntitySet, SecondaryMap};

use crate::analysis::effects::is_removable;
use crate::ir::{BlockId, Body, Effect, GlobalId, InstId, Module, Op, Value};

/// The live instructions of `function`, in order.
pub fn live_instructions(module: &Module, function: GlobalId, body: &Body) -> Vec<InstId> {
    let optimised = !module.has_attribute(module.globals[function].attrs(), "optnone");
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
    let mut reached = EntitySet::new();
    let mut pending = vec![BlockId(body.order[0])];
    while let Some(block) = pending.pop() {
        let insts @ &[.., terminator] = std::mem::take(&mut unvisited[block.0]) else {
            continue;
        };
        reached.extend(insts.iter().copied());
        match only_successor(module, body, terminator).filter(|_| folds_branches) {
            Some(successor) => pending.push(successor),
            None => pending.extend(body.successors(terminator)),
        }
    }
    reached
}

/// Where a branch on a constant goes.
fn only_successor(module: &Module, body: &Body, terminator: InstId) -> Option<BlockId> {
    let operands = body.operands(terminator);
    let condition = module.consts.int(operands.first()?.as_const()?)?;
    let target = match body[terminator].op {
        Op::Br => operands[if condition == 0 { 2 } else { 1 }],
        Op::Switch => {
            let case = operands[2..].chunks(2).find(|case| case[0] == operands[0]);
            case.map_or(operands[1], |case| case[1])
        }
        _ => return None,
    };
    match target {
        Value::Block(block) => Some(block),
        _ => None,
    }
}

fn has_effect(module: &Module, body: &Body, id: InstId, optimised: bool) -> bool {
    match body[id].op {
        _ if body.is_terminator(id) => true,
        Op::Load(access) => access.volatile || access.ordering.is_some(),
        Op::Store(_) | Op::Fence(..) | Op::CmpXchg { .. } | Op::AtomicRmw(..) | Op::VaArg => true,
        Op::Call(_) => match module.intrinsic(body, id) {
            Some(intrinsic) => intrinsic.effect() != Effect::Marker,
            None => !(optimised && is_removable(module, body, id)),
        },
        _ => false,
    }
}
