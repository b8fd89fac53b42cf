//! The answer that the screen leads with, or why there is none.

use ldscope::{Code, Diagnostic, Severity};
use ldscope_protocol::answer::Answer;
use ldscope_protocol::document::Tab;
use ldscope_protocol::message::Refusal;
use ldscope_report::present::cards::{
    Card, atomics_card, lds_card, occupancy_card, registers_card, run_card,
};
use ldscope_report::present::document::Tone;
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use super::widgets::{self, paragraph, sentence};
use super::{blocks, notes, options, words};
use crate::session::{Run, Session};
use crate::state::Action;

/// Why the text in the editor has no answer, if it has none.
pub fn refusal(session: &Session) -> Html {
    let content = match &session.state.refusal {
        None => return Html::default(),
        Some(Refusal::Other(message)) => {
            options::problem(session).unwrap_or_else(|| paragraph("", message))
        }
        Some(Refusal::Failure(message)) => html! {
            <p class="row"><span>{message}</span><button onclick={session.on(|| Action::RetryAnswer)}>{"Try again"}</button></p>
        },
        Some(Refusal::Input(diagnostics)) => {
            diagnostics.iter().map(|found| notes::diagnostic(session, found)).collect()
        }
    };
    html! { <div class="banner error refusal" role="alert">{content}</div> }
}

/// For a demo: the first error on the GPU in view, unless the notes are `listed` anyway.
pub fn first_error(session: &Session, listed: bool) -> Html {
    let state = &session.state;
    let answer = state.answer.as_ref();
    let answer = answer.filter(|_| !listed && state.refusal.is_none());
    let error = answer.and_then(|a| a.diagnostics().find(|d| d.severity == Severity::Error));
    html! {
        if let Some(error) = error {
            <div class="banner error">{notes::diagnostic(session, error)}</div>
        }
    }
}

/// One card for each subject on which there is something to say. Each opens its tab.
pub fn cards(session: &Session) -> Html {
    let cards = session.state.answer.iter().flat_map(|answer| {
        let (gpu, usage) = (answer.gpu(), answer.usage());
        let is_sanitized = answer.kernel().is_some_and(|kernel| kernel.asan.is_some());
        let counts = answer.atomic_counts();
        let bytes = if is_sanitized { Tab::Asan } else { Tab::Bytes };
        [
            (bytes, usage.map(lds_card)),
            (Tab::Occupancy, usage.map(occupancy_card)),
            (Tab::Occupancy, usage.and_then(registers_card)),
            (Tab::Run, run(session, answer)),
            (
                Tab::Atomics,
                atomics_card(gpu, counts)
                    .filter(|_| !answer.is_code_only() || counts.cas_loops > 0),
            ),
            (Tab::Notes, worst_note(answer)),
        ]
    });
    let cards = cards.filter_map(|(tab, card)| Some(view(session, tab, card?)));
    let stale = session.state.refusal.is_some().then_some("stale");
    let is_first = session.state.answer.is_none() && session.state.is_busy();
    html! {
        <section class={classes!("cards", stale)} aria-label="Answer">
            {for cards}
            if is_first {
                {widgets::busy(true)}
            }
        </section>
    }
}

fn view(session: &Session, tab: Tab, card: Card) -> Html {
    let onclick = session.on(move || Action::OpenTab(tab));
    let onclick = onclick.reform(|event: MouseEvent| show_details(&event.target_unchecked_into()));
    let is_stale = tab == Tab::Run && matches!(session.run, Run::Running(_));
    html! {
        <button class={classes!("card", is_stale.then_some("stale"))} {onclick}
            title={format!("{}\n{}", card.headline, card.detail).replace('`', "")}>
            <span class="topic">{&card.title}{is_stale.then_some(" (running…)")}</span>
            <span class="headline">{blocks::toned(card.tone, &card.headline)}</span>
            <span class="detail">{sentence(&card.detail)}</span>
        </button>
    }
}

/// On a small screen the details are out of sight of the cards.
fn show_details(card: &Element) -> Option<()> {
    let screen = card.closest(".ldscope").ok()??;
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    let details = screen.query_selector(".details").ok()??;
    details.scroll_into_view_with_scroll_into_view_options(&options);
    Some(())
}

fn run(session: &Session, answer: &Answer) -> Option<Card> {
    let gpu = answer.gpu();
    let waiting = |headline: &str, detail: &str, tone| Card {
        title: format!("Run on {gpu}"),
        headline: headline.to_owned(),
        detail: detail.to_owned(),
        tone,
    };
    match &session.run {
        _ if !session.has_run() => None,
        Run::Idle => None,
        Run::Running(None) => Some(waiting("…", "", Tone::Plain)),
        Run::Running(Some(found)) | Run::Done(found) => Some(run_card(found.report(), gpu)),
        Run::Failed(why) => Some(waiting("It did not run", why, Tone::Unsure)),
    }
}

/// The most serious error or warning about the kernel in view that no other card tells of.
fn worst_note(answer: &Answer) -> Option<Card> {
    let is_news = |found: &&Diagnostic| {
        found.severity != Severity::Note
            && answer.is_about_kernel(found)
            && ![Code::LdsOverLimit, Code::RegisterSpills].contains(&found.code)
    };
    let worst = answer.diagnostics().find(is_news)?;
    let alike =
        answer.diagnostics().filter(is_news).filter(|found| found.severity == worst.severity);
    Some(Card {
        title: "Notes".to_owned(),
        headline: words::count(alike.count() as u64, worst.severity.name()),
        detail: worst.message.clone(),
        tone: if worst.severity == Severity::Error { Tone::Error } else { Tone::Warning },
    })
}
