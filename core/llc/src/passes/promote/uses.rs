//! Every use of an alloca's address, and of the pointers computed from it.
//!
//! Uses are told apart as the pass finds them in `llc`: private atomics have become plain loads and
//! stores, and a long or variable `memset`, `memcpy` or `memmove` has become a loop.

use std::iter::repeat;

use rustc_hash::FxHashSet;

use super::obstacle::Misuse;
use ldscope_ir::analysis::users::Users;
use ldscope_ir::{AddrSpace, Body, CastOp, Function, InstId, Intrinsic, Module, Op, TypeId, Value};

/// The longest `memset`, `memcpy` or `memmove` that is not turned into a loop.
const MAX_UNEXPANDED_BYTES: u128 = 1024;

/// Past these, all of an instruction's operands are alike, and a long list need not be searched.
const POSITIONS_TOLD_APART: usize = 4;

/// How far LLVM looks for the alloca under a pointer.
const MAX_STEPS_TO_ALLOCA: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Gep,
    /// A `phi` or `select` among pointers into the array.
    Choice,
    /// Another instruction whose result points into the array.
    Forward,
    /// A load or store of this type.
    Access(TypeId),
    /// An `atomicrmw` or `cmpxchg` of this type.
    Update(TypeId),
    /// A `memset`, `memcpy` or `memmove` that is still a call.
    Block,
    /// One that has become a loop.
    Loop,
    Compare,
    /// A lifetime or invariant marker.
    Marker,
    Assume,
    /// `llvm.objectsize`, which has become a number.
    Size,
    Blocked(Misuse),
}

#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub user: InstId,
    pub pointer: InstId,
    pub kind: Kind,
    /// Whether a `phi` or `select` lies between the alloca and the pointer.
    pub is_past_choice: bool,
}

pub struct Walker<'a> {
    pub module: &'a Module,
    pub function: &'a Function,
    pub body: &'a Body,
    pub users: &'a Users,
}

