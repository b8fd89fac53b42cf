//! Vector loads of which only some elements are used, and what instruction selection keeps of them.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use super::Piece;
use super::split::Pieces;
use ldscope_ir::{Access, Align, Body, InstId, Module, Op, TypeId, Value};

/// Bit `n` stands for byte `n` of the loaded value.
pub(super) type Bytes = u128;

/// The bytes that are used of each load that only has elements extracted from it.
pub(super) fn used_bytes(
    module: &Module,
    body: &Body,
    live: &EntitySet<InstId>,
) -> FxHashMap<InstId, Bytes> {
    let mut used = FxHashMap::<InstId, Bytes>::default();
    for user in live.iter() {
        for &operand in body.operands(user) {
            let Value::Inst(load) = operand else { continue };
            if let Op::Load(access @ Access { volatile: false, .. }) = body[load].op {
                *used.entry(load).or_default() |=
                    extracted_bytes(module, body, user, access.align).unwrap_or(Bytes::MAX);
            }
        }
    }
    used.retain(|_, &mut bytes| bytes != Bytes::MAX);
    used
}

fn extracted_bytes(module: &Module, body: &Body, user: InstId, align: Align) -> Option<Bytes> {
    let (Op::ExtractElement, &[_, index]) = (body[user].op, body.operands(user)) else {
        return None;
    };
    let element = module.types.sized(body[user].ty);
    let bytes = u32::try_from(element.size).ok().filter(|_| element.bits >= 8)?;
    let index = u32::try_from(module.consts.int(index.as_const()?)?).ok()?;
    // LLVM does not narrow a load of floats: it keeps the whole instruction, paired or not.
    let kept = match (body[user].ty, align.bytes()) {
        (TypeId::FLOAT, 4) => 8,
        (TypeId::FLOAT, _) => 16,
        _ => bytes,
    };
    mask(Piece { offset: index.checked_mul(bytes)? / kept * kept, bytes: kept })
}

fn mask(piece: Piece) -> Option<Bytes> {
    let fits = piece.offset.checked_add(piece.bytes)? <= Bytes::BITS;
    fits.then(|| Bytes::MAX >> (Bytes::BITS - piece.bytes) << piece.offset)
}

/// Drops the pieces that are not used, and shrinks to one word those of which no more is.
pub(super) fn narrow(pieces: &mut Pieces, used: Bytes) {
    pieces.retain(|piece| {
        let used = mask(*piece).unwrap_or(0) & used;
        if used == 0 {
            return false;
        }
        let word = Piece { offset: used.trailing_zeros() / 4 * 4, bytes: 4 };
        if piece.bytes > 4 && mask(word).is_some_and(|word| used & !word == 0) {
            *piece = word;
        }
        true
    });
}
