//! Reads one operand.

use super::cursor::Cursor;
use crate::decode::INLINE_FLOATS;
use crate::symbolic::{HARDWARE_REGISTERS, INDEX_MODES, OTHER_HARDWARE_REGISTERS, UNNAMED};
use crate::{Error, File, Half, Operand, Registers, Special, Value};

const REGISTER_NUMBER: &str = "a register's number";

impl Cursor<'_> {
    pub fn operand(&mut self) -> Result<Operand, Error> {
        let start = self.rest;
        // Before a number, a minus sign is the number's own.
        let has_minus = self.eat("-") && {
            let after = self.rest;
            let negates = self.eat("|") || self.eat_call("abs") || self.named()?.is_some();
            self.rest = if negates { after } else { start };
            negates
        };
        let [neg, abs, sext] = ["neg", "abs", "sext"].map(|name| self.eat_call(name));
        let has_bars = self.eat("|");
        let mut operand = match self.named()? {
            Some(operand) => operand,
            None => self.constant(has_bars)?.into(),
        };
        if has_bars {
            self.expect("`|`")?;
        }
        for _ in [neg, abs, sext].into_iter().filter(|&is_open| is_open) {
            self.expect("`)`")?;
        }
        (operand.neg, operand.abs, operand.sext) = (neg || has_minus, abs || has_bars, sext);
        Ok(operand)
    }

    /// A register, or another operand that has a name.
    fn named(&mut self) -> Result<Option<Operand>, Error> {
        let word = self.peek();
        let digits = word.find(|it: char| !it.is_ascii_alphabetic()).unwrap_or(word.len());
        let (prefix, number) = word.split_at(digits);
        let prefix = if prefix == "acc" { "a" } else { prefix };
        if let Some(file) = File::NUMBERED.into_iter().find(|it| it.name() == prefix) {
            return self.numbered(file, number);
        }
        let (name, first, count) = match word.split_at_checked(word.len().wrapping_sub(3)) {
            Some((name, "_lo")) => (name, 0, 1),
            Some((name, "_hi")) => (name, 1, 1),
            _ => (word, 0, if matches!(word, "m0" | "null") { 1 } else { 2 }),
        };
        let special = word.strip_prefix("src_").unwrap_or(word);
        let value = if let Some(file) = File::NAMED.into_iter().find(|it| it.name() == name) {
            Value::Registers(Registers { file, first, count })
        } else if let Some(found) = Special::ALL.iter().find(|it| it.2 == special) {
            Value::Special(found.0)
        } else if word == "off" {
            Value::Off
        } else {
            return Ok(None);
        };
        self.word();
        Ok(Some(value.into()))
    }

    fn numbered(&mut self, file: File, number: &str) -> Result<Option<Operand>, Error> {
        let highest = match file {
            File::Scalar => 105,
            File::Trap => 15,
            File::Accumulator => 255,
            _ => 1023,
        };
        let (first, last, end);
        if number.is_empty() && self.word_precedes('[') {
            self.word();
            self.eat("[");
            first = self.within(0, highest, REGISTER_NUMBER)?;
            let most = highest.min(i64::from(first) + 31);
            last = if self.eat(":") {
                self.within(first.into(), most, REGISTER_NUMBER)?
            } else {
                first
            };
            self.expect("`]`")?;
            end = if matches!(self.peek(), ".l" | ".h") { self.word() } else { "" };
        } else {
            let digits;
            (digits, end) = number.split_at(number.find('.').unwrap_or(number.len()));
            let (Ok(number), "" | ".l" | ".h") = (digits.parse::<u32>(), end) else {
                return Ok(None);
            };
            if i64::from(number) > highest {
                return Err(self.expected(REGISTER_NUMBER));
            }
            (first, last) = (number as i32, number as i32);
            self.word();
        }
        let registers = Registers { file, first: first as u16, count: (last - first + 1) as u8 };
        let half = (!end.is_empty()).then_some(if end == ".h" { Half::High } else { Half::Low });
        Ok(Some(Operand { half, ..Value::Registers(registers).into() }))
    }

    /// Between bars an expression cannot go on, since a bar is an operator too.
    fn constant(&mut self, has_bars: bool) -> Result<Value, Error> {
        if let Some(value) = self.called()? {
            return self.expect("`)`").map(|()| value);
        }
        if let Some(number) = self.float() {
            let is_inverse = (number - INLINE_FLOATS[8]).abs() < 1e-8;
            return Ok(Value::Float(if is_inverse { INLINE_FLOATS[8] } else { number }));
        }
        self.relocation = None;
        let number = if has_bars { self.term()? } else { self.expression()? };
        let Some(relocation) = self.relocation else {
            return Ok(match number {
                -16..=64 => Value::Integer(number),
                -0x8000_0000..=0xffff_ffff => Value::Literal(number),
                _ => Value::Literal64(number as u64),
            });
        };
        // It counts from the literal, which is the second word of a scalar instruction.
        let from = if relocation.contains("rel") { self.symbols.here().wrapping_add(4) } else { 0 };
        let number = number.wrapping_sub(from) as u64;
        Ok(match relocation {
            "@rel64" | "@abs64" | "@gotpcrel" => Value::Literal64(number),
            _ if relocation.ends_with("@hi") => Value::Literal((number >> 32) as i64),
            _ => Value::Literal((number as u32).into()),
        })
    }

    fn float(&mut self) -> Option<f64> {
        let is_end = |it: char| !it.is_ascii_digit() && !"+-.eE".contains(it);
        let text = &self.rest[..self.rest.find(is_end).unwrap_or(self.rest.len())];
        let number = text.contains(['.', 'e', 'E']).then(|| text.parse().ok())??;
        self.advance(text.len());
        Some(number)
    }

    /// Such as `hwreg(…)`, up to the closing parenthesis.
    fn called(&mut self) -> Result<Option<Value>, Error> {
        Ok(Some(if !self.word_precedes('(') {
            return Ok(None);
        } else if self.eat_call("lit") {
            self.float()
                .map_or_else(|| self.expression().map(Value::Literal), |it| Ok(Value::Float(it)))?
        } else if self.eat_call("lit64") {
            Value::Literal64(self.expression()? as u64)
        } else if self.eat_call("hwreg") {
            self.hardware_register()?
        } else if self.eat_call("sendmsg") {
            let code = match self.peek() {
                "MSG_DEALLOC_VGPRS" => 3,
                name if name.starts_with("MSG_") => UNNAMED,
                _ => self.within(0, 255, "a message")? as u16,
            };
            self.advance(self.rest.find(')').unwrap_or(0));
            Value::Message(code)
        } else if self.eat_call("gpr_idx") {
            let mut bits = 0;
            while let Some(bit) = INDEX_MODES.iter().position(|it| self.eat(it)) {
                bits |= 1 << bit;
                self.eat(",");
            }
            Value::IndexMode(bits)
        } else {
            return Ok(None);
        }))
    }

    fn hardware_register(&mut self) -> Result<Value, Error> {
        let number = if self.eat("HW_REG_") {
            let name = self.word();
            let mut known = HARDWARE_REGISTERS.iter().chain(&OTHER_HARDWARE_REGISTERS);
            known.find(|it| it.0 == name).map_or(UNNAMED, |it| it.1).into()
        } else {
            self.within(0, 63, "a hardware register")?
        };
        let (mut offset, mut width) = (0, 32);
        if self.eat(",") {
            offset = self.within(0, 31, "a bit's number")?;
            self.expect("`,`")?;
            width = self.within(1, 32, "a number of bits")?;
        }
        Ok(Value::HardwareRegister((number | offset << 6 | (width - 1) << 11) as u16))
    }
}
