//! A place in a line of assembly.

use super::Symbols;
use crate::Error;

pub struct Cursor<'a> {
    pub rest: &'a str,
    pub symbols: &'a dyn Symbols,
    /// How many expressions are open.
    pub depth: u8,
    /// What followed the `@` of a symbol in the current expression.
    pub relocation: Option<&'a str>,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, symbols: &'a dyn Symbols) -> Self {
        Self { rest: text.trim(), symbols, depth: 0, relocation: None }
    }

    pub fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim_ascii_start();
        taken
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_there = self.rest.starts_with(text);
        if is_there {
            self.advance(text.len());
        }
        is_there
    }

    /// `quoted` is the text between backticks, as an error shows it.
    pub fn expect(&mut self, quoted: &'static str) -> Result<(), Error> {
        if self.eat(quoted.trim_matches('`')) { Ok(()) } else { Err(self.expected(quoted)) }
    }

    /// The name or number that comes next, which may be empty.
    pub fn peek(&self) -> &'a str {
        let is_end =
            |byte: u8| !byte.is_ascii_alphanumeric() && !matches!(byte, b'_' | b'.' | b'$');
        &self.rest[..self.rest.bytes().position(is_end).unwrap_or(self.rest.len())]
    }

    pub fn word(&mut self) -> &'a str {
        self.advance(self.peek().len())
    }

    /// Whether this sign follows the next word.
    pub fn word_precedes(&self, sign: char) -> bool {
        self.rest[self.peek().len()..].trim_ascii_start().starts_with(sign)
    }

    /// Takes `name(`, if that comes next.
    pub fn eat_call(&mut self, name: &str) -> bool {
        self.peek() == name && self.word_precedes('(') && self.eat(name) && self.eat("(")
    }

    pub fn quoted(&mut self) -> Result<&'a str, Error> {
        let inner = self.rest.strip_prefix('"').and_then(|it| it.split_once('"'));
        let (text, _) = inner.ok_or_else(|| self.expected("text in quotes"))?;
        self.advance(text.len() + 2);
        Ok(text)
    }

    pub fn skip_past(&mut self, quoted: &'static str) -> Result<(), Error> {
        self.advance(self.rest.find(quoted.trim_matches('`')).unwrap_or(self.rest.len()));
        self.expect(quoted)
    }

    pub fn expected(&self, what: &'static str) -> Error {
        let word = self.rest.split([' ', '\t']).next().unwrap_or_default();
        Error::Expected { what, found: word.chars().take(40).collect() }
    }
}
