//! A stretch of memory, with a shadow beside each byte.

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

    #[inline(always)]
    pub fn write(&mut self, at: usize, length: usize, value: u64, shadow: Shadow) -> Option<()> {
        let range = at..at.checked_add(length)?;
        self.data.get_mut(range.clone())?.copy_from_slice(&value.to_le_bytes()[..length]);
        self.shadows.get_mut(range)?.fill(shadow);
        Some(())
    }
}
