//! Opcodes and their modifiers, shared by instructions and constant expressions.

use std::cmp;

use cranelift_entity::entity_impl;

use super::{Align, CallId, TypeId, keyword_enum};

/// What a line of a function does. Each variant lists its operands where IR's order leaves a doubt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The start of a block. Labels sit among the instructions, so a split is an insertion.
    Label,
    /// A `#dbg_` record or a call to `llvm.dbg.*`, which LLVM reads as one. It is only ever copied.
    DebugRecord,
    Ret,
    /// `target`, or `condition, if_true, if_false`.
    Br,
    /// `value, default`, then `case, target` pairs.
    Switch,
    IndirectBr,
    Resume,
    Unreachable,
    FNeg(Flags),
    Binary(BinOp, Flags),
    Cast(CastOp, Flags),
    ICmp(IntPredicate, Flags),
    FCmp(FloatPredicate, Flags),
    Select(Flags),
    /// `value, edge` pairs: see [`Value::Edge`](super::Value::Edge).
    Phi(Flags),
    Freeze,
    ExtractElement,
    InsertElement,
    ShuffleVector,
    /// `aggregate`, then the indices as `i32` constants.
    ExtractValue,
    /// `aggregate, member`, then the indices as `i32` constants.
    InsertValue,
    /// The count, if one is given.
    Alloca(TypeId, Align),
    Load(Access),
    /// `value, pointer`.
    Store(Access),
    Fence(Ordering, ScopeId),
    /// `pointer, expected, replacement`.
    CmpXchg {
        access: Access,
        failure: Ordering,
        weak: bool,
    },
    /// `pointer, value`.
    AtomicRmw(RmwOp, Access),
    Gep(TypeId, Flags),
    /// `callee`, the arguments, the bundles' operands, then any successors.
    Call(CallId),
    VaArg,
    /// The clauses: an array is a filter, anything else a catch.
    LandingPad {
        cleanup: bool,
    },
}

impl Op {
    /// How a load, store, `cmpxchg` or `atomicrmw` accesses memory, and which operand says where.
    pub fn access(self) -> Option<(Access, usize)> {
        match self {
            Self::Store(access) => Some((access, 1)),
            Self::Load(access) | Self::CmpXchg { access, .. } | Self::AtomicRmw(_, access) => {
                Some((access, 0))
            }
            _ => None,
        }
    }

    pub fn access_mut(&mut self) -> Option<&mut Access> {
        match self {
            Self::Load(access)
            | Self::Store(access)
            | Self::CmpXchg { access, .. }
            | Self::AtomicRmw(_, access) => Some(access),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Access {
    pub align: Align,
    pub volatile: bool,
    /// `None` unless the access is atomic.
    pub ordering: Option<Ordering>,
    pub scope: ScopeId,
}

impl Access {
    pub fn plain(align: Align) -> Self {
        Self { align, volatile: false, ordering: None, scope: ScopeId::SYSTEM }
    }
}

/// A `syncscope`; [`Module::scope_name`](super::Module::scope_name) spells it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);
entity_impl!(ScopeId, "scope");

impl ScopeId {
    pub const SYSTEM: Self = Self(0);
}

bitflags::bitflags! {
    /// Each is named as its keyword, and they are in the order that IR prints them.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Flags: u16 {
        const inbounds = 1 << 0;
        const nusw = 1 << 1;
        const nuw = 1 << 2;
        const nsw = 1 << 3;
        const exact = 1 << 4;
        const disjoint = 1 << 5;
        const samesign = 1 << 6;
        const fast = 1 << 7;
        const reassoc = 1 << 8;
        const nnan = 1 << 9;
        const ninf = 1 << 10;
        const nsz = 1 << 11;
        const arcp = 1 << 12;
        const contract = 1 << 13;
        const afn = 1 << 14;
        const nneg = 1 << 15;
    }
}

impl Flags {
    #[inline]
    pub fn from_keyword(word: &str) -> Option<Self> {
        // A type usually comes where a flag could, and most types' names are this short or have digits.
        let may_be_flag =
            word.len() > 2 && word != "ptr" && !word.ends_with(|c: char| c.is_ascii_digit());
        may_be_flag.then(|| Self::from_name(word))?
    }

    pub fn keywords(self) -> impl Iterator<Item = &'static str> {
        self.iter_names().map(|(keyword, _)| keyword)
    }
}

keyword_enum!(BinOp {
    Add = "add", Sub = "sub", Mul = "mul", UDiv = "udiv", SDiv = "sdiv", URem = "urem", SRem = "srem",
    Shl = "shl", LShr = "lshr", AShr = "ashr", And = "and", Or = "or", Xor = "xor",
    FAdd = "fadd", FSub = "fsub", FMul = "fmul", FDiv = "fdiv", FRem = "frem",
});

impl BinOp {
    pub fn is_float(self) -> bool {
        matches!(self, Self::FAdd | Self::FSub | Self::FMul | Self::FDiv | Self::FRem)
    }
}

keyword_enum!(CastOp {
    Trunc = "trunc", ZExt = "zext", SExt = "sext", FpTrunc = "fptrunc", FpExt = "fpext",
    FpToUi = "fptoui", FpToSi = "fptosi", UiToFp = "uitofp", SiToFp = "sitofp",
    PtrToInt = "ptrtoint", PtrToAddr = "ptrtoaddr", IntToPtr = "inttoptr",
    BitCast = "bitcast", AddrSpaceCast = "addrspacecast",
});

keyword_enum!(IntPredicate {
    Eq = "eq", Ne = "ne", Sgt = "sgt", Sge = "sge", Slt = "slt", Sle = "sle",
    Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule",
});

keyword_enum!(
    /// Numbered as in LLVM, with one bit each for equal, greater, less and unordered.
    FloatPredicate {
        False = "false", Oeq = "oeq", Ogt = "ogt", Oge = "oge", Olt = "olt", Ole = "ole", One = "one", Ord = "ord",
        Uno = "uno", Ueq = "ueq", Ugt = "ugt", Uge = "uge", Ult = "ult", Ule = "ule", Une = "une", True = "true",
    }
);

impl FloatPredicate {
    /// Whether it is true of operands in this order, where `None` stands for a NaN.
    pub fn holds(self, order: Option<cmp::Ordering>) -> bool {
        let bit = match order {
            Some(cmp::Ordering::Equal) => 0,
            Some(cmp::Ordering::Greater) => 1,
            Some(cmp::Ordering::Less) => 2,
            None => 3,
        };
        self as u8 >> bit & 1 == 1
    }
}

keyword_enum!(Ordering {
    Unordered = "unordered", Monotonic = "monotonic", Acquire = "acquire", Release = "release",
    AcqRel = "acq_rel", SeqCst = "seq_cst",
});

keyword_enum!(
    /// `fmaximumnum` and `fminimumnum` are newer than LLVM 22.
    RmwOp {
        Xchg = "xchg", Add = "add", Sub = "sub", And = "and", Nand = "nand", Or = "or", Xor = "xor",
        Max = "max", Min = "min", UMax = "umax", UMin = "umin",
        UIncWrap = "uinc_wrap", UDecWrap = "udec_wrap", USubCond = "usub_cond", USubSat = "usub_sat",
        FAdd = "fadd", FSub = "fsub", FMax = "fmax", FMin = "fmin", FMaximum = "fmaximum", FMinimum = "fminimum",
        FMaximumNum = "fmaximumnum", FMinimumNum = "fminimumnum",
    }
);

impl RmwOp {
    pub fn is_float(self) -> bool {
        self.keyword().starts_with('f')
    }
}
