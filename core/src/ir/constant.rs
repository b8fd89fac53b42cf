//! Interned constants. Ids rise in the order of first mention, and an operand's id is below its
//! user's, so one ascending sweep can propagate a fact through all of them.

use std::ops::Index;

use cranelift_entity::{EntityRef, entity_impl};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{GlobalId, Op, Text, TypeId};

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ConstId(u32);
entity_impl!(ConstId, "const");

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Const {
    pub ty: TypeId,
    pub kind: ConstKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ConstKind {
    /// An integer of at most 128 bits, sign-extended from its width: `true` is -1.
    Int(i128),
    /// As written, since releases spell floats differently.
    Float(Box<str>),
    /// `null` or `zeroinitializer`. An integer's zero is an `Int`.
    Zero,
    Undef,
    Poison,
    Global(GlobalId),
    /// The members of a struct, array or vector.
    Aggregate(Box<[ConstId]>),
    Splat(ConstId),
    Expr {
        op: Op,
        operands: SmallVec<[ConstId; 4]>,
        inrange: Option<Text>,
    },
    /// As written, with nothing in it that a pass reads: a string, inline assembly, metadata, a very
    /// wide integer, a block's address.
    Opaque(Text),
}

impl Const {
    /// The constants that this one is made of.
    pub fn operands(&self) -> &[ConstId] {
        match &self.kind {
            ConstKind::Aggregate(members) => members,
            ConstKind::Splat(element) => std::slice::from_ref(element),
            ConstKind::Expr { operands, .. } => operands,
            _ => &[],
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Consts {
    all: IndexSet<Const, FxBuildHasher>,
    /// The `i32`s from 0 to 255, which most indices and offsets are. This spares hashing them.
    small: Vec<Option<ConstId>>,
}

impl Index<ConstId> for Consts {
    type Output = Const;

    #[inline]
    fn index(&self, id: ConstId) -> &Const {
        &self.all[id.index()]
    }
}

impl Consts {
    /// Interns the constant as it is. `Module`'s constructors fold first, as LLVM's do.
    #[inline]
    pub fn intern(&mut self, ty: TypeId, kind: ConstKind) -> ConstId {
        ConstId::new(self.all.insert_full(Const { ty, kind }).0)
    }

    #[inline]
    pub(super) fn small_i32(&mut self, value: u8) -> ConstId {
        self.small.resize(256, None);
        let index = usize::from(value);
        self.small[index].unwrap_or_else(|| {
            let id = self.intern(TypeId::I32, ConstKind::Int(value.into()));
            *self.small[index].insert(id)
        })
    }

    pub fn reserve(&mut self, additional: usize) {
        self.all.reserve(additional);
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (ConstId, &Const)> {
        self.all
            .iter()
            .enumerate()
            .map(|(index, constant)| (ConstId::new(index), constant))
    }

    /// An integer's signed value.
    pub fn int(&self, id: ConstId) -> Option<i128> {
        match self[id].kind {
            ConstKind::Int(value) => Some(value),
            _ => None,
        }
    }

    /// The global whose address this is, exactly.
    #[inline]
    pub fn global(&self, id: ConstId) -> Option<GlobalId> {
        match self[id].kind {
            ConstKind::Global(global) => Some(global),
            _ => None,
        }
    }

    pub fn is_zero(&self, id: ConstId) -> bool {
        matches!(self[id].kind, ConstKind::Int(0) | ConstKind::Zero)
    }

    /// Whether this is `undef` or `poison`.
    pub fn is_undefined(&self, id: ConstId) -> bool {
        matches!(self[id].kind, ConstKind::Undef | ConstKind::Poison)
    }
}
