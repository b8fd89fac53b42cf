//! What LLVM can tell of an address's lowest bits while it builds a narrow atomic's mask.

use super::emitter::{Emitter, Known};
use super::narrow::WORD_BYTES;
use crate::ir::{CastOp, ConstKind, Op, Type, TypeId, Value};

/// How many `getelementptr`s LLVM's bounded search sees through. For a computed address it starts
/// further off, at the shift, and one step more where that has been truncated.
const CONSTANT_DEPTH: u8 = 4;
const COMPUTED_DEPTH: u8 = 2;

impl Emitter<'_, '_> {
    /// The address modulo the size of a word.
    pub fn offset_in_word(&self, pointer: Value, truncated: bool) -> Option<u64> {
        let depth = if pointer.as_const().is_some() {
            CONSTANT_DEPTH
        } else {
            COMPUTED_DEPTH - u8::from(truncated)
        };
        self.low_bits(pointer, depth).map(|bits| bits % WORD_BYTES)
    }

    fn low_bits(&self, pointer: Value, depth: u8) -> Option<u64> {
        match self.definition(pointer) {
            Some((Op::Gep(element, _), operands)) => {
                let base = self.low_bits(operands[0], depth.checked_sub(1)?)?;
                Some(base.wrapping_add(self.index_offset(element, &operands[1..])?))
            }
            Some((Op::Cast(CastOp::IntToPtr, _), operands)) => self.integer(operands[0]),
            Some((Op::Alloca(_, align), _)) => (align.bytes() >= WORD_BYTES).then_some(0),
            _ => (self.declared_alignment(pointer)? >= WORD_BYTES).then_some(0),
        }
    }

    fn declared_alignment(&self, pointer: Value) -> Option<u64> {
        let module = self.module();
        match pointer {
            Value::Const(constant) if module.consts[constant].kind == ConstKind::Zero => {
                Some(WORD_BYTES)
            }
            Value::Const(constant) => {
                Some(module.alignment(module.consts.global(constant)?).bytes())
            }
            Value::Arg(index) => {
                let function = module.globals[self.builder.editor.function].function()?;
                module
                    .attribute_arguments(function.params[index as usize].attrs, "align")?
                    .parse()
                    .ok()
            }
            _ => None,
        }
    }

    /// An unknown index does no harm if it steps over whole words.
    fn index_offset(&self, element: TypeId, indices: &[Value]) -> Option<u64> {
        let types = &self.module().types;
        let (mut outer, mut offset) = (None, 0u64);
        for &index in indices {
            let number = self.integer(index);
            let inner = match outer {
                None => element,
                Some(outer) if matches!(types.structure(outer), Type::Struct { .. }) => {
                    types.member(outer, number?)?
                }
                Some(outer) => types.member(outer, 0)?,
            };
            let step = match outer
                .filter(|&outer| matches!(types.structure(outer), Type::Struct { .. }))
            {
                Some(structure) => *types.layout(structure).ok()?.offsets.get(number? as usize)?,
                None => {
                    let stride = types.layout(inner).ok()?.size;
                    stride.wrapping_mul(number.or((stride % WORD_BYTES == 0).then_some(0))?)
                }
            };
            (outer, offset) = (Some(inner), offset.wrapping_add(step));
        }
        Some(offset)
    }

    fn integer(&self, value: Value) -> Option<u64> {
        match self.known(value) {
            Known::Int(number) => Some(number as u64),
            _ => None,
        }
    }
}
