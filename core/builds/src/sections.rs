//! The sections of a host's object, library or program that lead to GPU code, on Linux and Windows.

use object::read::ReadCache;
use object::read::coff::CoffHeader;
use object::read::elf::{FileHeader, SectionHeader};
use object::read::pe::ImageNtHeaders;
use object::{FileKind, LittleEndian as LE, ReadRef, pe};

use super::bytes::Window;
use super::code_object::Header;
use super::{Problem, bundle};

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Bundles or offload binaries, one after another.
    Containers,
    /// One GPU's code, in an object that is yet to be linked.
    Image,
    /// The `.kpack` archives that its code was moved to.
    KpackReference,
}

/// A linked Windows file cuts each name to 8 bytes.
fn role(name: &[u8]) -> Option<Role> {
    match name {
        b".hip_fatbin" | b".hip_fat" | b".llvm.of" => Some(Role::Containers),
        _ if name.starts_with(b".llvm.offloading") => Some(Role::Containers),
        b".rocm_kpack_ref" | b".kpackrf" => Some(Role::KpackReference),
        _ => (name.starts_with(bundle::MAGIC) && bundle::is_for_gpu(name)).then_some(Role::Image),
    }
}

/// These marks are short, so the file may yet be something else.
pub fn may_be_windows(head: &[u8]) -> bool {
    let is_binary = head.iter().take(64).any(|&byte| byte == 0);
    is_binary && matches!(head, [b'M', b'Z', ..] | [0x64, 0x86 | 0xaa, ..] | [0, 0, 0xff, 0xff, ..])
}

type Ranges = Vec<(Role, (u64, u64))>;

pub fn with_gpu_code(window: Window<'_>) -> Result<Vec<(Role, Window<'_>)>, Problem> {
    let data = &ReadCache::new(window.reader());
    let ranges = match FileKind::parse(data) {
        Ok(FileKind::Pe64) => in_program(data)?,
        Ok(FileKind::Coff) => in_object::<pe::ImageFileHeader>(data)?,
        Ok(FileKind::CoffBig) => in_object::<pe::AnonObjectHeaderBigobj>(data)?,
        _ if may_be_windows(&window.head(64)?) => Vec::new(),
        _ => in_elf(data)?,
    };
    let section = |(role, (offset, size))| Ok((role, window.part(offset, size, "a section")?));
    ranges.into_iter().map(section).collect()
}

fn in_elf<'a>(data: impl ReadRef<'a>) -> object::Result<Ranges> {
    let sections = Header::parse(data)?.sections(LE, data)?;
    let ranges = sections.iter().filter_map(|section| {
        let role = role(sections.section_name(LE, section).ok()?)?;
        // A file of debug symbols lists a section but has none of its bytes.
        Some((role, section.file_range(LE)?))
    });
    Ok(ranges.collect())
}

fn in_object<'a, Coff: CoffHeader>(data: impl ReadRef<'a>) -> object::Result<Ranges> {
    let mut offset = 0;
    let header = Coff::parse(data, &mut offset)?;
    let strings = header.symbols(data)?.strings();
    let ranges = header.sections(data, offset)?.iter().filter_map(|section| {
        let (offset, size) = section.coff_file_range()?;
        Some((role(section.name(strings).ok()?)?, (offset.into(), size.into())))
    });
    Ok(ranges.collect())
}

fn in_program<'a>(data: impl ReadRef<'a>) -> object::Result<Ranges> {
    let mut offset = pe::ImageDosHeader::parse(data)?.nt_headers_offset().into();
    let (header, _) = pe::ImageNtHeaders64::parse(data, &mut offset)?;
    let strings = header.symbols(data).map(|symbols| symbols.strings()).unwrap_or_default();
    let ranges = header.sections(data, offset)?.iter().filter_map(|section| {
        let (offset, size) = section.pe_file_range();
        Some((role(section.name(strings).ok()?)?, (offset.into(), size.into())))
    });
    Ok(ranges.collect())
}
