//! Expands macros, repetitions and conditions, and hands on the statements that an assembler would
//! see. What needs other files, or the addresses of labels, is left to a real assembler.

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::lines::{Line, split_label, split_word, unquoted};
use super::macros::{Bindings, Macro, Parameter, bind, split_arguments};
use super::symbols::{Symbols, Value};
use crate::Problem;
use ldscope_base::limits::{MAX_EXPANDED_BYTES, MAX_MACRO_DEPTH};
use ldscope_base::words::{code, quoted};

pub const METADATA: &str = ".amdgpu_metadata";
const METADATA_END: &str = ".end_amdgpu_metadata";
const REPEATS: &[&str] = &[".rept", ".rep", ".irp", ".irpc"];

/// What a line, or a pass over an empty body, counts for beside its bytes.
const LINE_COST: usize = 16;

pub enum Statement<'a> {
    /// A label with its colon, an instruction or a directive.
    Code(&'a str),
    /// The YAML of a whole block.
    Metadata(&'a str),
}

pub enum Stop {
    Refused(Problem),
    /// The text names no target, and none that it could be for is chosen.
    NotFor(Problem),
    /// The reason is a sentence fragment.
    NeedsAssembler(String),
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Refused(problem)
    }
}

pub type Visit<'a> = dyn FnMut(u32, Statement, &mut Symbols) -> Result<(), Stop> + 'a;

pub struct Expander<'a> {
    pub symbols: Symbols,
    visit: &'a mut Visit<'a>,
    macros: FxHashMap<String, Rc<Macro>>,
    calls: u64,
    depth: u32,
    bytes_left: usize,
    is_altmacro: bool,
    has_ended: bool,
}

/// Where an open `.if` stands.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    NotYet,
    /// An earlier branch was taken, or the whole `.if` is skipped.
    Over,
}

type Lines<'l, 't> = &'l mut dyn Iterator<Item = Line<'t>>;

impl<'a> Expander<'a> {
    pub fn new(symbols: Symbols, visit: &'a mut Visit<'a>) -> Self {
        let (macros, calls, depth, is_altmacro, has_ended) = Default::default();
        let bytes_left = MAX_EXPANDED_BYTES;
        Self { symbols, visit, macros, calls, depth, bytes_left, is_altmacro, has_ended }
    }

