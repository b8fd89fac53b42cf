//! Metadata. The source's nodes stay text and are read on demand, so unknown ones survive.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Body, ConstId, GlobalId, InstId, Module, Numbered, Step, Text};
use crate::lexer::{Token, tokens};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MdId(u32);
entity_impl!(MdId, "node");

/// The `dbg` of `!dbg !7`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct MdKind(u32);
entity_impl!(MdKind, "kind");

/// The kinds that every module has, in the order of their ids.
const COMMON_KINDS: [&str; 7] = [
    "dbg",
    "tbaa",
    "alias.scope",
    "noalias",
    "prof",
    "absolute_symbol",
    "llvm.amdgcn.lds.kernel.id",
];

impl MdKind {
    pub const DBG: Self = Self(0);
    pub const TBAA: Self = Self(1);
    pub const ALIAS_SCOPE: Self = Self(2);
    pub const NOALIAS: Self = Self(3);
    pub const PROF: Self = Self(4);
    pub const ABSOLUTE_SYMBOL: Self = Self(5);
    pub const KERNEL_ID: Self = Self(6);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment {
    pub kind: MdKind,
    pub node: MdId,
}

impl Attachment {
    pub fn find(attachments: &[Self], kind: MdKind) -> Option<MdId> {
        attachments
            .iter()
            .rfind(|attachment| attachment.kind == kind)
            .map(|attachment| attachment.node)
    }
}

/// A node that a pass added gets its number when it is first printed, and is left out if unused.
#[derive(Clone, Debug)]
pub enum Node {
    /// `!number = text`. Until the definition is read, the text is empty, at the first mention.
    Numbered { number: u32, text: Text },
    /// A node written where it is attached.
    Inline(Text),
    /// An added node that names no other added node.
    Literal(Text),
    /// An added list of nodes.
    List(Box<[MdId]>),
    /// An added alias scope or, with no domain, a domain.
    Scope { domain: Option<MdId> },
    /// One of the source's locations, with `at` for its `inlinedAt`.
    InlinedLocation { location: MdId, at: MdId },
}

/// A constant in metadata that mentions a global. It keeps nothing alive, and is blanked if a pass
/// removes what it mentions.
#[derive(Clone, Copy, Debug)]
pub struct HiddenUse {
    pub constant: ConstId,
    /// The type and the value.
    pub span: Span,
    pub holder: Holder,
    pub dropped: Option<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    /// An argument of a debug record or a call.
    Operand,
    /// `start` is where `distinct` would go: `None` if it is there already, or cannot be.
    Node { start: Option<u32>, debug_info: bool },
}

/// One operand of a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MdOperand<'a> {
    Node(MdId),
    /// With its quotes, for [`unquote`](crate::lexer::unquote).
    String(&'a str),
    /// With or without a type.
    Int(i128),
    Other,
}

#[derive(Clone, Debug)]
pub struct Metadata {
    pub nodes: PrimaryMap<MdId, Node>,
    pub by_number: Numbered<MdId>,
    /// Above every number in the source.
    pub first_free_number: u64,
    /// The nodes that `!llvm.module.flags` lists, with the step that added any of them.
    pub module_flags: Vec<(MdId, Option<Step>)>,
    /// The nodes that `!nvvm.annotations` lists.
    pub nvvm_annotations: Vec<MdId>,
    /// The nodes that `!llvm.ident` lists, which name the compiler.
    pub idents: Vec<MdId>,
    /// In source order.
    pub hidden_uses: Vec<HiddenUse>,
    kinds: IndexSet<Box<str>, FxBuildHasher>,
    literals: FxHashMap<Text, MdId>,
}

impl Default for Metadata {
    fn default() -> Self {
        Self {
            nodes: PrimaryMap::new(),
            by_number: Numbered::default(),
            first_free_number: 0,
            module_flags: Vec::new(),
            nvvm_annotations: Vec::new(),
            idents: Vec::new(),
            hidden_uses: Vec::new(),
            kinds: COMMON_KINDS.into_iter().map(Box::from).collect(),
            literals: FxHashMap::default(),
        }
    }
}

impl Metadata {
    /// The kind of this name, which has no `!`.
    #[inline]
    pub fn kind(&mut self, name: &str) -> MdKind {
        match name {
            "dbg" => MdKind::DBG,
            "tbaa" => MdKind::TBAA,
            _ => self
                .find_kind(name)
                .unwrap_or_else(|| MdKind::new(self.kinds.insert_full(name.into()).0)),
        }
    }

    /// `None` if nothing in the module has such an attachment.
    pub fn find_kind(&self, name: &str) -> Option<MdKind> {
        self.kinds.get_index_of(name).map(MdKind::new)
    }

    pub fn kind_name(&self, kind: MdKind) -> &str {
        &self.kinds[kind.index()]
    }
}

impl Module {
    /// The added node with this text, such as `!{i32 0, i32 1}`.
    pub fn add_node(&mut self, text: &str) -> MdId {
        let text = self.add_text(text);
        *self
            .metadata
            .literals
            .entry(text)
            .or_insert_with(|| self.metadata.nodes.push(Node::Literal(text)))
    }

