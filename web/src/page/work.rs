//! Which document is open, where the next comes from, and keeping the user's text safe meanwhile.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::utils::window;
use js_sys::Array;
use ldscope_protocol::compiled::Place;
use ldscope_protocol::document::Document;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

use super::address::Address;
use super::browser;
use super::checks::Checks;
use super::examples::{self, Example};
use super::load::{self, Loaded};
use super::notice::Notice;
use super::shelf::{Label, Record, Shelf, Stored};
use crate::files::Files;
use crate::host::{Host, describe};
use crate::session::{Opened, Session, use_session};
use crate::state::{Action, State};
use crate::view::words;

#[derive(Clone, PartialEq)]
pub struct Work {
    pub session: Session,
    pub shelf: Shelf,
    pub notice: UseStateHandle<Option<Notice>>,
    /// The share of the bytes that has been read, while files are being opened.
    pub progress: UseStateHandle<Option<f64>>,
    pub checks: Checks,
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
    /// The opened files that it came from.
    files: Option<Rc<Files>>,
    /// What was opened, which an undo may bring back.
    origin: Origin,
    /// Whether the text has become work of its own since.
    has_strayed: bool,
    /// The example whose options it began with.
    preset: Option<String>,
    /// The state's `opened` and `pastes` that this is about.
    counts: (u32, u32),
    /// The fields and the text that the shelf was last given.
    saved: Option<(String, Rc<String>)>,
    /// Whether it only stands in for saved files that are still being read.
    is_waiting: bool,
    /// Whether the address holds a link to it.
    is_linked: bool,
    /// Whether the user has been told that it cannot be stored.
    is_warned: bool,
}

#[derive(Clone, Default, PartialEq)]
struct Origin {
    text: Rc<String>,
    label: Label,
    files: Option<Rc<Files>>,
}

impl Keeper {
    fn new(Record { document, label }: &Record, files: Option<Rc<Files>>, opened: u32) -> Self {
        let kept = Label { example: None, ..label.clone() };
        Self {
            origin: Origin { text: document.text.clone(), label: kept, files: files.clone() },
            preset: label.example.clone(),
            label: label.clone(),
            files,
            counts: (opened, 0),
            ..Self::default()
        }
    }

    fn blobs(&self) -> Array {
        self.files.as_ref().map(|files| files.blobs.clone()).unwrap_or_default()
    }
}

/// What to open at the start: the address's link, what the tab had, or the first example.
fn first_work(shelf: &Shelf, address: &Address) -> (Document, Keeper) {
    let record = match (address, shelf.restored()) {
        (Address::Link(Ok(document)), _) => Record::of(document.clone()),
        (_, Some(stored)) if stored.files().length() > 0 => {
            return (Document::default(), Keeper { is_waiting: true, ..Keeper::default() });
        }
        (_, Some(stored)) => {
            shelf.begin(Some(&stored), &Array::new());
            stored.record()
        }
        (_, None) => examples::FIRST.record(examples::FIRST_TEXT),
    };
    let keeper =
        Keeper { is_linked: matches!(address, Address::Link(_)), ..Keeper::new(&record, None, 0) };
    (record.document, keeper)
}

