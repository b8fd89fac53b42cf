//! From bytes to an instruction.

use crate::modifier::Setting;
use crate::table::{Field, Form, Kind, Table};
use crate::{
    Error, File, Half, Instruction, InstructionSet, Modifier, Opcode, Operand, Registers, Special,
    Value,
};

const LITERAL: u32 = 255;
/// On gfx1250.
const LITERAL_64: u32 = 254;
const FIRST_FLOAT: u32 = 240;
/// The last is 1 / 2π.
pub const INLINE_FLOATS: [f64; 9] =
    [0.5, -0.5, 1., -1., 2., -2., 4., -4., 0.159_154_943_091_895_32];

#[derive(Clone, Copy)]
pub struct Decoder {
    set: InstructionSet,
    table: &'static Table,
}

/// An instruction whose operands are yet to be read.
struct Found {
    word: u128,
    form: Form,
    second: Option<Form>,
    size: u8,
}

impl Decoder {
    pub fn new(set: InstructionSet) -> Self {
        Self { set, table: Table::of(set) }
    }

    /// The opcode and the size of the instruction that `bytes` start with, which is quicker to
    /// find than all of it.
    #[inline]
    pub fn skim(&self, bytes: &[u8]) -> Result<(Opcode, usize), Error> {
        self.find(bytes).map(|found| (found.form.opcode, found.size.into()))
    }

    /// The instruction that `bytes` start with.
    pub fn decode(&self, bytes: &[u8]) -> Result<Instruction, Error> {
        let Found { word, form, second, size } = self.find(bytes)?;
        let literal = &bytes[form.size.into()..size.into()];
        let literal = literal.iter().rfold(0, |all, &byte| all << 8 | u64::from(byte));
        let mut instruction = Instruction::new(self.set, form.opcode, form.shape().suffix);
        instruction.size = size;
        instruction.dual = second.map(|it| (it.opcode, form.shape().operands.len() as u8));
        for shape in [Some(form), second].into_iter().flatten().map(Form::shape) {
            for field in &shape.operands {
                let operand = self.operand(field, word, literal);
                instruction.operands.push(operand.ok_or(Error::NoInstruction(word as u32))?);
            }
            instruction
                .modifiers
                .0
                .extend(shape.modifiers.iter().filter_map(|it| setting(it, word)));
        }
        adjust_widths(&mut instruction);
        Ok(instruction)
    }

