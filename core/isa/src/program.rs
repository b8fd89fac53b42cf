//! Code and data at their addresses, from a code object or from assembly text.

use std::ops::Range;

use crate::assemble::Text;
use crate::{Decoder, Error, Instruction, InstructionSet, Opcode};

/// A section of memory.
#[derive(Clone, Debug, Default)]
pub struct Segment {
    pub address: u64,
    /// Zeros follow these, up to `size`.
    pub bytes: Vec<u8>,
    pub size: u64,
    pub is_code: bool,
    /// Whether the host may change it before a launch.
    pub is_writable: bool,
    /// Whether it is the global offset table.
    pub holds_slots: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    pub address: u64,
    /// 0 if that is not known.
    pub size: u64,
    pub is_function: bool,
}

pub struct Program {
    /// Both by rising address.
    pub segments: Vec<Segment>,
    pub symbols: Vec<Symbol>,
    pub(crate) text: Option<Text>,
}

impl Program {
    pub fn new(mut segments: Vec<Segment>, mut symbols: Vec<Symbol>) -> Self {
        segments.retain(|it| it.size > 0);
        segments.sort_by_key(|it| it.address);
        symbols.sort_by_key(|it| it.address);
        Self { segments, symbols, text: None }
    }

    /// The kernels of one program may differ in their wave size, so each call names the set.
    pub fn instruction(&self, set: InstructionSet, address: u64) -> Result<Instruction, Error> {
        match self.text.as_ref().and_then(|text| text.instruction(set, address)) {
            Some(written) => written,
            None => Decoder::new(set).decode(self.code_from(address)?),
        }
    }

    /// Visits the address and the opcode of each instruction in a range, which is quicker than
    /// to read all of each. Gives whether all that lies there are instructions.
    #[inline]
    pub fn skim(
        &self,
        decoder: &Decoder,
        range: Range<u64>,
        mut visit: impl FnMut(u64, Opcode),
    ) -> bool {
        let (bytes, mut at, mut is_whole) =
            (self.code_from(range.start).unwrap_or_default(), 0, true);
        while at < bytes.len() && range.contains(&(range.start + at as u64)) {
            let address = range.start + at as u64;
            let written = self.text.as_ref().and_then(|text| text.skim(address));
            match written.unwrap_or_else(|| decoder.skim(&bytes[at..])) {
                Ok((opcode, size)) => {
                    visit(address, opcode);
                    at += size;
                }
                Err(_) => (at, is_whole) = (at + 4, is_whole && bytes[at..].starts_with(&[0; 4])),
            }
        }
        is_whole
    }

    pub fn segment_at(&self, address: u64) -> Option<&Segment> {
        let before = &self.segments[..self.segments.partition_point(|it| it.address <= address)];
        before.last().filter(|it| address - it.address < it.size)
    }

    /// The stored bytes from there to the end of their segment.
    pub fn data_from(&self, address: u64) -> &[u8] {
        let rest = |it: &'_ Segment| usize::try_from(address - it.address).ok();
        self.segment_at(address).and_then(|it| it.bytes.get(rest(it)?..)).unwrap_or_default()
    }

    /// Likewise, if that is code.
    pub fn code_from(&self, address: u64) -> Result<&[u8], Error> {
        let is_code =
            self.segment_at(address).is_some_and(|it| it.is_code) && address.is_multiple_of(4);
        Some(self.data_from(address))
            .filter(|it| is_code && !it.is_empty())
            .ok_or(Error::OutsideCode)
    }

    /// The address that a slot of the global offset table holds, if one is there.
    pub fn slot(&self, address: u64) -> Option<u64> {
        self.segment_at(address).filter(|it| it.holds_slots)?;
        self.data_from(address).first_chunk().copied().map(u64::from_le_bytes)
    }

    /// The code from `start` to the end of its function.
    pub fn function_from(&self, start: u64) -> Range<u64> {
        let later = &self.symbols[self.symbols.partition_point(|it| it.address < start)..];
        let end =
            later.iter().filter(|it| it.is_function).find_map(|it| match it.address == start {
                true => (it.size > 0).then(|| start.saturating_add(it.size)),
                false => Some(it.address),
            });
        start..end.unwrap_or(u64::MAX).min(start + self.data_from(start).len() as u64)
    }

    /// The line that an instruction stands on, and its text there, if the program is assembly.
    pub fn written_at(&self, address: u64) -> Option<(u32, &str)> {
        self.text.as_ref()?.written_at(address)
    }

    pub fn is_text(&self) -> bool {
        self.text.is_some()
    }

    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.symbols.iter().find(|it| it.name == name)
    }

    /// The last function that starts at or before an address.
    pub fn function_at(&self, address: u64) -> Option<&Symbol> {
        let before = &self.symbols[..self.symbols.partition_point(|it| it.address <= address)];
        before.iter().rfind(|it| it.is_function)
    }
}
