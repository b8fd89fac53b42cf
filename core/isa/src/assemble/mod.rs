//! Lays out assembly text: gives each instruction, label and datum its address. It also takes the
//! listings of `llvm-objdump -d`, which state the addresses. Macros must be expanded before.

mod data;
mod text;

use rustc_hash::{FxHashMap, FxHashSet};

use self::data::Fixup;
pub use self::text::Text;
use self::text::{Definition, Statement};
use crate::{Error, InstructionSet, Opcode, Program, Segment, Symbol, Symbols};

/// The distance between two sections.
const SECTION_BYTES: u64 = 1 << 32;
const MAX_STORED_BYTES: u64 = 256 << 20;
const MAX_SECTIONS: usize = 256;

pub struct Assembler {
    set: InstructionSet,
    text: Text,
    sections: Vec<Segment>,
    /// Sections of one kind are joined, as a linker would.
    by_name: FxHashMap<String, usize>,
    current: usize,
    /// In a section that is not loaded.
    is_skipping: bool,
    stored_bytes: u64,
    labels: Vec<Symbol>,
    functions: FxHashSet<String>,
    fixups: Vec<Fixup>,
}

/// A line up to its comment.
pub fn without_comment(line: &str) -> &str {
    let mut is_quoted = false;
    let mut bytes = line.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' if is_quoted => _ = bytes.next(),
            b';' if !is_quoted => return &line[..at],
            b'/' if !is_quoted && line[at..].starts_with("//") => return &line[..at],
            b'#' if line[..at].trim().is_empty() => return "",
            _ => {}
        }
    }
    line
}

impl Assembler {
    pub fn new(set: InstructionSet) -> Self {
        let (text, by_name, functions) = Default::default();
        let (sections, labels, fixups) = Default::default();
        let (current, is_skipping, stored_bytes) = Default::default();
        let mut assembler = Self {
            set,
            text,
            sections,
            by_name,
            current,
            is_skipping,
            stored_bytes,
            labels,
            functions,
            fixups,
        };
        assembler.enter(".text");
        assembler
    }

    /// The address of the next statement.
    pub fn here(&self) -> u64 {
        self.sections[self.current].address + self.sections[self.current].size
    }

    /// With the names that are defined so far.
    pub fn evaluate(&self, expression: &str) -> Result<i64, Error> {
        crate::evaluate(expression, &self.text.scope(self.order(), self.here()))
    }

    fn order(&self) -> u32 {
        self.text.statements.len() as u32
    }

    /// A fault in an instruction shows only when the program is asked for it.
    pub fn line(&mut self, number: u32, line: &str) -> Result<(), Error> {
        let uncommented = without_comment(line);
        let mut code = uncommented.trim();
        if let Some((address, name)) = listed_label(code) {
            self.skip_to(address)?;
            self.functions.insert(name.to_owned());
            self.label(name);
            return Ok(());
        }
        while let Some((name, rest)) = label(code) {
            self.label(name);
            code = rest.trim_start();
        }
        let (word, rest) = code.split_at(code.find([' ', '\t', '=']).unwrap_or(code.len()));
        let rest = rest.trim_start();
        let (name, after_name) = rest.split_once(',').unwrap_or((rest, ""));
        let name = name.trim().trim_matches('"');
        match word {
            _ if rest.starts_with('=') => self.define(word, &rest[1..]),
            ".set" | ".equ" | ".equiv" => self.define(name, after_name),
            ".text" | ".data" | ".rodata" | ".bss" => self.enter(word),
            ".section" => self.enter(name),
            ".type" if after_name.contains("function") => {
                _ = self.functions.insert(name.to_owned())
            }
            ".comm" | ".lcomm" => {
                let before = (self.current, self.is_skipping);
                self.enter(".bss");
                self.data(".p2align", "4")?;
                self.label(name);
                self.data(".zero", after_name.split(',').next().unwrap_or_default())?;
                (self.current, self.is_skipping) = before;
            }
            _ if word.is_empty() || self.is_skipping => {}
            _ if word.starts_with('.') => self.data(word, rest)?,
            _ => self.instruction(number, word, code, &line[uncommented.len()..])?,
        }
        Ok(())
    }

    fn enter(&mut self, name: &str) {
        let kind = name.split('.').nth(1).unwrap_or(name);
        self.is_skipping =
            kind.starts_with("debug") || ["AMDGPU", "note", "comment"].contains(&kind);
        let kind = if self.sections.len() == MAX_SECTIONS { "data" } else { kind };
        self.current = *self.by_name.entry(kind.to_owned()).or_insert_with(|| {
            self.sections.push(Segment {
                address: self.sections.len() as u64 * SECTION_BYTES,
                is_code: kind == "text",
                is_writable: kind == "data" || kind == "bss",
                holds_slots: kind == "got",
                ..Segment::default()
            });
            self.sections.len() - 1
        });
    }

    fn label(&mut self, name: &str) {
        let (order, address) = (self.order(), self.here());
        self.text
            .names
            .entry(name.to_owned())
            .or_default()
            .push((order, Definition::Value(address as i64)));
        if !name.starts_with(".L") && !self.is_skipping {
            self.labels.push(Symbol {
                name: name.to_owned(),
                address,
                size: 0,
                is_function: false,
            });
        }
    }

