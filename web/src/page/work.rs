//! Which document is open, where the next comes from, and keeping the user's text safe meanwhile.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::file::futures::read_as_text;
use gloo::timers::callback::Timeout;
use gloo::utils::window;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::browser;
use super::examples::{self, Example};
use super::saved::{self, Record};
use crate::document::{Document, MAX_TEXT_BYTES};
use crate::engine::too_large;
use crate::host::{Host, describe};
use crate::session::{Session, use_session};
use crate::share;
use crate::state::{Action, State, Tab};
use crate::view::{widgets, words};

/// How long typing must pause before the text is saved.
const SAVE_DELAY_MS: u32 = 400;

#[derive(Clone, PartialEq)]
pub struct Work {
    pub session: Session,
    /// A message above the screen, until it is dismissed.
    pub notice: UseStateHandle<Option<String>>,
    keeper: Rc<RefCell<Keeper>>,
}

/// The open document as storage should have it.
#[derive(PartialEq)]
struct Keeper {
    record: Record,
    /// Whether the text exists nowhere else: it was edited, now or before it was last saved.
    is_own: bool,
    is_dirty: bool,
    /// Whether the last attempt to save it as a draft failed.
    is_at_risk: bool,
    /// Whether the address holds a link to it.
    is_linked: bool,
}

impl Keeper {
    fn new(record: Record) -> Self {
        Self {
            is_own: record.key.is_some(),
            is_dirty: false,
            is_at_risk: false,
            is_linked: false,
            record,
        }
    }

    fn follow(&mut self, state: &State) {
        let kernel = state.answer.as_ref().and_then(|answer| answer.kernel());
        if let Some(kernel) = kernel {
            self.record.title.clone_from(&kernel.display_name);
        }
        if self.record.document == *state.document() {
            return;
        }
        self.record.document = state.document().clone();
        self.is_dirty = true;
        if state.edits > 0 {
            self.is_own = true;
            self.record.example = None;
        }
        // A reload should bring back this work, not the link that it began as.
        if std::mem::take(&mut self.is_linked) {
            browser::clear_fragment();
        }
    }

    /// False if a reload would now lose the user's edits.
    fn save(&mut self) -> bool {
        if !std::mem::take(&mut self.is_dirty) {
            return true;
        }
        let worth_keeping = self.is_own && !self.record.document.text.trim().is_empty();
        self.is_at_risk = worth_keeping && !self.record.save_as_draft();
        self.record.save_for_tab() || !self.is_at_risk
    }
}

fn fresh(document: Document) -> Record {
    Record { document, title: String::new(), key: None, example: None }
}

/// What to open at the start, and what to say if the address held a bad link.
fn first_work() -> (Keeper, Option<String>) {
    let link = linked_record();
    let earlier = || saved::tab().or_else(|| saved::drafts().next());
    let earlier =
        || Keeper::new(earlier().unwrap_or_else(|| examples::FIRST.record(examples::FIRST_TEXT)));
    match link {
        Some(Ok(record)) => {
            let mut keeper = Keeper::new(record);
            keeper.is_linked = true;
            (keeper, None)
        }
        Some(Err(message)) => (earlier(), Some(message)),
        None => (earlier(), None),
    }
}

fn linked_record() -> Option<Result<Record, String>> {
    let fragment = Some(browser::fragment()).filter(|fragment| !fragment.is_empty())?;
    let link = share::read(&fragment).map_err(|error| {
        browser::clear_fragment();
        error.to_string()
    });
    Some(link.map(|link| fresh(Document::new(&link.text, &link.fields))))
}

#[hook]
pub fn use_work(host: &Host) -> Work {
    let mut problem = None;
    let keeper = use_mut_ref(|| {
        let (keeper, message) = first_work();
        problem = message;
        keeper
    });
    let document = keeper.borrow().record.document.clone();
    let work = Work {
        session: use_session(host, false, || State::new(document)),
        notice: use_state_eq(|| problem),
        keeper,
    };
    work.keeper.borrow_mut().follow(&work.session.state);

    let saving = work.clone();
    use_effect_with(work.session.state.document().clone(), move |document| {
        // Storage blocks the page for longer the more it is given, so long texts wait longer.
        let delay = SAVE_DELAY_MS + (document.text.len() / 1000) as u32;
        let timer = Timeout::new(delay, move || saving.save());
        move || drop(timer)
    });
    let (leaving, following) = (work.clone(), work.clone());
    use_effect_with((), move |()| {
        let listeners = [
            EventListener::new(&window(), "pagehide", move |_| leaving.save()),
            EventListener::new(&window(), "hashchange", move |_| following.open_link()),
        ];
        move || drop(listeners)
    });
    work
}

