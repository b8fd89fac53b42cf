//! Constants, constant expressions and references to globals.

use smallvec::SmallVec;

use super::typing::Operand;
use super::{Key, Parser};
use crate::error::{ErrorKind, InputError, InputResult};
use crate::ir::{
    AddrSpace, ConstId, ConstKind, GlobalId, Op, Origin, Type, TypeId, float_bits, wide_int_words,
};
use crate::lexer::{Token, unquote};
use crate::source::Span;
use ldscope_base::limits::MAX_ADDRESS_SPLAT;

impl Parser<'_> {
    /// Whether the current word starts a constant, and so is no attribute.
    pub(super) fn at_constant_word(&self) -> bool {
        let word = self.word();
        matches!(
            word,
            "true"
                | "false"
                | "null"
                | "undef"
                | "poison"
                | "zeroinitializer"
                | "none"
                | "splat"
                | "c"
                | "asm"
        ) || matches!(word, "blockaddress" | "dso_local_equivalent" | "no_cfi")
            || super::inst::pure_op(word).is_some()
    }

    pub(super) fn typed_constant(&mut self) -> InputResult<Operand> {
        let start = self.span.start;
        let ty = self.ty()?;
        let value = self.constant(ty)?.into();
        Ok(Operand { ty, value, span: self.since(start) })
    }

    pub(super) fn constant(&mut self, ty: TypeId) -> InputResult<ConstId> {
        let constant = match (self.token, &self.module.types[ty]) {
            (Token::Int, &(Type::Int(bits) | Type::Byte(bits))) => match integer(self.spelling()) {
                Some(value) if bits <= 128 => self.module.int(ty, value),
                _ => {
                    let (words, spelling) =
                        (wide_int_words(bits, self.spelling()), self.span.into());
                    self.literal(ty, words.map(|words| ConstKind::WideInt { words, spelling }))
                }
            },
            (Token::Global, &Type::Ptr(space)) => {
                let global = self.global_reference(space)?;
                self.module.globals[global].address
            }
            (Token::Float, &Type::Float(kind)) => {
                let (bits, spelling) = (float_bits(kind, self.spelling()), self.spelling().into());
                self.literal(ty, bits.map(|bits| ConstKind::Float { bits, spelling }))
            }
            (Token::Int | Token::Float | Token::Global, _) => {
                return Err(self.not_of_type(self.span, ty));
            }
            (Token::Word, _) => return self.word_constant(ty),
            (Token::OpenBracket | Token::OpenBrace | Token::OpenAngle, _) => {
                return self.nested(|parser| parser.aggregate(ty));
            }
            (Token::Local, _) => return Err(self.expected("a constant")),
            _ => return Err(self.expected("a value")),
        };
        self.advance();
        Ok(constant)
    }

    /// The current token as a value or, if it is one that ldscope does not compute with, as text.
    fn literal(&mut self, ty: TypeId, value: Option<ConstKind>) -> ConstId {
        self.module.consts.intern(ty, value.unwrap_or(ConstKind::Opaque(self.span.into())))
    }

    #[cold]
    fn not_of_type(&self, value: Span, ty: TypeId) -> Box<InputError> {
        self.about_name(
            ErrorKind::TypeMismatch,
            value,
            &format!("is not of type {}", self.type_name(ty)),
        )
    }

    /// The global that the current token names. Its first mention fixes its address space.
    fn global_reference(&mut self, space: AddrSpace) -> InputResult<GlobalId> {
        let global = self.global_named(&self.key(self.span)?, self.span, space);
        let known = self.module.globals[global].space;
        if known != space {
            return Err(self.wrong_space(self.span, known, space));
        }
        Ok(global)
    }

    pub(super) fn global_named(&mut self, key: &Key, at: Span, space: AddrSpace) -> GlobalId {
        let known = match key {
            Key::Named(name) => self.module.find(name),
            Key::Numbered(number) => self.numbered_globals.get(*number),
        };
        known.unwrap_or_else(|| {
            let global = self.module.reserve_global(key.symbol(), space, Origin::Source(at));
            if let Key::Numbered(number) = *key {
                self.numbered_globals.insert(number, global);
            }
            global
        })
    }

    #[cold]
    pub(super) fn wrong_space(
        &self,
        name: Span,
        actual: AddrSpace,
        used: AddrSpace,
    ) -> Box<InputError> {
        let problem = format!(
            "is in address space {}, but is used here as a pointer to address space {}",
            actual.0, used.0
        );
        self.about_name(ErrorKind::TypeMismatch, name, &problem)
    }

    fn word_constant(&mut self, ty: TypeId) -> InputResult<ConstId> {
        let (start, word) = (self.span, self.spelling());
        let constant = match (word, &self.module.types[ty]) {
            (_, Type::Label | Type::Metadata | Type::Function { .. }) => {
                return Err(self.not_of_type(start, ty));
            }
            ("poison", _) => self.module.poison(ty),
            ("undef", _) => self.module.consts.intern(ty, ConstKind::Undef),
            ("zeroinitializer", _) | ("null", Type::Ptr(_)) => self.module.zero(ty),
            ("true" | "false", Type::Int(1)) => self.module.int(ty, word == "true"),
            ("none", Type::Token) => self.module.consts.intern(ty, ConstKind::Opaque(start.into())),
            ("null" | "true" | "false" | "none", _) => return Err(self.not_of_type(start, ty)),
            ("c", _) => return self.string_constant(ty),
            ("asm" | "blockaddress", _) => return self.opaque_pointer(ty),
            _ => {
                let constant = self.nested(|parser| parser.compound_constant(ty))?;
                let (actual, span) = (self.module.consts[constant].ty, self.since(start.start));
                return self
                    .require_type(Operand { ty: actual, value: constant.into(), span }, ty)
                    .map(|()| constant);
            }
        };
        self.advance();
        Ok(constant)
    }

    fn string_constant(&mut self, ty: TypeId) -> InputResult<ConstId> {
        let start = self.span.start;
        self.advance();
        let text = self.expect(Token::String, "a string")?;
        let bytes: Box<[u8]> = unquote(&self.text[text.range()]).into();
        if self.module.types[ty] != (Type::Array { len: bytes.len() as u64, element: TypeId::I8 }) {
            return Err(self.not_of_type(self.since(start), ty));
        }
        let spelling = self.since(start).into();
        Ok(self.module.consts.intern(ty, ConstKind::Bytes { bytes, spelling }))
    }

    /// Inline assembly or a block's address.
    fn opaque_pointer(&mut self, ty: TypeId) -> InputResult<ConstId> {
        let start = self.span.start;
        if self.eat_word("asm") {
            let modifiers = ["sideeffect", "alignstack", "inteldialect", "unwind"];
            while modifiers.iter().any(|word| self.eat_word(word)) {}
            self.string()?;
            self.comma()?;
            self.string()?;
        } else {
            self.advance();
            self.skip_parentheses()?;
        }
        if !matches!(self.module.types[ty], Type::Ptr(_)) {
            return Err(self.not_of_type(self.since(start), ty));
        }
        Ok(self.module.consts.intern(ty, ConstKind::Opaque(self.since(start).into())))
    }

    fn compound_constant(&mut self, ty: TypeId) -> InputResult<ConstId> {
        // These wrap a function's address, and for AMDGPU mean no more than the address.
        if self.eat_word("dso_local_equivalent") || self.eat_word("no_cfi") {
            return self.constant(ty);
        }
        if self.eat_word("splat") { self.splat(ty) } else { self.expression() }
    }

    fn splat(&mut self, ty: TypeId) -> InputResult<ConstId> {
        let start = self.expect(Token::OpenParen, "`(`")?;
        let len = self
            .module
            .types
            .vector_len(ty)
            .ok_or_else(|| self.unsuitable(start, "a vector type", ty))?;
        let element = self.member(self.module.types.scalar(ty))?;
        self.expect(Token::CloseParen, "`)`")?;
        if len > MAX_ADDRESS_SPLAT
            && matches!(
                self.module.consts[element].kind,
                ConstKind::Global(_) | ConstKind::Expr { .. }
            )
        {
            let message = format!(
                "this repeats an address more often than the limit of {MAX_ADDRESS_SPLAT} times"
            );
            return Err(InputError::new(ErrorKind::Limit, start, message));
        }
        Ok(self.module.splat(ty, element))
    }

    fn member(&mut self, wanted: TypeId) -> InputResult<ConstId> {
        let member = self.typed_constant()?;
        self.require_type(member, wanted)?;
        Ok(constant_of(&member))
    }

    fn aggregate(&mut self, ty: TypeId) -> InputResult<ConstId> {
        let start = self.span;
        let (len, open, close, packed) = match *self.module.types.structure(ty) {
            Type::Array { len, .. } => (len, Token::OpenBracket, Token::CloseBracket, false),
            Type::Vector { len, .. } => (len.into(), Token::OpenAngle, Token::CloseAngle, false),
            Type::Struct { ref fields, packed } => {
                (fields.len() as u64, Token::OpenBrace, Token::CloseBrace, packed)
            }
            _ => return Err(self.unsuitable(start, "a defined struct, array or vector type", ty)),
        };
        if packed && !self.eat(Token::OpenAngle) || !self.eat(open) {
            return Err(self.not_of_type(start, ty));
        }
        let miscounted = |at| {
            InputError::new(
                ErrorKind::TypeMismatch,
                at,
                format!("this constant's type has {len} members"),
            )
        };
        let mut members = Vec::new();
        self.list(close, |parser| {
            let wanted = parser
                .module
                .types
                .member(ty, members.len() as u64)
                .ok_or_else(|| miscounted(parser.span))?;
            parser.member(wanted).map(|member| members.push(member))
        })?;
        if packed {
            self.expect(Token::CloseAngle, "`>`")?;
        }
        if members.len() as u64 != len {
            return Err(miscounted(start));
        }
        Ok(self.module.aggregate(ty, members))
    }

    /// Any operation that some release allowed in a constant.
    fn expression(&mut self) -> InputResult<ConstId> {
        let start = self.span;
        let mut op =
            self.eat_keyword(super::inst::pure_op).ok_or_else(|| self.expected("a value"))?;
        op = self.modifiers(op)?;
        let inrange = self.inrange()?;
        self.expect(Token::OpenParen, "`(`")?;
        if let Op::Gep(element, _) = &mut op {
            *element = self.ty()?;
            self.comma()?;
        }
        let mut operands = SmallVec::<[Operand; 4]>::new();
        let ty = if let Op::Cast(cast, _) = op {
            operands.push(self.typed_constant()?);
            self.expect_word("to")?;
            let to = self.ty()?;
            self.expect(Token::CloseParen, "`)`")?;
            self.check_cast(cast, operands[0], to).map(|()| to)?
        } else {
            self.list(Token::CloseParen, |parser| {
                // LLVM drops the old spelling of `inrange`, which marks one index.
                parser.eat_word("inrange");
                let operand = if parser.token == Token::Int {
                    parser.bare_index()?
                } else {
                    parser.typed_constant()?
                };
                operands.push(operand);
                Ok(())
            })?;
            self.result_type(op, &operands, start)?
        };
        let operands: SmallVec<_> = operands.iter().map(constant_of).collect();
        Ok(match inrange {
            None => self.module.expr(op, ty, &operands),
            Some(span) => self
                .module
                .consts
                .intern(ty, ConstKind::Expr { op, operands, inrange: Some(span.into()) }),
        })
    }

    /// An alias may name its target by an expression alone, whose type then follows from it.
    pub(super) fn untyped_expression(&mut self) -> InputResult<Operand> {
        let start = self.span.start;
        let constant = self.expression()?;
        Ok(Operand {
            ty: self.module.consts[constant].ty,
            value: constant.into(),
            span: self.since(start),
        })
    }

    fn inrange(&mut self) -> InputResult<Option<Span>> {
        let start = self.span.start;
        if !self.eat_word("inrange") {
            return Ok(None);
        }
        self.skip_parentheses()?;
        Ok(Some(self.since(start)))
    }

    /// An index of `extractvalue` or `insertvalue`, which has no type.
    pub(super) fn bare_index(&mut self) -> InputResult<Operand> {
        let span = self.span;
        let index: u32 = self.number()?;
        Ok(Operand { ty: TypeId::I32, value: self.module.int(TypeId::I32, index).into(), span })
    }
}

/// The narrow parse is several times quicker.
fn integer(text: &str) -> Option<i128> {
    text.parse::<i64>().map(i128::from).or_else(|_| text.parse()).ok()
}

pub(super) fn constant_of(operand: &Operand) -> ConstId {
    operand.value.as_const().expect("the operand was read as a constant")
}
