//! Calls: to functions, to intrinsics, and to inline assembly.

use std::borrow::Cow;

use smallvec::smallvec;

use super::emit::MALFORMED;
use super::{Emitter, Operand, Outcome};
use crate::ir::code::{Action, Slot, Slots, Sync};
use crate::ir::pure::Pure;
use ldscope_ir::{
    AddrSpace, BinOp, CastOp, ConstKind, Counter, GlobalId, Intrinsic, MdKind, MdOperand, TypeId,
    Value,
};
use ldscope_sim::Reason;
use ldscope_sim::lanes::ones;
use ldscope_sim::memory::region;
use ldscope_sim::pointer::TAG_BITS;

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
    pub(super) fn call(&mut self, callee: Value, args: &[Operand], ty: TypeId) -> Outcome {
        let module = self.module;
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
                // A function waits for all memory on entry and before it returns.
                self.sync(&[Sync::Fence]);
                let results = self.step(Action::Call, &operands, count);
                self.sync(&[Sync::Fence]);
                results
            }
        };
        if slots.len() == self.shape(ty)?.len() { Ok(slots) } else { Err(MALFORMED) }
    }

    pub(super) fn all_slots(&mut self, args: &[Operand]) -> Outcome {
        let mut slots = Slots::new();
        for arg in args.iter().filter(|arg| arg.ty != TypeId::METADATA) {
            slots.extend(self.value(arg.value)?);
        }
        Ok(slots)
    }

    /// The first `N` arguments, each one row.
    pub(super) fn scalars<const N: usize>(&mut self, args: &[Operand]) -> Outcome<[Slot; N]> {
        let slots = args.iter().take(N).map(|arg| self.scalar(arg.value));
        slots.collect::<Outcome<Vec<_>>>()?.try_into().map_err(|_| MALFORMED)
    }

    pub(super) fn immediates<const N: usize>(&mut self, args: &[Operand]) -> Outcome<[u64; N]> {
        let numbers = args.iter().take(N).map(|arg| self.immediate(arg.value));
        numbers.collect::<Outcome<Vec<_>>>()?.try_into().map_err(|_| MALFORMED)
    }

    pub(super) fn sync(&mut self, operations: &[Sync]) -> Slots {
        operations.iter().for_each(|&it| _ = self.step(Action::Sync(it), &[], 0));
        Slots::new()
    }

    fn intrinsic(&mut self, intrinsic: Intrinsic, call: &Call) -> Outcome {
        use Intrinsic::*;
        let (image, ty) = (self.image, call.ty);
        let mut number = |number| Ok(smallvec![self.number(number)]);
        match (intrinsic, call.args) {
            (DoNothing | Assume | LifetimeStart | LifetimeEnd | NoAliasScope | Debug, _)
            | (TraceData | TraceDataImmediate | SchedulingHint | SchedulingBarrier, _)
            | (WaveBarrier | AsyncMark | WaitForMarks, _) => Ok(Slots::new()),
            (Invariant, _) if ty == TypeId::VOID => Ok(Slots::new()),
            (Invariant | IsConstant | WorkgroupIdY | WorkgroupIdZ, _) => number(0),
            (DispatchPtr, _) => number(region::DISPATCH),
            (KernargSegmentPtr, _) => number(region::ARGUMENTS),
            (ImplicitArgPtr, _) => number(image.hidden_arguments),
            (WavefrontSize, _) => number(image.launch.wave_size.into()),
            (StaticLdsSize, _) => number(image.launch.static_bytes.into()),
            (LdsKernelId, _) => {
                let node = image.module.globals[image.launch.kernel].attachment(MdKind::KERNEL_ID);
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
            (WorkgroupIdX, _) => Ok(self.step(Action::WorkgroupId, &[], 1)),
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
            (GlobalLoadToLds(_), _) => self.global_load_to_lds(call),
            (AsyncLoadToLds(bytes), _) => self.async_load_to_lds(bytes.into(), call),
            (TransposingRead(bits @ (4 | 8 | 16)), _) => self.transposing_read(bits.into(), call),
            (TransposingRead(_) | TransposingLoad(_), &[pointer]) => {
                let target = self.target(pointer)?;
                let slots = self.load(&target, ty)?;
                self.unknown(ty, &slots)
            }

            (Barrier, _) => Ok(self.sync(&[Sync::Signal, Sync::Wait])),
            (BarrierSignal | BarrierWait, _) => self.split_barrier(intrinsic, call),
            (NamedBarrierInit, _) => self.named_barrier::<2>(Sync::InitNamed, call),
            (NamedBarrierJoin, _) => self.named_barrier::<1>(Sync::JoinNamed, call),
            (NamedBarrierSignal, _) => self.named_barrier::<2>(Sync::SignalNamed, call),
            (NamedBarrierLeave, _) => Ok(self.sync(&[Sync::LeaveNamed])),
            (WaitCount, [counts]) => {
                let counts = self.immediate(counts.value)?;
                Ok(self.wait_count(counts))
            }
            (Wait(Counter::Lds), _) => Ok(self.sync(&[Sync::Fence])),
            (Wait(_), _) => Ok(Slots::new()),
            (Sleep, _) => Ok(self.sync(&[Sync::Sleep])),
            (EndProgram, _) => Ok(self.sync(&[Sync::EndProgram])),
            (Trap, _) => Err(Reason::Trap),
            _ => self.cross_lane(intrinsic, call),
        }
    }

    /// `s_waitcnt` waits for LDS unless its `lgkmcnt` field has all bits set.
    fn wait_count(&mut self, counts: u64) -> Slots {
        let (at, bits) = match self.image.launch.generation {
            ..10 => (8, 4),
            10 => (8, 6),
            _ => (4, 6),
        };
        self.sync(if counts >> at & ones(bits) == ones(bits) { &[] } else { &[Sync::Fence] })
    }

    fn split_barrier(&mut self, intrinsic: Intrinsic, call: &Call) -> Outcome {
        // The workgroup's own barrier is number -1.
        let operation = match (intrinsic, self.immediates::<1>(call.args)?[0] as i16) {
            (Intrinsic::BarrierSignal, -1) => Sync::Signal,
            (Intrinsic::BarrierWait, -1) => Sync::Wait,
            (Intrinsic::BarrierWait, 0..) => Sync::WaitNamed,
            _ => return Err(call.unsupported()),
        };
        let count = usize::from(operation == Sync::Signal && call.ty == TypeId::I1);
        Ok(self.step(Action::Sync(operation), &[], count))
    }

    fn named_barrier<const OPERANDS: usize>(&mut self, operation: Sync, call: &Call) -> Outcome {
        let operands = self.scalars::<OPERANDS>(call.args)?;
        Ok(self.step(Action::Sync(operation), &operands, 0))
    }

    /// Waits and barriers are understood, and vector arithmetic gives unknown values.
    fn assembly(&mut self, text: &str, args: &[Operand], ty: TypeId) -> Outcome {
        let template = text.split('"').nth(1).unwrap_or("").replace("\\09", " ");
        let mut computes = false;
        for line in template.split("\\0A").map(|line| line.split(';').next().unwrap_or("").trim()) {
            let (mnemonic, rest) = line.split_once(' ').unwrap_or((line, ""));
            match (mnemonic, rest.trim()) {
                (
                    "" | "s_nop" | "s_setprio" | "s_sleep" | "s_wait_loadcnt" | "s_wait_storecnt",
                    _,
                ) => {}
                ("s_waitcnt", rest) if !rest.contains("lgkmcnt") && rest != "0" => {}
                (
                    "s_waitcnt" | "s_wait_dscnt" | "s_wait_loadcnt_dscnt" | "s_wait_storecnt_dscnt",
                    _,
                ) => {
                    self.sync(&[Sync::Fence]);
                }
                ("s_barrier", _) => _ = self.sync(&[Sync::Signal, Sync::Wait]),
                ("s_barrier_signal", "-1") => _ = self.sync(&[Sync::Signal]),
                ("s_barrier_wait", "-1") => _ = self.sync(&[Sync::Wait]),
                _ if mnemonic.starts_with("v_") && !mnemonic.starts_with("v_cmpx") => {
                    computes = true
                }
                _ => return Err(Reason::Unsupported("this inline assembly")),
            }
        }
        let slots = self.all_slots(args)?;
        match args {
            _ if ty == TypeId::VOID => Ok(Slots::new()),
            // `asm("" : "+v"(x))` only hides a value from the optimizer.
            [only] if only.ty == ty && !computes && text.contains(",0") => Ok(slots),
            _ => self.unknown(ty, &slots),
        }
    }
}
