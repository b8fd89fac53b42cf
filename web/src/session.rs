//! Keeps a [`State`] answered: one request at a time, always about the newest text.

mod job;
mod listings;
mod run;

use std::cell::RefCell;
use std::rc::Rc;

use ldscope::TextEdit;
use ldscope_protocol::document::Selection;
use ldscope_protocol::message::{Request, Want};
use ldscope_protocol::run::Findings;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

pub use self::job::{Job, Opened};
pub use self::listings::{Listings, use_listings};
pub use self::run::Run;
use self::run::use_run;
use crate::host::{Host, Panes, to_js};
use crate::linking::Anchor;
use crate::state::{Action, State};

/// All that a view needs: the state, and the means to change it.
#[derive(Clone)]
pub struct Session {
    pub state: UseReducerHandle<State>,
    pub host: Host,
    /// The editor, once it is on the screen.
    pub panes: Rc<RefCell<Option<Panes>>>,
    pub read_only: bool,
    pub run: Run,
    /// The files that the document came from.
    pub opened: Option<Opened>,
    pub listings: Listings,
    /// Whether the lines that are being drawn are those of the machine code, beside IR.
    pub is_in_code: bool,
    /// The state's revision when this was made. The handle itself always reads the newest.
    revision: u32,
}

impl PartialEq for Session {
    fn eq(&self, other: &Self) -> bool {
        (self.revision, self.read_only, &self.run) == (other.revision, other.read_only, &other.run)
            && (&self.opened, &self.listings) == (&other.opened, &other.listings)
    }
}

#[derive(PartialEq, Properties)]
pub struct SessionProps {
    pub session: Session,
}

impl Session {
    /// Makes a fix's edits as one step, and keeps its atomic's line selected.
    pub fn apply_fix(&self, line: u32, edits: &[TextEdit]) {
        self.state.dispatch(Action::Pick(Selection { line: Some(line), symbol: None }));
        self.state.dispatch(Action::Fix);
        let panes = self.panes.borrow().clone();
        if let Some(panes) = panes {
            panes.edit(to_js(&edits).expect("edits are plain data"));
        }
    }

    pub fn undo_fix(&self) {
        let panes = self.panes.borrow().clone();
        if let Some(panes) = panes {
            panes.undo();
        }
    }

    /// A callback that ignores its event and dispatches an action.
    pub fn on<E: 'static>(&self, action: impl Fn() -> Action + 'static) -> Callback<E> {
        let state = self.state.dispatcher();
        Callback::from(move |_| state.dispatch(action()))
    }

    /// A callback that dispatches an action made from its value.
    pub fn with<T: 'static>(&self, action: impl Fn(T) -> Action + 'static) -> Callback<T> {
        let state = self.state.dispatcher();
        Callback::from(move |value| state.dispatch(action(value)))
    }

    /// A callback that selects a line, and perhaps a symbol, and scrolls the panes to it.
    pub fn pick(&self, line: Option<u32>, symbol: Option<&str>) -> Callback<MouseEvent> {
        if let Some(line) = line.filter(|_| self.is_in_code) {
            let session = self.clone();
            return Callback::from(move |_| session.point(Anchor::Code(line)));
        }
        let symbol = symbol.map(str::to_owned);
        let selection = Selection { line, symbol };
        self.on(move || Action::Pick(selection.clone()))
    }

    /// Whether the run has something to say. Without LDS, only machine code can have a fault.
    pub fn has_run(&self) -> bool {
        let Some(answer) = self.state.answer.as_ref().filter(|_| self.run != Run::Idle) else {
            return false;
        };
        let has_lds = answer.usage().is_some_and(|it| it.total_bytes > 0) && answer.is_code_only();
        let is_telling = |found: &Rc<Findings>| {
            let (report, ran_code) =
                (found.report(), answer.is_code_only() || found.runs.second.is_some());
            ran_code && (report.has_errors() || report.coverage.accesses > 0)
        };
        answer.uses_lds() || has_lds || self.run.findings().is_some_and(is_telling)
    }

    /// A callback that sets an option to the text that it is given.
    pub fn setter(&self, name: &'static str) -> Callback<String> {
        self.with(move |value| Action::Set(name, value))
    }
}

/// A session whose options drive a tool that needs no IR. It asks the engine nothing.
#[hook]
pub fn use_idle_session<F>(host: &Host, initial: F) -> Session
where
    F: FnOnce() -> State,
{
    let state = use_reducer(initial);
    Session {
        revision: state.revision,
        state,
        host: host.clone(),
        panes: use_mut_ref(|| None),
        read_only: true,
        run: Run::Idle,
        opened: None,
        listings: Listings::default(),
        is_in_code: false,
    }
}

#[hook]
pub fn use_session<F>(host: &Host, read_only: bool, initial: F) -> Session
where
    F: FnOnce() -> State,
{
    let session = Session { read_only, ..use_idle_session(host, initial) };
    let waiting = use_mut_ref(|| false);
    // Not in an effect: the worker can start while the editor is still busy with a long text.
    if session.state.is_busy() && !waiting.replace(true) {
        ask(&session, waiting);
    }
    session
}

/// The session with [`Session::run`] kept up to date, if it is wanted.
#[hook]
pub fn use_running(session: Session, is_wanted: bool) -> Session {
    Session { run: use_run(&session, is_wanted), ..session }
}

fn ask(session: &Session, waiting: Rc<RefCell<bool>>) {
    let Session { state, host, .. } = session.clone();
    let want = match state.current_listing() {
        Some(_) => Want::Answer,
        None => Want::AnswerAndListing,
    };
    let (opened, query) = (state.opened, state.query.clone());
    let request = Request { query, want };
    let response = host.request(&request);
    spawn_local(async move {
        let response = response.await;
        waiting.replace(false);
        state.dispatch(Action::Respond { opened, query: request.query, response });
    });
}
