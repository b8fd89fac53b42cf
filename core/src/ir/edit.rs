//! The only way to change a function's body. Each change costs constant time, and is stamped with
//! the step that made it.

use std::ops::Index;
use std::sync::Arc;

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;

use super::{
    Attachment, BlockId, Body, Builder, GlobalId, GlobalKind, Inst, InstId, MdId, MdKind, Module,
    Name, Op, Origin, Slice, Step, TypeId, Value,
};

#[derive(Clone, Copy, Default)]
struct Links {
    previous: PackedOption<InstId>,
    next: PackedOption<InstId>,
    replacement: PackedOption<InstId>,
}

pub struct Editor<'m> {
    /// The module, without the body that is being edited.
    pub module: &'m mut Module,
    pub function: GlobalId,
    /// Its `order` stays as it was until editing ends; the links are current.
    pub(super) body: Body,
    links: Vec<Links>,
    removed: Vec<InstId>,
    first: PackedOption<InstId>,
    last: PackedOption<InstId>,
}

impl Module {
    /// Runs `change` on the body of a defined function.
    pub fn edit<T>(&mut self, function: GlobalId, change: impl FnOnce(&mut Editor) -> T) -> T {
        let mut shared = self.body_slot(function).take().expect("only definitions are edited");
        let body = Arc::make_mut(&mut shared);
        let mut editor = Editor::new(self, function, std::mem::take(body));
        let result = change(&mut editor);
        *body = editor.finish();
        *self.body_slot(function) = Some(shared);
        result
    }

    fn body_slot(&mut self, function: GlobalId) -> &mut Option<Arc<Body>> {
        match &mut self.globals[function].kind {
            GlobalKind::Function(function) => &mut function.body,
            _ => unreachable!("only functions are edited"),
        }
    }
}

impl Index<InstId> for Editor<'_> {
    type Output = Inst;

    fn index(&self, id: InstId) -> &Inst {
        &self.body[id]
    }
}

impl<'m> Editor<'m> {
    fn new(module: &'m mut Module, function: GlobalId, body: Body) -> Self {
        let mut links = Vec::with_capacity(body.insts.len() + 32);
        links.resize(body.insts.len(), Links::default());
        for pair in body.order.windows(2) {
            links[pair[0].index()].next = pair[1].into();
            links[pair[1].index()].previous = pair[0].into();
        }
        let (first, last) = (body.order.first().copied().into(), body.order.last().copied().into());
        Self { module, function, body, links, removed: Vec::new(), first, last }
    }

    fn finish(mut self) -> Body {
        let links = &self.links;
        self.body.order.clear();
        self.body.order.extend(std::iter::successors(self.first.expand(), |id| {
            links[id.index()].next.expand()
        }));
        if !self.removed.is_empty() {
            self.forget_removed();
        }
        self.body.edited = true;
        self.body
    }

    /// Leaves no mention of a removed instruction, nor any of its operands, for a scan to find.
    fn forget_removed(&mut self) {
        for operand in &mut self.body.operands {
            if let Value::Inst(id) | Value::Edge(id) = operand {
                while let Some(replacement) = self.links[id.index()].replacement.expand() {
                    *id = replacement;
                }
            }
        }
        for &id in &self.removed {
            self.body.operands[self.body.insts[id].operands.range()].fill(Value::Inst(id));
        }
    }

    /// Every instruction's current fields, but the order as it was when editing began.
    pub fn body(&self) -> &Body {
        &self.body
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        let function =
            self.module.globals[self.function].function().expect("only functions are edited");
        self.module.type_in(function, &self.body, value)
    }

    pub fn entry(&self) -> BlockId {
        BlockId(self.first.expect("a body has a block"))
    }

    /// The lines that now follow `id`, labels and debug records included.
    pub fn following(&self, id: InstId) -> impl Iterator<Item = InstId> {
        std::iter::successors(self.links[id.index()].next.expand(), |id| {
            self.links[id.index()].next.expand()
        })
    }

    /// The line after a block's label and phis. It may be a debug record.
    pub fn head(&self, block: BlockId) -> InstId {
        let is_preamble = |id: &InstId| matches!(self[*id].op, Op::Phi(_) | Op::LandingPad { .. });
        self.following(block.0).find(|id| !is_preamble(id)).expect("a block ends in a terminator")
    }

    /// The line itself or, if it is a debug record, the instruction that the record precedes.
    pub fn skip_debug_records(&self, line: InstId) -> InstId {
        let mut lines = std::iter::once(line).chain(self.following(line));
        lines.find(|&id| self[id].op != Op::DebugRecord).expect("a block ends in a terminator")
    }

