//! A wave's private memory: one stack for each lane.

use super::bytes::Bytes;
use crate::Reason;
use crate::lanes::LANES;
use ldscope_base::limits::MAX_RUN_STACK_BYTES;

pub struct Stacks {
    pub lanes: [Bytes; LANES],
    /// Each lane's first free address.
    pub tops: [u32; LANES],
}

impl Default for Stacks {
    fn default() -> Self {
        // Optimizers take no object to lie at address 0.
        Self { lanes: std::array::from_fn(|_| Bytes::default()), tops: [16; LANES] }
    }
}

impl Stacks {
    pub fn allocate(&mut self, lane: usize, bytes: u64, align: u64) -> Result<u64, Reason> {
        let address = u64::from(self.tops[lane]).next_multiple_of(align);
        let top = address.saturating_add(bytes);
        if top > MAX_RUN_STACK_BYTES {
            return Err(Reason::StackLimit);
        }
        self.tops[lane] = top as u32;
        self.lanes[lane].grow(top as usize);
        Ok(address)
    }
}
