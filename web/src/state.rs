//! What the page or a demo shows, and every way in which that changes. Needs no DOM.

use std::rc::Rc;

use ldscope_protocol::answer::Answer;
use ldscope_protocol::document::{Document, Fields, Selection, Settings, Tab, View};
use ldscope_protocol::message::{Listing, Refusal, Response};
use ldscope_protocol::query::Query;
use yew::Reducible;

use crate::linking::Anchor;

/// How many earlier documents an undo can bring back whole.
const MOST_LEFT: usize = 8;

#[derive(Clone, Debug, Default)]
pub struct State {
    /// Counts the actions applied.
    pub revision: u32,
    pub query: Query,
    /// Counts the documents opened, so that an answer to an earlier one is dropped.
    pub opened: u32,
    /// Counts the changes to the text since it was opened.
    pub edits: u32,
    /// Counts the times that all the text was replaced since it was opened.
    pub pastes: u32,
    /// The options that the last of them cleared.
    pub cleared: Fields,
    /// The documents that a paste or an edit took something from.
    left: Vec<Document>,
    /// A demo's options as its author gave them, which hold for every kernel.
    pub authors: Settings,
    /// The tabs that cards have opened, which a demo may not have had.
    pub opened_tabs: Vec<Tab>,
    /// The run's access that was last chosen, since a line may have several.
    pub access: usize,
    /// Where the selection was made.
    pub anchor: Anchor,
    /// Counts the times that a failed run was asked for again.
    pub retries: u32,
    /// The value of `edits` once the last fix was in the text.
    pub fixed_at: Option<u32>,
    /// Counts the user's changes to the document since it was opened.
    pub changes: u32,
    /// The line that the panes were last asked to scroll to, and how many such requests came.
    pub reveal: (u32, u32),
    /// The query that was last answered or refused.
    pub settled: Option<Query>,
    /// Counts the responses taken.
    pub responses: u32,
    /// The last good answer, which stays while the text is broken.
    pub answer: Option<Rc<Answer>>,
    /// The value of `pastes` that it is for. Other work's answer does not stand in for a refusal.
    answered_paste: u32,
    /// The last good listing, and the query that it is for.
    pub listing: Option<(Query, Rc<Listing>)>,
    pub refusal: Option<Refusal>,
}

