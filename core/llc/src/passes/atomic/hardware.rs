//! Whether a GPU has an instruction for an `atomicrmw`, whatever memory it might meet.

use super::facts::{Facts, ValueKind};
use super::target::AtomicBackend;
use ldscope_gpu::atomics::Ability::{self, *};
use ldscope_ir::{AddrSpace, RmwOp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instruction {
    Present,
    /// There is none for flat pointers, but there is one each for LDS and global memory.
    PerSpace,
    /// There is one, but it does not give back the old value that is needed here.
    NotReturning,
    Absent,
}

/// What LLVM's expansion believes; for a few atomics its instruction selection then disagrees.
pub fn instruction(op: RmwOp, facts: &Facts, target: AtomicBackend) -> Instruction {
    let word_or_two = matches!(facts.value, ValueKind::Int { bits: 32 | 64 });
    let word = facts.value == ValueKind::Int { bits: 32 };
    present_if(match op {
        RmwOp::FAdd => return float_add(facts, target),
        RmwOp::FMin | RmwOp::FMax => float_min_max(facts, target),
        RmwOp::Xchg => !facts.value.is_narrow(),
        RmwOp::USubCond => word && target.has(SubConditional),
        RmwOp::USubSat => word && target.has(SubSaturating),
        _ => word_or_two && op != RmwOp::Nand,
    })
}

fn present_if(present: bool) -> Instruction {
    if present { Instruction::Present } else { Instruction::Absent }
}

fn float_min_max(facts: &Facts, target: AtomicBackend) -> bool {
    let in_memory = facts.space.is_global_memory() || facts.space == AddrSpace::BUFFER;
    match (facts.value, facts.space) {
        (ValueKind::F32 | ValueKind::F64, AddrSpace::LOCAL) => true,
        (ValueKind::F32, AddrSpace::FLAT) => target.has(MinMaxF32Flat),
        (ValueKind::F64, AddrSpace::FLAT) => target.has(MinMaxF64Flat),
        (ValueKind::F32, _) => in_memory && target.has(MinMaxF32),
        (ValueKind::F64, _) => in_memory && target.has(MinMaxF64),
        _ => false,
    }
}

fn float_add(facts: &Facts, target: AtomicBackend) -> Instruction {
    use ValueKind::{BfloatPair, F32, F64, HalfPair};
    let has = |ability: Ability| target.has(ability);
    let in_memory = facts.space.is_global_memory() || facts.space == AddrSpace::BUFFER;
    let without_result = |ability| match (has(ability), facts.result_used) {
        (true, true) => Instruction::NotReturning,
        (present, _) => present_if(present),
    };
    match (facts.value, facts.space) {
        (F32, AddrSpace::LOCAL) => present_if(has(AddF32Lds)),
        (F64, AddrSpace::LOCAL) => present_if(has(AddF64LdsCdna) || has(AddF64LdsGfx1250)),
        (HalfPair | BfloatPair, AddrSpace::LOCAL) => present_if(has(AddPairsLds)),
        (HalfPair | BfloatPair, AddrSpace::FLAT) => present_if(has(AddPairsFlat)),
        (F32, AddrSpace::FLAT) if has(AddF32Flat) => Instruction::Present,
        (F32, AddrSpace::FLAT) => match float_add(&facts.in_space(AddrSpace::GLOBAL), target) {
            _ if !has(AddF32Lds) => Instruction::Absent,
            Instruction::Present => Instruction::PerSpace,
            lacking => lacking,
        },
        (F32, _) if facts.result_used && has(AddF32Returning) => Instruction::Present,
        (F32, _) => without_result(AddF32),
        (F64, _) => present_if(has(AddF64)),
        (HalfPair, _) if in_memory && has(AddHalvesReturning) => Instruction::Present,
        (HalfPair, _) => without_result(AddHalves),
        (BfloatPair, AddrSpace::BUFFER) => present_if(has(AddBfloatsBuffer)),
        (BfloatPair, _) => present_if(in_memory && has(AddBfloatsGlobal)),
        _ => Instruction::Absent,
    }
}
