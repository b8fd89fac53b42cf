//! LLVM 22's next move on one atomic, with the condition that settled it.

use super::facts::{Facts, Operation, ValueKind};
use super::hardware::{Instruction, instruction};
use crate::gpu::atomics::{Ability, AtomicTarget};
use crate::ir::{AddrSpace, RmwOp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Keep(Permit),
    Loop(Blocker),
    /// Private memory belongs to one lane, so nothing can race.
    Plain,
    /// Private memory that other lanes can reach needs a flat atomic.
    ScratchToFlat,
    /// Adding zero does the same, and works on any memory.
    ZeroToAdd,
    CheckAddress(Check),
}

/// Why the hardware instruction may be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Permit {
    /// The memory is on the chip.
    OnChip,
    /// PCIe carries this operation itself.
    AnyMemory,
    Emulated,
    BelowSystemScope,
    NoRemote,
    NoFineGrained,
    /// LLVM rewrote the atomic and did not look at it again.
    Unexamined,
}

/// Why it takes a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blocker {
    Narrow,
    NoInstruction,
    NotReturning,
    /// The instruction exists, but might go wrong in one or both of these ways.
    Unsafe {
        memory: Option<MemoryRisk>,
        denormals: bool,
    },
}

/// The memory on which an instruction fails, and which nothing rules out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MemoryRisk {
    FineGrained,
    RemoteFineGrained,
    RemoteFineGrainedAtSystemScope,
}

/// Why a flat pointer is tested at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Check {
    /// A 64-bit flat atomic on private memory is dropped without a trace.
    MayBePrivate,
    NoFlatInstruction,
    /// LLVM adds the test whenever it turns a flat atomic into an `add` of zero.
    ZeroToAdd,
}

pub fn decide(facts: &Facts, target: AtomicTarget) -> Decision {
    if facts.space == AddrSpace::PRIVATE {
        return if target.has(Ability::SharedScratch) {
            Decision::ScratchToFlat
        } else {
            Decision::Plain
        };
    }
    let may_be_dropped =
        facts.space == AddrSpace::FLAT && facts.value.bits() == 64 && !facts.promises.no_private;
    match facts.operation {
        Operation::Load | Operation::Store => Decision::Keep(Permit::AnyMemory),
        _ if may_be_dropped => Decision::CheckAddress(Check::MayBePrivate),
        Operation::CmpXchg if facts.value.is_narrow() => Decision::Loop(Blocker::Narrow),
        Operation::CmpXchg => Decision::Keep(Permit::AnyMemory),
        Operation::Rmw(op) => decide_rmw(op, facts, target),
    }
}

fn decide_rmw(op: RmwOp, facts: &Facts, target: AtomicTarget) -> Decision {
    let permit = permit(op, facts, target);
    if permit.is_err() && facts.could_add_zero() {
        return match facts.space {
            AddrSpace::FLAT => Decision::CheckAddress(Check::ZeroToAdd),
            _ => Decision::ZeroToAdd,
        };
    }
    let denormals = needs_denormal_waiver(facts, target) && !facts.may_flush_denormals();
    match (instruction(op, facts, target), permit) {
        _ if facts.value.is_narrow() => Decision::Loop(Blocker::Narrow),
        (Instruction::Absent, _) => Decision::Loop(Blocker::NoInstruction),
        (Instruction::NotReturning, _) => Decision::Loop(Blocker::NotReturning),
        (Instruction::Present, Ok(permit)) if !denormals => Decision::Keep(permit),
        (Instruction::PerSpace, Ok(_)) if !denormals => {
            Decision::CheckAddress(Check::NoFlatInstruction)
        }
        _ => Decision::Loop(Blocker::Unsafe { memory: permit.err(), denormals }),
    }
}

/// Whether the instruction flushes denormals whatever the function's mode.
pub fn needs_denormal_waiver(facts: &Facts, target: AtomicTarget) -> bool {
    facts.is(RmwOp::FAdd)
        && facts.value == ValueKind::F32
        && facts.space != AddrSpace::LOCAL
        && !target.has(Ability::AddF32KeepsDenormals)
}

/// Whether the operation works on all the memory that the pointer may reach.
fn permit(op: RmwOp, facts: &Facts, target: AtomicTarget) -> Result<Permit, MemoryRisk> {
    let float = matches!(op, RmwOp::FAdd | RmwOp::FMin | RmwOp::FMax);
    let agent_scope_works = target.has(Ability::AgentScopeAnywhere);
    // Older float atomics fail on fine-grained memory even when it is the device's own.
    let local_is_enough = agent_scope_works || !float;
    if facts.space == AddrSpace::LOCAL || !(float || facts.space.may_be_remote()) {
        Ok(Permit::OnChip)
    } else if matches!(op, RmwOp::Add | RmwOp::Xchg) {
        Ok(Permit::AnyMemory)
    } else if agent_scope_works && !facts.system_scope {
        Ok(Permit::BelowSystemScope)
    } else if target.has(Ability::EmulatesSystemScope) && (facts.system_scope || !float) {
        Ok(Permit::Emulated)
    } else if facts.promises.no_fine_grained {
        Ok(Permit::NoFineGrained)
    } else if facts.promises.no_remote && local_is_enough {
        Ok(Permit::NoRemote)
    } else if agent_scope_works {
        Err(MemoryRisk::RemoteFineGrainedAtSystemScope)
    } else if float {
        Err(MemoryRisk::FineGrained)
    } else {
        Err(MemoryRisk::RemoteFineGrained)
    }
}
