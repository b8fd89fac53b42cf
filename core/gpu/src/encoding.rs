//! From a size in bytes to the register field, and to what the hardware allocates.

use crate::Subtarget;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding {
    /// The LDS field of `COMPUTE_PGM_RSRC2`.
    pub field: u64,
    pub encoded_bytes: u64,
    pub allocated_bytes: u64,
    pub fits: bool,
}

pub fn encode(bytes: u64, target: &Subtarget) -> Encoding {
    let lds = &target.lds;
    let field = bytes.div_ceil(lds.encoding_granule.into());
    Encoding {
        field,
        encoded_bytes: field.saturating_mul(lds.decoding_unit.into()),
        allocated_bytes: round_up(bytes, lds.allocation_granule.into()),
        fits: bytes <= lds.per_workgroup.into(),
    }
}

pub fn round_up(bytes: u64, granule: u64) -> u64 {
    bytes.div_ceil(granule).saturating_mul(granule)
}
