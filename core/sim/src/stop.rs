//! Why and where a run ends early.

use crate::SiteId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The name of an intrinsic or an instruction that ldscope cannot run.
    Unrunnable(Box<str>),
    /// The symbol of a called function that the input only declares.
    NoBody(Box<str>),
    /// Anything else that ldscope cannot run, as a noun phrase.
    Unsupported(&'static str),
    /// What is wrong with the machine code there, as a clause.
    BadCode(Box<str>),
    UnknownAddress,
    UnknownBranch,
    /// A private address outside the stack.
    BadAddress,
    /// A call through a pointer to no function, or to one with other parameters.
    BadCall,
    Unreachable,
    Trap,
    /// A call to this report function of the AddressSanitizer.
    SanitizerReport(Box<str>),
    Deadlock,
    StepLimit,
    CallDepthLimit,
    StackLimit,
    /// The global memory that is given or written.
    GlobalMemoryLimit,
    /// The values of all waves, or the constants of the code.
    RegisterLimit,
    /// The values in one function.
    FunctionSizeLimit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stop {
    pub reason: Reason,
    /// `None` before the first instruction.
    pub site: Option<SiteId>,
    /// A work-item that was there.
    pub item: u32,
    /// Whether it got there by a made-up value.
    pub made_up: bool,
}

/// Before the first instruction.
impl From<Reason> for Stop {
    fn from(reason: Reason) -> Self {
        Self { reason, site: None, item: 0, made_up: false }
    }
}
