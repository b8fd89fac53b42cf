//! Variables, functions and aliases.

use std::borrow::Cow;
use std::sync::Arc;

use cranelift_entity::entity_impl;

use super::{
    AddrSpace, Align, Attachment, Body, ConstId, Intrinsic, MdId, MdKind, Name, Origin, Step, Text,
    TypeId, keyword_enum,
};
use crate::lexer::quote;
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GlobalId(u32);
entity_impl!(GlobalId, "global");

/// The name of a global or a struct type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// Without sigil, quotes or escapes.
    Named(Arc<[u8]>),
    Numbered(u32),
}

impl Symbol {
    /// What LLVM sorts by and builds other names from. A numbered symbol has none.
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Named(bytes) => bytes,
            Self::Numbered(_) => b"",
        }
    }

    /// The name as people read it. It may hold any character, so escape it for where it is shown.
    pub fn plain(&self) -> Cow<'_, str> {
        match self {
            Self::Named(bytes) => String::from_utf8_lossy(bytes),
            Self::Numbered(_) => self.spelling(),
        }
    }

    /// The name as IR spells it, without the sigil.
    pub fn spelling(&self) -> Cow<'_, str> {
        match self {
            Self::Named(bytes) => quote(bytes),
            Self::Numbered(number) => Cow::Owned(number.to_string()),
        }
    }
}

keyword_enum!(Linkage {
    External = "external", ExternWeak = "extern_weak", AvailableExternally = "available_externally",
    Private = "private", Internal = "internal", Appending = "appending", Common = "common",
    Weak = "weak", WeakOdr = "weak_odr", LinkOnce = "linkonce", LinkOnceOdr = "linkonce_odr",
});

impl Linkage {
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }

    /// Whether the linker is sure to keep this very definition.
    pub(crate) fn is_strong(self) -> bool {
        self.is_local() || matches!(self, Self::External | Self::Appending)
    }

    /// Whether the linker may choose a definition that means something else.
    pub(crate) fn is_interposable(self) -> bool {
        matches!(self, Self::Weak | Self::LinkOnce | Self::Common | Self::ExternWeak)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CallingConv {
    /// `amdgpu_kernel` or `spir_kernel`.
    Kernel,
    /// `amdgpu_cs`: an entry point, but no kernel to LDS lowering.
    ComputeShader,
    /// Likewise.
    GraphicsShader(ShaderStage),
    /// `amdgpu_gfx` or `amdgpu_cs_chain`: it is called, yet allocates LDS as an entry point does.
    GraphicsFunction,
    Callable,
}

impl CallingConv {
    /// Whether the hardware starts such a function, and nothing calls it.
    pub fn is_entry_point(self) -> bool {
        matches!(self, Self::Kernel | Self::ComputeShader | Self::GraphicsShader(_))
    }
}

keyword_enum!(ShaderStage {
    Vertex = "amdgpu_vs", Local = "amdgpu_ls", Hull = "amdgpu_hs", Export = "amdgpu_es",
    Geometry = "amdgpu_gs", Pixel = "amdgpu_ps",
});

#[derive(Clone, Debug)]
pub struct Global {
    pub name: Symbol,
    /// What the name means, if the global is a function.
    pub(super) intrinsic: Option<Intrinsic>,
    /// The constant that is this global's address.
    pub address: ConstId,
    pub space: AddrSpace,
    pub linkage: Linkage,
    /// What a variable holds, or a function's signature.
    pub value_ty: TypeId,
    pub kind: GlobalKind,
    pub attachments: Vec<Attachment>,
    /// The whole definition or, for a function with a body, its header.
    pub origin: Origin,
    pub name_span: Span,
    /// A removed global keeps its entry, so ids mean the same before and after a pass.
    pub removed: Option<Step>,
}

#[derive(Clone, Debug)]
pub enum GlobalKind {
    Variable(Variable),
    Function(Function),
    /// An `alias` or `ifunc`, with its target.
    Alias(ConstId),
    /// An intrinsic that is called without a declaration, as LLVM allows.
    Undeclared,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// All between `=` and the type: `internal addrspace(3) global`.
    pub head: Text,
    pub constant: bool,
    /// The host may replace the initializer before a launch, as it does for a `__constant__`.
    pub externally_initialized: bool,
    pub initializer: Option<ConstId>,
    pub align: Option<Align>,
    /// `section "…"`, `comdat` and the like.
    pub properties: Vec<Text>,
    pub attrs: Text,
}

#[derive(Clone, Copy, Debug)]
pub struct Param {
    pub ty: TypeId,
    pub name: Name,
    pub attrs: Text,
    pub passing: Passing,
}

/// What a parameter's attributes say of how its argument is passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Passing {
    pub pointee: Option<Pointee>,
    /// Of what a pointer points at.
    pub align: Option<Align>,
    /// `inreg`: in a scalar register.
    pub in_register: bool,
}

