//! An edited body: which lines to copy, and what to call the new values.

use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;

use super::Printer;
use crate::ir::{Body, Function, Global, Inst, InstId, Name, Op, Origin, Step, Value};

/// What is known of the body that is being printed.
#[derive(Default)]
pub(super) struct Locals {
    /// For each terminator, the label of its block. For a label, itself.
    block_of: Vec<InstId>,
    /// For each label, the step that gave its block a new predecessor, if one did.
    new_predecessor: Vec<Option<Step>>,
    /// Added to an id, this gives a suffix that no name in the source has.
    suffix_offset: i64,
    /// The step that removed a numbered value, after which no number may be left implicit.
    broke_numbering: Option<Step>,
}

/// The function whose lines are being printed.
#[derive(Clone, Copy)]
pub(super) struct Scope<'m> {
    pub function: &'m Function,
    pub body: &'m Body,
}

impl<'m> Printer<'m> {
    pub(super) fn body(&mut self, global: &'m Global, body: &'m Body) {
        let scope =
            Scope { function: global.function().expect("a body belongs to a function"), body };
        self.survey(body);
        self.locals.broke_numbering = self.step_that_broke_numbering(body);
        let mut unprinted =
            body.insts.values().take(body.written as usize).map(|inst| inst.origin).peekable();
        // Where the last line from the source ended. Added lines go after its comment.
        let mut last_end = body.span.start;
        for (id, inst) in body.iter() {
            let span = inst.origin.span();
            if inst.origin.is_added() {
                self.out.copy_through_line(last_end);
            } else {
                while let Some(earlier) = unprinted.next_if(|origin| origin.span() <= span) {
                    if let Origin::Edited(removed, step) = earlier
                        && removed < span
                    {
                        self.out.remove(removed, step);
                    }
                }
                last_end = if span.is_empty() { last_end } else { span.end };
            }
            if inst.is_label() { self.label(scope, id) } else { self.line(scope, id) }
        }
    }

    fn survey(&mut self, body: &Body) {
        let locals = &mut self.locals;
        locals.block_of.clear();
        locals.block_of.resize(body.insts.len(), body.order[0]);
        locals.new_predecessor.clear();
        locals.new_predecessor.resize(body.insts.len(), None);
        for (block, insts) in body.blocks() {
            let terminator = *insts.last().expect("a block ends in a terminator");
            locals.block_of[terminator.index()] = block.0;
            if let Origin::Added(_, step) = body[block.0].origin {
                body.successors(terminator)
                    .for_each(|target| locals.new_predecessor[target.0.index()] = Some(step));
            }
        }
        locals.suffix_offset = body.highest_suffix + 1 - i64::from(body.written);
    }

    fn step_that_broke_numbering(&self, body: &Body) -> Option<Step> {
        let number = |inst: &Inst| match inst.name {
            Name::Implicit(number) => Some(number),
            Name::Written(text) => self.module.text(text).parse().ok(),
            Name::None | Name::Fresh(_) => None,
        };
        let is_implicit = |(_, inst): (InstId, &Inst)| matches!(inst.name, Name::Implicit(_));
        body.iter().skip(1).any(is_implicit).then_some(())?;
        let kept: FxHashSet<_> = body.iter().filter_map(|(_, inst)| number(inst)).collect();
        body.insts.values().find_map(|inst| match inst.origin {
            Origin::Edited(_, step) if !kept.contains(&number(inst)?) => Some(step),
            _ => None,
        })
    }

    fn label(&mut self, scope: Scope<'m>, id: InstId) {
        let (inst, new_predecessor) = (&scope.body[id], self.locals.new_predecessor[id.index()]);
        let span = inst.origin.span();
        let renumbered = self.locals.broke_numbering.filter(|_| id != scope.body.order[0]);
        let origin = match (inst.name, new_predecessor) {
            (Name::Written(_), Some(step)) => {
                return self.out.drop_predecessors_comment(span, step);
            }
            (Name::Implicit(_), Some(step)) => Origin::Added(span, step),
            (Name::Implicit(_), None) => match renumbered {
                Some(step) => Origin::Added(span, step),
                None => return,
            },
            (Name::Fresh(_), _) => inst.origin,
            _ => return,
        };
        if !inst.origin.is_added() {
            self.out.copy_to_line_of(span.start);
        }
        self.out.begin(origin, if id == scope.body.order[0] { "" } else { "\n" });
        self.name(inst.name, id);
        self.out.push(":");
        self.out.end(origin);
    }

    fn line(&mut self, scope: Scope<'m>, id: InstId) {
        let mut origin = scope.body[id].origin;
        if let (Name::Implicit(_), Some(step)) = (scope.body[id].name, self.locals.broke_numbering)
        {
            origin.edit(step);
        }
        if let Op::Phi(_) = scope.body[id].op {
            for operand in scope.body.operands(id) {
                if let Value::Edge(terminator) = operand
                    && let Origin::Added(_, step) =
                        scope.body[self.locals.block_of[terminator.index()]].origin
                {
                    origin.edit(step);
                }
            }
        }
        if self.must_rebuild(origin) && scope.body[id].op != Op::DebugRecord {
            self.out.begin(origin, "  ");
            self.instruction(scope, id);
            self.out.end(origin);
        }
    }

    /// Writes a name without its `%`. A fresh one gets a suffix from the id of its instruction.
    pub(super) fn name(&mut self, name: Name, id: InstId) {
        match name {
            Name::Written(text) => self.out.push(self.module.text(text)),
            Name::Implicit(number) => self.out.number(number),
            Name::Fresh(stem) => {
                self.out.write([if stem.is_empty() { "t" } else { self.module.text(stem) }, "."]);
                self.out.number(self.locals.suffix_offset + id.index() as i64);
            }
            Name::None => unreachable!("an operand has a result"),
        }
    }

    pub(super) fn value(&mut self, scope: Scope<'m>, value: Value) {
        let (name, id) = match value {
            Value::Const(constant) => return self.constant(constant),
            Value::Arg(index) => (scope.function.params[index as usize].name, InstId::new(0)),
            Value::Inst(id) => (scope.body[id].name, id),
            Value::Block(block) => (scope.body[block.0].name, block.0),
            Value::Edge(terminator) => {
                let label = self.locals.block_of[terminator.index()];
                (scope.body[label].name, label)
            }
        };
        self.out.push("%");
        self.name(name, id);
    }
}