pub enum Action {
    Open(Document),
    /// Takes all but the text from a document, and the options of a demo's author.
    Configure(Document, Settings),
    Edit(Rc<String>),
    /// Other text took the place of all the text.
    Replace(Rc<String>),
    /// The next edit is a fix.
    Fix,
    Set(&'static str, String),
    SetAll(Fields),
    /// Sets an input of the calculator or the matrix.
    SetForTool(&'static str, String),
    /// The cursor moved in a pane.
    Cursor(Selection),
    /// Something was picked outside the panes, which scroll to it.
    Pick(Selection),
    /// A line of the source or of the machine code was picked, which leads to this one of the editor.
    Point(Anchor, Option<u32>),
    /// A kernel's symbol and its line.
    ChooseKernel(String, u32),
    ChooseGpu(String),
    ShowAllGpus(bool),
    ShowStage(Option<String>),
    FoldUnchanged(bool),
    FoldAdded(bool),
    ShowTab(Tab),
    /// As `ShowTab`, and adds the tab where there is none.
    OpenTab(Tab),
    /// An access of the run, and its line.
    ChooseAccess(usize, u32),
    RetryRun,
    RetryAnswer,
    ShowAtomicsPage(usize),
    ShowAllKernels(bool),
    SortKernels(String),
    FilterKernels(String),
    SetWorkgroups(String),
    SetArgument(u32, String),
    Respond {
        opened: u32,
        query: Query,
        response: Response,
    },
}

impl State {
    pub fn new(document: Document) -> Self {
        let reveal = (document.view.selection.line.unwrap_or(0), 0);
        Self { query: Query { document, kernel_place: None }, reveal, ..Self::default() }
    }

    pub fn of_demo(document: Document, authors: Settings) -> Self {
        Self { authors, ..Self::new(document) }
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

    /// The answer and the document that it is for, unless the text has moved on from it.
    pub fn current(&self) -> Option<(&Answer, &Document)> {
        let answer = self.answer.as_deref().filter(|_| self.answer_is_current())?;
        Some((answer, &self.settled.as_ref()?.document))
    }

    /// Tells one piece of work from the next.
    pub fn work(&self) -> (u32, u32) {
        (self.opened, self.pastes)
    }

    /// The listing, unless the query has moved on from it.
    pub fn current_listing(&self) -> Option<&Rc<Listing>> {
        let (query, listing) = self.listing.as_ref()?;
        query.lists_like(&self.query).then_some(listing)
    }

    /// Whether the last change to the text was a fix.
    pub fn can_undo_fix(&self) -> bool {
        self.fixed_at == Some(self.edits)
    }

    pub fn selection(&self) -> &Selection {
        &self.document().view.selection
    }

    pub fn selected_symbol(&self) -> Option<&str> {
        self.selection().symbol.as_deref()
    }

    pub fn apply(&mut self, action: Action) {
        self.changes += u32::from(!matches!(action, Action::Respond { .. }));
        let document = &mut self.query.document;
        match action {
            Action::Open(document) => {
                let authors = std::mem::take(&mut self.authors);
                *self = Self { opened: self.opened + 1, authors, ..Self::new(document) }
            }
            Action::Configure(other, authors) => {
                *document = Document { text: document.text.clone(), ..other };
                (self.query.kernel_place, self.authors) = (None, authors);
            }
            Action::Edit(text) => self.edit(text),
            Action::Replace(text) => self.replace(text),
            Action::Fix => self.fixed_at = Some(self.edits + 1),
            Action::Set(name, value) => {
                document.settings.set(name, &value);
                if name == "asan" {
                    document.stage = None;
                    document.view.tab = (!value.is_empty()).then_some(Tab::Asan);
                } else if name == "gpu" {
                    document.all_gpus = false;
                    document.gpu.take_if(|gpu| !value.split(',').any(|listed| listed == gpu));
                }
            }
            Action::SetAll(fields) => {
                for (name, value) in fields {
                    document.settings.set(&name, &value);
                }
            }
            Action::SetForTool(name, value) => document.view.tool.set(name, &value),
            Action::Cursor(selection) => {
                self.select(selection);
                self.show_selected_detail();
            }
            Action::Pick(selection) => {
                self.reveal = (selection.line.unwrap_or(0), self.reveal.1 + 1);
                self.select(selection);
            }
            Action::Point(anchor, line) => {
                self.apply(Action::Pick(Selection { line, symbol: None }));
                self.anchor = anchor;
            }
            Action::ChooseKernel(name, line) => {
                let (line, symbol) = (Some(line), Some(name.clone()));
                self.apply(Action::Pick(Selection { line, symbol }));
                self.turn_to(&name);
            }
            Action::ChooseGpu(name) => document.gpu = Some(name),
            Action::ShowAllGpus(all) => document.all_gpus = all,
            Action::ShowStage(stage) => document.stage = stage,
            Action::FoldUnchanged(fold) => document.view.unfold = !fold,
            Action::FoldAdded(fold) => document.view.fold_added = fold,
            Action::ShowTab(tab) => document.view.tab = Some(tab),
            Action::OpenTab(tab) => {
                document.view.tab = Some(tab);
                self.opened_tabs.retain(|&other| other != tab);
                self.opened_tabs.push(tab);
            }
            Action::ChooseAccess(access, line) => {
                self.access = access;
                self.apply(Action::Pick(Selection { line: Some(line), symbol: None }));
            }
            Action::RetryRun => self.retries += 1,
            Action::RetryAnswer => self.settled = None,
            Action::ShowAllKernels(show) => document.view.all_kernels = show,
            Action::SortKernels(key) => document.view.sort = key,
            Action::FilterKernels(filter) => document.view.filter = filter,
            Action::SetWorkgroups(count) => document.workgroups = count,
            Action::SetArgument(index, value) => document.arguments.set(&index.to_string(), &value),
            Action::ShowAtomicsPage(page) => document.atomics_page = page,
            Action::Respond { opened, query, response } if opened == self.opened => {
                self.take(query, response)
            }
            Action::Respond { .. } => {}
        }
    }

    /// The compiler's figures hold for one text, so they go with an edit and return with its undo.
    fn edit(&mut self, text: Rc<String>) {
        if self.document().compiled.is_some() {
            self.leave();
        }
        let compiled = self.left_with(&text).and_then(|earlier| earlier.compiled.clone());
        (self.query.document.text, self.query.document.compiled) = (text, compiled);
        self.edits += 1;
    }

    /// Other text is other work, which takes over nothing but the look of the screen.
    fn replace(&mut self, text: Rc<String>) {
        self.leave();
        let earlier = self.document();
        let (document, cleared) = match self.left_with(&text) {
            Some(same) => (Document { text, ..same.clone() }, Fields::new()),
            None => {
                let mut settings = self.authors.clone();
                settings.take_launch();
                let view =
                    View { tab: None, selection: Selection::default(), ..earlier.view.clone() };
                let cleared =
                    earlier.settings.iter().map(|(name, value)| (name.into(), value.into()));
                let all_gpus = earlier.all_gpus;
                (
                    Document { text, settings, all_gpus, view, ..Document::default() },
                    cleared.collect(),
                )
            }
        };
        (self.query, self.cleared) = (Query { document, kernel_place: None }, cleared);
        self.edits += 1;
        self.pastes += 1;
    }

    fn leave(&mut self) {
        let document = self.document().clone();
        self.left.retain(|other| other.text != document.text);
        self.left.drain(..self.left.len().saturating_sub(MOST_LEFT));
        self.left.push(document);
    }

    fn left_with(&self, text: &Rc<String>) -> Option<&Document> {
        self.left.iter().rfind(|document| document.has_text(text))
    }

    fn turn_to(&mut self, kernel: &str) {
        let (document, usual) = (&mut self.query.document, self.authors.clone().take_launch());
        document.turn_to(document.build, kernel, usual);
    }

    fn take(&mut self, mut query: Query, response: Response) {
        match response {
            Response::Answer(answer, listing) => {
                if query == self.query {
                    self.hold_kernel(&answer);
                    query = self.query.clone();
                }
                self.refusal = None;
                self.answer = Some(answer);
                if query.document.text == self.document().text {
                    self.answered_paste = self.pastes;
                }
                if let Some(listing) = listing {
                    self.listing = Some((query.clone(), listing));
                }
            }
            Response::Refused(refusal) => {
                if self.answered_paste != self.pastes {
                    (self.answer, self.listing) = (None, None);
                }
                self.refusal = Some(refusal);
            }
            _ => {}
        }
        self.settled = Some(query);
        self.responses += 1;
    }

    /// Keeps the kernel that came into view there, whichever has the most LDS from now on.
    fn hold_kernel(&mut self, answer: &Answer) {
        let name = answer.symbol().map(str::to_owned);
        self.query.kernel_place =
            answer.kernels.iter().position(|k| Some(&k.name) == name.as_ref());
        self.query.document.kernel = name;
    }

    /// The answer, if its lines are those of the text in the editor.
    fn current_answer(&self) -> Option<Rc<Answer>> {
        self.answer.clone().filter(|_| self.answer_is_current())
    }

    /// Selects, and brings the kernel, variable or atomic at that place into view.
    fn select(&mut self, mut selection: Selection) {
        if let Some((answer, line)) = self.current_answer().zip(selection.line) {
            let mut kernels = answer.kernels.iter();
            if let Some(kernel) = kernels.find(|k| (k.line..=k.last_line).contains(&line)) {
                self.turn_to(&kernel.name);
            }
            if let Some(atomic) = answer.atomics.iter().find(|atomic| atomic.line == line) {
                self.query.document.atomics_page = atomic.page;
            }
            let variable = answer.variables.iter().find(|v| v.at.line == line);
            selection.symbol = selection.symbol.or(variable.map(|found| found.name.symbol.clone()));
        }
        (self.query.document.view.selection, self.anchor) = (selection, Anchor::Editor);
    }

    /// Opens the tab that explains what the cursor is on.
    fn show_selected_detail(&mut self) {
        let Some(answer) = self.current_answer() else {
            return;
        };
        let here = |line| self.selection().line == Some(line);
        let tab = if answer.atomics.iter().any(|atomic| here(atomic.line)) {
            Tab::Atomics
        } else if answer.traces.iter().any(|trace| here(trace.at.line)) {
            Tab::Trace
        } else if answer.private_arrays().iter().any(|array| here(array.at.line)) {
            Tab::Private
        } else if self.document().view.tab == Some(Tab::Run) {
            // There the cursor chooses the access that is drawn.
            return;
        } else if self.selected_symbol().and_then(|symbol| answer.variable(symbol)).is_none() {
            return;
        } else if answer.kernel().is_some_and(|kernel| kernel.asan.is_some()) {
            Tab::Asan
        } else {
            Tab::Bytes
        };
        self.query.document.view.tab = Some(tab);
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
pub mod tests;