    fn define(&mut self, name: &str, expression: &str) {
        let later = |_| Definition::Expression(expression.to_owned());
        let definition =
            (self.order(), self.evaluate(expression).map_or_else(later, Definition::Value));
        self.text.names.entry(name.to_owned()).or_default().push(definition);
    }

    fn skip_to(&mut self, address: u64) -> Result<(), Error> {
        let section = &mut self.sections[self.current];
        if section.size == 0 {
            section.address = address.min(u64::MAX / 2);
        }
        self.fill(address.saturating_sub(self.here()), 1, 0)
    }

    fn instruction(
        &mut self,
        line: u32,
        mnemonic: &str,
        code: &str,
        comment: &str,
    ) -> Result<(), Error> {
        let listed = listed_words(comment);
        if let Some((address, _)) = listed {
            self.skip_to(address)?;
        }
        let (order, address) = (self.order(), self.here());
        let parsed = crate::parse(self.set, code, &Provisional(self.text.scope(order, address)));
        let size = listed.map(|it| it.1).or(parsed.as_ref().ok().map(|it| it.size)).unwrap_or(8);
        let opcode = parsed.map(|it| it.opcode).ok().or_else(|| Opcode::spelled(mnemonic));
        if let Some((before, _)) = code.split_once("@gotpcrel") {
            let name = before.rsplit([',', ' ', '\t']).next().unwrap_or(before);
            self.text.slots.insert(name.trim_matches('"').to_owned(), 0);
        }
        let start = self.text.texts.len();
        self.text.texts.push_str(code);
        let text = start..self.text.texts.len();
        self.text.statements.push(Statement { address, line, order, size, opcode, text });
        // These bytes are no instruction, so a jump into the middle of this one is seen.
        self.fill(size.into(), 1, 0xff)
    }

    pub fn finish(mut self) -> Result<Program, Error> {
        self.enter(".got");
        let mut slotted: Vec<_> = self.text.slots.keys().cloned().collect();
        slotted.sort();
        for name in slotted {
            let slot = self.here();
            self.number(8, &format!("\"{name}\""))?;
            self.text.slots.insert(name, slot);
        }
        for Fixup { address, width, order, expression } in std::mem::take(&mut self.fixups) {
            // What a linker would fill in stays zero.
            let Ok(value) = crate::evaluate(&expression, &self.text.scope(order, address)) else {
                continue;
            };
            let holds = |it: &&mut Segment| (it.address..it.address + it.size).contains(&address);
            let Some(section) = self.sections.iter_mut().find(holds) else { continue };
            let at = (address - section.address) as usize;
            self.stored_bytes += (at + width).saturating_sub(section.bytes.len()) as u64;
            if self.stored_bytes > MAX_STORED_BYTES {
                return Err(Error::TooLarge);
            }
            section.bytes.resize(section.bytes.len().max(at + width), 0);
            section.bytes[at..at + width].copy_from_slice(&value.to_le_bytes()[..width]);
        }
        self.labels.iter_mut().for_each(|it| it.is_function = self.functions.contains(&it.name));
        self.text.statements.sort_by_key(|it| it.address);
        Ok(Program { text: Some(self.text), ..Program::new(self.sections, self.labels) })
    }
}

/// While sizes are worked out, a name that is yet to come stands for a number that takes a literal.
struct Provisional<'a>(text::Scope<'a>);

impl Symbols for Provisional<'_> {
    fn value(&self, name: &str) -> Option<i64> {
        let unlike_others =
            || name.bytes().fold(1, |all, it| (all * 31 + i64::from(it)) % 0x7fff) << 16 | 0x100;
        Some(self.0.value(name).unwrap_or_else(unlike_others))
    }

    fn slot(&self, _: &str) -> Option<i64> {
        Some(0)
    }

    fn here(&self) -> i64 {
        self.0.here()
    }
}

/// `name: rest`
fn label(code: &str) -> Option<(&str, &str)> {
    if let Some(quoted) = code.strip_prefix('"') {
        return quoted.split_once("\":");
    }
    let (name, rest) = code.split_at(code.find([':', ' ', '\t'])?);
    Some((name, rest.trim_start().strip_prefix(':').filter(|_| !name.is_empty())?))
}

/// `0000000000001600 <name>:`
fn listed_label(code: &str) -> Option<(u64, &str)> {
    let (address, name) = code.strip_suffix(">:")?.split_once(" <")?;
    Some((u64::from_str_radix(address, 16).ok()?, name))
}

/// The address and the size in `// 000000001600: C0060002 00000000`.
fn listed_words(comment: &str) -> Option<(u64, u8)> {
    let (address, words) =
        comment.strip_prefix("// ")?.split_once(": ").filter(|it| it.0.len() == 12)?;
    let is_word = |it: &&str| it.len() == 8 && u32::from_str_radix(it, 16).is_ok();
    let count = words.split_whitespace().take(5).take_while(is_word).count() as u8;
    Some((u64::from_str_radix(address, 16).ok()?, 4 * count)).filter(|_| count > 0)
}
