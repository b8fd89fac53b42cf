//! From an instruction to text that LLVM's assembler takes.

use std::fmt::{self, Display, Formatter};

use crate::decode::INLINE_FLOATS;
use crate::modifier::{Setting, Style};
use crate::symbolic::{self, DPP_PATTERNS, HARDWARE_REGISTERS, INDEX_MODES, OUTPUT_MODIFIERS};
use crate::{File, Half, Instruction, Modifier, Operand, Registers, Special, Value};

impl Display for Instruction {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for (n, (opcode, operands)) in self.halves().enumerate() {
            f.write_str(if n == 0 { "" } else { " :: " })?;
            f.write_str(opcode.name())?;
            f.write_str(self.suffix.text())?;
            for (n, operand) in operands.iter().enumerate() {
                f.write_str(if n == 0 { " " } else { ", " })?;
                operand.fmt(f)?;
            }
        }
        for (n, &setting) in self.modifiers.0.iter().enumerate() {
            let is_delay = matches!(setting.modifier.spelling().1, Style::Call(_));
            f.write_str(if is_delay && n > 0 { " | " } else { " " })?;
            self.write_setting(f, setting)?;
        }
        Ok(())
    }
}

impl Instruction {
    fn write_setting(&self, f: &mut Formatter, setting: Setting) -> fmt::Result {
        let Setting { modifier, value, length } = setting;
        let (name, style) = modifier.spelling();
        match (style, modifier) {
            (Style::Flag, _) => f.write_str(name),
            (Style::Hex, _) => write!(f, "{name}:{value:#x}"),
            (Style::Bits, _) => write!(f, "{name}:[{}]", Fields { value, count: length, bits: 1 }),
            (Style::Named(start, ends), _) => write_named(f, name, start, ends, value),
            (Style::Call(names), _) if (value as usize) < names.len() => {
                write!(f, "{name}({})", names[value as usize])
            }
            (Style::Count | Style::Call(_), _) => write!(f, "{name}({value})"),
            (_, Modifier::Offset) if self.opcode.name().starts_with("s_") => {
                write!(f, "offset:{}", Value::Literal(value.into()))
            }
            (_, Modifier::Offset) if self.opcode.name() == "ds_swizzle_b32" => {
                write_swizzle(f, value)
            }
            (_, Modifier::Omod) => f.write_str(OUTPUT_MODIFIERS[value as usize & 3]),
            (_, Modifier::Dpp) => write_dpp(f, value, self.set.is_cdna2_or_later()),
            (_, Modifier::Dpp8) => write!(f, "dpp8:[{}]", Fields { value, count: 8, bits: 3 }),
            (_, Modifier::Th) => {
                let (start, mut ends) = symbolic::temporal_hints(self.opcode);
                if self.modifiers.get(Modifier::Scope) == Some(3) && !start.contains("ATOMIC") {
                    ends[3] = symbolic::BYPASS;
                }
                write_named(f, name, start, &ends, value)
            }
            _ => write!(f, "{name}:{value}"),
        }
    }
}

fn write_named(
    f: &mut Formatter,
    name: &str,
    start: &str,
    ends: &[&str],
    value: i32,
) -> fmt::Result {
    match ends.get(value as usize).filter(|it| !it.is_empty()) {
        Some(end) => write!(f, "{name}:{start}{end}"),
        None => write!(f, "{name}:{value}"),
    }
}

/// The fields of a number, from the lowest, with commas between.
struct Fields {
    value: i32,
    count: u8,
    bits: u8,
}

impl Display for Fields {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        (0..self.count).try_for_each(|n| {
            let field = self.value >> (n * self.bits) & ((1 << self.bits) - 1);
            write!(f, "{}{field}", if n == 0 { "" } else { "," })
        })
    }
}

fn write_dpp(f: &mut Formatter, value: i32, is_cdna: bool) -> fmt::Result {
    if value < 0x100 {
        return write!(f, "quad_perm:[{}]", Fields { value, count: 4, bits: 2 });
    }
    for (name, first, numbers) in DPP_PATTERNS {
        match numbers {
            _ if is_cdna && name == "row_share" => {}
            None if value == first => return f.write_str(name),
            Some([low, high]) if (first..=first + high - low).contains(&value) => {
                return write!(f, "{name}:{}", value - first + low);
            }
            _ => {}
        }
    }
    write!(f, "dpp:{value:#x}")
}

