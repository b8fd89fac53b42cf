//! The accesses that instruction selection cuts one load or store into.

use smallvec::SmallVec;

use super::{AccessRules, Piece};
use ldscope_ir::Align;

pub(super) type Pieces = SmallVec<[Piece; 2]>;

/// How LLVM ranks an access against the narrower ones that could replace it; `None` if the GPU
/// cannot do it at all. Paired instructions count, so 8 bytes need only 4-byte alignment.
pub(super) fn speed(target: AccessRules, bytes: u32, align: Align) -> Option<u32> {
    let (align, natural) = (align.bytes(), u64::from(bytes.next_power_of_two()));
    let needed = match bytes {
        ..=4 => natural,
        8 if target.wide => 4,
        8 => 8,
        12 if target.wide => 16,
        16 if target.wide => 8,
        _ => return None,
    };
    if target.wide_needs_alignment && bytes > 4 && align < natural {
        None
    } else if align >= needed {
        Some(bytes * 8)
    } else if !target.unaligned {
        None
    } else if bytes <= 4 {
        Some(0)
    } else {
        // Below a word's alignment the narrower accesses would each be as slow as this one.
        Some(if align < 4 { 32 } else { 1 })
    }
}

/// A value in memory, as far as its type decides how it is cut.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub bytes: u32,
    pub align: Align,
    /// For a vector that is loaded, the bytes of an element: it may be read past its end.
    pub loaded_element: Option<u32>,
}

pub(super) fn split(target: AccessRules, shape: Shape) -> Pieces {
    let mut pieces = Pieces::new();
    let mut offset = 0;
    while offset < shape.bytes {
        let (rest, align) = (shape.bytes - offset, shape.align.at_offset(offset.into()));
        let whole = rest.next_power_of_two();
        let bytes = match shape.loaded_element {
            _ if rest >= 16 => 16,
            _ if rest.is_multiple_of(4) => rest,
            Some(1) if rest == 2 && offset > 0 && align.bytes() >= 4 => 4,
            Some(_) if align.bytes() >= whole.into() => whole,
            _ => 1 << rest.ilog2(),
        };
        select(target, Piece { offset, bytes }, align, &mut pieces);
        offset += bytes;
    }
    pieces
}

/// Halves a piece until an instruction fits. A paired instruction comes out as its two halves.
fn select(target: AccessRules, piece: Piece, align: Align, pieces: &mut Pieces) {
    let is_single = match speed(target, piece.bytes, align) {
        Some(_) if piece.bytes <= 4 => true,
        Some(_) => align.bytes() < 4 || align.bytes() >= piece.bytes.next_power_of_two().into(),
        None => false,
    };
    if is_single {
        return pieces.push(piece);
    }
    let low = piece.bytes.next_power_of_two() / 2;
    let high = Piece { offset: piece.offset + low, bytes: piece.bytes - low };
    select(target, Piece { bytes: low, ..piece }, align, pieces);
    select(target, high, align.at_offset(low.into()), pieces);
}
