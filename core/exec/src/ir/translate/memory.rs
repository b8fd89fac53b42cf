//! Loads, stores, atomics, `alloca` and the memory intrinsics.

use std::rc::Rc;

use smallvec::smallvec;

use super::emit::MALFORMED;
use super::{Emitted, Emitter, Operand};
use crate::ir::code::{Access, Action, Mode, Slot, Slots};
use crate::ir::parts::{Part, words};
use crate::ir::pure::Pure;
use ldscope_ir::scope::Level;
use ldscope_ir::{AddrSpace, BinOp, IntPredicate, Op, Ordering, RmwOp, ScopeId, TypeId};
use ldscope_sim::pointer::into_variable;
use ldscope_sim::{Atomicity, Reason};

/// Where an access goes.
#[derive(Clone, Copy)]
pub struct Accessed {
    pub space: AddrSpace,
    pub address: Slot,
    /// The bytes that are in range, for a buffer or under a mask.
    pub room: Option<Slot>,
    pub mode: Mode,
}

impl Accessed {
    pub fn plain(space: AddrSpace, address: Slot) -> Self {
        Self { space, address, room: None, mode: Mode::Plain }
    }

    pub fn atomic(self) -> Self {
        Self { mode: Mode::Atomic(Atomicity::RELAXED), ..self }
    }

    fn access(&self, parts: Rc<[Part]>) -> Access {
        let bytes = parts.last().map_or(0, |last| last.offset + last.bytes() as u32);
        Access { space: self.space, parts, bytes, mode: self.mode, is_bounded: self.room.is_some() }
    }

    fn operands(&self, values: &[Slot]) -> Slots {
        [self.address].into_iter().chain(self.room).chain(values.iter().copied()).collect()
    }
}

