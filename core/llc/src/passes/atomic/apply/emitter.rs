//! Emits single instructions, with the attachments and the folding that LLVM gives them.

use smallvec::SmallVec;

use super::atomic::Atomic;
use super::float;
use ldscope_gpu::rules::atomics::AtomicRules;
use ldscope_ir::{Attachment, BinOp, Builder, CastOp, ConstKind, Flags, Module, Op, TypeId, Value};

/// LLVM writes the parts of an expansion with differently configured builders, and it shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Loops and masks: trivial operations fold away, and `!pcsections` and `!mmra` spread.
    Simplifying,
    /// Private atomics: every operation is written out.
    Literal,
    /// Tests of the address: the same, and `strictfp` is ignored.
    Branching,
    /// No debug location either.
    Bare,
}

pub struct Emitter<'e, 'm> {
    pub builder: Builder<'e, 'm>,
    style: Style,
    strict_function: bool,
    pub rules: &'static AtomicRules,
    /// What every instruction gets, and what those that touch memory get besides.
    common: Vec<Attachment>,
    for_memory: Vec<Attachment>,
}

/// What folding needs to know of an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Known {
    Int(i128),
    Undef,
    Poison,
    Nothing,
}

impl<'e, 'm> Emitter<'e, 'm> {
    pub fn new(
        builder: Builder<'e, 'm>,
        strict_function: bool,
        rules: &'static AtomicRules,
    ) -> Self {
        Self {
            builder,
            style: Style::Bare,
            strict_function,
            rules,
            common: Vec::new(),
            for_memory: Vec::new(),
        }
    }

    pub fn module(&self) -> &Module {
        self.builder.editor.module
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.builder.editor.type_of(value)
    }

    /// Sets the style of what follows, which is written on behalf of `atomic`.
    pub fn style(&mut self, style: Style, atomic: &Atomic) {
        let (common, for_memory): (&[_], &[_]) = match style {
            Style::Simplifying => (&["dbg", "pcsections"], &["mmra"]),
            Style::Literal | Style::Branching => (&["dbg"], &[]),
            Style::Bare => (&[], &[]),
        };
        (self.style, self.common, self.for_memory) =
            (style, self.attachments(atomic, common), self.attachments(atomic, for_memory));
        self.builder.set_attachments(self.common.iter().copied());
    }

    pub fn attachments(&self, atomic: &Atomic, kinds: &[&str]) -> Vec<Attachment> {
        let wanted = |attachment: &Attachment| {
            kinds.contains(&self.module().metadata.kind_name(attachment.kind))
        };
        atomic.attachments.iter().copied().filter(wanted).collect()
    }

    pub fn memory_attachments(&self) -> Vec<Attachment> {
        [&self.common[..], &self.for_memory].concat()
    }

    /// Whether float operations must become constrained intrinsics.
    pub fn is_strict(&self) -> bool {
        self.strict_function && self.style != Style::Branching
    }

    pub fn simplifies(&self) -> bool {
        self.style == Style::Simplifying
    }

    pub fn with_attachments<T>(
        &mut self,
        attachments: Vec<Attachment>,
        emit: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.builder.set_attachments(attachments);
        let result = emit(self);
        self.builder.set_attachments(self.common.iter().copied());
        result
    }

    pub fn emit(&mut self, name: &str, op: Op, ty: TypeId, operands: &[Value]) -> Value {
        self.builder.named(name).emit(op, ty, operands.iter().copied()).into()
    }

    pub fn atomic(&mut self, atomic: &Atomic) -> Value {
        let mut op = atomic.op;
        *op.access_mut().expect("atomics access memory") = atomic.access;
        let mut operands = atomic.values.clone();
        operands.insert(usize::from(matches!(op, Op::Store(_))), atomic.pointer);
        self.with_attachments(atomic.attachments.clone(), |emitter| {
            emitter.emit("", op, atomic.ty, &operands)
        })
    }

    pub fn call(&mut self, name: &str, callee: &str, ty: TypeId, args: &[Value]) -> Value {
        let attributes = if self.is_strict() { "strictfp" } else { "" };
        self.builder.named(name).call_with(callee, ty, args, attributes, None).into()
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.emit(
            "new",
            Op::Select(Flags::empty()),
            self.type_of(if_true),
            &[condition, if_true, if_false],
        )
    }

    /// The integer type as wide as `ty`.
    pub fn integer_like(&mut self, ty: TypeId) -> TypeId {
        let types = &mut self.builder.module().types;
        types.int(types.sized(ty).bits as u32)
    }

    /// The type of a `cmpxchg`'s result.
    pub fn pair_type(&mut self, value: TypeId) -> TypeId {
        self.builder.module().types.exchange_result(value)
    }

