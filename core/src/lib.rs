//! Shows what LLVM's AMDGPU back end does to a kernel's local memory (LDS) and atomics, and why.

mod options;
mod report;

pub use options::{Abi, Llvm, Mode, OptionError, Options, Pass, Strategy};
pub use report::model::*;

/// What ldscope's own page needs beyond the stable API. It may change in any release.
#[doc(hidden)]
pub mod page {
    pub use crate::options::parse_size;
    pub use crate::report::atomics::matrix::*;
}
