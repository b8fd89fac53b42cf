//! Variables and aliases, and the properties that functions share with them.

use super::Parser;
use super::constant::constant_of;
use crate::error::{ErrorKind, InputResult};
use crate::ir::{AddrSpace, GlobalId, GlobalKind, Linkage, Origin, Text, Type, TypeId, Variable};
use crate::lexer::Token;
use crate::source::Span;

impl Parser<'_> {
    /// `@name = …`
    pub(super) fn variable_or_alias(&mut self) -> InputResult<()> {
        let name = self.span;
        self.advance();
        self.expect(Token::Equals, "`=`")?;
        let head_start = self.span.start;
        let linkage = self.linkage_and_visibility()?;
        let (id, value_ty, kind) = if self.eat_word("alias") || self.eat_word("ifunc") {
            self.alias(name)?
        } else {
            self.variable(name, head_start, linkage)?
        };
        let origin = Origin::Source(self.since(name.start));
        let global = &mut self.module.globals[id];
        (global.linkage, global.value_ty, global.kind, global.origin) =
            (linkage.unwrap_or(Linkage::External), value_ty, kind, origin);
        Ok(())
    }

    /// The words that open a definition. Returns the linkage, if one is written.
    pub(super) fn linkage_and_visibility(&mut self) -> InputResult<Option<Linkage>> {
        let linkage = self.eat_keyword(Linkage::from_keyword);
        loop {
            match self.word() {
                "dso_local" | "dso_preemptable" | "default" | "hidden" | "protected"
                | "dllimport" | "dllexport" => self.advance(),
                "unnamed_addr" | "local_unnamed_addr" => self.advance(),
                "thread_local" => {
                    self.advance();
                    if self.token == Token::OpenParen {
                        self.skip_parentheses()?;
                    }
                }
                _ => return Ok(linkage),
            }
        }
    }

    /// Claims a name for the definition that is being read.
    pub(super) fn define_global(&mut self, name: Span, space: AddrSpace) -> InputResult<GlobalId> {
        let key = self.key(name)?;
        let id = self.global_named(&key, name, space);
        let global = &self.module.globals[id];
        if !matches!(global.kind, GlobalKind::Undeclared) {
            return Err(self.redefined(name));
        }
        if global.space != space {
            return Err(self.wrong_space(global.name_span, space, global.space));
        }
        self.module.globals[id].name_span = name;
        self.module.definition_order.push(id);
        Ok(id)
    }

    fn alias(&mut self, name: Span) -> InputResult<(GlobalId, TypeId, GlobalKind)> {
        let value_ty = self.ty()?;
        self.comma()?;
        let target = if self.at_constant_word() {
            self.untyped_expression()?
        } else {
            self.typed_constant()?
        };
        self.require_pointer(target)?;
        let space = self.module.types.address_space(target.ty).expect("the target is a pointer");
        while self.eat(Token::Comma) {
            if !self.placement_property(name)? {
                self.attachment()?;
            }
        }
        Ok((self.define_global(name, space)?, value_ty, GlobalKind::Alias(constant_of(&target))))
    }

    fn variable(
        &mut self,
        name: Span,
        head_start: u32,
        linkage: Option<Linkage>,
    ) -> InputResult<(GlobalId, TypeId, GlobalKind)> {
        let space = self.address_space()?.unwrap_or(AddrSpace::FLAT);
        let externally_initialized = self.eat_word("externally_initialized");
        let constant = self.eat_word("constant");
        if !constant && !self.eat_word("global") {
            return Err(self.expected("`global` or `constant`"));
        }
        let (head, type_start) = (self.since(head_start).into(), self.span);
        let ty = self.ty()?;
        if matches!(
            self.module.types[ty],
            Type::Function { .. } | Type::Label | Type::Metadata | Type::Token
        ) {
            return Err(self.unsuitable(type_start, "data", ty));
        }
        let id = self.define_global(name, space)?;
        let is_declaration = matches!(linkage, Some(Linkage::External | Linkage::ExternWeak));
        let initializer = if is_declaration { None } else { Some(self.constant(ty)?) };
        let mut variable = Variable {
            head,
            constant,
            externally_initialized,
            initializer,
            align: None,
            properties: Vec::new(),
            attrs: Text::EMPTY,
        };
        while self.eat(Token::Comma) {
            let start = self.span.start;
            if self.at_word("align") {
                variable.align = Some(self.alignment()?);
            } else if self.token == Token::MetadataName {
                let attachment = self.attachment()?;
                self.module.globals[id].attachments.push(attachment);
            } else if self.placement_property(name)?
                || self.eat_keyword(|word| word.contains("sanitize_").then_some(())).is_some()
            {
                variable.properties.push(self.since(start).into());
            } else {
                return Err(self.expected("a property such as `align`"));
            }
        }
        if matches!(self.token, Token::AttributeGroup | Token::String) {
            variable.attrs = self.attributes()?;
        }
        Ok((id, ty, GlobalKind::Variable(variable)))
    }

    /// Takes a `section`, `comdat` or the like, if one is here.
    pub(super) fn placement_property(&mut self, owner: Span) -> InputResult<bool> {
        match self.word() {
            "section" | "partition" | "code_model" | "gc" => {
                self.advance();
                self.string()?;
            }
            "prefalign" => {
                self.advance();
                self.skip_parentheses()?;
            }
            "comdat" => {
                self.advance();
                let mut name = owner;
                if self.eat(Token::OpenParen) {
                    name = self.expect(Token::Comdat, "a comdat's name")?;
                    self.expect(Token::CloseParen, "`)`")?;
                }
                let key = self.key(name)?;
                self.comdats.entry(key).or_insert(Some(name));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// `$name = comdat any`
    pub(super) fn comdat(&mut self) -> InputResult<()> {
        let (name, key) = (self.span, self.key(self.span)?);
        self.advance();
        self.expect(Token::Equals, "`=`")?;
        self.expect_word("comdat")?;
        self.expect(Token::Word, "a kind such as `any`")?;
        if self.comdats.insert(key, None) == Some(None) {
            Err(self.redefined(name))
        } else {
            Ok(())
        }
    }

    pub(super) fn check_globals(&self) -> InputResult<()> {
        for global in self.module.globals.values() {
            match &global.kind {
                GlobalKind::Undeclared if !global.is_intrinsic() => {
                    return Err(self.undefined(global.name_span));
                }
                GlobalKind::Variable(variable)
                    if variable.initializer.is_some() || global.space == AddrSpace::LOCAL =>
                {
                    self.sized(global.value_ty, global.name_span)?;
                }
                GlobalKind::Function(function) => self.check_pointees(function)?,
                _ => {}
            }
        }
        let missing = self.comdats.values().find_map(|&first_use| first_use);
        missing.map_or(Ok(()), |name| {
            Err(self.about_name(ErrorKind::UndefinedName, name, "has a comdat that is not defined"))
        })
    }
}
