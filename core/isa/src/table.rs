//! Reads the recorded tables, for one instruction set at a time. Numbers there are decimal, but
//! in base 36 in `opcodes.txt`. Bits are `LOW:COUNT`, joined by `+` from the least significant.
//!
//! - `formats.txt`: generation, name, size, a mask and its value in hexadecimal, and the opcode's
//!   bits. `x` and `y` mark the halves of a dual instruction. The first that fits counts.
//! - `opcodes.txt`: a mnemonic, then rows of `SETS,OPCODE,FORMAT.SHAPE,…`. `SETS` has a bit for each
//!   instruction set, `FORMAT` counts within their generation, and `SHAPE` is a line of:
//! - `shapes.txt`: the mnemonic's suffix, then a [`Field`] for each operand and modifier.

use std::sync::OnceLock;

use arrayvec::ArrayVec;

use crate::set::SETS;
use crate::{InstructionSet, Modifier, Opcode, Suffix};

const RECORDED: &str = "the recorded tables are well formed";

#[derive(Clone, Default)]
pub struct Bits(ArrayVec<(u8, u8), 4>);

impl Bits {
    fn parse(text: &str) -> Self {
        let range = |it: &str| it.split_once(':').map(|(low, count)| (number(low), number(count)));
        Self(text.split('+').map(|it| range(it).expect(RECORDED)).collect())
    }

    #[inline]
    pub fn of(&self, word: u128) -> u32 {
        let add = |value: u32, &(low, count): &(u8, u8)| {
            value << count | (word >> low) as u32 & ((1 << count) - 1)
        };
        self.0.iter().rfold(0, add)
    }

    pub fn count(&self) -> u8 {
        self.0.iter().map(|range| range.1).sum()
    }

    pub fn contains(&self, bit: u8) -> bool {
        self.0.iter().any(|&(low, count)| (low..low + count).contains(&bit))
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    /// A register or a constant, by the nine-bit code of a vector instruction's source.
    #[default]
    Code,
    Off,
    Null,
    Decimal,
    Hex,
    /// In decimal up to 64.
    Small,
    Branch,
    HardwareRegister,
    Message,
    IndexMode,
    Modifier(Modifier),
}

/// A kind, then options that each start with the letter given here.
#[derive(Clone, Default)]
pub struct Field {
    pub kind: Kind,
    /// `@`
    pub bits: Bits,
    /// `-`
    pub is_signed: bool,
    /// `<` and `^`: the code is `bits << shift ^ flip`.
    pub shift: u8,
    pub flip: u16,
    /// `w` and `W`: registers, in a wave of 32 and of 64.
    pub widths: [u8; 2],
    /// `A`
    pub is_accumulator: bool,
    /// `H`
    pub is_half: bool,
    /// `n`, `a`, `e`, `h` and `c`: the bits that do this to the operand.
    pub neg: Option<u8>,
    pub abs: Option<u8>,
    pub sext: Option<u8>,
    pub high: Option<u8>,
    pub accumulator: Option<u8>,
    /// `d`: the value at which a modifier is not shown.
    pub usual: i32,
}

impl Field {
    fn parse(text: &str) -> Self {
        let mut words = text.split(',');
        let kind = match words.next().unwrap_or_default() {
            "code" => Kind::Code,
            "off" => Kind::Off,
            "null" => Kind::Null,
            "decimal" => Kind::Decimal,
            "hex" => Kind::Hex,
            "small" => Kind::Small,
            "branch" => Kind::Branch,
            "hwreg" => Kind::HardwareRegister,
            "sendmsg" => Kind::Message,
            "gpr_idx" => Kind::IndexMode,
            name => Kind::Modifier(Modifier::named(&name[1..]).expect(RECORDED)),
        };
        let mut field = Self { kind, ..Self::default() };
        for (letter, rest) in words.map(|it| it.split_at(1)) {
            match letter {
                "@" => field.bits = Bits::parse(rest),
                "-" => field.is_signed = true,
                "<" => field.shift = number(rest),
                "^" => field.flip = number(rest),
                "w" => field.widths = [number(rest); 2],
                "W" => field.widths[1] = number(rest),
                "A" => field.is_accumulator = true,
                "H" => field.is_half = true,
                "n" => field.neg = Some(number(rest)),
                "a" => field.abs = Some(number(rest)),
                "e" => field.sext = Some(number(rest)),
                "h" => field.high = Some(number(rest)),
                "c" => field.accumulator = Some(number(rest)),
                _ => field.usual = number(rest),
            }
        }
        field
    }

    #[inline]
    pub fn code(&self, word: u128) -> u32 {
        self.bits.of(word) << self.shift ^ u32::from(self.flip)
    }

