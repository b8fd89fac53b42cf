//! The report as JSON, JavaScript and the Rust API have it. These names are the schema, and must last.
//!
//! Each type is the counterpart of a typed finding, with its reasons put into words. Lines count
//! from 1 and refer to the input IR. Symbols are named without `@` or quotes. Every string is plain
//! text; sentences put code and names between backticks.

mod atomics;
mod builds;
mod check;
mod lds;
mod migration;
mod private;
mod report;
mod saved;
#[cfg(test)]
mod typescript;
mod usage;

pub use atomics::*;
pub use builds::*;
pub use check::*;
pub use lds::*;
pub use ldscope_report::report::model::{
    AtomicCounts, AtomicKind, AtomicOutcome, CallStep, Code, CompiledAtomic, Diagnostic, Gap, Home,
    InstructionCounts, Limit, Lowering, NextStep, OtherLlvm, OtherMode, Recorded, RegionKind,
    Related, Residency, RunFigures, Severity, Shortening, SourceLocation, Standing, Standings,
    StrategyOutcome, TextEdit, TritonLaunch,
};
pub use private::*;
pub use report::*;
pub use usage::*;

fn owned(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.to_owned()).collect()
}

fn converted<From, To: std::convert::From<From>>(items: impl IntoIterator<Item = From>) -> Vec<To> {
    items.into_iter().map(To::from).collect()
}