    /// The entry block's first instruction that is no fixed-size `alloca`.
    pub fn after_allocas(&self) -> InstId {
        let is_fixed_alloca = |id| {
            matches!(self[id].op, Op::Alloca(..))
                && self.body.operands(id).iter().all(|&count| self.is_int(count))
        };
        let mut lines = self.following(self.entry().0);
        lines
            .find(|&id| self[id].op != Op::DebugRecord && !is_fixed_alloca(id))
            .expect("a block ends in a terminator")
    }

    fn is_int(&self, value: Value) -> bool {
        value.as_const().is_some_and(|constant| self.module.consts.int(constant).is_some())
    }

    /// Inserts before a line. New instructions take their cause and debug location from it.
    pub fn before(&mut self, line: InstId, step: Step) -> Builder<'_, 'm> {
        let model =
            if self[line].op == Op::DebugRecord { self.skip_debug_records(line) } else { line };
        let (cause, location) =
            (self[model].origin.span(), self.body.attachment(model, MdKind::DBG));
        Builder::new(self, Some(line), cause, step, location)
    }

    /// Inserts after the last block, with no debug location.
    pub fn at_end(&mut self, step: Step) -> Builder<'_, 'm> {
        let cause = self.module.globals[self.function].name_span;
        Builder::new(self, None, cause, step, None)
    }

    pub fn set_operand(&mut self, id: InstId, index: usize, value: impl Into<Value>, step: Step) {
        let start = self.body[id].operands.range().start;
        self.body.operands[start + index] = value.into();
        self.body.insts[id].origin.edit(step);
    }

    pub fn set_op(&mut self, id: InstId, op: Op, step: Step) {
        self.body.insts[id].op = op;
        self.body.insts[id].origin.edit(step);
    }

    /// Sets or, with `None`, removes an attachment.
    pub fn attach(&mut self, id: InstId, kind: MdKind, node: Option<MdId>, step: Step) {
        if self.body.attachment(id, kind) == node {
            return;
        }
        let all = &mut self.body.attachments;
        let start = all.len();
        for index in self.body.insts[id].attachments.range() {
            if all[index].kind != kind {
                all.push(all[index]);
            }
        }
        all.extend(node.map(|node| Attachment { kind, node }));
        self.body.insts[id].attachments = Slice::new(start..all.len());
        self.body.insts[id].origin.edit(step);
    }

    /// Adds a predecessor to a phi, for an edge that did not exist when the phi was made.
    pub fn add_incoming(&mut self, phi: InstId, value: Value, terminator: InstId) {
        let (start, old) = (self.body.operands.len(), self.body[phi].operands.range());
        self.body.operands.extend_from_within(old.clone());
        self.body.operands[old].fill(Value::Inst(phi));
        self.body.operands.extend([value, Value::Edge(terminator)]);
        self.body.insts[phi].operands = Slice::new(start..self.body.operands.len());
    }

    /// Removes `old` in favour of `new`, an instruction just added beside it. `new` takes over the
    /// name, so copied lines stay true, and all uses once editing ends.
    pub fn replace(&mut self, old: InstId, new: InstId) {
        let Origin::Added(_, step) = self[new].origin else {
            unreachable!("a replacement is a new instruction")
        };
        let Inst { name, mut origin, .. } = self[old];
        origin.edit(step);
        self.body.insts[new].origin = origin;
        if name != Name::None {
            self.body.insts[new].name = name;
        }
        self.links[old.index()].replacement = new.into();
        self.remove(old, step);
    }

    /// Removes an instruction that has no uses.
    pub fn remove(&mut self, id: InstId, step: Step) {
        let Links { previous, next, .. } = self.links[id.index()];
        self.link(previous, next);
        self.removed.push(id);
        self.body.insts[id].origin.edit(step);
    }

    /// A line that is not yet in the sequence.
    pub(super) fn create(&mut self, inst: Inst) -> InstId {
        self.links.push(Links::default());
        self.body.insts.push(inst)
    }

    pub(super) fn insert(&mut self, id: InstId, before: Option<InstId>) {
        let previous = before.map_or(self.last, |before| self.links[before.index()].previous);
        self.link(previous, id.into());
        self.link(id.into(), before.into());
    }

    fn link(&mut self, previous: PackedOption<InstId>, next: PackedOption<InstId>) {
        *previous.expand().map_or(&mut self.first, |id| &mut self.links[id.index()].next) = next;
        *next.expand().map_or(&mut self.last, |id| &mut self.links[id.index()].previous) = previous;
    }
}
