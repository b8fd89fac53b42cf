//! What LLVM can tell of an address's lowest bits while it builds a narrow atomic's mask.

use super::emitter::Emitter;
use super::narrow::WORD_BYTES;
use ldscope_ir::analysis::offsets::Offset;
use ldscope_ir::{Align, CastOp, ConstKind, Op, TypeId, Value};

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
                Some(base.wrapping_add(self.gep_offset(element, &operands[1..])?))
            }
            Some((Op::Cast(CastOp::IntToPtr, _), operands)) => {
                self.module().consts.int(operands[0].as_const()?).map(|address| address as u64)
            }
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
                self.builder.editor.header().params[index as usize].passing.align.map(Align::bytes)
            }
            _ => None,
        }
    }

    /// An unknown index does no harm if it steps over whole words.
    fn gep_offset(&self, element: TypeId, indices: &[Value]) -> Option<u64> {
        let offset = Offset::of_gep(self.module(), element, indices.iter().copied());
        offset.terms.iter().all(|(_, stride)| stride % WORD_BYTES == 0).then_some(offset.constant)
    }
}
