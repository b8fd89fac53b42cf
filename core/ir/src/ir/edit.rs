//! The only way to change a function's body. Each change costs constant time, and is stamped with
//! the step that made it.

use std::ops::Index;
use std::sync::Arc;

use cranelift_entity::EntityRef;
use cranelift_entity::packed_option::PackedOption;
use rustc_hash::FxHashMap;

use super::{
    Attachment, BlockId, Body, Builder, Function, GlobalId, GlobalKind, Inst, InstId, MdId, MdKind,
    Module, Name, Op, Origin, Slice, Step, TypeId, Value,
};
use crate::lexer::{Token, tokens};

#[derive(Clone, Copy, Default)]
struct Links {
    previous: PackedOption<InstId>,
    next: PackedOption<InstId>,
    is_removed: bool,
}

pub struct Editor<'m> {
    /// The module, without the body that is being edited.
    pub module: &'m mut Module,
    pub function: GlobalId,
    /// Its `order` stays as it was until editing ends; the links are current.
    pub(super) body: Body,
    links: Vec<Links>,
    removed: Vec<InstId>,
    /// What stands for each replaced instruction, with the step to blame if it has another name.
    replacements: FxHashMap<InstId, (Value, Option<Step>)>,
    /// The source's names that no longer stand for a value of their old type.
    lost_names: Vec<(Name, Step)>,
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
        let (removed, replacements, lost_names) = Default::default();
        Self { module, function, body, links, removed, replacements, lost_names, first, last }
    }

    fn finish(mut self) -> Body {
        self.remove_stale_debug_records();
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
        // A replacement can only lead to one made later, so this leaves no chain to follow.
        for old in self.removed.iter().rev() {
            if let Some(&(next, step)) = self.replacements.get(old) {
                let (last, later_step) = self.current(next);
                self.replacements.insert(*old, (last, step.or(later_step)));
            }
        }
        for position in 0..self.body.order.len() {
            let line = self.body.order[position];
            for index in self.body[line].operands.range() {
                let (value, renamed_by) = self.current(self.body.operands[index]);
                self.body.operands[index] = value;
                if let Some(step) = renamed_by {
                    self.touch(line, step);
                }
            }
        }
        for &id in &self.removed {
            self.body.operands[self.body.insts[id].operands.range()].fill(Value::Inst(id));
        }
    }

    /// What now stands for a value, and the step that gave it another name, if one did.
    fn current(&self, mut value: Value) -> (Value, Option<Step>) {
        let mut renamed_by = None;
        while let Value::Inst(id) | Value::Edge(id) = value
            && self.is_removed(id)
            && let Some(&(next, step)) = self.replacements.get(&id)
        {
            renamed_by = renamed_by.or(step);
            value = match (value, next) {
                (Value::Edge(_), Value::Inst(terminator)) => Value::Edge(terminator),
                _ => next,
            };
        }
        (value, renamed_by)
    }

    /// A debug record is only ever copied, so one that mentions a lost name has to go.
    fn remove_stale_debug_records(&mut self) {
        if self.lost_names.is_empty() {
            return;
        }
        let module = &*self.module;
        let spelled = |&(name, step): &(Name, Step)| match name {
            Name::Written(text) => Some((module.text(text).to_owned(), step)),
            Name::Implicit(number) => Some((number.to_string(), step)),
            Name::None | Name::Fresh(_) => None,
        };
        let lost: FxHashMap<_, _> = self.lost_names.iter().filter_map(spelled).collect();
        let stale = |(id, record): (InstId, &Inst)| {
            let words = tokens(module.source.slice(record.origin.span()));
            let mut locals = words.filter(|word| word.0 == Token::Local);
            Some((id, *locals.find_map(|(_, local, _)| lost.get(&local[1..]))?))
        };
        let records = self
            .body
            .iter()
            .filter(|(id, line)| line.op == Op::DebugRecord && !self.is_removed(*id));
        for (record, step) in records.filter_map(stale).collect::<Vec<_>>() {
            self.remove(record, step);
        }
    }

    /// An operand, or what has replaced it.
    pub fn operand(&self, id: InstId, index: usize) -> Value {
        self.current(self.body.operands(id)[index]).0
    }

    pub fn is_removed(&self, id: InstId) -> bool {
        self.links[id.index()].is_removed
    }

    pub fn header(&self) -> &Function {
        self.module.globals[self.function].function().expect("only functions are edited")
    }

    /// Every instruction's current fields, but the order as it was when editing began.
    pub fn body(&self) -> &Body {
        &self.body
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_in(self.header(), &self.body, value)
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
        let mut lines = self.following(self.entry().0);
        lines
            .find(|&id| self[id].op != Op::DebugRecord && !self.is_fixed_alloca(id))
            .expect("a block ends in a terminator")
    }

    pub fn is_fixed_alloca(&self, id: InstId) -> bool {
        self.module.is_fixed_alloca(self.body(), id)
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

    /// Changes the type of a result. Its users must be [touched](Self::touch), as they spell it too.
    pub fn set_type(&mut self, id: InstId, ty: TypeId, step: Step) {
        self.body.insts[id].ty = ty;
        self.lost_names.push((self[id].name, step));
        self.touch(id, step);
    }

    /// Makes a call go to a function of another type, which its arguments already suit.
    pub fn set_callee(&mut self, id: InstId, callee: Value, step: Step) {
        let Op::Call(call) = self[id].op else { unreachable!("only calls have a callee") };
        self.body.calls[call].signature = None;
        self.set_operand(id, 0, callee, step);
    }

    /// Has a line printed from its fields, and no longer copied from the source.
    pub fn touch(&mut self, id: InstId, step: Step) {
        self.body.insts[id].origin.edit(step);
    }

    /// Gives a new instruction the operands that were not known when it was made.
    pub fn set_operands(&mut self, id: InstId, operands: impl IntoIterator<Item = Value>) {
        self.body.insts[id].operands = Slice::append(&mut self.body.operands, operands);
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
        self.body.copies.hand_over(old, new);
        self.body.insts[new].origin = origin;
        if name != Name::None {
            self.body.insts[new].name = name;
        }
        if self[old].ty != self[new].ty {
            self.lost_names.push((name, step));
        }
        self.replacements.insert(old, (new.into(), None));
        self.unlink(old, step);
    }

    /// Removes `old` in favour of any value of its type. Its users change once editing ends.
    pub fn replace_by_value(&mut self, old: InstId, value: Value, step: Step) {
        // Only in unreachable code can an instruction come to stand for itself.
        let value = match self.current(value).0 {
            same if same == old.into() => self.module.poison(self[old].ty).into(),
            other => other,
        };
        self.replacements.insert(old, (value, Some(step)));
        self.remove(old, step);
    }

    /// Removes an instruction that has no uses.
    pub fn remove(&mut self, id: InstId, step: Step) {
        if self[id].name != Name::None {
            self.lost_names.push((self[id].name, step));
        }
        self.unlink(id, step);
    }

    /// Puts a line that is not yet in the sequence before one that is.
    pub fn place(&mut self, id: InstId, before: InstId) {
        self.insert(id, Some(before));
    }

    fn unlink(&mut self, id: InstId, step: Step) {
        let Links { previous, next, .. } = self.links[id.index()];
        self.link(previous, next);
        self.removed.push(id);
        self.links[id.index()].is_removed = true;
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
