//! Code and data at their addresses, from a code object or from assembly text.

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
    pub segments: Vec<Segment>,
    /// By rising address.
    pub symbols: Vec<Symbol>,
    pub(crate) text: Option<Text>,
}

impl Program {
    pub fn new(segments: Vec<Segment>, mut symbols: Vec<Symbol>) -> Self {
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

    /// The opcode and the size of the instruction there.
    #[inline]
    pub fn skim(&self, decoder: &Decoder, address: u64) -> Result<(Opcode, usize), Error> {
        match self.text.as_ref().and_then(|text| text.skim(address)) {
            Some(written) => written,
            None => decoder.skim(self.code_from(address)?),
        }
    }

    /// The bytes from there to the end of their segment, if that is code.
    #[inline]
    pub fn code_from(&self, address: u64) -> Result<&[u8], Error> {
        let code = self.segments.iter().filter(|it| it.is_code && address.is_multiple_of(4));
        let mut rests = code.filter_map(|it| {
            it.bytes.get(usize::try_from(address.checked_sub(it.address)?).ok()?..)
        });
        rests.find(|it| !it.is_empty()).ok_or(Error::OutsideCode)
    }

    /// The line that an instruction stands on, and its text there, if the program is assembly.
    pub fn written_at(&self, address: u64) -> Option<(u32, &str)> {
        self.text.as_ref()?.written_at(address)
    }

    /// The value of an expression at the end of the assembly.
    pub fn evaluate(&self, expression: &str) -> Result<i64, Error> {
        match &self.text {
            Some(text) => text.evaluate(expression),
            None => crate::evaluate(expression, &|_: &str| None),
        }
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
