//! Carries out one atomic's rewrites, and its tests of the address.

use super::atomic::Atomic;
use super::emitter::{Emitter, Style};
use crate::passes::atomic::facts::{NOALIAS_ADDRSPACE, NOT_PRIVATE};
use crate::passes::atomic::lowering::{AtomicLowering, End, Rewrite};
use ldscope_ir::{
    Access, AddrSpace, Attachment, CastOp, Flags, IntPredicate, Op, RmwOp, TypeId, Value,
};

impl Emitter<'_, '_> {
    /// Carries out `rewrites` and then the lowering's end. Returns what replaces the atomic.
    pub(super) fn lower(
        &mut self,
        mut atomic: Atomic,
        rewrites: &[Rewrite],
        lowering: &AtomicLowering,
    ) -> Value {
        let Some((first, rest)) = rewrites.split_first() else {
            return match &lowering.end {
                End::Kept(_) | End::Refused(_) => self.atomic(&atomic),
                End::Plain => self.plain(atomic),
                End::Loop(_) => self.retry_loop(&atomic, lowering.facts.value.is_narrow()),
                End::Checked { lds, rest, .. } => {
                    self.branch_on_address(&atomic, lds.as_deref(), rest)
                }
            };
        };
        let proceed = |emitter: &mut Self, atomic| emitter.lower(atomic, rest, lowering);
        match first {
            Rewrite::ToInteger => return self.exchange_as_integers(atomic, proceed),
            Rewrite::Widen => return self.widen(atomic, proceed),
            Rewrite::Infer(space) => {
                self.style(Style::Literal, &atomic);
                atomic.pointer = self.cast_to_space(atomic.pointer, *space);
            }
            Rewrite::ZeroToAdd => atomic.op = Op::AtomicRmw(RmwOp::Add, atomic.access),
            Rewrite::ToLoad => {
                atomic.access.volatile = false;
                atomic.op = Op::Load(atomic.access);
                atomic.values.clear();
            }
            Rewrite::ScratchToFlat => {
                self.style(Style::Bare, &atomic);
                let cast = Op::Cast(CastOp::AddrSpaceCast, Flags::empty());
                atomic.pointer =
                    self.emit("scratch.ascast", cast, TypeId::FLAT_PTR, &[atomic.pointer]);
            }
        }
        proceed(self, atomic)
    }

    fn exchange_as_integers(
        &mut self,
        atomic: Atomic,
        proceed: impl FnOnce(&mut Self, Atomic) -> Value,
    ) -> Value {
        self.style(Style::Simplifying, &atomic);
        let pointer_type = self.type_of(atomic.values[0]);
        let integer = self.integer_like(pointer_type);
        let values = atomic
            .values
            .iter()
            .map(|&value| self.cast("", CastOp::PtrToInt, value, integer))
            .collect();
        let (ty, attachments) = (self.pair_type(integer), self.memory_attachments());
        let pair = proceed(self, Atomic { values, ty, attachments, ..atomic.clone() });
        self.style(Style::Simplifying, &atomic);
        let (old, success) = (self.extract("", pair, 0), self.extract("", pair, 1));
        let old = self.cast("", CastOp::IntToPtr, old, pointer_type);
        self.pair(old, success)
    }

    fn plain(&mut self, mut atomic: Atomic) -> Value {
        self.style(Style::Literal, &atomic);
        match atomic.op {
            Op::AtomicRmw(op, _) => {
                let natural = self.builder.module().types.sized(atomic.ty).align;
                self.plain_update(op, atomic.pointer, atomic.values[0], Access::plain(natural))
            }
            Op::CmpXchg { .. } => self.plain_exchange(&atomic, atomic.pointer),
            _ => {
                atomic.access = Access {
                    volatile: atomic.access.volatile,
                    ..Access::plain(atomic.access.align)
                };
                self.atomic(&atomic)
            }
        }
    }

    fn plain_update(&mut self, op: RmwOp, pointer: Value, value: Value, access: Access) -> Value {
        let old = self.emit("loaded", Op::Load(access), self.type_of(value), &[pointer]);
        let new = self.update(op, old, value);
        self.emit("", Op::Store(access), TypeId::VOID, &[new, pointer]);
        old
    }

