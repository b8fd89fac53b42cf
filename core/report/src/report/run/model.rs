//! The result of a run, as the JSON holds it.

use serde::{Deserialize, Serialize};

use super::banks::model::RunGpu;
use crate::report::model::{Diagnostic, Severity};
use ldscope_base::named_enum;

/// What happened when one kernel ran.
///
/// Refused input or options leave only `diagnostics` filled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RunReport {
    /// The kernel's symbol.
    pub kernel: String,
    /// Its name in the source language.
    pub display_name: String,
    /// Whether every wave ran to its end, on every GPU. If not, the findings are those so far.
    pub complete: bool,
    /// What the kernel was given.
    pub launch: Option<RunLaunch>,
    /// The bank conflicts on each chosen GPU.
    pub gpus: Vec<RunGpu>,
    /// Errors, then warnings, then notes.
    pub diagnostics: Vec<Diagnostic>,
    /// The arguments that [`RunOptions::save`](crate::report::run::options::RunOptions::save) names, each with what it
    /// points at after the run on the first GPU. They are no part of the JSON.
    #[serde(skip)]
    pub buffers: Vec<(u32, Vec<u8>)>,
}

impl RunReport {
    /// Whether the input was refused, or the run found a fault that rests on no made-up value.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|found| found.severity == Severity::Error)
    }
}

/// How a kernel was launched.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RunLaunch {
    /// Work-items along x, y and z.
    pub workgroup: [u32; 3],
    /// Where that shape came from.
    pub shape_source: ShapeSource,
    /// How many workgroups ran, along x.
    pub workgroups: u32,
    /// Launch-time LDS; absent if the kernel uses none.
    pub dynamic_lds: Option<u64>,
    /// Whether no size was given for it, so that the kernel got all that the GPU has left.
    pub dynamic_lds_is_made_up: bool,
    /// The kernel's arguments, in order.
    pub arguments: Vec<RunArgument>,
    /// The most steps that the run took on one GPU.
    pub steps: u64,
}

named_enum! {
    /// Where a run's workgroup shape came from.
    ShapeSource {
        /// The options, or Triton's metadata.
        Given = "given",
        /// The kernel's attributes or metadata.
        Ir = "ir",
        /// ldscope chose it, so every finding is at most a warning.
        Guessed = "guessed",
    }
}

/// One argument of a kernel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RunArgument {
    /// Its position, from 0.
    pub index: u32,
    /// Its name in the IR, unless that is only a number.
    pub name: Option<String>,
    /// Its type, as IR spells it.
    #[serde(rename = "type")]
    pub ty: String,
    /// A number, or a few words on a buffer.
    pub value: String,
    /// Whether the options gave it. If not, it is made up.
    pub given: bool,
    /// Whether the options can give it as a number.
    pub takes_number: bool,
}
