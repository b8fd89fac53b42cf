//! Emits instructions at one place in a body. Calls read like the IR that they write.
//!
//! Labels are lines like any other, so control flow is written in reading order too: end the
//! current block with a branch, [`start`](Builder::start) the next, and whatever followed the
//! insertion point belongs to the last block started.

use super::{
    Access, Attachment, BinOp, BlockId, Bundle, Call, CallKind, CastOp, Editor, Flags, Inst,
    InstId, IntPredicate, MdId, MdKind, Module, Name, Op, Origin, Slice, Step, Text, TypeId, Value,
};
use crate::source::Span;

pub struct Builder<'e, 'm> {
    pub editor: &'e mut Editor<'m>,
    before: Option<InstId>,
    cause: Span,
    step: Step,
    attachments: Slice,
    next_name: Text,
}

impl<'e, 'm> Builder<'e, 'm> {
    pub(super) fn new(
        editor: &'e mut Editor<'m>,
        before: Option<InstId>,
        cause: Span,
        step: Step,
        location: Option<MdId>,
    ) -> Self {
        let mut builder = Self {
            editor,
            before,
            cause,
            step,
            attachments: Slice::default(),
            next_name: Text::EMPTY,
        };
        builder.set_location(location);
        builder
    }

    pub fn module(&mut self) -> &mut Module {
        self.editor.module
    }

    fn origin(&self) -> Origin {
        Origin::Added(self.cause, self.step)
    }

    pub fn set_step(&mut self, step: Step) {
        self.step = step;
    }

    /// Names the part of the source for whose sake all that follows is added.
    pub fn set_cause(&mut self, cause: Span) {
        self.cause = cause;
    }

    /// Sets the `!dbg` of all that follows.
    pub fn set_location(&mut self, location: Option<MdId>) {
        self.set_attachments(location.map(|node| Attachment { kind: MdKind::DBG, node }));
    }

    /// Sets all the attachments of all that follows.
    pub fn set_attachments(&mut self, attachments: impl IntoIterator<Item = Attachment>) {
        self.attachments = Slice::append(&mut self.editor.body.attachments, attachments);
    }

    /// Names the next instruction. The stem must need no quotes.
    pub fn named(&mut self, stem: &str) -> &mut Self {
        self.next_name = self.editor.module.add_text(stem);
        self
    }

    /// Emits the instruction as it is, folding nothing.
    pub fn emit(
        &mut self,
        op: Op,
        ty: TypeId,
        operands: impl IntoIterator<Item = Value>,
    ) -> InstId {
        let stem = std::mem::replace(&mut self.next_name, Text::EMPTY);
        let name = if ty == TypeId::VOID { Name::None } else { Name::Fresh(stem) };
        let operands = Slice::append(&mut self.editor.body.operands, operands);
        let id = self.editor.create(Inst {
            op,
            ty,
            name,
            operands,
            attachments: self.attachments,
            origin: self.origin(),
        });
        self.editor.insert(id, self.before);
        id
    }

    /// A block to branch to now and [`start`](Self::start) later.
    pub fn new_block(&mut self, stem: &str) -> BlockId {
        let (name, none) = (Name::Fresh(self.editor.module.add_text(stem)), Slice::default());
        BlockId(self.editor.create(Inst {
            op: Op::Label,
            ty: TypeId::LABEL,
            name,
            operands: none,
            attachments: none,
            origin: self.origin(),
        }))
    }

    pub fn start(&mut self, block: BlockId) {
        self.editor.insert(block.0, self.before);
    }

    pub fn br(&mut self, target: BlockId) -> InstId {
        self.emit(Op::Br, TypeId::VOID, [target.into()])
    }

    pub fn cond_br(&mut self, condition: Value, if_true: BlockId, if_false: BlockId) -> InstId {
        self.emit(Op::Br, TypeId::VOID, [condition, if_true.into(), if_false.into()])
    }

    /// Each value comes with the terminator that leads here.
    pub fn phi(&mut self, ty: TypeId, incoming: &[(Value, InstId)]) -> InstId {
        self.emit(
            Op::Phi(Flags::empty()),
            ty,
            incoming.iter().flat_map(|&(value, terminator)| [value, Value::Edge(terminator)]),
        )
    }

    pub fn int(&mut self, ty: TypeId, value: impl Into<i128>) -> Value {
        self.editor.module.int(ty, value).into()
    }

