//! 8- and 16-bit atomics, which work on the word around them.

use super::atomic::{Atomic, LASTING};
use super::emitter::{Emitter, Known, Style};
use ldscope_ir::{
    Access, AddrSpace, Align, BinOp, CastOp, Flags, IntPredicate, Op, RmwOp, TypeId, Value,
};

const WORD: TypeId = TypeId::I32;
pub const WORD_BYTES: u64 = 4;

/// Where a narrow value lies in its word.
struct Field {
    ty: TypeId,
    /// The integer type as wide as `ty`.
    integer: TypeId,
    word: Value,
    shift: Value,
    /// Whether LLVM computes the shift at run time although it can prove it zero.
    shift_proved_zero: bool,
    mask: Value,
    other_bits: Value,
}

impl Emitter<'_, '_> {
    fn field(&mut self, atomic: &Atomic) -> Field {
        let ty = self.type_of(atomic.values[0]);
        let (word, shift, offset) = if atomic.access.align.bytes() >= WORD_BYTES {
            (atomic.pointer, self.builder.int(WORD, 0), None)
        } else {
            self.word_and_shift(atomic.pointer)
        };
        let shift_proved_zero = offset == Some(0) && shift.as_const().is_none();
        let shift = if shift_proved_zero { self.builder.int(WORD, 0) } else { shift };
        let ones = self.builder.int(WORD, (1 << self.module().types.sized(ty).bits) - 1);
        let mask = self.binary("Mask", BinOp::Shl, ones, shift);
        let other_bits = self.binary_with("Inv_Mask", BinOp::Xor, mask, -1);
        Field {
            ty,
            integer: self.integer_like(ty),
            word,
            shift,
            shift_proved_zero,
            mask,
            other_bits,
        }
    }

    /// With them, the value's offset in its word if that is known.
    fn word_and_shift(&mut self, pointer: Value) -> (Value, Value, Option<u64>) {
        let pointer_type = self.type_of(pointer);
        let types = &mut self.builder.module().types;
        let space = types.address_space(pointer_type).unwrap_or(AddrSpace::FLAT);
        let index = types.int(types.data_layout.index_bits(space));
        let ptrmask = types.overloaded("llvm.ptrmask", [pointer_type, index]);
        let high_bits = self.builder.int(index, -i128::from(WORD_BYTES));
        let word = self.call("AlignedAddr", &ptrmask, pointer_type, &[pointer, high_bits]);
        let known = self.offset_in_word(pointer, index != WORD);
        let offset = match (pointer, known) {
            (Value::Const(_), Some(offset)) => self.builder.int(index, offset),
            _ => {
                let address = self.cast("", CastOp::PtrToInt, pointer, index);
                self.binary_with("PtrLSB", BinOp::And, address, i128::from(WORD_BYTES) - 1)
            }
        };
        let shift = self.binary_with("", BinOp::Shl, offset, 3);
        let shift = self.cast("ShiftAmt", CastOp::Trunc, shift, WORD);
        (word, shift, known)
    }

    /// The same atomic on the whole word.
    fn on_word(&mut self, atomic: &Atomic, field: &Field) -> Atomic {
        let access = Access { align: Align::covering(WORD_BYTES), ..atomic.access };
        Atomic { access, pointer: field.word, ty: WORD, ..atomic.clone() }
    }

    fn shift_into(&mut self, field: &Field, value: Value, flags: Flags) -> Value {
        let integer = self.cast("", CastOp::BitCast, value, field.integer);
        let extended = self.cast("extended", CastOp::ZExt, integer, WORD);
        self.binary_with_flags("shifted", BinOp::Shl, flags, extended, field.shift)
    }

    fn take_from(&mut self, field: &Field, word: Value) -> Value {
        let shifted = self.binary("shifted", BinOp::LShr, word, field.shift);
        let integer = self.cast("extracted", CastOp::Trunc, shifted, field.integer);
        self.cast("", CastOp::BitCast, integer, field.ty)
    }

