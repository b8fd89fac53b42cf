//! Writes a report for a terminal.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use rustc_hash::FxHashMap;
use textwrap::core::display_width;

use crate::present::document::{Block, Document, Outline, Table};
use crate::report::model::{Diagnostic, Severity};
use ldscope_base::limits::MAX_LINES;
use ldscope_base::words::{escape, is_invisible};
use ldscope_builds::IrFile;
use ldscope_ir::source::Source;

pub(super) const WIDTH: usize = 100;

/// What a table may take where the output is no terminal.
pub const USUAL_TABLE_WIDTH: usize = 132;

/// Only so much of a line is quoted, since one can hold megabytes.
const QUOTED_BYTES: usize = 4096;

/// The input that diagnostics quote.
pub struct Excerpts<'a> {
    name: String,
    lines: Vec<&'a str>,
}

/// Diagnostics quote their lines from `modules`: from the first, if they name no file.
pub fn outline(outline: &Outline, modules: &[IrFile], table_width: usize) -> String {
    let first = modules.first().map_or("", |module| &module.name);
    let files: Vec<_> =
        outline.diagnostics.iter().map(|found| found.file.as_deref().unwrap_or(first)).collect();
    let quoted = modules.iter().filter(|module| files.contains(&module.name.as_str()));
    let sources: FxHashMap<_, _> =
        quoted.map(|module| (module.name.as_str(), Source::new(module.text.clone()))).collect();
    let mut excerpts = FxHashMap::default();
    let mut parts = vec![write(&outline.summary, table_width)];
    for (found, file) in outline.diagnostics.iter().zip(files) {
        let new = || Excerpts::new(file, sources.get(file).map_or("", Source::text));
        parts.push(excerpts.entry(file).or_insert_with(new).diagnostic(found));
    }
    parts.push(write(&outline.details, table_width));
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}

pub(super) fn write(document: &Document, table_width: usize) -> String {
    document.write(|block| match block {
        Block::Heading(level, text) => {
            let title = plain(text);
            let rule = if *level == 1 { "=" } else { "-" };
            format!("{title}\n{}", rule.repeat(display_width(&title).min(WIDTH)))
        }
        Block::Paragraph(text) => wrap(text, "", WIDTH),
        Block::Bullet(depth, text) => wrap(text, &("  ".repeat(*depth) + "- "), WIDTH),
        Block::Table(rows) => table(rows, table_width),
        Block::Diagram(lines) => textwrap::indent(lines.trim_end(), "  "),
    })
}

fn plain(text: &str) -> String {
    escape(&text.replace('`', ""), is_invisible)
}

pub(super) fn wrap(text: &str, marker: &str, width: usize) -> String {
    let indent = " ".repeat(marker.len());
    let options = textwrap::Options::new(width)
        .initial_indent(marker)
        .subsequent_indent(&indent)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    // Code stays on one line, so that it can be copied.
    let text = escape(text, is_invisible);
    let glue = |(at, piece): (usize, &str)| {
        if at % 2 == 1 { piece.replace(' ', "\u{a0}") } else { piece.to_owned() }
    };
    let glued: Vec<_> = text.split('`').enumerate().map(glue).collect();
    textwrap::fill(&glued.join("`"), options).replace('\u{a0}', " ")
}

/// In one that is too wide, each row's names and advice go on a line above its figures.
fn table(table: &Table, width: usize) -> String {
    let mut rows: Vec<Vec<String>> = vec![table.columns.iter().map(|c| plain(&c.title)).collect()];
    rows.extend(table.rows.iter().map(|row| row.iter().map(|cell| plain(&cell.text)).collect()));
    let all: Vec<_> = (0..table.columns.len()).collect();
    let lines = aligned(table, &rows, &all);
    let (apart, rest): (Vec<usize>, Vec<usize>) =
        all.iter().partition(|&&at| table.columns[at].may_stand_apart);
    if apart.is_empty() || lines.iter().all(|line| display_width(line) <= width) {
        return lines.join("\n");
    }
    let two_lines = |(row, figures): (&Vec<String>, String)| {
        let cells: Vec<_> =
            apart.iter().map(|&at| &*row[at]).filter(|cell| !cell.is_empty()).collect();
        let options = textwrap::Options::new(width).initial_indent("  ").subsequent_indent("   ");
        format!("{}\n  {figures}", textwrap::fill(&cells.join("  |  "), options))
    };
    Vec::from_iter(rows.iter().zip(aligned(table, &rows, &rest)).map(two_lines)).join("\n")
}

