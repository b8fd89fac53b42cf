//! A recursive-descent parser for the IR of LLVM 14 to 23. It checks names and types as it goes,
//! so that each error points at the token that caused it.

mod attrs;
mod call;
mod constant;
mod cursor;
mod function;
mod inst;
mod locals;
mod memory;
mod metadata;
mod top_level;
mod types;
mod typing;
mod variable;
mod weight;

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::error::{ErrorKind, InputResult};
use crate::ir::{Body, GlobalId, InstId, Module, Numbered, Symbol, TypeId};
use crate::lexer::{Token, unquote};
use crate::source::{Source, Span};

/// Whether a module must define all the metadata that it mentions, as LLVM demands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tail {
    Whole,
    MayBeCut,
}

pub struct Parsed {
    pub module: Module,
    /// The first mention of each attribute group that is not defined, which LLVM lets pass.
    pub missing_groups: Vec<Span>,
    /// Likewise for metadata nodes.
    pub missing_nodes: Vec<Span>,
}

struct Parser<'s> {
    text: &'s str,
    token: Token,
    span: Span,
    previous_end: u32,
    depth: u32,
    counts: weight::Counts,
    module: Module,
    /// Each type name met so far, with where it was first used unless it has been defined.
    type_names: IndexMap<Key<'s>, (TypeId, Option<Span>), FxBuildHasher>,
    alias_uses: u32,
    numbered_globals: Numbered<GlobalId>,
    /// Each comdat met so far, likewise.
    comdats: IndexMap<Key<'s>, Option<Span>, FxBuildHasher>,
    unknown_attributes: FxHashMap<&'s str, Span>,
    /// Where each attribute group was first mentioned.
    group_mentions: IndexMap<u32, Span, FxBuildHasher>,
    intrinsic_calls: Vec<(GlobalId, InstId)>,
    /// The function being read. Its buffers are used again for the next.
    body: Body,
    result_ty: TypeId,
    locals: locals::Locals<'s>,
}

/// A name as a table holds it: `%a` and `%"a"` are one name, `%1` and `%"1"` two.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Key<'s> {
    Named(Cow<'s, [u8]>),
    Numbered(u32),
}

impl Key<'_> {
    fn symbol(&self) -> Symbol {
        match self {
            Self::Named(bytes) => Symbol::Named(Arc::from(&**bytes)),
            Self::Numbered(number) => Symbol::Numbered(*number),
        }
    }
}

pub fn module(source: &Arc<Source>, triple: Option<&str>, tail: Tail) -> InputResult<Parsed> {
    let text = source.text();
    let mut parser = Parser {
        text,
        token: Token::End,
        span: Span::default(),
        previous_end: 0,
        depth: 0,
        counts: weight::Counts::of(text)?,
        module: Module::new(source.clone()),
        type_names: IndexMap::default(),
        alias_uses: 0,
        numbered_globals: Numbered::default(),
        comdats: IndexMap::default(),
        unknown_attributes: FxHashMap::default(),
        group_mentions: IndexMap::default(),
        intrinsic_calls: Vec::new(),
        body: Body::default(),
        result_ty: TypeId::VOID,
        locals: locals::Locals::default(),
    };
    // A global is mentioned two or three times, and lowering adds more.
    parser.module.reserve(memchr::memchr_iter(b'@', text.as_bytes()).count().min(1 << 20) / 2);
    let outcome = parser.entities(triple);
    // Past the limit the text seems to end, so any other error is only a sign of that.
    parser.module.weight = parser.weight()?;
    outcome?;
    parser.finish(tail)
}

impl<'s> Parser<'s> {
    fn entities(&mut self, triple: Option<&str>) -> InputResult<()> {
        self.advance();
        self.header(triple)?;
        while self.token != Token::End {
            self.top_level_entity()?;
        }
        Ok(())
    }

    /// The key for the name at `name`, which starts with a sigil.
    #[inline(always)]
    fn key(&self, name: Span) -> InputResult<Key<'s>> {
        self.bare_key(Span::new(name.start + 1, name.end))
    }

    /// Likewise, for a name without its sigil or colon.
    #[inline(always)]
    fn bare_key(&self, name: Span) -> InputResult<Key<'s>> {
        let bytes = &self.text.as_bytes()[name.range()];
        match bytes {
            [b'"', ..] => Ok(Key::Named(unquote(&self.text[name.range()]))),
            _ if bytes.iter().all(u8::is_ascii_digit) => self.name_number(bytes).map(Key::Numbered),
            _ => Ok(Key::Named(Cow::Borrowed(bytes))),
        }
    }

    /// Kept short, so that counting on from any number is safe.
    #[inline]
    fn name_number(&self, digits: &[u8]) -> InputResult<u32> {
        if digits.len() > 9 {
            return Err(
                self.error(ErrorKind::Limit, "this number is longer than the limit of 9 digits")
            );
        }
        Ok(digits.iter().fold(0, |number, digit| number * 10 + u32::from(digit - b'0')))
    }
}
