//! Whether a value is the same in all the lanes of a wave.

use cranelift_entity::EntitySet;

use super::users::Users;
use crate::ir::{AddrSpace, Body, Function, GlobalId, InstId, Lanes, Module, Op, Value};

/// How a value varies across the lanes of a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spread {
    /// The same in all, and computed on the scalar unit.
    Uniform,
    Unknown,
    /// LLVM must assume that it differs.
    PerLane,
}

pub struct Uniformity<'a> {
    function: &'a Function,
    per_lane: EntitySet<InstId>,
    uniform: EntitySet<InstId>,
}

impl<'a> Uniformity<'a> {
    pub fn of(module: &'a Module, id: GlobalId, body: &Body, users: &Users) -> Self {
        let function = module.globals[id].function().expect("a body belongs to a function");
        let mut found = Self { function, per_lane: EntitySet::new(), uniform: EntitySet::new() };
        let is_same =
            |inst| module.intrinsic(body, inst).is_some_and(|it| it.lanes() == Lanes::Same);

        let takes_lanes_argument =
            |inst| body.operands(inst).iter().any(|&value| found.spread(value) == Spread::PerLane);
        let sources = body.order.iter().copied();
        let sources = sources.filter(|&inst| {
            starts_divergence(module, id, body, inst) || takes_lanes_argument(inst)
        });
        found.per_lane = users.spread(sources, |user| (!is_same(user)).then_some(user));

        for (inst, line) in body.iter() {
            let is_arithmetic =
                matches!(line.op, Op::Binary(..) | Op::Cast(..) | Op::ICmp(..) | Op::Select(_))
                    && module.types.int_bits(line.ty).is_some();
            let has_uniform_operands =
                || body.operands(inst).iter().all(|&value| found.spread(value) == Spread::Uniform);
            if is_same(inst) || is_arithmetic && has_uniform_operands() {
                found.uniform.insert(inst);
            }
        }
        found
    }

    pub fn spread(&self, value: Value) -> Spread {
        match value {
            Value::Inst(inst) if self.per_lane.contains(inst) => Spread::PerLane,
            Value::Inst(inst) if !self.uniform.contains(inst) => Spread::Unknown,
            Value::Arg(index) if !self.is_scalar_argument(index) => Spread::PerLane,
            _ => Spread::Uniform,
        }
    }

    fn is_scalar_argument(&self, index: u32) -> bool {
        self.function.is_kernel() || self.function.params[index as usize].passing.in_register
    }
}

fn starts_divergence(module: &Module, function: GlobalId, body: &Body, inst: InstId) -> bool {
    match body[inst].op {
        Op::AtomicRmw(..) | Op::CmpXchg { .. } => true,
        Op::Load(_) => matches!(
            module.types.address_space(module.type_of(function, body.operands(inst)[0])),
            Some(AddrSpace::FLAT | AddrSpace::PRIVATE)
        ),
        Op::Call(_) => module.intrinsic(body, inst).is_none_or(|it| it.lanes() == Lanes::Own),
        _ => false,
    }
}
