//! The table of contents of clang's offload bundle.

use std::io::Read;

use super::Problem;
use super::bytes::{cut_short, read_number};
use ldscope_base::limits::MAX_BUNDLE_ENTRIES;

pub const MAGIC: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";

/// No real ID, such as `hipv4-amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-`, comes near this.
const LONGEST_ID: u64 = 256;

/// Offsets count from the start of the bundle.
pub struct Contents {
    /// Where the table itself ends.
    pub table_end: u64,
    /// Where the last entry ends.
    pub end: u64,
    /// The offset and size of each entry for an AMD GPU, by offset. They do not overlap.
    pub device_code: Vec<(u64, u64)>,
}

pub fn contents(input: &mut impl Read) -> Result<Contents, Problem> {
    let mut magic = [0; MAGIC.len()];
    input.read_exact(&mut magic).map_err(cut_short)?;
    if magic != MAGIC {
        return Err(Problem::broken("it holds something else where an offload bundle should be"));
    }
    let count = read_number(input, 8).map_err(cut_short)?;
    if count > MAX_BUNDLE_ENTRIES {
        return Err(Problem::limit(format!(
            "a bundle claims {count} entries, and the limit is {MAX_BUNDLE_ENTRIES}"
        )));
    }

    let (mut table_end, mut end, mut device_code) = (MAGIC.len() as u64 + 8, 0, Vec::new());
    for _ in 0..count {
        let mut field = || read_number(input, 8).map_err(cut_short);
        let (offset, size, id_size) = (field()?, field()?, field()?);
        if id_size > LONGEST_ID {
            return Err(Problem::broken(format!("a bundle claims a name of {id_size} bytes")));
        }
        let mut id = vec![0; id_size as usize];
        input.read_exact(&mut id).map_err(cut_short)?;
        table_end += 3 * 8 + id_size;
        end = offset.saturating_add(size).max(end);
        if size > 0 && is_for_gpu(&id) {
            device_code.push((offset, size));
        }
    }

    device_code.sort_unstable();
    let mut free_from = table_end;
    for &(offset, size) in &device_code {
        if offset < free_from {
            return Err(Problem::broken("a bundle's entries overlap: a size or offset is wrong"));
        }
        free_from = offset.saturating_add(size);
    }
    Ok(Contents { table_end, end: end.max(table_end), device_code })
}

/// Newer triples start with `amdgpu`, older ones with `amdgcn`. SPIR-V is compiled only at load.
pub fn is_for_gpu(id: &[u8]) -> bool {
    let holds = |part: &[u8]| memchr::memmem::find(id, part).is_some();
    holds(b"-amdg") && !holds(b"spirv")
}
