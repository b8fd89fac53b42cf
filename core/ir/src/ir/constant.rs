//! Interned constants. Ids rise in the order of first mention, and an operand's id is below its
//! user's, so one ascending sweep can propagate a fact through all of them.

use std::hash::BuildHasher;
use std::ops::Index;

use cranelift_entity::packed_option::PackedOption;
use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use hashbrown::hash_table::{Entry, HashTable};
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
    /// A wider one in two's complement, least significant word first.
    WideInt {
        words: Box<[u64]>,
        spelling: Text,
    },
    /// It is printed as it was written, since releases spell floats differently.
    Float {
        bits: u128,
        spelling: Box<str>,
    },
    /// `c"…"`.
    Bytes {
        bytes: Box<[u8]>,
        spelling: Text,
    },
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
    /// As written, with nothing in it that a pass reads: inline assembly, metadata, a block's
    /// address, a number that no GPU computes with.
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
    all: PrimaryMap<ConstId, Const>,
    /// Finds all but the addresses of globals, which are made once each.
    index: HashTable<(ConstId, u32)>,
    /// Passes ask this of every operand, and it stays in the cache where `all` does not.
    globals: Vec<PackedOption<GlobalId>>,
    /// The `i32`s and then the `i64`s from 0 to 255, which most indices and offsets are.
    small: Vec<PackedOption<ConstId>>,
}

impl Index<ConstId> for Consts {
    type Output = Const;

    #[inline]
    fn index(&self, id: ConstId) -> &Const {
        &self.all[id]
    }
}

impl Consts {
    /// Interns the constant as it is. `Module`'s constructors fold first, as LLVM's do.
    pub fn intern(&mut self, ty: TypeId, kind: ConstKind) -> ConstId {
        let constant = Const { ty, kind };
        // The table keeps half of each hash, so that it grows without reading the constants.
        let hash = FxBuildHasher.hash_one(&constant) as u32;
        let widen = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_same = |&(id, known): &(ConstId, u32)| known == hash && self.all[id] == constant;
        match self.index.entry(widen(hash), is_same, |entry| widen(entry.1)) {
            Entry::Occupied(known) => known.get().0,
            Entry::Vacant(place) => {
                self.globals.push(None.into());
                place.insert((self.all.push(constant), hash)).get().0
            }
        }
    }

    /// The address of a new global.
    pub(super) fn add_global(&mut self, ty: TypeId, global: GlobalId) -> ConstId {
        self.globals.push(global.into());
        let kind = ConstKind::Global(global);
        self.all.push(Const { ty, kind })
    }

    /// `ty` is `i32` or `i64`.
    #[inline]
    pub(super) fn small_int(&mut self, ty: TypeId, value: u8) -> ConstId {
        let index = usize::from(ty == TypeId::I64) * 256 + usize::from(value);
        if let Some(known) = self.small.get(index).and_then(|known| known.expand()) {
            return known;
        }
        let id = self.intern(ty, ConstKind::Int(value.into()));
        self.small.resize(512, None.into());
        self.small[index] = id.into();
        id
    }

    pub fn reserve(&mut self, additional: usize) {
        self.all.reserve(additional);
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (ConstId, &Const)> {
        self.all.iter()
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
        self.globals[id.index()].expand()
    }

    pub fn is_zero(&self, id: ConstId) -> bool {
        matches!(self[id].kind, ConstKind::Int(0) | ConstKind::Zero)
    }

    /// Whether this is `undef` or `poison`.
    pub fn is_undefined(&self, id: ConstId) -> bool {
        matches!(self[id].kind, ConstKind::Undef | ConstKind::Poison)
    }
}
