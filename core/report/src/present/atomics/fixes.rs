//! What each fix is called, what it promises, and what breaks if that is false.

use crate::report::model::Fix;
use crate::report::model::TextEdit;
use crate::report::model::Written;
use ldscope_base::words::capitalized;
use ldscope_base::words::code_list;
use ldscope_base::words::list;
use ldscope_llc::passes::atomic::cache::CacheOperations;
use ldscope_llc::passes::atomic::facts::UNSAFE_ATTRIBUTE;
use ldscope_llc::passes::atomic::fix::Change;
use serde::Deserialize;
use serde::Serialize;

/// A [`Fix`] in words.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WordedFix {
    pub title: String,
    pub promises: Vec<Promise>,
    /// The ways to make the whole change in the language that the IR came from, the advised one first.
    pub recipes: Vec<String>,
    pub edits: Vec<TextEdit>,
}

/// One thing that a fix tells the compiler to assume.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Promise {
    pub claim: String,
    /// What goes wrong if that is false.
    pub risk: String,
}

pub fn worded(fix: &Fix, written: &Written) -> WordedFix {
    WordedFix {
        title: title(fix),
        promises: fix.changes.iter().map(|&change| promise(change, written)).collect(),
        recipes: written.recipes(&fix.changes),
        edits: fix.edits.clone(),
    }
}

pub fn title(fix: &Fix) -> String {
    capitalized(&steps(&fix.changes)) + &fix.leaves.map(leaves).unwrap_or_default()
}

/// What a weaker ordering or scope achieves, as the end of its title.
fn leaves(left: CacheOperations) -> String {
    if left.is_empty() {
        ", which removes the cache operations".into()
    } else {
        format!(", which leaves {}", code_list(&[left.before, left.after].concat()))
    }
}

/// The title, for the middle of a sentence.
pub fn steps(changes: &[Change]) -> String {
    let kinds = changes.iter().filter_map(|change| change.metadata());
    let kinds: Vec<_> = kinds.map(|kind| format!("`!{kind}`")).collect();
    let mut steps = Vec::from_iter((!kinds.is_empty()).then(|| format!("add {}", list(&kinds))));
    steps.extend(changes.iter().filter_map(|change| match change {
        Change::UnsafeAttribute => {
            Some(format!("give the function `\"{UNSAFE_ATTRIBUTE}\"=\"true\"`"))
        }
        Change::AgentScope => Some("narrow the scope to `agent`".into()),
        Change::WorkgroupScope => Some("narrow the scope to `workgroup`".into()),
        Change::Monotonic => Some("weaken the ordering to `monotonic`".into()),
        Change::NoFence => Some("drop the fence".into()),
        Change::GlobalPointer => Some("cast the pointer to global memory".into()),
        Change::NoFineGrained | Change::NoRemote | Change::IgnoreDenormals => None,
    }));
    steps.join(", and ")
}

fn promise(change: Change, written: &Written) -> Promise {
    let [claim, mut risk] = match change {
        Change::NoFineGrained => [
            "The address is never in fine-grained memory. What plain `hipMalloc` gives is coarse-grained.",
            "On fine-grained memory, as pinned host memory and managed memory usually are, the update can be lost without any error.",
        ],
        Change::NoRemote => [
            "The address is always in this GPU's own memory, never the host's or another GPU's.",
            "On host memory, on managed memory that has moved there, or on a peer across PCIe, the update can be lost or be atomic only within this GPU.",
        ],
        Change::IgnoreDenormals => [
            "It does not matter if denormal floats are flushed to zero.",
            "Operands and sums smaller than about 1.2e-38 become zero.",
        ],
        Change::UnsafeAttribute => [
            "No float atomic of the function is on fine-grained memory, and flushed denormals do not matter.",
            "On pinned host memory and managed memory, updates can be lost without any error; operands and sums smaller than about 1.2e-38 can become zero.",
        ],
        Change::AgentScope => [
            "Neither the host nor another GPU uses this address, or synchronises through it, while the kernel runs.",
            "Their updates can be lost, and they can see stale data.",
        ],
        Change::WorkgroupScope => [
            "Only one workgroup uses this address, or synchronises through it, while the kernel runs.",
            "Other workgroups can see stale data, and nothing guarantees that their updates are kept.",
        ],
        Change::Monotonic | Change::NoFence => [
            "No other data is handed over here: it is a sum or a counter, not a lock or a flag. The atomics stay atomic.",
            "Whoever sees the update can still read stale values of what was written before it.",
        ],
        Change::GlobalPointer => [
            "The pointer never points to LDS (`__shared__`) or to a local variable.",
            "Such a pointer becomes a wild global address: a memory fault, or damaged data.",
        ],
    }
    .map(String::from);
    if change == Change::AgentScope && written.may_lose_its_guard() {
        risk += " Before LLVM 22, it can also bring an instruction that loses updates on pinned host memory and managed memory.";
    }
    Promise { claim, risk }
}