impl Work {
    pub fn tell(&self, message: String) {
        self.notice.set(Some(message));
    }

    /// The example in the editor, until it is edited.
    pub fn example(&self) -> Option<&'static Example> {
        examples::named(self.keeper.borrow().record.example.as_ref()?)
    }

    fn save(&self) {
        let saved = self.keeper.borrow_mut().save();
        if !saved {
            let message = "The browser will not store this text, so a reload would lose your \
                           edits. Download it from the Share menu, or delete something under Recent.";
            self.tell(message.to_owned());
        }
    }

    /// Opens a document once the present one is safe. False if the user keeps the present one.
    fn open(&self, record: Record, tab: Option<Tab>) -> bool {
        let mut keeper = self.keeper.borrow_mut();
        keeper.save();
        let question = "The browser could not store your edits. Discard them?";
        if keeper.is_at_risk && !window().confirm_with_message(question).unwrap_or(false) {
            return false;
        }
        let kept = keeper.is_own && !keeper.is_at_risk;
        let document = record.document.clone();
        *keeper = Keeper::new(record);
        keeper.is_dirty = true;
        drop(keeper);
        self.session.state.dispatch(Action::Open(document, tab));
        self.notice.set(kept.then(|| "Your earlier text is under Recent.".to_owned()));
        true
    }

    fn open_unlinked(&self, record: Record, tab: Option<Tab>) {
        if self.open(record, tab) {
            browser::clear_fragment();
        }
    }

    pub fn opener(&self) -> Callback<Document> {
        let work = self.clone();
        Callback::from(move |document| work.open_unlinked(fresh(document), None))
    }

    fn open_link(&self) {
        match linked_record() {
            Some(Ok(record)) => match self.open(record, None) {
                true => self.keeper.borrow_mut().is_linked = true,
                false => browser::clear_fragment(),
            },
            Some(Err(message)) => self.tell(message),
            None => {}
        }
    }

    pub fn open_example(&self, example: &'static Example) {
        let work = self.clone();
        spawn_local(async move {
            match browser::fetch_text(&format!("examples/{}.ll", example.name)).await {
                Ok(text) => work.open_unlinked(example.record(&text), Some(example.tab)),
                Err(error) => {
                    work.tell(format!("The example did not load ({}).", describe(&error)))
                }
            }
        });
    }

    pub fn open_file(&self, file: web_sys::File) {
        let (work, file) = (self.clone(), gloo::file::File::from(file));
        // UTF-16 takes two bytes for each that the text will.
        if file.size() > 2 * MAX_TEXT_BYTES as u64 {
            return self.tell(too_large());
        }
        spawn_local(async move {
            match read_as_text(&file).await {
                Ok(text) => work.opener().emit(Document::new(&text, &[])),
                Err(error) => work.tell(format!("The file could not be read: {error}.")),
            }
        });
    }
}

#[derive(PartialEq, Properties)]
pub struct WorkProps {
    pub work: Work,
}

#[component]
pub fn RecentMenu(WorkProps { work }: &WorkProps) -> Html {
    let drafts = use_state(Vec::new);
    let (saving, list) = (work.clone(), drafts.setter());
    let refresh = Callback::from(move |()| {
        saving.save();
        list.set(saved::drafts().collect());
    });
    let content = html! {
        <>
            <p class="muted">{"Text that you edit is kept here, in this browser only."}</p>
            {for drafts.iter().map(|record| draft(work, record, &refresh))}
        </>
    };
    widgets::menu("recent", "Recent".into(), refresh.reform(drop), content)
}

fn draft(work: &Work, record: &Record, refresh: &Callback<()>) -> Html {
    let title = Some(&*record.title).filter(|title| !title.is_empty());
    let size = words::bytes(record.document.text.len() as u64);
    let content = html! {
        <>
            <span class="name clipped">{title.unwrap_or("Untitled")}</span>
            <small>{format!("{}, {size}", record.time().unwrap_or_default())}</small>
        </>
    };
    let is_open = work.keeper.borrow().record.key == record.key;
    let (work, opened) = (work.clone(), record.clone());
    let open = Callback::from(move |_| work.open_unlinked(opened.clone(), None));
    let key = record.key.clone().unwrap_or_default();
    let delete = refresh.reform(move |_| saved::delete_draft(&key));
    html! {
        <div class="row draft">
            {widgets::menu_item("recent", open, content)}
            <button onclick={delete} disabled={is_open}>{if is_open { "Open now" } else { "Delete" }}</button>
        </div>
    }
}
