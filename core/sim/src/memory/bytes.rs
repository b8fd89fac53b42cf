//! A stretch of memory, with a shadow beside each byte.

use crate::lanes::{LANES, Word, first_of, lanes_of};
use crate::marks::Shadow;

#[derive(Clone, Default)]
pub struct Bytes {
    data: Vec<u8>,
    shadows: Vec<Shadow>,
}

impl Bytes {
    pub fn new(length: usize, fill: u8, shadow: Shadow) -> Self {
        Self { data: vec![fill; length], shadows: vec![shadow; length] }
    }

    pub(super) fn len(&self) -> usize {
        self.data.len()
    }

    pub fn grow(&mut self, length: usize) {
        if length > self.len() {
            self.data.resize(length, 0);
            self.shadows.resize(length, Shadow::KNOWN);
        }
    }

    /// Up to 8 bytes, as a little-endian number. `None` if they reach past the end.
    #[inline(always)]
    pub fn read(&self, at: usize, length: usize) -> Option<(u64, Shadow)> {
        let (range, mut value) = (at..at.checked_add(length)?, [0; 8]);
        value[..length].copy_from_slice(self.data.get(range.clone())?);
        Some((u64::from_le_bytes(value), Shadow::of_all(self.shadows.get(range)?)))
    }

    /// Reads `N` bytes for each lane, and gives their shadow if all have the same plain one.
    #[inline]
    pub fn gather<const N: usize, W: Word>(
        &self,
        lanes: u64,
        address: impl Fn(usize) -> usize,
        values: &mut [W; LANES],
    ) -> Option<Shadow> {
        let (data, shadows) = (&self.data[..], &self.shadows[..self.data.len()]);
        let (last, shadow) = (data.len().checked_sub(N)?, *shadows.get(address(first_of(lanes)))?);
        for lane in lanes_of(lanes) {
            let (at, mut value) = (Some(address(lane)).filter(|&at| at <= last)?, [0; 8]);
            *value.first_chunk_mut::<N>()? = *data[at..].first_chunk()?;
            values[lane] = W::truncated(u64::from_le_bytes(value));
            if shadows[at..].first_chunk::<N>()?.map(Shadow::bits) != [shadow.bits(); N] {
                return None;
            }
        }
        shadow.is_plain().then_some(shadow)
    }

    /// Writes `N` bytes for each lane, from the lowest lane on, and drops those past the end.
    #[inline]
    pub fn scatter<const N: usize, W: Word>(
        &mut self,
        lanes: u64,
        address: impl Fn(usize) -> usize,
        values: &[W; LANES],
        shadow: Shadow,
    ) {
        let Some(last) = self.data.len().checked_sub(N) else { return };
        let (data, shadows) = (&mut self.data[..last + N], &mut self.shadows[..last + N]);
        for (lane, at) in
            lanes_of(lanes).map(|lane| (lane, address(lane))).filter(|it| it.1 <= last)
        {
            data[at..at + N].copy_from_slice(&values[lane].into().to_le_bytes()[..N]);
            shadows[at..at + N].copy_from_slice(&[shadow; N]);
        }
    }

    #[inline(always)]
    pub fn write(&mut self, at: usize, length: usize, value: u64, shadow: Shadow) -> Option<()> {
        let range = at..at.checked_add(length)?;
        self.data.get_mut(range.clone())?.copy_from_slice(&value.to_le_bytes()[..length]);
        self.shadows.get_mut(range)?.fill(shadow);
        Some(())
    }
}
