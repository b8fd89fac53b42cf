//! The tabs that give detail on demand.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::widgets::paragraph;
use super::{atomics, bytes, notes, occupancy, stack_and_trace, strategies};
use crate::answer::Answer;
use crate::document::{Selection, Tab};
use crate::session::Session;
use crate::state::Action;

/// The tabs in `only`, or else those that have something to say.
pub fn tabs(session: &Session, only: Option<&[Tab]>) -> Html {
    let Some(answer) = &session.state.answer else {
        return Html::default();
    };
    let offered = |tab: &Tab| only.map_or_else(|| applies(*tab, answer), |only| only.contains(tab));
    let tabs: Vec<_> = Tab::ALL.iter().filter(|(tab, ..)| offered(tab)).collect();
    let shown = shown_tab(session, answer, offered).unwrap_or(tabs[0].0);

    let button = |&&(tab, name, title): &&(Tab, &str, &str)| {
        let count = match tab {
            Tab::Atomics => answer.atomics.len(),
            Tab::Notes => answer.report.diagnostics.len(),
            _ => 0,
        };
        html! {
            <button role="tab" key={name} aria-selected={(tab == shown).to_string()}
                tabindex={if tab == shown { "0" } else { "-1" }}
                onclick={session.on(move || Action::ShowTab(tab))}>
                {title}
                if count > 0 {
                    <span class="count">{count}</span>
                }
            </button>
        }
    };
    let title = tabs.iter().find(|tab| tab.0 == shown).map(|tab| tab.2);
    let stale = session.state.refusal.is_some().then_some("stale");
    html! {
        <section class={classes!("details", stale)} aria-label="Details">
            <div class="tabs" role="tablist" onkeydown={move_between_tabs}>
                {for tabs.iter().map(button)}
            </div>
            <Panel {title} place={(session.state.selection().clone(), answer.atomics_page)}>
                {panel(session, answer, shown)}
            </Panel>
        </section>
    }
}

fn shown_tab(session: &Session, answer: &Answer, offered: impl Fn(&Tab) -> bool) -> Option<Tab> {
    session.state.document().view.tab.into_iter().chain([most_telling(answer)]).find(offered)
}

/// The tab that the page has open.
pub fn open_tab(session: &Session) -> Tab {
    let answer = session.state.answer.as_ref();
    let shown = answer.and_then(|answer| shown_tab(session, answer, |tab| applies(*tab, answer)));
    shown.unwrap_or(Tab::Notes)
}

#[derive(PartialEq, Properties)]
struct PanelProps {
    title: Option<&'static str>,
    /// When this changes, the panel scrolls to what is selected in it.
    place: (Selection, usize),
    children: Html,
}

#[component]
fn Panel(props: &PanelProps) -> Html {
    let node = use_node_ref();
    let panel = node.clone();
    use_effect_with((props.title, props.place.clone()), move |_| {
        panel.cast().and_then(|panel| scroll_to_selected(&panel));
    });
    html! {
        <div class="panel" role="tabpanel" aria-label={props.title} tabindex="0" ref={node}>
            {props.children.clone()}
        </div>
    }
}

/// Unlike `scrollIntoView`, this leaves the page where it is.
fn scroll_to_selected(panel: &Element) -> Option<()> {
    let selected = panel.query_selector(".selected:not(.segment)").ok()??;
    let (outer, inner) = (panel.get_bounding_client_rect(), selected.get_bounding_client_rect());
    let (above, below) = (inner.top() - outer.top(), inner.bottom() - outer.bottom());
    let distance = above.min(below.max(0.0));
    panel.set_scroll_top(panel.scroll_top() + distance as i32);
    Some(())
}

fn applies(tab: Tab, answer: &Answer) -> bool {
    let kernel = answer.kernel();
    match tab {
        Tab::Bytes | Tab::Notes => true,
        Tab::Strategies | Tab::Occupancy | Tab::Stack => kernel.is_some(),
        Tab::Atomics => !answer.atomics.is_empty(),
        Tab::Asan => kernel.is_some_and(|kernel| kernel.asan.is_some()),
        Tab::Trace => !answer.report.traces.is_empty(),
    }
}

/// The tab to show until the user picks one.
fn most_telling(answer: &Answer) -> Tab {
    let kernel = answer.kernel();
    let has_lds = kernel.is_some_and(|kernel| !kernel.frame.is_empty());
    let has_stack = kernel.is_some_and(|kernel| kernel.dynamic_stack.is_some());
    let candidates = [
        (Tab::Asan, applies(Tab::Asan, answer)),
        (Tab::Bytes, has_lds),
        (Tab::Atomics, applies(Tab::Atomics, answer)),
        (Tab::Trace, applies(Tab::Trace, answer)),
        (Tab::Stack, has_stack),
        (Tab::Notes, !answer.report.diagnostics.is_empty()),
    ];
    let found = candidates.into_iter().find(|(_, telling)| *telling);
    found.map_or(Tab::Bytes, |(tab, _)| tab)
}

fn panel(session: &Session, answer: &Answer, tab: Tab) -> Html {
    match (tab, answer.kernel()) {
        (Tab::Atomics, _) => atomics::panel(session, answer),
        (Tab::Trace, _) => stack_and_trace::traces(session, answer),
        (Tab::Notes, _) => notes::panel(session, answer),
        (_, None) => paragraph("muted", "This module has no kernel, so no LDS is laid out."),
        (Tab::Bytes, Some(kernel)) => bytes::frame(session, answer, kernel),
        (Tab::Asan, Some(kernel)) => bytes::sanitized(session, answer, kernel),
        (Tab::Strategies, Some(kernel)) => strategies::panel(session, answer, kernel),
        (Tab::Occupancy, Some(_)) => {
            occupancy::panel(session, &answer.report, answer.gpu, &answer.curves)
        }
        (Tab::Stack, Some(kernel)) => stack_and_trace::stack(session, kernel),
    }
}

fn move_between_tabs(event: KeyboardEvent) {
    let tab: HtmlElement = event.target_unchecked_into();
    let first = || tab.parent_element()?.first_element_child();
    let last = || tab.parent_element()?.last_element_child();
    let next = match event.key().as_str() {
        "ArrowRight" => tab.next_element_sibling().or_else(first),
        "ArrowLeft" => tab.previous_element_sibling().or_else(last),
        "Home" => first(),
        "End" => last(),
        _ => None,
    };
    if let Some(next) = next.map(JsCast::unchecked_into::<HtmlElement>) {
        event.prevent_default();
        next.click();
        next.focus().ok();
    }
}
