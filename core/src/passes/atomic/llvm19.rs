//! What LLVM 19 made of a float atomic in a function with `"amdgpu-unsafe-fp-atomics"="true"`.

use super::decide::{Blocker, MemoryRisk};
use super::facts::{Facts, Operation, Promises, ValueKind};
use super::hardware::{Instruction, instruction};
use super::lowering::{AtomicLowering, End};
use super::select::{Failure, Release, Selection, select};
use crate::gpu::atomics::{Ability, AtomicTarget};
use crate::ir::{AddrSpace, RmwOp};

/// LLVM 19's selection, for the atomics and GPUs on which the attribute had a say.
pub fn choice(facts: Facts, target: AtomicTarget) -> Option<Result<Selection, Failure>> {
    let Operation::Rmw(op @ (RmwOp::FAdd | RmwOp::FMin | RmwOp::FMax)) = facts.operation else {
        return None;
    };
    if !target.known_to_llvm_19 || !matches!(facts.space, AddrSpace::FLAT | AddrSpace::GLOBAL) {
        return None;
    }
    // The attribute promised everything at once, and no one yet tested for private memory.
    let promises = Promises {
        no_fine_grained: true,
        no_remote: true,
        ignore_denormals: true,
        no_private: true,
    };
    let mut lowering = AtomicLowering::of(Facts { promises, ..facts }, target);
    let refused = matches!(lowering.end, End::Refused(_));
    if facts.system_scope && !refused && !trusted_at_system_scope(op, facts, target) {
        let memory = Some(MemoryRisk::RemoteFineGrainedAtSystemScope);
        lowering.end = End::Loop(Blocker::Unsafe { memory, denormals: false });
    }
    Some(select(&lowering, target, Release::Llvm19))
}

/// Packed adds that return a value were always trusted, and so was every add on gfx942, the one
/// GPU of the time with both a flat `float` add and a `double` add.
fn trusted_at_system_scope(op: RmwOp, facts: Facts, target: AtomicTarget) -> bool {
    let returning = Facts { result_used: true, ..facts };
    op == RmwOp::FAdd
        && match facts.value {
            ValueKind::HalfPair | ValueKind::BfloatPair => {
                instruction(op, &returning, target) == Instruction::Present
            }
            _ => target.has(Ability::AddF32Flat) && target.has(Ability::AddF64),
        }
}
