//! The container of OpenMP and of clang's new offload driver, which holds one image or several.

use super::Problem;
use super::bytes::Window;
use ldscope_base::limits::MAX_BUNDLE_ENTRIES;

pub const MAGIC: &[u8] = b"\x10\xff\x10\xad";

const HEADER_BYTES: u64 = 32;
const ENTRY_BYTES: u64 = 40;
/// Where an entry has the offset of its image, and then the size.
const IMAGE_FIELDS: u64 = 24;

/// The size of the container that `window` starts with, and its images for any maker's GPU.
pub fn images(window: Window<'_>) -> Result<(u64, Vec<Window<'_>>), Problem> {
    let field = |at, width| window.number(at, width);
    let whole = window.part(0, field(8, 8)?.max(HEADER_BYTES), "an offload binary")?;
    // Version 1 has the size of its one entry where later ones have their count.
    let count = if field(4, 4)? == 1 { 1 } else { field(24, 8)?.min(MAX_BUNDLE_ENTRIES) };
    let first = field(16, 8)?;
    whole.part(first, count * ENTRY_BYTES, "an offload binary's table")?;
    let image = |index| {
        let at = first + index * ENTRY_BYTES + IMAGE_FIELDS;
        whole.part(field(at, 8)?, field(at + 8, 8)?, "an offload binary's image")
    };
    Ok((whole.size(), (0..count).map(image).collect::<Result<_, _>>()?))
}
