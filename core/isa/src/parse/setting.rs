//! Reads one modifier.

use super::cursor::Cursor;
use crate::modifier::{Setting, Style};
use crate::symbolic::{self, DPP_PATTERNS, OUTPUT_MODIFIERS};
use crate::{Error, Modifier, Opcode};

impl Cursor<'_> {
    /// `None`, with nothing taken, if no modifier comes next.
    pub fn setting(&mut self, opcode: Opcode) -> Result<Option<Setting>, Error> {
        let plain = |modifier, value| Ok(Some(Setting { modifier, value, length: 0 }));
        let word = self.peek();
        let Some(modifier) = Modifier::named(word) else {
            if let Some(value) = OUTPUT_MODIFIERS.iter().position(|it| self.eat(it)) {
                return plain(Modifier::Omod, value as i32);
            }
            return self.dpp()?.map_or(Ok(None), |value| plain(Modifier::Dpp, value));
        };
        let style = modifier.spelling().1;
        let is_call = matches!(style, Style::Count | Style::Call(_));
        if style == Style::Flag {
            self.word();
            return plain(modifier, 1);
        } else if !self.word_precedes(if is_call { '(' } else { ':' }) {
            return Ok(None);
        }
        self.word();
        self.advance(1);
        let value = match (style, modifier) {
            (Style::Bits, _) => {
                let (value, length) = self.list(1, 4)?;
                return Ok(Some(Setting { modifier, value, length }));
            }
            (Style::Named(start, ends), _) => self.one_of(start, ends)?,
            (Style::Call(names), _) => self.one_of("", names)?,
            (_, Modifier::Dpp8) => self.list(3, 8)?.0,
            (_, Modifier::Th) if self.peek().ends_with(symbolic::BYPASS) => {
                self.word();
                3
            }
            (_, Modifier::Th) => {
                let (start, ends) = symbolic::temporal_hints(opcode);
                self.one_of(start, &ends)?
            }
            (_, Modifier::Format) if self.eat("[") => self.skip_past("`]`").map(|()| 0)?,
            (_, Modifier::Offset) if self.eat_call("swizzle") => self.swizzle()?,
            // For the sake of old code, `bound_ctrl:0` sets the bit too.
            (_, Modifier::BoundCtrl) => self.expression().map(|_| 1)?,
            _ => self.within(-(1 << 23), (1 << 24) - 1, "a smaller number")?,
        };
        if is_call {
            self.expect("`)`")?;
        }
        plain(modifier, value)
    }

    fn one_of(&mut self, start: &str, ends: &[&str]) -> Result<i32, Error> {
        let end = self.peek().strip_prefix(start).filter(|it| !it.is_empty());
        let Some(value) = ends.iter().position(|&it| Some(it) == end) else {
            return self.within(0, 15, "one of the modifier's values");
        };
        self.word();
        Ok(value as i32)
    }

    /// `[1,0,3]`, as fields of one number, and how many they are.
    fn list(&mut self, bits: u8, most: u8) -> Result<(i32, u8), Error> {
        self.expect("`[`")?;
        let list = self.fields(bits, most)?;
        self.expect("`]`").map(|()| list)
    }

    fn fields(&mut self, bits: u8, most: u8) -> Result<(i32, u8), Error> {
        let (mut value, mut length) = (0, 0);
        while length == 0 || length < most && self.eat(",") {
            value |= self.within(0, (1 << bits) - 1, "a smaller number")? << (length * bits);
            length += 1;
        }
        Ok((value, length))
    }

    fn dpp(&mut self) -> Result<Option<i32>, Error> {
        let word = self.peek();
        let mut patterns = DPP_PATTERNS.iter().filter(|it| it.0 == word).peekable();
        if word == "quad_perm" {
            self.word();
            self.expect("`:`")?;
            return Ok(Some(self.list(2, 4)?.0));
        }
        let Some(&&(_, first, numbers)) = patterns.peek() else { return Ok(None) };
        self.word();
        if numbers.is_none() {
            return Ok(Some(first));
        }
        self.expect("`:`")?;
        let error = self.expected("a number of lanes that this pattern has");
        let number = self.within(0, 31, "a number of lanes")?;
        let code = patterns.find_map(|&(_, first, numbers)| {
            numbers
                .filter(|it| (it[0]..=it[1]).contains(&number))
                .map(|[low, _]| first + number - low)
        });
        code.map(Some).ok_or(error)
    }

    fn swizzle(&mut self) -> Result<i32, Error> {
        let error = self.expected("a pattern of `swizzle`");
        let mode = self.word();
        let mut argument = |low, high| {
            self.expect("`,`")?;
            self.within(low, high, "a number of lanes")
        };
        let value = match mode {
            "SWAP" => 31 | argument(1, 16)? << 10,
            "REVERSE" => 31 | (argument(2, 32)? - 1) << 10,
            "BROADCAST" => (32 - argument(2, 32)?) | argument(0, 31)? << 5,
            "FFT" => 0xe000 | argument(0, 31)?,
            "ROTATE" => 0xc000 | argument(0, 1)? << 10 | argument(0, 31)? << 5,
            "QUAD_PERM" if self.eat(",") => 0x8000 | self.fields(2, 4)?.0,
            "BITMASK_PERM" if self.eat(",") => {
                self.quoted()?.bytes().take(5).fold(0, |all, letter| {
                    let [and, or, xor] =
                        [b"pi".contains(&letter), letter == b'1', letter == b'i'].map(i32::from);
                    all << 1 | and | or << 5 | xor << 10
                })
            }
            _ => return Err(error),
        };
        self.expect("`)`").map(|()| value)
    }
}
