//! Which document is open, where the next comes from, and keeping the user's text safe meanwhile.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::file::futures::read_as_text;
use gloo::utils::window;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use super::address::Address;
use super::browser;
use super::examples::{self, Example};
use super::notice::Notice;
use super::shelf::{Label, Record, Shelf, Stored};
use crate::document::{Document, MAX_TEXT_BYTES};
use crate::engine::too_large;
use crate::host::{Host, describe};
use crate::session::{Session, use_session};
use crate::state::{Action, State};

#[derive(Clone, PartialEq)]
pub struct Work {
    pub session: Session,
    pub shelf: Shelf,
    pub notice: UseStateHandle<Option<Notice>>,
    keeper: Rc<RefCell<Keeper>>,
}

#[derive(PartialEq, Properties)]
pub struct WorkProps {
    pub work: Work,
}

/// What is known of the open document beside its state.
#[derive(Default, PartialEq)]
struct Keeper {
    label: Label,
    /// The example whose options it began with.
    preset: Option<String>,
    /// The state's `opened` and `pastes` that this is about.
    counts: (u32, u32),
    /// The fields and the text that the shelf was last given.
    saved: Option<(String, Rc<String>)>,
    /// Whether the address holds a link to it.
    is_linked: bool,
    /// Whether the user has been told that it cannot be stored.
    is_warned: bool,
}

impl Keeper {
    fn new(label: Label, opened: u32) -> Self {
        Self { preset: label.example.clone(), label, counts: (opened, 0), ..Self::default() }
    }
}

/// What to open at the start: the address's link, what the tab had, or the first example.
fn first_record(shelf: &Shelf, address: &Address) -> Record {
    match (address, shelf.restored()) {
        (Address::Link(Ok(document)), _) => Record::of(document.clone()),
        (_, Some(stored)) => {
            shelf.begin(Some(&stored));
            stored.record()
        }
        (_, None) => examples::FIRST.record(examples::FIRST_TEXT),
    }
}

/// `address` is the one that the page was loaded with.
#[hook]
pub fn use_work(host: &Host, shelf: &Shelf, address: &Address) -> Work {
    let mut first = None;
    let keeper = use_mut_ref(|| {
        let Record { document, label } = first_record(shelf, address);
        first = Some(document);
        Keeper { is_linked: matches!(address, Address::Link(_)), ..Keeper::new(label, 0) }
    });
    let work = Work {
        session: use_session(host, false, || State::new(first.unwrap_or_default())),
        shelf: shelf.clone(),
        notice: use_state_eq(|| match address {
            Address::Link(Err(error)) => Some(Notice::new(error.to_string())),
            _ => None,
        }),
        keeper,
    };
    let following = work.clone();
    use_effect_with(work.session.state.revision, move |_| following.follow());
    work
}

impl Work {
    pub fn tell(&self, message: impl Into<String>) {
        self.notice.set(Some(Notice::new(message)));
    }

