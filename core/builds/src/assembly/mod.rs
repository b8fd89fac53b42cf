//! The kernels in assembly text, as compilers and as people write it.

mod declarations;
mod expand;
mod lines;
mod macros;
mod symbols;
mod version_2;

use self::declarations::{DESCRIPTOR, Declarations, TARGET};
pub use self::expand::Stop;
use self::expand::{Expander, METADATA, Statement};
use self::lines::{split_word, uncommented, unquoted};
use self::symbols::Symbols;
use super::code::Modules;
use super::module::{Module, gpu_of};
use super::{CompiledKernel, Problem};

/// One of these starts a line of any assembly that declares a kernel for an AMD GPU.
const DIRECTIVES: [&str; 4] = [TARGET, METADATA, DESCRIPTOR, version_2::BLOCK];

const PREPROCESSOR: [&str; 5] = ["#include ", "#define ", "#if ", "#ifdef ", "#ifndef "];

pub fn is_assembly(text: &str) -> bool {
    let is_declared_elsewhere = || line_with(text, ".include") && line_with(text, "s_endpgm");
    !is_listing(text)
        && (DIRECTIVES.iter().any(|directive| line_with(text, directive))
            || is_declared_elsewhere())
}

/// Whether `llvm-objdump` wrote it.
pub fn is_listing(text: &str) -> bool {
    text.trim_start().lines().next().is_some_and(|it| it.ends_with("file format elf64-amdgpu"))
}

/// Whether a text that is named as assembly could be any for an AMD GPU.
pub fn may_be_assembly(text: &str) -> bool {
    line_with(text, ".include") || line_with(text, "s_endpgm")
}

pub fn needs_preprocessor(text: &str) -> bool {
    PREPROCESSOR.iter().any(|directive| line_with(text, directive))
}

/// Whether a line starts with `word`.
fn line_with(text: &str, word: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), word).any(|at| {
        let before = text[..at].trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    })
}

/// The target of the first `.amdgcn_target`, found without expanding anything.
pub fn written_target(text: &str) -> Option<String> {
    uncommented(text).find_map(|(_, line)| match split_word(line.trim()) {
        (TARGET, id) => super::module::target_in(unquoted(id)).map(str::to_owned),
        _ => None,
    })
}

/// Takes the statements of a text, with no comment, macro or condition left among them.
pub trait Code {
    /// A label with its colon, an instruction, or a directive outside descriptors and metadata.
    fn statement(&mut self, line: u32, code: &str) -> Result<(), Problem>;

    /// A text may hold several modules, one after another.
    fn end_module(&mut self, module: Module) -> Result<(), Problem>;
}

/// Reads a text as an assembler would that is told to build for `target`, unless the text names its
/// own. Returns whether it does.
pub fn describe(text: &str, target: Option<&str>, code: &mut dyn Code) -> Result<bool, Stop> {
    if needs_preprocessor(text) {
        return Err(Stop::NeedsAssembler("it uses the C preprocessor".into()));
    }
    let counts_registers = text.contains(".amdgcn.next_free_");
    let (mut declared, mut names_target) = (Declarations::default(), false);
    let mut end_module = |declared: Declarations, symbols: &mut Symbols, code: &mut dyn Code| {
        names_target |= declared.names_target();
        let module = declared.finish(target, symbols)?;
        Ok::<_, Stop>(module.map_or(Ok(()), |module| code.end_module(module))?)
    };
    let mut visit = |line, statement: Statement, symbols: &mut Symbols| {
        let text = match statement {
            Statement::Metadata(yaml) => return Ok(declared.add_metadata(yaml)?),
            Statement::Code(text) => text,
        };
        let (word, rest) = split_word(text);
        if word == TARGET && declared.is_ended_by(rest) {
            end_module(std::mem::take(&mut declared), symbols, code)?;
        }
        if declared.take(line, word, rest, symbols)? {
            return Ok(());
        }
        if counts_registers && !word.starts_with('.') && !rest.starts_with('=') {
            symbols.count_registers(rest);
        }
        Ok(code.statement(line, text)?)
    };
    let mut expander = Expander::new(Symbols::new(target.map(gpu_of)), &mut visit);
    expander.run(&mut uncommented(text))?;
    let mut symbols = expander.symbols;
    end_module(declared, &mut symbols, code)?;
    Ok(names_target)
}

/// A text that names no target is read for each of `targets` that could run it.
pub fn kernels(text: &str, targets: &[String]) -> Result<Vec<CompiledKernel>, Stop> {
    let (mut kernels, mut first_stop) = (Vec::new(), None);
    let targets = targets.iter().map(|target| Some(target.as_str()));
    for target in targets.clone().chain(targets.clone().next().is_none().then_some(None)) {
        let mut modules = Modules::new(text, |code| {
            let mut found =
                code.map_or_else(|(module, _)| module.compiled(|_| None), |it| it.compiled(true))?;
            kernels.append(&mut found);
            Ok(())
        });
        match describe(text, target, &mut modules) {
            Ok(true) => break,
            Ok(false) => {}
            Err(stop @ Stop::NotFor(_)) => _ = first_stop.get_or_insert(stop),
            Err(stop) => return Err(stop),
        }
    }
    first_stop.filter(|_| kernels.is_empty()).map_or(Ok(kernels), Err)
}
