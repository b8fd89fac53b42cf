//! The instructions of an assembly text, and its names. An instruction is parsed when it is asked
//! for, once all labels are known.

use std::cell::Cell;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::{Error, Instruction, InstructionSet, Opcode, Symbols, evaluate, parse};

/// How many definitions one expression may look into, so that a cycle ends.
const MAX_LOOKUPS: u32 = 200;

pub struct Statement {
    pub address: u64,
    pub line: u32,
    /// Its place among the statements, which decides what a redefined name stands for.
    pub order: u32,
    pub size: u8,
    pub opcode: Option<Opcode>,
    pub text: Range<usize>,
}

pub enum Definition {
    Value(i64),
    /// It uses a name that is defined later.
    Expression(String),
}

#[derive(Default)]
pub struct Text {
    /// By rising address, once the text is finished.
    pub statements: Vec<Statement>,
    pub texts: String,
    /// Each with the order of the first statement that it holds for.
    pub names: FxHashMap<String, Vec<(u32, Definition)>>,
    /// The addresses of the slots that hold these symbols' addresses.
    pub slots: FxHashMap<String, u64>,
}

impl Text {
    fn statement(&self, address: u64) -> Option<&Statement> {
        let at = self.statements.binary_search_by_key(&address, |it| it.address).ok()?;
        Some(&self.statements[at])
    }

    pub fn instruction(
        &self,
        set: InstructionSet,
        address: u64,
    ) -> Option<Result<Instruction, Error>> {
        let statement = self.statement(address)?;
        let scope = self.scope(statement.order, address);
        let parsed = parse(set, &self.texts[statement.text.clone()], &scope);
        Some(parsed.map(|it| Instruction { size: statement.size, ..it }))
    }

    pub fn skim(&self, address: u64) -> Option<Result<(Opcode, usize), Error>> {
        let statement = self.statement(address)?;
        let mnemonic = || self.texts[statement.text.clone()].split_whitespace().take(1).collect();
        let opcode = statement.opcode.ok_or_else(|| Error::UnknownMnemonic(mnemonic()));
        Some(opcode.map(|it| (it, statement.size.into())))
    }

    pub fn written_at(&self, address: u64) -> Option<(u32, &str)> {
        self.statement(address).map(|it| (it.line, &self.texts[it.text.clone()]))
    }

    pub fn scope(&self, order: u32, address: u64) -> Scope<'_> {
        Scope { text: self, order, address, lookups: Cell::new(0) }
    }
}

/// The names as one statement sees them.
pub struct Scope<'a> {
    text: &'a Text,
    order: u32,
    address: u64,
    lookups: Cell<u32>,
}

impl Symbols for Scope<'_> {
    fn value(&self, name: &str) -> Option<i64> {
        let is_numbered = name.starts_with(|it: char| it.is_ascii_digit());
        let definitions = self.text.names.get(if is_numbered {
            name.trim_end_matches(['b', 'f'])
        } else {
            name
        })?;
        let after = definitions.partition_point(|it| it.0 <= self.order);
        let at = if is_numbered && name.ends_with('f') { after } else { after.saturating_sub(1) };
        match &definitions.get(at)?.1 {
            Definition::Value(value) => Some(*value),
            Definition::Expression(_) if self.lookups.get() == MAX_LOOKUPS => None,
            Definition::Expression(expression) => {
                self.lookups.set(self.lookups.get() + 1);
                evaluate(expression, self).ok()
            }
        }
    }

    fn slot(&self, name: &str) -> Option<i64> {
        self.value(name).and(self.text.slots.get(name)).map(|&it| it as i64)
    }

    fn here(&self) -> i64 {
        self.address as i64
    }
}
