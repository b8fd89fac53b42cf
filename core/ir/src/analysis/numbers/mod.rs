//! What is plain about a number from the few instructions that compute it, and so where a branch on
//! it goes. Each rule here is one that LLVM has too: a branch that it keeps must not be dropped.

mod bits;
mod exact;
mod floats;
mod ranges;
mod tables;

pub use exact::{Number, evaluate};
pub use tables::TablePlace;

use crate::ir::{BlockId, Body, InstId, Module, Op, TypeId, Value};

/// How many instructions one value is folded through.
const MAX_FOLDED: u32 = 64;

/// Reads the numbers of one body.
#[derive(Clone, Copy)]
pub struct Numbers<'a> {
    pub module: &'a Module,
    pub body: &'a Body,
}

impl Numbers<'_> {
    pub fn constant(self, value: Value) -> Option<Number> {
        Number::of(self.module, value.as_const()?)
    }

    /// The one number that an instruction with these operands can give, if they stay as they are.
    pub fn result(self, op: Op, ty: TypeId, operands: &[Value]) -> Option<Number> {
        self.given(op, ty, operands, |operand| self.constant(operand))
    }

    /// The one number that a value is, once the instructions behind it are folded too.
    pub fn value(self, value: Value) -> Option<Number> {
        self.folded(value, &mut { MAX_FOLDED })
    }

    fn folded(self, value: Value, fuel: &mut u32) -> Option<Number> {
        let Value::Inst(inst) = value else { return self.constant(value) };
        *fuel = fuel.checked_sub(1)?;
        let (line, operands) = (&self.body[inst], self.body.operands(inst));
        self.given(line.op, line.ty, operands, |operand| self.folded(operand, fuel))
    }

    fn given(
        self,
        op: Op,
        ty: TypeId,
        operands: &[Value],
        number: impl FnMut(Value) -> Option<Number>,
    ) -> Option<Number> {
        let Self { module, body } = self;
        if let (Op::Load(access), &[pointer]) = (op, operands) {
            let place = TablePlace::of(module, body, pointer, number).filter(|_| !access.volatile);
            return place?.number(module, ty);
        }
        evaluate(module, (op, ty), operands, number).or_else(|| {
            let (Op::ICmp(predicate, _), &[left, right]) = (op, operands) else { return None };
            let holds = self
                .compare_ranges(predicate, left, right)
                .or_else(|| self.compare_bits(predicate, left, right))?;
            Number::new(module, ty, holds.into())
        })
    }

    /// That of an integer that is no vector.
    fn width(self, ty: TypeId) -> Option<u32> {
        let types = &self.module.types;
        types.int_bits(ty).filter(|&bits| bits <= 128 && types.vector_len(ty).is_none())
    }

    /// Where one of this body's `br` or `switch` instructions goes if its condition is this number.
    pub fn branch_taken(self, terminator: InstId, number: Number) -> Option<BlockId> {
        let operands = self.body.operands(terminator);
        let target = match self.body[terminator].op {
            Op::Br => operands[if number.bits == 0 { 2 } else { 1 }],
            Op::Switch => {
                let is_taken = |case: &&[Value]| self.constant(case[0]) == Some(number);
                operands[2..].chunks(2).find(is_taken).map_or(operands[1], |case| case[1])
            }
            _ => return None,
        };
        match target {
            Value::Block(block) => Some(block),
            _ => None,
        }
    }
}
