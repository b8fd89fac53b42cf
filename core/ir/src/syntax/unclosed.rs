//! Finds the quote that was left open. A string may span lines, so the parser fails further on.

use crate::error::{ErrorKind, InputError};
use crate::lexer::{Token, token_from};
use crate::source::Span;

/// The lexer may read far ahead before it finds that a character is no token.
const MAX_STRAYS: u32 = 64;

/// The error as it is or, if an open quote runs into its line, one at that quote.
pub fn explain(text: &str, error: Box<InputError>) -> Box<InputError> {
    if !matches!(error.kind, ErrorKind::Syntax | ErrorKind::Invalid | ErrorKind::TypeMismatch) {
        return error;
    }
    match open_quote(text, error.span.start) {
        Some(quote) => {
            let span = Span::new(quote, quote + 1);
            InputError::new(
                ErrorKind::Syntax,
                span,
                "a string opens on this line and is never closed",
            )
        }
        None => error,
    }
}

/// After an open quote all strings are inside out, so every line end up to the error is in one.
fn open_quote(text: &str, error: u32) -> Option<u32> {
    let (mut end, mut open, mut strays) = (0, None, 0);
    loop {
        let (token, span) = token_from(text, end);
        if token == Token::End || text[end as usize..span.start as usize].contains('\n') {
            if span.start > error || token == Token::End {
                return open.filter(|_| end >= error);
            }
            open = None;
        }
        let rest = &text[span.start as usize..];
        let after_sigil = rest.strip_prefix(['@', '%', '$']).unwrap_or(rest);
        let quote = after_sigil.starts_with('"').then_some((text.len() - after_sigil.len()) as u32);
        strays += u32::from(token == Token::Stray);
        if token == Token::Stray && (quote.is_some() || strays > MAX_STRAYS) {
            return open.or(quote);
        }
        if text[span.range()].contains('\n') {
            open = open.or(quote);
        }
        end = span.end;
    }
}
