//! The atomics' section of a report. Promises and remarks recur, so each is spelled out once.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::document::Document;
use super::place;
use crate::report::model::{
    Atomic, AtomicFix, AtomicKind, AtomicOutcome, AtomicPromise, AtomicVerdict, Report,
};
use crate::words::{code, list};

/// What the section refers to by number, in the order of first mention.
#[derive(Default)]
struct Footnotes<'a> {
    promises: IndexSet<&'a AtomicPromise, FxBuildHasher>,
    remarks: IndexSet<&'a str, FxBuildHasher>,
}

pub fn atomics(document: &mut Document, report: &Report) {
    if report.atomics.is_empty() {
        return;
    }
    document.heading(1, "Atomics");
    let mut footnotes = Footnotes::default();
    for atomic in &report.atomics {
        let remarks = atomic.remarks.iter().map(|remark| footnotes.remarks.insert_full(remark).0);
        document.bullet(0, format!("{}{}", title(atomic), references("remark", remarks)));
        for each in &atomic.verdicts {
            verdict(document, each, &mut footnotes);
        }
    }
    if !footnotes.promises.is_empty() {
        document.heading(2, "What the fixes promise");
    }
    for (index, promise) in footnotes.promises.iter().enumerate() {
        document.bullet(0, format!("Promise {}: {}", index + 1, promise.claim));
        document.bullet(1, format!("If it is false: {}", promise.risk));
        document.bullet(1, format!("In HIP or clang: {}", promise.in_source));
    }
    if !footnotes.remarks.is_empty() {
        document.heading(2, "Remarks");
    }
    for (index, remark) in footnotes.remarks.iter().enumerate() {
        document.bullet(0, format!("Remark {}: {remark}", index + 1));
    }
}

fn title(atomic: &Atomic) -> String {
    let place = format!("{}, {}", code(&atomic.display_name), place(atomic.line, &atomic.source));
    let operation = code(&atomic.operation);
    if atomic.kind == AtomicKind::Intrinsic {
        return format!("{place}: the intrinsic {operation}");
    }
    let (ty, scope) = (code(&atomic.value_type), code(&atomic.scope));
    let used = if atomic.result_used { "used" } else { "unused" };
    format!(
        "{place}: {operation} of {ty}, {} pointer, scope {scope}, result {used}",
        atomic.address_space
    )
}

fn verdict<'a>(document: &mut Document, verdict: &'a AtomicVerdict, footnotes: &mut Footnotes<'a>) {
    let answer = outcome(verdict.outcome, &verdict.instructions);
    document.bullet(1, format!("{}: {answer}. {}", list(&verdict.gpus), verdict.reason));
    if let Some(choice) = &verdict.llvm19 {
        document.bullet(2, format!("LLVM 19: {}.", outcome(choice.outcome, &choice.instructions)));
    }
    let mut fix = |lead: &str, fix: &'a AtomicFix| {
        let promises = fix.promises.iter().map(|promise| footnotes.promises.insert_full(promise).0);
        document.bullet(2, format!("{lead}: {}{}.", fix.title, references("promise", promises)));
    };
    verdict.fix.iter().for_each(|advised| fix("Fix", advised));
    verdict.other_fixes.iter().for_each(|other| fix("Or", other));
}

fn outcome(outcome: AtomicOutcome, instructions: &[String]) -> String {
    let instructions = list(&Vec::from_iter(instructions.iter().map(|name| code(name))));
    match outcome {
        AtomicOutcome::Native => format!("native, {instructions}"),
        AtomicOutcome::CasLoop => format!("CAS LOOP, {instructions}"),
        AtomicOutcome::Plain => "no read-modify-write instruction".into(),
        AtomicOutcome::Unsupported => "DOES NOT COMPILE".into(),
        AtomicOutcome::NotModelled => "not modelled".into(),
    }
}

/// ` (promise 1)`, ` (promises 1 and 3)` or nothing.
fn references(noun: &str, indices: impl Iterator<Item = usize>) -> String {
    let numbers: Vec<_> = indices.map(|index| (index + 1).to_string()).collect();
    match numbers.len() {
        0 => String::new(),
        1 => format!(" ({noun} {})", numbers[0]),
        _ => format!(" ({noun}s {})", list(&numbers)),
    }
}
