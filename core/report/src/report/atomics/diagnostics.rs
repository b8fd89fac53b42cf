//! The errors and warnings that atomics raise.

use crate::present::atomics::fixes::title;
use crate::present::atomics::reason::{flaw, reason};
use crate::report::model::Atomic;
use crate::report::model::AtomicOutcome;
use crate::report::model::AtomicSpelling;
use crate::report::model::Code;
use crate::report::model::Diagnostic;
use crate::report::model::FrontEnd;
use crate::report::model::Lost;
use crate::report::model::OnGpus;
use crate::report::model::Reason;
use crate::report::model::Verdict;
use crate::report::places::position;
use ldscope_base::words::code;
use ldscope_base::words::code_list;
use ldscope_base::words::gpu_list;
use ldscope_gpu::Llvm;
use ldscope_gpu::rules::Rules;
use ldscope_ir::scope::Scope;
use ldscope_ir::source::Source;
use ldscope_llc::passes::atomic::Unexpandable;
use ldscope_llc::passes::atomic::scope::meant_by;
use ldscope_llc::passes::atomic::select::Failure;
use rustc_hash::FxHashSet;

/// For an atomic that no GPU can take.
pub fn refused(source: &Source, refusal: Unexpandable) -> Diagnostic {
    Diagnostic::error(Code::AtomicUnsupported, flaw(refusal.flaw))
        .at(position(source, refusal.span))
}

fn unknown_scope(scope: &str, rules: &Rules) -> Diagnostic {
    let message = format!(
        "LLVM {} has no sync scope {} for AMDGPU, so `llc` stops with an error.",
        rules.llvm,
        code(scope)
    );
    let help = match meant_by(scope, &rules.atomics).map(Scope::name) {
        Some(name) if name.is_empty() => "Leave the `syncscope` out: the system's scope is the default, and has no name.".into(),
        Some(name) => format!("Write `syncscope(\"{name}\")`."),
        None => "Use `agent` for the whole GPU, `workgroup`, `wavefront` or `singlethread`, or no `syncscope` for the system.".to_owned(),
    };
    Diagnostic::error(Code::UnknownSyncScope, message).help(help)
}

/// One source line can become hundreds of atomics, and gets each diagnostic once.
pub fn diagnostics(atomics: &[Atomic]) -> Vec<Diagnostic> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    for atomic in atomics {
        let place = atomic.at.source.as_ref().ok_or((atomic.at.line, atomic.column));
        let at = |it: Diagnostic| Diagnostic {
            source: atomic.at.source.clone(),
            ..it.at((atomic.at.line, atomic.column))
        };
        let Some(written) = &atomic.written else { continue };
        let fails_for_scope = |(it, _): &OnGpus<Verdict>| {
            matches!(it.reason, Reason::Fails { failure: Failure::UnknownScope, .. })
        };
        if let AtomicSpelling::Instruction { scope, .. } = &atomic.spelling
            && atomic.fate.verdicts.iter().any(fails_for_scope)
        {
            let is_new = seen.insert((place, Topic::Scope(scope)));
            found.extend(is_new.then(|| at(unknown_scope(scope, written.rules()))));
            continue;
        }
        for (verdict, gpus) in &atomic.fate.verdicts {
            let diagnostic = match (verdict.outcome, &verdict.lost) {
                (AtomicOutcome::Unsupported, _) => {
                    seen.insert((place, Topic::Unsupported(&verdict.reason, gpus))).then(|| {
                        Diagnostic::error(Code::AtomicUnsupported, reason(&verdict.reason, gpus))
                    })
                }
                (outcome, Some(it)) if !atomic.fate.is_runtime => seen
                    .insert((place, Topic::Lost(&it.instructions, it.last, gpus)))
                    .then(|| lost(it, outcome, gpus, written.front_end)),
                _ => None,
            };
            found.extend(diagnostic.map(|it| at(it).on_gpus(gpus)));
        }
    }
    found
}

#[derive(PartialEq, Eq, Hash)]
enum Topic<'a> {
    Scope(&'a str),
    Unsupported(&'a Reason, &'a [&'static str]),
    Lost(&'a [String], Llvm, &'a [&'static str]),
}

fn lost(lost: &Lost, outcome: AtomicOutcome, gpus: &[&str], front_end: FrontEnd) -> Diagnostic {
    let message = format!(
        "On {}, this is {} up to LLVM {}, and a compare-and-swap loop from LLVM {} on.",
        gpu_list(gpus),
        code_list(&lost.instructions),
        lost.last,
        lost.loop_from
    );
    let is_ahead = outcome != AtomicOutcome::CasLoop;
    let purpose = if is_ahead { "keep the instruction" } else { "bring the instruction back" };
    let mut warning = Diagnostic::warning(Code::AtomicLostInNewerLlvm, message);
    warning.help.extend(lost.fix.as_ref().map(|fix| format!("{} to {purpose}.", title(fix))));
    match front_end {
        FrontEnd::Hip | FrontEnd::OpenCl if is_ahead => warning.help(
            "That is for this same IR. From release 21 on, clang promises no fine-grained and no remote memory by default, except in HIP's float and `_system` wrappers.",
        ),
        FrontEnd::Triton => warning.help("Triton follows LLVM 21 up to version 3.5, and LLVM 22 from 3.6."),
        _ => warning,
}
}
