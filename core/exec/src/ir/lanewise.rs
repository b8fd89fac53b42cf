//! Takes a step whose lanes do not depend on each other, and passes its operands' marks on.

use super::code::Step;
use super::parts::Part;
use super::pure::Pure;
use super::wave::Wave;
use ldscope_ir::BinOp;
use ldscope_sim::Actor;
use ldscope_sim::compute::{mix, stand_in};
use ldscope_sim::lanes::LANES;
use ldscope_sim::lanes::{lanes_holding, mask_of};
use ldscope_sim::marks::{Marks, Register};

#[inline]
pub fn take_step(wave: &mut Wave, op: Pure, step: &Step) {
    let lanes = wave.frame.active;
    let (result, others) = wave.registers.split(step.results[0]);
    let mut operands = [others.get(step.operands[0]); 4];
    let mut marked = operands[0].marks.any();
    for (n, &slot) in step.operands.iter().enumerate().skip(1) {
        operands[n] = others.get(slot);
        marked |= operands[n].marks.any();
    }
    let marks = if marked & lanes == 0 { Marks::default() } else { marks_of(op, operands, lanes) };
    let [a, b, c, d] = operands;
    let rows = [&a.lanes, &b.lanes, &c.lanes, &d.lanes];
    if step.is_temporary || lanes == wave.lanes {
        op.compute_into(&mut result.lanes, rows);
        result.marks = marks;
    } else {
        result.assign(&Register { lanes: op.compute(rows), marks }, lanes);
    }
}

/// A stand-in for a result that ldscope does not compute. With no operands, as from a clock, each
/// wave gets another.
pub fn unknown(part: Part, salt: u64, operands: &[&Register], actor: Actor) -> Register {
    let mut mixed = [if operands.is_empty() { mix(salt, actor.wave.into()) } else { salt }; LANES];
    let mut marks = Marks { unknown: actor.lanes, ..Marks::default() };
    for operand in operands {
        mixed.iter_mut().zip(&operand.lanes).for_each(|(all, &value)| *all = mix(*all, value));
        marks = marks | operand.marks;
    }
    Register { lanes: mixed.map(|all| stand_in(all, part.scalar())), marks }
}

/// An operand's marks do not count in a lane where its value cannot.
fn marks_of(op: Pure, operands: [&Register; 4], lanes: u64) -> Marks {
    let [a, b, c, d] = operands.map(|it| it.marks.only(lanes));
    let settled_by = |number| {
        let holds = |it: &Register| lanes_holding(&it.lanes, number) & !it.marks.any();
        holds(operands[0]) | holds(operands[1])
    };
    let is_doubtful = (a | b).unknown | (a | b).unwritten != 0;
    match op {
        Pure::Select => {
            let chosen = mask_of(&operands[0].lanes);
            a | b.only(chosen) | c.only(!chosen)
        }
        Pure::Binary(BinOp::And | BinOp::Mul, _) if is_doubtful => (a | b).only(!settled_by(0)),
        Pure::Binary(BinOp::Or, 1) if is_doubtful => (a | b).only(!settled_by(1)),
        _ => a | b | c | d,
    }
}
