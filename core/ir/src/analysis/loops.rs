//! A body's blocks for a pass that walks them: their predecessors, an order, and their loops.

use crate::ir::{BlockId, Body, ControlFlow, InstId};

/// Blocks are numbered as in [`ControlFlow`].
pub struct Blocks {
    pub flow: ControlFlow,
    /// Where each block's label is in [`Body::order`], and then where the last block ends.
    starts: Vec<usize>,
    /// Once for each edge, those from unreachable blocks included.
    pub predecessors: Vec<Vec<usize>>,
    /// The reachable blocks in reverse post-order: each follows all that dominate it.
    pub forward: Vec<usize>,
    /// Each block's position in `forward`.
    pub rank: Vec<Option<usize>>,
    /// The header of the innermost loop around each block, or around the loop that it heads.
    pub enclosing: Vec<Option<usize>>,
    pub is_header: Vec<bool>,
    /// How many loops each block is in.
    pub loop_depth: Vec<u32>,
    /// Whether every cycle is a natural loop, with one way in.
    pub is_reducible: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum View {
    Llvm,
    Executed,
}

impl Blocks {
    /// As LLVM's passes see them: a branch's last side comes first, and only natural loops count.
    pub fn of(body: &Body) -> Self {
        Self::new(body, View::Llvm)
    }

    /// As a wave runs them: a branch's first side comes first, and every cycle is a loop.
    pub fn as_executed(body: &Body) -> Self {
        Self::new(body, View::Executed)
    }

    fn new(body: &Body, view: View) -> Self {
        let (flow, lines) = (ControlFlow::of(body), body.order.len());
        let labels = (0..lines).filter(|&at| body[body.order[at]].is_label());
        let (starts, count) = (labels.chain([lines]).collect(), flow.blocks().len());
        let mut predecessors = vec![Vec::new(); count];
        for &(from, to) in flow.edges() {
            predecessors[to as usize].push(from as usize);
        }
        let (forward, mut rank) = (reverse_post_order(&flow, view), vec![None; count]);
        for (position, &block) in forward.iter().enumerate() {
            rank[block] = Some(position);
        }
        let mut blocks = Self {
            flow,
            starts,
            predecessors,
            forward,
            rank,
            enclosing: vec![None; count],
            is_header: vec![false; count],
            loop_depth: vec![0; count],
            is_reducible: true,
        };
        blocks.find_loops(view);
        blocks
    }

    pub fn count(&self) -> usize {
        self.rank.len()
    }

    /// The block that a label starts or an instruction is in.
    pub fn number_of(&self, line: InstId) -> usize {
        self.flow.block_of(line) as usize
    }

    pub fn is_in_loop(&self, line: InstId) -> bool {
        self.loop_depth[self.number_of(line)] > 0
    }

    pub fn label(&self, block: usize) -> BlockId {
        self.flow.blocks()[block]
    }

    /// A block's lines after its label.
    pub fn instructions<'a>(&self, body: &'a Body, block: usize) -> &'a [InstId] {
        &body.order[self.starts[block] + 1..self.starts[block + 1]]
    }

    /// Likewise, without its terminator.
    pub fn inside<'a>(&self, body: &'a Body, block: usize) -> &'a [InstId] {
        &body.order[self.starts[block] + 1..self.starts[block + 1] - 1]
    }

    pub fn terminator(&self, body: &Body, block: usize) -> InstId {
        body.order[self.starts[block + 1] - 1]
    }

    /// Walks back from each loop's latches, inner loops first, and collapses it into its header.
    fn find_loops(&mut self, view: View) {
        let dominators = self.flow.dominators();
        let mut collapsed_into: Vec<_> = (0..self.count()).collect();
        let reachable_before = |block: usize| {
            self.predecessors[block].iter().copied().filter(|&from| self.rank[from].is_some())
        };
        for &header in self.forward.iter().rev() {
            let retreating =
                reachable_before(header).filter(|&from| self.rank[from] >= self.rank[header]);
            let (mut pending, others): (Vec<_>, Vec<_>) =
                retreating.partition(|&from| dominators.dominates(header as u32, from as u32));
            self.is_reducible &= others.is_empty();
            if view == View::Executed {
                pending.extend(others);
            }
            self.is_header[header] = !pending.is_empty();
            while let Some(mut block) = pending.pop() {
                while collapsed_into[block] != block {
                    collapsed_into[block] = collapsed_into[collapsed_into[block]];
                    block = collapsed_into[block];
                }
                if self.rank[block] > self.rank[header] {
                    (collapsed_into[block], self.enclosing[block]) = (header, Some(header));
                    pending.extend(reachable_before(block));
                }
            }
        }
        for &block in &self.forward {
            let outside = self.enclosing[block].map_or(0, |header| self.loop_depth[header]);
            self.loop_depth[block] = outside + u32::from(self.is_header[block]);
        }
    }
}

fn reverse_post_order(flow: &ControlFlow, view: View) -> Vec<usize> {
    let (mut order, mut seen) = (Vec::new(), vec![false; flow.blocks().len()]);
    let mut path = vec![(0, flow.successors(0))];
    seen[0] = true;
    while let Some((block, rest)) = path.last_mut() {
        let is_new = |&next: &u32| !std::mem::replace(&mut seen[next as usize], true);
        // The side that is visited first comes last.
        let next = match view {
            View::Llvm => rest.find(is_new),
            View::Executed => rest.rfind(is_new),
        };
        match next {
            Some(next) => path.push((next, flow.successors(next))),
            None => {
                order.push(*block as usize);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
