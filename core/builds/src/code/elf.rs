//! Loads a code object: lays out its sections and applies its relocations.

use ldscope_isa::{Program, Segment, Symbol};
use object::elf::{self, SectionHeader64};
use object::read::elf::{FileHeader, Rela, SectionHeader, SectionTable, Sym};
use object::{LittleEndian as LE, SectionIndex, SymbolIndex};

use super::Sources;
use crate::Problem;
use crate::code_object::Header;

/// Where the slots for `@gotpcrel` go, in an object that is not linked yet.
const SLOTS: u64 = 1 << 39;
/// The symbols that another object defines have this address, which holds nothing.
pub const ELSEWHERE: u64 = SLOTS - 256;

pub struct Object<'a> {
    data: &'a [u8],
    header: &'a Header,
    sections: SectionTable<'a, Header, &'a [u8]>,
    /// Of each section.
    addresses: Vec<u64>,
}

fn is_loaded(section: &SectionHeader64<LE>) -> bool {
    has_flag(section, elf::SHF_ALLOC)
        && [elf::SHT_PROGBITS, elf::SHT_NOBITS].contains(&section.sh_type(LE))
}

fn has_flag(section: &SectionHeader64<LE>, flag: elf::SectionFlags) -> bool {
    section.sh_flags(LE).0 & flag.0 != 0
}

impl<'a> Object<'a> {
    pub fn parse(data: &'a [u8]) -> Result<Self, Problem> {
        let header = Header::parse(data)?;
        let sections = header.sections(LE, data)?;
        let (mut free, mut stored) = (0u64, 0u64);
        let mut addresses = Vec::with_capacity(sections.len());
        for section in sections.iter() {
            let is_placed = header.e_type(LE) == elf::ET_REL && is_loaded(section);
            let address = if is_placed { free.next_multiple_of(256) } else { section.sh_addr(LE) };
            stored = stored.saturating_add(section.file_range(LE).map_or(0, |it| it.1));
            if stored > data.len() as u64 || address.saturating_add(section.sh_size(LE)) > ELSEWHERE
            {
                return Err(Problem::broken("its sections overlap, or have impossible sizes"));
            }
            free = if is_placed { address + section.sh_size(LE) } else { free };
            addresses.push(address);
        }
        Ok(Self { data, header, sections, addresses })
    }

    fn is_linked(&self) -> bool {
        self.header.e_type(LE) != elf::ET_REL
    }

    pub fn program(&self) -> Result<Program, Problem> {
        Ok(Program::new(self.segments()?, self.symbols()?))
    }

    pub fn sources(&self) -> Result<Sources, Problem> {
        let mut found = Vec::new();
        for name in Sources::DWARF_SECTIONS {
            let Some((index, section)) = self.sections.section_by_name(LE, name.as_bytes()) else {
                continue;
            };
            let mut segments =
                [Segment { bytes: section.data(LE, self.data)?.to_vec(), ..Segment::default() }];
            self.relocate(|target| target == index, &mut segments, &mut Vec::new())?;
            found.push((name, std::mem::take(&mut segments[0].bytes)));
        }
        Ok(Sources::Dwarf(found))
    }

    fn symbols(&self) -> Result<Vec<Symbol>, Problem> {
        let mut table = self.sections.symbols(LE, self.data, elf::SHT_SYMTAB)?;
        if table.is_empty() {
            table = self.sections.symbols(LE, self.data, elf::SHT_DYNSYM)?;
        }
        let (mut symbols, mut name_bytes) = (Vec::new(), 0);
        for (index, symbol) in table.enumerate() {
            let Some(section) = table.symbol_section(LE, symbol, index)? else { continue };
            let name = String::from_utf8_lossy(table.symbol_name(LE, symbol)?).into_owned();
            // Names may share their bytes.
            name_bytes += name.len();
            if name_bytes > 4 * self.data.len() {
                return Err(Problem::broken("its symbols' names overlap"));
            }
            if !name.is_empty() && is_loaded(self.sections.section(section)?) {
                let address = self.address_of(section, symbol.st_value(LE));
                let is_function = symbol.st_type() == elf::STT_FUNC;
                symbols.push(Symbol { name, address, size: symbol.st_size(LE), is_function });
            }
        }
        Ok(symbols)
    }