    #[inline]
    fn find(&self, bytes: &[u8]) -> Result<Found, Error> {
        let word = u128::from_le_bytes(bytes.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; 16];
            padded[..bytes.len()].copy_from_slice(bytes);
            padded
        }));
        for &index in self.table.candidates(word) {
            let format = &self.table.formats[usize::from(index)];
            if word & format.mask != format.value {
                continue;
            }
            let Some(form) = format.form(word) else { continue };
            let mut found = Found { word, form, second: None, size: self.size(form, word) };
            if format.is_first_half {
                let second = self.table.formats[usize::from(index) + 1].form(word);
                let Some(second) = second else { continue };
                (found.second, found.size) =
                    (Some(second), found.size.max(self.size(second, word)));
            }
            return if bytes.len() < found.size.into() { Err(Error::CutShort) } else { Ok(found) };
        }
        Err(if bytes.len() < 4 { Error::CutShort } else { Error::NoInstruction(word as u32) })
    }

    #[inline]
    fn size(&self, form: Form, word: u128) -> u8 {
        let literal_bytes = |field: &Field| match field.code(word) {
            LITERAL if field.bits.count() == 0 && field.widths[0] == 2 => 8,
            LITERAL => 4,
            LITERAL_64 if self.set.is_gfx1250() => 8,
            _ => 0,
        };
        form.size + form.shape().sources.iter().map(literal_bytes).max().unwrap_or(0)
    }

    fn operand(&self, field: &Field, word: u128, literal: u64) -> Option<Operand> {
        let number = number(field, word);
        Some(Operand::from(match field.kind {
            Kind::Code => return self.coded(field, word, literal),
            Kind::Off | Kind::Modifier(_) => Value::Off,
            Kind::Null => Value::Registers(Registers { file: File::Null, first: 0, count: 1 }),
            Kind::Decimal => Value::Integer(number.into()),
            Kind::Small if number <= 64 => Value::Integer(number.into()),
            Kind::Hex | Kind::Small => Value::Literal(number.into()),
            Kind::Branch => Value::Branch(number),
            Kind::HardwareRegister => Value::HardwareRegister(number as u16),
            Kind::Message => Value::Message(number as u16),
            Kind::IndexMode => Value::IndexMode(number as u8),
        }))
    }

    fn coded(&self, field: &Field, word: u128, literal: u64) -> Option<Operand> {
        let is_set = |bit: Option<u8>| bit.is_some_and(|bit| word >> bit & 1 == 1);
        let count = field.widths[usize::from(self.set.wave_size() == 64)];
        let mut half = None;
        let value = match field.code(word) {
            code @ 256.. => {
                half = field.is_half.then_some(if is_set(field.high) {
                    Half::High
                } else {
                    Half::Low
                });
                // In a short instruction, the top bit of a 16-bit register's number is its half.
                let is_short = field.high.is_some_and(|bit| field.bits.contains(bit));
                let first = code as u16 & if is_short { 127 } else { 255 };
                let is_accumulator = field.is_accumulator != is_set(field.accumulator);
                let file = if is_accumulator { File::Accumulator } else { File::Vector };
                Value::Registers(Registers { file, first, count })
            }
            code @ ..128 => Value::Registers(self.scalar(code as u16, count)?),
            code @ 128..=192 => Value::Integer(i64::from(code) - 128),
            code @ 193..=208 => Value::Integer(192 - i64::from(code)),
            code @ FIRST_FLOAT..=248 => Value::Float(INLINE_FLOATS[(code - FIRST_FLOAT) as usize]),
            LITERAL if field.bits.count() == 0 && count == 2 => Value::Literal64(literal),
            LITERAL => Value::Literal((literal as u32).into()),
            LITERAL_64 if self.set.is_gfx1250() => Value::Literal64(literal),
            code => Value::Special(Special::ALL.iter().find(|it| it.1 == code)?.0),
        };
        let (neg, abs, sext) = (is_set(field.neg), is_set(field.abs), is_set(field.sext));
        Some(Operand { value, neg, abs, sext, half })
    }

    /// `None` if the operand is wider than the register that it names.
    fn scalar(&self, code: u16, count: u8) -> Option<Registers> {
        let generation = self.set.generation();
        let (file, first) = match code {
            102..=103 if generation == 9 => (File::FlatScratch, code - 102),
            104..=105 if generation == 9 => (File::XnackMask, code - 104),
            106..=107 => (File::Vcc, code - 106),
            108..=123 => (File::Trap, code - 108),
            124..=125 if (code == 124) == (generation < 11) => (File::M0, 0),
            124..=125 => (File::Null, 0),
            126.. => (File::Exec, code - 126),
            _ => (File::Scalar, code),
        };
        // The hardware ignores the low bits of a group's number.
        let alignment = u16::from(count).next_power_of_two().min(4);
        let count = if file == File::Null { 1 } else { count };
        let fits = match file {
            File::Scalar | File::Trap => true,
            File::M0 => count == 1,
            _ => count <= 2,
        };
        fits.then_some(Registers { file, first: first / alignment * alignment, count })
    }
}

fn number(field: &Field, word: u128) -> i32 {
    let unused = if field.is_signed { 32 - field.bits.count() } else { 0 };
    (field.bits.of(word) as i32) << unused >> unused
}

/// `None` where the modifier has its usual value.
pub fn setting(field: &Field, word: u128) -> Option<Setting> {
    let Kind::Modifier(modifier) = field.kind else { return None };
    let value = number(field, word);
    (value != field.usual).then(|| Setting { modifier, value, length: field.bits.count() })
}

/// A few modifiers change how many registers an operand takes.
fn adjust_widths(instruction: &mut Instruction) {
    for &Setting { modifier, value, .. } in &instruction.modifiers.0 {
        let has_formats = || instruction.opcode.name().ends_with("_f8f6f4");
        let at = match modifier {
            Modifier::Tfe => 0,
            Modifier::Cbsz | Modifier::MatrixAFormat if has_formats() => 1,
            Modifier::Blgp | Modifier::MatrixBFormat if has_formats() => 2,
            _ => continue,
        };
        let operand = instruction.operands.get_mut(at).map(|it| &mut it.value);
        let Some(Value::Registers(Registers { count, .. })) = operand else { continue };
        // The formats have eight, eight, six, six and four bits.
        *count = match value {
            _ if modifier == Modifier::Tfe => *count + 1,
            2 | 3 => *count / 4 * 3,
            4 => *count / 2,
            _ => *count,
        };
    }
}
