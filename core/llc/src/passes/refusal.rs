//! Why a pass will not run on a module that reads well.

use super::atomic;
use ldscope_ir::GlobalId;
use ldscope_ir::analysis::reach::ReachLimit;

#[derive(Clone, Debug)]
pub enum Refusal {
    /// Kernels reach one variable that has an absolute address, and one that has none.
    HalfLowered { placed: GlobalId, unplaced: GlobalId },
    /// Under the `kernel` strategy, these kernels all reach the variable through calls.
    SharedVariable { variable: GlobalId, kernels: Vec<GlobalId> },
    /// LLVM ties a frame to its kernel by name.
    UnnamedKernel { kernel: GlobalId, variable: GlobalId },
    /// Software lowering reads a dynamic size from an argument that only code objects from version 5 have.
    OldCodeObject { kernel: GlobalId, variable: GlobalId, version: i128 },
    /// A pass calls this function, which the module declares with another type or address space.
    Misdeclared { global: GlobalId },
    /// `atomic-expand` cannot treat an atomic.
    Atomic(atomic::Unexpandable),
    /// The kernel's frame or block is 4 GiB or more, where LLVM's offsets wrap around.
    FrameOverflow { kernel: GlobalId },
    /// In a frame's struct, the variable's type would be past [`MAX_NESTING`](ldscope_base::limits::MAX_NESTING).
    TooDeep { variable: GlobalId },
    /// Past [`MAX_TABLE_ENTRIES`](ldscope_base::limits::MAX_TABLE_ENTRIES) at this kernel.
    TooManyTableEntries { kernel: GlobalId },
    /// Past [`MAX_CALL_GRAPH_STEPS`](ldscope_base::limits::MAX_CALL_GRAPH_STEPS) at this kernel.
    TooManyCalls { kernel: GlobalId },
    /// Past [`MAX_INLINED_LINES`](ldscope_base::limits::MAX_INLINED_LINES) in this function.
    TooMuchInlining { function: GlobalId },
    /// Past [`MAX_SANITIZED_ACCESSES`](ldscope_base::limits::MAX_SANITIZED_ACCESSES) in this function.
    TooManyAccesses { function: GlobalId },
}

impl From<ReachLimit> for Refusal {
    fn from(limit: ReachLimit) -> Self {
        match limit {
            ReachLimit::Entries(kernel) => Self::TooManyTableEntries { kernel },
            ReachLimit::Steps(kernel) => Self::TooManyCalls { kernel },
        }
    }
}
