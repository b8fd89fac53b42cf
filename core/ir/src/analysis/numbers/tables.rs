//! What a load finds in a constant variable.

use super::exact::Number;
use crate::analysis::offsets::Offset;
use crate::ir::{Body, CastOp, ConstId, ConstKind, Module, Op, Type, TypeId, Value};

/// How many casts and `getelementptr`s are looked through.
const MAX_STEPS: usize = 16;

/// A place in a variable whose contents cannot change.
pub struct TablePlace {
    contents: ConstId,
    /// `None` where an index is not known.
    pub offset: Option<u64>,
}

impl TablePlace {
    /// `index` gives the indices that are no constants.
    pub fn of(
        module: &Module,
        body: &Body,
        mut pointer: Value,
        mut index: impl FnMut(Value) -> Option<Number>,
    ) -> Option<Self> {
        let mut offsets = Vec::new();
        for _ in 0..MAX_STEPS {
            let Some((op, operands)) = module.definition(body, pointer) else { break };
            match op {
                Op::Cast(CastOp::AddrSpaceCast | CastOp::BitCast, _) => {}
                Op::Gep(element, _) => {
                    offsets.push(Offset::of_gep(module, element, operands[1..].iter().copied()));
                }
                _ => return None,
            }
            pointer = operands[0];
        }
        let variable = &module.globals[module.consts.global(pointer.as_const()?)?];
        let contents = module.constant_at(variable.address, variable.value_ty)?;
        let offset = offsets.iter().try_fold(0u64, |start, offset| {
            offset.terms.iter().try_fold(
                start.wrapping_add(offset.constant),
                |sum, &(it, stride)| {
                    Some(sum.wrapping_add(stride.wrapping_mul(index(it)?.signed() as u64)))
                },
            )
        });
        Some(Self { contents, offset })
    }

    /// Whether the variable is all zeros, which a load finds wherever it looks.
    pub fn is_zero(&self, module: &Module) -> bool {
        module.consts.is_zero(self.contents)
    }

    /// The member of this type that starts here, such as a pointer.
    pub fn member(&self, module: &Module, ty: TypeId) -> Option<ConstId> {
        let mut parts = parts_at(module, self.contents, self.offset?);
        Some(parts.find(|&(part, offset)| offset == 0 && module.consts[part].ty == ty)?.0)
    }

    /// The number in the bytes from here on, whichever members they belong to.
    pub fn number(&self, module: &Module, ty: TypeId) -> Option<Number> {
        let zero = Number::new(module, ty, 0)?;
        if self.is_zero(module) {
            return Some(zero);
        } else if let Some(member) = self.member(module, ty) {
            return Number::of(module, member);
        }
        let mut bits = 0;
        for at in 0..zero.width.is_multiple_of(8).then_some(zero.width / 8)? {
            let offset = self.offset?.checked_add(at.into())?;
            bits |= u128::from(byte_at(module, self.contents, offset)?) << (8 * at);
        }
        Some(Number { bits, ..zero })
    }
}

/// The constant and each member within it that holds the byte, with the byte's offset there.
fn parts_at(module: &Module, whole: ConstId, offset: u64) -> impl Iterator<Item = (ConstId, u64)> {
    let types = &module.types;
    std::iter::successors(Some((whole, offset)), move |&(part, offset)| {
        let (ty, kind) = (module.consts[part].ty, &module.consts[part].kind);
        let (index, start) = match *types.structure(ty) {
            Type::Array { element, .. } | Type::Vector { element, .. } => {
                let layout = types.sized(element);
                let is_packed = types.vector_len(ty).is_some() && layout.bits != layout.size * 8;
                let index = offset.checked_div(layout.size).filter(|_| !is_packed)?;
                (usize::try_from(index).ok()?, index * layout.size)
            }
            Type::Struct { .. } => {
                let starts = &types.sized(ty).offsets;
                let index = starts.partition_point(|&start| start <= offset).checked_sub(1)?;
                (index, starts[index])
            }
            _ => return None,
        };
        match kind {
            ConstKind::Aggregate(members) => Some((*members.get(index)?, offset - start)),
            &ConstKind::Splat(element) if offset < types.sized(ty).store_size() => {
                Some((element, offset - start))
            }
            _ => None,
        }
    })
}

fn byte_at(module: &Module, whole: ConstId, offset: u64) -> Option<u8> {
    let (part, offset) = parts_at(module, whole, offset).last()?;
    let constant = &module.consts[part];
    let offset =
        (offset < module.types.sized(constant.ty).store_size()).then_some(offset as usize)?;
    match &constant.kind {
        ConstKind::Zero => Some(0),
        ConstKind::Bytes { bytes, .. } => bytes.get(offset).copied(),
        _ => Number::of(module, part)
            .filter(|it| it.width.is_multiple_of(8))
            .map(|it| it.bits.to_le_bytes()[offset]),
    }
}
