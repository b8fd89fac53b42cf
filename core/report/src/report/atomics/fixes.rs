//! What each fix is called, what it promises, and what breaks if that is false.

use super::front_end::FrontEnd;
use super::recipes::Written;
use crate::report::model::{AtomicFix, AtomicPromise, TextEdit};
use ldscope_base::words::{capitalized, list};
use ldscope_llc::passes::atomic::facts::{
    IGNORE_DENORMALS, NO_FINE_GRAINED, NO_REMOTE, UNSAFE_ATTRIBUTE,
};
use ldscope_llc::passes::atomic::fix::Change;

pub fn fix(changes: &[Change], written: &Written, edits: Vec<TextEdit>) -> AtomicFix {
    AtomicFix {
        title: title(changes),
        promises: changes.iter().map(|&change| promise(change, written)).collect(),
        edits,
        in_source: written.recipes(changes),
    }
}

/// Triton's users can change a scope, but cannot make a promise.
pub fn in_advised_order<'a>(fixes: &'a [Vec<Change>], written: &Written) -> Vec<&'a [Change]> {
    let mut fixes: Vec<_> = fixes.iter().map(Vec::as_slice).collect();
    if written.front_end == FrontEnd::Triton {
        fixes.sort_by_key(|&changes| changes != [Change::AgentScope]);
    }
    fixes
}

fn title(changes: &[Change]) -> String {
    capitalized(&steps(changes))
}

/// The title, for the middle of a sentence.
pub fn steps(changes: &[Change]) -> String {
    let kinds = changes.iter().filter_map(|&change| metadata(change));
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

/// The attachment that makes a change, if one does.
pub fn metadata(change: Change) -> Option<&'static str> {
    match change {
        Change::NoFineGrained => Some(NO_FINE_GRAINED),
        Change::NoRemote => Some(NO_REMOTE),
        Change::IgnoreDenormals => Some(IGNORE_DENORMALS),
        _ => None,
    }
}

fn promise(change: Change, written: &Written) -> AtomicPromise {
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
    let recipes = written.recipes(&[change]);
    let in_source =
        if recipes.is_empty() { format!("{}.", title(&[change])) } else { recipes.join(" ") };
    AtomicPromise { claim, risk, in_source }
}
