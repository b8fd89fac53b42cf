//! Copies lines from one body into another, and remembers which line of the input each copy is and
//! through which calls it came. What to copy, and where to put it, is the inliner's business.

use cranelift_entity::{EntityRef, PrimaryMap, SecondaryMap, entity_impl};
use rustc_hash::FxHashMap;

use super::{
    Attachment, Body, Call, Editor, GlobalId, Inst, InstId, MdId, MdKind, MdOperand, Module, Name,
    Node, Op, Origin, Slice, Step, Text, Value,
};

/// Attachments that are true of one body, but would be false of two copies of it.
const UNCOPIED_KINDS: [&str; 4] = ["alias.scope", "noalias", "llvm.loop", "DIAssignID"];

/// An instruction of a function.
pub type Site = (GlobalId, InstId);

#[derive(Clone, Copy, PartialEq, Eq)]
struct LinkId(u32);
entity_impl!(LinkId, "link");

/// A line of the input, and the inlined call that it came through.
#[derive(Clone, Copy, Debug)]
struct Link {
    written: Site,
    call: Option<LinkId>,
}

/// Where a body's inlined lines come from.
#[derive(Clone, Debug, Default)]
pub struct Copies {
    lines: SecondaryMap<InstId, Option<Link>>,
    calls: PrimaryMap<LinkId, Link>,
}

impl Copies {
    fn link(&self, function: GlobalId, inst: InstId) -> Link {
        self.lines[inst].unwrap_or(Link { written: (function, inst), call: None })
    }

    /// The instruction of the input that a line of `function`, whose copies these are, stands for.
    pub fn written_as(&self, function: GlobalId, inst: InstId) -> Site {
        self.link(function, inst).written
    }

    /// An instruction that replaces a copy comes from where the copy does.
    pub(super) fn hand_over(&mut self, old: InstId, new: InstId) {
        if let Some(link) = self.lines[old] {
            self.lines[new] = Some(link);
        }
    }

    /// How many calls were inlined, at any depth.
    pub fn call_count(&self) -> usize {
        self.calls.len()
    }
}

impl Module {
    /// The instruction of the input that this one is, or is a copy of.
    pub fn written_as(&self, function: GlobalId, inst: InstId) -> Site {
        let body = self.globals[function].body();
        body.map_or((function, inst), |body| body.copies.written_as(function, inst))
    }

    /// The calls of the input that brought a copy here, innermost first.
    pub fn inlined_at(&self, function: GlobalId, inst: InstId) -> Vec<Site> {
        let Some(Body { copies, .. }) = self.globals[function].body() else {
            return Vec::new();
        };
        let outer = |link: &Link| link.call.map(|call| copies.calls[call]);
        let innermost = outer(&copies.link(function, inst));
        std::iter::successors(innermost, outer).map(|link| link.written).collect()
    }
}

/// Makes the copies for one call.
pub struct Cloner<'a> {
    callee: GlobalId,
    from: &'a Body,
    /// The call's own link. Those of the calls inlined in the callee follow it.
    call: LinkId,
    call_location: Option<MdId>,
    locations: FxHashMap<MdId, MdId>,
}

impl<'a> Cloner<'a> {
    pub fn new(editor: &mut Editor, call: InstId, callee: GlobalId, from: &'a Body) -> Self {
        let call_location = editor.body.attachment(call, MdKind::DBG);
        let copies = &mut editor.body.copies;
        let call = copies.calls.push(copies.link(editor.function, call));
        let cloner = Self { callee, from, call, call_location, locations: FxHashMap::default() };
        for &inner in from.copies.calls.values() {
            copies.calls.push(cloner.moved(inner));
        }
        cloner
    }

    fn moved(&self, link: Link) -> Link {
        let after_own = link.call.map_or(0, |inner| inner.index() + 1);
        Link { call: Some(LinkId::new(self.call.index() + after_own)), ..link }
    }

    /// A copy of the callee's line with these operands. It is not yet [placed](Editor::place).
    pub fn copy(&mut self, editor: &mut Editor, line: InstId, operands: &[Value]) -> InstId {
        let op = match self.from.call(line) {
            Some(call) => self.copy_call(editor, call),
            None => self.from[line].op,
        };
        let attachments = self.attachments(editor.module, line, true);
        self.create(editor, line, op, operands, attachments)
    }

