//! The engine with the readers and the executor of machine code. The page loads it when it meets
//! compiled files, pasted assembly or a log, or inline assembly.

mod reading;
mod runs;
mod source;

use ldscope::{Code, Diagnostic};
use ldscope_builds::{Build, Content, File, Found, InMemory, Reader, assembly};
use ldscope_engine::Machine;
use ldscope_exec::ir::{ASSEMBLE, Assemble};
use ldscope_protocol::answer::Form;
use ldscope_protocol::query::USUAL_GPU;

pub use self::runs::run_build;

/// For a text that names no GPU, where the user has not either: one with AGPRs, and one without.
const LIKELY_GPUS: [&str; 2] = [USUAL_GPU, "gfx1100"];

pub struct Readers;

impl Machine for Readers {
    fn read(&self, text: &str, gpu: Option<&str>) -> Result<(Build, Form), Diagnostic> {
        let is_assembly = assembly::is_assembly(text) || assembly::may_be_assembly(text);
        let name = if is_assembly { "input.s" } else { "input.log" };
        let form = |names_gpu| match is_assembly {
            true => Form::Assembly { names_gpu },
            false => Form::Log { names_gpu },
        };
        if let Ok(build) = read_text(name, text, None) {
            return Ok((build, form(true)));
        }
        let read = read_text(name, text, gpu.or(Some(LIKELY_GPUS[0])));
        let other = || read_text(name, text, Some(LIKELY_GPUS[1])).ok().filter(|_| gpu.is_none());
        Ok((read.or_else(|error| other().ok_or(error))?, form(false)))
    }

    fn assembler(&self) -> Assemble {
        ASSEMBLE
    }
}

fn read_text(name: &str, text: &str, gpu: Option<&str>) -> Result<Build, Diagnostic> {
    let reader = Reader::new(&Vec::from_iter(gpu.map(str::to_owned)));
    let why = match reader.read(name, &text.as_bytes(), Found::ByName, &InMemory).pop() {
        Some(File { problem: Some(problem), .. }) => problem.message,
        Some(File { content: Content::Kernels(kernels), name, .. }) => {
            return Ok(Build { files: vec![name], kernels, ..Build::default() });
        }
        _ => "it holds no kernel for an AMD GPU".to_owned(),
    };
    Err(Diagnostic::error(Code::UnreadableFile, format!("cannot read this text: {why}")))
}
