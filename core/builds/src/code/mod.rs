//! The machine code of a code object or of assembly text.

mod atomics;
mod counts;
mod elf;
mod races;
mod retry;
mod sources;
mod taint;
mod text;

use ldscope_base::limits::{MAX_DECODED_BYTES, MAX_IR_BYTES};
use ldscope_base::words::code;
use ldscope_isa::{InstructionSet, Program};
use rustc_hash::{FxHashMap, FxHashSet};

pub use self::counts::Tally;
pub use self::races::Polls;
pub use self::sources::{Locator, Sources};
pub(crate) use self::text::Modules;
pub use crate::Location;
use crate::bytes::{Bytes, Window, read_whole, within_limit};
use crate::containers::Part;
use crate::form::{Form, Found, HEAD_BYTES, decode};
use crate::memory::Inflation;
use crate::module::{Kernel, Module};
use crate::{
    CompiledKernel, Problem, ProblemKind, code_object, containers, kpack, processor, wheel,
};

/// One code object, or one module of assembly.
pub struct Code {
    /// A listing, or text with no directives, declares no kernels.
    pub module: Module,
    pub program: Program,
    pub sources: Sources,
    /// By their symbols.
    entries: FxHashMap<String, u64>,
    /// Each holds from its address on. There is at least one.
    sets: Vec<(u64, InstructionSet)>,
}

impl Code {
    /// `set` is that of the code before the first kernel.
    fn new(module: Module, set: InstructionSet, mut program: Program, sources: Sources) -> Self {
        let addresses: FxHashMap<_, _> =
            program.symbols.iter().rev().map(|it| (&*it.name, it.address)).collect();
        let entry = |kernel: &Kernel| match addresses.get(&*format!("{}.kd", kernel.symbol)) {
            // The descriptor says how far it is from the code, and the hardware goes by that.
            Some(&at) => Some(at.wrapping_add(u64::from_le_bytes(
                *program.data_from(at).get(16..)?.first_chunk()?,
            ))),
            None => addresses.get(&*kernel.symbol).copied(),
        };
        let (mut entries, mut sets) = (FxHashMap::default(), Vec::new());
        for (kernel, entry) in module.kernels.iter().filter_map(|it| Some((it, entry(it)?))) {
            entries.insert(kernel.symbol.clone(), entry);
            sets.extend(
                kernel.descriptor.as_ref().map(|it| (entry, set.with_wave_size(it.wave_size))),
            );
        }
        // People leave out `.type`.
        for symbol in &mut program.symbols {
            symbol.is_function |= entries.contains_key(&symbol.name);
        }
        sets.sort_by_key(|it| it.0);
        sets.insert(0, (0, sets.first().map_or(set, |it| it.1)));
        Self { module, program, sources, entries, sets }
    }

    /// The address of a kernel's first instruction.
    pub fn entry(&self, kernel: &Kernel) -> Option<u64> {
        self.entries.get(&kernel.symbol).copied()
    }

    /// At the wave size of the kernel at or before an address.
    pub fn set_at(&self, address: u64) -> InstructionSet {
        self.sets[self.sets.partition_point(|it| it.0 <= address) - 1].1
    }

    /// The kernels' figures, with their counts.
    pub fn compiled(&self, lists_atomics: bool) -> Result<Vec<CompiledKernel>, Problem> {
        let mut survey = counts::Survey::new(self);
        let mut kernels = self.module.compiled(|kernel| survey.tally(kernel))?;
        if lists_atomics {
            atomics::list(self, &mut survey, &mut kernels);
        }
        Ok(kernels)
    }

    pub fn compiled_one(&self, kernel: &Kernel) -> Result<CompiledKernel, Problem> {
        let (target, producer) = (self.module.target.clone(), self.module.producer.clone());
        let alone = Module { target, producer, kernels: vec![kernel.clone()] };
        Ok(alone.compiled(|kernel| counts::Survey::new(self).tally(kernel))?.remove(0))
    }

    /// The addresses of the instructions of the function at `entry`, then of those that it names.
    pub fn instructions(&self, entry: u64) -> Vec<u64> {
        let mut all = Vec::new();
        counts::Survey::new(self).visit(entry, |address, _| all.push(address));
        all
    }

    /// The addresses of those instructions, in the function at `entry` and in those that it names.
    pub fn lds_accesses_and_barriers(&self, entry: u64) -> [Vec<u64>; 2] {
        counts::Survey::new(self).lds_accesses_and_barriers(entry)
    }

    /// The addresses of the compare-and-swaps that are retried, in all that the kernels reach.
    pub fn cas_loops(&self) -> FxHashSet<u64> {
        let entries = Vec::from_iter(self.entries.values().copied());
        let mut survey = counts::Survey::new(self);
        survey.atomics(&entries).filter(|it| it.is_retried).map(|it| it.address).collect()
    }
}

fn instruction_set(target: &str) -> Result<InstructionSet, Problem> {
    InstructionSet::of(processor(target), 32).ok_or_else(|| {
        let gpu = code(processor(target));
        Problem::foreign(format!(
            "it is for {gpu}, and instructions are read for gfx900 to gfx1250"
        ))
    })
}

