//! The directives that put bytes into a section.

use super::{Assembler, SECTION_BYTES};
use crate::Error;

const S_NOP: u64 = 0xbf80_0000;

/// A number that uses a name which is defined later.
pub struct Fixup {
    pub address: u64,
    pub width: usize,
    pub order: u32,
    pub expression: String,
}

impl Assembler {
    /// Other directives are passed over.
    pub(super) fn data(&mut self, directive: &str, rest: &str) -> Result<(), Error> {
        let arguments = || rest.split(',').map(str::trim);
        let argument = |n: usize, usual: u64| match arguments().nth(n).filter(|it| !it.is_empty()) {
            Some(text) => self.evaluate(text).map(|it| it as u64),
            None => Ok(usual),
        };
        let width = match directive {
            ".byte" => 1,
            ".short" | ".hword" | ".2byte" => 2,
            ".long" | ".int" | ".4byte" => 4,
            ".quad" | ".8byte" => 8,
            ".zero" | ".space" | ".skip" => return self.fill(argument(0, 0)?, 1, argument(1, 0)?),
            ".fill" => return self.fill(argument(0, 0)?, argument(1, 1)?.min(8), argument(2, 0)?),
            ".p2align" | ".p2alignl" => return self.align(1 << argument(0, 0)?.min(63)),
            ".align" | ".balign" => return self.align(argument(0, 1)?.max(1)),
            ".ascii" | ".asciz" | ".string" => {
                let end = (directive != ".ascii").then_some(0);
                return unescaped(rest)
                    .into_iter()
                    .chain(end)
                    .try_for_each(|it| self.fill(1, 1, it.into()));
            }
            _ => return Ok(()),
        };
        arguments().try_for_each(|text| self.number(width, text))
    }

    pub(super) fn number(&mut self, width: usize, text: &str) -> Result<(), Error> {
        let value = self.evaluate(text);
        if value.is_err() {
            let (address, order) = (self.here(), self.order());
            self.fixups.push(Fixup { address, width, order, expression: text.to_owned() });
        }
        self.fill(1, width as u64, value.unwrap_or(0) as u64)
    }

    fn align(&mut self, alignment: u64) -> Result<(), Error> {
        let section = &self.sections[self.current];
        let missing = (alignment - section.size % alignment) % alignment;
        if section.is_code && missing.is_multiple_of(4) {
            self.fill(missing / 4, 4, S_NOP)
        } else {
            self.fill(missing, 1, 0)
        }
    }

    pub(super) fn fill(&mut self, count: u64, width: u64, value: u64) -> Result<(), Error> {
        let (bytes, section) = (count.saturating_mul(width), &mut self.sections[self.current]);
        let size = section.size.saturating_add(bytes);
        let is_stored = section.is_code || section.holds_slots || value != 0;
        self.stored_bytes +=
            if is_stored { size.min(SECTION_BYTES) - section.bytes.len() as u64 } else { 0 };
        if size >= SECTION_BYTES || self.stored_bytes > super::MAX_STORED_BYTES {
            return Err(Error::TooLarge);
        }
        if is_stored {
            section.bytes.resize(section.size as usize, 0);
            let pattern = value.to_le_bytes().into_iter().take(width as usize);
            section.bytes.extend(pattern.cycle().take(bytes as usize));
        }
        section.size = size;
        Ok(())
    }
}

/// The bytes of a string in quotes.
fn unescaped(text: &str) -> Vec<u8> {
    let (mut rest, mut bytes) = (text.as_bytes().get(1..).unwrap_or_default(), Vec::new());
    loop {
        let (byte, length) = match *rest {
            [] | [b'"', ..] => return bytes,
            [b'\\', b'0'..=b'7', ..] => {
                let digits = rest[1..].iter().take(3).take_while(|it| (b'0'..=b'7').contains(it));
                digits
                    .fold((0, 1), |(byte, length), digit| (byte << 3 | (digit - b'0'), length + 1))
            }
            [b'\\', letter, ..] => {
                let known = b"bfnrt".iter().position(|&it| it == letter);
                (known.map_or(letter, |at| b"\x08\x0c\n\r\t"[at]), 2)
            }
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
