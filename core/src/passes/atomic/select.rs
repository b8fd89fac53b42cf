//! The machine instructions that `llc` selects for what the expansion leaves.

use super::facts::{Facts, Operation, ValueKind};
use super::hardware::{Instruction, instruction};
use super::lowering::{AtomicLowering, End, Flaw};
use super::mnemonic;
use crate::gpu::atomics::{Ability, AtomicTarget, Spelling};
use crate::ir::{AddrSpace, RmwOp};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// Sorted; empty if only loads and stores remain.
    pub instructions: Vec<String>,
    pub cas_loop: bool,
}

/// Why there is no selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    Refused(Flaw),
    NoFlatPointers,
    NoAtomicsInSpace,
    /// The expansion keeps the atomic, and the selector has no instruction for it.
    NoPattern,
    /// `llc` may or may not compile it: ldscope does not model the global data share.
    Region,
}

/// The LLVM releases whose choices are modelled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Release {
    Llvm19,
    Llvm22,
}

pub fn select(
    lowering: &AtomicLowering,
    target: AtomicTarget,
    release: Release,
) -> Result<Selection, Failure> {
    let mut selection = Selection::default();
    for_each_instruction(lowering, target, release, &mut |path, op, unit| {
        selection.cas_loop |= matches!(path.end, End::Loop(_));
        selection.instructions.push(mnemonic::of(op, &path.facts, unit, target.spelling));
    })?;
    selection.instructions.sort_by_key(String::clone);
    Ok(selection)
}

/// The search for a fix asks this often, so it spells no instruction.
pub fn selects_native(facts: Facts, target: AtomicTarget) -> bool {
    let (mut any, mut cas_loop) = (false, false);
    let lowering = AtomicLowering::of(facts, target);
    let selected = for_each_instruction(&lowering, target, Release::Llvm22, &mut |path, _, _| {
        any = true;
        cas_loop |= matches!(path.end, End::Loop(_));
    });
    selected.is_ok() && any && !cas_loop
}

/// Visits each path that ends in an atomic instruction, with its operation: none for a `cmpxchg`.
fn for_each_instruction(
    path: &AtomicLowering,
    target: AtomicTarget,
    release: Release,
    visit: &mut dyn FnMut(&AtomicLowering, Option<RmwOp>, Unit),
) -> Result<(), Failure> {
    let facts = &path.facts;
    let op = match (&path.end, facts.operation) {
        (End::Refused(flaw), _) => return Err(Failure::Refused(*flaw)),
        _ if facts.space == AddrSpace::FLAT && !target.has(Ability::FlatPointers) => {
            return Err(Failure::NoFlatPointers);
        }
        (End::Checked { lds, rest, .. }, _) => {
            let mut paths = std::iter::once(rest).chain(lds);
            return paths.try_for_each(|path| for_each_instruction(path, target, release, visit));
        }
        (End::Plain, _) | (_, Operation::Load | Operation::Store) => return Ok(()),
        (End::Kept(_), Operation::Rmw(op)) => Some(op),
        (End::Loop(_), _) | (_, Operation::CmpXchg) => None,
    };
    let unit = unit(facts.space, target)?;
    if op.is_some_and(|op| !has_pattern(op, facts, unit, target, release)) {
        return Err(Failure::NoPattern);
    }
    visit(path, op, unit);
    Ok(())
}

/// A family of memory instructions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Flat,
    Global,
    Buffer,
    Lds,
}

fn unit(space: AddrSpace, target: AtomicTarget) -> Result<Unit, Failure> {
    let flat_for_global = target.has(Ability::FlatPointers)
        && (target.has(Ability::FlatForGlobal) || !target.has(Ability::BufferAddress64));
    match space {
        AddrSpace::FLAT => Ok(Unit::Flat),
        AddrSpace::GLOBAL if target.has(Ability::GlobalInstructions) => Ok(Unit::Global),
        AddrSpace::GLOBAL if flat_for_global => Ok(Unit::Flat),
        AddrSpace::GLOBAL | AddrSpace::BUFFER => Ok(Unit::Buffer),
        AddrSpace::LOCAL => Ok(Unit::Lds),
        AddrSpace::REGION => Err(Failure::Region),
        _ => Err(Failure::NoAtomicsInSpace),
    }
}

fn has_pattern(
    op: RmwOp,
    facts: &Facts,
    unit: Unit,
    target: AtomicTarget,
    release: Release,
) -> bool {
    let overlooked = match op {
        RmwOp::USubSat => {
            unit == Unit::Flat || (unit == Unit::Lds && target.spelling < Spelling::Gfx12)
        }
        RmwOp::UIncWrap | RmwOp::UDecWrap => facts.space == AddrSpace::BUFFER,
        RmwOp::Xchg => {
            facts.space == AddrSpace::BUFFER
                && matches!(facts.value, ValueKind::F64 | ValueKind::Pointer { .. })
        }
        RmwOp::FMin | RmwOp::FMax => {
            let flat_for_global = unit == Unit::Flat && facts.space == AddrSpace::GLOBAL;
            flat_for_global && facts.value == ValueKind::F64 && release == Release::Llvm22
        }
        _ => false,
    };
    !overlooked && instruction(op, facts, target) == Instruction::Present
}
