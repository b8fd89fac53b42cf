//! The compare-and-swap loop.

use super::atomic::{Atomic, LASTING};
use super::emitter::{Emitter, Style};
use ldscope_ir::{Access, CastOp, Op, Ordering, TypeId, Value};

impl Emitter<'_, '_> {
    pub(super) fn retry_loop(&mut self, atomic: &Atomic, narrow: bool) -> Value {
        self.style(Style::Simplifying, atomic);
        match (atomic.op, narrow) {
            (Op::AtomicRmw(op, _), false) => self.update_until_stored(atomic, |emitter, old| {
                emitter.update(op, old, atomic.values[0])
            }),
            (Op::AtomicRmw(op, _), true) => self.narrow_update(op, atomic),
            _ => self.narrow_exchange(atomic),
        }
    }

    /// Stores `update(old)` where `atomic` points, until no one came between. Returns that `old`.
    pub(super) fn update_until_stored(
        &mut self,
        atomic: &Atomic,
        update: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        let [start, end] =
            ["atomicrmw.start", "atomicrmw.end"].map(|name| self.builder.new_block(name));
        let first = self.load(atomic.ty, atomic.pointer, Access::plain(atomic.access.align));
        let entry = self.builder.br(start);
        self.builder.start(start);
        let old = self.builder.named("loaded").phi(atomic.ty, &[(first, entry)]);
        let new = update(self, old.into());
        let integer = self.integer_like(atomic.ty);
        let [new, expected] =
            [new, old.into()].map(|value| self.cast("", CastOp::BitCast, value, integer));
        let access = Access { volatile: false, ..atomic.access };
        let exchange = Atomic {
            op: Op::CmpXchg { access, failure: failure_ordering(access), weak: false },
            access,
            pointer: atomic.pointer,
            values: vec![expected, new],
            ty: self.pair_type(integer),
            attachments: if self.rules.loops_keep_metadata {
                self.attachments(atomic, LASTING)
            } else {
                self.memory_attachments()
            },
        };
        let pair = self.atomic(&exchange);
        let (success, found) =
            (self.extract("success", pair, 1), self.extract("newloaded", pair, 0));
        let found = self.cast("", CastOp::BitCast, found, atomic.ty);
        let again = self.builder.cond_br(success, end, start);
        self.builder.editor.add_incoming(old, found, again);
        self.builder.start(end);
        found
    }

    pub(super) fn load(&mut self, ty: TypeId, pointer: Value, access: Access) -> Value {
        self.with_attachments(self.memory_attachments(), |emitter| {
            emitter.emit("", Op::Load(access), ty, &[pointer])
        })
    }
}

/// A failed exchange stores nothing, so it cannot release.
fn failure_ordering(access: Access) -> Ordering {
    match access.ordering {
        Some(Ordering::SeqCst) => Ordering::SeqCst,
        Some(Ordering::Acquire | Ordering::AcqRel) => Ordering::Acquire,
        _ => Ordering::Monotonic,
    }
}
