//! What each fix promises, what breaks if that is false, and how to say it in the source.

use crate::passes::atomic::facts::{IGNORE_DENORMALS, NO_FINE_GRAINED, NO_REMOTE};
use crate::passes::atomic::fix::Change;
use crate::report::model::{AtomicFix, AtomicPromise, TextEdit};
use crate::words::list;

pub fn fix(changes: &[Change], edits: Vec<TextEdit>) -> AtomicFix {
    let kinds: Vec<_> = changes
        .iter()
        .filter_map(|&change| metadata(change))
        .map(|kind| format!("`!{kind}`"))
        .collect();
    let mut steps = Vec::from_iter((!kinds.is_empty()).then(|| format!("add {}", list(&kinds))));
    steps.extend(changes.iter().filter_map(|change| match change {
        Change::AgentScope => Some("narrow the scope to `agent`".into()),
        Change::GlobalPointer => Some("cast the pointer to global memory".into()),
        Change::NoFineGrained | Change::NoRemote | Change::IgnoreDenormals => None,
    }));
    let mut title = steps.join(", and ");
    title[..1].make_ascii_uppercase();
    AtomicFix { title, promises: changes.iter().map(|&change| promise(change)).collect(), edits }
}

/// The attachment that makes a change, if one does.
pub fn metadata(change: Change) -> Option<&'static str> {
    match change {
        Change::NoFineGrained => Some(NO_FINE_GRAINED),
        Change::NoRemote => Some(NO_REMOTE),
        Change::IgnoreDenormals => Some(IGNORE_DENORMALS),
        Change::AgentScope | Change::GlobalPointer => None,
    }
}

fn promise(change: Change) -> AtomicPromise {
    let [claim, risk, in_source] = match change {
        Change::NoFineGrained => [
            "The address is never in fine-grained memory. What plain `hipMalloc` gives is coarse-grained.",
            "On fine-grained memory, as pinned host memory and managed memory usually are, the update can be lost without any error.",
            "Put the atomic in a `[[clang::atomic(no_fine_grained_memory)]] { … }` block, or compile with `-fno-atomic-fine-grained-memory`, which is clang 22's default.",
        ],
        Change::NoRemote => [
            "The address is always in this GPU's own memory, never the host's or another GPU's.",
            "On host memory, on managed memory that has moved there, or on a peer across PCIe, the update can be lost or be atomic only within this GPU.",
            "Put the atomic in a `[[clang::atomic(no_remote_memory)]] { … }` block, or compile with `-fno-atomic-remote-memory`, which is clang 22's default.",
        ],
        Change::IgnoreDenormals => [
            "It does not matter if denormal floats are flushed to zero.",
            "Operands and sums smaller than about 1.2e-38 become zero.",
            "Put the atomic in a `[[clang::atomic(ignore_denormal_mode)]] { … }` block, or compile with `-fatomic-ignore-denormal-mode` or `-munsafe-fp-atomics`.",
        ],
        Change::AgentScope => [
            "Neither the host nor another GPU uses this address, or synchronises through it, while the kernel runs.",
            "Their updates can be lost, and they can see stale data.",
            "Pass `__HIP_MEMORY_SCOPE_AGENT` to the `__hip_atomic_*` builtin, or `__MEMORY_SCOPE_DEVICE` to the `__scoped_atomic_*` one.",
        ],
        Change::GlobalPointer => [
            "The pointer never points to LDS (`__shared__`) or to a local variable.",
            "Such a pointer becomes a wild global address: a memory fault, or damaged data.",
            "Cast the pointer to `__attribute__((address_space(1))) T *` before the atomic.",
        ],
    }
    .map(String::from);
    AtomicPromise { claim, risk, in_source }
}
