//! One kernel's private arrays on one GPU: where LLVM puts each, and why.

use std::sync::Arc;

use ldscope_report::present::private as words;
use ldscope_report::report::model as found;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::*;

/// What `amdgpu-promote-alloca` does with a kernel's own allocas, those inlined into it included.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PrivateMemory {
    /// The arrays that the kernel uses: those in LDS, then in scratch memory, then in registers.
    pub arrays: Vec<PrivateArray>,
    /// How many more there are than can be listed.
    pub omitted: u32,
    /// What this GPU's byte map has after [`Kernel::frame`](crate::Kernel::frame).
    pub frame: Vec<Region>,
    /// The bytes of the arrays in scratch memory, for each work-item. Some may share a place.
    pub scratch_bytes: u64,
    /// The occupancy that the arrays in LDS cost, as a sentence; absent if they cost none.
    pub cost: Option<String>,
    /// Why the real outcome or size may differ, as a sentence; absent if it is exact.
    pub caveat: Option<String>,
}

/// An `alloca` of fixed size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PrivateArray {
    /// Its name in the source language if debug info has that, else its name in the IR, with `%`.
    pub name: String,
    /// The line of the `alloca`.
    pub line: u32,
    /// Its column in that line, from 1, in UTF-16 code units.
    pub column: u32,
    /// Where it was declared.
    pub source: Option<SourceLocation>,
    /// Its size for one work-item.
    pub bytes: u64,
    /// Where it ends up.
    pub home: Home,
    /// The size of all work-items' copies in LDS; 0 if it is elsewhere.
    pub lds_bytes: u64,
    /// Why it is there, in sentences.
    pub reason: String,
    /// What would change that, in sentences; absent if nothing simple would.
    pub advice: Option<String>,
}

/// Most GPUs share their findings with others, and so share the words too.
#[derive(Default)]
pub(super) struct WordedMemories(FxHashMap<*const found::PrivateMemory, Pair>);

/// The findings are kept so that no others take their address.
type Pair = (Arc<found::PrivateMemory>, Arc<PrivateMemory>);

impl WordedMemories {
    pub fn of(&mut self, memory: Arc<found::PrivateMemory>) -> Arc<PrivateMemory> {
        let worded = || PrivateMemory {
            arrays: converted(&memory.arrays),
            omitted: memory.omitted,
            frame: converted(&memory.frame),
            scratch_bytes: memory.scratch_bytes,
            cost: memory.cost.map(words::cost),
            caveat: memory.doubt.map(words::caveat),
        };
        self.0
            .entry(Arc::as_ptr(&memory))
            .or_insert_with(|| (memory.clone(), worded().into()))
            .1
            .clone()
    }
}

impl From<&found::PrivateArray> for PrivateArray {
    fn from(array: &found::PrivateArray) -> Self {
        Self {
            name: array.name.clone(),
            line: array.at.line,
            column: array.column,
            source: array.at.source.clone(),
            bytes: array.bytes,
            home: array.home(),
            lds_bytes: array.lds_bytes(),
            reason: words::reason(array),
            advice: words::advice(array),
        }
    }
}