    pub fn pair(&mut self, old: Value, success: Value) -> Value {
        let ty = self.pair_type(self.type_of(old));
        let empty = self.builder.module().poison(ty).into();
        [old, success].into_iter().zip(0..).fold(empty, |pair, (member, index)| {
            if self.known(member) == Known::Poison {
                return pair;
            }
            let index = self.builder.int(TypeId::I32, index);
            self.emit("", Op::InsertValue, ty, &[pair, member, index])
        })
    }

    pub fn extract(&mut self, name: &str, pair: Value, index: u8) -> Value {
        let ty = self
            .module()
            .types
            .member(self.type_of(pair), index.into())
            .expect("a pair has two members");
        let index = self.builder.int(TypeId::I32, index);
        self.emit(name, Op::ExtractValue, ty, &[pair, index])
    }

    /// Nothing is known in a style that does not simplify.
    pub fn known(&self, value: Value) -> Known {
        match value
            .as_const()
            .filter(|_| self.simplifies())
            .map(|constant| &self.module().consts[constant].kind)
        {
            Some(&ConstKind::Int(value)) => Known::Int(value),
            Some(ConstKind::Undef) => Known::Undef,
            Some(ConstKind::Poison) => Known::Poison,
            _ => Known::Nothing,
        }
    }

    pub fn cast(&mut self, name: &str, op: CastOp, value: Value, to: TypeId) -> Value {
        if self.type_of(value) == to {
            return value;
        }
        let bits = value.as_const().and_then(|constant| float::bits(self.module(), constant));
        if let (CastOp::BitCast, Some(bits)) = (op, bits) {
            return self.builder.int(to, bits);
        }
        match self.undone_cast(op, value, to) {
            Some(original) => original,
            None => self.builder.named(name).cast(op, value, to),
        }
    }

    /// What `value` was cast from, if casting it by `op` would only give that back.
    fn undone_cast(&mut self, op: CastOp, value: Value, to: TypeId) -> Option<Value> {
        let (first, original) = self.definition(value)?;
        let original = *original.first()?;
        match (first, op, self.known(original)) {
            (Op::Cast(CastOp::IntToPtr, _), CastOp::PtrToInt, Known::Int(_)) => {
                let address = self.module().unsigned(original.as_const()?)?;
                Some(self.builder.int(to, address as i128))
            }
            (Op::Cast(CastOp::BitCast, _), CastOp::BitCast, _)
            | (Op::Cast(CastOp::IntToPtr, _), CastOp::PtrToInt, _) => {
                (self.type_of(original) == to).then_some(original)
            }
            _ => None,
        }
    }

    pub fn definition(&self, value: Value) -> Option<(Op, SmallVec<[Value; 4]>)> {
        self.module().definition(self.builder.editor.body(), value)
    }

    /// An integer operation.
    pub fn binary(&mut self, name: &str, op: BinOp, left: Value, right: Value) -> Value {
        self.binary_with_flags(name, op, Flags::empty(), left, right)
    }

    pub fn binary_with_flags(
        &mut self,
        name: &str,
        op: BinOp,
        flags: Flags,
        left: Value,
        right: Value,
    ) -> Value {
        match self.fold(op, left, right) {
            Some(folded) => folded,
            None => self.emit(name, Op::Binary(op, flags), self.type_of(left), &[left, right]),
        }
    }

    pub fn binary_with(&mut self, name: &str, op: BinOp, left: Value, right: i128) -> Value {
        let right = self.builder.int(self.type_of(left), right);
        self.binary(name, op, left, right)
    }

    fn fold(&mut self, op: BinOp, left: Value, right: Value) -> Option<Value> {
        use BinOp::{Add, And, LShr, Or, Shl, Sub, Xor};
        use Known::{Int, Poison, Undef};
        let number = match (op, self.known(left), self.known(right)) {
            (_, Poison, _) => return Some(left),
            (_, _, Poison) | (Add | Sub | Xor, _, Undef) => return Some(right),
            (Add | Sub | Or | Xor | Shl | LShr, _, Int(0)) | (And, _, Int(-1)) => {
                return Some(left);
            }
            (Or, Int(0), _) | (And, Int(-1), _) => return Some(right),
            (And, _, Int(0) | Undef) | (And, Undef, _) | (And | Shl, Int(0), _) => 0,
            (Or, _, Int(-1) | Undef) | (Or, Int(-1), _) => -1,
            (And, Int(left), Int(right)) => left & right,
            (Or, Int(left), Int(right)) => left | right,
            (Xor, Int(left), Int(right)) => left ^ right,
            (Shl, Int(left), Int(right @ 0..32)) => left << right,
            _ => return None,
        };
        Some(self.builder.int(self.type_of(left), number))
    }
}
