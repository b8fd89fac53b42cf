//! A report as headings, sentences and tables, laid out once for text, Markdown and the page.
//!
//! Every string marks code with backticks. Users' text must go in through `words::code`.

use serde::{Deserialize, Serialize};

use crate::report::model::Diagnostic;

/// What a command prints: the answer, then what is wrong, then the details.
#[derive(Default)]
pub struct Outline<'a> {
    pub summary: Document,
    pub diagnostics: Vec<&'a Diagnostic>,
    pub details: Document,
    /// Whether a line number needs its file's name.
    pub names_files: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Block {
    /// Levels count from 1.
    Heading(usize, String),
    Paragraph(String),
    /// Depths count from 0.
    Bullet(usize, String),
    Table(Table),
    /// Lines in a fixed-width font, which hold none of the user's text.
    Diagram(String),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Table {
    pub columns: Vec<Column>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Column {
    pub title: String,
    pub is_numeric: bool,
    /// Whether its cells go on a line of their own where the table is too wide for a terminal.
    pub may_stand_apart: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    pub text: String,
    pub tone: Tone,
    /// Small print, for which only the page has room.
    pub notes: Vec<String>,
}

/// How an answer should strike its reader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    #[default]
    Plain,
    Good,
    /// It rests on something unknown.
    Unsure,
    Warning,
    Error,
}

impl<'a> Outline<'a> {
    pub fn of(diagnostics: &'a [Diagnostic]) -> Self {
        Self { diagnostics: diagnostics.iter().collect(), ..Self::default() }
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl Cell {
    pub fn toned(text: impl Into<String>, tone: Tone) -> Self {
        Self { tone, ..text.into().into() }
    }

    pub fn with_notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }
}

impl Table {
    /// A title that starts with `>` marks a column of numbers, and one with `^` a column that may stand
    /// apart. Empty columns are left out.
    pub fn new(titles: &[&str], mut rows: Vec<Vec<Cell>>) -> Self {
        let filled = |at: &usize| rows.iter().any(|row| !row[*at].text.is_empty());
        let kept: Vec<usize> = (0..titles.len()).filter(filled).collect();
        for row in &mut rows {
            *row = kept.iter().map(|&at| std::mem::take(&mut row[at])).collect();
        }
        let column = |&at: &usize| Column {
            title: titles[at].trim_start_matches(['>', '^']).to_owned(),
            is_numeric: titles[at].starts_with('>'),
            may_stand_apart: titles[at].starts_with('^'),
        };
        Self { columns: kept.iter().map(column).collect(), rows }
    }
}

impl Document {
    pub fn heading(&mut self, level: usize, text: impl Into<String>) {
        self.blocks.push(Block::Heading(level, text.into()));
    }

    pub fn paragraph(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    pub fn bullet(&mut self, depth: usize, text: impl Into<String>) {
        self.blocks.push(Block::Bullet(depth, text.into()));
    }

    /// A [`Table`] of plain cells.
    pub fn table(&mut self, titles: &[&str], rows: Vec<Vec<String>>) {
        let cells = |row: Vec<String>| row.into_iter().map(Cell::from).collect();
        self.add_table(Table::new(titles, rows.into_iter().map(cells).collect()));
    }

    pub fn add_table(&mut self, table: Table) {
        if !table.rows.is_empty() {
            self.blocks.push(Block::Table(table));
        }
    }

    /// Writes each block, with a blank line between all but neighbouring bullets.
    pub fn write(&self, write_block: impl Fn(&Block) -> String) -> String {
        let mut out = String::new();
        let mut after_bullet = false;
        for block in &self.blocks {
            let is_bullet = matches!(block, Block::Bullet(..));
            if !(out.is_empty() || is_bullet && after_bullet) {
                out.push('\n');
            }
            out += &write_block(block);
            out.push('\n');
            after_bullet = is_bullet;
        }
        out
    }
}
