//! Types, and the definitions of named ones.

use super::Parser;
use super::cursor::too_deep;
use crate::error::{ErrorKind, InputError, InputResult};
use crate::ir::{AddrSpace, FloatKind, Layout, LayoutError, Origin, Type, TypeId};
use crate::lexer::Token;
use crate::source::Span;
use ldscope_base::limits::MAX_NESTING;

const MAX_INT_BITS: u32 = 1 << 23;

/// Whether a type can start with this word.
pub(super) fn is_type_word(word: &str) -> bool {
    matches!(word, "ptr" | "void" | "label" | "metadata" | "token" | "target")
        || matches!(word.as_bytes(), [b'i' | b'b', b'0'..=b'9', ..])
        || FloatKind::from_keyword(word).is_some()
}

impl Parser<'_> {
    /// A type that a value can have.
    #[inline]
    pub(super) fn ty(&mut self) -> InputResult<TypeId> {
        let start = self.span;
        match self.return_type()? {
            TypeId::VOID => Err(self.mismatch(start, "only a function's result can be `void`")),
            ty => Ok(ty),
        }
    }

    pub(super) fn return_type(&mut self) -> InputResult<TypeId> {
        let ty = self.type_without_suffix()?;
        if matches!(self.token, Token::Star | Token::OpenParen) || self.at_word("addrspace") {
            self.suffixes(ty)
        } else {
            Ok(ty)
        }
    }

    /// Typed pointers and function types.
    fn suffixes(&mut self, mut ty: TypeId) -> InputResult<TypeId> {
        loop {
            if self.token == Token::OpenParen {
                if matches!(self.module.types[ty], Type::Function { .. }) {
                    return Err(
                        self.error(ErrorKind::TypeMismatch, "a function cannot return a function")
                    );
                }
                ty = self.nested(|parser| parser.function_type(ty))?;
            } else if self.token == Token::Star || self.at_word("addrspace") {
                let space = self.address_space()?.unwrap_or(AddrSpace::FLAT);
                self.expect(Token::Star, "`*`")?;
                ty = self.module.types.ptr(space);
            } else {
                return Ok(ty);
            }
        }
    }

    #[inline]
    fn type_without_suffix(&mut self) -> InputResult<TypeId> {
        let ty = match self.token {
            Token::Word => match self.bytes() {
                b"ptr" => return self.pointer_type(),
                b"i32" => TypeId::I32,
                b"i64" => TypeId::I64,
                b"i16" => TypeId::I16,
                b"i8" => TypeId::I8,
                b"i1" => TypeId::I1,
                b"float" => TypeId::FLOAT,
                b"void" => TypeId::VOID,
                b"label" => TypeId::LABEL,
                b"target" => return self.target_type(),
                _ => self.rarer_type_word(self.spelling())?,
            },
            Token::Local => self.named_type()?,
            Token::OpenBracket | Token::OpenAngle | Token::OpenBrace => {
                return self.nested(Self::compound_type);
            }
            _ => return Err(self.expected("a type")),
        };
        self.advance();
        Ok(ty)
    }

    #[inline]
    fn pointer_type(&mut self) -> InputResult<TypeId> {
        // The commonest five tokens in AMDGPU IR are worth a shortcut.
        let space = match self.rest().strip_prefix(b"ptr addrspace(") {
            Some(&[digit @ b'0'..=b'9', b')', ..]) => {
                self.skip_to(self.span.start as usize + "ptr addrspace(0)".len());
                AddrSpace((digit - b'0').into())
            }
            _ => {
                self.advance();
                self.address_space()?.unwrap_or(AddrSpace::FLAT)
            }
        };
        Ok(self.module.types.ptr(space))
    }

    fn rarer_type_word(&mut self, word: &str) -> InputResult<TypeId> {
        let bits = word[1..].parse().ok().filter(|bits| (1..=MAX_INT_BITS).contains(bits));
        let ty = match (word, word.as_bytes()[0], bits) {
            ("metadata", ..) => Type::Metadata,
            ("token", ..) => Type::Token,
            (_, b'i', Some(bits)) => Type::Int(bits),
            (_, b'b', Some(bits)) => Type::Byte(bits),
            _ => Type::Float(FloatKind::from_keyword(word).ok_or_else(|| self.expected("a type"))?),
        };
        Ok(self.module.types.intern(ty))
    }

    fn target_type(&mut self) -> InputResult<TypeId> {
        let start = self.span.start;
        self.advance();
        self.skip_parentheses()?;
        Ok(self.module.types.intern(Type::Target(self.text[self.since(start).range()].into())))
    }

    fn named_type(&mut self) -> InputResult<TypeId> {
        let key = self.key(self.span)?;
        let types = &mut self.module.types;
        let entry = self.type_names.entry(key);
        let (ty, _) = *entry
            .or_insert_with_key(|key| (types.intern(Type::Named(key.symbol())), Some(self.span)));
        self.alias_uses +=
            u32::from(matches!(types[ty], Type::Array { .. } | Type::Function { .. }));
        Ok(ty)
    }

    fn compound_type(&mut self) -> InputResult<TypeId> {
        let ty = if self.eat(Token::OpenBracket) {
            let len = self.number()?;
            self.expect_word("x")?;
            let element = self.member_type()?;
            self.expect(Token::CloseBracket, "`]`")?;
            Type::Array { len, element }
        } else {
            let angled = self.eat(Token::OpenAngle);
            let ty = if self.eat(Token::OpenBrace) {
                self.struct_type(angled)?
            } else {
                self.vector_type()?
            };
            if angled {
                self.expect(Token::CloseAngle, "`>`")?;
            }
            ty
        };
        Ok(self.module.types.intern(ty))
    }

    fn struct_type(&mut self, packed: bool) -> InputResult<Type> {
        let mut fields = Vec::new();
        self.list(Token::CloseBrace, |parser| {
            parser.member_type().map(|field| fields.push(field))
        })?;
        Ok(Type::Struct { fields: fields.into(), packed })
    }

    fn vector_type(&mut self) -> InputResult<Type> {
        let scalable = self.eat_word("vscale");
        if scalable {
            self.expect_word("x")?;
        }
        let start = self.span.start;
        let len = self.number()?;
        self.expect_word("x")?;
        let element = self.ty()?;
        if len == 0
            || !matches!(
                self.module.types[element],
                Type::Int(_) | Type::Byte(_) | Type::Float(_) | Type::Ptr(_)
            )
        {
            return Err(self.mismatch(
                self.since(start),
                "a vector holds one or more integers, floats or pointers",
            ));
        }
        Ok(Type::Vector { len, element, scalable })
    }

    fn member_type(&mut self) -> InputResult<TypeId> {
        let start = self.span.start;
        let ty = self.ty()?;
        match self.module.types[ty] {
            Type::Label | Type::Metadata | Type::Token | Type::Function { .. } => {
                Err(self.unsuitable(self.since(start), "data", ty))
            }
            _ => Ok(ty),
        }
    }

    fn function_type(&mut self, ret: TypeId) -> InputResult<TypeId> {
        self.advance();
        let mut params = Vec::new();
        let variadic = self.parameter_list(|parser| parser.ty().map(|ty| params.push(ty)))?;
        Ok(self.module.types.intern(Type::Function { ret, params: params.into(), variadic }))
    }

    /// Reads up to and including the `)`. Returns whether the list ends in `...`.
    pub(super) fn parameter_list(
        &mut self,
        mut parameter: impl FnMut(&mut Self) -> InputResult<()>,
    ) -> InputResult<bool> {
        let mut variadic = false;
        self.list(Token::CloseParen, |parser| {
            if variadic {
                return Err(parser.expected("`)` after `...`"));
            }
            variadic = parser.eat(Token::Ellipsis);
            if variadic { Ok(()) } else { parameter(parser) }
        })?;
        Ok(variadic)
    }

    /// An optional `addrspace(N)`.
    #[inline]
    pub(super) fn address_space(&mut self) -> InputResult<Option<AddrSpace>> {
        if !self.eat_word("addrspace") {
            return Ok(None);
        }
        self.expect(Token::OpenParen, "`(`")?;
        let space = if self.token == Token::String {
            self.symbolic_address_space()?
        } else {
            AddrSpace(self.number()?)
        };
        self.expect(Token::CloseParen, "`)`")?;
        Ok(Some(space))
    }

    fn symbolic_address_space(&mut self) -> InputResult<AddrSpace> {
        let layout = &self.module.types.data_layout;
        let space = match self.spelling() {
            "\"A\"" => layout.alloca_space,
            "\"G\"" => layout.globals_space,
            "\"P\"" => layout.program_space,
            _ => return Err(self.expected("an address space")),
        };
        self.advance();
        Ok(space)
    }

    /// `%name = type …`
    pub(super) fn type_definition(&mut self) -> InputResult<()> {
        let (name, key) = (self.span, self.key(self.span)?);
        self.advance();
        self.expect(Token::Equals, "`=`")?;
        self.expect_word("type")?;
        let alias_uses = self.alias_uses;
        let body = if self.eat_word("opaque") { None } else { Some(self.ty()?) };
        let earlier = self.type_names.get(&key).map(|&(_, first_use)| first_use);
        let ty = match (earlier, body) {
            (Some(None), _) => return Err(self.redefined(name)),
            (_, Some(alias)) if !matches!(self.module.types[alias], Type::Struct { .. }) => {
                // An alias stands for its text, so a chain of them could nest or grow without bound.
                if earlier.is_some() || self.alias_uses != alias_uses {
                    return Err(self.about_name(ErrorKind::Invalid, name, "is no struct, so it must be defined before its uses, and without other such names"));
                }
                alias
            }
            _ => {
                let named = self.module.types.intern(Type::Named(key.symbol()));
                if let Some(body) = body {
                    self.module.types.set_body(named, body);
                }
                named
            }
        };
        self.type_names.insert(key, (ty, None));
        self.module.type_definitions.push((ty, Origin::Source(self.since(name.start))));
        Ok(())
    }

    pub(super) fn check_type_names(&self) -> InputResult<()> {
        if let Some(first_use) = self.type_names.values().find_map(|&(_, first_use)| first_use) {
            return Err(self.undefined(first_use));
        }
        let endless = |&&(ty, _): &&(TypeId, Origin)| {
            matches!(self.module.types.layout(ty), Err(LayoutError::TooDeep))
        };
        self.module
            .type_definitions
            .iter()
            .find(endless)
            .map_or(Ok(()), |&(ty, origin)| self.sized(ty, origin.span()).map(drop))
    }

    /// The layout of a type that must have one.
    #[inline]
    pub(super) fn sized(&self, ty: TypeId, at: Span) -> InputResult<&Layout> {
        self.module.types.layout(ty).map_err(|error| self.explain_missing_layout(error, ty, at))
    }

    #[cold]
    fn explain_missing_layout(&self, error: LayoutError, ty: TypeId, at: Span) -> Box<InputError> {
        match error {
            LayoutError::TooLarge => InputError::new(
                ErrorKind::Limit,
                at,
                "this type is larger than the limit of 2^48 bytes",
            ),
            LayoutError::TooDeep if matches!(self.module.types[ty], Type::Named(_)) => {
                let message = format!(
                    "this type holds itself, or is nested more deeply than the limit of {MAX_NESTING} levels"
                );
                InputError::new(ErrorKind::Limit, at, message)
            }
            LayoutError::TooDeep => too_deep(at),
            LayoutError::Unsized => match self.type_names.values().find(|&&(named, _)| named == ty)
            {
                Some(&(_, Some(first_use))) => self.about_name(
                    ErrorKind::UndefinedName,
                    first_use,
                    "is not defined before this use",
                ),
                _ => self.unsuitable(at, "a type with a size", ty),
            },
        }
    }
}
