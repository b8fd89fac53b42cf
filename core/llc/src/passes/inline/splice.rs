//! Puts a pruned copy of a callee in the place of one call.
//!
//! As in LLVM, a block that only a jump leads to joins the block before it. The first block joins
//! the call's, and a single returning block joins what follows the call.

use super::callee::Callee;
use super::prune::Pruned;
use super::stack::Stack;
use ldscope_ir::{BlockId, Cloner, Editor, InstId, Op, Step, TypeId, Value};

/// Inlines the call, and returns the calls among the copied lines.
pub fn inline_call(editor: &mut Editor, call: InstId, callee: &Callee) -> Vec<InstId> {
    let mut cloner = Cloner::new(editor, call, callee.id, &callee.body);
    let mut stack = Stack::default();
    let args = stack.pass_arguments(editor, call, callee);
    let pruned = Pruned::new(editor, &mut cloner, callee, args);
    let (labels, terminators) = (vec![None; pruned.blocks.len()], vec![None; pruned.blocks.len()]);
    let mut splice = Splice { editor, cloner, call, callee, pruned: &pruned, labels, terminators };
    let mut lines = splice.place(&mut stack);
    lines.retain(|&line| matches!(editor[line].op, Op::Call(_)));
    lines
}

/// Blocks of the callee that become one.
struct Chain {
    first: usize,
    last: usize,
    lines: Vec<InstId>,
}

struct Splice<'a, 'm> {
    editor: &'a mut Editor<'m>,
    cloner: Cloner<'a>,
    call: InstId,
    callee: &'a Callee,
    pruned: &'a Pruned<'a>,
    /// For each block that starts a chain, its new label.
    labels: Vec<Option<BlockId>>,
    /// For each block that ends a chain, its new terminator.
    terminators: Vec<Option<InstId>>,
}

impl Splice<'_, '_> {
    /// Places everything, removes the call, and returns the copied lines.
    fn place(&mut self, stack: &mut Stack) -> Vec<InstId> {
        let mut chains = find_chains(self.pruned);
        stack.take_allocas(self.editor, &mut chains[0].lines, self.pruned);
        let returns: Vec<_> = (0..chains.len()).filter(|&at| self.returns(&chains[at])).collect();
        let exit = match returns[..] {
            [only] => {
                chains[only..].rotate_left(1);
                None
            }
            _ => Some(self.editor.before(self.call, Step::Inline).new_block("exit")),
        };
        for chain in chains.iter().filter(|chain| chain.first != 0) {
            let label = self.callee.blocks.label(chain.first);
            self.labels[chain.first] = Some(BlockId(self.cloner.copy(self.editor, label.0, &[])));
        }
        stack.enter(self.editor, self.call);
        for chain in &chains {
            let label = self.labels[chain.first].map(|label| label.0);
            for &line in label.iter().chain(&chain.lines) {
                self.editor.place(line, self.call);
            }
            if self.returns(chain) {
                stack.leave(self.editor, self.call);
            }
            self.end(chain, exit);
        }
        chains.iter().for_each(|chain| self.complete_phis(chain.first));
        if let Some(exit) = exit {
            self.editor.place(exit.0, self.call);
        }
        self.replace_call(&chains);
        chains.into_iter().flat_map(|chain| chain.lines).collect()
    }

    fn old_terminator(&self, chain: &Chain) -> InstId {
        self.callee.blocks.terminator(&self.callee.body, chain.last)
    }

    fn returns(&self, chain: &Chain) -> bool {
        self.callee.body[self.old_terminator(chain)].op == Op::Ret
    }

    fn label(&self, block: usize) -> Value {
        self.labels[block].expect("a block that is branched to starts a chain").into()
    }

    fn end(&mut self, chain: &Chain, exit: Option<BlockId>) {
        let old = self.old_terminator(chain);
        let new = match (self.returns(chain), exit, self.pruned.blocks[chain.last].only_successor) {
            (true, None, _) => return,
            (true, Some(exit), _) => self.cloner.jump(self.editor, old, exit.into()),
            (false, _, Some(target)) => self.cloner.jump(self.editor, old, self.label(target)),
            (false, _, None) => {
                let operand = |&operand: &Value| match operand {
                    Value::Block(target) => self.label(self.callee.blocks.number_of(target.0)),
                    _ => self.pruned.value(operand),
                };
                let operands: Vec<_> = self.callee.body.operands(old).iter().map(operand).collect();
                self.cloner.copy(self.editor, old, &operands)
            }
        };
        self.editor.place(new, self.call);
        self.terminators[chain.last] = Some(new);
    }

    fn edge(&self, from: usize) -> InstId {
        self.terminators[from].expect("a phi's predecessor ends a chain")
    }

    fn complete_phis(&mut self, block: usize) {
        for &(phi, copy) in &self.pruned.blocks[block].phis {
            let entry = |(value, from)| [self.pruned.value(value), Value::Edge(self.edge(from))];
            let operands: Vec<_> = self.pruned.incoming(phi).into_iter().flat_map(entry).collect();
            self.editor.set_operands(copy, operands);
        }
    }

    fn replace_call(&mut self, chains: &[Chain]) {
        let ty = self.editor[self.call].ty;
        if ty == TypeId::VOID {
            return self.editor.remove(self.call, Step::Inline);
        }
        let result = |chain: &Chain| {
            let value = self.callee.body.operands(self.old_terminator(chain))[0];
            (self.pruned.value(value), chain.last)
        };
        let results: Vec<_> = chains.iter().filter(|it| self.returns(it)).map(result).collect();
        let value = match results[..] {
            [] => self.editor.module.poison(ty).into(),
            [(first, _), ..] if results.iter().all(|result| result.0 == first) => first,
            _ => {
                let incoming: Vec<_> =
                    results.iter().map(|&(value, from)| (value, self.edge(from))).collect();
                let phi = self.editor.before(self.call, Step::Inline).phi(ty, &incoming);
                return self.editor.replace(self.call, phi);
            }
        };
        self.editor.replace_by_value(self.call, value, Step::Inline);
    }
}

/// In the callee's order, the entry block's first.
fn find_chains(pruned: &Pruned) -> Vec<Chain> {
    let blocks = &pruned.blocks;
    let joined_to = |block: usize| {
        let can_join = |&next: &usize| blocks[next].entries == 1 && blocks[next].phis.is_empty();
        blocks[block].only_successor.filter(can_join)
    };
    let mut starts_chain: Vec<_> = (0..blocks.len()).map(|it| pruned.is_reached(it)).collect();
    for next in (0..blocks.len()).filter_map(joined_to) {
        starts_chain[next] = false;
    }
    let chain = |first| {
        let mut chain = Chain { first, last: first, lines: Vec::new() };
        for block in std::iter::successors(Some(first), |&block| joined_to(block)) {
            chain.last = block;
            chain.lines.extend(&blocks[block].lines);
        }
        chain
    };
    (0..blocks.len()).filter(|&block| starts_chain[block]).map(chain).collect()
}
