//! The constants that a kernel compares its arguments with.

use rustc_hash::FxHashSet;

use crate::search::Compared;
use ldscope_ir::{BinOp, Body, GlobalId, Module, Op, Value};
use ldscope_llc::pipeline::Lowered;

/// How many values are followed back from one comparison.
const MOST_VALUES: usize = 24;

/// Arguments are followed within the kernel itself. Without optimization they pass through memory,
/// and into other functions, so there each constant may be for any.
pub fn constants(lowered: Lowered, kernel: GlobalId) -> Vec<Compared> {
    let (module, mut found) = (lowered.before, Vec::new());
    for function in lowered.reach.calls.closure([kernel]) {
        let Some(body) = module.globals[function].body() else { continue };
        for &inst in &body.order {
            let (Op::ICmp(..) | Op::Switch, [subject, others @ ..]) =
                (body[inst].op, body.operands(inst))
            else {
                continue;
            };
            let values = others.iter().filter_map(|&it| number(module, it));
            if function == kernel && module.is_optimized(kernel) {
                values.for_each(|value| solve(module, body, *subject, value, &mut found));
            } else {
                found.extend(values.map(|value| Compared { argument: None, value }));
            }
        }
    }
    found
}

fn number(module: &Module, value: Value) -> Option<u64> {
    module.consts.int(value.as_const()?).map(|it| it as u64)
}

/// Works back to the arguments with which `subject` would be `value`: for `n + 3 == 10`, 7, and for
/// `n & 4 == 0`, both 0 and 4.
fn solve(module: &Module, body: &Body, subject: Value, value: u64, found: &mut Vec<Compared>) {
    let (mut pending, mut seen) = (vec![(subject, value)], FxHashSet::default());
    while let Some((subject, value)) = pending.pop().filter(|_| seen.len() < MOST_VALUES) {
        if let Value::Arg(index) = subject {
            found.push(Compared { argument: Some(index), value });
        }
        let Some(inst) = subject.as_inst().filter(|&it| seen.insert((it, value))) else { continue };
        let operands = body.operands(inst);
        match (body[inst].op, operands.get(1).and_then(|&it| number(module, it))) {
            (Op::Binary(op, _), Some(by)) => pending.extend(
                match op {
                    BinOp::Add => vec![value.wrapping_sub(by)],
                    BinOp::Sub => vec![value.wrapping_add(by)],
                    BinOp::Xor => vec![value ^ by],
                    BinOp::And => vec![value, by & by.wrapping_neg()],
                    BinOp::LShr | BinOp::AShr => vec![value.wrapping_shl(by as u32)],
                    BinOp::UDiv | BinOp::SDiv => vec![value.wrapping_mul(by)],
                    _ => vec![value],
                }
                .into_iter()
                .map(|value| (operands[0], value)),
            ),
            (Op::Binary(..) | Op::Cast(..) | Op::Freeze | Op::Select(_), _) => {
                pending.extend(operands.iter().map(|&operand| (operand, value)));
            }
            _ => {}
        }
    }
}
