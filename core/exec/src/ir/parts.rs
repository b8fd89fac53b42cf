//! How a value of each type is split into rows.

use super::pure::format;
use ldscope_base::limits::MAX_RUN_VALUE_PARTS;
use ldscope_ir::{AddrSpace, FloatKind, Type, TypeId, Types};
use ldscope_sim::{Content, Reason, Scalar};

/// One row of a value, and its place when the value is in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub class: Class,
    pub bits: u32,
    pub offset: u32,
}

impl Part {
    pub fn bytes(self) -> usize {
        self.bits.div_ceil(8) as usize
    }

    #[inline]
    pub fn scalar(self) -> Scalar {
        let content = match self.class {
            Class::Int => Content::Int,
            Class::Float(kind) => Content::Float(format(kind)),
            Class::Pointer(AddrSpace::LOCAL) => Content::LdsPointer,
            Class::Pointer(AddrSpace::PRIVATE) => Content::PrivatePointer,
            Class::Pointer(_) => Content::Pointer,
        };
        Scalar { content, bits: self.bits, offset: self.offset }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Int,
    Float(FloatKind),
    Pointer(AddrSpace),
}

/// The scalars of a type in order, with those of over 64 bits cut into rows from the low end.
pub fn parts_of(types: &Types, ty: TypeId) -> Result<Vec<Part>, Reason> {
    let mut parts = Vec::new();
    add_parts(types, ty, 0, &mut parts)?;
    Ok(parts)
}

/// The rows of an integer of this width.
pub fn words(bits: u32) -> impl Iterator<Item = Part> {
    let word = move |at: u32| Part { class: Class::Int, bits: (bits - at).min(64), offset: at / 8 };
    (0..bits).step_by(64).map(word)
}

fn add_parts(types: &Types, ty: TypeId, offset: u32, parts: &mut Vec<Part>) -> Result<(), Reason> {
    let Ok(layout) = types.layout(ty) else {
        return Ok(());
    };
    // No part is wider than 8 bytes, and a type of no size has none.
    if layout.size > 8 * MAX_RUN_VALUE_PARTS as u64 || parts.len() >= MAX_RUN_VALUE_PARTS {
        return Err(Reason::Unsupported("a value this large"));
    }
    let bits = layout.bits as u32;
    match *types.structure(ty) {
        _ if bits == 0 => {}
        Type::Float(kind) if kind.bits() <= 64 => {
            parts.push(Part { class: Class::Float(kind), bits, offset });
        }
        Type::Ptr(space) if bits <= 64 => {
            parts.push(Part { class: Class::Pointer(space), bits, offset })
        }
        Type::Vector { scalable: true, .. } => {
            return Err(Reason::Unsupported("a scalable vector"));
        }
        Type::Vector { len, element, .. } => {
            for index in 0..len {
                add_parts(types, element, offset + index * (bits / len) / 8, parts)?;
            }
        }
        Type::Array { len, element } => {
            let stride = types.sized(element).size as u32;
            for index in 0..len as u32 {
                add_parts(types, element, offset + index * stride, parts)?;
            }
        }
        Type::Struct { ref fields, .. } => {
            for (&field, &at) in fields.iter().zip(&layout.offsets) {
                add_parts(types, field, offset + at as u32, parts)?;
            }
        }
        _ => parts.extend(words(bits).map(|word| Part { offset: offset + word.offset, ..word })),
    }
    Ok(())
}
