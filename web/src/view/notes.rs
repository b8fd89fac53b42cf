//! Errors, warnings and notes.

use ldscope::{Diagnostic, Severity};
use ldscope_protocol::answer::Answer;
use yew::prelude::*;

use super::prose::followable;
use super::widgets::{line_link, paragraph, sentence, status};
use super::words;
use crate::linking::Anchor;
use crate::session::Session;

/// How many notes or markers a panel draws.
pub const MOST_LISTED: usize = 100;

pub fn panel(session: &Session, answer: &Answer) -> Html {
    let all = &answer.diagnostics;
    let is_in_view = |found: &&Diagnostic| answer.concerns(found) && answer.is_about_kernel(found);
    let (in_view, elsewhere): (Vec<_>, Vec<_>) = all.iter().partition(is_in_view);
    let listed = in_view.into_iter().chain(elsewhere).take(MOST_LISTED);
    html! {
        <>
            {for listed.map(|each| diagnostic(session, each))}
            if all.is_empty() {
                {paragraph("muted", "No errors, warnings or notes.")}
            }
            {unlisted(all.len())}
        </>
    }
}

/// Says where the rest are, if `total` is more than a panel draws.
pub fn unlisted(total: usize) -> Option<Html> {
    let rest = total.saturating_sub(MOST_LISTED);
    (rest > 0).then(|| paragraph("muted", &format!("{rest} more are in the copied report.")))
}

fn severity(severity: Severity) -> Html {
    let sign = match severity {
        Severity::Error => "✕",
        Severity::Warning => "!",
        _ => "i",
    };
    status(severity.name(), sign, severity.name())
}

pub fn diagnostic(session: &Session, diagnostic: &Diagnostic) -> Html {
    let selected = diagnostic.line.is_some_and(|line| match session.is_in_code {
        true => session.state.anchor == Anchor::Code(line),
        false => session.state.selection().line == Some(line),
    });
    html! {
        <div class={classes!("diagnostic", selected.then_some("selected"))}>
            <p class="row">
                {severity(diagnostic.severity)}
                if let Some(line) = diagnostic.line {
                    <span>
                        {line_link(session, line, diagnostic.source.as_ref())}
                        {diagnostic.column.filter(|&c| c > 1).map(|c| format!(", column {c}"))}
                    </span>
                }
                <span class="muted">{diagnostic.code.name()}</span>
                <span class="muted">{words::gpus(&diagnostic.gpus)}</span>
            </p>
            {paragraph("message", &diagnostic.message)}
            if let Some(instruction) = &diagnostic.instruction {
                <p><code>{instruction}</code></p>
            }
            <ul>
                for related in &diagnostic.related {
                    <li>{line_link(session, related.line, None)}{": "}{sentence(&related.sentence())}</li>
                }
                for help in diagnostic.help.iter().filter(|help| followable(help).next().is_some()) {
                    <li>{sentence(help)}</li>
                }
            </ul>
        </div>
    }
}
