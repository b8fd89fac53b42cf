//! Variables, kernels and their byte maps: the part of the report that holds for every GPU.

use ldscope_llc::options::Strategy;
use ldscope_report::present::{regions, stack, variables};
use ldscope_report::report::model as found;
use serde::{Deserialize, Serialize};

use super::*;

/// A global in LDS, and what lowering did with it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Variable {
    /// Its symbol.
    pub name: String,
    /// Its name in the source language; the symbol itself if that is not mangled.
    pub display_name: String,
    /// The line that defines it.
    pub line: u32,
    /// Where it was declared.
    pub source: Option<SourceLocation>,
    /// Its size; 0 if it is sized at launch.
    pub bytes: u64,
    /// Its alignment in the input.
    pub align: u64,
    /// How it was lowered.
    pub lowering: Lowering,
    /// Why, as a sentence.
    pub reason: String,
    /// What finding its address costs, as a sentence.
    pub access: String,
}

/// A kernel or shader.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Kernel {
    /// Its symbol.
    pub name: String,
    /// Its name in the source language; the symbol itself if that is not mangled.
    pub display_name: String,
    /// The line of its `define`.
    pub line: u32,
    /// The line of its closing brace.
    pub last_line: u32,
    /// Where it was defined.
    pub source: Option<SourceLocation>,
    /// The size of its static LDS frame.
    pub lds_bytes: u64,
    /// Whether a launch adds LDS: it reaches a dynamic variable or takes an LDS pointer.
    pub uses_dynamic_lds: bool,
    /// The byte map, by offset. The regions that are not `dynamic` add up to `lds_bytes`.
    pub frame: Vec<Region>,
    /// What each strategy would cost it, in the order of [`Strategy::ALL`]. Empty where no
    /// function but a kernel uses LDS, so that the strategy makes no difference.
    pub strategies: Vec<StrategyCost>,
    /// Why its stack size is not known at compile time; absent if it is known.
    pub dynamic_stack: Option<StackCause>,
    /// Where AddressSanitizer moved its LDS; absent if it did not.
    pub asan: Option<AsanBlock>,
}

/// A run of bytes in a kernel's LDS frame or in its [`AsanBlock`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Region {
    /// What the bytes are for.
    pub kind: RegionKind,
    /// Where it starts; absent where that depends on a launch size that was not given.
    pub offset: Option<u64>,
    /// Its size; absent where that depends on a launch size that was not given.
    pub bytes: Option<u64>,
    /// A short name to show: the variable's display name, or what the bytes are for.
    pub label: String,
    /// The symbol of the [`Variable`] that it holds, aligns or guards.
    pub variable: Option<String>,
    /// The line that declares it.
    pub line: Option<u32>,
    /// True for a variable that the kernel pays for but never reaches.
    pub unreached: bool,
    /// The calls by which the kernel reaches the variable; empty if it uses it itself.
    pub path: Vec<CallStep>,
}

/// What one strategy costs one kernel. [`KernelUsage`](crate::KernelUsage) has the occupancy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct StrategyCost {
    /// The strategy.
    pub strategy: Strategy,
    /// The static frame's size; absent if the strategy is impossible.
    pub lds_bytes: Option<u64>,
    /// How many of the variables that the kernel reaches are found through a table.
    pub table_lookups: u32,
    /// Why LLVM refuses the strategy for this module.
    pub impossible: Option<String>,
}

/// The alloca or call that gives a kernel a dynamic stack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct StackCause {
    /// What it is and why it counts, as a sentence.
    pub reason: String,
    /// What to do about it, as a sentence.
    pub help: String,
    /// Its line.
    pub line: u32,
    /// Where it came from.
    pub source: Option<SourceLocation>,
    /// The calls from the kernel to the function that holds it.
    pub path: Vec<CallStep>,
}

/// The global memory that stands in for a kernel's LDS under AddressSanitizer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AsanBlock {
    /// The bytes that each workgroup allocates, before any launch-time LDS.
    pub bytes: u64,
    /// The block, by offset.
    pub regions: Vec<Region>,
    /// The kernel's static LDS in a build without the sanitizer; absent if that build fails.
    pub plain_lds_bytes: Option<u64>,
    /// Its LDS frame in that build.
    pub plain_frame: Vec<Region>,
}

impl From<found::Variable> for Variable {
    fn from(found::Variable { name, at, bytes, align, fate }: found::Variable) -> Self {
        let (reason, access) = variables::reason_and_access(&fate);
        Self {
            name: name.symbol,
            display_name: name.display,
            line: at.line,
            source: at.source,
            bytes,
            align,
            lowering: fate.lowering(),
            reason,
            access: access.to_owned(),
        }
    }
}

impl From<found::Kernel> for Kernel {
    fn from(kernel: found::Kernel) -> Self {
        Self {
            uses_dynamic_lds: kernel.uses_dynamic_lds(),
            name: kernel.name.symbol,
            display_name: kernel.name.display,
            line: kernel.at.line,
            last_line: kernel.last_line,
            source: kernel.at.source,
            lds_bytes: kernel.lds_bytes,
            frame: converted(&kernel.frame),
            strategies: converted(kernel.strategies),
            dynamic_stack: kernel.dynamic_stack.map(StackCause::from),
            asan: kernel.asan.map(|block| AsanBlock {
                bytes: block.bytes,
                regions: converted(&block.regions),
                plain_lds_bytes: block.plain_lds_bytes,
                plain_frame: converted(&block.plain_frame),
            }),
        }
    }
}

impl From<&found::Region> for Region {
    fn from(region: &found::Region) -> Self {
        Self {
            kind: region.kind(),
            offset: region.offset,
            bytes: region.bytes,
            label: regions::label(region),
            variable: region.variable().map(str::to_owned),
            line: region.line,
            unreached: region.is_unreached(),
            path: region.path().to_vec(),
        }
    }
}

impl From<found::StrategyCost> for StrategyCost {
    fn from(
        found::StrategyCost { strategy, lds_bytes, table_lookups }: found::StrategyCost,
    ) -> Self {
        Self {
            strategy,
            lds_bytes: lds_bytes.as_ref().ok().copied(),
            table_lookups,
            impossible: lds_bytes.err(),
        }
    }
}

impl From<found::DynamicStack> for StackCause {
    fn from(found::DynamicStack { cause, at, path }: found::DynamicStack) -> Self {
        let (reason, help) = stack::reason_and_help(&cause);
        Self { reason, help, line: at.line, source: at.source, path }
    }
}
