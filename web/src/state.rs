//! What the page or a demo shows, and every way in which that changes. Needs no DOM.

use std::rc::Rc;

use yew::Reducible;

use crate::document::Document;
use crate::protocol::{ATOMICS_PER_PAGE, Answer, Listing, Query, Refusal, Response};

#[derive(Clone, Debug, Default)]
pub struct State {
    /// Counts the actions applied.
    pub revision: u32,
    pub query: Query,
    /// Counts the documents opened, so that an answer to an earlier one is dropped.
    pub opened: u32,
    /// Counts the changes to the text since it was opened.
    pub edits: u32,
    pub selection: Selection,
    /// The line that the panes were last asked to scroll to, and how many such requests came.
    pub reveal: (u32, u32),
    /// The detail that the user chose.
    pub tab: Option<Tab>,
    /// The query that was last answered or refused.
    pub settled: Option<Query>,
    /// Counts the responses taken.
    pub responses: u32,
    /// The last good answer, which stays while the text is broken.
    pub answer: Option<Rc<Answer>>,
    /// The last good listing, and the query that it is for.
    pub listing: Option<(Query, Rc<Listing>)>,
    pub refusal: Option<Refusal>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    pub line: Option<u32>,
    /// A global, whose every mention is highlighted.
    pub symbol: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tab {
    Bytes,
    Strategies,
    Occupancy,
    Atomics,
    Asan,
    Stack,
    Trace,
    Notes,
}

impl Tab {
    /// Each tab with its name in the `panels` attribute and its title.
    pub const ALL: [(Self, &str, &str); 8] = [
        (Self::Bytes, "bytes", "Bytes"),
        (Self::Strategies, "strategies", "Strategies"),
        (Self::Occupancy, "occupancy", "Occupancy"),
        (Self::Atomics, "atomics", "Atomics"),
        (Self::Asan, "asan", "Sanitizer"),
        (Self::Stack, "stack", "Stack"),
        (Self::Trace, "trace", "Trace"),
        (Self::Notes, "notes", "Notes"),
    ];
}

pub enum Action {
    Open(Document, Option<Tab>),
    /// Takes all but the text from a document.
    Configure(Document),
    Edit(Rc<String>),
    Set(&'static str, String),
    /// The cursor moved in a pane.
    Cursor(Selection),
    /// Something was picked outside the panes, which scroll to it.
    Pick(Selection),
    /// A kernel's symbol and its line.
    ChooseKernel(String, u32),
    ChooseGpu(String),
    ShowAllGpus(bool),
    ShowStage(Option<usize>),
    ShowTab(Tab),
    ShowAtomicsPage(usize),
    Respond {
        opened: u32,
        query: Query,
        response: Response,
    },
}

impl State {
    pub fn new(document: Document) -> Self {
        let query = Query { document, ..Query::default() };
        Self { query, ..Self::default() }
    }

    pub fn document(&self) -> &Document {
        &self.query.document
    }

    pub fn is_busy(&self) -> bool {
        self.settled.as_ref() != Some(&self.query)
    }

    /// Whether the last response, good or bad, is about the text in the editor.
    pub fn text_is_settled(&self) -> bool {
        let settled = self.settled.as_ref();
        settled.is_some_and(|query| query.document.text == self.document().text)
    }

    /// Whether the answer's lines are those of the text in the editor.
    pub fn answer_is_current(&self) -> bool {
        self.refusal.is_none() && self.text_is_settled()
    }

    /// The listing, unless the query has moved on from it.
    pub fn current_listing(&self) -> Option<&Rc<Listing>> {
        let (query, listing) = self.listing.as_ref()?;
        query.lists_like(&self.query).then_some(listing)
    }

    pub fn selected_symbol(&self) -> Option<&str> {
        self.selection.symbol.as_deref()
    }

    fn apply(&mut self, action: Action) {
        match action {
            Action::Open(document, tab) => {
                *self = Self { opened: self.opened + 1, tab, ..Self::new(document) }
            }
            Action::Configure(document) => {
                let text = self.document().text.clone();
                self.query.document = Document { text, ..document };
            }
            Action::Edit(text) => {
                self.query.document.text = text;
                self.edits += 1;
            }
            Action::Set(name, value) => {
                self.query.document.settings.set(name, &value);
                if name == "asan" {
                    self.query.stage = None;
                    self.tab = (!value.is_empty()).then_some(Tab::Asan);
                }
                self.query.all_gpus &= name != "gpu";
            }
            Action::Cursor(selection) => {
                self.select(selection);
                self.show_selected_detail();
            }
            Action::Pick(selection) => {
                self.reveal = (selection.line.unwrap_or(0), self.reveal.1 + 1);
                self.select(selection);
            }
            Action::ChooseKernel(name, line) => {
                let (line, symbol) = (Some(line), Some(name.clone()));
                self.apply(Action::Pick(Selection { line, symbol }));
                self.query.document.kernel = Some(name);
            }
            Action::ChooseGpu(name) => self.query.document.gpu = Some(name),
            Action::ShowAllGpus(all) => self.query.all_gpus = all,
            Action::ShowStage(stage) => self.query.stage = stage,
            Action::ShowTab(tab) => self.tab = Some(tab),
            Action::ShowAtomicsPage(page) => self.query.atomics_page = page,
            Action::Respond { opened, query, response } if opened == self.opened => {
                self.take(query, response)
            }
            Action::Respond { .. } => {}
        }
    }

