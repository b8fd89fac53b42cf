//! Writes a check for a terminal, a pull request, GitHub's log or an editor.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use ldscope_base::words::{code, escape, is_invisible};

use super::{markdown, text};
use crate::present::check::{gaps, headline, outline, owners, particulars, place};
use crate::present::document::Document;
use crate::report::check::model::{Check, Finding, Line};
use crate::report::model::Severity;

/// Shows at most `most` findings of each code.
pub fn text(check: &Check, most: usize) -> String {
    let (findings, ending) = outline(check, most);
    let mut parts: Vec<_> = findings.iter().map(|finding| excerpt(check, finding)).collect();
    parts.push(text::write(&ending, text::WIDTH).replace(":\n\n- ", ":\n- "));
    parts.join("\n")
}

fn visible(text: &str) -> String {
    escape(text, is_invisible)
}

fn excerpt(check: &Check, finding: &Finding) -> String {
    let found = &finding.diagnostic;
    let title = text::level(found.severity).primary_title(visible(&found.message));
    let mut group = Group::with_title(title.id(found.code.name()));
    let footer =
        |level: Level<'static>, words: &str| level.message(text::wrap(words, "", text::WIDTH - 14));
    let mut notes = Vec::new();
    if let Some(line) = &finding.at {
        group = match &line.text {
            Some(text) => group.element(quote(line, text, AnnotationKind::Primary, None)),
            None => group.element(Origin::path(visible(&line.file)).line(line.number as usize)),
        };
    }
    for (line, related) in finding.related.iter().zip(&found.related) {
        match line.as_ref().map(|line| (line, &line.text)) {
            Some((line, Some(text))) if Some(line) != finding.at.as_ref() => {
                let label = Some(visible(&related.message));
                group = group.element(quote(line, text, AnnotationKind::Context, label));
            }
            Some((line, _)) => notes.push(format!("{}: {}", place(line), related.message)),
            None => {}
        }
    }
    notes.extend(owners(check, finding));
    let repeat =
        finding.repeat.iter().map(|it| Level::NOTE.with_name("repeat").message(visible(it)));
    group = group
        .elements(notes.iter().map(|note| footer(Level::NOTE, note)))
        .elements(found.help.iter().map(|help| footer(Level::HELP, help)))
        .elements(repeat);
    Renderer::plain().term_width(text::USUAL_TABLE_WIDTH).render(&[group]) + "\n"
}

fn quote<'a>(
    line: &Line,
    text: &str,
    kind: AnnotationKind,
    label: Option<String>,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let text = escape(text, |c| c != '\t' && is_invisible(c));
    let span = kind.span(text.len() - text.trim_start().len()..text.len());
    let snippet = Snippet::source(text).path(visible(&line.file)).line_start(line.number as usize);
    snippet.annotation(span.label(label))
}

pub fn markdown(check: &Check, most: usize) -> String {
    let (findings, ending) = outline(check, most);
    let mut document = Document::default();
    for finding in findings {
        let found = &finding.diagnostic;
        let at = finding.at.as_ref().map(|it| format!(" at {}", place(it))).unwrap_or_default();
        document.bullet(0, format!("{} `{}`{at}: {}", found.severity, found.code, found.message));
        let quoted = finding
            .at
            .iter()
            .filter_map(|it| Some(code(&it.text.as_ref()?.trim().replace('\t', " "))));
        quoted.chain(particulars(check, finding)).for_each(|it| document.bullet(1, it));
    }
    document.blocks.extend(ending.blocks);
    markdown::write(&document)
}

/// `file:line:column: severity: message [code]`, as a compiler writes it.
pub fn short(check: &Check) -> String {
    let start = |line: &Line| format!("{}:{}:{}", line.file, line.number, line.column());
    let mut lines = Vec::new();
    for finding in check.findings() {
        let found = &finding.diagnostic;
        let at =
            finding.at.as_ref().map(start).or(found.file.as_ref().map(|it| format!("{it}:1:1")));
        let at = at.as_deref().unwrap_or("ldscope");
        lines.push(format!("{at}: {}: {} [{}]", found.severity, found.message, found.code));
        let related = finding.related.iter().zip(&found.related);
        lines.extend(related.filter_map(|(line, it)| {
            Some(format!("{}: note: {}", start(line.as_ref()?), it.message))
        }));
    }
    lines.into_iter().chain(closing_lines(check)).map(|line| visible(&line) + "\n").collect()
}

/// Workflow commands, which GitHub shows on the lines of a pull request.
pub fn github(check: &Check) -> String {
    let data = |text: &str| visible(text).replace('%', "%25");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    let command = |finding: &Finding| {
        let found = &finding.diagnostic;
        let level = if found.severity == Severity::Note { "notice" } else { found.severity.name() };
        let at = match (&finding.at, &found.file) {
            (Some(at), _) => {
                format!(",file={},line={},col={}", property(&at.file), at.number, at.column())
            }
            (None, Some(file)) => format!(",file={}", property(file)),
            (None, None) => String::new(),
        };
        let lines = [found.message.clone()].into_iter().chain(particulars(check, finding));
        let message = Vec::from_iter(lines.map(|it| data(&it))).join("%0A");
        format!("::{level} title={}{at}::{message}\n", found.code)
    };
    let closing = closing_lines(check).map(|line| visible(&line) + "\n");
    check.findings().into_iter().map(command).chain(closing).collect()
}

fn closing_lines(check: &Check) -> impl Iterator<Item = String> {
    [headline(check)]
        .into_iter()
        .chain(gaps(check).into_iter().map(|it| format!("Not covered: {it}")))
}
