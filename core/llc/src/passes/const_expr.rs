//! Turns the constants that mention LDS into instructions, since a constant is shared by all
//! functions and each kernel may give a variable another address.
//!
//! LLVM 22 reuses an expansion within a block if it has already made one further up. Which copies
//! come out therefore depends on the order of work, which follows LLVM's use lists.

use std::cmp::Reverse;

use cranelift_entity::{EntityRef, SecondaryMap};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::common::drop_dead_mentions;
use ldscope_ir::analysis::liveness::ConstSet;
use ldscope_ir::analysis::variables::lowerable;
use ldscope_ir::{
    BlockId, Body, Builder, ConstId, ConstKind, Editor, GlobalId, InstId, MdKind, Module, Op, Step,
    TypeId, Value,
};

const STEP: Step = Step::ConstantExpression;

/// For each constant that must be expanded, its place in LLVM's list of them.
type Ranks = SecondaryMap<ConstId, Option<u32>>;

/// Returns whether anything was expanded.
pub fn expand(module: &mut Module) -> bool {
    let (mut expansion, mut expanded) = (Expansion::start(module), false);
    for function in module.defined_functions.clone() {
        expanded |= expansion.function(module, function);
    }
    expanded
}

pub fn has_work(module: &Module) -> bool {
    let ranks = rank_by_use_lists(module);
    module.bodies().any(|(_, body)| has_users(body, &ranks))
}

fn has_users(body: &Body, ranks: &Ranks) -> bool {
    body.constants().any(|constant| ranks[constant].is_some())
}

/// LLVM walks from the last variable to the first, depth first through each constant's users, oldest first.
fn rank_by_use_lists(module: &Module) -> Ranks {
    let variables: Vec<_> = lowerable(module).collect();
    let relevant = ConstSet::mentioning(module, variables.iter().copied());
    let mut uses: Vec<(ConstId, Reverse<ConstId>)> = Vec::new();
    for (user, constant) in module.consts.iter().filter(|&(id, _)| relevant.contains(id)) {
        uses.extend(
            constant
                .operands()
                .iter()
                .filter(|&&used| relevant.contains(used))
                .map(|&used| (used, Reverse(user))),
        );
    }
    uses.sort();
    let newest_users_first = |used: ConstId| {
        let from_here = &uses[uses.partition_point(|entry| entry.0 < used)..];
        from_here.iter().take_while(move |entry| entry.0 == used).map(|entry| entry.1.0)
    };
    let mut stack: Vec<_> = variables
        .iter()
        .flat_map(|&variable| newest_users_first(module.globals[variable].address))
        .collect();
    let (mut ranks, mut count) = (Ranks::new(), 0);
    while let Some(constant) = stack.pop() {
        if ranks[constant].is_none() {
            ranks[constant] = Some(count);
            count += 1;
            stack.extend(newest_users_first(constant));
        }
    }
    ranks
}

/// LLVM takes the users of its last constant first, each constant's in the order of the text.
fn users_in_order(body: &Body, ranks: &Ranks) -> Vec<InstId> {
    let rank_of =
        |inst| body.operands(inst).iter().filter_map(|operand| ranks[operand.as_const()?]).min();
    let mut users: Vec<_> =
        body.order.iter().filter_map(|&inst| Some((rank_of(inst)?, inst))).collect();
    users.sort_by_key(|&(rank, _)| Reverse(rank));
    users.into_iter().map(|(_, inst)| inst).collect()
}

/// Where a line is. A new one shares the position of the line that it was put before.
#[derive(Clone, Copy)]
struct Place {
    block: BlockId,
    position: u32,
}

struct Expansion {
    ranks: Ranks,
    places: Vec<Place>,
    /// The first and last instruction of the latest expansion of a constant in a block.
    made: FxHashMap<(ConstId, BlockId), (InstId, InstId)>,
}

impl Expansion {
    fn start(module: &mut Module) -> Self {
        let ranks = rank_by_use_lists(module);
        if module.metadata.hidden_uses.iter().any(|hidden| ranks[hidden.constant].is_some()) {
            // No instruction will be left that uses one of these constants.
            let live = ConstSet::new(module).live(module);
            drop_dead_mentions(module, STEP, |constant| {
                ranks[constant].is_some() && !live.contains(constant)
            });
        }
        Self { ranks, places: Vec::new(), made: FxHashMap::default() }
    }

