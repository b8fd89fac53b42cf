//! The parts of one function that `llc` may drop, though ldscope keeps them.

use rustc_hash::FxHashSet;

use super::inputs::Inputs;
use super::sample::{NoNumber, Sampler, TRIALS};
use ldscope_ir::analysis::loops::Blocks;
use ldscope_ir::analysis::numbers::{Number, Numbers};
use ldscope_ir::{Body, Function, InstId, Module, Op, Origin, Step, Value};

/// A line or one of its operands that may go, and the branch, `select` or `alloca` that decides it.
#[derive(Clone, Copy)]
pub struct Droppable {
    pub line: InstId,
    pub operand: Option<usize>,
    pub decided_by: InstId,
}

/// How much LLVM simplifies before the figure in question is settled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// Only what it has inlined.
    LdsLowering,
    /// Also whatever rests on constants alone.
    CodeGeneration,
}

struct Search<'a> {
    numbers: Numbers<'a>,
    blocks: &'a Blocks,
    sampler: Sampler<'a>,
    moment: Moment,
}

pub fn droppable(
    module: &Module,
    function: &Function,
    body: &Body,
    moment: Moment,
    fuel: &mut u64,
) -> Vec<Droppable> {
    let mut inputs = Inputs::new(module, function, body);
    if !body.order.iter().any(|&line| may_fold(module, body, &mut inputs, line, moment)) {
        return Vec::new();
    }
    let blocks = &Blocks::of(body);
    let sampler = Sampler::new(module, function, body, blocks, fuel);
    let numbers = Numbers { module, body };
    let mut search = Search { numbers, blocks, sampler, moment };
    let (mut stays, mut deciders) = (vec![false; blocks.count()], vec![None; blocks.count()]);
    let (joins, mut found) = (blocks.flow.immediate_post_dominators(), Vec::new());
    stays[0] = true;
    for &block in &blocks.forward {
        let (lines, terminator) = (blocks.inside(body, block), blocks.terminator(body, block));
        let own_decider = deciders[block].filter(|_| !stays[block]);
        for next in blocks.flow.successors(block as u32) {
            deciders[next as usize].get_or_insert(own_decider.unwrap_or(terminator));
        }
        if let Some(decided_by) = own_decider {
            found.extend(lines.iter().map(|&line| Droppable { line, operand: None, decided_by }));
            continue;
        }
        for &line in lines {
            search.in_line(line, &mut found);
        }
        for next in search.sure_successors(terminator) {
            stays[next] = true;
            search.sampler.sure.insert((terminator, next));
        }
        // Whichever side stays, it leads here.
        if let Some(join) = joins[block] {
            stays[join as usize] = true;
        }
    }
    found
}

/// Whether LLVM may come to know the first operand of a branch, an `alloca` or a choice of pointers.
fn may_fold(
    module: &Module,
    body: &Body,
    inputs: &mut Inputs,
    line: InstId,
    moment: Moment,
) -> bool {
    let is_copy = matches!(body[line].origin, Origin::Added(_, Step::Inline));
    let mut is_constant = |value| moment == Moment::CodeGeneration && !inputs.varies(value);
    match (body[line].op, body.operands(line)) {
        (Op::Br | Op::Switch, &[condition, _, ..]) => is_copy || is_constant(condition),
        (Op::Select(_), &[condition, ..])
            if module.types.address_space(body[line].ty).is_some() =>
        {
            is_copy || is_constant(condition)
        }
        (Op::Alloca(..), &[count @ Value::Inst(_)]) => is_constant(count),
        _ => false,
    }
}

impl Search<'_> {
    fn in_line(&mut self, line: InstId, found: &mut Vec<Droppable>) {
        let body = self.numbers.body;
        let mut add = |operand, decided_by| found.push(Droppable { line, operand, decided_by });
        match (body[line].op, body.operands(line)) {
            (Op::Select(_), _) if self.may_fold(line) => {
                let seen = self.outcomes(line, |it| Some(if it.bits == 1 { 1 } else { 2 }));
                [1, 2]
                    .into_iter()
                    .filter(|it| !seen.contains(it))
                    .for_each(|it| add(Some(it), line));
            }
            (Op::Phi(_), operands) => {
                let block = self.blocks.number_of(line);
                for (at, entry) in operands.chunks(2).enumerate() {
                    if let Value::Edge(from) = entry[1]
                        && self.blocks.rank[self.blocks.number_of(from)] < self.blocks.rank[block]
                        && self.blocks.rank[self.blocks.number_of(from)].is_some()
                        && !self.sampler.sure.contains(&(from, block))
                    {
                        add(Some(at * 2), from);
                    }
                }
            }
            (Op::Alloca(..), _) if self.may_fold(line) => add(None, line),
            _ => {}
        }
    }

    fn may_fold(&mut self, line: InstId) -> bool {
        let Numbers { module, body } = self.numbers;
        may_fold(module, body, &mut self.sampler.inputs, line, self.moment)
    }

    fn sure_successors(&mut self, terminator: InstId) -> FxHashSet<usize> {
        let (numbers, blocks) = (self.numbers, self.blocks);
        let all: FxHashSet<_> =
            numbers.body.successors(terminator).map(|it| blocks.number_of(it.0)).collect();
        if all.len() < 2 || !self.may_fold(terminator) {
            return all;
        }
        let seen = self.outcomes(terminator, |number| {
            Some(blocks.number_of(numbers.branch_taken(terminator, number)?.0))
        });
        // LLVM's inliner drops the cases of a `switch` only if it knows the value.
        if seen.len() > 1 { all } else { seen }
    }

    /// The ways that a line is seen to go, up to two.
    fn outcomes(
        &mut self,
        line: InstId,
        way: impl Fn(Number) -> Option<usize>,
    ) -> FxHashSet<usize> {
        let mut seen = FxHashSet::default();
        self.sampler.start(line);
        for _ in 0..TRIALS {
            match self.sampler.next(line) {
                Ok(number) => seen.extend(way(number)),
                Err(NoNumber::Poison) => {}
                Err(NoNumber::Uncomputed) => break,
            }
            if seen.len() > 1 {
                break;
            }
        }
        seen
    }
}
