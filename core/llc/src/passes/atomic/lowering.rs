//! Follows one atomic through every move that LLVM makes on it.

use super::decide::{Blocker, Check, Decision, Permit, decide};
use super::facts::{Facts, Operation, Promises, ValueKind, WORD_BITS};
use super::target::AtomicBackend;
use ldscope_gpu::atomics::Ability;
use ldscope_gpu::rules::atomics::Support;
use ldscope_ir::{AddrSpace, RmwOp};

/// The widest value that the hardware can compare and swap.
const MAX_BITS: u64 = 64;

/// What becomes of an atomic: some rewrites that leave one atomic in its place, then an end.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AtomicLowering {
    pub rewrites: Vec<Rewrite>,
    /// The atomic that the rewrites leave.
    pub facts: Facts,
    pub end: End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rewrite {
    /// A flat pointer gets the address space that it always leads to.
    Infer(AddrSpace),
    /// A `cmpxchg` of pointers becomes one of integers.
    ToInteger,
    /// An operation that changes nothing, and releases nothing, becomes an atomic load.
    ToLoad,
    ZeroToAdd,
    ScratchToFlat,
    /// A narrow `and`, `or` or `xor` works on the whole word, with a mask.
    Widen,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum End {
    Kept(Permit),
    Plain,
    Loop(Blocker),
    /// Branches on the address. Private memory gets plain code; with `lds`, `rest` is global.
    Checked {
        why: Check,
        lds: Option<Box<AtomicLowering>>,
        rest: Box<AtomicLowering>,
    },
    Refused(Flaw),
}

/// Why LLVM cannot expand an atomic.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Flaw {
    /// This and the next would need a library call, which AMDGPU does not have.
    Misaligned,
    TooWide,
    /// The release cannot read the operation.
    UnknownOperation,
}

impl Flaw {
    fn of(facts: &Facts, target: AtomicBackend) -> Option<Self> {
        if facts.support(target.rules) == Support::Unreadable {
            Some(Self::UnknownOperation)
        } else if facts.value.bits() > MAX_BITS {
            Some(Self::TooWide)
        } else {
            (!facts.aligned).then_some(Self::Misaligned)
        }
    }
}

impl AtomicLowering {
    /// The result of LLVM's first look at an atomic.
    pub fn of(facts: Facts, target: AtomicBackend) -> Self {
        let end = End::Kept(Permit::Unexamined);
        let mut lowering = Self { rewrites: Vec::new(), facts, end };
        lowering.visit(target);
        lowering
    }

    /// Whether the atomic's basic block is cut in two.
    pub(crate) fn splits_block(&self) -> bool {
        matches!(self.end, End::Loop(_) | End::Checked { .. })
    }

    /// Whether a second look could change it.
    pub(crate) fn is_unsettled(&self) -> bool {
        self.end == End::Kept(Permit::Unexamined)
    }

    pub fn visit(&mut self, target: AtomicBackend) {
        let facts = self.facts;
        if facts.is_intrinsic(target.rules) {
            self.end = End::Kept(Permit::Intrinsic);
            return;
        }
        if let Some(flaw) = Flaw::of(&facts, target) {
            self.end = End::Refused(flaw);
            return;
        }
        let changes_nothing =
            facts.idempotent && (target.rules.folds_min_and_max || !facts.is_min_or_max());
        match (facts.operation, facts.value) {
            (Operation::CmpXchg, ValueKind::Pointer { .. }) => self.rewrite(Rewrite::ToInteger),
            (Operation::Rmw(_), _) if changes_nothing && !facts.releases() => {
                self.rewrite(Rewrite::ToLoad);
            }
            _ => {}
        }
        self.end = self.expand(target);
    }

    fn expand(&mut self, target: AtomicBackend) -> End {
        let bitwise = [RmwOp::And, RmwOp::Or, RmwOp::Xor].iter().any(|&op| self.facts.is(op));
        let last = match decide(&self.facts, target) {
            Decision::Keep(permit) => return End::Kept(permit),
            Decision::Plain => return End::Plain,
            Decision::Loop(Blocker::Narrow) if bitwise => {
                self.rewrite(Rewrite::Widen);
                return self.expand(target);
            }
            Decision::Loop(blocker) => return End::Loop(blocker),
            Decision::CheckAddress(why) => return self.check_address(why, target),
            Decision::ScratchToFlat => Rewrite::ScratchToFlat,
            Decision::ZeroToAdd => Rewrite::ZeroToAdd,
        };
        self.rewrite(last);
        End::Kept(Permit::Unexamined)
    }

    fn check_address(&mut self, why: Check, target: AtomicBackend) -> End {
        if self.facts.could_add_zero() {
            self.rewrite(Rewrite::ZeroToAdd);
        }
        let mut facts = self.facts;
        let per_space = facts.is(RmwOp::FAdd)
            && match facts.value {
                ValueKind::F32 => {
                    target.has(Ability::AddF32) || target.has(Ability::AddF32Returning)
                }
                ValueKind::F64 => target.rules.splits_double_adds && target.has(Ability::AddF64),
                _ => false,
            };
        let lds = per_space.then(|| Box::new(Self::of(facts.in_space(AddrSpace::LOCAL), target)));
        if per_space {
            facts.space = AddrSpace::GLOBAL;
        } else {
            facts.promises.no_private = true;
        }
        End::Checked { why, lds, rest: Box::new(Self::of(facts, target)) }
    }

    fn rewrite(&mut self, rewrite: Rewrite) {
        let facts = &mut self.facts;
        match rewrite {
            Rewrite::ToInteger => {
                facts.value = ValueKind::Int { bits: facts.value.bits() };
                // The new instruction gets no metadata, and its result is taken apart.
                (facts.promises, facts.result_used) = (Promises::default(), true);
            }
            Rewrite::Infer(space) => facts.space = space,
            Rewrite::ToLoad => facts.operation = Operation::Load,
            Rewrite::ZeroToAdd => facts.operation = Operation::Rmw(RmwOp::Add),
            Rewrite::ScratchToFlat => facts.space = AddrSpace::FLAT,
            Rewrite::Widen => facts.value = ValueKind::Int { bits: WORD_BITS },
        }
        self.rewrites.push(rewrite);
    }

    /// The lowering of the path that reaches global memory, past any tests of the address.
    pub fn main_path(&self) -> &Self {
        match &self.end {
            End::Checked { rest, .. } => rest.main_path(),
            _ => self,
        }
    }
}

/// Lowers the atomics of one basic block, given in order.
///
/// LLVM walks a block backwards, and then the blocks that it has just made. So it meets an
/// atomic again only if an earlier one splits the block, and only then finishes what
/// [`Permit::Unexamined`] left undone.
pub(crate) fn lower_block(
    atomics: impl Iterator<Item = Facts>,
    target: AtomicBackend,
) -> Vec<AtomicLowering> {
    let mut block: Vec<_> = atomics.map(|facts| AtomicLowering::of(facts, target)).collect();
    let mut visited = vec![block.as_mut_slice()];
    while let Some(stretch) = visited.pop() {
        let tails = stretch.split_mut(AtomicLowering::splits_block).skip(1);
        for tail in tails {
            let unsettled = tail.iter_mut().filter(|lowering| lowering.is_unsettled());
            unsettled.for_each(|lowering| lowering.visit(target));
            visited.push(tail);
        }
    }
    block
}
