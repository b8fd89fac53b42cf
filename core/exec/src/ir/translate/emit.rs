//! The emitter's basics: slots for values and constants, and steps on them.

use std::rc::Rc;

use cranelift_entity::EntityRef;
use smallvec::smallvec;

use super::{Emitted, Emitter, Operand};
use crate::ir::code::{Action, Slot, Slots, Step};
use crate::ir::image::Image;
use crate::ir::parts::{Part, parts_of};
use crate::ir::pure::Pure;
use ldscope_base::limits::{MAX_RUN_FUNCTION_PARTS, MAX_RUN_REGISTER_BYTES};
use ldscope_ir::{BinOp, ConstId, ConstKind, InstId, TypeId, Value};
use ldscope_sim::Reason;
use ldscope_sim::lanes::{Row, ones, row};
use ldscope_sim::marks::Register;

/// For operands that break a rule which LLVM's verifier has and ldscope's lacks.
pub const MALFORMED: Reason = Reason::Unsupported("an operation with these operands");

impl<'a> Emitter<'a> {
    pub(super) fn new(image: &'a Image) -> Self {
        Self {
            image,
            module: image.module,
            steps: Vec::new(),
            inst: InstId::new(0),
            salt: 0,
            registers: 0,
            size: 0,
            constants: Vec::new(),
            numbers: Default::default(),
            values: Default::default(),
            shapes: Default::default(),
        }
    }

    pub(super) fn shape(&mut self, ty: TypeId) -> Emitted<Rc<[Part]>> {
        if let Some(known) = self.shapes.get(&ty) {
            return Ok(known.clone());
        }
        let parts: Rc<[Part]> = parts_of(&self.module.types, ty)?.into();
        self.shapes.insert(ty, parts.clone());
        Ok(parts)
    }

    /// The one row of a scalar, or of each element of a vector.
    pub(super) fn element(&mut self, ty: TypeId) -> Emitted<Part> {
        match *self.shape(self.module.types.scalar(ty))? {
            [part] => Ok(part),
            _ => Err(Reason::Unsupported("this operation on over 64 bits")),
        }
    }

    pub(super) fn spend(&mut self, parts: usize) -> Emitted<()> {
        self.size += parts;
        let fits = self.size + self.registers as usize <= MAX_RUN_FUNCTION_PARTS
            && size_of_val(&self.constants[..]) <= MAX_RUN_REGISTER_BYTES;
        if fits { Ok(()) } else { Err(Reason::FunctionSizeLimit) }
    }

    pub(super) fn define(&mut self, value: Value, slots: Slots) -> Emitted<()> {
        self.spend(slots.len())?;
        self.values.insert(value, slots);
        Ok(())
    }

    pub(super) fn fresh(&mut self) -> Slot {
        self.registers += 1;
        Slot::Own(self.registers - 1)
    }

    pub(super) fn fresh_for(&mut self, ty: TypeId) -> Emitted {
        Ok((0..self.shape(ty)?.len()).map(|_| self.fresh()).collect())
    }

    pub(super) fn number(&mut self, number: u64) -> Slot {
        *self.numbers.entry(number).or_insert_with(|| {
            self.constants.push(Register::known([number; _]));
            Slot::Constant(self.constants.len() as u32 - 1)
        })
    }

    pub(super) fn constant_row(&mut self, lanes: Row) -> Slot {
        if lanes.iter().all(|&lane| lane == lanes[0]) {
            return self.number(lanes[0]);
        }
        self.constants.push(Register::known(lanes));
        Slot::Constant(self.constants.len() as u32 - 1)
    }

    pub(super) fn lane_numbers(&mut self) -> Slot {
        self.constant_row(row(|lane| lane as u64))
    }

    fn row_in(&self, slot: Slot) -> Option<&Row> {
        match slot {
            Slot::Constant(index) => Some(&self.constants[index as usize].lanes),
            Slot::Own(_) => None,
        }
    }

    /// The number that a slot always holds in all lanes.
    pub(super) fn number_in(&self, slot: Slot) -> Option<u64> {
        let number = self.row_in(slot)?[0];
        (self.numbers.get(&number) == Some(&slot)).then_some(number)
    }

    pub(super) fn value(&mut self, value: Value) -> Emitted {
        match (self.values.get(&value), value) {
            (Some(slots), _) => Ok(slots.clone()),
            (None, Value::Const(constant)) => {
                let slots = self.constant(constant)?;
                self.define(value, slots.clone()).map(|()| slots)
            }
            _ => Err(Reason::Unsupported("a use of this value")),
        }
    }

    pub(super) fn scalar(&mut self, value: Value) -> Emitted<Slot> {
        match self.value(value)?[..] {
            [slot] => Ok(slot),
            _ => Err(MALFORMED),
        }
    }

    pub(super) fn immediate(&mut self, value: Value) -> Emitted<u64> {
        let slot = self.scalar(value)?;
        self.number_in(slot).ok_or(MALFORMED)
    }