    /// An unconditional branch that stands for the callee's terminator.
    pub fn jump(&mut self, editor: &mut Editor, terminator: InstId, target: Value) -> InstId {
        let attachments = self.attachments(editor.module, terminator, false);
        self.create(editor, terminator, Op::Br, &[target], attachments)
    }

    fn create(
        &self,
        editor: &mut Editor,
        line: InstId,
        op: Op,
        operands: &[Value],
        attachments: Vec<Attachment>,
    ) -> InstId {
        let Inst { ty, name, origin, .. } = self.from[line];
        let copy = Inst {
            op,
            ty,
            name: fresh_name(editor.module, name),
            operands: Slice::append(&mut editor.body.operands, operands.iter().copied()),
            attachments: Slice::append(&mut editor.body.attachments, attachments),
            origin: Origin::Added(origin.span(), Step::Inline),
        };
        let id = editor.create(copy);
        editor.body.copies.lines[id] = Some(self.moved(self.from.copies.link(self.callee, line)));
        id
    }

    /// The copy is no tail call, since its arguments may now point into the caller's stack.
    fn copy_call(&self, editor: &mut Editor, call: &Call) -> Op {
        let head = editor.module.text(call.head);
        let plain = head.strip_prefix("tail").or_else(|| head.strip_prefix("musttail"));
        let plain = plain.map(|rest| rest.trim_start().to_owned());
        let head = plain.map_or(call.head, |plain| editor.module.add_text(&plain));
        let arg_attrs = self.from.arg_attrs[call.args.range()].iter().copied();
        let args = Slice::append(&mut editor.body.arg_attrs, arg_attrs);
        Op::Call(editor.body.calls.push(Call { head, args, ..call.clone() }))
    }

    fn attachments(&mut self, module: &mut Module, line: InstId, all: bool) -> Vec<Attachment> {
        let is_copied = |attachment: &Attachment| {
            all && attachment.kind != MdKind::DBG
                && !UNCOPIED_KINDS.contains(&module.metadata.kind_name(attachment.kind))
        };
        let mut kept: Vec<_> =
            self.from.attachments(line).iter().copied().filter(is_copied).collect();
        let location = match self.from.attachment(line, MdKind::DBG) {
            Some(own) => Some(self.inlined_location(module, own)),
            None if self.from[line].is_label() => None,
            None => self.call_location,
        };
        kept.extend(location.map(|node| Attachment { kind: MdKind::DBG, node }));
        kept
    }

    /// The location, with the call's at the end of its `inlinedAt` chain.
    fn inlined_location(&mut self, module: &mut Module, own: MdId) -> MdId {
        let Some(mut at) = self.call_location else {
            return own;
        };
        let (mut chain, mut next) = (Vec::new(), Some(own));
        while let Some(location) = next {
            if let Some(&known) = self.locations.get(&location) {
                at = known;
                break;
            }
            // Until it is replaced below, this entry ends a chain that runs in a circle.
            self.locations.insert(location, at);
            chain.push(location);
            next = match module.node_field(location, "inlinedAt") {
                Some(MdOperand::Node(outer)) => Some(outer),
                _ => None,
            };
        }
        for old in chain.into_iter().rev() {
            let location = match module.metadata.nodes[old] {
                Node::InlinedLocation { location, .. } => location,
                _ => old,
            };
            at = module.metadata.nodes.push(Node::InlinedLocation { location, at });
            self.locations.insert(old, at);
        }
        at
    }
}

/// A name that the printer makes unique. Numbers and quoted names make no stem.
fn fresh_name(module: &Module, name: Name) -> Name {
    let is_stem = |text| !module.text(text).starts_with(|c: char| c == '"' || c.is_ascii_digit());
    match name {
        Name::Written(text) if is_stem(text) => Name::Fresh(text),
        Name::Written(_) | Name::Implicit(_) => Name::Fresh(Text::EMPTY),
        Name::None | Name::Fresh(_) => name,
    }
}
