//! Whether a value is the same in all the lanes of a wave, as far as LLVM can tell.
//!
//! A value differs between lanes in three ways:
//!
//! ```text
//! %a = add i32 %lane, 1                   an operand differs
//! %b = phi i32 [ 0, %then ], [ 1, %else ] the lanes came by different ways
//! %c = add i32 %counter, 1                after a loop that lanes leave on different rounds
//! ```

mod branches;
mod lanes;

pub use lanes::Wave;

use cranelift_entity::EntitySet;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::users::Users;
use crate::ir::{Body, Function, GlobalId, InstId, Lanes, Module, Op, Value};
use branches::Branches;
use lanes::lanes;
use ldscope_base::limits::MAX_UNIFORMITY_STEPS;

/// How a value varies across the lanes of a wave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Spread {
    /// The same in all, and computed on the scalar unit.
    Uniform,
    /// The same in all to LLVM, which may still compute it in a vector register.
    Unknown,
    /// LLVM must assume that it differs.
    PerLane,
}

pub struct Uniformity<'a> {
    function: &'a Function,
    per_lane: EntitySet<InstId>,
    uniform: EntitySet<InstId>,
    /// `(user, value)`, where the value comes from a loop that lanes leave on different rounds.
    late_uses: FxHashSet<(InstId, InstId)>,
    /// False past [`MAX_UNIFORMITY_STEPS`], when some values that differ were not found.
    pub is_complete: bool,
}

impl<'a> Uniformity<'a> {
    pub fn of(module: &'a Module, id: GlobalId, body: &Body, users: &Users) -> Self {
        Self::in_wave(module, id, body, users, None)
    }

    /// With the wave's size, LLVM also sees which work-item ids a wave shares.
    pub fn in_wave(
        module: &'a Module,
        id: GlobalId,
        body: &Body,
        users: &Users,
        wave: Option<&Wave>,
    ) -> Self {
        let mut found = Self {
            function: module.globals[id].function().expect("a body belongs to a function"),
            per_lane: EntitySet::new(),
            uniform: EntitySet::new(),
            late_uses: FxHashSet::default(),
            is_complete: true,
        };
        let lanes_of = |inst| lanes(module, id, body, inst, wave);
        if !wave.is_some_and(Wave::has_one_lane) {
            found.find_differences(body, users, lanes_of);
        }
        for (inst, line) in body.iter() {
            let is_arithmetic =
                matches!(line.op, Op::Binary(..) | Op::Cast(..) | Op::ICmp(..) | Op::Select(_))
                    && module.types.int_bits(line.ty).is_some();
            let has_uniform_operands =
                || body.operands(inst).iter().all(|&value| found.spread(value) == Spread::Uniform);
            if lanes_of(inst) == Lanes::Same || is_arithmetic && has_uniform_operands() {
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

    /// Whether the lanes may see different values where `user` reads this operand.
    pub fn differs_at(&self, user: InstId, operand: Value) -> bool {
        self.spread(operand) == Spread::PerLane
            || matches!(operand, Value::Inst(inst) if self.late_uses.contains(&(user, inst)))
    }

    fn is_scalar_argument(&self, index: u32) -> bool {
        self.function.is_kernel() || self.function.params[index as usize].passing.in_register
    }

    fn find_differences(&mut self, body: &Body, users: &Users, lanes: impl Fn(InstId) -> Lanes) {
        let is_source = |&inst: &InstId| {
            lanes(inst) == Lanes::Own
                || body.operands(inst).iter().any(|&value| self.spread(value) == Spread::PerLane)
        };
        let mut pending: Vec<_> = body.order.iter().rev().copied().filter(is_source).collect();
        let mut branches = None;
        while let Some(inst) = pending.pop() {
            if lanes(inst) == Lanes::Same || !self.per_lane.insert(inst) {
                continue;
            }
            pending.extend(users.get(inst));
            if matches!(body[inst].op, Op::Br | Op::Switch | Op::IndirectBr) {
                let branches = branches.get_or_insert_with(|| Branches::new(body));
                self.is_complete &= branches.steps <= MAX_UNIFORMITY_STEPS;
                if self.is_complete {
                    let parted = branches.part_at(inst, users);
                    pending.extend(parted.phis);
                    pending.extend(parted.late_uses.iter().map(|&(user, _)| user));
                    self.late_uses.extend(parted.late_uses);
                }
            }
        }
    }
}
