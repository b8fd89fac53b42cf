//! The answer that the screen leads with, or why there is none.

use ldscope::{AtomicOutcome, Code, Kernel, KernelUsage, Severity};
use web_sys::{Element, ScrollIntoViewOptions, ScrollLogicalPosition};
use yew::prelude::*;

use super::widgets::{paragraph, status};
use super::{notes, options, words};
use crate::answer::Answer;
use crate::document::Tab;
use crate::protocol::Refusal;
use crate::session::Session;
use crate::state::Action;

/// Why the text in the editor has no answer, if it has none.
pub fn refusal(session: &Session) -> Html {
    let content = match &session.state.refusal {
        None => return Html::default(),
        Some(Refusal::Other(message)) => {
            options::problem(session).unwrap_or_else(|| paragraph("", message))
        }
        Some(Refusal::Input(diagnostics)) => {
            let each = diagnostics.iter();
            each.map(|d| notes::diagnostic(session, d)).collect()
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

pub fn cards(session: &Session) -> Html {
    let Some(answer) = &session.state.answer else {
        return Html::default();
    };
    let stale = session.state.refusal.is_some().then_some("stale");
    html! {
        <section class={classes!("cards", stale)} aria-label="Answer">
            if let Some((kernel, usage)) = answer.kernel().zip(answer.usage()) {
                {fit(session, answer, kernel, usage)}
                {occupancy(session, answer, kernel, usage)}
            } else {
                {card(session, Tab::Bytes, "LDS", "No kernel".into(), "Only a kernel has an LDS size and an occupancy.")}
            }
            {atomics(session, answer)}
            {diagnostics(session, answer)}
        </section>
    }
}

fn card(session: &Session, tab: Tab, topic: &str, headline: Html, detail: &str) -> Html {
    let onclick = session.on(move || Action::ShowTab(tab));
    let onclick = onclick.reform(|event: MouseEvent| show_details(&event.target_unchecked_into()));
    html! {
        <button class="card" {onclick}>
            <span class="topic">{topic}</span>
            <span class="headline">{headline}</span>
            <span class="detail">{detail}</span>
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

fn launch_size_is_missing(session: &Session, kernel: &Kernel) -> bool {
    let settings = &session.state.document().settings;
    kernel.uses_dynamic_lds && settings.get("dynamic-lds").trim().is_empty()
}

fn fit(session: &Session, answer: &Answer, kernel: &Kernel, usage: &KernelUsage) -> Html {
    let gpu = answer.gpu();
    let size = words::bytes(usage.total_bytes);
    let may_grow = |d: &&ldscope::Diagnostic| {
        d.code == Code::AllocaMayMoveToLds && d.kernel.as_ref().is_none_or(|k| *k == kernel.name)
    };
    let headline = if !usage.fits {
        status("error", "✕", &format!("Does not fit: {size}"))
    } else if launch_size_is_missing(session, kernel) {
        status("note", "?", &format!("{size} + launch size"))
    } else if answer.diagnostics().any(|d| may_grow(&d)) {
        status("note", "?", &format!("{size} or more"))
    } else {
        status("good", "✓", &format!("Fits: {size}"))
    };
    let most = ldscope::page::lds_limit(gpu, usage);
    let limit = words::capacity(most);
    let mut detail = match usage.total_bytes.saturating_sub(most) {
        0 => format!("{} allocated, of {limit}", words::number(usage.allocated_bytes)),
        over => format!("{} over the limit of {limit}", words::bytes(over)),
    };
    let others = answer.kernels.iter();
    match others.filter(|k| !k.fits && k.name != kernel.name).count() as u64 {
        0 => {}
        others => detail += &format!("; {} too large", words::counted(others, "other kernel")),
    }
    let tab = if kernel.asan.is_some() { Tab::Asan } else { Tab::Bytes };
    card(session, tab, &format!("LDS on {}", gpu.gpu), headline, &detail)
}

fn occupancy(session: &Session, answer: &Answer, kernel: &Kernel, usage: &KernelUsage) -> Html {
    let topic = match usage.occupancy_is_upper_bound {
        true => "Occupancy (upper bound)",
        false => "Occupancy",
    };
    if !usage.fits {
        let detail = "The kernel cannot run on this GPU.";
        return card(session, Tab::Occupancy, topic, "None".into(), detail);
    }
    let (waves, slots) = (words::waves(usage, usage.occupancy), answer.gpu().max_occupancy);
    let limit = words::limit(usage.residency.limited_by);
    let detail = if kernel.asan.is_some() {
        "Sanitized: says nothing of the normal build".to_owned()
    } else if launch_size_is_missing(session, kernel) {
        "Before launch-time LDS, which may lower it".to_owned()
    } else if let Some(step) = usage.step_up {
        let saving = words::bytes(step.save_bytes);
        format!("Limited by {limit}; save {saving} for {}", step.occupancy)
    } else {
        format!("Limited by {limit}")
    };
    let headline = format!("{waves} of {slots} waves per SIMD");
    card(session, Tab::Occupancy, topic, headline.into(), &detail)
}

fn atomics(session: &Session, answer: &Answer) -> Html {
    let total = answer.atomics.len() as u64;
    if total == 0 {
        return Html::default();
    }
    let count = |outcome| answer.atomics.iter().filter(|a| a.outcome == outcome).count() as u64;
    let worst_first = [
        AtomicOutcome::Unsupported,
        AtomicOutcome::CasLoop,
        AtomicOutcome::NotModelled,
        AtomicOutcome::Plain,
        AtomicOutcome::Native,
    ];
    let present = worst_first.into_iter().filter(|&outcome| count(outcome) > 0);
    let tally = present.map(|outcome| match outcome {
        AtomicOutcome::CasLoop => words::counted(count(outcome), "loop"),
        _ => format!("{} {}", count(outcome), words::outcome(outcome).name),
    });
    let headline = match worst_first.map(count) {
        [0, 0, 0, ..] => status("good", "✓", "No CAS loops"),
        [0, 0, unknown, ..] => status("note", "?", &format!("{unknown} of {total} not modelled")),
        [0, loops, ..] => status("warning", "↻", &words::counted(loops, "CAS loop")),
        [failed, ..] => status("error", "✕", &format!("{failed} cannot compile")),
    };
    let topic = format!("Atomics on {}", answer.gpu().gpu);
    let detail = format!("In the whole module: {}", tally.collect::<Vec<_>>().join(", "));
    card(session, Tab::Atomics, &topic, headline, &detail)
}

fn diagnostics(session: &Session, answer: &Answer) -> Html {
    let Some(worst) = answer.diagnostics().next() else {
        return Html::default();
    };
    let count = answer.diagnostics().filter(|d| d.severity == worst.severity);
    let count = words::counted(count.count() as u64, worst.severity.name());
    let headline = notes::severity(worst.severity, &count);
    card(session, Tab::Notes, "Notes", headline, &worst.message.replace('`', ""))
}
