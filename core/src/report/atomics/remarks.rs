//! What else to know about an atomic on every GPU, above all the parts that are not modelled.

use super::reason::space_name;
use crate::ir::{AddrSpace, Body, Module, Ordering, RmwOp};
use crate::passes::atomic::facts::{Facts, Operation, ValueKind};
use crate::passes::atomic::site::{Site, attachment};

/// What the rest of the function says about an atomic.
#[derive(Clone, Copy)]
pub struct Circumstances {
    /// Where its flat pointer provably leads.
    pub inferred: Option<AddrSpace>,
    pub moved_by_sanitizer: bool,
    pub same_address_possible: bool,
}

/// What LLVM's bitcode reader makes of the old attribute, and no pass reads.
const UNREAD_METADATA: [&str; 2] =
    ["amdgpu.no.fine.grained.host.memory", "amdgpu.no.remote.memory.access"];

pub fn remarks(
    module: &Module,
    body: &Body,
    site: &Site,
    circumstances: Circumstances,
) -> Vec<String> {
    let facts = &site.facts;
    let in_memory = facts.space.may_be_remote();
    let mut remarks = Vec::new();
    if circumstances.moved_by_sanitizer {
        remarks.push("AddressSanitizer moves this atomic to global memory and drops its metadata. The verdicts are for that build, in which no fix can reach it.".into());
    }
    if let Some(space) = circumstances.inferred {
        remarks.push(format!(
            "This flat pointer always leads to {} memory. `opt -O2` and clang's optimizer would use that, but LLVM 22's `llc` does not, and the verdicts are for the IR as it stands.",
            space_name(space).replace("lds", "LDS")
        ));
    }
    if facts.unsafe_attribute
        && in_memory
        && matches!(facts.operation, Operation::Rmw(op) if op.is_float())
    {
        remarks.push("To LLVM 22, `\"amdgpu-unsafe-fp-atomics\"` allows flushed denormals and promises nothing about memory. Going through bitcode does not help: the reader's replacements for it do not include `!amdgpu.no.fine.grained.memory`.".into());
    }
    for kind in UNREAD_METADATA
        .into_iter()
        .filter(|kind| attachment(module, body, site.inst, kind).is_some())
    {
        remarks.push(format!("`!{kind}` has no effect in LLVM 22."));
    }
    let ordering = body[site.inst].op.access().and_then(|(access, _)| access.ordering);
    if let Some(ordering) =
        ordering.filter(|&ordering| in_memory && ordering != Ordering::Monotonic)
    {
        remarks.push(format!(
            "Cache flushes are not modelled. The `{}` ordering can add cache write-backs and invalidations, more at a wider scope, and a loop repeats them; `monotonic` adds none.",
            ordering.keyword()
        ));
    }
    if circumstances.same_address_possible && wave_can_combine(facts) {
        remarks.push("Wave-level reduction is not modelled. If all lanes use the same address, `llc` may first combine their values, in a loop over the lanes that is no compare-and-swap loop; `-amdgpu-atomic-optimizer-strategy=None` turns that off.".into());
    }
    remarks
}

fn wave_can_combine(facts: &Facts) -> bool {
    use RmwOp::*;
    let scalar = matches!(facts.value, ValueKind::Int { .. } | ValueKind::F32 | ValueKind::F64);
    scalar
        && matches!(facts.space, AddrSpace::GLOBAL | AddrSpace::LOCAL)
        && matches!(
            facts.operation,
            Operation::Rmw(
                Add | Sub | And | Or | Xor | Max | Min | UMax | UMin | FAdd | FSub | FMax | FMin
            )
        )
}
