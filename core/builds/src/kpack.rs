//! ROCm's `.kpack` archives, which hold the code objects that were taken out of its libraries.
//!
//! A header points to a table in MessagePack. That lists each code object under its library and its
//! GPU, with its number among the blobs, which are plain or one zstd frame each.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::bytes::{Window, within_limit};
use super::compressed::Frame;
use super::containers::Part;
use super::memory::Inflation;
use super::metadata::from_message_pack;
use super::{Elsewhere, Problem};

pub const MAGIC: &[u8] = b"KPAK";

const MOST_TABLE_BYTES: usize = 32 << 20;
/// As much as ROCm's loader reads.
const MOST_REFERENCE_BYTES: usize = 64 << 10;

#[derive(Deserialize)]
struct Table {
    /// By `lib/libname.so#N`, where N numbers the library's bundles, and then by target.
    toc: BTreeMap<String, BTreeMap<String, Entry>>,
    compression_scheme: Option<Scheme>,
    blobs: Option<Vec<Blob>>,
    zstd_offset: Option<u64>,
}

#[derive(Deserialize, PartialEq)]
enum Scheme {
    #[serde(rename = "none")]
    Plain,
    #[serde(rename = "zstd-per-kernel")]
    Zstd,
}

#[derive(Deserialize)]
struct Entry {
    ordinal: usize,
    original_size: Option<u64>,
}

#[derive(Deserialize)]
struct Blob {
    offset: u64,
    size: u64,
}

#[derive(Deserialize)]
struct Reference {
    kernel_name: Option<String>,
    kpack_search_paths: Option<Vec<String>>,
}

/// Where a library says that its code went.
pub fn reference(section: Window) -> Result<Elsewhere, Problem> {
    let reference: Reference = from_message_pack(&section.head(MOST_REFERENCE_BYTES)?)?;
    Ok(Elsewhere::Kpack {
        binary: reference.kernel_name.unwrap_or_default(),
        archives: reference.kpack_search_paths.unwrap_or_default(),
    })
}

/// The code objects of each library or program, by the name that it looks them up under.
pub fn binaries<'a>(
    window: Window<'a>,
    inflation: &Inflation,
) -> Result<BTreeMap<String, Vec<Part<'a>>>, Problem> {
    let version = window.number(4, 4)?;
    if version != 1 {
        let message = format!("the archive has version {version}, which ldscope does not know");
        return Err(Problem::broken(message));
    }
    let table = window.after(window.number(8, 8)?);
    let table: Table =
        from_message_pack(&table.head(within_limit(table.size(), MOST_TABLE_BYTES)?)?)?;
    let is_compressed = table.compression_scheme == Some(Scheme::Zstd);
    let blobs = if is_compressed {
        let entries = table.toc.values().map(BTreeMap::len).sum();
        frames(window.after(table.zstd_offset.unwrap_or(u64::MAX)), entries)?
    } else {
        let blobs = table.blobs.iter().flatten();
        blobs
            .map(|it| window.part(it.offset, it.size, "a code object"))
            .collect::<Result<_, _>>()?
    };

    let mut binaries = BTreeMap::<_, Vec<_>>::new();
    for (key, entries) in table.toc {
        let binary = key.rsplit_once('#').map_or(&*key, |(binary, _)| binary);
        let parts = binaries.entry(binary.to_owned()).or_default();
        for (_, entry) in entries.iter().filter(|(target, _)| !target.contains("spirv")) {
            let missing = || Problem::broken("its table lists a code object that it lacks");
            let blob = *blobs.get(entry.ordinal).ok_or_else(missing)?;
            parts.push(match is_compressed {
                true => Part::Frame(Frame::new(blob, entry.original_size, inflation)?),
                false => Part::Entry(blob),
            });
        }
    }
    Ok(binaries)
}

/// Their count comes first, and each has its size before it.
fn frames(window: Window<'_>, most: usize) -> Result<Vec<Window<'_>>, Problem> {
    let mut offset = 4;
    let frame = |_| {
        let frame = window.part(offset + 4, window.number(offset, 4)?, "a code object")?;
        offset += 4 + frame.size();
        Ok(frame)
    };
    (0..window.number(0, 4)?).take(most).map(frame).collect()
}
