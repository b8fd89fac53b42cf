//! A module without the uses of LDS, calls and `alloca`s that may go. It serves only to be measured.

use std::collections::VecDeque;

use cranelift_entity::{EntitySet, SecondaryMap};

use super::Doubt;
use super::sides::{Droppable, Moment, droppable};
use crate::resources::mentions::LdsMentions;
use ldscope_ir::analysis::calls::CallGraph;
use ldscope_ir::{Body, GlobalId, InstId, Module, Op, Step, TypeId};

/// Bounds the time that a module's conditions take, at about a second.
const MAX_SAMPLED_VALUES: u64 = 10_000_000;

pub struct Pruned {
    pub module: Module,
    /// For each function, the nearest doubt in it or in what it calls.
    pub doubts: SecondaryMap<GlobalId, Option<Doubt>>,
    pub first: Doubt,
}

impl Pruned {
    /// `None` if nothing may go.
    pub fn of(whole: &Module, deleted: &EntitySet<GlobalId>, moment: Moment) -> Option<Self> {
        let mentions = std::cell::LazyCell::new(|| LdsMentions::new(whole));
        let (mut cuts, mut fuel) = (Vec::new(), MAX_SAMPLED_VALUES);
        for (function, body) in whole.bodies() {
            let is_optimized = moment == Moment::CodeGeneration && whole.is_optimized(function);
            if !is_optimized && body.copies.call_count() == 0 && deleted.is_empty() {
                continue;
            }
            let matters = |line, operand| matters(whole, &mentions, body, (line, operand), moment);
            if !body.order.iter().any(|&line| matters(line, None)) {
                continue;
            }
            let mut own = Vec::new();
            for &line in
                body.order.iter().filter(|&&line| !deleted.is_empty() && matters(line, None))
            {
                let callers = whole.inlined_at(function, line).into_iter().map(|site| site.0);
                let mut involved = callers
                    .chain([whole.written_as(function, line).0])
                    .chain(whole.callee(body, line));
                own.extend(
                    involved
                        .find(|&it| deleted.contains(it))
                        .map(|it| (line, None, Doubt::Deletes(it))),
                );
            }
            let header = whole.globals[function].function().expect("a body belongs to a function");
            let own_moment = if is_optimized { moment } else { Moment::LdsLowering };
            for Droppable { line, operand, decided_by } in
                droppable(whole, header, body, own_moment, &mut fuel)
            {
                if matters(line, operand) {
                    own.push((line, operand, Doubt::Folds(whole.written_as(function, decided_by))));
                }
            }
            cuts.extend((!own.is_empty()).then_some((function, own)));
        }
        let first = cuts.first()?.1[0].2;
        let (mut module, mut doubts) = (whole.clone(), SecondaryMap::new());
        for (function, own) in &cuts {
            doubts[*function] = Some(own[0].2);
            cut(&mut module, *function, own.iter().map(|it| (it.0, it.1)));
        }
        spread_to_callers(whole, &mut doubts);
        Some(Self { module, doubts, first })
    }
}

/// Whether a line, or only one of its operands, can add to a kernel's LDS or make its stack dynamic.
fn matters(
    module: &Module,
    mentions: &LdsMentions,
    body: &Body,
    (line, operand): (InstId, Option<usize>),
    moment: Moment,
) -> bool {
    let operands = body.operands(line);
    let mut constants =
        operand.map_or(operands, |at| &operands[at..=at]).iter().filter_map(|it| it.as_const());
    match body[line].op {
        _ if body.is_terminator(line) => false,
        Op::Call(_) if module.intrinsic(body, line).is_none() => true,
        Op::Alloca(..) => moment == Moment::CodeGeneration,
        _ => moment == Moment::LdsLowering && constants.any(|it| mentions.holds_lds(it)),
    }
}

fn cut(
    module: &mut Module,
    function: GlobalId,
    parts: impl Iterator<Item = (InstId, Option<usize>)>,
) {
    module.edit(function, |editor| {
        let mut removed = EntitySet::new();
        for (line, operand) in parts {
            let ty = editor[line].ty;
            if removed.contains(line) {
                continue;
            } else if ty == TypeId::VOID {
                editor.remove(line, Step::Inline);
            } else if let (poison, Some(at)) = (editor.module.poison(ty), operand) {
                editor.set_operand(line, at, poison, Step::Inline);
                continue;
            } else {
                let poison = editor.module.poison(ty);
                editor.replace_by_value(line, poison.into(), Step::Inline);
            }
            removed.insert(line);
        }
    });
}

fn spread_to_callers(module: &Module, doubts: &mut SecondaryMap<GlobalId, Option<Doubt>>) {
    let (calls, mut callers) = (CallGraph::of(module), SecondaryMap::<_, Vec<_>>::new());
    for caller in module.functions() {
        calls.callees(caller).for_each(|callee| callers[callee].push(caller));
    }
    let mut pending: VecDeque<_> = module.functions().filter(|&it| doubts[it].is_some()).collect();
    while let Some(callee) = pending.pop_front() {
        for &caller in &callers[callee] {
            if doubts[caller].is_none() {
                doubts[caller] = doubts[callee];
                pending.push_back(caller);
            }
        }
    }
}
