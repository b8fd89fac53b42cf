//! Moving through the tokens, and reporting what was expected.

use std::str::FromStr;

use super::Parser;
use crate::error::{ErrorKind, InputError, InputResult};
use crate::ir::TypeId;
use crate::lexer::{Token, token_from};
use crate::source::Span;
use ldscope_base::limits::MAX_NESTING;
use ldscope_base::words::quoted;

impl<'s> Parser<'s> {
    #[inline(never)]
    pub(super) fn advance(&mut self) {
        self.previous_end = self.span.end;
        (self.token, self.span) = token_from(self.text, self.span.end);
        self.count_token();
    }

    /// Goes on from `offset`, which is not before the end of the current token.
    #[inline]
    pub(super) fn skip_to(&mut self, offset: usize) {
        self.span.end = offset as u32;
        self.advance();
    }

    pub(super) fn peek(&self) -> Token {
        token_from(self.text, self.span.end).0
    }

    #[inline]
    pub(super) fn spelling(&self) -> &'s str {
        &self.text[self.span.range()]
    }

    #[inline]
    pub(super) fn bytes(&self) -> &'s [u8] {
        &self.text.as_bytes()[self.span.range()]
    }

    /// The text from the current token on.
    #[inline]
    pub(super) fn rest(&self) -> &'s [u8] {
        &self.text.as_bytes()[self.span.start as usize..]
    }

    /// The current token if it is a word, else nothing.
    #[inline]
    pub(super) fn word(&self) -> &'s str {
        if self.token == Token::Word { self.spelling() } else { "" }
    }

    /// All that has been read from `start` on; empty if nothing has.
    #[inline]
    pub(super) fn since(&self, start: u32) -> Span {
        Span::new(start.min(self.previous_end), self.previous_end)
    }

    pub(super) fn starts_a_line(&self) -> bool {
        self.text.as_bytes()[self.previous_end as usize..self.span.start as usize].contains(&b'\n')
    }

    #[inline]
    pub(super) fn eat(&mut self, token: Token) -> bool {
        let found = self.token == token;
        if found {
            self.advance();
        }
        found
    }

    #[inline(always)]
    pub(super) fn at_word(&self, word: &str) -> bool {
        self.token == Token::Word && self.bytes() == word.as_bytes()
    }

    #[inline(always)]
    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let found = self.at_word(word);
        if found {
            self.advance();
        }
        found
    }

    /// Takes the current word if `read` makes something of it.
    #[inline]
    pub(super) fn eat_keyword<T>(&mut self, read: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let value = (self.token == Token::Word).then(|| read(self.spelling()))??;
        self.advance();
        Some(value)
    }

    #[inline]
    pub(super) fn expect(&mut self, token: Token, what: &str) -> InputResult<Span> {
        let span = self.span;
        if self.eat(token) { Ok(span) } else { Err(self.expected(what)) }
    }

    #[inline]
    pub(super) fn comma(&mut self) -> InputResult<()> {
        self.expect(Token::Comma, "`,`").map(drop)
    }

    #[inline(always)]
    pub(super) fn expect_word(&mut self, word: &str) -> InputResult<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected_word(word)) }
    }

    /// A string's text between its quotes, escapes as written.
    pub(super) fn string(&mut self) -> InputResult<Span> {
        let span = self.expect(Token::String, "a string")?;
        Ok(Span::new(span.start + 1, span.end - 1))
    }

    #[inline]
    pub(super) fn number<T: FromStr>(&mut self) -> InputResult<T> {
        if self.token != Token::Int {
            return Err(self.expected("a number"));
        }
        let value = self
            .spelling()
            .parse()
            .map_err(|_| self.error(ErrorKind::Invalid, "this number is out of range"))?;
        self.advance();
        Ok(value)
    }

    /// Reads `item, item, …` up to and including `close`.
    #[inline]
    pub(super) fn list(
        &mut self,
        close: Token,
        mut item: impl FnMut(&mut Self) -> InputResult<()>,
    ) -> InputResult<()> {
        if self.eat(close) {
            return Ok(());
        }
        loop {
            item(self)?;
            if !self.eat(Token::Comma) {
                let wanted = match close {
                    Token::CloseParen => "`,` or `)`",
                    Token::CloseBracket => "`,` or `]`",
                    Token::CloseBrace => "`,` or `}`",
                    _ => "`,` or `>`",
                };
                return self.expect(close, wanted).map(drop);
            }
        }
    }

    /// Passes over a parenthesised group, whatever it holds.
    pub(super) fn skip_parentheses(&mut self) -> InputResult<()> {
        let open = self.expect(Token::OpenParen, "`(`")?;
        let mut depth = 1u32;
        while depth > 0 {
            match self.token {
                Token::OpenParen => depth += 1,
                Token::CloseParen => depth -= 1,
                Token::Stray => return Err(self.expected("`)`")),
                Token::End => {
                    return Err(InputError::new(
                        ErrorKind::Syntax,
                        open,
                        "this `(` is never closed",
                    ));
                }
                _ => {}
            }
            self.advance();
        }
        Ok(())
    }

    /// Runs `inner` one level deeper, refusing before the stack could overflow.
    pub(super) fn nested<T>(
        &mut self,
        inner: impl FnOnce(&mut Self) -> InputResult<T>,
    ) -> InputResult<T> {
        if self.depth == MAX_NESTING {
            return Err(too_deep(self.span));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    #[cold]
    pub(super) fn error(&self, kind: ErrorKind, message: &str) -> Box<InputError> {
        InputError::new(kind, self.span, message)
    }

    #[cold]
    pub(super) fn invalid(&self, at: Span, message: &str) -> Box<InputError> {
        InputError::new(ErrorKind::Invalid, at, message)
    }

    #[cold]
    pub(super) fn mismatch(&self, at: Span, message: &str) -> Box<InputError> {
        InputError::new(ErrorKind::TypeMismatch, at, message)
    }

    /// A type as a message shows it.
    #[cold]
    pub(super) fn type_name(&self, ty: TypeId) -> String {
        quoted(&self.module.types.spell(ty))
    }

    #[cold]
    pub(super) fn expected(&self, what: &str) -> Box<InputError> {
        let (span, found) = match (self.token, self.spelling()) {
            (Token::End, _) => (Span::at(self.previous_end), "the end of the text".into()),
            (Token::Stray, "\"") => (self.span, "a string that is never closed".into()),
            (Token::Stray, stray) if !stray.is_ascii() => (
                self.span,
                format!("the character U+{:04X}", stray.chars().next().map_or(0, u32::from)),
            ),
            (_, spelling) => (self.span, quoted(spelling)),
        };
        InputError::new(ErrorKind::Syntax, span, format!("expected {what}, found {found}"))
    }

    #[cold]
    fn expected_word(&self, word: &str) -> Box<InputError> {
        self.expected(&quoted(word))
    }

    #[cold]
    pub(super) fn about_name(
        &self,
        kind: ErrorKind,
        name: Span,
        predicate: &str,
    ) -> Box<InputError> {
        InputError::new(kind, name, format!("{} {predicate}", quoted(&self.text[name.range()])))
    }

    #[cold]
    pub(super) fn undefined(&self, name: Span) -> Box<InputError> {
        self.about_name(ErrorKind::UndefinedName, name, "is not defined")
    }

    #[cold]
    pub(super) fn redefined(&self, name: Span) -> Box<InputError> {
        self.about_name(ErrorKind::Invalid, name, "is defined twice")
    }
}

#[cold]
pub(super) fn too_deep(span: Span) -> Box<InputError> {
    InputError::new(
        ErrorKind::Limit,
        span,
        format!("this is nested more deeply than the limit of {MAX_NESTING} levels"),
    )
}
