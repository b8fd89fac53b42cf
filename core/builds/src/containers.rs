//! Finds the code objects in a binary file: in bundles, in a host file's sections, in an archive.

use std::io::{BufRead, BufReader};

use object::LittleEndian as LE;
use object::elf;
use object::read::ReadCache;
use object::read::archive::ArchiveFile;
use object::read::elf::{FileHeader, SectionHeader};

use super::bytes::Window;
use super::code_object::{self, Header};
use super::compressed::{self, Compressed};
use super::{CompiledKernel, Problem, ProblemKind, bundle};

const ELF: &[u8] = b"\x7fELF";
/// The class and byte order of every code object, and of the hosts that ROCm runs on.
const ELF_64_LITTLE_ENDIAN: &[u8] = b"\x7fELF\x02\x01";
const ARCHIVE: &[u8] = b"!<arch>\n";

pub fn is_container(head: &[u8]) -> bool {
    [ELF, ARCHIVE, bundle::MAGIC, compressed::MAGIC].iter().any(|magic| head.starts_with(magic))
}

/// A piece of a file that can be read by itself, on any thread.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    Entry(Window<'a>),
    Compressed(Compressed<'a>),
}

pub type PartResult = Result<Vec<CompiledKernel>, Problem>;

impl Part<'_> {
    pub fn read(&self) -> PartResult {
        match *self {
            Self::Entry(window) => entry_kernels(window),
            Self::Compressed(bundle) => {
                let mut kernels = Vec::new();
                bundle.for_each_entry(|entry| {
                    kernels.append(&mut entry_kernels(entry)?);
                    Ok(())
                })?;
                Ok(kernels)
            }
        }
    }
}

fn entry_kernels(entry: Window) -> PartResult {
    match entry.head(ELF.len())?.as_slice() {
        ELF => code_object::kernels(entry),
        head if super::file::is_bitcode(head) => Err(not_compiled_yet()),
        _ => Err(Problem::broken("a bundle's entry for a GPU is not a code object")),
    }
}

/// Adds the parts of a container. Those found before a problem stay.
pub fn find_parts<'a>(window: Window<'a>, parts: &mut Vec<Part<'a>>) -> Result<(), Problem> {
    let head = window.head(ARCHIVE.len())?;
    if head.starts_with(ARCHIVE) {
        in_archive(window, parts)
    } else if head.starts_with(ELF) {
        in_elf(window, parts)
    } else {
        in_bundles(window, parts)
    }
}

fn in_archive<'a>(window: Window<'a>, parts: &mut Vec<Part<'a>>) -> Result<(), Problem> {
    let data = &ReadCache::new(window.reader());
    for member in ArchiveFile::parse(data)?.members() {
        let (offset, size) = member?.file_range();
        let member = window.part(offset, size, "a member of the archive")?;
        if member.head(ELF.len())? == ELF {
            match in_elf(member, parts) {
                Err(problem) if problem.kind != ProblemKind::Foreign => return Err(problem),
                _ => {}
            }
        }
    }
    Ok(())
}

fn in_elf<'a>(window: Window<'a>, parts: &mut Vec<Part<'a>>) -> Result<(), Problem> {
    let head = window.head(ELF_64_LITTLE_ENDIAN.len())?;
    if !ELF_64_LITTLE_ENDIAN.starts_with(&head) {
        return Err(Problem::foreign("it is an ELF file for another kind of machine"));
    }
    let data = &ReadCache::new(window.reader());
    let header = Header::parse(data)?;
    if header.e_machine(LE) == elf::EM_AMDGPU {
        parts.push(Part::Entry(window));
        return Ok(());
    }
    let sections = header.sections(LE, data)?;
    if let Some((_, section)) = sections.section_by_name(LE, b".hip_fatbin") {
        // A file of debug symbols lists the section but has none of its bytes.
        let (offset, size) = section.file_range(LE).unwrap_or_default();
        return in_bundles(window.part(offset, size, "the section `.hip_fatbin`")?, parts);
    }
    let holds_bitcode =
        |name: &[u8]| name.starts_with(bundle::MAGIC) || name == b".llvm.offloading";
    match sections.iter().any(|section| sections.section_name(LE, section).is_ok_and(holds_bitcode))
    {
        true => Err(not_compiled_yet()),
        false => {
            Err(Problem::foreign("it is a host file with no `.hip_fatbin` section of GPU code"))
        }
    }
}

/// A linker puts one bundle after another, with zeros between them.
fn in_bundles<'a>(mut rest: Window<'a>, parts: &mut Vec<Part<'a>>) -> Result<(), Problem> {
    while rest.size() > 0 {
        let size = if rest.head(compressed::MAGIC.len())? == compressed::MAGIC {
            let bundle = Compressed::parse(rest)?;
            parts.push(Part::Compressed(bundle));
            bundle.size
        } else {
            let contents = bundle::contents(&mut BufReader::new(rest.reader()))?;
            for (offset, size) in contents.device_code {
                parts.push(Part::Entry(rest.part(offset, size, "a bundle's entry")?));
            }
            rest.part(0, contents.end, "a bundle's entry")?.size()
        };
        rest = rest.after(size);
        let mut padding = BufReader::new(rest.reader());
        while let zeros @ 1.. = padding.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
            padding.consume(zeros);
            rest = rest.after(zeros as u64);
        }
    }
    Ok(())
}

fn not_compiled_yet() -> Problem {
    Problem::foreign(
        "its GPU code is still bitcode, as with `-fgpu-rdc`; give the linked program or library",
    )
}