    /// A constant stays a constant where LLVM 22 has such a constant expression or can fold it.
    pub fn cast(&mut self, op: CastOp, value: Value, to: TypeId) -> Value {
        if self.editor.type_of(value) == to {
            return value;
        }
        if let Some(folded) =
            value.as_const().and_then(|it| self.module().constant_cast(op, it, to))
        {
            self.next_name = Text::EMPTY;
            return folded.into();
        }
        self.emit(Op::Cast(op, Flags::empty()), to, [value]).into()
    }

    /// Does not fold.
    pub fn binary(&mut self, op: BinOp, left: Value, right: Value) -> Value {
        self.emit(Op::Binary(op, Flags::empty()), self.editor.type_of(left), [left, right]).into()
    }

    /// `left op right`, where `right` is a number of `left`'s type. Does not fold.
    pub fn binary_with(&mut self, op: BinOp, left: Value, right: impl Into<i128>) -> Value {
        let right = self.int(self.editor.type_of(left), right);
        self.binary(op, left, right)
    }

    /// Compares scalars. Does not fold.
    pub fn icmp(&mut self, predicate: IntPredicate, left: Value, right: Value) -> Value {
        self.emit(Op::ICmp(predicate, Flags::empty()), TypeId::I1, [left, right]).into()
    }

    /// Does not fold.
    pub fn gep_inbounds(&mut self, element: TypeId, base: Value, indices: &[Value]) -> Value {
        let mut ty = self.editor.type_of(base);
        for &index in indices {
            let index = self.editor.type_of(index);
            let types = &mut self.editor.module.types;
            if types.vector_len(index).is_some() {
                ty = types.shaped_like(index, types.scalar(ty));
            }
        }
        self.emit(
            Op::Gep(element, Flags::inbounds),
            ty,
            std::iter::once(base).chain(indices.iter().copied()),
        )
        .into()
    }

    /// A plain load at the type's own alignment.
    pub fn load(&mut self, ty: TypeId, pointer: Value) -> Value {
        let access = Access::plain(self.editor.module.types.sized(ty).align);
        self.emit(Op::Load(access), ty, [pointer]).into()
    }

    /// A plain store at the type's own alignment.
    pub fn store(&mut self, value: Value, pointer: Value) -> InstId {
        let access =
            Access::plain(self.editor.module.types.sized(self.editor.type_of(value)).align);
        self.emit(Op::Store(access), TypeId::VOID, [value, pointer])
    }

    /// The name of an intrinsic that is overloaded for these operands: `llvm.memset.p3.i32`.
    pub fn overloaded(&self, family: &str, operands: &[Value]) -> String {
        let types = operands.iter().map(|&operand| self.editor.type_of(operand));
        self.editor.module.types.overloaded(family, types)
    }

    /// Declares a function if the module lacks it.
    pub fn declare(&mut self, name: &str, ret: TypeId, params: &[TypeId]) -> Value {
        let callee = self.editor.module.declare(name, ret, params, self.origin());
        self.editor.module.globals[callee].address.into()
    }

    /// Calls a function by name, declaring it if the module lacks it.
    pub fn call(&mut self, name: &str, ret: TypeId, args: &[Value]) -> InstId {
        self.call_with(name, ret, args, "", None)
    }

    /// A call with attributes, and with a bundle of one operand whose tag includes its quotes.
    pub fn call_with(
        &mut self,
        name: &str,
        ret: TypeId,
        args: &[Value],
        attrs: &str,
        bundle: Option<(&str, Value)>,
    ) -> InstId {
        let params: Vec<_> = args.iter().map(|&arg| self.editor.type_of(arg)).collect();
        let callee = self.declare(name, ret, &params);
        let module = &mut *self.editor.module;
        let call = Call {
            kind: CallKind::Call,
            head: module.add_text("call"),
            signature: None,
            args: Slice::append(&mut self.editor.body.arg_attrs, args.iter().map(|_| Text::EMPTY)),
            attrs: module.add_text(attrs),
            bundles: bundle
                .iter()
                .map(|(tag, _)| Bundle { tag: module.add_text(tag), operand_count: 1 })
                .collect(),
        };
        let call = self.editor.body.calls.push(call);
        let operands = std::iter::once(callee)
            .chain(args.iter().copied())
            .chain(bundle.map(|(_, operand)| operand));
        self.emit(Op::Call(call), ret, operands)
    }
}
