//! Arithmetic whose result in a lane depends only on that lane's operands.
//!
//! Most are one loop over a row, which the compiler can vectorize. All lanes are computed, active or
//! not, so none may fail: what is left undefined gives some fixed value.

pub mod atomic;
pub mod float;
pub mod integer;

use crate::{Content, Scalar};

/// The outcomes for which a comparison is true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Comparison {
    pub if_less: bool,
    pub if_equal: bool,
    pub if_greater: bool,
    /// Floats are unordered if either is a NaN.
    pub if_unordered: bool,
}

/// Takes the place of a result that ldscope does not compute, given a sum of its operands that
/// [`mix`] has made. Equal operands give equal stand-ins, so two waves that write such results can
/// still be told to agree or not. A float lies in [1, 2), far from a NaN.
#[inline]
pub fn stand_in(mixed: u64, Scalar { content, bits, .. }: Scalar) -> u64 {
    let random = mix(mixed, 0);
    match content {
        Content::Float(format) => {
            float::bits_of(format, f64::from_bits(0x3ff << 52 | random >> 12))
        }
        _ => random >> (64 - bits),
    }
}

#[inline]
pub fn mix(so_far: u64, operand: u64) -> u64 {
    (so_far.rotate_left(29) ^ operand).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
