//! The errors and warnings that atomics raise.

use rustc_hash::FxHashSet;

use super::front_end::FrontEnd;
use super::reason::flaw;
use crate::report::model::{Atomic, AtomicFix, AtomicOutcome, AtomicVerdict, Code, Diagnostic};
use crate::report::places::position;
use ldscope_base::words::{code, code_list, gpu_list};
use ldscope_gpu::rules::Rules;
use ldscope_ir::scope::Scope;
use ldscope_ir::source::Source;
use ldscope_llc::passes::atomic::Unexpandable;
use ldscope_llc::passes::atomic::scope;

/// For an atomic that no GPU can take.
pub fn refused(source: &Source, refusal: Unexpandable) -> Diagnostic {
    Diagnostic::error(Code::AtomicUnsupported, flaw(refusal.flaw))
        .at(position(source, refusal.span))
}

pub fn unknown_scope(atomic: &Atomic, rules: &Rules) -> Diagnostic {
    let message = format!(
        "LLVM {} has no sync scope {} for AMDGPU, so `llc` stops with an error.",
        rules.llvm,
        code(&atomic.scope)
    );
    let help = match scope::meant_by(&atomic.scope, &rules.atomics).map(Scope::name) {
        Some(name) if name.is_empty() => "Leave the `syncscope` out: the system's scope is the default, and has no name.".into(),
        Some(name) => format!("Write `syncscope(\"{name}\")`."),
        None => "Use `agent` for the whole GPU, `workgroup`, `wavefront` or `singlethread`, or no `syncscope` for the system.".to_owned(),
    };
    pointing_at(atomic, Diagnostic::error(Code::UnknownSyncScope, message).help(help))
}

pub fn raised_by(atomic: &Atomic, front_end: FrontEnd) -> impl Iterator<Item = Diagnostic> {
    atomic.verdicts.iter().filter_map(move |verdict| {
        let diagnostic = match verdict.outcome {
            AtomicOutcome::Unsupported => {
                Diagnostic::error(Code::AtomicUnsupported, &verdict.reason)
            }
            _ if atomic.is_runtime => return None,
            _ => lost_since_llvm_19(verdict).or_else(|| lost(verdict, front_end))?,
        };
        Some(Diagnostic { gpus: verdict.gpus.clone(), ..pointing_at(atomic, diagnostic) })
    })
}

/// One source line can become hundreds of atomics.
pub fn without_repeats(all: impl Iterator<Item = Diagnostic>) -> impl Iterator<Item = Diagnostic> {
    let mut seen = FxHashSet::default();
    all.filter(move |found| {
        let place = found
            .source
            .as_ref()
            .map(|it| (it.file.clone(), it.line))
            .ok_or((found.line, found.column));
        seen.insert((place, found.message.clone(), found.gpus.clone()))
    })
}

fn pointing_at(atomic: &Atomic, diagnostic: Diagnostic) -> Diagnostic {
    Diagnostic { source: atomic.source.clone(), ..diagnostic.at((atomic.line, atomic.column)) }
}

fn lost_since_llvm_19(verdict: &AtomicVerdict) -> Option<Diagnostic> {
    let choice = verdict.llvm19.as_ref().filter(|choice| choice.lost)?;
    let message = format!(
        "On {}, LLVM 19 chose {} here, but LLVM 22 takes no promise about memory from `\"amdgpu-unsafe-fp-atomics\"` and makes a compare-and-swap loop.",
        gpu_list(&verdict.gpus),
        code_list(&choice.instructions)
    );
    let fix = verdict.fix.as_ref().or(verdict.lost.as_ref().and_then(|lost| lost.fix.as_ref()));
    Some(with_fix(
        Diagnostic::warning(Code::AtomicLostSinceLlvm19, message),
        fix,
        "bring the instruction back",
    ))
}

fn lost(verdict: &AtomicVerdict, front_end: FrontEnd) -> Option<Diagnostic> {
    let lost = verdict.lost.as_ref()?;
    let message = format!(
        "On {}, this is {} up to LLVM {}, and a compare-and-swap loop from LLVM {} on.",
        gpu_list(&verdict.gpus),
        code_list(&lost.instructions),
        lost.last,
        lost.loop_from
    );
    let is_ahead = verdict.outcome != AtomicOutcome::CasLoop;
    let purpose = if is_ahead { "keep the instruction" } else { "bring the instruction back" };
    let warning = with_fix(
        Diagnostic::warning(Code::AtomicLostInNewerLlvm, message),
        lost.fix.as_ref(),
        purpose,
    );
    Some(match front_end {
        FrontEnd::Hip | FrontEnd::OpenCl if is_ahead => warning.help(
            "That is for this same IR. From release 21 on, clang promises no fine-grained and no remote memory by default, except in HIP's float and `_system` wrappers.",
        ),
        FrontEnd::Triton => warning.help("Triton follows LLVM 21 up to version 3.5, and LLVM 22 from 3.6."),
        _ => warning,
    })
}

fn with_fix(warning: Diagnostic, fix: Option<&AtomicFix>, purpose: &str) -> Diagnostic {
    match fix {
        Some(fix) => warning.help(format!("{} to {purpose}.", fix.title)),
        None => warning,
    }
}
