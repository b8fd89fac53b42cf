//! A body's blocks as a graph, numbered in their order from the entry block's 0.

use cranelift_entity::EntityRef;

use super::dominators::Dominators;
use super::{BlockId, Body, InstId};

pub struct ControlFlow {
    blocks: Vec<BlockId>,
    /// The number of each live line's block, by the index of its id.
    block_of: Vec<u32>,
    /// `(from, to)`, sorted by `from`. Two branches to one block are two edges.
    edges: Vec<(u32, u32)>,
}

impl ControlFlow {
    pub fn of(body: &Body) -> Self {
        let (mut blocks, mut block_of) = (Vec::new(), vec![0; body.insts.len()]);
        let mut terminators = Vec::new();
        for ((block, insts), number) in body.blocks().zip(0..) {
            blocks.push(block);
            block_of[block.0.index()] = number;
            for inst in insts {
                block_of[inst.index()] = number;
            }
            terminators.extend(insts.last().map(|&terminator| (number, terminator)));
        }
        let mut edges = Vec::new();
        for (from, terminator) in terminators {
            edges.extend(body.successors(terminator).map(|to| (from, block_of[to.0.index()])));
        }
        Self { blocks, block_of, edges }
    }

    /// Each block, by its number.
    pub fn blocks(&self) -> &[BlockId] {
        &self.blocks
    }

    /// The number of the block that holds a label or an instruction.
    #[inline]
    pub fn block_of(&self, line: InstId) -> u32 {
        self.block_of[line.index()]
    }

    /// `(from, to)`, sorted by `from`.
    pub fn edges(&self) -> &[(u32, u32)] {
        &self.edges
    }

    pub fn successors(&self, block: u32) -> impl DoubleEndedIterator<Item = u32> {
        let from_here = &self.edges[self.edges.partition_point(|edge| edge.0 < block)..];
        let count = from_here.iter().take_while(|edge| edge.0 == block).count();
        from_here[..count].iter().map(|edge| edge.1)
    }

    pub(crate) fn dominators(&self) -> Dominators {
        Dominators::of(self.blocks.len(), &self.edges)
    }

    /// For each block, the nearest other that every path from it to the function's end passes.
    /// `None` where paths meet only at the end, or never end.
    pub fn immediate_post_dominators(&self) -> Vec<Option<u32>> {
        // In the reversed graph, 0 is the end and each block is one more than its number.
        let count = self.blocks.len() as u32;
        let exits = (0..count).filter(|&block| self.successors(block).next().is_none());
        let mut reversed: Vec<_> = exits.map(|exit| (0, exit + 1)).collect();
        reversed.extend(self.edges.iter().map(|&(from, to)| (to + 1, from + 1)));
        reversed.sort();
        let tree = Dominators::of(self.blocks.len() + 1, &reversed);
        (0..count).map(|block| tree.immediate(block + 1)?.checked_sub(1)).collect()
    }
}
