//! Where `llc` combines the lanes of a wave before an atomic, so that one lane does it for all.

use super::facts::{Facts, Form, Operation, ValueKind};
use ldscope_ir::analysis::uniformity::Uniformity;
use ldscope_ir::{AddrSpace, Body, InstId, RmwOp, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reduction {
    /// The lanes have one value, so their number is all that is needed.
    ByCount,
    /// A loop visits each active lane.
    LaneByLane,
    /// The function's control flow is past the limit of the analysis.
    Undecided,
}

/// Whether the operation, type and memory allow it.
pub(crate) fn is_candidate(facts: &Facts) -> bool {
    use RmwOp::*;
    let is_in_reach = match facts.form {
        Form::BufferIntrinsic => !facts.is_float(),
        _ => matches!(facts.space, AddrSpace::GLOBAL | AddrSpace::LOCAL),
    };
    is_in_reach
        && matches!(facts.value, ValueKind::Int { .. } | ValueKind::F32 | ValueKind::F64)
        && matches!(
            facts.operation,
            Operation::Rmw(
                Add | Sub | And | Or | Xor | Max | Min | UMax | UMin | FAdd | FSub | FMax | FMin
            )
        )
}

/// For a candidate. All the lanes must have one address.
pub fn reduction(
    body: &Body,
    inst: InstId,
    facts: &Facts,
    uniformity: &Uniformity,
) -> Option<Reduction> {
    let (value, address) = match facts.form {
        Form::BufferIntrinsic => body.args(inst).split_first()?,
        _ => body.operands(inst).split_last()?,
    };
    let differs = |&operand: &Value| uniformity.differs_at(inst, operand);
    if address.iter().any(differs) || differs(value) && !matches!(facts.value.bits(), 32 | 64) {
        None
    } else if !uniformity.is_complete {
        Some(Reduction::Undecided)
    } else if differs(value) {
        Some(Reduction::LaneByLane)
    } else {
        Some(Reduction::ByCount)
    }
}

/// Whether the combined operand is computed even where each lane's is a constant.
pub(crate) fn scales_operand(facts: &Facts) -> bool {
    [RmwOp::Add, RmwOp::Sub, RmwOp::Xor].into_iter().any(|op| facts.is(op))
}
