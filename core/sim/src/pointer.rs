//! How pointers are held.
//!
//! A pointer to LDS carries a tag, which is one more than the position of the variable that it came
//! from, or 0 if that is not known. The tag lies in bits that no address uses, so it survives
//! arithmetic, `phi`s, calls and casts to and from flat pointers. A private pointer with a tag is
//! to an array that has moved into LDS.

use crate::Space;
use crate::marks::Shadow;

const TAG_SHIFT: u32 = 48;
pub const TAG_BITS: u64 = 0x1fff << TAG_SHIFT;

/// The flat addresses of LDS and of private memory. Bit 40 takes the borrow of a negative offset.
pub const LDS_APERTURE: u64 = 1 << 63 | 1 << 40;
pub const PRIVATE_APERTURE: u64 = 1 << 62 | 1 << 40;

/// The null pointer of LDS and of private memory, where 0 is an address.
const SEGMENT_NULL: u64 = 0xffff_ffff;

pub fn with_tag(address: u32, tag: u16) -> u64 {
    u64::from(address) | u64::from(tag) << TAG_SHIFT
}

/// A pointer from the launch's variable at this position. Tags run out after some thousands.
pub fn into_variable(address: u32, position: usize) -> u64 {
    with_tag(address, if position < Shadow::MAX_NUMBER.into() { position as u16 + 1 } else { 0 })
}

#[inline]
pub fn tag_of(pointer: u64) -> u16 {
    ((pointer & TAG_BITS) >> TAG_SHIFT) as u16
}

/// Where a flat pointer points.
#[inline]
pub fn space_of(flat: u64) -> Space {
    match flat >> 62 {
        0b10 => Space::Lds,
        0b01 => Space::Private,
        _ => Space::Global,
    }
}

/// `space` is LDS or private memory.
pub fn to_flat(pointer: u64, space: Space) -> u64 {
    match space {
        _ if pointer == SEGMENT_NULL => 0,
        _ if space == Space::Lds || tag_of(pointer) != 0 => pointer | LDS_APERTURE,
        _ => pointer | PRIVATE_APERTURE,
    }
}

pub fn from_flat(flat: u64) -> u64 {
    if flat == 0 { SEGMENT_NULL } else { flat & (TAG_BITS | 0xffff_ffff) }
}
