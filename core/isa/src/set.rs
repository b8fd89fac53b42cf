//! Which instructions a GPU has.

/// The GPUs of each column of the tables, by the starts of their names.
pub const SETS: [(u8, &[&str]); 12] = [
    (9, &["gfx900", "gfx902", "gfx909", "gfx90c", "gfx9-generic"]),
    (9, &["gfx904", "gfx906"]),
    (9, &["gfx908"]),
    (9, &["gfx90a"]),
    (9, &["gfx94", "gfx9-4-generic"]),
    (9, &["gfx95"]),
    (10, &["gfx101", "gfx10-1-generic"]),
    (10, &["gfx103", "gfx10-3-generic"]),
    (11, &["gfx110", "gfx11-generic"]),
    (11, &["gfx115"]),
    (12, &["gfx120", "gfx12-generic"]),
    (12, &["gfx125", "gfx12-5-generic"]),
];

/// A GPU's instructions, at one wave size. That decides how many registers a lane mask takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstructionSet {
    column: u8,
    is_wave64: bool,
}

impl InstructionSet {
    /// `None` before gfx900 and after gfx1250. A GPU with one wave size ignores `wave_size`.
    pub fn of(gpu: &str, wave_size: u32) -> Option<Self> {
        let column =
            SETS.iter().position(|(_, names)| names.iter().any(|it| gpu.starts_with(it)))?;
        Some(Self { column: column as u8, is_wave64: false }.with_wave_size(wave_size))
    }

    pub fn with_wave_size(self, wave_size: u32) -> Self {
        Self { is_wave64: self.generation() == 9 || wave_size == 64 && !self.is_gfx1250(), ..self }
    }

    /// 9 to 12.
    pub fn generation(self) -> u8 {
        SETS[self.column()].0
    }

    pub fn wave_size(self) -> u32 {
        if self.is_wave64 { 64 } else { 32 }
    }

    /// gfx90a and its successors, whose VGPRs and AGPRs share one file.
    pub fn is_cdna2_or_later(self) -> bool {
        (3..=5).contains(&self.column)
    }

    pub fn is_cdna3_or_later(self) -> bool {
        (4..=5).contains(&self.column)
    }

    pub fn is_gfx1250(self) -> bool {
        self.column == 11
    }

    pub(crate) fn column(self) -> usize {
        self.column.into()
    }
}
