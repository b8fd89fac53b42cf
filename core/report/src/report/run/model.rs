//! The result of a run, as the JSON holds it.

use serde::{Deserialize, Serialize};

use super::banks::model::RunGpu;
use crate::report::model::{Diagnostic, Severity};
pub use ldscope_exec::shapes::ShapeSource;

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
    /// How much of it ran.
    pub coverage: Coverage,
    /// What the kernel was given.
    pub launch: Option<RunLaunch>,
    /// The bank conflicts on each chosen GPU.
    pub gpus: Vec<RunGpu>,
    /// Errors, then warnings, then notes.
    pub diagnostics: Vec<Diagnostic>,
    /// The arguments that [`RunOptions::save`](ldscope_exec::options::RunOptions::save) names, each with what it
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
    /// Whether Triton wrote the kernel, and so lays out all its buffers in one array of LDS.
    pub is_tritons: bool,
    /// The kernel's arguments, in order.
    pub arguments: Vec<RunArgument>,
    /// The most steps that the run took on one GPU.
    pub steps: u64,
}

/// How much of a kernel's code has run. The findings say nothing of the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Coverage {
    /// The instructions that access LDS, in the kernel and what it calls.
    pub accesses: u32,
    /// Those of them that ran, on the GPU where most did not.
    pub accesses_run: u32,
    /// The barriers.
    pub barriers: u32,
    /// Those of them that ran, likewise.
    pub barriers_run: u32,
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
