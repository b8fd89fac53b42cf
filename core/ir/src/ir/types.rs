//! Interned types: equal types share one [`TypeId`]. Typed pointers are read as opaque ones.

use std::ops::Index;
use std::sync::OnceLock;

use cranelift_entity::{EntityRef, entity_impl};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{DataLayout, Layout, Symbol, keyword_enum};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct AddrSpace(pub u32);

impl AddrSpace {
    pub const FLAT: Self = Self(0);
    pub const GLOBAL: Self = Self(1);
    /// The global data share.
    pub const REGION: Self = Self(2);
    pub const LOCAL: Self = Self(3);
    pub const CONSTANT: Self = Self(4);
    pub const PRIVATE: Self = Self(5);
    pub const CONSTANT_32: Self = Self(6);
    pub const BUFFER: Self = Self(7);
    const LAST_DEFINED: u32 = 9;

    /// Whether LLVM takes it for device or host memory, as it does with every undefined number.
    pub fn is_global_memory(self) -> bool {
        matches!(self, Self::GLOBAL | Self::CONSTANT | Self::CONSTANT_32)
            || self.0 > Self::LAST_DEFINED
    }

    /// Whether an integer atomic on it may have to cross PCIe.
    pub fn may_be_remote(self) -> bool {
        matches!(self, Self::FLAT | Self::BUFFER)
            || (self.is_global_memory() && self != Self::CONSTANT_32)
    }
}

keyword_enum!(FloatKind {
    Half = "half", BFloat = "bfloat", Float = "float", Double = "double",
    X86Fp80 = "x86_fp80", Fp128 = "fp128", PpcFp128 = "ppc_fp128",
});

