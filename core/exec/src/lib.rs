//! Runs a kernel on the simulator. It words nothing.

pub mod ir;
pub mod launch;

use ldscope_sim::Stop;
use ldscope_sim::observe::Faults;

/// One launch, run once.
pub struct Execution {
    /// `None` if every wave ran to its end.
    pub stop: Option<Stop>,
    pub faults: Faults,
    pub steps: u64,
    /// One for each of [`Launch::saved`](launch::Launch::saved).
    pub buffers: Vec<Buffer>,
}

/// What an argument points at after the run.
pub struct Buffer {
    pub bytes: Vec<u8>,
    /// How many of them rest on values that ldscope does not compute.
    pub unknown: usize,
}
