//! Writes a report as GitHub-flavoured Markdown, in which users' text stays text.

use crate::present::builds::{self, View};
use crate::present::document::{Block, Document, Outline, Table};
use crate::report::model::BuildsReport;
use crate::report::model::Diagnostic;
use crate::report::places::place;
use ldscope_base::words::{code, escape, is_invisible};

/// The whole report.
pub fn markdown(report: &BuildsReport) -> String {
    outline(builds::outline(report, View::default()))
}

pub fn outline(outline: Outline) -> String {
    let mut document = outline.summary;
    if !outline.diagnostics.is_empty() {
        document.heading(1, "Diagnostics");
    }
    for found in outline.diagnostics {
        diagnostic(&mut document, found, outline.names_files);
    }
    document.blocks.extend(outline.details.blocks);
    write(&document)
}

fn diagnostic(document: &mut Document, found: &Diagnostic, names_file: bool) {
    let place = found.line.map(|line| format!(", {}", place(line, &found.source)));
    let file = found.file.as_deref().filter(|_| names_file && place.is_some());
    let file = file.map(|file| format!(" (in {})", code(file))).unwrap_or_default();
    let (severity, code, place) = (found.severity, found.code, place.unwrap_or_default());
    document.bullet(0, format!("{severity} `{code}`{place}: {}{file}", found.message));
    for related in &found.related {
        document.bullet(1, format!("line {}: {}", related.line, related.sentence()));
    }
    found.help.iter().for_each(|help| document.bullet(1, help));
}

pub(super) fn write(document: &Document) -> String {
    document.write(|block| match block {
        Block::Heading(level, text) => format!("{} {}", "#".repeat(level + 1), inline(text)),
        Block::Paragraph(text) => inline(text),
        Block::Bullet(depth, text) => format!("{}- {}", "  ".repeat(*depth), inline(text)),
        Block::Table(rows) => table(rows),
        Block::Diagram(lines) => format!("```text\n{}\n```", lines.trim_end()),
    })
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    // A pipe ends a cell even inside a code span, and parsers differ on an escaped one.
    let cell = |text: &String| inline(&escape(text, |c| c == '|'));
    let rule = |is_numeric| if is_numeric { "---:" } else { "---" }.to_owned();
    let mut lines = vec![
        line(table.columns.iter().map(|column| cell(&column.title)).collect()),
        line(table.columns.iter().map(|column| rule(column.is_numeric)).collect()),
    ];
    lines.extend(table.rows.iter().map(|row| line(row.iter().map(|it| cell(&it.text)).collect())));
    lines.join("\n")
}

/// Keeps code spans, and escapes whatever else Markdown would read as markup.
fn inline(text: &str) -> String {
    let text = escape(text, is_invisible);
    let pieces: Vec<&str> = text.split('`').collect();
    let mut out = String::with_capacity(text.len());
    for (at, piece) in pieces.iter().enumerate() {
        let is_span = at % 2 == 1 && at + 1 < pieces.len();
        if !is_span {
            push_escaped(&mut out, piece);
        } else if !piece.is_empty() {
            // Two spans that touched would leave a run of backticks that closes neither.
            out.extend([if out.ends_with('`') { " `" } else { "`" }, piece, "`"]);
        }
    }
    out
}

fn push_escaped(out: &mut String, text: &str) {
    for c in text.chars() {
        if "\\*_[]<>&|~#$@".contains(c) {
            out.push('\\');
        }
        out.push(c);
    }
}

#[cfg(test)]
mod tests {
    use super::inline;

    #[test]
    fn markup_survives_only_as_whole_code_spans() {
        assert_eq!(inline("`<b>` and <b>"), "`<b>` and \\<b\\>");
        assert_eq!(inline("a ` <b>"), "a  \\<b\\>");
        assert_eq!(inline("`a``<b>`"), "`a` `<b>`");
        assert_eq!(inline("a\n# b"), "a\\\\0A\\# b");
    }
}