fn aligned(table: &Table, rows: &[Vec<String>], columns: &[usize]) -> Vec<String> {
    let widths: Vec<_> = columns.iter().map(|&at| column_width(rows, at)).collect();
    let line = |row: &Vec<String>| {
        let mut line = String::new();
        for (&at, width) in columns.iter().zip(&widths) {
            let (cell, gap) = (&row[at], " ".repeat(width.saturating_sub(display_width(&row[at]))));
            let [left, right] =
                if table.columns[at].is_numeric { [&gap, cell] } else { [cell, &gap] };
            line.extend(["  ", left, right]);
        }
        line.trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

/// A name that is far longer than the rest overflows its own row instead of widening every row.
fn column_width(rows: &[Vec<String>], column: usize) -> usize {
    let mut widths: Vec<_> = rows.iter().map(|row| display_width(&row[column])).collect();
    widths.sort();
    let widest_allowed = (widths[widths.len() / 2] * 3 / 2).max(WIDTH / 2);
    widths.into_iter().rfind(|&width| width <= widest_allowed).unwrap_or(0)
}

pub(super) fn level(severity: Severity) -> Level<'static> {
    match severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    }
}

impl<'a> Excerpts<'a> {
    pub fn new(name: &str, text: &'a str) -> Self {
        Self { name: escape(name, is_invisible), lines: text.lines().take(MAX_LINES + 1).collect() }
    }

    pub fn diagnostic(&self, found: &Diagnostic) -> String {
        let level = level(found.severity);
        let message = escape(&found.message, is_invisible);
        let mut group = Group::with_title(level.primary_title(message).id(found.code.name()));
        if let Some(line) = found.line {
            group = self.quote(group, line as usize, found.column.unwrap_or(1) as usize);
        }
        let source = found.source.iter().map(|at| format!("from {}", at.code()));
        let related = found.related.iter().map(|it| format!("line {}: {}", it.line, it.sentence()));
        let footer = |level: Level<'static>, text: &str| level.message(wrap(text, "", WIDTH - 14));
        group = group
            .elements(source.chain(related).map(|note| footer(Level::NOTE, &note)))
            .elements(found.help.iter().map(|help| footer(Level::HELP, help)));
        Renderer::plain().term_width(WIDTH).render(&[group]) + "\n"
    }

    fn quote<'g>(&'g self, group: Group<'g>, line: usize, column: usize) -> Group<'g> {
        let text = self
            .lines
            .get(line - 1)
            .filter(|text| column < QUOTED_BYTES && !text.trim().is_empty());
        let Some(text) = text else {
            return group.element(Origin::path(&self.name).line(line).char_column(column));
        };
        let (text, start) = window(text, column);
        let before = &text[..start];
        let shown = |text| escape(text, |c| c != '\t' && is_invisible(c));
        let (start, text) = (shown(before).len(), shown(text));
        let word = text[start..].find([' ', '\t', ',', '(', ')']).unwrap_or(text.len() - start);
        let snippet = Snippet::source(text).path(&self.name).line_start(line);
        group.element(snippet.annotation(AnnotationKind::Primary.span(start..start + word)))
    }
}

/// The part of a line to quote, and the byte offset of a UTF-16 column in it.
fn window(line: &str, column: usize) -> (&str, usize) {
    let mut units = 0;
    let at_column = line.char_indices().find(|(_, c)| {
        units += c.len_utf16();
        units >= column
    });
    let start = at_column.map_or(line.len(), |(at, _)| at);
    (&line[..line.floor_char_boundary(start + QUOTED_BYTES)], start)
}
