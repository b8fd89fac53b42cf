//! The errors and warnings that atomics raise.

use super::reason::flaw;
use crate::passes::atomic::Unexpandable;
use crate::report::model::{Atomic, AtomicOutcome, AtomicVerdict};
use crate::report::model::{Code, Diagnostic};
use crate::report::places::position;
use crate::source::Source;
use crate::words::gpu_list;
use crate::words::{code, list};

pub fn raised_by(atomic: &Atomic) -> impl Iterator<Item = Diagnostic> {
    atomic.verdicts.iter().filter_map(|verdict| {
        let diagnostic = match verdict.outcome {
            AtomicOutcome::Unsupported => {
                Diagnostic::error(Code::AtomicUnsupported, &verdict.reason)
            }
            _ => lost_instruction(verdict)?,
        };
        Some(Diagnostic {
            source: atomic.source.clone(),
            gpus: verdict.gpus.clone(),
            ..diagnostic.at((atomic.line, atomic.column))
        })
    })
}

/// For an atomic that no GPU can take.
pub fn refused(source: &Source, refusal: Unexpandable) -> Diagnostic {
    Diagnostic::error(Code::AtomicUnsupported, flaw(refusal.flaw))
        .at(position(source, refusal.span))
}

fn lost_instruction(verdict: &AtomicVerdict) -> Option<Diagnostic> {
    let choice = verdict.llvm19.as_ref().filter(|choice| choice.lost)?;
    let instructions: Vec<_> = choice.instructions.iter().map(|name| code(name)).collect();
    let message = format!(
        "On {}, LLVM 19 chose {} here, but LLVM 22 takes no promise about memory from `\"amdgpu-unsafe-fp-atomics\"` and makes a compare-and-swap loop.",
        gpu_list(&Vec::from_iter(verdict.gpus.iter().map(String::as_str))),
        list(&instructions)
    );
    let warning = Diagnostic::warning(Code::AtomicLostSinceLlvm19, message);
    Some(match &verdict.fix {
        Some(fix) => warning.help(format!("{} to bring the instruction back.", fix.title)),
        None => warning,
    })
}