    /// A node as written, from `distinct` or `!` on. Added lists, scopes and locations have no text.
    pub fn node_text(&self, node: MdId) -> &str {
        match self.metadata.nodes[node] {
            Node::Numbered { text, .. } | Node::Inline(text) | Node::Literal(text) => {
                self.text(text)
            }
            Node::List(_) | Node::Scope { .. } | Node::InlinedLocation { .. } => "",
        }
    }

    /// The mentions of globals in a node of the source.
    pub(crate) fn hidden_uses_in(&self, node: MdId) -> &[HiddenUse] {
        let Node::Numbered { text, .. } = self.metadata.nodes[node] else {
            return &[];
        };
        let all = &self.metadata.hidden_uses;
        let count_before = |offset| all.partition_point(|hidden| hidden.span.start < offset);
        &all[count_before(text.span().start)..count_before(text.span().end)]
    }

    /// The operands of a tuple, in order.
    pub fn node_operands(&self, node: MdId) -> Vec<MdOperand<'_>> {
        match &self.metadata.nodes[node] {
            Node::List(members) => members.iter().copied().map(MdOperand::Node).collect(),
            _ => self.node_fields(node).map(|(_, operand)| operand).collect(),
        }
    }

    /// A field of a debug-info node, such as `line`.
    pub fn node_field(&self, node: MdId, name: &str) -> Option<MdOperand<'_>> {
        let node = match self.metadata.nodes[node] {
            Node::InlinedLocation { at, .. } if name == "inlinedAt" => {
                return Some(MdOperand::Node(at));
            }
            Node::InlinedLocation { location, .. } => location,
            _ => node,
        };
        self.node_fields(node).find(|field| field.0 == name).map(|field| field.1)
    }

    /// Each operand with its field name, which is empty in a tuple.
    fn node_fields(&self, node: MdId) -> impl Iterator<Item = (&str, MdOperand<'_>)> {
        let (mut depth, mut name, mut operand) = (0usize, "", None);
        tokens(self.node_text(node)).filter_map(move |(token, text, _)| {
            let mut field = None;
            let closes = matches!(
                token,
                Token::CloseParen | Token::CloseBrace | Token::CloseBracket | Token::CloseAngle
            );
            if depth == 1 && (closes || token == Token::Comma) {
                field = operand.take().map(|operand| (std::mem::take(&mut name), operand));
            } else if depth == 1 && token == Token::Label {
                name = &text[..text.len() - 1];
            } else if depth == 1 {
                operand = Some(self.operand_ending_with(token, text).unwrap_or(MdOperand::Other));
            }
            match token {
                Token::OpenParen | Token::OpenBrace | Token::OpenBracket | Token::OpenAngle => {
                    depth += 1
                }
                _ if closes => depth = depth.saturating_sub(1),
                _ => {}
            }
            field
        })
    }

    fn operand_ending_with<'a>(&self, token: Token, text: &'a str) -> Option<MdOperand<'a>> {
        match token {
            Token::MetadataNumber => {
                self.metadata.by_number.get(text[1..].parse().ok()?).map(MdOperand::Node)
            }
            Token::String => Some(MdOperand::String(text)),
            Token::Int => text.parse().ok().map(MdOperand::Int),
            _ => None,
        }
    }

    /// A function's `!reqd_work_group_size`: x, y and z.
    pub fn required_workgroup_shape(&self, function: GlobalId) -> Option<[u32; 3]> {
        let kind = self.metadata.find_kind("reqd_work_group_size")?;
        let [MdOperand::Int(x), MdOperand::Int(y), MdOperand::Int(z)] =
            self.node_operands(self.globals[function].attachment(kind)?)[..]
        else {
            return None;
        };
        Some([x.try_into().ok()?, y.try_into().ok()?, z.try_into().ok()?])
    }

    /// The value of the module flag with this name.
    pub fn module_flag(&self, name: &str) -> Option<MdOperand<'_>> {
        self.metadata.module_flags.iter().find_map(
            |&(flag, _)| match self.node_operands(flag)[..] {
                [_, MdOperand::String(key), value] if key.trim_matches('"') == name => Some(value),
                _ => None,
            },
        )
    }

    /// The kinds of memory, `local` or `global`, to which a fence's `!mmra` limits it. That is one
    /// tag or a list of them, and `prefix` is how this release of LLVM starts such a tag.
    pub fn fenced_memories(&self, body: &Body, fence: InstId, prefix: &str) -> Vec<&str> {
        let kind = self.metadata.find_kind("mmra");
        let Some(node) = kind.and_then(|kind| body.attachment(fence, kind)) else {
            return Vec::new();
        };
        let listed = self.node_operands(node).into_iter().filter_map(|operand| match operand {
            MdOperand::Node(tag) => Some(tag),
            _ => None,
        });
        let memory = |tag| match self.node_operands(tag)[..] {
            [MdOperand::String(start), MdOperand::String(memory)] => {
                (start.trim_matches('"') == prefix).then(|| memory.trim_matches('"'))
            }
            _ => None,
        };
        listed.chain([node]).filter_map(memory).collect()
    }
}
