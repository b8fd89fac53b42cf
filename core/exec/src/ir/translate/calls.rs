//! Calls: to functions and to intrinsics.

use std::borrow::Cow;

use cranelift_entity::EntityRef;
use smallvec::smallvec;

use super::emit::MALFORMED;
use super::{Emitted, Emitter, Operand};
use crate::ir::code::{Action, Slot, Slots};
use crate::ir::pure::Pure;
use ldscope_ir::{
    AddrSpace, BinOp, CastOp, ConstKind, GlobalId, Intrinsic, MdKind, MdOperand, TypeId, Value,
};
use ldscope_sim::Reason;
use ldscope_sim::lanes::ones;
use ldscope_sim::memory::region;
use ldscope_sim::pointer::TAG_BITS;
use ldscope_sim::tensor::Direction;

/// A call to a function that has no body.
pub struct Call<'a> {
    pub callee: GlobalId,
    pub name: &'a str,
    pub args: &'a [Operand],
    pub ty: TypeId,
}

impl Call<'_> {
    pub fn unsupported(&self) -> Reason {
        match self.name.starts_with("llvm.") {
            true => Reason::Unrunnable(self.name.into()),
            false => Reason::NoBody(self.name.into()),
        }
    }
}

impl Emitter<'_> {
    pub(super) fn call(&mut self, callee: Value, args: &[Operand], ty: TypeId) -> Emitted {
        let module = self.module;
        self.salt = callee.as_const().map_or(0, |it| it.index() as u64);
        let slots = match callee.as_const().map(|it| &module.consts[it].kind) {
            Some(&ConstKind::Opaque(text)) => self.assembly(module.text(text), args, ty)?,
            Some(&ConstKind::Global(callee))
                if module.globals[callee].is_function()
                    && module.globals[callee].body().is_none() =>
            {
                let name: Cow<str> = module.globals[callee].name.plain();
                let call = Call { callee, name: &name, args, ty };
                match module.globals[callee].intrinsic() {
                    Some(intrinsic) => self.intrinsic(intrinsic, &call)?,
                    None => self.library(&call)?,
                }
            }
            _ => {
                let mut operands = vec![self.scalar(callee)?];
                operands.extend(self.all_slots(args)?);
                let count = self.shape(ty)?.len();
                self.wait_for_all();
                let results = self.step(Action::Call, &operands, count);
                self.wait_for_all();
                results
            }
        };
        if slots.len() == self.shape(ty)?.len() { Ok(slots) } else { Err(MALFORMED) }
    }

    pub(super) fn all_slots(&mut self, args: &[Operand]) -> Emitted {
        let mut slots = Slots::new();
        for arg in args.iter().filter(|arg| arg.ty != TypeId::METADATA) {
            slots.extend(self.value(arg.value)?);
        }
        Ok(slots)
    }

    /// The first `N` arguments, each one row.
    pub(super) fn scalars<const N: usize>(&mut self, args: &[Operand]) -> Emitted<[Slot; N]> {
        let slots = args.iter().take(N).map(|arg| self.scalar(arg.value));
        slots.collect::<Emitted<Vec<_>>>()?.try_into().map_err(|_| MALFORMED)
    }

    pub(super) fn immediates<const N: usize>(&mut self, args: &[Operand]) -> Emitted<[u64; N]> {
        let numbers = args.iter().take(N).map(|arg| self.immediate(arg.value));
        numbers.collect::<Emitted<Vec<_>>>()?.try_into().map_err(|_| MALFORMED)
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, call: &Call) -> Emitted {
        use Intrinsic::*;
        let (image, ty) = (self.image, call.ty);
        let mut number = |number| Ok(smallvec![self.number(number)]);
        match (intrinsic, call.args) {
            (DoNothing | LifetimeStart | LifetimeEnd | NoAliasScope | Debug, _)
            | (TraceData | TraceDataImmediate | SchedulingHint, _) => Ok(Slots::new()),
            (Invariant, _) if ty == TypeId::VOID => Ok(Slots::new()),
            (Invariant | IsConstant, _) => number(0),
            (DispatchPtr, _) => number(region::DISPATCH),
            (KernargSegmentPtr, _) => number(region::ARGUMENTS),
            (ImplicitArgPtr, _) => number(image.hidden_arguments),
            (WavefrontSize, _) => number(image.launch.wave_size.into()),
            (StaticLdsSize, _) => number(image.launch.frame.static_bytes.into()),
            (LdsKernelId, _) => {
                let node = image.module.globals[image.kernel.kernel].attachment(MdKind::KERNEL_ID);
                match node.map(|node| image.module.node_operands(node)).as_deref() {
                    Some(&[MdOperand::Int(id)]) => number(id as u32 as u64),
                    _ => self.unknown(ty, &[]),
                }
            }
            (ObjectSize, [_, wants_least, ..]) => {
                let size = if self.immediate(wants_least.value)? == 1 {
                    0
                } else {
                    ones(self.element(ty)?.bits)
                };
                Ok(smallvec![self.number(size)])
            }
            (Expect | LaunderInvariantGroup | StripInvariantGroup | WholeWaveCopy, [first, ..]) => {
                self.value(first.value)
            }
            (WorkitemIdX, _) => Ok(self.step(Action::WorkItemId(0), &[], 1)),
            (WorkitemIdY, _) => Ok(self.step(Action::WorkItemId(1), &[], 1)),
            (WorkitemIdZ, _) => Ok(self.step(Action::WorkItemId(2), &[], 1)),
            (WorkgroupIdX, _) => Ok(self.step(Action::WorkgroupId(0), &[], 1)),
            (WorkgroupIdY, _) => Ok(self.step(Action::WorkgroupId(1), &[], 1)),
            (WorkgroupIdZ, _) => Ok(self.step(Action::WorkgroupId(2), &[], 1)),
            (Assume, _) => self.scalars::<1>(call.args).map(|it| self.step(Action::Assume, &it, 0)),
            (WaveId, _) => Ok(self.step(Action::WaveId, &[], 1)),

            (MemCpy | MemMove | MemSet, &[to, source, length, ..]) => {
                self.copy_or_fill(to, source, length)
            }
            (MaskedLoad, &[pointer, .., mask, otherwise]) => {
                self.masked_load(pointer, mask, otherwise)
            }
            (MaskedStore, &[value, pointer, .., mask]) => self.masked_store(value, pointer, mask),
            (StackSave, _) => Ok(self.step(Action::SaveStack, &[], 1)),
            (StackRestore, _) => {
                self.scalars::<1>(call.args).map(|top| self.step(Action::RestoreStack, &top, 0))
            }
            (PtrMask, [_, _]) => {
                let tag = if self.element(ty)?.bits < 64 { TAG_BITS } else { 0 };
                self.each_scalar(call.args, ty, |this, it| {
                    let mask = this.with_number(BinOp::Or, 64, it[1], tag);
                    this.binary(BinOp::And, 64, it[0], mask)
                })
            }
            (IsShared, _) => self.elementwise(Pure::PointsInto(AddrSpace::LOCAL), call.args, ty),
            (IsPrivate, _) => self.elementwise(Pure::PointsInto(AddrSpace::PRIVATE), call.args, ty),
            (NonNullCast, &[pointer]) => self.cast(CastOp::AddrSpaceCast, pointer, ty),

            (MakeBuffer, _) => self.make_buffer(call),
            (Buffer(by, op), _) => self.buffer_access(by, op, call),
            (BufferAtomic(by, op), _) => self.buffer_atomic(by, op, call),
            (GlobalLoadToLds(tracking), _) => self.global_load_to_lds(tracking, call),
            (AsyncLoadToLds(bytes), _) => self.async_copy(Direction::IntoLds, bytes.into(), call),
            (AsyncStoreFromLds(bytes), _) => {
                self.async_copy(Direction::OutOfLds, bytes.into(), call)
            }
            (TensorLoadToLds, _) => self.tensor_copy(Direction::IntoLds, call),
            (TensorStoreFromLds, _) => self.tensor_copy(Direction::OutOfLds, call),
            (TransposingRead(bits @ (4 | 8 | 16)), _) => self.transposing_read(bits.into(), call),
            (TransposingRead(_) | TransposingLoad(_), &[pointer]) => {
                let target = self.target(pointer)?;
                let slots = self.load(&target, ty)?;
                self.unknown(ty, &slots)
            }

            (Trap, _) => Err(Reason::Trap),
            _ => self
                .synchronizing(intrinsic, call)
                .unwrap_or_else(|| self.cross_lane(intrinsic, call)),
        }
    }
}
