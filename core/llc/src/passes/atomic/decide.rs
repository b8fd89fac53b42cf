//! LLVM's next move on one atomic, with the condition that settled it.

use super::facts::{Facts, Operation, ValueKind};
use super::hardware::{Instruction, instruction};
use super::target::AtomicBackend;
use ldscope_gpu::atomics::Ability;
use ldscope_gpu::rules::atomics::{FloatPermit, Support};
use ldscope_ir::{AddrSpace, RmwOp};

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
    /// `"amdgpu-unsafe-fp-atomics"`, in a release that obeys it.
    Attribute,
    /// This release asks for no promise.
    Unquestioned,
    /// An intrinsic names the instruction.
    Intrinsic,
    /// LLVM rewrote the atomic and did not look at it again.
    Unexamined,
}

/// Why it takes a loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Blocker {
    Narrow,
    NoInstruction,
    NotReturning,
    /// The GPU has the instruction, and this release never uses it.
    NotSelected,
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
    /// The release never trusts it at system scope, whatever the metadata says.
    SystemScope,
    /// The release trusts it only with `"amdgpu-unsafe-fp-atomics"`, and below system scope.
    NoAttribute,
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

pub fn decide(facts: &Facts, target: AtomicBackend) -> Decision {
    if facts.space == AddrSpace::PRIVATE {
        return if target.has(Ability::SharedScratch) {
            Decision::ScratchToFlat
        } else {
            Decision::Plain
        };
    }
    let may_be_dropped = target.rules.tests_for_private
        && facts.space == AddrSpace::FLAT
        && facts.value.bits() == 64
        && !facts.promises.no_private;
    match facts.operation {
        Operation::Load | Operation::Store | Operation::Fence => Decision::Keep(Permit::AnyMemory),
        _ if may_be_dropped => Decision::CheckAddress(Check::MayBePrivate),
        Operation::CmpXchg if facts.value.is_narrow() => Decision::Loop(Blocker::Narrow),
        Operation::CmpXchg => Decision::Keep(Permit::AnyMemory),
        Operation::Rmw(op) => decide_rmw(op, facts, target),
    }
}

fn decide_rmw(op: RmwOp, facts: &Facts, target: AtomicBackend) -> Decision {
    let permit = permit(op, facts, target);
    let may_fail = if target.rules.integers_need_promises {
        permit.is_err()
    } else {
        facts.has_system_scope() && facts.space.may_be_remote() && facts.space != AddrSpace::BUFFER
    };
    if may_fail && facts.could_add_zero() {
        return match facts.space {
            AddrSpace::FLAT if target.rules.tests_for_private => {
                Decision::CheckAddress(Check::ZeroToAdd)
            }
            _ => Decision::ZeroToAdd,
        };
    }
    let denormals = target.rules.float_permit == FloatPermit::Metadata
        && needs_denormal_waiver(facts, target)
        && !facts.may_flush_denormals();
    match (instruction(op, facts, target), permit) {
        _ if facts.value.is_narrow() => Decision::Loop(Blocker::Narrow),
        (Instruction::Absent, _) => Decision::Loop(Blocker::NoInstruction),
        _ if facts.support(target.rules) != Support::WhereHardwareHasIt => {
            Decision::Loop(Blocker::NotSelected)
        }
        (Instruction::NotReturning, _) => Decision::Loop(Blocker::NotReturning),
        (Instruction::Present, Ok(permit)) if !denormals => Decision::Keep(permit),
        (Instruction::PerSpace, Ok(_)) if !denormals => {
            Decision::CheckAddress(Check::NoFlatInstruction)
        }
        _ => Decision::Loop(Blocker::Unsafe { memory: permit.err(), denormals }),
    }
}

/// Whether the instruction flushes denormals whatever the function's mode.
pub(crate) fn needs_denormal_waiver(facts: &Facts, target: AtomicBackend) -> bool {
    facts.is(RmwOp::FAdd)
        && facts.value == ValueKind::F32
        && facts.space != AddrSpace::LOCAL
        && !target.has(Ability::AddF32KeepsDenormals)
}

/// Whether the operation works on all the memory that the pointer may reach.
fn permit(op: RmwOp, facts: &Facts, target: AtomicBackend) -> Result<Permit, MemoryRisk> {
    let float = matches!(op, RmwOp::FAdd | RmwOp::FMin | RmwOp::FMax);
    let agent_scope_works = target.has(Ability::AgentScopeAnywhere);
    // Older float atomics fail on fine-grained memory even when it is the device's own.
    let local_is_enough = agent_scope_works || !float;
    if facts.space == AddrSpace::LOCAL || !(float || facts.space.may_be_remote()) {
        Ok(Permit::OnChip)
    } else if matches!(op, RmwOp::Add | RmwOp::Xchg) {
        Ok(Permit::AnyMemory)
    } else if float && target.rules.float_permit == FloatPermit::Attribute {
        permit_by_attribute(op, facts, target)
    } else if !float && !target.rules.integers_need_promises {
        let distrusted = facts.is_min_or_max() && facts.has_system_scope();
        if distrusted { Err(MemoryRisk::SystemScope) } else { Ok(Permit::Unquestioned) }
    } else if agent_scope_works && !facts.has_system_scope() {
        Ok(Permit::BelowSystemScope)
    } else if target.has(Ability::EmulatesSystemScope) && (facts.has_system_scope() || !float) {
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

/// Packed adds that return a value need no attribute, and neither does any add on gfx942, the one
/// GPU of the time with both a flat `float` add and a `double` add.
fn permit_by_attribute(
    op: RmwOp,
    facts: &Facts,
    target: AtomicBackend,
) -> Result<Permit, MemoryRisk> {
    let returning = Facts { result_used: true, ..*facts };
    let trusted = op == RmwOp::FAdd
        && match facts.value {
            ValueKind::HalfPair | ValueKind::BfloatPair => {
                instruction(op, &returning, target) == Instruction::Present
            }
            _ => target.has(Ability::AddF32Flat) && target.has(Ability::AddF64),
        };
    if trusted {
        Ok(Permit::Unquestioned)
    } else if !facts.unsafe_attribute {
        Err(MemoryRisk::NoAttribute)
    } else if facts.has_system_scope() {
        Err(MemoryRisk::SystemScope)
    } else {
        Ok(Permit::Attribute)
    }
}
