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

use ldscope_ir::analysis::loops::Blocks;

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
    pub fn of(blocks: &Blocks) -> Self {
        // What is directly in each loop, last first. An inner loop is listed as its header.
        let (mut pending, mut members) = (Vec::new(), vec![Vec::new(); blocks.count()]);
        for &block in blocks.forward.iter().rev() {
            let list = blocks.enclosing[block].map_or(&mut pending, |header| &mut members[header]);
            list.push(Place::Block(block as u32));
        }
        let mut order =
            Self { places: Vec::new(), positions: vec![(usize::MAX, None); blocks.count()] };
        while let Some(place) = pending.pop() {
            match place {
                Place::Repeat(header) => {
                    order.positions[header as usize].1 = Some(order.places.len())
                }
                Place::Block(block) => {
                    order.positions[block as usize].0 = order.places.len();
                    if blocks.is_header[block as usize] {
                        pending.push(Place::Repeat(block));
                        pending.append(&mut members[block as usize]);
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
