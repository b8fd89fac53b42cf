//! Spells a fix as edits to the text of one atomic.

use std::cell::OnceCell;

use crate::report::model::TextEdit;
use ldscope_ir::Ordering;
use ldscope_ir::lexer::{Token, tokens};
use ldscope_ir::scope::{Level, Scope};
use ldscope_ir::source::{Source, Span};
use ldscope_llc::passes::atomic::facts::UNSAFE_ATTRIBUTE;
use ldscope_llc::passes::atomic::fix::Change;

pub struct TextEditor<'a> {
    source: &'a Source,
    /// The start of a name that the source does not contain.
    free_stem: OnceCell<String>,
}

/// Where an atomic is in the text.
#[derive(Clone, Copy)]
pub struct Instruction {
    pub span: Span,
    pub scope: Option<Scope>,
    /// The name in the definition of the function that it is compiled in.
    pub function_name: Span,
}

impl<'a> TextEditor<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, free_stem: OnceCell::new() }
    }

    pub fn edits(&self, atomic: Instruction, changes: &[Change]) -> Vec<TextEdit> {
        let span = atomic.span;
        let mut edits = Vec::new();
        for &change in changes {
            match change {
                Change::GlobalPointer => {
                    let name = format!("%{}{}", self.free_stem(), span.start);
                    let pointer = self.pointer(span);
                    let cast = format!(
                        "{name} = addrspacecast {} to ptr addrspace(1)\n  ",
                        self.source.slice(pointer)
                    );
                    edits.push(self.edit(Span::at(span.start), cast));
                    edits.push(self.edit(pointer, format!("ptr addrspace(1) {name}")));
                }
                Change::AgentScope => edits.extend(self.narrow(atomic, Level::Agent)),
                Change::WorkgroupScope => edits.extend(self.narrow(atomic, Level::Workgroup)),
                Change::Monotonic => {
                    edits.extend(self.orderings(span).map(|it| self.edit(it, "monotonic".into())))
                }
                Change::NoFence => edits.push(self.edit(span, String::new())),
                Change::UnsafeAttribute => {
                    let place = Span::at(self.attributes_start(atomic.function_name));
                    edits.push(self.edit(place, format!(" \"{UNSAFE_ATTRIBUTE}\"=\"true\"")));
                }
                Change::NoFineGrained | Change::NoRemote | Change::IgnoreDenormals => {}
            }
        }
        let kinds = changes.iter().filter_map(|&change| change.metadata());
        let attachments: String = kinds.flat_map(|kind| [", !", kind, " !{}"]).collect();
        if !attachments.is_empty() {
            edits.push(self.edit(Span::at(span.end), attachments));
        }
        edits.sort_by_key(|edit| (edit.line, edit.column));
        edits
    }

    fn narrow(&self, atomic: Instruction, level: Level) -> Option<TextEdit> {
        let name = format!("\"{}\"", Scope { level, ..atomic.scope? }.name());
        Some(match self.words(atomic.span).skip_while(|word| word.text != "syncscope").nth(2) {
            Some(old_name) => self.edit(old_name.span, name),
            None => self.edit(
                Span::at(self.orderings(atomic.span).next()?.start),
                format!("syncscope({name}) "),
            ),
        })
    }

    fn orderings(&self, atomic: Span) -> impl Iterator<Item = Span> {
        self.words(atomic)
            .filter(|word| Ordering::from_keyword(word.text).is_some())
            .map(|word| word.span)
    }

    /// An `atomicrmw`'s pointer, with its type.
    fn pointer(&self, atomic: Span) -> Span {
        let after_keyword = self.words(atomic).skip_while(|word| word.text != "atomicrmw").skip(1);
        let operands = after_keyword.filter(|word| word.text != "volatile").skip(1);
        let pointer =
            operands.take_while(|word| word.depth > 0 || word.text != ",").map(|word| word.span);
        pointer.reduce(|first, last| Span::new(first.start, last.end)).unwrap_or_default()
    }

    /// A function's attributes follow its parameters, its `unnamed_addr` and its address space.
    fn attributes_start(&self, name: Span) -> u32 {
        let rest = Span::new(name.end, self.source.text().len() as u32);
        let precedes = |word: &Word| {
            word.depth > 0
                || matches!(word.text, ")" | "unnamed_addr" | "local_unnamed_addr" | "addrspace")
        };
        self.words(rest).take_while(precedes).last().map_or(name.end, |word| word.span.end)
    }

    fn words(&self, within: Span) -> impl Iterator<Item = Word<'a>> + use<'a> {
        let mut depth = 0;
        tokens(self.source.slice(within)).map(move |(token, text, at)| {
            match token {
                Token::OpenParen => depth += 1,
                Token::CloseParen => depth -= 1,
                _ => {}
            }
            let start = within.start + at as u32;
            Word { text, span: Span::new(start, start + text.len() as u32), depth }
        })
    }

    /// One more dot than any name of this kind has so far.
    fn free_stem(&self) -> &str {
        const STEM: &str = "global_pointer";
        self.free_stem.get_or_init(|| {
            let after_stem = self.source.text().split(STEM).skip(1);
            let dots = after_stem.map(|rest| rest.bytes().take_while(|&byte| byte == b'.').count());
            STEM.to_owned() + &".".repeat(dots.max().unwrap_or(0) + 1)
        })
    }

    fn edit(&self, span: Span, text: String) -> TextEdit {
        TextEdit {
            line: self.source.line(span.start),
            column: self.source.column(span.start),
            end_line: self.source.line(span.end),
            end_column: self.source.column(span.end),
            text,
        }
    }
}

struct Word<'a> {
    text: &'a str,
    span: Span,
    /// How many parentheses are open after it.
    depth: i32,
}