    fn plain_exchange(&mut self, atomic: &Atomic, pointer: Value) -> Value {
        let (expected, replacement, access) =
            (atomic.values[0], atomic.values[1], Access::plain(atomic.access.align));
        let old = self.emit("loaded", Op::Load(access), self.type_of(expected), &[pointer]);
        let equal = self.builder.icmp(IntPredicate::Eq, old, expected);
        let new = self.select(equal, replacement, old);
        self.emit("", Op::Store(access), TypeId::VOID, &[new, pointer]);
        self.pair(old, equal)
    }

    /// Tests where a flat pointer points. With `lds`, each space gets an instruction of its own.
    fn branch_on_address(
        &mut self,
        atomic: &Atomic,
        lds: Option<&AtomicLowering>,
        rest: &AtomicLowering,
    ) -> Value {
        let [private, global, join, end] = ["private", "global", "phi", "end"]
            .map(|name| self.builder.new_block(&format!("atomicrmw.{name}")));
        let mut incoming = Vec::new();
        let mut leave = |emitter: &mut Self, result| {
            emitter.style(Style::Branching, atomic);
            incoming.push((result, emitter.builder.br(join)));
        };
        self.style(Style::Branching, atomic);
        if let Some(lds) = lds {
            let [shared, other] = ["atomicrmw.shared", "atomicrmw.check.private"]
                .map(|name| self.builder.new_block(name));
            if self.rules.has_first_form_of_tests {
                let first = self.builder.new_block("atomicrmw.check.shared");
                self.builder.br(first);
                self.builder.start(first);
            }
            let is_shared =
                self.call("is.shared", "llvm.amdgcn.is.shared", TypeId::I1, &[atomic.pointer]);
            self.builder.cond_br(is_shared, shared, other);
            self.builder.start(shared);
            let pointer = self.cast_to_space(atomic.pointer, AddrSpace::LOCAL);
            let result = self.lower(Atomic { pointer, ..atomic.clone() }, &lds.rewrites, lds);
            leave(self, result);
            self.builder.start(other);
        }
        let is_private =
            self.call("is.private", "llvm.amdgcn.is.private", TypeId::I1, &[atomic.pointer]);
        self.builder.cond_br(is_private, private, global);
        self.builder.start(private);
        let result = self.private_branch(atomic);
        leave(self, result);
        self.builder.start(global);
        let remaining = self.past_the_tests(atomic, lds.is_some());
        let mut result = self.lower(remaining, &rest.rewrites, rest);
        leave(self, result);
        self.builder.start(join);
        if rest.facts.result_used || self.rules.has_first_form_of_tests {
            result = self.builder.phi(atomic.ty, &incoming).into();
        }
        self.builder.br(end);
        self.builder.start(end);
        result
    }

    fn private_branch(&mut self, atomic: &Atomic) -> Value {
        let pointer = self.cast_to_space(atomic.pointer, AddrSpace::PRIVATE);
        match atomic.op {
            Op::AtomicRmw(op, _) => {
                self.plain_update(op, pointer, atomic.values[0], Access::plain(atomic.access.align))
            }
            _ => self.plain_exchange(atomic, pointer),
        }
    }

    /// The atomic, once it is known not to be private and perhaps not to be in LDS.
    fn past_the_tests(&mut self, atomic: &Atomic, is_global: bool) -> Atomic {
        let mut atomic = atomic.clone();
        if is_global {
            atomic.pointer = self.cast_to_space(atomic.pointer, AddrSpace::GLOBAL);
        } else {
            let module = self.builder.module();
            let (kind, node) =
                (module.metadata.kind(NOALIAS_ADDRSPACE), module.add_node(NOT_PRIVATE));
            atomic.attachments.retain(|attachment| attachment.kind != kind);
            atomic.attachments.push(Attachment { kind, node });
        }
        atomic
    }

    fn cast_to_space(&mut self, pointer: Value, space: AddrSpace) -> Value {
        let ty = self.builder.module().types.ptr(space);
        self.builder.cast(CastOp::AddrSpaceCast, pointer, ty)
    }
}