    /// Returns whether it reached the last line, which `.exitm` and `.end` prevent.
    pub fn run(&mut self, lines: Lines) -> Result<bool, Stop> {
        let mut branches = Vec::new();
        while let Some((number, line)) = lines.next() {
            let mut code = line.trim();
            let is_active = branches.last().is_none_or(|&branch| branch == Branch::Taken);
            while let Some((label, rest)) = split_label(code) {
                if is_active {
                    self.symbols.insert(unquoted(&label[..label.len() - 1]), Value::Unknown);
                    (self.visit)(number, Statement::Code(label), &mut self.symbols)?;
                }
                code = rest;
            }
            let (word, rest) = split_word(code);
            match (word, branches.last_mut()) {
                (".endif", _) => _ = branches.pop(),
                (".else" | ".elseif", Some(branch)) => {
                    *branch = match *branch {
                        Branch::NotYet if word == ".else" => Branch::Taken,
                        Branch::NotYet => self.branch(number, "", rest)?,
                        _ => Branch::Over,
                    }
                }
                _ if word.starts_with(".if") && !rest.starts_with('=') => {
                    branches.push(match is_active {
                        true => self.branch(number, &word[3..], rest)?,
                        false => Branch::Over,
                    })
                }
                _ if !is_active || code.is_empty() => {}
                (".exitm", _) => return Ok(false),
                _ => self.statement(number, code, lines)?,
            }
            if self.has_ended {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn branch(&mut self, line: u32, test: &str, operands: &str) -> Result<Branch, Stop> {
        let are_same = || operands.split_once(',').is_some_and(|(a, b)| unquoted(a) == unquoted(b));
        let holds = match test {
            "def" => self.symbols.is_defined(unquoted(operands)),
            "ndef" | "notdef" => !self.symbols.is_defined(unquoted(operands)),
            "b" => operands.is_empty(),
            "nb" => !operands.is_empty(),
            "c" | "eqs" => are_same(),
            "nc" | "nes" => !are_same(),
            "eq" => self.number(line, operands)? == 0,
            "lt" => self.number(line, operands)? < 0,
            "le" => self.number(line, operands)? <= 0,
            "gt" => self.number(line, operands)? > 0,
            "ge" => self.number(line, operands)? >= 0,
            _ => self.number(line, operands)? != 0,
        };
        Ok(if holds { Branch::Taken } else { Branch::NotYet })
    }

    fn number(&mut self, line: u32, expression: &str) -> Result<i64, Stop> {
        self.symbols.evaluate(expression).ok_or_else(|| no_value(line, expression))
    }

    fn statement(&mut self, line: u32, text: &str, lines: Lines) -> Result<(), Stop> {
        let (word, rest) = split_word(text);
        let (name, after_name) = rest.split_once(',').unwrap_or((rest, ""));
        match word {
            _ if rest.starts_with('=') => self.define(line, text, word, &rest[1..])?,
            ".set" | ".equ" | ".equiv" => self.define(line, text, name, after_name)?,
            ".macro" => {
                let mut words = split_arguments(rest).into_iter();
                let name = words.next().unwrap_or_default();
                let parameters = words.map(|word| Parameter::parse(&word)).collect();
                let body = self.body(line, lines, &[".macro"], &[".endm", ".endmacro"])?;
                self.macros.insert(name, Rc::new(Macro { parameters, body }));
            }
            ".purgem" => _ = self.macros.remove(rest),
            ".altmacro" | ".noaltmacro" => self.is_altmacro = word == ".altmacro",
            _ if REPEATS.contains(&word) => self.repeat(line, word, rest, lines)?,
            METADATA => {
                let yaml = metadata(lines)?;
                (self.visit)(line, Statement::Metadata(&yaml), &mut self.symbols)?;
            }
            ".end" => self.has_ended = true,
            ".include" => {
                return Err(Stop::NeedsAssembler(format!("line {line} includes {}", code(rest))));
            }
            ".error" | ".err" => {
                return Err(Stop::NeedsAssembler(format!(
                    "line {line} stops with {}",
                    quoted(text)
                )));
            }
            _ => match self.macros.get(word).cloned() {
                Some(called) => self.call(line, &called, rest)?,
                None => (self.visit)(line, Statement::Code(text), &mut self.symbols)?,
            },
        }
        Ok(())
    }

    fn define(&mut self, line: u32, text: &str, name: &str, value: &str) -> Result<(), Stop> {
        self.symbols.insert(unquoted(name), self.symbols.capture(value));
        (self.visit)(line, Statement::Code(text), &mut self.symbols)
    }

    /// The lines up to the directive that closes the one at `start`.
    fn body(
        &mut self,
        start: u32,
        lines: Lines,
        openers: &[&str],
        closers: &[&str],
    ) -> Result<Vec<Line<'static>>, Stop> {
        let (mut body, mut depth) = (Vec::new(), 0u32);
        for (number, line) in lines {
            let (word, _) = split_word(line.trim());
            if closers.contains(&word) {
                let Some(outer) = depth.checked_sub(1) else { return Ok(body) };
                depth = outer;
            }
            depth += u32::from(openers.contains(&word));
            self.spend(line.len())?;
            body.push((number, Cow::Owned(line.into_owned())));
        }
        let (opener, closer) = (openers[0], closers[0]);
        Err(Problem::broken(format!("the `{opener}` on line {start} has no `{closer}`")).into())
    }

    fn call(&mut self, line: u32, called: &Macro, arguments: &str) -> Result<(), Stop> {
        let mut values = bind(&called.parameters, arguments).ok_or_else(|| {
            Stop::NeedsAssembler(format!("the arguments on line {line} do not match their macro"))
        })?;
        if self.is_altmacro {
            for value in &mut values {
                if let Some(expression) = value.strip_prefix('%') {
                    *value = self.number(line, expression)?.to_string();
                } else if value.starts_with('<') {
                    return Err(no_value(line, value));
                }
            }
        }
        self.calls += 1;
        self.expand(called, &values, None).map(drop)
    }

    fn repeat(&mut self, line: u32, word: &str, rest: &str, lines: Lines) -> Result<(), Stop> {
        let body = self.body(line, lines, REPEATS, &[".endr"])?;
        let (name, list) = rest.split_once(',').unwrap_or((rest, ""));
        let values: Option<Vec<_>> = match word {
            ".irp" => Some(split_arguments(list.trim())),
            ".irpc" => Some(unquoted(list).chars().map(String::from).collect()),
            _ => None,
        };
        let count = match &values {
            Some(values) => values.len(),
            None => self.number(line, rest)?.max(0).try_into().unwrap_or(usize::MAX),
        };
        let parameters = values.iter().map(|_| Parameter::parse(name.trim())).collect();
        let repeated = Macro { parameters, body };
        self.spend(count.saturating_mul(LINE_COST))?;
        for index in 0..count {
            let value = values.as_ref().map_or(&[][..], |values| &values[index..=index]);
            if !self.expand(&repeated, value, Some(index as u64))? {
                break;
            }
        }
        Ok(())
    }

    fn expand(
        &mut self,
        it: &Macro,
        values: &[String],
        repeats: Option<u64>,
    ) -> Result<bool, Stop> {
        if self.depth == MAX_MACRO_DEPTH {
            let message = format!("its macros nest deeper than the limit of {MAX_MACRO_DEPTH}");
            return Err(Problem::limit(message).into());
        }
        let (parameters, takes_bare_names) = (&it.parameters, self.is_altmacro);
        let calls = self.calls.saturating_sub(1);
        let bindings = Bindings { parameters, values, calls, repeats, takes_bare_names };
        let mut lines = Vec::with_capacity(it.body.len());
        for (number, line) in &it.body {
            let expanded = bindings.substitute(line, self.bytes_left);
            self.spend(expanded.len().max(line.len()))?;
            lines.push((*number, Cow::Owned(expanded)));
        }
        self.depth += 1;
        let is_whole = self.run(&mut lines.into_iter())?;
        self.depth -= 1;
        Ok(is_whole)
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Problem> {
        let left = self.bytes_left.checked_sub(bytes.saturating_add(LINE_COST));
        self.bytes_left = left.ok_or_else(|| {
            let most = MAX_EXPANDED_BYTES >> 20;
            Problem::limit(format!("its macros expand to more than the limit of {most} MiB"))
        })?;
        Ok(())
    }
}

fn metadata(lines: Lines) -> Result<String, Problem> {
    let mut yaml = String::new();
    for (_, line) in lines {
        if line.trim_start().starts_with(METADATA_END) {
            return Ok(yaml);
        }
        yaml.extend([line.trim_end(), "\n"]);
    }
    Err(Problem::broken(format!("the assembly is cut short: it has no `{METADATA_END}`")))
}

pub fn no_value(line: u32, expression: &str) -> Stop {
    Stop::NeedsAssembler(format!("the value of {} on line {line} is not known", quoted(expression)))
}