impl Walker<'_> {
    /// One entry for each operand. A pointer's uses follow the use that computes it.
    pub(crate) fn uses_of(&self, alloca: InstId) -> Vec<Use> {
        let (mut uses, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending = vec![(alloca, false)];
        while let Some((pointer, is_past_choice)) = pending.pop() {
            for same_user in self.users.get(pointer).chunk_by(InstId::eq) {
                let user = same_user[0];
                let first = self.body.operands(user).iter().take(POSITIONS_TOLD_APART);
                let positions = first.enumerate().filter(|it| *it.1 == pointer.into());
                let positions = positions.map(|it| it.0).chain(repeat(POSITIONS_TOLD_APART));
                for position in positions.take(same_user.len()) {
                    let kind = self.kind(alloca, user, position);
                    uses.push(Use { user, pointer, kind, is_past_choice });
                    if kind.gives_pointer() && seen.insert(user) {
                        pending.push((user, is_past_choice || kind == Kind::Choice));
                    }
                }
            }
        }
        uses
    }

    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_in(self.function, self.body, value)
    }

    pub fn number(&self, value: Value) -> Option<u128> {
        self.module.unsigned(value.as_const()?)
    }

    pub fn intrinsic(&self, call: InstId) -> Option<Intrinsic> {
        self.module.intrinsic(self.body, call)
    }

    /// Whether a `memset`, `memcpy` or `memmove` is volatile.
    pub(crate) fn is_volatile(&self, call: InstId) -> bool {
        self.body.args(call).last().is_some_and(|&flag| self.number(flag) != Some(0))
    }

    fn kind(&self, alloca: InstId, user: InstId, position: usize) -> Kind {
        let operands = self.body.operands(user);
        let unless_mixed = |other: usize, kind| match self.is_within(alloca, operands[other]) {
            true => kind,
            false => Kind::Blocked(Misuse::Mixed),
        };
        match self.body[user].op {
            Op::Gep(..) => Kind::Gep,
            Op::ExtractElement => Kind::Forward,
            Op::Select(_) => unless_mixed(3 - position, Kind::Choice),
            Op::Phi(_) if operands.len() == 2 => Kind::Choice,
            Op::Phi(_) if operands.len() == 4 => unless_mixed(2 - position, Kind::Choice),
            Op::Phi(_) => Kind::Blocked(Misuse::Mixed),
            Op::ICmp(..) => Kind::Compare,
            Op::Cast(..) => Kind::Blocked(Misuse::Cast),
            Op::Call(_) => self.kind_of_call(alloca, user, position),
            op => match (op, op.access()) {
                (_, Some((_, address))) if position != address => Kind::Blocked(Misuse::Stored),
                (Op::AtomicRmw(..) | Op::CmpXchg { .. }, _) => {
                    Kind::Update(self.type_of(operands[1]))
                }
                (_, Some((access, _))) if access.volatile => Kind::Blocked(Misuse::Volatile),
                (Op::Load(_), _) => Kind::Access(self.body[user].ty),
                (Op::Store(_), _) => Kind::Access(self.type_of(operands[0])),
                _ => Kind::Blocked(Misuse::Stored),
            },
        }
    }

    fn kind_of_call(&self, alloca: InstId, call: InstId, position: usize) -> Kind {
        use Intrinsic::*;
        match (self.intrinsic(call), self.body.args(call)) {
            (Some(LifetimeStart | LifetimeEnd | Invariant), _) => Kind::Marker,
            (Some(Assume), _) => Kind::Assume,
            (Some(ObjectSize), [_, _, ..]) => Kind::Size,
            (Some(LaunderInvariantGroup | StripInvariantGroup), [_]) => Kind::Forward,
            (Some(intrinsic @ (MemSet | MemCpy | MemMove)), &[first, second, length, _])
                if position <= 2 =>
            {
                let other = if position == 1 { second } else { first };
                let other_space = self.module.types.address_space(self.type_of(other));
                match (intrinsic, other_space) {
                    _ if self.number(length).is_some_and(|it| it <= MAX_UNEXPANDED_BYTES) => {
                        Kind::Block
                    }
                    _ if self.is_volatile(call) => Kind::Blocked(Misuse::Volatile),
                    // The loop compares its pointers, to choose a direction.
                    (MemMove, Some(AddrSpace::FLAT)) => Kind::Blocked(Misuse::Cast),
                    (MemMove, Some(AddrSpace::PRIVATE)) if !self.is_within(alloca, other) => {
                        Kind::Blocked(Misuse::Mixed)
                    }
                    _ => Kind::Loop,
                }
            }
            _ => Kind::Blocked(Misuse::Passed),
        }
    }

    /// Whether a `memmove` has both ends in private memory.
    pub(crate) fn may_overlap(&self, call: InstId) -> bool {
        let args = self.body.args(call);
        self.intrinsic(call) == Some(Intrinsic::MemMove)
            && self.type_of(args[0]) == self.type_of(args[1])
    }

    /// Whether the pointer is null, or LLVM sees that it points into this alloca.
    pub(crate) fn is_within(&self, alloca: InstId, pointer: Value) -> bool {
        let source = |pointer: &Value| {
            let inst = pointer.as_inst()?;
            match (self.body[inst].op, self.body.operands(inst)) {
                (
                    Op::Gep(..) | Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast, _),
                    &[base, ..],
                )
                | (Op::Phi(_), &[base, _]) => Some(base),
                _ => None,
            }
        };
        let mut steps = std::iter::successors(Some(pointer), source).take(MAX_STEPS_TO_ALLOCA + 1);
        pointer.as_const().is_some_and(|constant| self.module.consts.is_zero(constant))
            || steps.any(|step| step == alloca.into())
    }
}

impl Kind {
    pub(crate) fn gives_pointer(self) -> bool {
        matches!(self, Self::Gep | Self::Choice | Self::Forward)
    }
}

/// The instructions that make uses of this kind, each once.
pub fn users_of_kind(uses: &[Use], is_wanted: impl Fn(Kind) -> bool) -> Vec<InstId> {
    let mut users: Vec<_> = uses.iter().filter(|it| is_wanted(it.kind)).map(|it| it.user).collect();
    users.sort();
    users.dedup();
    users
}