    /// Whether its code can be that of a literal.
    fn takes_literal(&self) -> bool {
        self.kind == Kind::Code && (self.flip == 255 || self.flip == 0 && self.bits.count() >= 8)
    }
}

pub struct Shape {
    pub suffix: Suffix,
    pub is_opaque: bool,
    pub operands: Vec<Field>,
    pub modifiers: Vec<Field>,
    /// The operands that can be a literal.
    pub sources: Vec<Field>,
}

impl Shape {
    fn parse(line: &str) -> Self {
        let (suffix, fields) = line.split_once(' ').unwrap_or((line, ""));
        let is_opaque = fields == "opaque";
        let fields = fields.split_whitespace().filter(|_| !is_opaque).map(Field::parse);
        let (modifiers, operands): (_, Vec<_>) =
            fields.partition(|it| matches!(it.kind, Kind::Modifier(_)));
        let sources = operands.iter().filter(|it| it.takes_literal()).cloned().collect();
        Self { suffix: Suffix::split(suffix).1, is_opaque, operands, modifiers, sources }
    }
}

/// A shape is parsed when an instruction first needs it.
fn shape(number: u16) -> &'static Shape {
    static SHAPES: OnceLock<Vec<(&str, OnceLock<Shape>)>> = OnceLock::new();
    let lines = || include_str!("../tables/shapes.txt").lines().map(|it| (it, OnceLock::new()));
    let (line, shape) = &SHAPES.get_or_init(|| lines().collect())[usize::from(number)];
    shape.get_or_init(|| Shape::parse(line))
}

/// One encoding of one mnemonic.
#[derive(Clone, Copy)]
pub struct Form {
    pub opcode: Opcode,
    /// Without a literal.
    pub size: u8,
    shape: u16,
}

impl Form {
    #[inline]
    pub fn shape(self) -> &'static Shape {
        shape(self.shape)
    }
}

pub struct Format {
    pub mask: u128,
    pub value: u128,
    size: u8,
    opcode: Bits,
    /// The next format is its second half.
    pub is_first_half: bool,
    is_second_half: bool,
    /// By the opcode's bits.
    forms: Vec<Option<Form>>,
}

impl Format {
    fn parse(line: &str) -> Self {
        let words: Vec<_> = line.split(' ').collect();
        let hex = |it| u128::from_str_radix(it, 16).expect(RECORDED);
        let opcode = Bits::parse(words[5]);
        Self {
            mask: hex(words[3]),
            value: hex(words[4]),
            size: number(words[2]),
            forms: vec![None; 1 << opcode.count()],
            opcode,
            is_first_half: words.get(6) == Some(&"x"),
            is_second_half: words.get(6) == Some(&"y"),
        }
    }

    #[inline]
    pub fn form(&self, word: u128) -> Option<Form> {
        self.forms[self.opcode.of(word) as usize]
    }
}

pub struct Table {
    pub formats: Vec<Format>,
    /// For the top nine bits of an instruction's first word, the formats that may fit.
    candidates: Vec<Vec<u8>>,
    /// The forms of each opcode lie between two neighbours here.
    starts: Vec<u32>,
    forms: Vec<Form>,
}

impl Table {
    pub fn of(set: InstructionSet) -> &'static Self {
        static TABLES: [OnceLock<Table>; SETS.len()] = [const { OnceLock::new() }; _];
        TABLES[set.column()].get_or_init(|| Self::read(set))
    }

    fn read(set: InstructionSet) -> Self {
        let generation = format!("{} ", set.generation());
        let lines = include_str!("../tables/formats.txt").lines();
        let mut formats: Vec<_> =
            lines.filter(|it| it.starts_with(&generation)).map(Format::parse).collect();
        let (mut starts, mut forms) = (vec![0], Vec::new());
        for opcode in Opcode::all() {
            for row in opcode.rows().split(' ') {
                let mut numbers = row.as_bytes().split(|it| b",.".contains(it)).map(base36);
                if numbers.next().expect(RECORDED) >> set.column() & 1 == 0 {
                    continue;
                }
                let code = numbers.next().expect(RECORDED);
                while let (Some(format), Some(shape)) = (numbers.next(), numbers.next()) {
                    let format = &mut formats[format];
                    let form = Form { opcode, size: format.size, shape: shape as u16 };
                    format.forms[code] = Some(form);
                    forms.push(form);
                }
            }
            starts.push(forms.len() as u32);
        }
        let candidates = (0..512).map(|top: u32| {
            let fits = |it: &Format| (top << 23 & it.mask as u32) == it.value as u32 >> 23 << 23;
            let all = formats.iter().zip(0..);
            all.filter(|(it, _)| fits(it) && !it.is_second_half).map(|(_, n)| n).collect()
        });
        Self { candidates: candidates.collect(), formats, starts, forms }
    }

    #[inline]
    pub fn candidates(&self, word: u128) -> &[u8] {
        &self.candidates[(word as u32 >> 23) as usize]
    }

    pub fn forms_of(&self, opcode: Opcode) -> &[Form] {
        &self.forms[self.starts[opcode.index()] as usize..self.starts[opcode.index() + 1] as usize]
    }
}

fn number<T: std::str::FromStr>(text: &str) -> T {
    text.parse().ok().expect(RECORDED)
}

fn base36(digits: &[u8]) -> usize {
    digits
        .iter()
        .fold(0, |all, &it| all * 36 + char::from(it).to_digit(36).expect(RECORDED) as usize)
}
