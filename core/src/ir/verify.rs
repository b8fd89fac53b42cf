//! The rules of control flow that passes rely on. The parser has checked names and types.

use cranelift_entity::EntityRef;

use super::{Body, InstId, Op, Value};
use crate::error::{ErrorKind, InputError, InputResult};

pub fn verify_body(body: &Body) -> InputResult<()> {
    let invalid = |id: InstId, message| {
        Err(InputError::new(
            ErrorKind::Invalid,
            body[id].origin.span(),
            message,
        ))
    };
    let mut edges: Vec<(InstId, InstId)> = Vec::new();
    let mut phis: Vec<(InstId, InstId)> = Vec::new();
    for (block, insts) in body.blocks() {
        let leading = insts
            .iter()
            .take_while(|&&id| matches!(body[id].op, Op::Phi(_)))
            .count();
        if let Some(&late) = insts[leading..]
            .iter()
            .find(|&&id| matches!(body[id].op, Op::Phi(_)))
        {
            return invalid(
                late,
                "a `phi` must come before the other instructions of its block",
            );
        }
        phis.extend(insts[..leading].iter().map(|&phi| (block.0, phi)));
        let terminator = *insts
            .last()
            .expect("the parser ends each block with a terminator");
        for target in body.successors(terminator) {
            if target.0.index() == 0 {
                return invalid(terminator, "nothing may branch to a function's first block");
            }
            edges.push((target.0, terminator));
        }
    }
    if phis.is_empty() {
        return Ok(());
    }
    edges.sort_unstable();
    let mut listed = Vec::new();
    for (block, phi) in phis {
        let actual = &edges[edges.partition_point(|edge| edge.0 < block)
            ..edges.partition_point(|edge| edge.0 <= block)];
        listed.clear();
        listed.extend(
            body.operands(phi)
                .iter()
                .filter_map(|operand| match *operand {
                    Value::Edge(terminator) => Some((block, terminator)),
                    _ => None,
                }),
        );
        listed.sort_unstable();
        if listed != actual {
            return invalid(
                phi,
                "this `phi` needs exactly one entry for each branch to its block",
            );
        }
    }
    Ok(())
}
