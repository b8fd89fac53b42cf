//! The accesses that a `memcpy` or `memset` of a known, small length is expanded to.

use super::split::{Pieces, Shape, speed, split};
use super::{AccessRules, Piece};
use ldscope_ir::{AddrSpace, Align, Body, GlobalId, InstId, Intrinsic, Module};

/// A longer one becomes a loop.
const MAX_INLINE_BYTES: u32 = 1024;

/// The pieces of the destination and then of the source, for each that is in LDS and is modelled.
pub(super) fn expanded(
    module: &Module,
    function: GlobalId,
    body: &Body,
    call: InstId,
    target: AccessRules,
    lds: AddrSpace,
) -> Option<[Option<Pieces>; 2]> {
    let attributes = &body.arg_attrs[body.call(call)?.args.range()];
    let intrinsic = module.intrinsic(body, call)?;
    let (Intrinsic::MemCpy | Intrinsic::MemSet, &[to, from, length, _]) =
        (intrinsic, body.args(call))
    else {
        return None;
    };
    let length = u32::try_from(module.consts.int(length.as_const()?)?).ok()?;
    let declared = |&list| {
        let bytes = module.attribute_arguments(list, "align");
        bytes.and_then(|bytes| Align::new(bytes.parse().ok()?)).unwrap_or(Align::ONE)
    };
    // Both sides are cut for the weaker alignment.
    let pointers = if intrinsic == Intrinsic::MemCpy { 2 } else { 1 };
    let align = attributes[..pointers].iter().map(declared).min()?;
    // How a longer copy is cut at less than a word's alignment differs between releases.
    if length > MAX_INLINE_BYTES || (length > 6 && align.bytes() < 4) {
        return None;
    }
    let side = |pointer| {
        let space = module.types.address_space(module.type_of(function, pointer));
        let cut = |Piece { offset, bytes }| {
            let shape =
                Shape { bytes, align: align.at_offset(offset.into()), loaded_element: None };
            split(target, shape)
                .into_iter()
                .map(move |it| Piece { offset: offset + it.offset, ..it })
        };
        (space == Some(lds)).then(|| steps(length, align, target).flat_map(cut).collect())
    };
    Some([side(to), side(from)])
}

/// Steps of 16 bytes or fewer. A tail that would take several smaller ones overlaps the last.
fn steps(length: u32, align: Align, target: AccessRules) -> impl Iterator<Item = Piece> {
    let (mut offset, mut bytes) = (0, 16);
    std::iter::from_fn(move || {
        let rest = Some(length - offset).filter(|&rest| rest > 0)?;
        while bytes > rest {
            let takes_several = rest > (bytes / 2).min(4);
            if offset > 0 && takes_several && speed(target, bytes, align).is_some_and(|it| it > 0) {
                offset = length - bytes;
                break;
            }
            bytes /= 2;
        }
        offset += bytes;
        Some(Piece { offset: offset - bytes, bytes })
    })
}
