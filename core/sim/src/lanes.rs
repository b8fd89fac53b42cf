//! Rows, which hold a value for each lane of a wave, and masks, which hold a bit for each.

use multiversion::multiversion;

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
pub fn fill<T: Copy>(row: &mut [T; LANES], mut lane: impl FnMut(usize) -> T) {
    change(row, move |index, _| lane(index));
}

/// Nearly every loop over lanes is this one or the next. Each is compiled again for AVX2, and chosen
/// by the processor that runs it.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn change<T: Copy, F: FnMut(usize, T) -> T>(row: &mut [T; LANES], mut lane: F) {
    for (index, value) in row.iter_mut().enumerate() {
        *value = lane(index, *value);
    }
}

/// Writes only these lanes.
#[inline(always)]
pub fn assign<T: Copy>(row: &mut [T; LANES], lanes: u64, new: impl Fn(usize) -> T) {
    update(row, lanes, move |lane, _| new(lane));
}

/// Likewise, from their old values.
#[inline(always)]
pub fn update<T: Copy>(row: &mut [T; LANES], lanes: u64, new: impl Fn(usize, T) -> T) {
    /// Up to this many lanes are quicker to write one by one.
    const FEW: u32 = 8;
    match lanes {
        u64::MAX => change(row, new),
        _ if lanes.count_ones() <= FEW => lanes_of(lanes).for_each(|n| row[n] = new(n, row[n])),
        _ => change(row, move |n, old| {
            let new = new(n, old);
            if lanes & BITS[n] == 0 { old } else { new }
        }),
    }
}

/// The lanes for which `holds` is true.
#[multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub fn lanes_where<F: Fn(usize) -> bool>(holds: F) -> u64 {
    let mut mask = 0;
    for (lane, bit) in BITS.iter().enumerate() {
        mask |= if holds(lane) { *bit } else { 0 };
    }
    mask
}

/// Each lane's bit in a mask. A table is vectorized where a shift by the lane's number is not.
pub const BITS: Row = {
    let (mut bits, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

/// The lanes whose lowest bit is set.
#[inline]
pub fn mask_of(row: &Row) -> u64 {
    lanes_where(|lane| row[lane] & 1 == 1)
}

#[inline]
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
