//! The atomics that the kernel in view reaches, in groups, each with its cost and its fix.

use ldscope::AtomicOutcome;
use ldscope_protocol::answer::{ATOMICS_PER_PAGE, Answer};
use ldscope_report::present::atomics::fixes::WordedFix;
use ldscope_report::present::atomics::{AtomicGroup, AtomicRow};
use yew::prelude::*;

use super::widgets::{once, paragraph, sentence, status};
use super::{blocks, words};
use crate::session::Session;
use crate::state::Action;

pub fn panel(session: &Session, answer: &Answer) -> Html {
    let (groups, gpu) = (&answer.atomic_groups, answer.gpu());
    if groups.is_empty() {
        return paragraph("muted", "This kernel reaches no atomic.");
    }
    let loops = |group: &AtomicGroup| outcome_on(group, gpu) == Some(AtomicOutcome::CasLoop);
    let selected = groups.iter().position(|group| is_selected(session, group));
    let open = selected.or(groups.iter().position(loops)).unwrap_or(0);
    let items =
        groups.iter().enumerate().map(|(index, group)| item(session, group, gpu, index == open));
    html! {
        <>
            <div class="form undo">{undo_button(session)}</div>
            <div class="form">{for items}</div>
            {pages(session, answer)}
        </>
    }
}

pub fn outcome(outcome: AtomicOutcome) -> Html {
    let shown = words::outcome(outcome);
    status(shown.tone, shown.sign, shown.name)
}

fn outcome_on(group: &AtomicGroup, gpu: &str) -> Option<AtomicOutcome> {
    group.rows.iter().filter(|row| row.gpus.iter().any(|it| it == gpu)).find_map(|row| row.outcome)
}

fn is_selected(session: &Session, group: &AtomicGroup) -> bool {
    session.state.selection().line.is_some_and(|line| group.lines.contains(&line))
}

fn item(session: &Session, group: &AtomicGroup, gpu: &str, open: bool) -> Html {
    let line = group.lines[0];
    let (in_view, others): (Vec<_>, Vec<_>) =
        group.rows.iter().partition(|row| row.gpus.iter().any(|it| it == gpu));
    let rows = in_view.into_iter().chain(others).map(|row| verdict(session, line, row));
    html! {
        <div class={classes!("atomic", is_selected(session, group).then_some("selected"))}>
            <button class="row" aria-expanded={open.to_string()} onclick={session.pick(Some(line), None)}>
                <span>{sentence(&group.title)}</span>
                <span class="spacer" />
                {outcome_on(group, gpu).map(outcome)}
            </button>
            if open {
                <p class="muted">{blocks::linked(session, &group.place)}</p>
                <div class="verdicts">{for rows}</div>
                {for group.remarks.iter().map(|remark| paragraph("muted", remark))}
            }
        </div>
    }
}

fn verdict(session: &Session, line: u32, row: &AtomicRow) -> Html {
    let headline = match row.outcome.map(words::outcome) {
        Some(shown) => status(shown.tone, shown.sign, &row.headline),
        None => sentence(&row.headline),
    };
    let fixes =
        |fixes: &[WordedFix]| fixes.iter().map(|each| fix(session, line, each)).collect::<Html>();
    let (advised, others) = row.fixes.split_at(row.fixes.len().min(1));
    html! {
        <div class="verdict">
            <h3 title={row.gpus.join(", ")}>{words::gpus(&row.gpus)}</h3>
            <p>{headline}</p>
            {paragraph("", &row.sentences.join(" "))}
            {for row.notes.iter().map(|note| paragraph("muted", note))}
            {fixes(advised)}
            if !others.is_empty() {
                <details><summary>{"Other fixes"}</summary>{fixes(others)}</details>
            }
        </div>
    }
}

fn fix(session: &Session, line: u32, fix: &WordedFix) -> Html {
    let (fixing, edits) = (session.clone(), fix.edits.clone());
    let onclick = once(move || fixing.apply_fix(line, &edits));
    // The edits fit only the text that they were made for.
    let disabled = !session.state.answer_is_current();
    html! {
        <div class="fix">
            <p><b>{"Fix: "}</b>{sentence(&fix.title)}</p>
            for promise in &fix.promises {
                <p><b>{"You promise: "}</b>{sentence(&promise.claim)}</p>
                <p><b>{"If not: "}</b>{sentence(&promise.risk)}</p>
            }
            if !fix.recipes.is_empty() {
                <p><b>{"In source: "}</b>{sentence(&fix.recipes.join(" "))}</p>
            }
            if !session.read_only && !fix.edits.is_empty() {
                <button class="primary" {onclick} {disabled}>{"Apply fix"}</button>
            }
        </div>
    }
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
    let (total, page) = (answer.atomic_group_count, answer.atomics_page);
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
