//! Copies the part of a callee that one call can reach. The lines are not yet placed, and blocks
//! have neither labels nor terminators: `splice` decides which blocks remain blocks.

use cranelift_entity::{EntitySet, SecondaryMap};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::callee::Callee;
use super::simplify::simplify;
use ldscope_ir::analysis::numbers::Numbers;
use ldscope_ir::{BlockId, Cloner, Editor, InstId, Op, Value};

#[derive(Clone, Default)]
pub struct CopiedBlock {
    pub lines: Vec<InstId>,
    /// Each of the callee's phis that stays one, with its copy, which has no operands yet.
    pub phis: Vec<(InstId, InstId)>,
    /// The one block that the terminator can still go to.
    pub only_successor: Option<usize>,
    /// How many edges still lead here.
    pub entries: u32,
    /// Whether LLVM still has an edge to here that this copy lacks, when it simplifies the phis.
    has_late_entry: bool,
}

pub struct Pruned<'a> {
    callee: &'a Callee,
    args: Vec<Value>,
    values: SecondaryMap<InstId, Option<Value>>,
    /// The lines that take more than folding constants. LLVM simplifies them only once all is
    /// copied, and cuts the edges that they decide after that.
    late: EntitySet<InstId>,
    pub blocks: Vec<CopiedBlock>,
}

impl<'a> Pruned<'a> {
    pub fn new(
        editor: &mut Editor,
        cloner: &mut Cloner,
        callee: &'a Callee,
        args: Vec<Value>,
    ) -> Self {
        let blocks = vec![CopiedBlock::default(); callee.blocks.count()];
        let mut pruned =
            Self { callee, args, values: SecondaryMap::new(), late: EntitySet::new(), blocks };
        for &block in &callee.blocks.forward {
            if pruned.is_reached(block) {
                for &line in callee.blocks.inside(&callee.body, block) {
                    pruned.copy_line(editor, cloner, block, line);
                }
                pruned.follow_terminator(editor, block);
            } else if pruned.blocks[block].has_late_entry {
                for next in callee.blocks.flow.successors(block as u32) {
                    pruned.blocks[next as usize].has_late_entry = true;
                }
            }
        }
        pruned
    }

    pub fn is_reached(&self, block: usize) -> bool {
        block == 0 || self.blocks[block].entries > 0
    }

    /// What one of the callee's values is in the caller.
    pub fn value(&self, value: Value) -> Value {
        match value {
            Value::Arg(index) => self.args[index as usize],
            Value::Inst(inst) => self.values[inst].expect("a value is copied before its uses"),
            _ => value,
        }
    }

    /// The entries of a phi whose edges remain: the callee's value, and the block it comes from.
    pub fn incoming(&self, phi: InstId) -> Vec<(Value, usize)> {
        let Callee { body, blocks, .. } = self.callee;
        let (here, mut jumps) = (blocks.number_of(phi), FxHashSet::default());
        let remaining = |entry: &[Value]| {
            let &[value, Value::Edge(terminator)] = entry else {
                unreachable!("a phi has pairs of a value and an edge")
            };
            let from = blocks.number_of(terminator);
            // A `switch` with several cases for this block may have become a single jump.
            let only_successor = self.blocks[from].only_successor;
            let remains = only_successor.is_none_or(|only| only == here && jumps.insert(from));
            (self.is_reached(from) && remains).then_some((value, from))
        };
        body.operands(phi).chunks(2).filter_map(remaining).collect()
    }

    /// The caller's instructions that the copy uses.
    pub fn used(&self, editor: &Editor) -> FxHashSet<InstId> {
        let Callee { body, blocks, .. } = self.callee;
        let mut used = Vec::new();
        for (number, block) in self.blocks.iter().enumerate().filter(|it| self.is_reached(it.0)) {
            let entries = block.phis.iter().flat_map(|&(phi, _)| self.incoming(phi));
            let last = body.operands(blocks.terminator(body, number)).iter().copied();
            used.extend(entries.map(|entry| entry.0).chain(last).map(|value| self.value(value)));
            used.extend(block.lines.iter().flat_map(|&line| editor.body().operands(line)));
        }
        used.into_iter().filter_map(Value::as_inst).collect()
    }

    fn copy_line(&mut self, editor: &mut Editor, cloner: &mut Cloner, block: usize, line: InstId) {
        let body = &*self.callee.body;
        let mut operands = SmallVec::<[Value; 8]>::new();
        let simpler = match body[line].op {
            Op::DebugRecord => return,
            Op::Phi(_) => self.only_value(block, line),
            op => {
                operands.extend(body.operands(line).iter().map(|&operand| self.value(operand)));
                simplify(editor, op, body[line].ty, &operands)
            }
        };
        let is_late = |&operand: &Value| operand.as_inst().is_some_and(|it| self.late.contains(it));
        if operands.iter().any(|it| it.as_const().is_none())
            || body.operands(line).iter().any(is_late)
            || matches!(body[line].op, Op::Phi(_))
        {
            self.late.insert(line);
        }
        self.values[line] = simpler.or_else(|| {
            let copy = cloner.copy(editor, line, &operands);
            self.blocks[block].lines.push(copy);
            if let Op::Phi(_) = body[line].op {
                self.blocks[block].phis.push((line, copy));
            }
            Some(copy.into())
        });
    }

    /// The value that all of a phi's edges bring, unless one comes from a block yet to be copied.
    fn only_value(&self, block: usize, phi: InstId) -> Option<Value> {
        let blocks = &self.callee.blocks;
        let is_ahead = |&from: &usize| blocks.rank[from] >= blocks.rank[block];
        if self.blocks[block].has_late_entry || blocks.predecessors[block].iter().any(is_ahead) {
            return None;
        }
        let mut values = self.incoming(phi).into_iter().map(|(value, _)| self.value(value));
        values.next().filter(|&first| values.all(|other| other == first))
    }

    fn follow_terminator(&mut self, editor: &Editor, block: usize) {
        let Callee { body, blocks, .. } = self.callee;
        let terminator = blocks.terminator(body, block);
        let number = |target: BlockId| blocks.number_of(target.0);
        let condition = body.operands(terminator).first().map(|&first| self.value(first));
        let decided = match condition {
            Some(Value::Block(target)) => Some(target),
            // In a cycle with two ways in, a block that seems cut off may be reached later.
            Some(Value::Const(condition)) if blocks.is_reducible => {
                let numbers = Numbers { module: editor.module, body };
                numbers
                    .constant(condition.into())
                    .and_then(|it| numbers.branch_taken(terminator, it))
            }
            _ => None,
        };
        self.blocks[block].only_successor = decided.map(number);
        let tested = body.operands(terminator).first().and_then(|it| it.as_inst());
        if tested.is_some_and(|it| self.late.contains(it)) {
            for cut in
                body.successors(terminator).filter(|&it| decided.is_some_and(|only| only != it))
            {
                self.blocks[number(cut)].has_late_entry = true;
            }
        }
        let undecided = body.successors(terminator).filter(|_| decided.is_none());
        for target in undecided.chain(decided) {
            self.blocks[number(target)].entries += 1;
        }
    }
}
