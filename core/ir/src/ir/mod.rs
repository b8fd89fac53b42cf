//! The typed IR. It knows no syntax beyond the decoration that it keeps as [`Text`], and no pass.

mod attrs;
mod body;
mod build;
mod clone;
mod constant;
mod control_flow;
mod denormal;
mod dominators;
mod edit;
mod fold;
mod global;
mod integers;
mod intrinsics;
mod layout;
mod literal;
mod metadata;
mod module;
mod numbered;
mod op;
mod origin;
pub mod promises;
pub mod scope;
mod types;
mod verify;

pub use attrs::Group;
pub(crate) use attrs::is_known_attribute;
pub use body::{BlockId, Body, Bundle, Call, CallId, CallKind, Inst, InstId, Name, Slice, Value};
pub use build::Builder;
pub use clone::{Cloner, Copies, Site};
pub use constant::{ConstId, ConstKind, Consts};
pub use control_flow::ControlFlow;
pub(crate) use denormal::{DENORMAL_ATTRIBUTES, denormal_modes};
pub use dominators::Dominators;
pub use edit::Editor;
pub use global::{
    CallingConv, Function, Global, GlobalId, GlobalKind, Linkage, Param, Passing, Pointee,
    ShaderStage, Symbol, Variable,
};
pub use integers::integer_list;
pub use intrinsics::{
    Addressing, BufferOp, Combine, Counter, Effect, Intrinsic, Lanes, Math, Sign, Tracking,
};
pub use layout::{Align, DataLayout, Layout, LayoutError};
pub(crate) use literal::{float_bits, wide_int_words};
pub use metadata::{Attachment, HiddenUse, Holder, MdId, MdKind, MdOperand, Metadata, Node};
pub use module::{Module, NewVariable, Text};
pub use numbered::Numbered;
pub use op::{
    Access, BinOp, CastOp, Flags, FloatPredicate, IntPredicate, Op, Ordering, RmwOp, ScopeId,
};
pub use origin::{Origin, Step};
pub use types::{AddrSpace, FloatKind, Type, TypeId, Types};
pub use verify::verify_body;
pub(crate) use verify::verify_module;

/// Declares an enum whose variants IR spells as keywords, with the conversion each way.
macro_rules! keyword_enum {
    ($(#[$meta:meta])* $name:ident { $($variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($variant),+ }

        impl $name {
            pub fn from_keyword(word: &str) -> Option<Self> {
                match word { $($word => Some(Self::$variant),)+ _ => None }
            }

            pub fn keyword(self) -> &'static str {
                match self { $(Self::$variant => $word),+ }
            }
        }
    };
}
use keyword_enum;
