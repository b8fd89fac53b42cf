//! Metadata: where each node ends, and which nodes, globals and locals it mentions.

use logos::Logos;

use super::Parser;
use super::types::is_type_word;
use crate::error::{ErrorKind, InputError, InputResult};
use crate::ir::{Attachment, ConstKind, HiddenUse, Holder, MdId, Node, Text, TypeId};
use crate::lexer::{Token, token_from};
use crate::source::Span;

/// The few things in a node that matter. Debug info can be half of a module, and this is several
/// times faster than reading every token.
#[derive(Logos, Clone, Copy)]
#[logos(utf8 = false)]
#[logos(skip(br#"[^!"(){}@%;/\n]+"#))]
#[logos(skip(br#""[^"]*""#))]
#[logos(skip(br"!"))]
enum Landmark {
    #[regex(br"[({]")]
    Open,
    #[regex(br"[)}]")]
    Close,
    #[regex(br"![0-9]+")]
    Reference,
}

impl Parser<'_> {
    /// `!7 = …`
    pub(super) fn numbered_metadata(&mut self) -> InputResult<()> {
        let name = self.span;
        let (number, id) = self.node_numbered(name)?;
        self.advance();
        self.expect(Token::Equals, "`=`")?;
        let start = self.span.start;
        let uniqued = !self.eat_word("distinct");
        self.node_body(uniqued.then_some(start))?;
        if !self.module.node_text(id).is_empty() {
            return Err(self.redefined(name));
        }
        self.module.metadata.nodes[id] = Node::Numbered { number, text: self.since(start).into() };
        Ok(())
    }

    /// `!name = !{…}`
    pub(super) fn named_metadata(&mut self) -> InputResult<()> {
        let name = self.spelling();
        self.advance();
        self.expect(Token::Equals, "`=`")?;
        self.expect(Token::Bang, "`!{`")?;
        self.expect(Token::OpenBrace, "`{`")?;
        self.list(Token::CloseBrace, |parser| {
            let node = parser.node()?;
            match name {
                "!llvm.module.flags" => parser.module.metadata.module_flags.push((node, None)),
                "!nvvm.annotations" => parser.module.metadata.nvvm_annotations.push(node),
                "!llvm.ident" => parser.module.metadata.idents.push(node),
                _ => {}
            }
            Ok(())
        })
    }

    /// `!kind !7`
    #[inline]
    pub(super) fn attachment(&mut self) -> InputResult<Attachment> {
        let name = self.expect(Token::MetadataName, "an attachment such as `!dbg`")?;
        let kind = self.module.metadata.kind(&self.text[name.range()][1..]);
        Ok(Attachment { kind, node: self.node()? })
    }

    /// A reference to a node, or a node written in place.
    fn node(&mut self) -> InputResult<MdId> {
        let start = self.span;
        if self.token == Token::MetadataNumber {
            let (_, id) = self.node_numbered(start)?;
            self.advance();
            return Ok(id);
        }
        self.node_body(None)?;
        let text = self.since(start.start).into();
        Ok(self.module.metadata.nodes.push(Node::Inline(text)))
    }

    #[inline]
    fn node_numbered(&mut self, name: Span) -> InputResult<(u32, MdId)> {
        let number = self.name_number(&self.text.as_bytes()[name.range()][1..])?;
        let metadata = &mut self.module.metadata;
        let id = metadata.by_number.get(number).unwrap_or_else(|| {
            let id =
                metadata.nodes.push(Node::Numbered { number, text: Span::at(name.start).into() });
            metadata.by_number.insert(number, id);
            metadata.first_free_number = metadata.first_free_number.max(u64::from(number) + 1);
            id
        });
        Ok((number, id))
    }

    /// `!{…}` or `!DIKind(…)`.
    fn node_body(&mut self, start: Option<u32>) -> InputResult<()> {
        let debug_info = self.token == Token::MetadataName;
        if !(self.eat(Token::MetadataName) && self.token == Token::OpenParen
            || self.eat(Token::Bang) && self.token == Token::OpenBrace)
        {
            return Err(self.expected("a metadata node"));
        }
        let holder = Holder::Node { start, debug_info };
        if debug_info {
            return if self.skim_node()? { Ok(()) } else { self.bracketed_metadata(holder) };
        }
        self.advance();
        self.nested(|parser| parser.list(Token::CloseBrace, |parser| parser.tuple_operand(holder)))
    }

    fn tuple_operand(&mut self, holder: Holder) -> InputResult<()> {
        match self.token {
            Token::MetadataNumber => self.node().map(drop),
            Token::Bang if self.peek() == Token::String => {
                self.advance();
                self.string().map(drop)
            }
            Token::Bang | Token::MetadataName => self.node_body(None),
            Token::Word if self.at_word("null") => self.expect_word("null"),
            _ => self.value_in_metadata(holder),
        }
    }

    /// Passes over debug info that is on one line and names no value. Otherwise it stays put.
    fn skim_node(&mut self) -> InputResult<bool> {
        let base = self.span.end;
        let mut depth = 1u32;
        for (landmark, range) in Landmark::lexer(&self.text.as_bytes()[base as usize..]).spanned() {
            match landmark {
                Ok(Landmark::Reference) => {
                    _ = self.node_numbered(Span::new(
                        base + range.start as u32,
                        base + range.end as u32,
                    ))?
                }
                Ok(Landmark::Open) => depth += 1,
                Ok(Landmark::Close) if depth > 1 => depth -= 1,
                Ok(Landmark::Close) => {
                    self.skip_to(base as usize + range.end);
                    return Ok(true);
                }
                Err(()) => break,
            }
        }
        Ok(false)
    }

    /// Reads from an opening bracket to its partner, checking each value on the way.
    pub(super) fn bracketed_metadata(&mut self, holder: Holder) -> InputResult<()> {
        let open = self.span;
        self.advance();
        let mut depth = 1u32;
        while depth > 0 {
            match self.token {
                Token::Bang if self.peek() == Token::OpenBrace => {
                    self.advance();
                    depth += 1;
                }
                Token::OpenParen => depth += 1,
                Token::CloseParen | Token::CloseBrace => depth -= 1,
                Token::MetadataNumber => _ = self.node_numbered(self.span)?,
                // AMD's operations, such as `DIOpArg(0, i32)`, take types that have no value.
                Token::Word if self.spelling().starts_with("DIOp") => {
                    self.advance();
                    self.skip_parentheses()?;
                    continue;
                }
                Token::Word if !is_type_word(self.spelling()) => {}
                Token::Word
                | Token::Local
                | Token::OpenBracket
                | Token::OpenAngle
                | Token::OpenBrace => {
                    self.value_in_metadata(holder)?;
                    continue;
                }
                Token::Global | Token::Stray | Token::Equals => {
                    return Err(self.expected("metadata or a closing bracket"));
                }
                Token::End => {
                    return Err(InputError::new(
                        ErrorKind::Syntax,
                        open,
                        "this bracket is never closed",
                    ));
                }
                _ => {}
            }
            self.advance();
        }
        Ok(())
    }

    fn value_in_metadata(&mut self, holder: Holder) -> InputResult<()> {
        let start = self.span.start;
        let ty = self.ty()?;
        if self.token == Token::Local && holder == Holder::Operand {
            return self.local(ty, None).map(drop);
        }
        let constant = self.constant(ty)?;
        let value = &self.module.consts[constant];
        if matches!(value.kind, ConstKind::Global(_)) || !value.operands().is_empty() {
            let span = self.since(start);
            self.module.metadata.hidden_uses.push(HiddenUse {
                constant,
                span,
                holder,
                dropped: None,
            });
        }
        Ok(())
    }

    /// What follows `metadata` in a call's arguments.
    pub(super) fn metadata_argument(&mut self) -> InputResult<crate::ir::ConstId> {
        let start = self.span.start;
        if self.token == Token::MetadataName && self.peek() == Token::OpenParen {
            self.advance();
            self.bracketed_metadata(Holder::Operand)?;
        } else {
            self.tuple_operand(Holder::Operand)?;
        }
        let text = Text::from(self.since(start));
        Ok(self.module.consts.intern(TypeId::METADATA, ConstKind::Opaque(text)))
    }

    /// The first mention of each node that is not defined.
    pub(super) fn missing_nodes(&self) -> Vec<Span> {
        let mention = |node: &Node| match *node {
            Node::Numbered { text, .. } if text.is_empty() => {
                Some(token_from(self.text, text.span().start).1)
            }
            _ => None,
        };
        self.module.metadata.nodes.values().filter_map(mention).collect()
    }
}
