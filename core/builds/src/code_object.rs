//! A code object's kernels, from its kernel descriptors and its metadata note.

use ldscope_gpu::Gpu;
use object::elf::{self, FileHeader64};
use object::read::ReadCache;
use object::read::elf::{FileHeader, SectionHeader, SectionTable, Sym};
use object::{LittleEndian as LE, ReadRef};

use super::bytes::{Window, past_the_end, within_limit};
use super::descriptor::{DESCRIPTOR_BYTES, Descriptor};
use super::metadata::{Metadata, from_message_pack, not_hsa};
use super::module::{Module, gpu_of, pair, target_in};
use super::{Problem, machines};
use ldscope_base::limits::MAX_INPUT_BYTES;

pub type Header = FileHeader64<LE>;

const HSA: elf::OsAbi = elf::OsAbi(64);
const METADATA_NOTE: elf::NoteType = elf::NoteType(32);

impl From<object::Error> for Problem {
    fn from(error: object::Error) -> Self {
        Self::broken(format!("the file is cut short or damaged ({error})"))
    }
}

pub fn describe(window: Window) -> Result<Module, Problem> {
    within_limit(window.size(), MAX_INPUT_BYTES)?;
    let data = &ReadCache::new(window.reader());
    let header = Header::parse(data)?;
    let ident = header.e_ident();
    // Version 2 of the code object is version 0 of the ABI.
    if ident.os_abi != HSA || ident.abi_version == 0 {
        return Err(not_hsa());
    }
    let sections = header.sections(LE, data)?;

    // Linking several objects leaves a note for each.
    let mut notes = Vec::<Metadata>::new();
    let mut note_bytes = 0u64;
    for section in sections.iter().filter(|section| section.sh_type(LE) == elf::SHT_NOTE) {
        note_bytes = note_bytes.saturating_add(section.sh_size(LE));
        window.part(0, note_bytes, "a note")?;
        for note in section.notes(LE, data)?.into_iter().flatten() {
            let note = note?;
            if note.name() == b"AMDGPU" && note.n_type(LE) == METADATA_NOTE {
                notes.push(from_message_pack(note.desc())?);
            }
        }
    }

    let noted = || notes.iter().find_map(|note| target_in(note.target.as_ref()?));
    let target = machines::target(header.e_flags(LE).0, ident.abi_version);
    let target = target.or_else(|| noted().map(str::to_owned));
    let target = target.ok_or_else(|| Problem::broken("it names no known processor"))?;
    let comment = sections.section_by_name(LE, b".comment");
    let comment = comment.map_or(Ok(&[][..]), |(_, section)| section.data(LE, data))?;
    Ok(Module {
        kernels: pair(notes, descriptors(&sections, data, gpu_of(&target))?)?,
        producer: String::from_utf8_lossy(comment).into_owned(),
        target,
    })
}

/// Those at the symbols `NAME.kd`, by address.
fn descriptors<'a, R: ReadRef<'a>>(
    sections: &SectionTable<'a, Header, R>,
    data: R,
    gpu: &Gpu,
) -> Result<Vec<(String, Descriptor)>, Problem> {
    let mut symbols = sections.symbols(LE, data, elf::SHT_SYMTAB)?;
    if symbols.is_empty() {
        symbols = sections.symbols(LE, data, elf::SHT_DYNSYM)?;
    }
    // One read of the whole table is quicker than one for each name.
    let names = sections.section(symbols.string_section()).and_then(|it| it.data(LE, data));
    let names = object::StringTable::<R>::new(names.unwrap_or_default());
    let mut found = Vec::new();
    for (index, symbol) in symbols.enumerate() {
        if symbol.st_type() != elf::STT_OBJECT {
            continue;
        }
        let kernel = symbol.name(LE, names)?.strip_suffix(b".kd");
        let (Some(kernel), Some(section)) = (kernel, symbols.symbol_section(LE, symbol, index)?)
        else {
            continue;
        };
        let section = sections.section(section)?;
        let within_section = symbol.st_value(LE).wrapping_sub(section.sh_addr(LE));
        found.push((section.sh_offset(LE).saturating_add(within_section), kernel));
    }
    found.sort_unstable();
    let read = |(offset, kernel)| {
        let bytes = data.read_at::<[u8; DESCRIPTOR_BYTES]>(offset);
        let bytes = bytes.map_err(|()| past_the_end("a kernel descriptor"))?;
        Ok((String::from_utf8_lossy(kernel).into_owned(), Descriptor::from_bytes(bytes, gpu)))
    };
    found.into_iter().map(read).collect()
}
