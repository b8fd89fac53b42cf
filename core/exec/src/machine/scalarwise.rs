//! Carries out scalar arithmetic.

use super::meaning::scalar::{Condition, Flow, Function};
use super::operand::{Operand, Place, Type, scalar};
use super::registers::{Registers, Scalar};
use ldscope_sim::lanes::{ones, signed};
use ldscope_sim::marks::Marks;

#[derive(Clone)]
pub struct Scalarwise {
    pub function: Function,
    pub condition: Condition,
    pub flow: Flow,
    pub sources: [Operand; 2],
    pub result: Operand,
    /// For a comparison.
    pub relation: Option<u32>,
    /// Where the second source, which is EXEC, is saved.
    pub saved: Option<Operand>,
    /// Where the result goes too.
    pub copy: Option<Operand>,
    /// Whether it is the `or` that lets lanes come back after a branch.
    pub rejoins: bool,
}

impl Registers {
    pub fn scalarwise(&mut self, operation: &Scalarwise) {
        let [a, b] = [self.scalar(&operation.sources[0]), self.scalar(&operation.sources[1])];
        let (scc, bits) = (self.scc(), operation.sources[0].ty.bits());
        let third = operation.relation.map_or(scc.value, u64::from);
        let apply = |a, b| (operation.function)(a, b, third, bits);
        let whole = apply(a.value, b.value);
        let (value, width) = (whole & ones(operation.result.ty.bits()), operation.result.ty.bits());
        let mut result = match operation.flow {
            _ if (a.marks | b.marks | scc.marks).any() == 0 => Scalar::known(value),
            Flow::Mixed => Scalar::resting_on(value, a.marks | b.marks),
            Flow::MixedWithCarry => Scalar::resting_on(value, a.marks | b.marks | scc.marks),
            Flow::Select => {
                let chosen = if scc.value == 0 { b } else { a };
                Scalar { value, marks: chosen.marks | Scalar::resting_on(0, scc.marks).marks }
            }
            // A bit counts where the result would change with it.
            Flow::Bitwise => {
                let of_a = a.marks.only((whole ^ apply(!a.value, b.value)) | b.marks.any());
                let of_b = b.marks.only((whole ^ apply(a.value, !b.value)) | a.marks.any());
                Scalar { value, marks: of_a | of_b }
            }
        };
        result.marks = result.marks.only(ones(width));
        // Whatever chose the lanes before, these are the ones that were there before that.
        if operation.rejoins && operation.result.place == Place::Scalar(scalar::EXEC) {
            result.marks = Marks { made_up: 0, ..result.marks };
        }
        let condition = match (operation.condition, operation.result.ty) {
            (Condition::Kept, _) => None,
            (Condition::NonZero, _) => Some(result.is_nonzero()),
            (Condition::Overflow, ty) => {
                let fitting =
                    if let Type::Signed(_) = ty { signed(value, width) as u64 } else { value };
                Some(Scalar::resting_on((fitting != whole).into(), result.marks))
            }
            (Condition::Other(function), _) => {
                Some(Scalar::resting_on(function(a.value, b.value, 0, bits), result.marks))
            }
        };
        condition.into_iter().for_each(|it| self.put_scalar(scalar::SCC, it));
        operation.saved.iter().for_each(|it| self.set_scalar(it, b));
        operation.copy.iter().for_each(|it| self.set_scalar(it, result));
        self.set_scalar(&operation.result, result);
    }
}