    /// Returns whether anything was expanded.
    fn function(&mut self, module: &mut Module, function: GlobalId) -> bool {
        let body = module.globals[function].body();
        let has_work = body.is_some_and(|body| has_users(body, &self.ranks));
        if has_work {
            module.edit(function, |editor| self.body(editor));
        }
        has_work
    }

    fn body(&mut self, editor: &mut Editor) {
        let mut place = Place { block: editor.entry(), position: 0 };
        self.places.clear();
        self.places.resize(editor.body().insts.len(), place);
        for (id, inst) in editor.body().iter() {
            place = Place {
                block: if inst.is_label() { BlockId(id) } else { place.block },
                position: place.position + 1,
            };
            self.places[id.index()] = place;
        }
        self.made.clear();
        self.made.shrink_to(64);
        let mut pending = users_in_order(editor.body(), &self.ranks);
        pending.reverse();
        while let Some(user) = pending.pop() {
            for index in 0..editor.body().operands(user).len() {
                if let Value::Const(constant) = editor.body().operands(user)[index]
                    && self.ranks[constant].is_some()
                {
                    let result = self.operand(editor, user, index, constant, &mut pending);
                    editor.set_operand(user, index, result, STEP);
                }
            }
        }
    }

    /// The instruction that computes an operand. Those of a phi go to the top of the predecessor.
    fn operand(
        &mut self,
        editor: &mut Editor,
        user: InstId,
        index: usize,
        constant: ConstId,
        pending: &mut Vec<InstId>,
    ) -> InstId {
        let before = match editor.body().operands(user).get(index + 1) {
            Some(&Value::Edge(terminator)) => editor.head(self.places[terminator.index()].block),
            _ => user,
        };
        let (place, location) =
            (self.places[before.index()], editor.body().attachment(user, MdKind::DBG));
        if let Some(&(first, last)) = self.made.get(&(constant, place.block))
            && !self.comes_before(editor, editor.skip_debug_records(before), first)
        {
            (first.index()..=last.index())
                .for_each(|id| editor.attach(InstId::new(id), MdKind::DBG, location, STEP));
            return last;
        }
        let (first, cause) = (editor.body().insts.next_key(), editor[user].origin.span());
        let mut at = editor.before(before, STEP);
        at.set_cause(cause);
        at.set_location(location);
        let last = emit(&mut at, constant);
        self.places.resize(last.index() + 1, place);
        self.made.insert((constant, place.block), (first, last));
        pending.extend((first.index()..=last.index()).map(InstId::new));
        last
    }

    fn comes_before(&self, editor: &Editor, one: InstId, other: InstId) -> bool {
        let position = |id: InstId| self.places[id.index()].position;
        if position(one) != position(other) {
            return position(one) < position(other);
        }
        editor.following(one).take_while(|&id| position(id) == position(one)).any(|id| id == other)
    }
}

/// Emits the outermost level of a constant, and returns the instruction that yields it.
fn emit(at: &mut Builder, constant: ConstId) -> InstId {
    let module = at.module();
    let (ty, operands) = (
        module.consts[constant].ty,
        SmallVec::<[_; 4]>::from_slice(module.consts[constant].operands()),
    );
    let lanes = module.types.vector_len(ty);
    let count = match module.consts[constant].kind {
        ConstKind::Expr { op, .. } => {
            return at.emit(op, ty, operands.into_iter().map(Value::Const));
        }
        _ => lanes.unwrap_or(operands.len() as u32),
    };
    let op = if lanes.is_some() { Op::InsertElement } else { Op::InsertValue };
    let (mut aggregate, mut last) = (module.poison(ty).into(), None);
    for (index, &member) in (0..count).zip(operands.iter().cycle()) {
        let index = at.int(TypeId::I32, index);
        aggregate = (*last.insert(at.emit(op, ty, [aggregate, member.into(), index]))).into();
    }
    last.expect("a constant that mentions LDS has a member")
}
