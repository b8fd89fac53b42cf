//! From a line of assembly to an instruction.
//!
//! It takes any GPU's mnemonics, as LLVM takes the older names, and leaves it to whoever uses an
//! operand to refuse one of the wrong kind.

mod cursor;
mod expression;
mod operand;
mod setting;

use self::cursor::Cursor;
pub use self::expression::{Symbols, evaluate};
use crate::decode::{INLINE_FLOATS, setting};
use crate::table::{Field, Form, Kind, Table};
use crate::{Error, Instruction, InstructionSet, Opcode, Operand, Suffix, Value};

/// `text` has neither a label nor a comment.
pub fn parse(set: InstructionSet, text: &str, symbols: &dyn Symbols) -> Result<Instruction, Error> {
    let mut cursor = Cursor::new(text, symbols);
    let (opcode, suffix) = cursor.mnemonic()?;
    let mut instruction = Instruction::new(set, opcode, suffix);
    let forms = Table::of(set).forms_of(opcode);
    let shape = forms.first().map(|it| it.shape());
    let last = shape.and_then(|it| it.operands.last()).map(|it| it.kind);
    // The operand of `s_version` is a sum of names that LLVM defines.
    let is_unread = shape.is_some_and(|it| it.is_opaque) || cursor.rest.starts_with("UC_VERSION");
    while !cursor.rest.is_empty() && !is_unread {
        let start = cursor.rest;
        let is_full = if instruction.dual.is_none() && cursor.eat("::") {
            instruction.dual = Some((cursor.mnemonic()?.0, instruction.operands.len() as u8));
            false
        } else if let Some(setting) = cursor.setting(opcode)? {
            _ = cursor.eat("&") || cursor.eat("|");
            instruction.modifiers.0.try_push(setting).is_err()
        } else if last == Some(Kind::Branch)
            && shape.is_some_and(|it| it.operands.len() == instruction.operands.len() + 1)
        {
            instruction.operands.push(cursor.branch()?.into());
            false
        } else {
            instruction.operands.try_push(cursor.operand()?).is_err()
        };
        if is_full {
            cursor.rest = start;
            return Err(cursor.expected("the end of the instruction"));
        }
        cursor.eat(",");
    }
    if let Some(shape) = shape.filter(|it| it.operands.is_empty() && !it.modifiers.is_empty()) {
        spell_out(&mut instruction, &shape.modifiers);
    }
    instruction.size = size(&instruction, forms);
    Ok(instruction)
}

impl Cursor<'_> {
    fn mnemonic(&mut self) -> Result<(Opcode, Suffix), Error> {
        if self.peek().is_empty() {
            return Err(self.expected("an instruction"));
        }
        let word = self.word();
        let named = |word: &str| {
            let (name, suffix) = Suffix::split(word);
            Some((Opcode::named(name)?, suffix))
        };
        // LLVM also takes capitals, and `v_accvgpr_read` with no type.
        let found = named(word).or_else(|| named(&word.to_ascii_lowercase()));
        let found =
            found.or_else(|| named(&format!("v_accvgpr_{}_b32", word.strip_prefix("v_accvgpr_")?)));
        found.ok_or_else(|| Error::UnknownMnemonic(word.chars().take(60).collect()))
    }

    /// A number counts words, and anything else is an address.
    fn branch(&mut self) -> Result<Value, Error> {
        let is_count = evaluate(self.rest, &|_: &str| None).is_ok() && !self.rest.contains('.');
        let value = self.expression()?;
        let words = value.wrapping_sub(self.symbols.here()).wrapping_sub(4) / 4;
        Ok(Value::Branch(if is_count { (value as i16).into() } else { words as i32 }))
    }
}

/// Gives `s_waitcnt 0` its counts.
fn spell_out(instruction: &mut Instruction, fields: &[Field]) {
    if let [Operand { value: Value::Integer(bits) | Value::Literal(bits), .. }] =
        instruction.operands[..]
    {
        instruction.operands.clear();
        instruction.modifiers.0 =
            fields.iter().filter_map(|it| setting(it, bits as u16 as u128)).collect();
    }
}

/// That of the shortest form that can hold it.
fn size(instruction: &Instruction, forms: &[Form]) -> u8 {
    let fitting = forms.iter().filter(|form| fits(instruction, form)).min_by_key(|form| form.size);
    let Some(form) = fitting.or(forms.iter().max_by_key(|form| form.size)) else { return 8 };
    let literal_bytes = |operand: &Operand| match operand.value {
        _ if form.shape().sources.is_empty() && instruction.dual.is_none() => 0,
        Value::Literal64(_) => 8,
        Value::Literal(_) => 4,
        Value::Float(number) if number != 0. && !INLINE_FLOATS.contains(&number) => 4,
        _ => 0,
    };
    let has_own_literal = form.shape().sources.iter().any(|it| it.bits.count() == 0);
    let literal = instruction.operands.iter().map(literal_bytes).max().unwrap_or(0);
    form.size + literal.max(if has_own_literal { 4 } else { 0 })
}

fn fits(instruction: &Instruction, form: &Form) -> bool {
    let shape = form.shape();
    if instruction.suffix != Suffix::None {
        return shape.suffix == instruction.suffix;
    }
    let holds = |(operand, field): (&Operand, &Field)| {
        let file = operand.registers().map(|it| it.file);
        let is_implied = field.kind == Kind::Code && field.bits.count() == 0 && field.flip < 128;
        (field.flip < 256 || file.is_some_and(|it| it.is_vector()))
            && !(is_implied && file == Some(crate::File::Scalar))
            && (!operand.neg || field.neg.is_some())
            && (!operand.abs || field.abs.is_some())
    };
    let has = |modifier| shape.modifiers.iter().any(|it| it.kind == Kind::Modifier(modifier));
    instruction.operands.iter().zip(&shape.operands).all(holds)
        && instruction.modifiers.0.iter().all(|it| has(it.modifier))
}
