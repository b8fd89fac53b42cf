//! Rows, which hold a value for each lane of a wave, and masks, which hold a bit for each.

/// The most lanes that a wave has.
pub const LANES: usize = 64;

/// At most 64 bits for each lane, extended with zeros. A wider value takes several rows.
pub type Row = [u64; LANES];

#[inline]
pub fn row(lane: impl FnMut(usize) -> u64) -> Row {
    let mut row = [0; LANES];
    fill(&mut row, lane);
    row
}

/// Writes each lane in place, which saves the copy that returning a row takes.
#[inline(always)]
pub fn fill(row: &mut Row, mut lane: impl FnMut(usize) -> u64) {
    for (index, value) in row.iter_mut().enumerate() {
        *value = lane(index);
    }
}

/// The lanes for which `holds` is true.
#[inline(always)]
pub fn lanes_where(holds: impl Fn(usize) -> bool) -> u64 {
    let mut flags = [0; LANES];
    for (lane, flag) in flags.iter_mut().enumerate() {
        *flag = holds(lane).into();
    }
    // The product gathers the low bits of eight bytes in its top byte.
    let gather =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rfold(0, |mask, eight| mask << 8 | gather(eight))
}

/// The lanes whose lowest bit is set.
pub fn mask_of(row: &Row) -> u64 {
    lanes_where(|lane| row[lane] & 1 == 1)
}

pub fn lanes_holding(row: &Row, number: u64) -> u64 {
    lanes_where(|lane| row[lane] == number)
}

/// A number with its `bits` lowest bits set, for 1 to 64.
#[inline]
pub fn ones(bits: u32) -> u64 {
    u64::MAX >> (64 - bits)
}

#[inline]
pub fn signed(value: u64, bits: u32) -> i64 {
    let sign = 1 << (bits - 1);
    (value ^ sign).wrapping_sub(sign) as i64
}

/// The numbers of a mask's set bits, rising.
#[inline]
pub fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES)?;
        mask &= mask - 1;
        Some(lane)
    })
}

/// The lowest lane of a mask, or 0 if it has none.
#[inline]
pub fn first_of(lanes: u64) -> usize {
    lanes.trailing_zeros() as usize % LANES
}

/// What a register holds in each lane.
pub trait Word: Copy + Into<u64> {
    fn truncated(value: u64) -> Self;
}

impl Word for u32 {
    #[inline]
    fn truncated(value: u64) -> Self {
        value as u32
    }
}

impl Word for u64 {
    #[inline]
    fn truncated(value: u64) -> Self {
        value
    }
}