impl FloatKind {
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Label,
    Metadata,
    Token,
    Int(u32),
    /// `b8` and the like: raw bits, from LLVM 23 on.
    Byte(u32),
    Float(FloatKind),
    Ptr(AddrSpace),
    Vector {
        len: u32,
        element: TypeId,
        scalable: bool,
    },
    Array {
        len: u64,
        element: TypeId,
    },
    Struct {
        fields: Box<[TypeId]>,
        packed: bool,
    },
    /// A named struct; [`Types::structure`] gives its body.
    Named(Symbol),
    Function {
        ret: TypeId,
        params: Box<[TypeId]>,
        variadic: bool,
    },
    /// `target(…)`, as written.
    Target(Box<str>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TypeId(u32);
entity_impl!(TypeId, "type");

/// The types that every module has, in the order of their ids. Pointers follow.
const COMMON: [Type; 12] = [
    Type::Void,
    Type::Label,
    Type::Metadata,
    Type::Int(1),
    Type::Int(8),
    Type::Int(16),
    Type::Int(32),
    Type::Int(64),
    Type::Float(FloatKind::Half),
    Type::Float(FloatKind::BFloat),
    Type::Float(FloatKind::Float),
    Type::Float(FloatKind::Double),
];
const COMMON_SPACES: u32 = 10;

impl TypeId {
    pub const VOID: Self = Self(0);
    pub const LABEL: Self = Self(1);
    pub const METADATA: Self = Self(2);
    pub const I1: Self = Self(3);
    pub const I8: Self = Self(4);
    pub const I16: Self = Self(5);
    pub const I32: Self = Self(6);
    pub const I64: Self = Self(7);
    pub const HALF: Self = Self(8);
    pub const BFLOAT: Self = Self(9);
    pub const FLOAT: Self = Self(10);
    pub const DOUBLE: Self = Self(11);
    pub const FLAT_PTR: Self = Self::common_ptr(AddrSpace::FLAT);
    pub const GLOBAL_PTR: Self = Self::common_ptr(AddrSpace::GLOBAL);
    pub const LOCAL_PTR: Self = Self::common_ptr(AddrSpace::LOCAL);
    pub const CONSTANT_PTR: Self = Self::common_ptr(AddrSpace::CONSTANT);

    const fn common_ptr(space: AddrSpace) -> Self {
        Self(COMMON.len() as u32 + space.0)
    }
}

#[derive(Clone, Debug, Default)]
struct Details {
    body: Option<TypeId>,
    layout: OnceLock<Box<Layout>>,
}

#[derive(Clone, Debug)]
pub struct Types {
    all: IndexMap<Type, Details, FxBuildHasher>,
    /// Set before any layout is asked for, since layouts are remembered.
    pub data_layout: DataLayout,
}

impl Default for Types {
    fn default() -> Self {
        let pointers = (0..COMMON_SPACES).map(|space| Type::Ptr(AddrSpace(space)));
        let all = COMMON.into_iter().chain(pointers).map(|ty| (ty, Details::default())).collect();
        Self { all, data_layout: DataLayout::amdgpu() }
    }
}

impl Index<TypeId> for Types {
    type Output = Type;

    #[inline]
    fn index(&self, id: TypeId) -> &Type {
        self.all.get_index(id.index()).expect("ids come from this table").0
    }
}

impl Types {
    pub fn intern(&mut self, ty: Type) -> TypeId {
        let entry = self.all.entry(ty);
        let id = TypeId::new(entry.index());
        entry.or_default();
        id
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn contains(&self, ty: &Type) -> bool {
        self.all.contains_key(ty)
    }

    pub fn int(&mut self, bits: u32) -> TypeId {
        self.intern(Type::Int(bits))
    }

    #[inline]
    pub fn ptr(&mut self, space: AddrSpace) -> TypeId {
        if space.0 < COMMON_SPACES {
            TypeId::common_ptr(space)
        } else {
            self.intern(Type::Ptr(space))
        }
    }

    pub fn array(&mut self, len: u64, element: TypeId) -> TypeId {
        self.intern(Type::Array { len, element })
    }

    /// `element`, or a vector of it if `model` is a vector.
    pub fn shaped_like(&mut self, model: TypeId, element: TypeId) -> TypeId {
        match self[model] {
            Type::Vector { len, scalable, .. } => {
                self.intern(Type::Vector { len, element, scalable })
            }
            _ => element,
        }
    }

    pub(crate) fn set_body(&mut self, named: TypeId, body: TypeId) {
        self.all[named.index()].body = Some(body);
    }

    /// The type itself or, for a named struct that is not opaque, its body.
    #[inline]
    pub fn body(&self, id: TypeId) -> TypeId {
        self.all[id.index()].body.unwrap_or(id)
    }

    #[inline]
    pub fn structure(&self, id: TypeId) -> &Type {
        &self[self.body(id)]
    }

    pub(super) fn remembered_layout(&self, id: TypeId) -> &OnceLock<Box<Layout>> {
        &self.all[id.index()].layout
    }

    /// A vector's element type, or the type itself.
    #[inline]
    pub fn scalar(&self, id: TypeId) -> TypeId {
        match self[id] {
            Type::Vector { element, .. } => element,
            _ => id,
        }
    }

    pub fn vector_len(&self, id: TypeId) -> Option<u32> {
        match self[id] {
            Type::Vector { len, .. } => Some(len),
            _ => None,
        }
    }

    /// The address space of a pointer or a vector of pointers.
    #[inline]
    pub fn address_space(&self, id: TypeId) -> Option<AddrSpace> {
        match self[self.scalar(id)] {
            Type::Ptr(space) => Some(space),
            _ => None,
        }
    }

    /// The width of an integer, or of each in a vector.
    #[inline]
    pub fn int_bits(&self, id: TypeId) -> Option<u32> {
        match self[self.scalar(id)] {
            Type::Int(bits) => Some(bits),
            _ => None,
        }
    }

    /// The kind of a float, or of each in a vector.
    pub fn float_kind(&self, id: TypeId) -> Option<FloatKind> {
        match self[self.scalar(id)] {
            Type::Float(kind) => Some(kind),
            _ => None,
        }
    }

    /// The type of member `index` of a struct, array or vector.
    pub fn member(&self, id: TypeId, index: u64) -> Option<TypeId> {
        match self.structure(id) {
            Type::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            &Type::Array { len, element } => (index < len).then_some(element),
            &Type::Vector { len, element, .. } => (index < len.into()).then_some(element),
            _ => None,
        }
    }

    /// The result of a `cmpxchg`: the value found, and whether it was replaced.
    pub fn exchange_result(&mut self, value: TypeId) -> TypeId {
        self.intern(Type::Struct { fields: [value, TypeId::I1].into(), packed: false })
    }

    /// The name of an intrinsic that is overloaded for these types: `llvm.maxnum.v2bf16`.
    pub fn overloaded(&self, family: &str, types: impl IntoIterator<Item = TypeId>) -> String {
        let mut name = family.to_owned();
        for ty in types {
            let lanes = self.vector_len(ty).map(|len| format!("v{len}")).unwrap_or_default();
            let element = match self[self.scalar(ty)] {
                Type::Ptr(space) => format!("p{}", space.0),
                Type::Float(FloatKind::BFloat) => "bf16".into(),
                Type::Float(kind) => format!("f{}", kind.bits()),
                _ => self.spell(self.scalar(ty)),
            };
            name.extend([".", &lanes, &element]);
        }
        name
    }

    /// How IR spells the type.
    pub fn spell(&self, id: TypeId) -> String {
        let mut out = String::new();
        self.write(id, &mut out);
        out
    }

    /// Appends the type's spelling.
    pub fn write(&self, id: TypeId, out: &mut String) {
        let mut digits = itoa::Buffer::new();
        match &self[id] {
            Type::Void => *out += "void",
            Type::Label => *out += "label",
            Type::Metadata => *out += "metadata",
            Type::Token => *out += "token",
            Type::Int(bits) => out.extend(["i", digits.format(*bits)]),
            Type::Byte(bits) => out.extend(["b", digits.format(*bits)]),
            Type::Float(kind) => *out += kind.keyword(),
            Type::Ptr(AddrSpace::FLAT) => *out += "ptr",
            Type::Ptr(space) => out.extend(["ptr addrspace(", digits.format(space.0), ")"]),
            &Type::Vector { len, element, scalable } => {
                out.extend([if scalable { "<vscale x " } else { "<" }, digits.format(len), " x "]);
                self.write(element, out);
                *out += ">";
            }
            &Type::Array { len, element } => {
                out.extend(["[", digits.format(len), " x "]);
                self.write(element, out);
                *out += "]";
            }
            Type::Struct { fields, packed } => {
                *out += if *packed { "<{ " } else { "{ " };
                self.write_list(fields, out);
                *out += if *packed { " }>" } else { " }" };
            }
            Type::Named(name) => out.extend(["%", &name.spelling()]),
            Type::Function { ret, params, variadic } => {
                self.write(*ret, out);
                *out += " (";
                self.write_list(params, out);
                *out += match (variadic, params.is_empty()) {
                    (false, _) => ")",
                    (true, true) => "...)",
                    (true, false) => ", ...)",
                };
            }
            Type::Target(text) => *out += text,
        }
    }

    fn write_list(&self, ids: &[TypeId], out: &mut String) {
        for (index, &id) in ids.iter().enumerate() {
            *out += if index > 0 { ", " } else { "" };
            self.write(id, out);
        }
    }
}
