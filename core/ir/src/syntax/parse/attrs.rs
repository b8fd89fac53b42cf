//! Finds where a list of attributes ends. What the attributes say is read later, on demand.

use super::Parser;
use super::types::is_type_word;
use crate::error::InputResult;
use crate::ir::{
    CallingConv, DENORMAL_ATTRIBUTES, Group, Passing, Pointee, ShaderStage, Text, TypeId,
    denormal_modes, is_known_attribute,
};
use crate::lexer::Token;
use crate::source::Span;

/// Words that can follow a list of attributes, and so are none.
fn follows_attributes(word: &str) -> bool {
    matches!(
        word,
        "section"
            | "partition"
            | "comdat"
            | "gc"
            | "prefix"
            | "prologue"
            | "personality"
            | "prefalign"
            | "to"
            | "addrspace"
    ) || matches!(
        word,
        "define"
            | "declare"
            | "attributes"
            | "target"
            | "module"
            | "source_filename"
            | "uselistorder"
            | "uselistorder_bb"
    )
}

impl Parser<'_> {
    /// The attributes of a function, call, parameter or result. A word that ldscope does not know
    /// counts as one unless it starts a line or means something else.
    #[inline]
    pub(super) fn attributes(&mut self) -> InputResult<Text> {
        self.parameter_attributes().map(|(text, _)| text)
    }

    /// Likewise, with what they say of how an argument is passed.
    #[inline]
    pub(super) fn parameter_attributes(&mut self) -> InputResult<(Text, Passing)> {
        let (start, mut passing) = (self.span.start, Passing::default());
        while matches!(self.token, Token::Word | Token::String | Token::AttributeGroup)
            && self.attribute(false, &mut passing)?
        {}
        Ok((if self.span.start == start { Text::EMPTY } else { self.since(start).into() }, passing))
    }

    fn attribute(&mut self, in_group: bool, passing: &mut Passing) -> InputResult<bool> {
        let token = self.token;
        match token {
            Token::AttributeGroup if !in_group => _ = self.group_number()?,
            Token::String => {
                let key = self.spelling().trim_matches('"');
                self.advance();
                if self.eat(Token::Equals) {
                    self.attribute_value(key)?;
                }
            }
            Token::Word if self.at_keyword_attribute(in_group) => {
                self.keyword_attribute(passing)?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn keyword_attribute(&mut self, passing: &mut Passing) -> InputResult<()> {
        let keyword = self.spelling();
        self.advance();
        match (keyword, self.token) {
            ("byval", Token::OpenParen) => {
                passing.pointee = Some(Pointee::ByValue(self.pointee()?))
            }
            ("byref", Token::OpenParen) => {
                passing.pointee = Some(Pointee::ByReference(self.pointee()?))
            }
            ("inreg", _) => passing.in_register = true,
            ("align", Token::OpenParen) => {
                self.advance();
                passing.align = Some(self.alignment_bytes()?);
                self.expect(Token::CloseParen, "`)`")?;
            }
            (_, Token::OpenParen) => self.skip_parentheses()?,
            (_, Token::Equals) => {
                self.advance();
                self.expect(Token::Int, "a number")?;
            }
            ("align", _) => passing.align = Some(self.alignment_bytes()?),
            _ => {}
        }
        Ok(())
    }

    /// A type in parentheses.
    fn pointee(&mut self) -> InputResult<TypeId> {
        self.advance();
        let ty = self.ty()?;
        self.expect(Token::CloseParen, "`)`").map(|_| ty)
    }

    /// Checks the values that LLVM's verifier checks and that an answer depends on.
    fn attribute_value(&mut self, key: &str) -> InputResult<()> {
        let value = self.spelling().trim_matches('"');
        let is_signed = |feature: &str| feature.is_empty() || feature.starts_with(['+', '-']);
        if DENORMAL_ATTRIBUTES.contains(&key) && denormal_modes(value).is_none() {
            Err(self.expected(
                "a denormal mode such as `\"ieee\"` or `\"preserve-sign,preserve-sign\"`",
            ))
        } else if key == "target-features" && !value.split(',').all(is_signed) {
            Err(self.expected("features that each start with `+` or `-`"))
        } else {
            self.string().map(drop)
        }
    }

    fn at_keyword_attribute(&mut self, in_group: bool) -> bool {
        let word = self.spelling();
        if word == "noundef" {
            return true;
        }
        if is_type_word(word) {
            return false;
        }
        if is_known_attribute(word) {
            return true;
        }
        let means_something_else =
            follows_attributes(word) || self.at_constant_word() || super::inst::is_opcode(word);
        let is_attribute = in_group || !(self.starts_a_line() || means_something_else);
        if is_attribute {
            self.unknown_attributes.entry(word).or_insert(self.span);
        }
        is_attribute
    }

    fn group_number(&mut self) -> InputResult<u32> {
        if self.token != Token::AttributeGroup {
            return Err(self.expected("a group such as `#0`"));
        }
        let number = self.name_number(&self.bytes()[1..])?;
        self.group_mentions.entry(number).or_insert(self.span);
        self.module.first_added_group = self.module.first_added_group.max(number + 1);
        self.advance();
        Ok(number)
    }

    pub(super) fn missing_groups(&self) -> Vec<Span> {
        let is_missing =
            |(number, _): &(&u32, _)| !self.module.attribute_groups.contains_key(number);
        self.group_mentions.iter().filter(is_missing).map(|(_, &span)| span).collect()
    }

    /// `attributes #N = { … }`, after the keyword.
    pub(super) fn attribute_group(&mut self) -> InputResult<()> {
        let name = self.span;
        let number = self.group_number()?;
        self.expect(Token::Equals, "`=`")?;
        self.expect(Token::OpenBrace, "`{`")?;
        let start = self.span.start;
        while self.attribute(true, &mut Passing::default())? {}
        let mut text = Text::from(self.since(start));
        if text.is_empty() {
            return Err(self.expected("an attribute"));
        }
        self.expect(Token::CloseBrace, "an attribute or `}`")?;
        // LLVM merges a second definition into the first. A third is refused, as merging copies text.
        if let Some(earlier) = self.module.attribute_groups.get(&number).map(|group| group.text) {
            if earlier.span().end as usize > self.text.len() {
                return Err(self.redefined(name));
            }
            text = self.module.add_text(&format!(
                "{} {}",
                self.module.text(earlier),
                self.module.text(text)
            ));
        }
        self.module.attribute_groups.insert(number, Group::new(text));
        Ok(())
    }

    /// An optional calling convention. A misspelt one must not pass for an attribute, or a kernel
    /// would pass for a function.
    pub(super) fn calling_convention(&mut self) -> InputResult<CallingConv> {
        let word = self.word();
        let convention = match word {
            "amdgpu_kernel" | "spir_kernel" => CallingConv::Kernel,
            "amdgpu_cs" => CallingConv::ComputeShader,
            _ if let Some(stage) = ShaderStage::from_keyword(word) => {
                CallingConv::GraphicsShader(stage)
            }
            "amdgpu_gfx" | "amdgpu_cs_chain" | "amdgpu_cs_chain_preserve" => {
                CallingConv::GraphicsFunction
            }
            "amdgpu_gfx_whole_wave" | "spir_func" | "ptx_kernel" | "ptx_device" => {
                CallingConv::Callable
            }
            _ if word.starts_with("amd") => {
                return Err(self.expected("a calling convention such as `amdgpu_kernel`"));
            }
            "cc" => {
                self.advance();
                return self.number().map(numbered_convention);
            }
            _ if word.ends_with("cc") => CallingConv::Callable,
            _ => match word.strip_prefix("cc").and_then(|digits| digits.parse().ok()) {
                Some(number) => numbered_convention(number),
                None => return Ok(CallingConv::Callable),
            },
        };
        self.advance();
        Ok(convention)
    }
}

fn numbered_convention(number: u32) -> CallingConv {
    match number {
        76 | 91 => CallingConv::Kernel,
        90 => CallingConv::ComputeShader,
        87 => CallingConv::GraphicsShader(ShaderStage::Vertex),
        88 => CallingConv::GraphicsShader(ShaderStage::Geometry),
        89 => CallingConv::GraphicsShader(ShaderStage::Pixel),
        93 => CallingConv::GraphicsShader(ShaderStage::Hull),
        95 => CallingConv::GraphicsShader(ShaderStage::Local),
        96 => CallingConv::GraphicsShader(ShaderStage::Export),
        100 | 104 | 105 => CallingConv::GraphicsFunction,
        _ => CallingConv::Callable,
    }
}
