//! Shows what LLVM's AMDGPU back end does to a kernel's local memory (LDS) and atomics, and why.

mod analysis;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod error;
mod gpu;
mod ir;
mod lexer;
mod limits;
mod listing;
mod options;
mod passes;
mod pipeline;
mod render;
mod report;
mod resources;
mod source;
mod syntax;

pub use gpu::encoding_granule;
pub use options::{Abi, Llvm, Mode, OptionError, Options, Pass, Strategy};
pub use report::model::*;

/// What ldscope's own page needs beyond the stable API. It may change in any release.
#[doc(hidden)]
pub mod page {
    pub use crate::gpu::DEFAULT_GPUS;
    pub use crate::options::parse_size;
    pub use crate::render::markdown::markdown;
    pub use crate::render::summary::provenance;
    pub use crate::report::atomics::matrix::*;
    pub use crate::report::calculator::{calculate, calculator_curves};
    pub use crate::report::explain::occupancy::{
        explain_occupancy, lds_limit, limit_label, occupancy_caveats, other_versions,
    };
    pub use crate::report::usage::GpuCurve;
    pub use crate::report::words::{bytes, count, group, number};
    pub use crate::resources::occupancy::CurveStep;
}