    fn address_of(&self, section: SectionIndex, value: u64) -> u64 {
        let start = self.addresses.get(section.0).filter(|_| !self.is_linked());
        value.wrapping_add(start.copied().unwrap_or(0))
    }

    fn segments(&self) -> Result<Vec<Segment>, Problem> {
        let mut segments = Vec::<Segment>::new();
        for (section, &address) in
            self.sections.iter().zip(&self.addresses).filter(|it| is_loaded(it.0))
        {
            let name = self.sections.section_name(LE, section)?;
            let holds_slots = name.starts_with(b".got");
            let is_fixed = holds_slots || name.starts_with(b".data.rel.ro");
            segments.push(Segment {
                address,
                bytes: section.data(LE, self.data)?.to_vec(),
                size: section.sh_size(LE),
                is_code: has_flag(section, elf::SHF_EXECINSTR),
                is_writable: has_flag(section, elf::SHF_WRITE) && !is_fixed,
                holds_slots,
            });
        }
        segments.sort_by_key(|it| it.address);
        let mut slots = Vec::new();
        // A loader's relocations name no section.
        let is_due = |target: SectionIndex| match self.is_linked() {
            true => target.0 == 0,
            false => self.sections.section(target).is_ok_and(is_loaded),
        };
        self.relocate(is_due, &mut segments, &mut slots)?;
        segments.push(Segment {
            address: SLOTS,
            size: slots.len() as u64,
            bytes: slots,
            holds_slots: true,
            ..Segment::default()
        });
        Ok(segments)
    }

    /// Applies the relocations of the sections for which `is_due` holds.
    fn relocate(
        &self,
        is_due: impl Fn(SectionIndex) -> bool,
        segments: &mut [Segment],
        slots: &mut Vec<u8>,
    ) -> Result<(), Problem> {
        for section in self.sections.iter().filter(|it| is_due(it.info_link(LE))) {
            let Some((relocations, link)) = section.rela(LE, self.data)? else { continue };
            let table = self.sections.symbol_table_by_index(LE, self.data, link)?;
            for relocation in relocations {
                let index = SymbolIndex(relocation.r_sym(LE, false) as usize);
                let symbol = match table.symbol(index) {
                    Ok(symbol) if symbol.is_undefined(LE) => ELSEWHERE,
                    Ok(symbol) => {
                        let section = table.symbol_section(LE, symbol, index)?;
                        self.address_of(section.unwrap_or(SectionIndex(0)), symbol.st_value(LE))
                    }
                    Err(_) => 0,
                };
                let place = self.address_of(section.info_link(LE), relocation.r_offset(LE));
                let kind = relocation.r_type(LE, false).0;
                let (value, width) = relocated(kind, symbol, relocation.r_addend(LE), place, slots);
                let Some(at) = segments.partition_point(|it| it.address <= place).checked_sub(1)
                else {
                    continue;
                };
                let offset = usize::try_from(place - segments[at].address).unwrap_or(usize::MAX);
                if let Some(bytes) =
                    segments[at].bytes.get_mut(offset..).and_then(|it| it.get_mut(..width))
                {
                    bytes.copy_from_slice(&value.to_le_bytes()[..width]);
                }
            }
        }
        Ok(())
    }
}

/// What an `R_AMDGPU_*` relocation writes, and in how many bytes.
fn relocated(
    kind: u32,
    mut symbol: u64,
    addend: i64,
    place: u64,
    slots: &mut Vec<u8>,
) -> (u64, usize) {
    if let 7..=9 = kind {
        slots.extend(symbol.to_le_bytes());
        symbol = SLOTS + slots.len() as u64 - 8;
    }
    let absolute = symbol.wrapping_add_signed(addend);
    let relative = absolute.wrapping_sub(place);
    match kind {
        1 | 6 => (absolute, 4),
        2 => (absolute >> 32, 4),
        3 | 13 => (absolute, 8),
        4 | 7 | 8 | 10 => (relative, 4),
        5 => (relative, 8),
        9 | 11 => (relative >> 32, 4),
        14 => (relative.wrapping_sub(4) >> 2, 2),
        _ => (0, 0),
    }
}