fn write_swizzle(f: &mut Formatter, value: i32) -> fmt::Result {
    let (and, or, xor) = (value & 31, value >> 5 & 31, value >> 10 & 31);
    let group = 32 - and;
    match value >> 8 {
        0xe0.. => write!(f, "offset:swizzle(FFT,{and})"),
        0xc0.. => write!(f, "offset:swizzle(ROTATE,{},{or})", xor & 1),
        0x80 => write!(f, "offset:swizzle(QUAD_PERM,{})", Fields { value, count: 4, bits: 2 }),
        0x81.. => write!(f, "offset:{value}"),
        _ if (and, or) == (31, 0) && xor.count_ones() == 1 => {
            write!(f, "offset:swizzle(SWAP,{xor})")
        }
        _ if (and, or) == (31, 0) && xor > 0 && (xor + 1).count_ones() == 1 => {
            write!(f, "offset:swizzle(REVERSE,{})", xor + 1)
        }
        _ if group > 1 && group.count_ones() == 1 && or < group && xor == 0 => {
            write!(f, "offset:swizzle(BROADCAST,{group},{or})")
        }
        _ => {
            let [of_zeros, of_ones] = [or ^ xor, (and | or) ^ xor];
            let letter = |bit: i32| {
                ['0', 'p', 'i', '1'][((of_zeros >> bit & 1) * 2 + (of_ones >> bit & 1)) as usize]
            };
            write!(
                f,
                "offset:swizzle(BITMASK_PERM,\"{}\")",
                String::from_iter((0..5).rev().map(letter))
            )
        }
    }
}

impl Display for Operand {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let is_number = !matches!(self.value, Value::Registers(_) | Value::Special(_));
        let (before, after) = match (self.neg, self.abs) {
            _ if self.sext => ("sext(", ")"),
            (true, true) => ("-|", "|"),
            (true, false) if is_number => ("neg(", ")"),
            (true, false) => ("-", ""),
            (false, true) => ("|", "|"),
            (false, false) => ("", ""),
        };
        f.write_str(before)?;
        self.value.fmt(f)?;
        f.write_str(self.half.map_or("", |half| if half == Half::Low { ".l" } else { ".h" }))?;
        f.write_str(after)
    }
}

impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Registers(registers) => registers.fmt(f),
            Self::Special(special) => write!(f, "src_{}", Special::ALL[special as usize].2),
            Self::Integer(number) => write!(f, "{number}"),
            Self::Float(number) if number == INLINE_FLOATS[8] => f.write_str("0.15915494"),
            Self::Float(number) => write!(f, "{number:?}"),
            Self::Literal(number @ ..0) => write!(f, "-{:#x}", number.unsigned_abs()),
            Self::Literal(number) => write!(f, "{number:#x}"),
            Self::Literal64(number @ ..=0xffff_ffff) => write!(f, "lit64({number:#x})"),
            Self::Literal64(number) => write!(f, "{number:#x}"),
            Self::Branch(words) => write!(f, "{}", words as u16),
            Self::HardwareRegister(code) => {
                match HARDWARE_REGISTERS.iter().find(|it| it.1 == code & 63) {
                    Some((name, _)) => write!(f, "hwreg(HW_REG_{name}")?,
                    None => write!(f, "hwreg({}", code & 63)?,
                }
                match (code >> 6 & 31, (code >> 11) + 1) {
                    (0, 32) => f.write_str(")"),
                    (offset, width) => write!(f, ", {offset}, {width})"),
                }
            }
            Self::Message(code @ (..16 | 128..256)) => write!(f, "sendmsg({code})"),
            Self::Message(code) => write!(f, "{code}"),
            Self::IndexMode(bits) => {
                let modes = INDEX_MODES.iter().enumerate().filter(|(n, _)| bits >> n & 1 == 1);
                write!(f, "gpr_idx({})", modes.map(|it| *it.1).collect::<Vec<_>>().join(","))
            }
            Self::Off => f.write_str("off"),
        }
    }
}

impl Display for Registers {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self { file, first, count } = *self;
        f.write_str(file.name())?;
        match (File::NUMBERED.contains(&file), count) {
            (true, ..=1) => write!(f, "{first}"),
            (true, _) => write!(f, "[{first}:{}]", first + u16::from(count) - 1),
            (false, 1) if !matches!(file, File::M0 | File::Null) => {
                f.write_str(if first == 0 { "_lo" } else { "_hi" })
            }
            (false, _) => Ok(()),
        }
    }
}