/// `address` is the one that the page was loaded with.
#[hook]
pub fn use_work(host: &Host, shelf: &Shelf, address: &Address) -> Work {
    let mut first = None;
    let keeper = use_mut_ref(|| {
        let (document, keeper) = first_work(shelf, address);
        first = Some(document);
        keeper
    });
    let is_waiting = keeper.borrow().is_waiting;
    let work = Work {
        session: use_session(host, false, || State::new(first.unwrap_or_default())),
        shelf: shelf.clone(),
        notice: use_state_eq(|| match address {
            Address::Link(Err(error)) => Some(Notice::new(error.to_string())),
            _ => None,
        }),
        progress: use_state_eq(|| is_waiting.then_some(0.0)),
        checks: Checks::default(),
        keeper,
    };
    let (starting, following) = (work.clone(), work.clone());
    use_effect_with((), move |()| {
        // On a busy machine, the effects of the last keys may not have run yet.
        let leaving = starting.clone();
        let listener = EventListener::new(&window(), "pagehide", move |_| leaving.follow());
        if let Some(stored) = starting.shelf.restored().filter(|_| is_waiting) {
            spawn_local(starting.resume(stored));
        }
        move || drop(listener)
    });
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

    pub fn label(&self) -> Label {
        self.keeper.borrow().label.clone()
    }

    pub fn files(&self) -> Option<Rc<Files>> {
        self.keeper.borrow().files.clone()
    }

    /// The files of the document in the state. The keeper may be a step ahead of that, or behind.
    pub fn opened(&self) -> Option<Opened> {
        let (state, keeper) = (&self.session.state, self.keeper.borrow());
        let files =
            keeper.files.clone().filter(|_| keeper.counts == (state.opened, state.pastes))?;
        Some(Opened {
            files,
            namesakes: keeper.label.row.as_deref().map_or(0, Place::namesakes_in),
        })
    }

    /// Brings storage and the address up to date with the state.
    fn follow(&self) {
        let state = &self.session.state;
        let (opened, pastes) = self.keeper.borrow().counts;
        if opened != state.opened || self.keeper.borrow().is_waiting {
            return;
        }
        if pastes != state.pastes {
            self.begin_pasted();
        }
        let mut keeper = self.keeper.borrow_mut();
        if state.edits > 0 {
            keeper.label.example = None;
            let is_back = state.document().has_text(&keeper.origin.text);
            if is_back && std::mem::take(&mut keeper.has_strayed) {
                let Origin { label, files, .. } = keeper.origin.clone();
                (keeper.label, keeper.files, keeper.saved) = (label, files, None);
                self.shelf.begin(None, &keeper.blobs());
            } else if !is_back && keeper.label.row.take().is_some() {
                // Edited IR is work of its own, and the files that it came from stay as they are.
                (keeper.has_strayed, keeper.saved) = (true, None);
                self.shelf.begin(None, &Array::new());
            }
        }
        let answer = state.answer.as_ref().filter(|_| state.answer_is_current());
        if let Some(title) = answer.and_then(|answer| answer.title()) {
            title.clone_into(&mut keeper.label.title);
        }
        // A reload should bring back this work, not the link that it began as.
        if state.changes > 0 && std::mem::take(&mut keeper.is_linked) {
            browser::replace_fragment("");
        }
        let record = Record { document: state.document().clone(), label: keeper.label.clone() };
        drop(keeper);
        self.save(&record);
    }

    /// Pasted text is new work: it leaves the earlier text under Recent, with its name and options.
    fn begin_pasted(&self) {
        let state = &self.session.state;
        let Keeper { origin, preset, is_linked, .. } = self.keeper.take();
        let counts = (state.opened, state.pastes);
        self.keeper.replace(Keeper {
            origin,
            has_strayed: true,
            counts,
            is_linked,
            ..Keeper::default()
        });
        self.shelf.begin(None, &Array::new());

        let preset = preset.and_then(|name| examples::named(&name));
        let preset = preset.map(|example| example.record("").document.fields()).unwrap_or_default();
        let cleared: Vec<_> =
            state.cleared.iter().filter(|field| !preset.contains(field)).cloned().collect();
        let names: Vec<_> =
            cleared.iter().map(|(name, _)| words::option_label(name).unwrap_or(name)).collect();
        let text = format!("The options of the earlier IR are cleared: {}.", names.join(", "));
        let has_any = !cleared.is_empty();
        let keep = self.session.on(move || Action::SetAll(cleared.clone()));
        self.notice
            .set(has_any.then(|| Notice { offer: Some(("Keep them", keep)), ..Notice::new(text) }));
    }

    fn save(&self, record: &Record) {
        // A row's text is in its files.
        let is_row = record.label.row.is_some();
        let now =
            (record.fields(), if is_row { Rc::default() } else { record.document.text.clone() });
        let before = self.keeper.borrow_mut().saved.replace(now.clone());
        if before.as_ref() == Some(&now) {
            return;
        }
        let (fields, text) = now;
        let has_content = is_row || record.document.is_code_only() || !text.trim().is_empty();
        let listed = record.label.example.is_none() && has_content;
        let changed = before.is_none_or(|(_, earlier)| earlier != text);
        let saving =
            self.shelf.save(&fields, &record.signature(), changed.then_some(&text), listed);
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
    async fn open(&self, Loaded { record, stored, files }: Loaded) -> bool {
        self.shelf.settled().await;
        let question = "The browser could not store your text. Discard it?";
        if self.shelf.at_risk() && !window().confirm_with_message(question).unwrap_or(false) {
            return false;
        }
        let opened = self.keeper.borrow().counts.0 + 1;
        let earlier = self.keeper.replace(Keeper::new(&record, files.clone(), opened));
        let is_another_row =
            files.is_some() && files == earlier.files && earlier.label.row.is_some();
        if !is_another_row {
            self.shelf.begin(stored.as_ref(), &self.keeper.borrow().blobs());
        }
        self.notice.set(None);
        self.session.state.dispatch(Action::Open(record.document));
        true
    }

    /// Opens what `load` comes to, or says why it did not.
    fn open_when(&self, load: impl Future<Output = Result<Loaded, String>> + 'static) {
        let work = self.clone();
        spawn_local(async move {
            match load.await {
                Ok(loaded) => {
                    browser::leave_fragment();
                    work.open(loaded).await;
                }
                Err(message) => work.tell(message),
            }
            work.progress.set(None);
        });
    }

    /// Reads the files that the tab had open again. The address and the screen stay as they are.
    async fn resume(self, stored: Stored) {
        let loaded = load::stored(&self.session.host, stored, self.progress.setter()).await;
        let problem = loaded.as_ref().err().cloned();
        self.open(loaded.unwrap_or_else(|_| examples::FIRST.record(examples::FIRST_TEXT).into()))
            .await;
        self.notice.set(problem.map(Notice::new));
        self.progress.set(None);
    }

    pub fn open_document(&self, document: Document) {
        self.open_when(async { Ok(Record::of(document).into()) });
    }

    /// Opens the link that is in the address, which stays there until something changes.
    pub fn open_link(&self, document: Document) {
        let work = self.clone();
        spawn_local(async move {
            match work.open(Record::of(document).into()).await {
                true => work.keeper.borrow_mut().is_linked = true,
                false => browser::replace_fragment(""),
            }
        });
    }

    pub fn open_saved(&self, id: String) {
        let work = self.clone();
        self.open_when(async move {
            let stored = work.shelf.read(&id).await;
            let stored =
                stored.map_err(|error| format!("It did not open ({}).", describe(&error)))?;
            load::stored(&work.session.host, stored, work.progress.setter()).await
        });
    }

    pub fn open_example(&self, example: &'static Example) {
        self.open_when(load::example(example));
    }

    /// Opens the files of an `<input>` or of a drop.
    pub fn open_files(&self, source: &JsValue) {
        let (host, progress) = (self.session.host.clone(), self.progress.setter());
        self.open_when(load::files(host, self.shelf.gather(source), progress));
    }

    /// Whether a row of the table of kernels is the one in view.
    pub fn shows(&self, place: &Place) -> bool {
        let (state, keeper) = (&self.session.state, self.keeper.borrow());
        let is_kernel = state.document().kernel.as_ref() == Some(&place.kernel);
        let Label { row, ir_file, .. } = &keeper.label;
        match (&keeper.files, row, ir_file) {
            (None, ..) => is_kernel,
            // Within a module, the cursor and the menus change the kernel and the GPU too.
            (Some(files), Some(_), Some(name)) => {
                let ir = files.builds.builds[place.build].ir.as_ref();
                let is_gpu = state.document().gpu.as_ref() == Some(&place.gpu);
                is_kernel && is_gpu && place.namesakes == 0 && ir.is_some_and(|ir| ir.name == *name)
            }
            (Some(_), ..) => row.as_ref() == Some(&place.id),
        }
    }

    /// Brings a row of the table of kernels into view.
    pub fn choose(&self, place: &Place) {
        let Some(files) = self.files() else {
            let line = place.line.unwrap_or(0);
            return self.session.state.dispatch(Action::ChooseKernel(place.kernel.clone(), line));
        };
        let loaded =
            load::row(files, place, self.label().file, self.session.state.document().clone());
        self.open_when(async { Ok(loaded) });
    }
}
