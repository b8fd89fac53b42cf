//! The object that web/js/panes asks what to draw. web/js/wasm.d.ts declares it for JavaScript.

use std::ops::RangeInclusive;
use std::rc::Rc;

use ldscope_ir::listing::{line_tokens, lines_naming};
use ldscope_protocol::answer::Answer;
use ldscope_protocol::rows::Rows;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::folds::Folding;
use super::rows::{Change, Hunk, Lines, first_change, hunks};

/// A text, its lowered IR and the rows that they share.
#[wasm_bindgen]
#[derive(Default)]
pub struct Shown {
    before: Rc<String>,
    rows: Rc<Rows>,
    /// The lines of the kernel in view.
    kernel: Option<RangeInclusive<u32>>,
    follows_another: bool,
}

impl Shown {
    pub fn new(before: Rc<String>, rows: Rc<Rows>, answer: Option<&Answer>) -> Self {
        let kernel =
            answer.and_then(Answer::kernel).map(|kernel| kernel.at.line..=kernel.last_line);
        let first = answer.and_then(|answer| answer.kernels.iter().map(|kernel| kernel.line).min());
        let follows_another = kernel.as_ref().map(|lines| *lines.start()) > first;
        Self { before, rows, kernel, follows_another }
    }
}

#[wasm_bindgen]
#[derive(Default)]
pub struct Layout {
    shown: Shown,
    hunks: Vec<Hunk>,
    folding: Folding,
}

/// Lines of one pane that a step added, removed or changed.
#[derive(Serialize)]
struct ChangedLines {
    lines: Lines,
    kind: &'static str,
    title: String,
}

fn plain(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect("it holds only text and small numbers")
}

#[wasm_bindgen]
impl Layout {
    pub fn show(&mut self, shown: Shown) {
        self.hunks = hunks(&shown.rows);
        self.shown = shown;
    }

    /// Forgets all that belongs to one document.
    pub fn clear(&mut self) {
        self.show(Shown::default());
        self.folding.toggled.clear();
    }

    pub fn fold(&mut self, unchanged: bool, added: bool) {
        (self.folding.unchanged, self.folding.added) = (unchanged, added);
        self.folding.toggled.clear();
    }

    #[wasm_bindgen(js_name = toggleAdded)]
    pub fn toggle_added(&mut self, line: u32) {
        self.folding.toggle_added(line);
    }

    /// If a lowered line is added code, the line of the editor that this code lies above.
    #[wasm_bindgen(js_name = addedAbove)]
    pub fn added_above(&self, line: u32) -> Option<u32> {
        let hunk = self.hunks.iter().find(|hunk| hunk.after.contains(&line))?;
        (hunk.change == Change::Added).then_some(hunk.before.start)
    }

    /// Each pane's gaps and folds, given the lines of the editor that were visited or are marked.
    pub fn blocks(&mut self, opened: Vec<u32>, mut kept: Vec<u32>) -> JsValue {
        kept.extend(
            self.shown.kernel.as_ref().filter(|_| self.shown.follows_another).map(|it| *it.start()),
        );
        kept.sort_unstable();
        (self.folding.opened, self.folding.kept) = (opened, kept);
        plain(&self.folding.blocks(&self.hunks))
    }

    pub fn changes(&self, lowered: bool) -> JsValue {
        let changed = self.hunks.iter().filter_map(|hunk| {
            let lines = if lowered { &hunk.after } else { &hunk.before };
            let kind = hunk.change.name();
            (hunk.change != Change::Same && !lines.is_empty()).then(|| ChangedLines {
                lines: lines.clone(),
                kind,
                title: hunk.step.map_or(kind.into(), |step| format!("{kind}: {}", step.label())),
            })
        });
        plain(&changed.collect::<Vec<_>>())
    }

    pub fn origin(&self, line: u32) -> Option<u32> {
        self.shown.rows.origin(line)
    }

    /// The lowered lines that stem from some lines of the editor, or from any that names a symbol.
    pub fn descendants(&self, mut lines: Vec<u32>, symbol: Option<String>) -> Vec<u32> {
        lines.extend(symbol.iter().flat_map(|name| lines_naming(&self.shown.before, name)));
        lines.sort_unstable();
        if lines.is_empty() { lines } else { self.shown.rows.descendants(&lines) }
    }

    /// The line of the editor at which to start reading.
    #[wasm_bindgen(js_name = firstChange)]
    pub fn first_change(&self) -> u32 {
        let within = self.shown.kernel.clone().unwrap_or(1..=u32::MAX);
        first_change(&self.hunks, within.clone()).unwrap_or(*within.start())
    }

    /// Whether the top of the text would show another kernel than the one in view.
    #[wasm_bindgen(js_name = startsWithAnother)]
    pub fn starts_with_another(&self) -> bool {
        self.shown.follows_another
    }

    pub fn tokens(&self, line: &str) -> JsValue {
        plain(&line_tokens(line))
    }
}
