//! Puts a function's blocks in an order that makes a wave's lanes meet again.
//!
//! A wave always runs the earliest block that any of its lanes waits at. So each block comes after
//! those that lead to it, each loop's blocks stay together, and a loop gets a last block of its
//! own, where lanes wait for the next iteration:
//!
//! ```text
//! head: br a, b      a: br head, out      b: br head      out: ret      head a b (repeat) out
//! ```
//!
//! Any order gives each lane the right values. This one also gives barriers and cross-lane
//! operations the lanes that they have on the GPU, where LLVM's structurizer has done the like.

use ldscope_ir::ControlFlow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Block(u32),
    /// The end of the loop with this header.
    Repeat(u32),
}

pub struct Order {
    /// Only what the entry block reaches.
    pub places: Vec<Place>,
    /// By block: its position in `places`, and that of its loop's end if it is a header.
    positions: Vec<(usize, Option<usize>)>,
}

impl Order {
    pub fn of(flow: &ControlFlow) -> Self {
        let sorted = reverse_postorder(flow);
        let mut ranks = vec![usize::MAX; flow.blocks().len()];
        sorted.iter().enumerate().for_each(|(rank, &block)| ranks[block as usize] = rank);
        let mut predecessors = vec![Vec::new(); sorted.len()];
        for (rank, &block) in sorted.iter().enumerate() {
            flow.successors(block).for_each(|to| predecessors[ranks[to as usize]].push(rank));
        }
        let (outermost, members) = loops(&predecessors);
        let mut order =
            Self { places: Vec::new(), positions: vec![(usize::MAX, None); ranks.len()] };
        let as_place = |&rank: &usize| Place::Block(sorted[rank]);
        let mut pending: Vec<Place> = outermost.iter().rev().map(as_place).collect();
        while let Some(place) = pending.pop() {
            match place {
                Place::Repeat(header) => {
                    order.positions[header as usize].1 = Some(order.places.len())
                }
                Place::Block(block) => {
                    order.positions[block as usize].0 = order.places.len();
                    if let Some(members) = &members[ranks[block as usize]] {
                        pending.push(Place::Repeat(block));
                        pending.extend(members.iter().rev().map(as_place));
                    }
                }
            }
            order.places.push(place);
        }
        order
    }

    pub fn position(&self, block: u32) -> usize {
        self.positions[block as usize].0
    }

    /// Where lanes wait on their way to `block` from the position `from`.
    pub fn way_to(&self, block: u32, from: usize) -> usize {
        match self.positions[block as usize] {
            (start, Some(end)) if (start..end).contains(&from) => end,
            (start, _) => start,
        }
    }
}

/// Of the two sides of a branch, the first comes first.
fn reverse_postorder(flow: &ControlFlow) -> Vec<u32> {
    let (mut seen, mut finished) = (vec![false; flow.blocks().len()], Vec::new());
    let mut pending = vec![(0, false)];
    while let Some((block, is_finished)) = pending.pop() {
        if is_finished {
            finished.push(block);
        } else if !std::mem::replace(&mut seen[block as usize], true) {
            pending.push((block, true));
            pending.extend(flow.successors(block).map(|to| (to, false)));
        }
    }
    finished.reverse();
    finished
}

/// The blocks outside all loops, and for each header the blocks directly in its loop. Blocks are
/// ranks in reverse postorder, and an inner loop is listed as its header.
fn loops(predecessors: &[Vec<usize>]) -> (Vec<usize>, Vec<Option<Vec<usize>>>) {
    let count = predecessors.len();
    let (mut members, mut outer) = (vec![None; count], (0..count).collect::<Vec<_>>());
    for header in (0..count).rev() {
        let mut pending: Vec<_> =
            predecessors[header].iter().copied().filter(|&it| it >= header).collect();
        if pending.is_empty() {
            continue;
        }
        let mut found = Vec::new();
        while let Some(mut block) = pending.pop() {
            while outer[block] != block {
                outer[block] = outer[outer[block]];
                block = outer[block];
            }
            if block > header {
                outer[block] = header;
                found.push(block);
                pending.extend(&predecessors[block]);
            }
        }
        found.sort();
        members[header] = Some(found);
    }
    ((0..count).filter(|&block| outer[block] == block).collect(), members)
}
