//! A rewritten module's text, lined up with the input's row by row.

mod tokens;

use serde::{Deserialize, Serialize};

pub use self::tokens::{LineToken, TokenKind, line_tokens, lines_naming};
use crate::ir::{Module, Step};
use crate::source::{Source, Span};
use crate::syntax::{Mark, print_marked};

/// One row of the side-by-side view. Lines count from 1, and each line of either text is in one row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub before: Option<u32>,
    pub after: Option<u32>,
    /// The rewrite that added, changed or removed the line; `None` if it is unchanged.
    pub step: Option<Step>,
    /// For an added line, the input's line that it serves.
    pub cause: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listing {
    pub text: String,
    pub rows: Vec<Row>,
}

impl Listing {
    /// The printer says where each line comes from, so nothing is guessed as a diff would.
    pub fn of(module: &Module) -> Self {
        let (text, marks) = print_marked(module).unwrap_or_else(|error| {
            (
                format!("; Not shown: {}.\n", error.message),
                vec![(0, Mark::Added(error.span, Step::Frame))],
            )
        });
        let mut aligner = Aligner {
            source: &module.source,
            rows: Vec::new(),
            next_before: 1,
            next_after: 1,
            line: Line::default(),
            latest_step: None,
        };
        let ends = marks.iter().skip(1).map(|&(offset, _)| offset as usize).chain([text.len()]);
        for (&(start, mark), end) in marks.iter().zip(ends) {
            aligner.stretch(mark, &text[start as usize..end]);
        }
        // The empty line after the last line end is one that editors show too.
        aligner.line.before.get_or_insert(module.source.line_count());
        aligner.end_line();
        aligner.skip_to(module.source.line_count() + 1);
        let mut rows = aligner.rows;
        mark_shared_lines(&mut rows, module.source.text(), &text, aligner.latest_step);
        Self { rows: lead_expansions_by_their_atomic(rows), text }
    }
}

/// An atomic's replacement is the last line of its expansion, which may be a screen long. The
/// input's line gets a row of its own above the expansion, where a reader looks for it.
fn lead_expansions_by_their_atomic(rows: Vec<Row>) -> Vec<Row> {
    let mut led: Vec<Row> = Vec::with_capacity(rows.len());
    for mut row in rows {
        if row.before.is_some() && row.step == Some(Step::AtomicExpand) {
            let serves = |added: &&Row| {
                (added.before, added.cause, added.step) == (None, row.before, row.step)
            };
            let start = led.len() - led.iter().rev().take_while(serves).count();
            if start < led.len() {
                led.insert(start, Row { after: None, ..row });
                if row.after.is_none() {
                    continue;
                }
                row.cause = row.before.take();
            }
        }
        led.push(row);
    }
    led
}

/// Where the input has several items on one line, a rewrite of one also changes what is left of
/// the line. Such a row takes the step of the next row that has one.
fn mark_shared_lines(rows: &mut [Row], before: &str, after: &str, mut step: Option<Step>) {
    let [before, after] = [before, after].map(|text| lines(text).collect::<Vec<_>>());
    for row in rows.iter_mut().rev() {
        step = row.step.or(step);
        if row.step.is_none() {
            let old = row.before.map_or("", |line| before[line as usize - 1]);
            let new = row.after.map_or("", |line| after[line as usize - 1]);
            row.step = step.filter(|_| old != new && old.trim() != new.trim());
        }
    }
}

/// Each line with its line end, and then what follows the last. In wasm, `str::split` is far slower.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1).chain([text.len()]);
    ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]))
}

/// What is known so far of the output line that is being read.
#[derive(Default)]
struct Line {
    before: Option<u32>,
    step: Option<Step>,
    cause: Option<u32>,
}

struct Aligner<'a> {
    source: &'a Source,
    rows: Vec<Row>,
    next_before: u32,
    next_after: u32,
    line: Line,
    /// The step to blame for input lines that have no output line.
    latest_step: Option<Step>,
}

impl Aligner<'_> {
    fn stretch(&mut self, mark: Mark, text: &str) {
        let (mut before, step, cause) = match mark {
            Mark::Copied(offset) => (Some(self.source.line(offset)), None, None),
            Mark::Edited(span, step) => (Some(self.source.line(span.start)), Some(step), None),
            Mark::Added(span, step) => {
                (None, Some(step), (span != Span::default()).then(|| self.source.line(span.start)))
            }
            Mark::Removed(span, step) => {
                self.latest_step = Some(step);
                if self.line.before.is_none() {
                    self.skip_to(self.source.line(span.end) + 1);
                }
                if text.is_empty() {
                    return;
                }
                (None, Some(step), None)
            }
        };
        let last = match mark {
            Mark::Edited(span, _) => self.source.line(span.end),
            _ => u32::MAX,
        };
        self.line.step = self.line.step.or(step);
        for piece in lines(text).filter(|piece| !piece.is_empty()) {
            self.line =
                Line { before: self.line.before.or(before), step: self.line.step.or(step), cause };
            if piece.as_bytes().last() == Some(&b'\n') {
                self.end_line();
                before = before.map(|line| line + 1).filter(|&line| line <= last);
            }
        }
    }

    fn end_line(&mut self) {
        let Line { before, step, cause } = std::mem::take(&mut self.line);
        // An input line that a rewrite has split in two stands beside the first part.
        let before = before.filter(|&line| line >= self.next_before);
        if let Some(line) = before {
            self.skip_to(line);
            self.next_before += 1;
        }
        self.rows.push(Row { before, after: Some(self.next_after), step, cause });
        self.next_after += 1;
        self.latest_step = step.or(self.latest_step);
    }

    fn skip_to(&mut self, line: u32) {
        let step = self.latest_step;
        self.rows.extend((self.next_before..line).map(|before| Row {
            before: Some(before),
            after: None,
            step,
            cause: None,
        }));
        self.next_before = self.next_before.max(line);
    }
}
