//! The compact view inside `<ldscope-demo>`. It touches neither the URL nor storage.

use std::rc::Rc;

use yew::prelude::*;

use crate::document::{Document, field};
use crate::host::Host;
use crate::session::{Session, use_session};
use crate::share;
use crate::state::{Action, State, Tab};
use crate::view::code::Code;
use crate::view::{details, gpu_table, options, summary, widgets};

/// What web/js/element.js found on the element.
#[derive(Clone, PartialEq)]
pub struct Config {
    pub ir: Rc<String>,
    pub attributes: Vec<(String, String)>,
    /// The full page's URL, or nothing if it is not known.
    pub page: String,
}

#[derive(Clone, PartialEq, Properties)]
pub struct DemoProps {
    pub host: Host,
    pub config: Config,
}

/// The panels that are not tabs.
const MAIN_PANELS: [&str; 3] = ["summary", "ir", "table"];

#[component]
pub fn Demo(DemoProps { host, config }: &DemoProps) -> Html {
    let attribute = |name| field(&config.attributes, name);
    let original = use_memo(config.clone(), |c| Document::new(&c.ir, &c.attributes));
    let session = use_session(host, attribute("readonly").is_some(), || {
        State::new(Document::clone(&original))
    });
    use_changed_attributes(&session, &original);
    let state = &session.state;
    let link = use_memo(state.document().clone(), |document| {
        share::write(&document.text, document.fields())
    });

    let panels = attribute("panels").unwrap_or("ir,table");
    let panels: Vec<_> = panels.split([',', ' ']).filter(|p| !p.is_empty()).collect();
    let shows = |name| panels.contains(&name);
    let tabs = Tab::ALL.iter().filter(|(_, name, _)| shows(name));
    let tabs: Vec<_> = tabs.map(|(tab, ..)| *tab).collect();
    let reset = session.on(move || Action::Open(Document::clone(&original), None));
    let theme = attribute("theme").map(str::to_owned);

    html! {
        <div class="ldscope demo" data-theme={theme} aria-busy={state.is_busy().to_string()}>
            <div class="options">
                {options::compact(&session)}
                <span class="spacer" />
                {widgets::busy(state.is_busy())}
                if state.edits > 0 {
                    <button onclick={reset}>{"Reset"}</button>
                }
                if let Some(fragment) = Result::as_ref(&link).ok().filter(|_| !config.page.is_empty()) {
                    <a href={format!("{}#{fragment}", config.page)} target="_blank" rel="noopener">
                        {"Open in ldscope"}
                    </a>
                }
            </div>
            {unknown_panel(&panels)}
            {summary::refusal(&session)}
            if shows("summary") {
                {summary::cards(&session)}
            }
            {summary::first_error(&session, shows("notes"))}
            <div hidden={!shows("ir")}><Code session={session.clone()} /></div>
            if shows("table") {
                {gpu_table::for_session(&session)}
            }
            if !tabs.is_empty() {
                {details::tabs(&session, Some(&tabs))}
            }
        </div>
    }
}

/// Follows changes to the element's attributes, and keeps the reader's edits.
#[hook]
fn use_changed_attributes(session: &Session, original: &Rc<Document>) {
    let (state, first) = (session.state.dispatcher(), use_mut_ref(|| true));
    use_effect_with(original.clone(), move |original| {
        if !first.replace(false) {
            state.dispatch(Action::Configure(Document::clone(original)));
        }
    });
}

fn unknown_panel(panels: &[&str]) -> Html {
    let tabs = Tab::ALL.map(|(_, name, _)| name);
    let known = [&MAIN_PANELS[..], &tabs].concat();
    let Some(unknown) = panels.iter().find(|panel| !known.contains(panel)) else {
        return Html::default();
    };
    html! {
        <p class="banner error" role="alert">
            {format!("There is no panel {unknown:?}. The panels are {}.", known.join(", "))}
        </p>
    }
}
