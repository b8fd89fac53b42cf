//! The machine instructions that `llc` selects for what the expansion leaves.

use smallvec::SmallVec;

use super::facts::{Facts, Form, Operation, ValueKind};
use super::hardware::{Instruction, instruction};
use super::lowering::{AtomicLowering, End, Flaw};
use super::mnemonic::{Mnemonic, Unit};
use super::target::AtomicBackend;
use ldscope_gpu::atomics::{Ability, Spelling};
use ldscope_gpu::rules::atomics::Support;
use ldscope_ir::{AddrSpace, Ordering, RmwOp};

/// How an atomic is carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mechanism {
    /// By hardware atomics, with no loop.
    Native,
    Loop,
    /// By loads and stores alone.
    Plain,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Selection {
    pub outcome: Mechanism,
    /// Sorted.
    pub instructions: Vec<String>,
}

/// Why there is no selection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Failure {
    Refused(Flaw),
    UnknownScope,
    NoFlatPointers,
    NoAtomicsInSpace,
    /// The expansion keeps the atomic, and the selector has no instruction for it.
    NoPattern,
    /// `llc` may or may not compile it: ldscope does not model the global data share.
    Region,
}

impl Selection {
    pub fn of(lowering: &AtomicLowering, target: AtomicBackend) -> Result<Self, Failure> {
        let paths = Paths::of(lowering, target)?;
        let mut instructions: Vec<_> = paths.instructions.iter().map(Mnemonic::spell).collect();
        instructions.sort();
        Ok(Self { outcome: paths.outcome(), instructions })
    }
}

/// What would become of an atomic that no one wrote. It spells nothing, as searches ask it often.
pub fn outcome(facts: Facts, target: AtomicBackend) -> Option<Mechanism> {
    Paths::of(&AtomicLowering::of(facts, target), target).ok().map(|paths| paths.outcome())
}

pub(crate) fn would_be_native(facts: Facts, target: AtomicBackend) -> bool {
    outcome(facts, target) == Some(Mechanism::Native)
}

/// What the paths through an expanded atomic end in.
#[derive(Default)]
struct Paths {
    instructions: SmallVec<[Mnemonic; 2]>,
    cas_loop: bool,
}

impl Paths {
    fn of(lowering: &AtomicLowering, target: AtomicBackend) -> Result<Self, Failure> {
        let mut paths = Self::default();
        paths.add(lowering, target)?;
        Ok(paths)
    }

    fn outcome(&self) -> Mechanism {
        match (self.cas_loop, self.instructions.is_empty()) {
            (true, _) => Mechanism::Loop,
            (false, false) => Mechanism::Native,
            (false, true) => Mechanism::Plain,
        }
    }

    fn add(&mut self, path: &AtomicLowering, target: AtomicBackend) -> Result<(), Failure> {
        let facts = &path.facts;
        // Only a fence takes a buffer pointer's scope.
        let has_scope = facts.space != AddrSpace::BUFFER
            || !matches!(facts.ordering, Ordering::Unordered | Ordering::Monotonic);
        let op = match (&path.end, facts.operation) {
            (End::Refused(flaw), _) => return Err(Failure::Refused(*flaw)),
            (End::Plain, _) => return Ok(()),
            _ if facts.scope.is_none() && has_scope => return Err(Failure::UnknownScope),
            (_, Operation::Fence) => return Ok(()),
            _ if facts.space == AddrSpace::FLAT && !target.has(Ability::FlatPointers) => {
                return Err(Failure::NoFlatPointers);
            }
            (End::Checked { lds, rest, .. }, _) => {
                return std::iter::once(rest)
                    .chain(lds)
                    .try_for_each(|path| self.add(path, target));
            }
            (_, Operation::Load | Operation::Store) => return Ok(()),
            (End::Kept(_), Operation::Rmw(op)) => Some(op),
            (End::Loop(_), _) | (_, Operation::CmpXchg) => None,
        };
        let unit = unit(facts.space, target)?;
        if !has_pattern(op, facts, unit, target) {
            return Err(Failure::NoPattern);
        }
        self.cas_loop |= matches!(path.end, End::Loop(_));
        let (value, returns, spelling) = (facts.value, facts.result_used, target.gpu.spelling);
        self.instructions.push(Mnemonic { op, value, unit, returns, spelling });
        Ok(())
    }
}

fn unit(space: AddrSpace, target: AtomicBackend) -> Result<Unit, Failure> {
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

/// `op` is `None` for a compare-and-swap.
fn has_pattern(op: Option<RmwOp>, facts: &Facts, unit: Unit, target: AtomicBackend) -> bool {
    let is_intrinsic = facts.is_intrinsic(target.rules);
    let Some(op) = op else {
        return !is_intrinsic || matches!(facts.value, ValueKind::Int { bits: 32 | 64 });
    };
    let overlooked = match op {
        RmwOp::USubCond | RmwOp::USubSat if facts.form == Form::BufferIntrinsic => {
            target.rules.unsigned_subtractions != Support::WhereHardwareHasIt
        }
        RmwOp::USubSat => {
            unit == Unit::Flat || (unit == Unit::Lds && target.gpu.spelling < Spelling::Gfx12)
        }
        RmwOp::UIncWrap | RmwOp::UDecWrap => facts.space == AddrSpace::BUFFER && !is_intrinsic,
        RmwOp::Xchg => {
            facts.space == AddrSpace::BUFFER
                && matches!(facts.value, ValueKind::F64 | ValueKind::Pointer { .. })
        }
        RmwOp::FMin | RmwOp::FMax => {
            let flat_for_global = unit == Unit::Flat && facts.space == AddrSpace::GLOBAL;
            flat_for_global
                && facts.value == ValueKind::F64
                && !target.rules.selects_double_min_as_flat
        }
        _ => false,
    };
    !overlooked && instruction(op, facts, target) == Instruction::Present
}
