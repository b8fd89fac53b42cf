//! The tabs that give detail on demand.

use ldscope_protocol::answer::Answer;
use ldscope_protocol::document::{Selection, Tab};
use ldscope_report::present;
use ldscope_report::present::compiled::compiled_code;
use ldscope_report::present::private::describe as private_memory;
use ldscope_report::present::stack::dynamic_stack;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::widgets::paragraph;
use super::{atomics, blocks, bytes, notes, occupancy, run, strategies};
use crate::session::Session;
use crate::state::Action;

/// The tabs in `only`, or else those that have something to say.
pub fn tabs(session: &Session, only: Option<&[Tab]>) -> Html {
    let Some(answer) = &session.state.answer else {
        return Html::default();
    };
    let usual = open_tab(session);
    let offered = |tab: &Tab| {
        only.map_or_else(
            || *tab == usual || applies(*tab, answer) || (*tab == Tab::Run && session.has_run()),
            |only| only.contains(tab),
        )
    };
    let tabs: Vec<_> = Tab::ALL.iter().filter(|(tab, ..)| offered(tab)).collect();
    let shown = [usual, most_telling(answer)].into_iter().find(offered).unwrap_or(tabs[0].0);

    let button = |&&(tab, name, title): &&(Tab, &str, &str)| {
        let count = match tab {
            Tab::Atomics => answer.atomic_group_count,
            Tab::Notes => answer.diagnostics.len(),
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

/// The tab that the page has open. One that the user chose stays, even with nothing to say.
pub fn open_tab(session: &Session) -> Tab {
    let telling = || session.state.answer.as_deref().map(most_telling);
    session.state.document().view.tab.or_else(telling).unwrap_or(Tab::Notes)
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
        Tab::Bytes => {
            kernel.is_some() && answer.usage().is_some_and(|it| it.lds_bytes > 0)
                || answer.uses_lds()
        }
        Tab::Occupancy => answer.usage().is_some(),
        Tab::Run => answer.uses_lds(),
        Tab::Atomics => !answer.atomic_groups.is_empty(),
        Tab::Private => !answer.private_arrays().is_empty(),
        Tab::Strategies => kernel.is_some_and(|kernel| !kernel.strategies.is_empty()),
        Tab::Asan => kernel.is_some_and(|kernel| kernel.asan.is_some()),
        Tab::Stack => kernel.is_some_and(|kernel| kernel.dynamic_stack.is_some()),
        Tab::Trace => !answer.traces.is_empty(),
        Tab::Notes => !answer.diagnostics.is_empty(),
    }
}

/// The tab to show until the user picks one.
fn most_telling(answer: &Answer) -> Tab {
    use Tab::*;
    let order = [Asan, Bytes, Atomics, Trace, Stack, Private, Occupancy];
    order.into_iter().find(|tab| applies(*tab, answer)).unwrap_or(Notes)
}

fn panel(session: &Session, answer: &Answer, tab: Tab) -> Html {
    match (tab, answer.kernel()) {
        (Tab::Notes, _) => notes::panel(session, answer),
        (Tab::Occupancy, _) if let Some(usage) = answer.usage() => {
            occupancy::panel(session, usage, &answer.curves)
        }
        (Tab::Run, _) if answer.usage().is_some() => run::panel(session, answer),
        (Tab::Atomics, None) if let Some(usage) = answer.usage() => {
            blocks::written(session, |blocks| compiled_code(blocks, usage))
        }
        _ if answer.is_code_only() => paragraph(
            "muted",
            "That needs the kernel’s IR. Open it together with the compiled code.",
        ),
        (Tab::Atomics, _) => atomics::panel(session, answer),
        (Tab::Trace, _) => traces(session, answer),
        (Tab::Occupancy | Tab::Run, _) | (_, None) => {
            paragraph("muted", "This module has no kernel, so no LDS is laid out.")
        }
        (Tab::Bytes, Some(kernel)) => bytes::frame(session, answer, kernel),

        (Tab::Private, Some(_)) => {
            match answer.usage().and_then(|usage| usage.private.as_deref()) {
                Some(memory) => blocks::written(session, |blocks| private_memory(blocks, memory)),
                None => paragraph("muted", "This kernel has no private array."),
            }
        }
        (Tab::Asan, Some(kernel)) => bytes::sanitized(session, answer, kernel),
        (Tab::Strategies, Some(kernel)) => strategies::panel(session, answer, kernel),
        (Tab::Stack, Some(kernel)) => blocks::written(session, |it| dynamic_stack(it, kernel)),
    }
}

fn traces(session: &Session, answer: &Answer) -> Html {
    let listed = &answer.traces[..answer.traces.len().min(notes::MOST_LISTED)];
    html! {
        <>
            {blocks::written(session, |it| present::traces::traces(it, listed, &answer.targets))}
            if listed.is_empty() {
                {paragraph("muted", "This module has no thread-trace marker.")}
            }
            {notes::unlisted(answer.traces.len())}
        </>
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