    /// `and`, `or` and `xor` leave the other bits alone if the operand is padded to suit.
    pub(super) fn widen(
        &mut self,
        atomic: Atomic,
        proceed: impl FnOnce(&mut Self, Atomic) -> Value,
    ) -> Value {
        self.style(Style::Simplifying, &atomic);
        let field = self.field(&atomic);
        let mut operand = self.shift_into(&field, atomic.values[0], Flags::empty());
        if matches!(atomic.op, Op::AtomicRmw(RmwOp::And, _)) {
            operand = self.binary("AndOperand", BinOp::Or, operand, field.other_bits);
        }
        let mut wide = self.on_word(&atomic, &field);
        (wide.values, wide.attachments, wide.access.volatile) =
            (vec![operand], self.attachments(&atomic, LASTING), false);
        let old = proceed(self, wide);
        self.style(Style::Simplifying, &atomic);
        self.take_from(&field, old)
    }

    pub(super) fn narrow_update(&mut self, op: RmwOp, atomic: &Atomic) -> Value {
        let field = self.field(atomic);
        let (wide, operand) = (self.on_word(atomic, &field), atomic.values[0]);
        // These can work where the field lies; the rest need it as a value of its own.
        let in_place = matches!(op, RmwOp::Xchg | RmwOp::Add | RmwOp::Sub | RmwOp::Nand);
        let shifted = in_place.then(|| self.shift_into(&field, operand, Flags::empty()));
        let old = self.update_until_stored(&wide, |emitter, old| {
            let new = match shifted {
                Some(shifted) if op == RmwOp::Xchg => shifted,
                Some(shifted) => {
                    let spilling = emitter.update(op, old, shifted);
                    emitter.binary("", BinOp::And, spilling, field.mask)
                }
                None => {
                    // LLVM 22 simplifies such a shift through the phi while that has only its first
                    // entry, and so reads the first load on every round. This matches it.
                    let first = emitter.definition(old).filter(|_| field.shift_proved_zero);
                    let value =
                        emitter.take_from(&field, first.map_or(old, |(_, entries)| entries[0]));
                    let new = emitter.update(op, value, operand);
                    emitter.shift_into(&field, new, Flags::nuw)
                }
            };
            let others = emitter.binary("unmasked", BinOp::And, old, field.other_bits);
            emitter.binary("inserted", BinOp::Or, others, new)
        });
        self.take_from(&field, old)
    }

    /// Retries for as long as the exchange fails only because the word's other bits changed.
    pub(super) fn narrow_exchange(&mut self, atomic: &Atomic) -> Value {
        let [start, failure, end] = ["loop", "failure", "end"]
            .map(|name| self.builder.new_block(&format!("partword.cmpxchg.{name}")));
        let field = self.field(atomic);
        let [new, expected] =
            [1, 0].map(|index| self.shift_into(&field, atomic.values[index], Flags::empty()));
        let mut wide = self.on_word(atomic, &field);
        let first = self.load(
            WORD,
            field.word,
            Access { volatile: wide.access.volatile, ..Access::plain(wide.access.align) },
        );
        let first = self.binary("", BinOp::And, first, field.other_bits);
        let entry = self.builder.br(start);

        self.builder.start(start);
        let others = self.builder.phi(WORD, &[(first, entry)]);
        let [new, expected] =
            [new, expected].map(|value| self.binary("", BinOp::Or, others.into(), value));
        (wide.values, wide.ty, wide.attachments) =
            (vec![expected, new], self.pair_type(WORD), self.memory_attachments());
        let pair = self.atomic(&wide);
        let (found, success) = (self.extract("", pair, 0), self.extract("", pair, 1));
        match atomic.op {
            Op::CmpXchg { weak: true, .. } => self.builder.br(end),
            _ => self.builder.cond_br(success, end, failure),
        };

        self.builder.start(failure);
        let found_others = self.binary("", BinOp::And, found, field.other_bits);
        let changed = match self.known(found_others) {
            Known::Poison => self.builder.module().poison(TypeId::I1).into(),
            _ => self.builder.icmp(IntPredicate::Ne, others.into(), found_others),
        };
        let again = self.builder.cond_br(changed, start, end);
        self.builder.editor.add_incoming(others, found_others, again);

        self.builder.start(end);
        let old = self.take_from(&field, found);
        self.pair(old, success)
    }
}
