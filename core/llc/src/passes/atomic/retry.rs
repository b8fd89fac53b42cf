//! Recognises the compare-and-swap loops that the input itself writes, and what they compute.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::facts::ValueKind;
use ldscope_ir::analysis::loops::Blocks;
use ldscope_ir::analysis::users::Users;
use ldscope_ir::{
    Body, CastOp, FloatPredicate, InstId, Intrinsic, Math, Module, Op, RmwOp, Sign, Value,
};

/// A `cmpxchg` that runs again with what it found, or until it succeeds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Retry {
    /// The `atomicrmw` that would do the same, if one is recognised.
    pub computes: Option<(RmwOp, ValueKind)>,
    /// Whether `computes` says `fmax` for what may as well be `fmin`. Every GPU has both or neither.
    pub may_be_minimum: bool,
}

pub fn retries(
    module: &Module,
    body: &Body,
    users: &Users,
    blocks: &Blocks,
) -> FxHashMap<InstId, Retry> {
    let is_exchange = |&inst: &InstId| matches!(body[inst].op, Op::CmpXchg { .. });
    let exchanges = body.order.iter().copied().filter(is_exchange);
    // Unoptimized code passes the old value through a variable.
    let informed = users.dependents(exchanges, |user| match (body[user].op, body.operands(user)) {
        (Op::Store(_), &[_, pointer]) => variable(body, pointer),
        _ => Some(user),
    });

    let mut retries = FxHashMap::default();
    // The earliest block to which this or any later block branches.
    let mut earliest_target = usize::MAX;
    for at in (0..blocks.count()).rev() {
        let terminator = blocks.terminator(body, at);
        let targets = body.successors(terminator).map(|block| blocks.number_of(block.0));
        let target = targets.min().unwrap_or(usize::MAX);
        earliest_target = earliest_target.min(target);
        let spins = target == at && informed.contains(terminator);
        for inst in blocks.inside(body, at).iter().copied().filter(is_exchange) {
            if spins || (is_among(&informed, body.operands(inst)[1]) && earliest_target <= at) {
                let compared = compared_value(module, body, inst, users, &informed);
                let computes = computation(module, body, inst, &informed)
                    .or(compared.map(|value| (RmwOp::FMax, value)));
                retries.insert(inst, Retry { computes, may_be_minimum: compared.is_some() });
            }
        }
    }
    retries
}

/// The operation by which a `cmpxchg`'s new value comes from the one that it expects.
fn computation(
    module: &Module,
    body: &Body,
    exchange: InstId,
    informed: &EntitySet<InstId>,
) -> Option<(RmwOp, ValueKind)> {
    let [expected, new] = [1, 2].map(|at| without_bitcast(body, body.operands(exchange)[at]));
    let new = new.as_inst()?;
    let (op, operands) = match body[new].op {
        // The two sets of operations share their names.
        Op::Binary(op, _) => (RmwOp::from_keyword(op.keyword())?, body.operands(new)),
        Op::Call(_) => (of_call(module, body, new)?, body.args(new)),
        _ => return None,
    };
    let is_old = |value| without_bitcast(body, value) == expected;
    let updates = |old, other| is_old(old) && !is_among(informed, other);
    let commutes = !matches!(op, RmwOp::Sub | RmwOp::FSub);
    matches!(*operands, [left, right] if updates(left, right) || commutes && updates(right, left))
        .then(|| (op, ValueKind::of(module, body[new].ty)))
}

/// The type of a float that is stored for as long as it compares well with what was found.
fn compared_value(
    module: &Module,
    body: &Body,
    exchange: InstId,
    users: &Users,
    informed: &EntitySet<InstId>,
) -> Option<ValueKind> {
    use FloatPredicate::{Oge, Ogt, Ole, Olt, Uge, Ugt, Ule, Ult};
    let [expected, new] = [1, 2].map(|at| without_bitcast(body, body.operands(exchange)[at]));
    let expected = expected.as_inst()?;
    // The loop tests what it expects, or what it will expect on the next round.
    let next = body
        .operands(expected)
        .iter()
        .filter_map(|value| value.as_inst())
        .filter(|&inst| informed.contains(inst));
    let is_test = |&user: &InstId| {
        matches!(body[user].op, Op::FCmp(Ogt | Oge | Olt | Ole | Ugt | Uge | Ult | Ule, _))
            && body.operands(user).contains(&new)
    };
    let found = next.chain([expected]).find(|&inst| users.get(inst).iter().any(is_test))?;
    (!is_among(informed, new)).then(|| ValueKind::of(module, body[found].ty))
}

fn of_call(module: &Module, body: &Body, call: InstId) -> Option<RmwOp> {
    let Intrinsic::Math(function) = module.intrinsic(body, call)? else { return None };
    Some(match function {
        Math::MaxNum => RmwOp::FMax,
        Math::MinNum => RmwOp::FMin,
        Math::Max(Sign::Signed) => RmwOp::Max,
        Math::Min(Sign::Signed) => RmwOp::Min,
        Math::Max(Sign::Unsigned) => RmwOp::UMax,
        Math::Min(Sign::Unsigned) => RmwOp::UMin,
        _ => return None,
    })
}

fn is_among(insts: &EntitySet<InstId>, value: Value) -> bool {
    matches!(value, Value::Inst(inst) if insts.contains(inst))
}

fn without_bitcast(body: &Body, value: Value) -> Value {
    match value {
        Value::Inst(inst) if matches!(body[inst].op, Op::Cast(CastOp::BitCast, _)) => {
            body.operands(inst)[0]
        }
        _ => value,
    }
}

/// The `alloca` that a pointer names.
fn variable(body: &Body, pointer: Value) -> Option<InstId> {
    let inst = pointer.as_inst()?;
    match (body[inst].op, body.operands(inst)) {
        (Op::Alloca(..), _) => Some(inst),
        (Op::Cast(..), &[Value::Inst(source)]) => {
            matches!(body[source].op, Op::Alloca(..)).then_some(source)
        }
        _ => None,
    }
}
