//! The compact view inside `<ldscope-demo>`. It touches neither the URL nor storage.

mod attributes;

use std::cell::RefCell;
use std::rc::Rc;

use ldscope_protocol::document::{Document, Tab};
use ldscope_protocol::share;
use yew::prelude::*;

pub use self::attributes::Attributes;
use crate::host::Host;
use crate::session::{Run, Session, use_running, use_session};
use crate::state::{Action, State};
use crate::view::code::Code;
use crate::view::{THEMES, details, gpu_table, options, summary, widgets};

#[derive(Clone, PartialEq, Properties)]
pub struct DemoProps {
    pub host: Host,
    pub ir: Rc<String>,
    pub attributes: Attributes,
    /// The full page's URL unless an attribute gives it, or nothing if it is not known.
    pub page: String,
    pub reading: Rc<RefCell<Reading>>,
    /// Is given the reader's text, or nothing while it is the author's.
    pub on_edit: Callback<Option<Rc<String>>>,
}

/// What the reader has made of a demo. It outlasts the component, which goes with its element.
#[derive(PartialEq)]
pub struct Reading {
    document: Document,
    /// The attributes that have been applied to the document.
    attributes: Attributes,
}

impl Reading {
    pub fn new(ir: &str) -> Self {
        Self { document: Document::new(ir, &[]), attributes: Attributes::default() }
    }

    /// Applies the attributes that have changed, and returns the document.
    fn follow(&mut self, attributes: &Attributes) -> Document {
        self.document = attributes.applied_to(&self.document, &self.attributes);
        self.attributes = attributes.clone();
        self.document.clone()
    }
}

/// The panels that are not tabs.
const MAIN_PANELS: [&str; 3] = ["summary", "ir", "table"];

#[component]
pub fn Demo(props: &DemoProps) -> Html {
    let DemoProps { ir, attributes, page, .. } = props;
    let page = attributes.get("page").unwrap_or(page);
    let original = use_memo((ir.clone(), attributes.clone()), |(ir, given)| given.document(ir));
    let panels = attributes.panels();
    let shows = |name| panels.contains(&name);
    let session = use_reading(props);
    let session = use_running(session, shows("summary") || shows("run"));
    let state = &session.state;
    let link = use_memo(state.document().clone(), |document| {
        share::write(&document.text, &document.fields())
    });

    let tabs =
        Tab::ALL.iter().filter(|(tab, name, _)| shows(name) || state.opened_tabs.contains(tab));
    let tabs: Vec<_> = tabs.map(|(tab, ..)| *tab).collect();
    let mistakes = mistakes(attributes, &original, state);
    let is_busy = state.is_busy() || matches!(session.run, Run::Running(_));
    let is_edited = !state.document().has_text(&original.text);
    let (on_edit, edited) =
        (props.on_edit.clone(), is_edited.then(|| state.document().text.clone()));
    use_effect_with(edited, move |edited| on_edit.emit(edited.clone()));
    let reset = session.on(move || Action::Open(Document::clone(&original)));
    let theme = attributes.get("theme").map(str::to_owned);

    html! {
        <div class="ldscope demo" data-theme={theme} aria-busy={is_busy.to_string()}>
            <div class="options">
                {options::compact(&session)}
                <span class="spacer" />
                {widgets::busy(state.is_busy())}
                if is_edited {
                    <button onclick={reset}>{"Reset"}</button>
                }
                if let Some(fragment) = Result::as_ref(&link).ok().filter(|_| !page.is_empty()) {
                    <a href={format!("{page}#{fragment}")} target="_blank" rel="noopener">
                        {"Open in ldscope"}
                    </a>
                }
            </div>
            for mistake in mistakes {
                <p class="banner error" role="alert">{mistake}</p>
            }

            if shows("summary") {
                {summary::cards(&session)}
            }
            <div hidden={!shows("ir")}><Code session={session.clone()} /></div>
            {summary::refusal(&session)}
            {summary::first_error(&session, shows("notes"))}
            if shows("table") {
                {gpu_table::for_session(&session)}
            }
            if !tabs.is_empty() {
                {details::tabs(&session, Some(&tabs))}
            }
        </div>
    }
}

/// A session that goes on from the reader's work, and follows changes to the attributes.
#[hook]
fn use_reading(props: &DemoProps) -> Session {
    let DemoProps { host, attributes, reading, .. } = props.clone();
    let read_only = attributes.get("readonly").is_some();
    let authors = attributes.document("").settings;
    let first = || State::of_demo(reading.borrow_mut().follow(&attributes), authors.clone());
    let session = use_session(&host, read_only, first);
    reading.borrow_mut().document = session.state.document().clone();
    let state = session.state.dispatcher();
    use_effect_with(attributes, move |attributes| {
        if reading.borrow().attributes != *attributes {
            let document = reading.borrow_mut().follow(attributes);
            state.dispatch(Action::Configure(document, authors));
        }
    });
    session
}

/// What the author got wrong, apart from options, which the engine refuses.
fn mistakes(attributes: &Attributes, original: &Document, state: &State) -> Vec<String> {
    let tabs = Tab::ALL.map(|(_, name, _)| name);
    let panels = [&MAIN_PANELS[..], &tabs].concat();
    let mut found = vec![
        attributes.misspelt(),
        attributes.wrong_panel(&panels),
        attributes.wrong("tab", &tabs),
        attributes.wrong("theme", &THEMES),
    ];
    // A kernel or a GPU that the reader has taken away is not the author's mistake.
    let is_as_given = |document: &Document| {
        (&document.text, &document.settings) == (&original.text, &original.settings)
    };
    let answered = state.settled.as_ref().filter(|_| state.refusal.is_none());
    if let Some(answer) = &state.answer
        && answered.is_some_and(|query| is_as_given(&query.document))
    {
        let kernels: Vec<_> = answer.kernels.iter().map(|kernel| kernel.name.as_str()).collect();
        let gpus: Vec<_> = answer.targets.iter().map(|target| target.gpu.exact_name()).collect();
        let passes: Vec<_> = answer.stages.iter().map(|stage| stage.name()).collect();
        found.push(attributes.wrong("pass", &passes));
        found.push(attributes.wrong("kernel", &kernels));
        found.push(attributes.wrong("selected-gpu", &gpus));
    }
    found.into_iter().flatten().collect()
}