    /// The example in the editor, until it is edited.
    pub fn example(&self) -> Option<&'static Example> {
        let name = self.keeper.borrow().label.example.clone()?;
        examples::named(&name).filter(|_| self.session.state.edits == 0)
    }

    /// The name of the file or folder that is open.
    pub fn file(&self) -> Option<String> {
        self.keeper.borrow().label.file.clone()
    }

    /// Brings storage and the address up to date with the state.
    fn follow(&self) {
        let state = &self.session.state;
        let (opened, pastes) = self.keeper.borrow().counts;
        if opened != state.opened {
            return;
        }
        if pastes != state.pastes {
            self.begin_pasted();
        }
        let mut keeper = self.keeper.borrow_mut();
        if state.edits > 0 {
            keeper.label.example = None;
        }
        let answer = state.answer.as_ref().filter(|_| state.answer_is_current());
        if let Some(kernel) = answer.and_then(|answer| answer.kernel()) {
            keeper.label.title.clone_from(&kernel.display_name);
        }
        // A reload should bring back this work, not the link that it began as.
        if state.changes > 0 && std::mem::take(&mut keeper.is_linked) {
            browser::replace_fragment("");
        }
        let record = Record { document: state.document().clone(), label: keeper.label.clone() };
        drop(keeper);
        self.save(&record);
    }

    /// Pasted text is new work: it leaves the earlier text under Recent, and takes over neither
    /// its name nor an example's options.
    fn begin_pasted(&self) {
        let state = &self.session.state;
        let mut keeper = self.keeper.borrow_mut();
        let (counts, is_linked) = ((state.opened, state.pastes), keeper.is_linked);
        let earlier =
            std::mem::replace(&mut *keeper, Keeper { counts, is_linked, ..Keeper::default() });
        drop(keeper);
        self.shelf.begin(None);

        let preset = earlier.preset.and_then(|name| examples::named(&name));
        let preset = preset.map(|example| example.record("").document.fields()).unwrap_or_default();
        let mut fields = state.document().fields();
        fields.retain(|field| !preset.contains(field));
        let cleared = state.cleared.iter().filter(|field| !preset.contains(field));
        let cleared: Vec<_> = cleared.cloned().collect();
        if !preset.is_empty() {
            state.dispatch(Action::Configure(Document::new("", &fields)));
        }
        if !cleared.is_empty() {
            let text = "The launch figures were those of the earlier IR, so they are cleared.";
            let keep = self.session.on(move || Action::SetAll(cleared.clone()));
            self.notice.set(Some(Notice { offer: Some(("Keep them", keep)), ..Notice::new(text) }));
        }
    }

    fn save(&self, record: &Record) {
        let now = (record.fields(), record.document.text.clone());
        let before = self.keeper.borrow_mut().saved.replace(now.clone());
        if before.as_ref() == Some(&now) {
            return;
        }
        let (fields, text) = now;
        let listed = record.label.example.is_none() && !text.trim().is_empty();
        let changed = before.is_none_or(|(_, earlier)| earlier != text);
        let saving = self.shelf.save(&fields, changed.then_some(&text), listed);
        let work = self.clone();
        spawn_local(async move {
            let failed = JsFuture::from(saving).await.is_err();
            let was_warned = std::mem::replace(&mut work.keeper.borrow_mut().is_warned, failed);
            if failed && !was_warned {
                work.tell(
                    "The browser will not store this text, so closing the tab would lose it. \
                     Download it from the Share menu, or delete something under Recent.",
                );
            }
        });
    }

    /// Opens a record once the present one is safe. False if the user keeps the present one.
    async fn open(&self, record: Record, stored: Option<Stored>) -> bool {
        self.shelf.settled().await;
        let question = "The browser could not store your text. Discard it?";
        if self.shelf.at_risk() && !window().confirm_with_message(question).unwrap_or(false) {
            return false;
        }
        self.shelf.begin(stored.as_ref());
        let opened = self.keeper.borrow().counts.0 + 1;
        self.keeper.replace(Keeper::new(record.label, opened));
        self.notice.set(None);
        self.session.state.dispatch(Action::Open(record.document));
        true
    }

    /// Opens what `load` comes to, or says why it did not.
    fn open_when(
        &self,
        load: impl Future<Output = Result<(Record, Option<Stored>), String>> + 'static,
    ) {
        let work = self.clone();
        spawn_local(async move {
            match load.await {
                Ok((record, stored)) => {
                    if work.open(record, stored).await {
                        browser::leave_fragment();
                    }
                }
                Err(message) => work.tell(message),
            }
        });
    }

    pub fn open_document(&self, document: Document) {
        self.open_when(async { Ok((Record::of(document), None)) });
    }

    /// Opens the link that is in the address, which stays there until something changes.
    pub fn open_link(&self, document: Document) {
        let work = self.clone();
        spawn_local(async move {
            match work.open(Record::of(document), None).await {
                true => work.keeper.borrow_mut().is_linked = true,
                false => browser::replace_fragment(""),
            }
        });
    }

    pub fn open_saved(&self, id: String) {
        let shelf = self.shelf.clone();
        self.open_when(async move {
            let stored = shelf.read(&id).await;
            let stored =
                stored.map_err(|error| format!("It did not open ({}).", describe(&error)))?;
            Ok((stored.record(), Some(stored)))
        });
    }

    pub fn open_example(&self, example: &'static Example) {
        self.open_when(async {
            match browser::fetch_text(&format!("examples/{}.ll", example.name)).await {
                Ok(text) => Ok((example.record(&text), None)),
                Err(error) => Err(format!("The example did not load ({}).", describe(&error))),
            }
        });
    }

    pub fn open_file(&self, file: web_sys::File) {
        let file = gloo::file::File::from(file);
        self.open_when(async move {
            // UTF-16 takes two bytes for each that the text will.
            if file.size() > 2 * MAX_TEXT_BYTES as u64 {
                return Err(too_large());
            }
            let text = read_as_text(&file).await;
            let text = text.map_err(|error| format!("The file could not be read: {error}."))?;
            let label = Label { file: Some(file.name()), ..Label::default() };
            Ok((Record { document: Document::new(&text, &[]), label }, None))
        });
    }
}
