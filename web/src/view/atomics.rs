//! Each atomic's verdict on the chosen GPUs, with its fix.

use ldscope::{Atomic, AtomicFix, AtomicKind, AtomicOutcome, AtomicVerdict};
use yew::prelude::*;

use super::widgets::{once, paragraph, sentence, status};
use super::words;
use crate::answer::{ATOMICS_PER_PAGE, Answer, outcome_on};
use crate::session::Session;
use crate::state::Action;

pub fn panel(session: &Session, answer: &Answer) -> Html {
    let atomics = &answer.report.atomics;
    if atomics.is_empty() {
        return paragraph("muted", "This module has no atomic read-modify-write.");
    }
    let gpu = &answer.gpu().gpu;
    let loops = |atomic: &&Atomic| outcome_on(atomic, gpu) == AtomicOutcome::CasLoop;
    let selected = atomics.iter().find(|a| Some(a.line) == session.state.selection().line);
    let open = selected.or(atomics.iter().find(loops)).unwrap_or(&atomics[0]);
    let items = atomics.iter().map(|atomic| item(session, atomic, gpu, atomic.line == open.line));
    html! {
        <>
            <div>{undo_button(session)}</div>
            <div class="form">{for items}</div>
            {pages(session, answer)}
            {paragraph("muted", "Verdicts follow LLVM 22, whichever version is chosen above.")}
        </>
    }
}

pub fn outcome(outcome: AtomicOutcome) -> Html {
    let shown = words::outcome(outcome);
    status(shown.tone, shown.sign, shown.name)
}

fn item(session: &Session, atomic: &Atomic, gpu: &String, open: bool) -> Html {
    let selected = session.state.selection().line == Some(atomic.line);
    let kind = match atomic.kind {
        AtomicKind::CmpxchgLoop => "hand-written loop, ",
        _ => "",
    };
    let used = if atomic.result_used { ", result used" } else { "" };
    let facts = match atomic.kind {
        AtomicKind::Intrinsic => "intrinsic".to_owned(),
        _ => format!("{kind}{}, {} scope{used}", atomic.address_space, atomic.scope),
    };
    // The GPU in view comes first.
    let (first, rest): (Vec<_>, Vec<_>) =
        atomic.verdicts.iter().partition(|v| v.gpus.contains(gpu));
    let verdicts = first.into_iter().chain(rest);
    let verdicts = verdicts.map(|each| verdict(session, atomic, each));
    html! {
        <div class={classes!("atomic", selected.then_some("selected"))}>
            <button class="row" aria-expanded={open.to_string()} onclick={session.pick(Some(atomic.line), None)}>
                <span class="muted">{format!("line {}", atomic.line)}</span>
                <code>{format!("{} {}", atomic.operation, atomic.value_type)}</code>
                <span class="muted clipped">{facts}</span>
                <span class="spacer" />
                {outcome(outcome_on(atomic, gpu))}
            </button>
            if open {
                <p class="muted">
                    {"In "}<code>{&atomic.display_name}</code>
                    {atomic.source.as_ref().map(|source| format!(" ({}:{})", source.file, source.line))}
                </p>
                <div class="verdicts">{for verdicts}</div>
                {for atomic.remarks.iter().map(|remark| paragraph("muted", remark))}
            }
        </div>
    }
}

fn verdict(session: &Session, atomic: &Atomic, verdict: &AtomicVerdict) -> Html {
    let instructions = |names: &[String]| -> Html {
        let each = names.iter().map(|name| html! { <>{" "}<code>{name}</code></> });
        each.collect()
    };
    html! {
        <div class="verdict">
            <h3 title={verdict.gpus.join(", ")}>{verdict.gpus.join(", ")}</h3>
            <p>{outcome(verdict.outcome)}{instructions(&verdict.instructions)}</p>
            if let Some(old) = &verdict.llvm19 {
                <p>
                    {"LLVM 19: "}{outcome(old.outcome)}{instructions(&old.instructions)}
                    if old.lost {
                        {" "}{status("warning", "!", "lost since")}
                    }
                </p>
            }
            {paragraph("", &verdict.reason)}
            {verdict.fix.as_ref().map(|each| fix(session, atomic, each))}
            if !verdict.other_fixes.is_empty() {
                <details>
                    <summary>{"Other fixes"}</summary>
                    {for verdict.other_fixes.iter().map(|each| fix(session, atomic, each))}
                </details>
            }
        </div>
    }
}

fn fix(session: &Session, atomic: &Atomic, fix: &AtomicFix) -> Html {
    html! {
        <div class="fix">
            <p><b>{"Fix: "}</b>{sentence(&fix.title)}</p>
            for promise in &fix.promises {
                <p><b>{"You promise: "}</b>{sentence(&promise.claim)}</p>
                <p><b>{"If not: "}</b>{sentence(&promise.risk)}</p>
                <p><b>{"In source: "}</b>{sentence(&promise.in_source)}</p>
            }
            {apply_button(session, atomic, fix)}
        </div>
    }
}

fn apply_button(session: &Session, atomic: &Atomic, fix: &AtomicFix) -> Html {
    if session.read_only {
        return Html::default();
    }
    let (fixing, line, edits) = (session.clone(), atomic.line, fix.edits.clone());
    let onclick = once(move || fixing.apply_fix(line, &edits));
    // The edits fit only the text that they were made for.
    let disabled = !session.state.answer_is_current();
    html! { <button class="primary" {onclick} {disabled}>{"Apply fix"}</button> }
}

fn undo_button(session: &Session) -> Html {
    let undoing = session.clone();
    html! {
        if session.state.can_undo_fix() {
            <p class="banner row">
                {"The fix is in the IR."}
                <button onclick={once(move || undoing.undo_fix())}>{"Undo fix"}</button>
            </p>
        }
    }
}

fn pages(session: &Session, answer: &Answer) -> Html {
    let (total, page) = (answer.atomics.len(), answer.atomics_page);
    if total <= ATOMICS_PER_PAGE {
        return Html::default();
    }
    let first = page * ATOMICS_PER_PAGE;
    let last = total.min(first + ATOMICS_PER_PAGE);
    let turn = |page| session.on(move || Action::ShowAtomicsPage(page));
    html! {
        <p class="row">
            <button disabled={page == 0} onclick={turn(page.saturating_sub(1))}>{"Previous"}</button>
            <span>{format!("{} to {last} of {total}", first + 1)}</span>
            <button disabled={last == total} onclick={turn(page + 1)}>{"Next"}</button>
        </p>
    }
}
