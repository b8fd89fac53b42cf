//! The bytes that a `getelementptr` adds to its pointer.

use smallvec::SmallVec;

use crate::ir::{ConstKind, Module, Type, TypeId, Value};

/// `constant` plus the sum of each index times its stride. All of it wraps around.
///
/// `getelementptr [8 x [4 x i32]], ptr %p, i32 0, i32 %row, i32 1` has the constant 4, and the one
/// term `%row` with a stride of 16.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Offset {
    pub constant: u64,
    /// Each index that is not a number, with its stride. An index is signed.
    pub terms: SmallVec<[(Value, u64); 2]>,
}

impl Offset {
    /// `element` is the instruction's own type, and `indices` its operands after the pointer.
    pub fn of_gep(
        module: &Module,
        element: TypeId,
        indices: impl IntoIterator<Item = Value>,
    ) -> Self {
        let (types, mut reached, mut offset) = (&module.types, element, Self::default());
        for (position, index) in indices.into_iter().enumerate() {
            let number = number(module, index);
            match *types.structure(reached) {
                _ if position == 0 => {}
                Type::Array { element, .. } | Type::Vector { element, .. } => reached = element,
                _ => {
                    let field = number.expect("the parser checks the indices into a struct");
                    offset.add(types.sized(reached).offsets[field as usize]);
                    reached = types.member(reached, field).expect("the struct has this field");
                    continue;
                }
            }
            let stride = types.sized(reached).size;
            match number {
                Some(number) => offset.add(stride.wrapping_mul(number)),
                None => offset.terms.push((index, stride)),
            }
        }
        offset
    }

    /// The whole offset, if every index is a number.
    pub fn exact(&self) -> Option<u64> {
        self.terms.is_empty().then_some(self.constant)
    }

    fn add(&mut self, bytes: u64) {
        self.constant = self.constant.wrapping_add(bytes);
    }
}

/// An index that is one number, or a vector of that number alone.
fn number(module: &Module, index: Value) -> Option<u64> {
    match module.consts[index.as_const()?].kind {
        ConstKind::Int(number) => Some(number as u64),
        ConstKind::Zero => Some(0),
        ConstKind::Splat(element) => number(module, element.into()),
        _ => None,
    }
}