/// The value that a pointer parameter stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pointee {
    /// `byval`: the function gets a copy of its own.
    ByValue(TypeId),
    /// `byref`: a kernel gets the address of the value among its arguments.
    ByReference(TypeId),
}

#[derive(Clone, Debug)]
pub struct Function {
    pub convention: CallingConv,
    pub params: Vec<Param>,
    /// All from `define` or `declare` up to the attributes.
    pub head: Text,
    pub attrs: Text,
    /// All between the attributes and a definition's attachments: `section "…" comdat`.
    pub tail: Text,
    /// The prefix, prologue and personality that `tail` names.
    pub constants: Vec<ConstId>,
    /// Shared, so that a copy of the module costs only the bodies that a pass then edits.
    pub body: Option<Arc<Body>>,
}

impl Function {
    pub fn is_kernel(&self) -> bool {
        self.convention == CallingConv::Kernel
    }
}

impl Global {
    pub fn variable(&self) -> Option<&Variable> {
        match &self.kind {
            GlobalKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    pub fn function(&self) -> Option<&Function> {
        match &self.kind {
            GlobalKind::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn body(&self) -> Option<&Body> {
        self.function()?.body.as_deref()
    }

    pub fn is_function(&self) -> bool {
        matches!(self.kind, GlobalKind::Function(_) | GlobalKind::Undeclared)
    }

    pub fn is_kernel(&self) -> bool {
        self.function().is_some_and(Function::is_kernel)
    }

    /// Whether this is a kernel or a shader.
    pub fn is_entry_point(&self) -> bool {
        self.function().is_some_and(|function| function.convention.is_entry_point())
    }

    pub fn intrinsic(&self) -> Option<Intrinsic> {
        self.intrinsic.filter(|_| self.is_function())
    }

    pub fn is_intrinsic(&self) -> bool {
        self.intrinsic().is_some()
    }

    /// A function's attributes, to be read through `Module`. Other globals have none.
    pub fn attrs(&self) -> Text {
        self.function().map_or(Text::EMPTY, |function| function.attrs)
    }

    pub fn attachment(&self, kind: MdKind) -> Option<MdId> {
        Attachment::find(&self.attachments, kind)
    }

    pub fn attach(&mut self, kind: MdKind, node: MdId, step: Step) {
        self.attachments.retain(|attachment| attachment.kind != kind);
        self.attachments.push(Attachment { kind, node });
        self.origin.edit(step);
    }

    /// The constants that the definition itself mentions, outside any body.
    pub fn constants(&self) -> &[ConstId] {
        match &self.kind {
            GlobalKind::Variable(variable) => variable.initializer.as_slice(),
            GlobalKind::Function(function) => &function.constants,
            GlobalKind::Alias(target) => std::slice::from_ref(target),
            GlobalKind::Undeclared => &[],
        }
    }

    /// Opens a variable for a change.
    pub fn edit_variable(&mut self, step: Step) -> &mut Variable {
        self.origin.edit(step);
        match &mut self.kind {
            GlobalKind::Variable(variable) => variable,
            _ => unreachable!("passes edit as variables only what they found to be variables"),
        }
    }
}
