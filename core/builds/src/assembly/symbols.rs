//! The values of an assembly text's symbols, with those that the assembler itself defines.

use std::cell::RefCell;

use ldscope_gpu::{Agprs, Gpu};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lines::is_name_char;
use crate::descriptor::special_sgprs;

/// What the assembler raises whenever an instruction names a register of that kind.
const NEXT_FREE: [(char, &str); 2] =
    [('v', ".amdgcn.next_free_vgpr"), ('s', ".amdgcn.next_free_sgpr")];

/// An expression has its value at once if it can, and else when that is asked for.
#[derive(Clone)]
pub enum Value {
    Number(i64),
    Later(String),
    /// A label's address, or a symbol that rests on an undefined one or on itself.
    Unknown,
}

pub struct Symbols {
    gpu: Option<&'static Gpu>,
    values: FxHashMap<String, Value>,
}

impl Symbols {
    pub fn new(gpu: Option<&'static Gpu>) -> Self {
        let values = NEXT_FREE.iter().map(|(_, name)| (name.to_string(), Value::Number(0)));
        let mut symbols = Self { gpu: None, values: values.collect() };
        if let Some(gpu) = gpu {
            symbols.choose(gpu);
        }
        symbols
    }

    pub fn choose(&mut self, gpu: &'static Gpu) {
        self.gpu = Some(gpu);
        let (_, digits) = gpu.subarch.split_once('.').unwrap_or_default();
        let digit = |at| digits.chars().nth(at).and_then(|c: char| c.to_digit(16)).unwrap_or(0);
        let parts =
            [("number", gpu.generation.into()), ("minor", digit(0)), ("stepping", digit(1))];
        for (part, value) in parts {
            self.insert(&format!(".amdgcn.gfx_generation_{part}"), Value::Number(value.into()));
        }
    }

    pub fn is_defined(&self, name: &str) -> bool {
        self.values.contains_key(name)
    }

    pub fn insert(&mut self, name: &str, value: Value) {
        self.values.insert(name.to_owned(), value);
    }

    pub fn capture(&self, expression: &str) -> Value {
        self.attempt(expression).map_or_else(|_| Value::Later(expression.to_owned()), Value::Number)
    }

    pub fn resolve(&mut self, value: &Value) -> Option<i64> {
        match value {
            Value::Number(number) => Some(*number),
            Value::Later(expression) => self.evaluate(expression),
            Value::Unknown => None,
        }
    }

    /// Settles the symbols that it rests on first, without recursion: `llc` chains one for each call.
    pub fn evaluate(&mut self, expression: &str) -> Option<i64> {
        let mut pending = match self.attempt(expression) {
            Ok(value) => return Some(value),
            Err(unsettled) => unsettled,
        };
        let mut entered = FxHashSet::default();
        while let Some(name) = pending.pop() {
            let Some(Value::Later(definition)) = self.values.get(&name) else { continue };
            match self.attempt(definition) {
                Ok(value) => self.insert(&name, Value::Number(value)),
                Err(unsettled) if entered.insert(name.clone()) => {
                    pending.push(name);
                    pending.extend(unsettled);
                }
                Err(_) => self.insert(&name, Value::Unknown),
            }
        }
        self.attempt(expression).ok()
    }

    /// The value, or all the symbols in the expression that have none yet.
    fn attempt(&self, expression: &str) -> Result<i64, Vec<String>> {
        let scope = Scope { symbols: self, unsettled: RefCell::default() };
        let value = ldscope_isa::evaluate(expression.trim(), &scope);
        let unsettled = scope.unsettled.into_inner();
        value.ok().filter(|_| unsettled.is_empty()).ok_or(unsettled)
    }

    /// Raises the counts of registers past those in an instruction's operands: `v7`, `s[a:a+1]`.
    pub fn count_registers(&mut self, operands: &str) {
        for (kind, counter) in NEXT_FREE {
            let starts = operands.match_indices(kind).map(|(at, _)| at);
            for at in starts.filter(|&at| !operands[..at].ends_with(is_name_char)) {
                let rest = &operands[at + 1..];
                let last = if let Some(range) = rest.strip_prefix('[') {
                    let range = &range[..range.find([']', '[']).unwrap_or(range.len())];
                    self.evaluate(range.rsplit(':').next().unwrap_or(range))
                } else {
                    let digits = &rest[..rest.find(|c| !is_name_char(c)).unwrap_or(rest.len())];
                    let digits = digits.trim_end_matches(".l").trim_end_matches(".h");
                    let Ok(number) = digits.parse() else { continue };
                    Some(number)
                };
                let count = last.zip(self.evaluate(counter));
                let count = count.map(|(last, count): (i64, _)| last.saturating_add(1).max(count));
                self.insert(counter, count.map_or(Value::Unknown, Value::Number));
            }
        }
    }
}

struct Scope<'a> {
    symbols: &'a Symbols,
    unsettled: RefCell<Vec<String>>,
}

impl ldscope_isa::Symbols for Scope<'_> {
    /// A stand-in lets one pass find every symbol that is not settled.
    fn value(&self, name: &str) -> Option<i64> {
        if let Some(Value::Number(value)) = self.symbols.values.get(name) {
            return Some(*value);
        }
        self.unsettled.borrow_mut().push(name.to_owned());
        Some(1)
    }

    fn function(&self, name: &str, arguments: &[i64]) -> Option<i64> {
        let aligned =
            |value: i64, to: i64| Some((value as u64).checked_next_multiple_of(to as u64)? as i64);
        match (name, arguments) {
            ("alignto", &[value, to]) => aligned(value, to),
            ("totalnumvgprs", &[agprs, vgprs]) => match self.symbols.gpu?.agprs {
                Agprs::AfterVgprs if agprs > 0 => aligned(vgprs, 4)?.checked_add(agprs),
                _ => Some(agprs.max(vgprs)),
            },
            ("extrasgprs", &[vcc, flat_scratch, xnack]) => Some(
                special_sgprs(self.symbols.gpu?, vcc != 0, flat_scratch != 0, xnack != 0).into(),
            ),
            _ => None,
        }
    }
}
