//! A function's body: one sequence of labels and instructions. Only an `Editor` changes it.

use std::ops::{Index, Range};

use cranelift_entity::{PrimaryMap, entity_impl};

use super::{Attachment, ConstId, Copies, MdId, MdKind, Op, Origin, Text, TypeId};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InstId(u32);
entity_impl!(InstId, "inst");

/// A block, named by its [`Op::Label`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BlockId(pub InstId);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CallId(u32);
entity_impl!(CallId, "call");

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Inst(InstId),
    Arg(u32),
    /// A global's address is a constant too.
    Const(ConstId),
    Block(BlockId),
    /// A phi's predecessor, named by its terminator. Splitting that block then needs no repair.
    Edge(InstId),
}

impl From<InstId> for Value {
    fn from(inst: InstId) -> Self {
        Self::Inst(inst)
    }
}

impl From<ConstId> for Value {
    fn from(constant: ConstId) -> Self {
        Self::Const(constant)
    }
}

impl From<BlockId> for Value {
    fn from(block: BlockId) -> Self {
        Self::Block(block)
    }
}

impl Value {
    pub fn as_inst(self) -> Option<InstId> {
        match self {
            Self::Inst(inst) => Some(inst),
            _ => None,
        }
    }

    pub fn as_const(self) -> Option<ConstId> {
        match self {
            Self::Const(constant) => Some(constant),
            _ => None,
        }
    }
}

/// Source names never change, so copied lines stay valid and both panes show the same names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Name {
    /// The instruction has no result.
    None,
    /// As the source spells it, without `%` or `:`.
    Written(Text),
    /// The number that LLVM gives a value for which the source has no name.
    Implicit(u32),
    /// A stem, which the printer makes unique.
    Fresh(Text),
}

/// A run of entries in one of a body's flat lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slice {
    start: u32,
    end: u32,
}

impl Slice {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn append<T>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = list.len();
        list.extend(items);
        Self::new(start..list.len())
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    /// The result's type, or `void`.
    pub ty: TypeId,
    pub name: Name,
    pub operands: Slice,
    pub attachments: Slice,
    pub origin: Origin,
}

impl Inst {
    #[inline]
    pub fn is_label(&self) -> bool {
        matches!(self.op, Op::Label)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallKind {
    Call,
    Invoke,
    CallBr,
}

#[derive(Clone, Copy, Debug)]
pub struct Bundle {
    /// With its quotes.
    pub tag: Text,
    pub operand_count: u32,
}

#[derive(Clone, Debug)]
pub struct Call {
    pub kind: CallKind,
    /// All that precedes the return type: `tail call fast noundef`.
    pub head: Text,
    /// The function type, where the call spells it out.
    pub signature: Option<TypeId>,
    /// One entry of [`Body::arg_attrs`] for each argument.
    pub args: Slice,
    pub attrs: Text,
    pub bundles: Box<[Bundle]>,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    /// The source's lines come first, in its order. Removed ones keep their entry.
    pub insts: PrimaryMap<InstId, Inst>,
    /// The live labels and instructions, in order. The first is the entry block's label.
    pub order: Vec<InstId>,
    pub operands: Vec<Value>,
    pub attachments: Vec<Attachment>,
    pub calls: PrimaryMap<CallId, Call>,
    pub arg_attrs: Vec<Text>,
    /// The source between the braces.
    pub span: Span,
    /// How many of `insts` are the source's.
    pub written: u32,
    /// The highest `N` among the source's names of the form `stem.N`.
    pub highest_suffix: i64,
    pub edited: bool,
    pub copies: Copies,
}

impl Index<InstId> for Body {
    type Output = Inst;

    #[inline]
    fn index(&self, id: InstId) -> &Inst {
        &self.insts[id]
    }
}

impl Body {
    /// The labels and instructions, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (InstId, &Inst)> {
        self.order.iter().map(|&id| (id, &self.insts[id]))
    }

    /// A measure of the memory that the body takes, in lines of the usual length.
    pub fn size(&self) -> u64 {
        (self.insts.len().max(self.operands.len() / 4) + self.copies.call_count()) as u64
    }

    /// Each block with its instructions, the entry block first.
    pub fn blocks(&self) -> impl Iterator<Item = (BlockId, &[InstId])> {
        self.order
            .chunk_by(|_, &next| !self[next].is_label())
            .map(|lines| (BlockId(lines[0]), &lines[1..]))
    }

    #[inline]
    pub fn operands(&self, id: InstId) -> &[Value] {
        &self.operands[self[id].operands.range()]
    }

    /// Every constant operand, in no useful order. This is far quicker than asking each instruction.
    #[inline]
    pub fn constants(&self) -> impl Iterator<Item = ConstId> {
        self.operands.iter().filter_map(|operand| operand.as_const())
    }

    pub fn attachments(&self, id: InstId) -> &[Attachment] {
        &self.attachments[self[id].attachments.range()]
    }

    pub fn attachment(&self, id: InstId, kind: MdKind) -> Option<MdId> {
        Attachment::find(self.attachments(id), kind)
    }

    pub fn call(&self, id: InstId) -> Option<&Call> {
        match self[id].op {
            Op::Call(call) => Some(&self.calls[call]),
            _ => None,
        }
    }

    /// A call's arguments; nothing for another instruction.
    pub fn args(&self, id: InstId) -> &[Value] {
        self.call(id).map_or(&[], |call| &self.operands(id)[1..=call.args.range().len()])
    }

    #[inline]
    pub fn is_terminator(&self, id: InstId) -> bool {
        match self[id].op {
            Op::Ret | Op::Br | Op::Switch | Op::IndirectBr | Op::Resume | Op::Unreachable => true,
            Op::Call(call) => self.calls[call].kind != CallKind::Call,
            _ => false,
        }
    }

    /// The blocks that a terminator can branch to, once for each edge.
    pub fn successors(&self, terminator: InstId) -> impl Iterator<Item = BlockId> {
        self.operands(terminator).iter().filter_map(|operand| match *operand {
            Value::Block(block) => Some(block),
            _ => None,
        })
    }
}
