//! The other layouts that a variable could have, and where each puts a byte.

use serde::{Deserialize, Serialize};

/// Where the type has no rows, or they do not help, rows of these sizes are tried.
const IMPOSED_ROWS: [u32; 7] = [64, 128, 256, 512, 1024, 2048, 4096];
/// The bytes that the most banks hold side by side. A larger shift only repeats a smaller one.
const BANK_SPAN: u32 = 256;
/// How many paddings of a declared row are tried.
const MAX_PADDINGS: u32 = 32;

/// Another layout for a variable, which is seen as rows of `row_bytes`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Unused bytes after each row.
    Padding {
        /// A row's size now.
        row_bytes: u32,
        /// What is added to it.
        pad_bytes: u32,
    },
    /// Each offset in a row is XORed with `row / rows_per_step % steps * chunk_bytes`.
    Swizzle {
        /// A row's size.
        row_bytes: u32,
        /// The bytes that stay together.
        chunk_bytes: u32,
        /// How many rows in turn have the same order.
        rows_per_step: u32,
        /// How many orders there are.
        steps: u32,
    },
}

impl Change {
    /// Where some bytes start afterwards, if they stay together.
    pub(super) fn place(self, offset: u32, bytes: u32) -> Option<u32> {
        match self {
            Self::Padding { row_bytes, pad_bytes } => (offset % row_bytes + bytes <= row_bytes)
                .then(|| offset.wrapping_add((offset / row_bytes).wrapping_mul(pad_bytes))),
            Self::Swizzle { row_bytes, chunk_bytes, rows_per_step, steps } => {
                // All but `row_bytes` are powers of two.
                let step = (offset / row_bytes) >> rows_per_step.trailing_zeros() & (steps - 1);
                ((offset & (chunk_bytes - 1)) + bytes <= chunk_bytes)
                    .then_some(offset ^ (step * chunk_bytes))
            }
        }
    }

    pub(super) fn keeps_aligned(self, width: u32) -> bool {
        let (Self::Padding { pad_bytes: step, .. } | Self::Swizzle { chunk_bytes: step, .. }) =
            self;
        step.is_multiple_of(width)
    }

    pub fn extra_bytes(self, size: u32) -> u64 {
        match self {
            Self::Padding { row_bytes, pad_bytes } => {
                u64::from(size / row_bytes) * u64::from(pad_bytes)
            }
            Self::Swizzle { .. } => 0,
        }
    }
}

/// A variable as an array of rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rows {
    /// The bytes in use, from the variable's start.
    pub size: u32,
    /// 1 unless its type is an array.
    pub element_bytes: u32,
    /// The innermost dimension, if its type has several.
    pub row_bytes: Option<u32>,
}

impl Rows {
    /// The simplest first. Each keeps the alignment of accesses of `width` bytes.
    pub(super) fn paddings(self, width: u32) -> impl Iterator<Item = Change> {
        let grain = self.grain(width);
        let padding = move |row_bytes, grains: u32| {
            let pad_bytes = grains.checked_mul(grain).filter(|&pad| pad <= BANK_SPAN.max(grain))?;
            Some(Change::Padding { row_bytes, pad_bytes })
        };
        let declared =
            (1..=MAX_PADDINGS).filter_map(move |grains| padding(self.row_bytes?, grains));
        let imposed =
            self.imposed_rows().flat_map(|row| [1, 2, 4, 8].map(|grains| padding(row, grains)));
        let mut imposed: Vec<_> = imposed
            .flatten()
            .filter(|change| change.extra_bytes(self.size) <= u64::from(self.size / 4))
            .collect();
        imposed.sort_by_key(|change| change.extra_bytes(self.size));
        declared.chain(imposed)
    }

    /// The simplest first. Each keeps an access of `width` bytes together.
    pub(super) fn swizzles(self, width: u32) -> impl Iterator<Item = Change> {
        let declared =
            self.row_bytes.into_iter().flat_map(|row| [1, 2, 4, 8].map(|rows| (row, rows)));
        let grain = Some(self.grain(width).max(4)).filter(|grain| grain.is_power_of_two());
        let chunks = move || doublings(grain).take(3).take_while(|&chunk| chunk < BANK_SPAN);
        declared.chain(self.imposed_rows().map(|row| (row, 1))).flat_map(
            move |(row_bytes, rows_per_step)| {
                chunks().flat_map(move |chunk_bytes| {
                    let fits = move |steps: &u32| {
                        let span = steps * chunk_bytes;
                        span <= BANK_SPAN && (row_bytes | self.size).is_multiple_of(span)
                    };
                    let swizzle = move |steps| Change::Swizzle {
                        row_bytes,
                        chunk_bytes,
                        rows_per_step,
                        steps,
                    };
                    doublings(Some(2)).take_while(fits).map(swizzle)
                })
            },
        )
    }

    /// The fewest whole elements that make a multiple of `width`, which is a power of two.
    fn grain(self, width: u32) -> u32 {
        let missing = width.trailing_zeros().saturating_sub(self.element_bytes.trailing_zeros());
        self.element_bytes.saturating_mul(1 << missing)
    }

    fn imposed_rows(self) -> impl Iterator<Item = u32> {
        IMPOSED_ROWS.into_iter().filter(move |&row| {
            row < self.size && row.is_multiple_of(self.element_bytes) && Some(row) != self.row_bytes
        })
    }
}

fn doublings(first: Option<u32>) -> impl Iterator<Item = u32> {
    std::iter::successors(first, |value| value.checked_mul(2))
}