    /// `undef` and `poison` may be anything, and are zero.
    fn constant(&mut self, id: ConstId) -> Emitted {
        let (module, ty) = (self.module, self.module.consts[id].ty);
        let parts = self.shape(ty)?;
        let mut numbers = |number: &dyn Fn(usize) -> u64| {
            Ok(parts
                .iter()
                .enumerate()
                .map(|(n, part)| self.number(number(n) & ones(part.bits)))
                .collect())
        };
        match &module.consts[id].kind {
            ConstKind::Zero | ConstKind::Undef | ConstKind::Poison => numbers(&|_| 0),
            ConstKind::Int(value) => numbers(&|n| (value >> (64 * n).min(127)) as u64),
            ConstKind::Float { bits, .. } => numbers(&|n| (bits >> (64 * n)) as u64),
            ConstKind::WideInt { words, .. } => numbers(&|n| words.get(n).copied().unwrap_or(0)),
            ConstKind::Bytes { bytes, .. } => numbers(&|n| bytes.get(n).map_or(0, |&it| it.into())),
            &ConstKind::Global(global) => match self.image.address(global) {
                Some(address) if parts.len() == 1 => Ok(smallvec![self.number(address)]),
                _ => Err(Reason::Unsupported("the address of this global")),
            },
            ConstKind::Aggregate(members) => {
                let members = members.iter().map(|&member| self.value(member.into()));
                Ok(members.collect::<Emitted<Vec<_>>>()?.into_iter().flatten().collect())
            }
            &ConstKind::Splat(element) => {
                Ok(self.value(element.into())?.into_iter().cycle().take(parts.len()).collect())
            }
            ConstKind::Expr { op, operands, .. } => {
                let operand =
                    |&id: &ConstId| Operand { value: id.into(), ty: module.consts[id].ty };
                self.operation(*op, &operands.iter().map(operand).collect::<Vec<_>>(), ty)
            }
            ConstKind::Opaque(_) => Err(Reason::Unsupported("this constant")),
        }
    }

    pub(super) fn step(&mut self, action: Action, operands: &[Slot], results: usize) -> Slots {
        let results: Slots = (0..results).map(|_| self.fresh()).collect();
        let (inst, operands) = (self.inst, operands.into());
        self.steps.push(Step {
            action,
            inst,
            operands,
            results: results.clone(),
            is_temporary: false,
        });
        results
    }

    pub(super) fn unknown(&mut self, ty: TypeId, operands: &[Slot]) -> Emitted {
        let (salt, mut slots) = (self.salt, Slots::new());
        // Neighbours of one type share a stand-in.
        for alike in
            self.shape(ty)?.chunk_by(|one, next| (one.class, one.bits) == (next.class, next.bits))
        {
            let slot = self.step(Action::Unknown { part: alike[0], salt }, operands, 1)[0];
            slots.extend(alike.iter().map(|_| slot));
        }
        Ok(slots)
    }

    /// There are one to four operands.
    pub(super) fn pure(&mut self, op: Pure, operands: &[Slot]) -> Slot {
        let rows: Option<Vec<&Row>> = operands.iter().map(|&slot| self.row_in(slot)).collect();
        match rows {
            Some(rows) => {
                self.constant_row(op.compute(std::array::from_fn(|n| rows[n % rows.len()])))
            }
            None => self.step(Action::Pure(op), operands, 1)[0],
        }
    }

    pub(super) fn binary(&mut self, op: BinOp, bits: u32, a: Slot, b: Slot) -> Slot {
        let mask = ones(bits);
        match (op, self.number_in(b)) {
            (BinOp::Add | BinOp::Or | BinOp::Shl | BinOp::LShr, Some(0)) => a,
            (BinOp::Shl, Some(by @ ..64)) => {
                self.pure(Pure::Field { right: 0, left: by as u32, mask }, &[a])
            }
            (BinOp::LShr, Some(by @ ..64)) => {
                self.pure(Pure::Field { right: by as u32, left: 0, mask }, &[a])
            }
            _ => self.pure(Pure::Binary(op, bits), &[a, b]),
        }
    }

    pub(super) fn with_number(&mut self, op: BinOp, bits: u32, a: Slot, number: u64) -> Slot {
        let b = self.number(number);
        self.binary(op, bits, a, b)
    }

    pub(super) fn truncate(&mut self, slot: Slot, bits: u32) -> Slot {
        self.pure(Pure::Field { right: 0, left: 0, mask: ones(bits) }, &[slot])
    }

    /// Reads the bits of `slots`, shaped as `from`, in another shape, from the bit `start` on.
    /// Bits outside them are zero.
    pub(super) fn repack(
        &mut self,
        slots: &[Slot],
        from: &[Part],
        to: &[Part],
        mut start: i64,
    ) -> Slots {
        let (mut results, mut first, mut first_at) = (Slots::new(), 0, 0);
        for part in to {
            while first < from.len() && first_at + i64::from(from[first].bits) <= start {
                (first, first_at) = (first + 1, first_at + i64::from(from[first].bits));
            }
            let (end, mut at, mut result) = (start + i64::from(part.bits), first_at, None);
            for (&slot, source) in slots.iter().zip(from).skip(first) {
                if at >= end {
                    break;
                }
                let (right, left) = ((start - at).max(0) as u32, (at - start).max(0) as u32);
                let piece = match at == start && source.bits <= part.bits {
                    true => slot,
                    false => self.pure(Pure::Field { right, left, mask: ones(part.bits) }, &[slot]),
                };
                result = Some(result.map_or(piece, |low| self.binary(BinOp::Or, 64, low, piece)));
                at += i64::from(source.bits);
            }
            results.push(result.unwrap_or_else(|| self.number(0)));
            start = end;
        }
        results
    }
}
