//! A code object's kernels, from its metadata note and its kernel descriptors. The code is not read.

use object::elf::{self, FileHeader64};
use object::read::ReadCache;
use object::read::elf::{FileHeader, SectionHeader, SectionTable, Sym};
use object::{LittleEndian as LE, ReadRef};
use rustc_hash::FxHashMap;

use super::bytes::{Window, within_limit};
use super::metadata::{Metadata, not_hsa};
use super::{CompiledKernel, Problem, ReservedVgprs, machines};
use ldscope_base::limits::MAX_INPUT_BYTES;

pub type Header = FileHeader64<LE>;

const METADATA_NOTE: elf::NoteType = elf::NoteType(32);

/// Where a kernel descriptor holds `COMPUTE_PGM_RSRC1`, and the fields of that register.
const RSRC1_OFFSET: u64 = 48;
const VGPR_BLOCKS_LESS_ONE: u32 = 0x3f;
const WGP_MODE: u32 = 1 << 29;

impl From<object::Error> for Problem {
    fn from(error: object::Error) -> Self {
        Self::broken(format!("the file is cut short or damaged ({error})"))
    }
}

pub fn kernels(window: Window) -> Result<Vec<CompiledKernel>, Problem> {
    within_limit(window.size(), MAX_INPUT_BYTES)?;
    let data = &ReadCache::new(window.reader());
    let header = Header::parse(data)?;
    let sections = header.sections(LE, data)?;
    let target = machines::target(header.e_flags(LE).0, header.e_ident().abi_version);

    // Linking several objects leaves a note for each.
    let mut notes = Vec::new();
    let mut note_bytes = 0u64;
    for section in sections.iter().filter(|section| section.sh_type(LE) == elf::SHT_NOTE) {
        note_bytes = note_bytes.saturating_add(section.sh_size(LE));
        window.part(0, note_bytes, "a note")?;
        for note in section.notes(LE, data)?.into_iter().flatten() {
            let note = note?;
            if note.name() == b"AMDGPU" && note.n_type(LE) == METADATA_NOTE {
                let metadata = Metadata::from_message_pack(note.desc())?;
                notes.push(metadata.into_kernels(target.as_deref())?);
            }
        }
    }
    if notes.is_empty() {
        return Err(not_hsa());
    }

    let mut kernels: Vec<_> = notes.into_iter().flatten().collect();
    let registers = descriptor_registers(&sections, data)?;
    let comment = sections.section_by_name(LE, b".comment");
    let comment = comment.map_or(Ok(&[][..]), |(_, section)| section.data(LE, data))?;
    let is_from_clang = memchr::memmem::find(comment, b"clang version").is_some();
    for kernel in &mut kernels {
        // Triton's kernels look like this: all their LDS comes at launch, and nothing says so.
        if !is_from_clang && kernel.figures.lds_bytes == 0 {
            kernel.dynamic_lds = Some(true);
        }
        if let Some(&rsrc1) = registers.get(kernel.name.as_bytes()) {
            let blocks = (rsrc1 & VGPR_BLOCKS_LESS_ONE) as u16 + 1;
            kernel.reserved_vgprs = Some(ReservedVgprs::Blocks(blocks));
            kernel.wgp_mode = Some(rsrc1 & WGP_MODE != 0);
        }
    }
    Ok(kernels)
}

/// Each kernel's `COMPUTE_PGM_RSRC1`, from the descriptor at the symbol `NAME.kd`.
fn descriptor_registers<'a, R: ReadRef<'a>>(
    sections: &SectionTable<'a, Header, R>,
    data: R,
) -> Result<FxHashMap<&'a [u8], u32>, Problem> {
    let mut symbols = sections.symbols(LE, data, elf::SHT_DYNSYM)?;
    if symbols.is_empty() {
        symbols = sections.symbols(LE, data, elf::SHT_SYMTAB)?;
    }
    let mut registers = FxHashMap::default();
    for (index, symbol) in symbols.enumerate() {
        if symbol.st_type() != elf::STT_OBJECT {
            continue;
        }
        let kernel = symbols.symbol_name(LE, symbol)?.strip_suffix(b".kd");
        let (Some(kernel), Some(section)) = (kernel, symbols.symbol_section(LE, symbol, index)?)
        else {
            continue;
        };
        let section = sections.section(section)?;
        let within_section = symbol.st_value(LE).wrapping_sub(section.sh_addr(LE));
        let at = section.sh_offset(LE).saturating_add(within_section).saturating_add(RSRC1_OFFSET);
        let register = data.read_at::<object::U32<LE>>(at);
        let register = register.map_err(|()| super::bytes::past_the_end("a kernel descriptor"))?;
        registers.insert(kernel, register.get(LE));
    }
    Ok(registers)
}