impl Emitter<'_> {
    pub(super) fn target(&mut self, pointer: Operand) -> Emitted<Accessed> {
        let slots = self.value(pointer.value)?;
        self.target_at(self.module.types.address_space(pointer.ty).ok_or(MALFORMED)?, &slots)
    }

    fn target_at(&mut self, space: AddrSpace, pointer: &[Slot]) -> Emitted<Accessed> {
        match (space, pointer) {
            (AddrSpace::BUFFER, &[low, high, offset]) => Ok(self.in_buffer([low, high], offset)),
            (AddrSpace(0 | 1 | 3 | 4 | 5), &[address]) => Ok(Accessed::plain(space, address)),
            _ => Err(Reason::Unsupported("an access to this address space")),
        }
    }

    pub(super) fn memory_instruction(
        &mut self,
        op: Op,
        operands: &[Operand],
        ty: TypeId,
        counts_as_atomic: bool,
    ) -> Emitted {
        let (access, pointer) = op.access().ok_or(MALFORMED)?;
        let mut target = self.target(operands[pointer])?;
        target.mode = match access.ordering {
            Some(ordering) => Mode::Atomic(self.atomicity(op, ordering, access.scope)),
            None if counts_as_atomic => Mode::Atomic(Atomicity::RELAXED),
            None if access.volatile => Mode::Volatile,
            None => Mode::Plain,
        };
        match op {
            Op::Load(_) => self.load(&target, ty),
            Op::Store(_) => self.store(&target, operands[0]),
            Op::AtomicRmw(op, _) => self.update(&target, Some(op), &operands[1..]),
            _ => {
                let (mut old, expected) =
                    (self.update(&target, None, &operands[1..])?, self.value(operands[1].value)?);
                let mut succeeded = self.number(1);
                for (n, part) in self.shape(operands[1].ty)?.iter().enumerate() {
                    let pair = [old[n], expected[n]].map(|slot| self.truncate(slot, part.bits));
                    let is_equal = self.pure(Pure::Compare(IntPredicate::Eq, part.bits), &pair);
                    succeeded = self.binary(BinOp::And, 1, succeeded, is_equal);
                }
                old.push(succeeded);
                Ok(old)
            }
        }
    }

    fn atomicity(&self, op: Op, ordering: Ordering, scope: ScopeId) -> Atomicity {
        use Ordering::{AcqRel, Acquire, Release, SeqCst};
        let stays_in_wave =
            self.module.sync_scope(scope).is_some_and(|it| it.level <= Level::Wavefront);
        if stays_in_wave || ordering == Ordering::Unordered {
            return Atomicity::Unordered;
        }
        let acquires_on_failure = matches!(op, Op::CmpXchg { failure: Acquire | SeqCst, .. });
        Atomicity::Atomic {
            acquires: acquires_on_failure || matches!(ordering, Acquire | AcqRel | SeqCst),
            releases: matches!(ordering, Release | AcqRel | SeqCst),
        }
    }

    /// A vector of elements that are not whole bytes lies in memory as one integer.
    fn packed(&mut self, ty: TypeId) -> Emitted<Option<Rc<[Part]>>> {
        let (types, parts) = (&self.module.types, self.shape(ty)?);
        if types.vector_len(ty).is_some() && parts.iter().any(|part| part.bits % 8 != 0) {
            return Ok(Some(words(types.sized(ty).bits as u32).collect()));
        }
        match parts.windows(2).all(|pair| pair[0].offset + pair[0].bytes() as u32 <= pair[1].offset)
        {
            true => Ok(None),
            false => Err(Reason::Unsupported("an access to a vector of bits within an aggregate")),
        }
    }

    pub(super) fn load(&mut self, target: &Accessed, ty: TypeId) -> Emitted {
        let parts = self.shape(ty)?;
        Ok(match self.packed(ty)? {
            Some(packed) => {
                let slots = self.load_parts(target, packed.clone());
                self.repack(&slots, &packed, &parts, 0)
            }
            None => self.load_parts(target, parts),
        })
    }

    pub(super) fn load_parts(&mut self, target: &Accessed, parts: Rc<[Part]>) -> Slots {
        match parts.len() {
            0 => Slots::new(),
            count => self.step(Action::Load(target.access(parts)), &target.operands(&[]), count),
        }
    }

    pub(super) fn store(&mut self, target: &Accessed, value: Operand) -> Emitted {
        let (slots, parts) = (self.value(value.value)?, self.shape(value.ty)?);
        Ok(match self.packed(value.ty)? {
            Some(packed) => {
                let slots = self.repack(&slots, &parts, &packed, 0);
                self.store_parts(target, packed, &slots)
            }
            None => self.store_parts(target, parts, &slots),
        })
    }

    pub(super) fn store_parts(
        &mut self,
        target: &Accessed,
        parts: Rc<[Part]>,
        slots: &[Slot],
    ) -> Slots {
        match parts.len() {
            0 => Slots::new(),
            _ => self.step(Action::Store(target.access(parts)), &target.operands(slots), 0),
        }
    }

    /// An `atomicrmw`, or with no `op` a `cmpxchg`. It gives the old value.
    pub(super) fn update(
        &mut self,
        target: &Accessed,
        op: Option<RmwOp>,
        values: &[Operand],
    ) -> Emitted {
        let (first, slots) = (values.first().ok_or(MALFORMED)?, self.all_slots(values)?);
        let parts = self.shape(first.ty)?;
        if parts.is_empty() || slots.len() != parts.len() * if op.is_some() { 1 } else { 2 } {
            return Err(MALFORMED);
        }
        if parts.len() > 1
            && op.is_some_and(|op| op != RmwOp::Xchg)
            && self.element(first.ty).is_err()
        {
            return Err(Reason::Unsupported("atomic arithmetic on over 64 bits"));
        }
        Ok(self.update_parts(target, op, parts, &slots))
    }

    pub(super) fn update_parts(
        &mut self,
        target: &Accessed,
        op: Option<RmwOp>,
        parts: Rc<[Part]>,
        slots: &[Slot],
    ) -> Slots {
        let count = parts.len();
        self.step(Action::Update(target.access(parts), op), &target.operands(slots), count)
    }

    pub(super) fn alloca(
        &mut self,
        element: TypeId,
        align: u64,
        count: Slot,
        ty: TypeId,
    ) -> Emitted {
        let size = self.module.types.layout(element).map_err(|_| MALFORMED)?.size;
        let address = self.step(Action::Alloca { size, align }, &[count], 1);
        match self.module.types.address_space(ty) {
            Some(AddrSpace::PRIVATE) => Ok(address),
            Some(AddrSpace::FLAT) => {
                Ok(smallvec![self.pure(Pure::ToFlat(AddrSpace::PRIVATE), &address)])
            }
            _ => Err(Reason::Unsupported("an `alloca` in this address space")),
        }
    }

    /// The work-item's copy of the private array at this position in the frame. `llc` lets z run
    /// fastest here, unlike the order in which work-items form waves.
    pub(super) fn own_row(&mut self, position: usize) -> Slot {
        let launch = self.image.launch;
        let array = &launch.frame.variables[position];
        let mut pointer = self.number(into_variable(array.range.address, position));
        let mut scale = array.strides.iter().flatten().next().map_or(0, |&row| u64::from(row));
        for axis in (0..3).rev() {
            let id = self.step(Action::WorkItemId(axis), &[], 1)[0];
            pointer = self.pure(Pure::Offset { scale, index_bits: 32, bits: 32 }, &[pointer, id]);
            scale *= u64::from(launch.shape[axis]);
        }
        pointer
    }

    /// What a function does with a `byval` parameter.
    pub(super) fn private_copy(
        &mut self,
        pointer: &[Slot],
        ty: TypeId,
        pointee: TypeId,
    ) -> Emitted {
        let layout = self.module.types.layout(pointee).map_err(|_| MALFORMED)?;
        let space = self.module.types.address_space(ty).ok_or(MALFORMED)?;
        let [one, length] = [1, layout.size].map(|number| self.number(number));
        let (copy, from) = (
            self.alloca(pointee, layout.preferred.bytes().max(16), one, ty)?,
            self.target_at(space, pointer)?,
        );
        self.step(Action::Copy { to: space, from: space }, &[copy[0], from.address, length], 0);
        Ok(copy)
    }

    /// `memcpy` and `memmove`, or `memset` if `source` is no pointer.
    pub(super) fn copy_or_fill(
        &mut self,
        to: Operand,
        source: Operand,
        length: Operand,
    ) -> Emitted {
        let (to, length) = (self.target(to)?, self.scalar(length.value)?);
        let from =
            self.module.types.address_space(source.ty).map(|_| self.target(source)).transpose()?;
        let (action, source) = match from {
            _ if to.room.or(from.and_then(|from| from.room)).is_some() => {
                return Err(Reason::Unsupported("a copy through a buffer's pointer"));
            }
            Some(from) => (Action::Copy { to: to.space, from: from.space }, from.address),
            None => (Action::Fill(to.space), self.scalar(source.value)?),
        };
        Ok(self.step(action, &[to.address, source, length], 0))
    }

    /// Where each element of `llvm.masked.load`, `store`, `gather` or `scatter` lies.
    fn masked_targets(
        &mut self,
        pointer: Operand,
        mask: Operand,
        element: Part,
    ) -> Emitted<Vec<Accessed>> {
        let (pointers, mask) = (self.value(pointer.value)?, self.value(mask.value)?);
        let space = self.module.types.address_space(pointer.ty).ok_or(MALFORMED)?;
        let (bits, is_vector) =
            (self.element(pointer.ty)?.bits, self.module.types.vector_len(pointer.ty).is_some());
        let target = |(n, &is_on): (usize, &Slot)| {
            let address = match is_vector {
                true => *pointers.get(n).ok_or(MALFORMED)?,
                false => self.advance(pointers[0], (n * element.bytes()) as u64, bits),
            };
            let room = self.with_number(BinOp::Shl, 32, is_on, 3);
            Ok(Accessed { room: Some(room), ..self.target_at(space, &[address])? })
        };
        mask.iter().enumerate().map(target).collect()
    }

    pub(super) fn masked_load(
        &mut self,
        pointer: Operand,
        mask: Operand,
        otherwise: Operand,
    ) -> Emitted {
        let (element, on) = (self.element(otherwise.ty)?, self.value(mask.value)?);
        let (targets, otherwise) =
            (self.masked_targets(pointer, mask, element)?, self.value(otherwise.value)?);
        let load = |((target, is_on), otherwise)| {
            let loaded = self.load_parts(target, [element].into())[0];
            self.pure(Pure::Select, &[is_on, loaded, otherwise])
        };
        Ok(targets.iter().zip(on).zip(otherwise).map(load).collect())
    }

    pub(super) fn masked_store(
        &mut self,
        value: Operand,
        pointer: Operand,
        mask: Operand,
    ) -> Emitted {
        let element = self.element(value.ty)?;
        for (target, slot) in
            self.masked_targets(pointer, mask, element)?.iter().zip(self.value(value.value)?)
        {
            self.store_parts(target, [element].into(), &[slot]);
        }
        Ok(Slots::new())
    }
}