    fn take(&mut self, query: Query, response: Response) {
        match response {
            Response::Answer(answer, listing) => {
                self.refusal = None;
                self.answer = Some(answer);
                if let Some(listing) = listing {
                    self.listing = Some((query.clone(), listing));
                }
            }
            Response::Refused(refusal) => self.refusal = Some(refusal),
            Response::Text(_) => {}
        }
        self.settled = Some(query);
        self.responses += 1;
    }

    /// Selects, and brings the kernel, variable or atomic at that place into view.
    fn select(&mut self, selection: Selection) {
        self.selection = selection;
        let (Some(answer), Some(line)) = (&self.answer, self.selection.line) else {
            return;
        };
        if !self.answer_is_current() {
            return;
        }
        let mut kernels = answer.kernels.iter();
        if let Some(kernel) = kernels.find(|k| (k.line..=k.last_line).contains(&line)) {
            self.query.document.kernel = Some(kernel.name.clone());
        }
        if let Some(index) = answer.atomics.iter().position(|a| a.line == line) {
            self.query.atomics_page = index / ATOMICS_PER_PAGE;
        }
        if self.selection.symbol.is_none() {
            let variable = answer.report.variables.iter().find(|v| v.line == line);
            self.selection.symbol = variable.map(|variable| variable.name.clone());
        }
    }

    /// Opens the tab that explains what the cursor is on.
    fn show_selected_detail(&mut self) {
        let Some(answer) = self.answer.as_ref().filter(|_| self.answer_is_current()) else {
            return;
        };
        let here = |line| self.selection.line == Some(line);
        let variable = self.selected_symbol().and_then(|s| answer.variable(s));
        if answer.atomics.iter().any(|atomic| here(atomic.line)) {
            self.tab = Some(Tab::Atomics);
        } else if answer.report.traces.iter().any(|trace| here(trace.line)) {
            self.tab = Some(Tab::Trace);
        } else if variable.is_some() {
            let sanitized = answer.kernel().is_some_and(|kernel| kernel.asan.is_some());
            self.tab = Some(if sanitized { Tab::Asan } else { Tab::Bytes });
        }
    }
}

impl Reducible for State {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut next = Self::clone(&self);
        next.apply(action);
        next.revision = self.revision.wrapping_add(1);
        Rc::new(next)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Engine;
    use crate::protocol::{Request, Want};

    const TWO_KERNELS: &str = "@a = addrspace(3) global [8 x i8] poison
        @b = addrspace(3) global [64 x i8] poison
        define amdgpu_kernel void @small() {
          store i8 0, ptr addrspace(3) @a
          ret void
        }
        define amdgpu_kernel void @large() {
          store i8 0, ptr addrspace(3) @b
          ret void
        }";

    fn response_to(state: &State) -> Action {
        let (opened, query) = (state.opened, state.query.clone());
        let request = Request { query: query.clone(), want: Want::AnswerAndListing };
        let response = Engine::default().handle(&request);
        Action::Respond { opened, query, response }
    }

    fn settle(state: &mut State, action: Action) {
        state.apply(action);
        state.apply(response_to(state));
    }

    fn opened(text: &str) -> State {
        let mut state = State::default();
        settle(&mut state, Action::Open(Document::new(text, &[]), None));
        state
    }

    fn kernel_in_view(state: &State) -> &str {
        &state.answer.as_ref().unwrap().kernel().unwrap().name
    }

    #[test]
    fn the_largest_kernel_is_in_view_until_the_cursor_enters_another() {
        let mut state = opened(TWO_KERNELS);
        assert_eq!(kernel_in_view(&state), "large");
        let (line, symbol) = (Some(4), None);
        settle(&mut state, Action::Cursor(Selection { line, symbol }));
        assert_eq!(kernel_in_view(&state), "small");
    }

    #[test]
    fn a_module_for_an_unknown_gpu_is_warned_of() {
        let warnings = |gpu: &str, settings: &[(&str, &str)]| {
            let ir =
                format!("define amdgpu_kernel void @k() \"target-cpu\"=\"{gpu}\" {{ ret void }}");
            let fields: Vec<_> =
                settings.iter().map(|&(name, value)| (name.into(), value.into())).collect();
            let mut state = State::default();
            settle(&mut state, Action::Open(Document::new(&ir, &fields), None));
            let diagnostics = &state.answer.as_ref().unwrap().report.diagnostics;
            diagnostics.iter().filter(|found| found.code == ldscope::Code::UnknownGpu).count()
        };
        assert_eq!(warnings("gfx940", &[]), 1);
        assert_eq!(warnings("gfx1170", &[("llvm", "22")]), 1);
        assert_eq!(warnings("gfx1170", &[]), 0);
        assert_eq!(warnings("gfx940", &[("gpu", "gfx942")]), 0);
    }

    #[test]
    fn broken_text_keeps_the_last_good_answer() {
        let mut state = opened(TWO_KERNELS);
        settle(&mut state, Action::Edit(Rc::new("define".into())));
        assert!(matches!(state.refusal, Some(Refusal::Input(_))));
        assert_eq!(kernel_in_view(&state), "large");
        assert!(!state.answer_is_current() && state.current_listing().is_none());
    }

    #[test]
    fn an_answer_about_the_previous_document_is_dropped() {
        let mut state = opened(TWO_KERNELS);
        let late = response_to(&state);
        state.apply(Action::Open(Document::new("; other", &[]), None));
        state.apply(late);
        assert!(state.answer.is_none() && state.is_busy());
    }

    #[test]
    fn an_edit_made_while_waiting_leaves_the_state_busy() {
        let mut state = opened(TWO_KERNELS);
        let late = response_to(&state);
        state.apply(Action::Edit(Rc::new("; newer".into())));
        state.apply(late);
        assert!(state.is_busy() && !state.answer_is_current());
    }
}
