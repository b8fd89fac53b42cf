//! Spells a fix as edits to the text of one `atomicrmw`.

use std::cell::OnceCell;

use super::fixes::metadata;
use crate::ir::Ordering;
use crate::lexer::{Token, tokens};
use crate::passes::atomic::fix::Change;
use crate::report::model::TextEdit;
use crate::source::{Source, Span};

pub struct TextEditor<'a> {
    source: &'a Source,
    /// The start of a name that the source does not contain.
    free_stem: OnceCell<String>,
}

/// The parts of an `atomicrmw` that a fix may change.
#[derive(Default)]
struct Parts {
    /// With its type.
    pointer: Span,
    /// The quoted name, if there is one.
    scope: Option<Span>,
    ordering: u32,
}

impl<'a> TextEditor<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, free_stem: OnceCell::new() }
    }

    pub fn edits(&self, atomic: Span, changes: &[Change]) -> Vec<TextEdit> {
        let parts = self.parts(atomic);
        let mut edits = Vec::new();
        if changes.contains(&Change::GlobalPointer) {
            let name = format!("%{}{}", self.free_stem(), atomic.start);
            let pointer = self.source.slice(parts.pointer);
            let cast = format!("{name} = addrspacecast {pointer} to ptr addrspace(1)\n  ");
            edits.push(self.edit(Span::at(atomic.start), cast));
            edits.push(self.edit(parts.pointer, format!("ptr addrspace(1) {name}")));
        }
        if changes.contains(&Change::AgentScope) {
            edits.push(match parts.scope {
                Some(scope) if self.source.slice(scope) == "\"\"" => {
                    self.edit(scope, "\"agent\"".into())
                }
                Some(scope) => self.edit(scope, "\"agent-one-as\"".into()),
                None => self.edit(Span::at(parts.ordering), "syncscope(\"agent\") ".into()),
            });
        }
        let kinds = changes.iter().filter_map(|&change| metadata(change));
        let attachments: String = kinds.flat_map(|kind| [", !", kind, " !{}"]).collect();
        if !attachments.is_empty() {
            edits.push(self.edit(Span::at(atomic.end), attachments));
        }
        edits
    }

    fn parts(&self, atomic: Span) -> Parts {
        let spanned = tokens(self.source.slice(atomic)).map(|(token, text, at)| {
            let start = atomic.start + at as u32;
            (token, text, Span::new(start, start + text.len() as u32))
        });
        let after_keyword = spanned.skip_while(|token| token.1 != "atomicrmw").skip(1);
        let operands = after_keyword.filter(|token| token.1 != "volatile").skip(1);
        let (mut parts, mut depth, mut in_pointer) = (Parts::default(), 0i32, true);
        for (token, text, span) in operands {
            match token {
                Token::OpenParen | Token::OpenAngle | Token::OpenBracket | Token::OpenBrace => {
                    depth += 1
                }
                Token::CloseParen | Token::CloseAngle | Token::CloseBracket | Token::CloseBrace => {
                    depth -= 1
                }
                Token::Comma if depth == 0 => in_pointer = false,
                Token::String if !in_pointer => parts.scope = Some(span),
                Token::Word if Ordering::from_keyword(text).is_some() => {
                    parts.ordering = span.start;
                    break;
                }
                _ => {}
            }
            if in_pointer {
                parts.pointer = Span::new(
                    if parts.pointer.is_empty() { span.start } else { parts.pointer.start },
                    span.end,
                );
            }
        }
        parts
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
