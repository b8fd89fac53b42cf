//! The entities of a module, and the checks that must wait for its end.

use super::{Parsed, Parser, Tail};
use crate::error::{ErrorKind, InputError, InputResult};
use crate::ir::{DataLayout, Module, Origin, verify_module};
use crate::lexer::Token;
use ldscope_base::words::quoted;

impl Parser<'_> {
    /// The lines that name the source and the target. `triple` overrides the module's own.
    pub(super) fn header(&mut self, triple: Option<&str>) -> InputResult<()> {
        while self.at_word("target") || self.at_word("source_filename") {
            if self.at_word("target") { self.target()? } else { self.top_level_entity()? }
        }
        if let Some(triple) = triple {
            self.module.set_triple(triple);
        }
        check_target(&self.module)
    }

    pub(super) fn top_level_entity(&mut self) -> InputResult<()> {
        match (self.token, self.word()) {
            (Token::MetadataNumber, _) => self.numbered_metadata(),
            (Token::MetadataName, _) => self.named_metadata(),
            (Token::Global, _) => self.variable_or_alias(),
            (Token::Local, _) => self.type_definition(),
            (Token::Comdat, _) => self.comdat(),
            (Token::Summary, _) => self.summary_entry(),
            (_, "define" | "declare") => self.function(),
            (_, "target") => {
                let error =
                    self.invalid(self.span, "`target` lines must come before all definitions");
                Err(error.with_help("if this text holds several modules, keep one"))
            }
            (_, "uselistorder" | "uselistorder_bb") => Err(self.use_list_order()),
            _ if self.eat_word("attributes") => self.attribute_group(),
            _ if self.eat_word("source_filename") => {
                self.expect(Token::Equals, "`=`").and_then(|_| self.string()).map(drop)
            }
            _ if self.eat_word("module") => {
                self.expect_word("asm").and_then(|()| self.string()).map(drop)
            }
            _ => Err(self.expected("a definition such as `define` or `@name = …`")),
        }
    }

    fn target(&mut self) -> InputResult<()> {
        let start = self.span;
        self.advance();
        let is_triple = self.eat_word("triple");
        if !is_triple && !self.eat_word("datalayout") {
            return Err(self.expected("`triple` or `datalayout`"));
        }
        self.expect(Token::Equals, "`=`")?;
        let span = self.string()?;
        let text = &self.text[span.range()];
        if is_triple {
            self.module.triple = Some((span.into(), Origin::Source(self.since(start.start))));
        } else if !text.is_empty() {
            let malformed =
                |part| self.invalid(span, &format!("{} is no part of a data layout", quoted(part)));
            self.module.types.data_layout = DataLayout::parse(text).map_err(malformed)?;
        }
        Ok(())
    }

    /// `^0 = module: (…)`, which ThinLTO adds.
    fn summary_entry(&mut self) -> InputResult<()> {
        self.advance();
        self.expect(Token::Equals, "`=`")?;
        self.expect(Token::Label, "a kind of summary")?;
        if self.eat(Token::Int) { Ok(()) } else { self.skip_parentheses() }
    }

    /// LLVM's output can depend on the order that these directives set, and they go stale with any edit.
    pub(super) fn use_list_order(&self) -> Box<InputError> {
        let error = self.about_name(ErrorKind::Invalid, self.span, "is not modelled");
        error.with_help(
            "print the module without `-preserve-ll-uselistorder`, or delete these lines",
        )
    }

    pub(super) fn finish(mut self, tail: Tail) -> InputResult<Parsed> {
        self.check_type_names()?;
        self.check_globals()?;
        let missing_nodes = self.missing_nodes();
        if let (Some(&name), Tail::Whole) = (missing_nodes.first(), tail) {
            return Err(self.undefined(name));
        }
        let missing_groups = self.missing_groups();
        self.check_intrinsic_calls()?;
        verify_module(&self.module)?;
        self.module.unknown_attributes = self.unknown_attributes.into_values().collect();
        self.module.unknown_attributes.sort();
        Ok(Parsed { module: self.module, missing_groups, missing_nodes })
    }
}

/// Refuses a module whose triple names another architecture.
fn check_target(module: &Module) -> InputResult<()> {
    let Some((triple, origin)) = module.triple else {
        return Ok(());
    };
    let triple = module.text(triple);
    if triple.is_empty() || triple.starts_with("amdgcn") || triple.starts_with("amdgpu") {
        return Ok(());
    }
    let help = if triple.starts_with("x86")
        || triple.starts_with("aarch64")
        || triple.starts_with("powerpc")
    {
        "this is the host's half of the program; compile with `--cuda-device-only` to get the GPU's"
    } else {
        "compile for an AMD GPU, with `--offload-arch=gfx942` or `-target amdgcn-amd-amdhsa`"
    };
    let message =
        format!("this module is for {}, not for an AMD GCN, CDNA or RDNA GPU", quoted(triple));
    Err(InputError::new(ErrorKind::OtherTarget, origin.span(), message).with_help(help))
}
