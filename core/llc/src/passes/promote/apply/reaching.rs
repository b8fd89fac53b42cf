//! Which write of a vector reaches the start of each block, and where writes meet in a `phi`.

use ldscope_ir::analysis::loops::Blocks;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    /// The last write in this block.
    EndOf(usize),
    /// A `phi` at the start of this block.
    Meeting(usize),
}

pub struct Reaching {
    writes: Vec<bool>,
    /// `None` for the entry block and for those that it does not reach.
    pub at_start: Vec<Option<Source>>,
}

impl Reaching {
    /// `writes` says which blocks write the vector, as the entry block does.
    pub fn new(blocks: &Blocks, writes: Vec<bool>) -> Self {
        let mut reaching = Self { writes, at_start: vec![None; blocks.count()] };
        let mut is_settled = false;
        while !std::mem::replace(&mut is_settled, true) {
            for &block in &blocks.forward[1..] {
                let sources = blocks.predecessors[block].iter();
                let mut sources = sources.filter_map(|&from| reaching.at_end(from)).peekable();
                let (first, meeting) = (sources.peek().copied(), Some(Source::Meeting(block)));
                let agree = sources.all(|source| Some(source) == first);
                let old = reaching.at_start[block];
                // A meeting stays one, which bounds the number of rounds.
                reaching.at_start[block] = if agree && old != meeting { first } else { meeting };
                is_settled &= reaching.at_start[block] == old;
            }
        }
        reaching
    }

    pub fn at_end(&self, block: usize) -> Option<Source> {
        if self.writes[block] { Some(Source::EndOf(block)) } else { self.at_start[block] }
    }

    /// The blocks whose `phi` is needed by code at the start of these, in order.
    pub fn meetings_for(
        &self,
        blocks: &Blocks,
        readers: impl Iterator<Item = usize>,
    ) -> Vec<usize> {
        let mut pending: Vec<_> = readers.filter_map(|block| self.at_start[block]).collect();
        let mut is_needed = vec![false; blocks.count()];
        while let Some(source) = pending.pop() {
            if let Source::Meeting(block) = source
                && !std::mem::replace(&mut is_needed[block], true)
            {
                let predecessors = blocks.predecessors[block].iter();
                pending.extend(predecessors.filter_map(|&from| self.at_end(from)));
            }
        }
        (0..blocks.count()).filter(|&block| is_needed[block]).collect()
    }
}
