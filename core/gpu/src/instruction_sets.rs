//! What a GPU cannot compile: the features for which `llc` deletes a function, and the most
//! scratch memory that a lane can have.

use super::Gpu;
use super::features::switch;

/// The features that LLVM 22 checks and a GPU lacks, by the start of its name. The first match counts.
#[rustfmt::skip]
const LACKING: &[(&[&str], &[&str])] = &[
    (&["gfx6", "gfx7"], &["gfx8-insts", "gfx9-insts", "gfx10-insts", "gfx11-insts", "dpp", "16-bit-insts", "s-memrealtime",
        "dot1-insts", "dot2-insts", "dot3-insts", "dot4-insts", "dot5-insts", "dot6-insts", "dot7-insts", "dot8-insts"]),
    (&["gfx8"], &["gfx9-insts", "gfx10-insts", "gfx11-insts",
        "dot1-insts", "dot2-insts", "dot3-insts", "dot4-insts", "dot5-insts", "dot6-insts", "dot7-insts", "dot8-insts"]),
    (&["gfx906"], &["gfx10-insts", "gfx11-insts", "dot3-insts", "dot4-insts", "dot5-insts", "dot6-insts", "dot8-insts"]),
    (&["gfx908"], &["gfx10-insts", "gfx11-insts", "dot8-insts"]),
    (&["gfx90a", "gfx94", "gfx95", "gfx9-4"], &["gfx10-insts", "gfx11-insts", "dot8-insts", "extended-image-insts"]),
    (&["gfx9"], &["gfx10-insts", "gfx11-insts",
        "dot1-insts", "dot2-insts", "dot3-insts", "dot4-insts", "dot5-insts", "dot6-insts", "dot7-insts", "dot8-insts"]),
    (&["gfx1010", "gfx1013", "gfx10-1"], &["gfx11-insts",
        "dot1-insts", "dot2-insts", "dot3-insts", "dot4-insts", "dot5-insts", "dot6-insts", "dot7-insts", "dot8-insts"]),
    (&["gfx10"], &["gfx11-insts", "dot3-insts", "dot4-insts", "dot8-insts"]),
    (&["gfx11"], &["s-memrealtime", "s-memtime-inst", "dot1-insts", "dot2-insts", "dot3-insts", "dot4-insts", "dot6-insts"]),
    (&["gfx125"], &["s-memrealtime", "s-memtime-inst", "gws", "extended-image-insts",
        "dot1-insts", "dot2-insts", "dot3-insts", "dot4-insts", "dot5-insts", "dot6-insts"]),
    (&["gfx12"], &["s-memrealtime", "s-memtime-inst", "gws",
        "dot1-insts", "dot2-insts", "dot3-insts", "dot4-insts", "dot5-insts", "dot6-insts"]),
];

const WAVE_SIZES: [(u32, &str); 2] = [(32, "wavefrontsize32"), (64, "wavefrontsize64")];

impl Gpu {
    /// A feature in a `"target-features"` list for which `llc` deletes the function on this GPU.
    pub fn missing_feature(&self, list: &str) -> Option<&'static str> {
        let is_own = |starts: &[&str]| starts.iter().any(|start| self.name.starts_with(start));
        let (_, lacking) = LACKING.iter().find(|(starts, _)| is_own(starts))?;
        let wave_sizes = WAVE_SIZES.iter().filter(|(size, _)| !self.wave_sizes.contains(size));
        let mut missing = lacking.iter().copied().chain(wave_sizes.map(|&(_, feature)| feature));
        missing.find(|feature| switch(list, feature) == Some(true))
    }

    /// The largest stack frame, in bytes for each lane. A register field holds a wave's size in blocks.
    pub fn scratch_limit(&self, wave_size: u32) -> u64 {
        let (block_bytes, field_bits) = match self.generation {
            ..11 => (1024, 13),
            11 => (256, 15),
            12.. => (256, 18),
        };
        block_bytes * ((1 << field_bits) - 1) / u64::from(wave_size)
    }
}
