//! Why a run ends early.

use ldscope_ir::GlobalId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A call to a function with no body, or to an intrinsic that ldscope cannot run.
    UnsupportedCall(GlobalId),
    /// What it is, as a noun phrase.
    Unsupported(&'static str),
    UnknownAddress,
    UnknownBranch,
    /// A private address outside the stack.
    BadAddress,
    /// A call through a pointer to no function, or to one with other parameters.
    BadCall,
    Unreachable,
    Trap,
    /// A call to this report function of the AddressSanitizer.
    SanitizerReport(GlobalId),
    Deadlock,
    StepLimit,
    CallDepthLimit,
    StackLimit,
    MemoryLimit,
}
