//! The intrinsics that look at other lanes, or at the lane's own number.

use smallvec::smallvec;

use super::arithmetic::reduction;
use super::calls::Call;
use super::emit::MALFORMED;
use super::{Emitted, Emitter, Operand};
use crate::ir::code::{Action, Slot};
use crate::ir::parts::Class;
use crate::ir::pure::Pure;
use ldscope_ir::{BinOp, FloatPredicate, IntPredicate, Intrinsic, TypeId};
use ldscope_sim::compute::integer::IntFn;
use ldscope_sim::exchange::{Exchange, Pattern};
use ldscope_sim::lanes::row;

/// The predicates of `llvm.amdgcn.fcmp` from 0.
const FLOAT_PREDICATES: [FloatPredicate; 16] = {
    use FloatPredicate::*;
    [False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une, True]
};

/// Those of `llvm.amdgcn.icmp` from 32.
const INT_PREDICATES: [IntPredicate; 10] = {
    use IntPredicate::*;
    [Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle]
};

impl Emitter<'_> {
    pub(super) fn cross_lane(&mut self, intrinsic: Intrinsic, call: &Call) -> Emitted {
        use Intrinsic::*;
        match (intrinsic, call.args) {
            (MbcntLo | MbcntHi, _) => {
                let ([mask, base], skipped) =
                    (self.scalars(call.args)?, if intrinsic == MbcntHi { 32 } else { 0 });
                let below = self.constant_row(row(|lane| ((1 << lane) - 1) >> skipped));
                let counted = self.binary(BinOp::And, 32, mask, below);
                let count = self.pure(Pure::Int(IntFn::CountOnes, 32), &[counted]);
                Ok(smallvec![self.binary(BinOp::Add, 32, count, base)])
            }
            (Ballot(_), _) => {
                let [condition] = self.scalars(call.args)?;
                self.ballot(condition, call.ty)
            }
            (InverseBallot, _) => {
                let ([mask], lanes) = (self.scalars(call.args)?, self.lane_numbers());
                let shifted = self.binary(BinOp::LShr, 64, mask, lanes);
                Ok(smallvec![self.truncate(shifted, 1)])
            }
            (LaneCompare, [first, _, predicate]) => {
                let (number, part) =
                    (self.immediate(predicate.value)? as usize, self.element(first.ty)?);
                let op = match part.class {
                    Class::Float(kind) => {
                        FLOAT_PREDICATES.get(number).map(|&it| Pure::FloatCompare(it, kind))
                    }
                    _ => INT_PREDICATES
                        .get(number.wrapping_sub(32))
                        .map(|&it| Pure::Compare(it, part.bits)),
                };
                let operands = self.scalars::<2>(call.args)?;
                let condition = self.pure(op.ok_or(MALFORMED)?, &operands);
                self.ballot(condition, call.ty)
            }
            (QuadVote, _) => {
                let [condition] = self.scalars(call.args)?;
                let votes = self.step(Action::Ballot, &[condition], 1)[0];
                let quad = self.constant_row(row(|lane| 15 << (lane & !3)));
                let (votes, none) = (self.binary(BinOp::And, 64, votes, quad), self.number(0));
                Ok(smallvec![self.pure(Pure::Compare(IntPredicate::Ne, 64), &[votes, none])])
            }
            (WaveReduce(combine), _) => {
                let op = reduction(combine, self.element(call.ty)?).ok_or(MALFORMED)?;
                let value = self.scalars::<1>(call.args)?;
                Ok(self.step(Action::Reduce(op), &value, 1))
            }
            (ReadFirstLane, &[value]) => self.exchange(Exchange::FirstLane, value, value, &[]),
            (ReadLane | WaveShuffle, &[value, lane]) => {
                self.exchange(Exchange::Lane, value, value, &[lane])
            }
            (WriteLane, &[value, lane, old]) => {
                let ([lane], lanes) = (self.scalars(&[lane])?, self.lane_numbers());
                let distance = self.binary(BinOp::Xor, 32, lane, lanes);
                let (value, old) = (self.value(value.value)?, self.value(old.value)?);
                Ok(self.choose(distance, 0, &value, &old))
            }
            (BackwardPermute, &[address, value]) => self.permute(Exchange::Pull, address, value),
            (ForwardPermute, &[address, value]) => self.permute(Exchange::Push, address, value),
            (BackwardPermuteAny, _) => {
                let [address, value] = self.scalars(call.args)?;
                let lane = self.with_number(BinOp::LShr, 32, address, 2);
                Ok(self.step(Action::Exchange(Exchange::Lane), &[value, value, lane], 1))
            }
            (Swizzle, &[value, control]) => {
                let pattern = Pattern::Swizzle(self.immediate(control.value)? as u32);
                self.by_pattern(call, pattern, [value, value], &[], [0, 1])
            }
            (MovDpp, &[value, ref controls @ ..]) => self.dpp(call, [value, value], controls),
            (UpdateDpp, &[old, value, ref controls @ ..]) => self.dpp(call, [value, old], controls),
            (MovDpp8, &[value, selectors]) => {
                let pattern = Pattern::Dpp8(self.immediate(selectors.value)? as u32);
                self.by_pattern(call, pattern, [value, value], &[], [0, 1])
            }
            (PermLane16 | PermLaneX16, &[old, value, ref controls @ .., fetches, bound]) => {
                let (crosses, flags) =
                    (intrinsic == PermLaneX16, self.immediates(&[fetches, bound])?);
                let pattern = match controls.len() {
                    2 => Pattern::Row { crosses },
                    1 => Pattern::VariableRow { crosses },
                    _ => return Err(MALFORMED),
                };
                self.by_pattern(call, pattern, [value, old], controls, flags)
            }
            (PermLane64, &[value]) => {
                self.by_pattern(call, Pattern::Xor(32), [value, value], &[], [1, 0])
            }
            // The upper half of the first changes places with the lower half of the second.
            (PermLaneSwap(distance), &[first, second, ref flags @ ..]) => {
                let (distance, flags) = (distance.into(), self.immediates(flags)?);
                let [upper, lower] = [distance, 0].map(|side| Pattern::Swap { distance, side });
                let mut slots = self.by_pattern(call, upper, [second, first], &[], flags)?;
                slots.extend(self.by_pattern(call, lower, [first, second], &[], flags)?);
                Ok(slots)
            }
            // Each lane keeps just its own bit of these masks, which says that it waits for the
            // `else`, or has left the loop.
            (IfOrElse, _) => {
                let [enters] = self.scalars(call.args)?;
                Ok(smallvec![enters, self.with_number(BinOp::Xor, 1, enters, 1)])
            }
            (Break, _) => {
                let [leaves, has_left] = self.scalars(call.args)?;
                Ok(smallvec![self.binary(BinOp::Or, 1, leaves, has_left)])
            }
            (Loop, [has_left]) => self.value(has_left.value),
            (Rejoin, _) => Ok(smallvec![]),
            _ => self.arithmetic(intrinsic, call),
        }
    }

    fn permute(&mut self, kind: Exchange, address: Operand, value: Operand) -> Emitted {
        let [mut address, value] = self.scalars(&[address, value])?;
        if self.image.launch.wave_size == 64 && self.image.kernel.gpu.dialect.permutes_within_halves
        {
            let own_half = self.constant_row(row(|lane| (lane as u64 & 32) * 4));
            address = self.truncate(address, 7);
            address = self.binary(BinOp::Or, 32, address, own_half);
        }
        Ok(self.step(Action::Exchange(kind), &[value, value, address], 1))
    }

    fn ballot(&mut self, condition: Slot, ty: TypeId) -> Emitted {
        let (mask, bits) = (self.step(Action::Ballot, &[condition], 1)[0], self.element(ty)?.bits);
        Ok(smallvec![self.truncate(mask, bits)])
    }

    fn dpp(&mut self, call: &Call, values: [Operand; 2], controls: &[Operand]) -> Emitted {
        let [control, rows, banks, bound] = self.immediates(controls)?;
        let pattern =
            Pattern::Dpp { control: control as u32, rows: rows as u32, banks: banks as u32 };
        self.by_pattern(call, pattern, values, &[], [0, bound])
    }

    fn by_pattern(
        &mut self,
        call: &Call,
        pattern: Pattern,
        [value, old]: [Operand; 2],
        controls: &[Operand],
        [fetches, bound]: [u64; 2],
    ) -> Emitted {
        if !pattern.is_supported() {
            return Err(call.unsupported());
        }
        let kind = Exchange::Pattern {
            pattern,
            fetches_inactive: fetches != 0,
            zero_if_missing: bound != 0,
        };
        self.exchange(kind, value, old, controls)
    }

    fn exchange(
        &mut self,
        kind: Exchange,
        value: Operand,
        old: Operand,
        controls: &[Operand],
    ) -> Emitted {
        let controls =
            controls.iter().map(|it| self.scalar(it.value)).collect::<Emitted<Vec<_>>>()?;
        let pairs = self.value(value.value)?.into_iter().zip(self.value(old.value)?);
        let each = |(value, old)| {
            self.step(Action::Exchange(kind), &[&[value, old], &controls[..]].concat(), 1)[0]
        };
        Ok(pairs.map(each).collect())
    }
}