/// A code object's kernels. They have no counts if their instructions cannot be read.
pub(crate) fn counted(window: Window, lists_atomics: bool) -> Result<Vec<CompiledKernel>, Problem> {
    let Ok(size) = within_limit(window.size(), MAX_DECODED_BYTES) else {
        return code_object::describe(window)?.compiled(|_| None);
    };
    let bytes = window.head(size)?;
    let module = code_object::describe(Window::new(&bytes))?;
    let load = |set| {
        let object = elf::Object::parse(&bytes)?;
        let sources = lists_atomics.then(|| object.sources().ok()).flatten();
        Ok((set, object.program()?, sources.unwrap_or(Sources::None)))
    };
    match instruction_set(&module.target).and_then(load) {
        Ok((set, program, sources)) => {
            drop(bytes);
            Code::new(module, set, program, sources).compiled(lists_atomics)
        }
        Err(_) => module.compiled(|_| None),
    }
}

fn of_object(window: Window) -> Result<Code, Problem> {
    let module = code_object::describe(window)?;
    let set = instruction_set(&module.target)?;
    let bytes = window.head(within_limit(window.size(), MAX_DECODED_BYTES)?)?;
    let object = elf::Object::parse(&bytes)?;
    Ok(Code::new(module, set, object.program()?, object.sources()?))
}

/// Whether a file is compiled code or assembly, as far as that shows without reading it through.
pub fn is_machine_code(bytes: &dyn Bytes) -> bool {
    let window = Window::new(bytes);
    let is_assembly =
        |all: Vec<u8>| crate::assembly::is_assembly(&encoding_rs::UTF_8.decode(&all).0);
    let form = window.head(HEAD_BYTES).map(|head| Form::of("", &head, Found::ByName));
    matches!(form, Ok(Form::Container | Form::Kpack | Form::Wheel))
        || window.size() <= MAX_IR_BYTES as u64 && window.head(MAX_IR_BYTES).is_ok_and(is_assembly)
}

/// Hands over each code object or module of a file, one at a time. `target` stands in where text
/// names none, as a listing does not.
pub fn read(
    bytes: &dyn Bytes,
    target: Option<&str>,
    visit: &mut dyn FnMut(Code),
) -> Result<(), Problem> {
    let window = Window::new(bytes);
    let inflation = &Inflation::for_file(window.size());
    match Form::of("", &window.head(HEAD_BYTES)?, Found::ByName) {
        Form::Container => read_parts(&containers::parts(window, inflation)?, visit),
        Form::Kpack => {
            let parts = kpack::binaries(window, inflation)?.into_values().flatten();
            read_parts(&Vec::from_iter(parts), visit)
        }
        Form::Wheel => wheel::members(window)?.iter().try_for_each(|member| {
            if !containers::is_container(&member.head()?) {
                return Ok(());
            }
            inflation.take(member.size)?;
            let bytes = read_whole(&mut member.inflate()?, member.size)?;
            let parts = containers::parts(Window::new(&bytes), inflation);
            match parts.and_then(|parts| read_parts(&parts, visit)) {
                Err(problem) if problem.kind == ProblemKind::Foreign => Ok(()),
                outcome => outcome,
            }
        }),
        _ => {
            let bytes = window.head(within_limit(window.size(), MAX_IR_BYTES)?)?;
            text::read(&decode(&bytes), target, visit)
        }
    }
}

/// As [`read`], for the member of a wheel or a `.kpack` archive that has this path in it.
pub fn read_member(
    bytes: &dyn Bytes,
    path: &str,
    target: Option<&str>,
    visit: &mut dyn FnMut(Code),
) -> Result<(), Problem> {
    let window = Window::new(bytes);
    let inflation = &Inflation::for_file(window.size());
    match Form::of("", &window.head(HEAD_BYTES)?, Found::ByName) {
        Form::Kpack => {
            let mut binaries = kpack::binaries(window, inflation)?.into_iter();
            binaries.find(|it| it.0 == path).map_or(Ok(()), |it| read_parts(&it.1, visit))
        }
        Form::Wheel => wheel::members(window)?.iter().try_for_each(|member| {
            let rest = path.strip_prefix(&member.path);
            let Some(rest) = rest.filter(|it| it.is_empty() || it.starts_with('/')) else {
                return Ok(());
            };
            inflation.take(member.size)?;
            let bytes = read_whole(&mut member.inflate()?, member.size)?;
            match rest.strip_prefix('/') {
                Some(inner) => read_member(&bytes, inner, target, visit),
                None => read(&bytes, target, visit),
            }
        }),
        _ => Ok(()),
    }
}

fn read_parts(parts: &[Part], visit: &mut dyn FnMut(Code)) -> Result<(), Problem> {
    let (mut has_visited, mut passed_over) = (false, None);
    let mut read_object = |object: Result<Window, Problem>| {
        match object.and_then(of_object) {
            Ok(code) => (has_visited, ()) = (true, visit(code)),
            Err(problem) if problem.kind == ProblemKind::Foreign => passed_over = Some(problem),
            Err(problem) => return Err(problem),
        }
        Ok(())
    };
    parts.iter().try_for_each(|part| part.for_each_object(&mut read_object))?;
    passed_over.filter(|_| !has_visited).map_or(Ok(()), Err)
}
