//! Assembles the statements of a text, one module at a time.

use std::cell::OnceCell;

use ldscope_base::words::quoted;
use ldscope_isa::{Assembler, InstructionSet, Program};

use super::sources::Directives;
use super::{Code, Sources, instruction_set};
use crate::Problem;
use crate::assembly::{self, Stop};
use crate::module::Module;

/// Keeps a module's statements until its end, since only that settles its target.
pub struct Modules<'a, F> {
    /// Of the input, with their comments. They are found when a module first needs them.
    lines: OnceCell<Vec<&'a str>>,
    text: &'a str,
    statements: String,
    /// Each one's line, and its end in `statements`.
    ends: Vec<(u32, usize)>,
    /// It gets a module alone if its instructions cannot be read.
    visit: F,
}

impl<'a, F: FnMut(Result<Code, (Module, Problem)>) -> Result<(), Problem>> Modules<'a, F> {
    pub fn new(text: &'a str, visit: F) -> Self {
        Self { lines: OnceCell::new(), text, statements: String::new(), ends: Vec::new(), visit }
    }
}

impl<F: FnMut(Result<Code, (Module, Problem)>) -> Result<(), Problem>> assembly::Code
    for Modules<'_, F>
{
    fn statement(&mut self, line: u32, code: &str) -> Result<(), Problem> {
        self.statements.push_str(code);
        self.ends.push((line, self.statements.len()));
        Ok(())
    }

    fn end_module(&mut self, module: Module) -> Result<(), Problem> {
        let (text, mut start) = (std::mem::take(&mut self.statements), 0);
        let statements = self
            .ends
            .drain(..)
            .map(|(line, end)| (line, &text[std::mem::replace(&mut start, end)..end]));
        let assembled =
            instruction_set(&module.target).and_then(|set| Ok((set, assemble(set, statements)?)));
        (self.visit)(match assembled {
            Ok((set, (program, mut directives))) => {
                directives.read_calls(|| self.lines.get_or_init(|| self.text.lines().collect()));
                Ok(Code::new(module, set, program, Sources::Directives(directives)))
            }
            Err(problem) => Err((module, problem)),
        })
    }
}

fn assemble<'a>(
    set: InstructionSet,
    lines: impl Iterator<Item = (u32, &'a str)>,
) -> Result<(Program, Directives), Problem> {
    let (mut assembler, mut directives) = (Assembler::new(set), Directives::default());
    for (line, code) in lines {
        match code.trim_start().split_once([' ', '\t']) {
            Some((".file", operands)) => directives.file(operands),
            Some((".loc", operands)) => directives.location(assembler.here(), line, operands),
            _ => assembler.line(line, code).map_err(|error| {
                Problem::broken(format!("on line {line}, {}", quoted(&error.to_string())))
            })?,
        }
    }
    let program = assembler.finish().map_err(|error| Problem::limit(error.to_string()))?;
    Ok((program, directives))
}

pub fn read(text: &str, target: Option<&str>, visit: &mut dyn FnMut(Code)) -> Result<(), Problem> {
    if !assembly::is_assembly(text) {
        return bare(text, target).map(visit);
    }
    let mut modules =
        Modules::new(text, |code| code.map(&mut *visit).map_err(|(_, problem)| problem));
    assembly::describe(text, target, &mut modules).map(drop).map_err(|stop| match stop {
        Stop::Refused(problem) | Stop::NotFor(problem) => problem,
        Stop::NeedsAssembler(why) => Problem::broken(format!("{why}; assemble it first")),
    })
}

/// A listing, or instructions with no directives.
fn bare(text: &str, target: Option<&str>) -> Result<Code, Problem> {
    let starts_code = |line: &str| {
        let mnemonic = line.split_whitespace().next().unwrap_or_default();
        ldscope_isa::Opcode::spelled(mnemonic).is_some()
    };
    if !text.lines().any(starts_code) {
        return Err(Problem::foreign("it is not assembly or compiled code for an AMD GPU"));
    }
    let target =
        target.ok_or_else(|| Problem::broken("it names no processor; choose its GPU (`--gpu`)"))?;
    let is_heading = |line: &str| {
        line.contains("\tfile format ")
            || line.starts_with("Disassembly of ")
            || line.trim() == "..."
    };
    let set = instruction_set(target)?;
    let (program, lines) = assemble(set, (1..).zip(text.lines()).filter(|it| !is_heading(it.1)))?;
    let module = Module { target: target.to_owned(), producer: String::new(), kernels: Vec::new() };
    Ok(Code::new(module, set, program, Sources::Directives(lines)))
}
