//! Functions: the header, then the body block by block.

use std::sync::Arc;

use super::Parser;
use crate::error::{ErrorKind, InputResult};
use crate::ir::{
    Attachment, BlockId, Body, CallingConv, ConstId, Function, GlobalKind, Holder, Inst, InstId,
    Linkage, Name, Op, Origin, Param, Pointee, Slice, Type, TypeId, Value, verify_body,
};
use crate::lexer::Token;
use crate::source::Span;

impl Parser<'_> {
    /// From `define` or `declare` on.
    pub(super) fn function(&mut self) -> InputResult<()> {
        let (start, is_definition) = (self.span.start, self.at_word("define"));
        self.advance();
        let mut attachments = self.function_attachments()?;
        let linkage = self.linkage_and_visibility()?.unwrap_or(Linkage::External);
        let convention = self.calling_convention()?;
        self.attributes()?;
        self.result_ty = self.return_type()?;
        let name = self.expect(Token::Global, "a function's name")?;
        if convention == CallingConv::Kernel && self.result_ty != TypeId::VOID {
            return Err(self.about_name(
                ErrorKind::TypeMismatch,
                name,
                "is a kernel, so it must return `void`",
            ));
        }
        if !is_definition && !matches!(linkage, Linkage::External | Linkage::ExternWeak) {
            return Err(self.about_name(
                ErrorKind::Invalid,
                name,
                &format!("is `{}`, so it needs a body", linkage.keyword()),
            ));
        }
        let (params, value_ty) = self.parameters()?;
        _ = self.eat_word("unnamed_addr") || self.eat_word("local_unnamed_addr");
        let space = self.address_space()?.unwrap_or(self.module.types.data_layout.program_space);
        let id = self.define_global(name, space)?;
        let head = self.since(start).into();
        let attrs = self.attributes()?;
        let tail_start = self.span.start;
        let constants = self.function_properties(name)?;
        let tail = self.since(tail_start).into();
        if is_definition {
            attachments.extend(self.function_attachments()?);
        }
        let origin = Origin::Source(self.since(start));
        let body = if is_definition {
            self.module.defined_functions.push(id);
            Some(Arc::new(self.function_body()?))
        } else {
            None
        };

        let global = &mut self.module.globals[id];
        (global.linkage, global.value_ty, global.attachments, global.origin) =
            (linkage, value_ty, attachments, origin);
        global.kind = GlobalKind::Function(Function {
            convention,
            params,
            head,
            attrs,
            tail,
            constants,
            body,
        });
        if is_definition && global.is_intrinsic() {
            return Err(self.about_name(
                ErrorKind::Invalid,
                name,
                "is an intrinsic's name, so it cannot have a body",
            ));
        }
        Ok(())
    }

    fn function_attachments(&mut self) -> InputResult<Vec<Attachment>> {
        let mut attachments = Vec::new();
        while self.token == Token::MetadataName {
            attachments.push(self.attachment()?);
        }
        Ok(attachments)
    }

    /// The parameters and the function's type.
    fn parameters(&mut self) -> InputResult<(Vec<Param>, TypeId)> {
        self.locals.clear();
        let mut params = Vec::new();
        self.expect(Token::OpenParen, "`(`")?;
        let variadic = self.parameter_list(|parser| {
            let ty = parser.value_type()?;
            let (attrs, passing) = parser.parameter_attributes()?;
            let name = parser.local_name();
            let name = parser.define_local(name, Value::Arg(params.len() as u32), ty)?;
            params.push(Param { ty, name, attrs, passing });
            Ok(())
        })?;
        let ty = Type::Function {
            ret: self.result_ty,
            params: params.iter().map(|param| param.ty).collect(),
            variadic,
        };
        Ok((params, self.module.types.intern(ty)))
    }

    /// This waits for the module's end, since a `byval` may name a type that is defined later.
    pub(super) fn check_pointees(&self, function: &Function) -> InputResult<()> {
        for param in &function.params {
            if let Some(Pointee::ByValue(ty) | Pointee::ByReference(ty)) = param.passing.pointee {
                let at = param.attrs.span();
                if !matches!(self.module.types[param.ty], Type::Ptr(_)) {
                    return Err(self.unsuitable(at, "a pointer", param.ty));
                }
                self.sized(ty, at)?;
            }
        }
        Ok(())
    }

    /// Takes a local's name, if one is here, and returns it without its `%`.
    #[inline]
    fn local_name(&mut self) -> Option<Span> {
        let span = self.span;
        self.eat(Token::Local).then(|| Span::new(span.start + 1, span.end))
    }

    /// Reads `section`, `personality` and the like, and returns the constants among them.
    fn function_properties(&mut self, name: Span) -> InputResult<Vec<ConstId>> {
        let mut constants = Vec::new();
        loop {
            match self.word() {
                "align" => _ = self.alignment()?,
                "prefix" | "prologue" | "personality" => {
                    self.advance();
                    constants.push(super::constant::constant_of(&self.typed_constant()?));
                }
                _ if self.placement_property(name)? => {}
                _ => return Ok(constants),
            }
        }
    }

    fn function_body(&mut self) -> InputResult<Body> {
        let open = self.expect(Token::OpenBrace, "`{`")?;
        loop {
            self.block()?;
            if self.at_word("uselistorder") {
                return Err(self.use_list_order());
            }
            if self.token == Token::CloseBrace {
                break;
            }
        }
        self.resolve_locals()?;
        self.counts.instructions += self.body.insts.len();
        let scratch = &mut self.body;
        let body = Body {
            insts: scratch.insts.clone(),
            order: scratch.insts.keys().collect(),
            operands: scratch.operands.clone(),
            attachments: scratch.attachments.clone(),
            calls: scratch.calls.clone(),
            arg_attrs: scratch.arg_attrs.clone(),
            span: Span::new(open.end, self.span.start),
            written: scratch.insts.len() as u32,
            highest_suffix: self.locals.highest_suffix,
            edited: false,
            copies: Default::default(),
        };
        scratch.insts.clear();
        scratch.operands.clear();
        scratch.attachments.clear();
        scratch.calls.clear();
        scratch.arg_attrs.clear();
        self.advance();
        verify_body(&body).map(|()| body)
    }

    fn block(&mut self) -> InputResult<()> {
        let written = self.span;
        let (span, name) = if self.eat(Token::Label) {
            (written, Some(Span::new(written.start, written.end - 1)))
        } else {
            (Span::at(written.start), None)
        };
        let name =
            self.define_local(name, BlockId(self.body.insts.next_key()).into(), TypeId::LABEL)?;
        let none = Slice::default();
        self.body.insts.push(Inst {
            op: Op::Label,
            ty: TypeId::LABEL,
            name,
            operands: none,
            attachments: none,
            origin: Origin::Source(span),
        });
        loop {
            if matches!(self.token, Token::Label | Token::CloseBrace) {
                return Err(self.expected(
                    "an instruction, as a block must end with one such as `ret` or `br`",
                ));
            }
            let inst = self.instruction()?;
            if self.body.is_terminator(inst) {
                return Ok(());
            }
        }
    }

    fn instruction(&mut self) -> InputResult<InstId> {
        let (start, first_operand) = (self.span.start, self.body.operands.len());
        let written = self.local_name();
        if written.is_some() {
            self.expect(Token::Equals, "`=`")?;
        }
        let (op, ty) =
            if self.token == Token::DebugRecord { self.debug_record()? } else { self.operation()? };
        let attachments = self.instruction_attachments()?;
        let name = match (ty, written) {
            (TypeId::VOID, None) => Name::None,
            (TypeId::VOID, Some(name)) => {
                return Err(self.about_name(
                    ErrorKind::TypeMismatch,
                    name,
                    "names an instruction that has no result",
                ));
            }
            _ => self.define_local(written, self.body.insts.next_key().into(), ty)?,
        };
        let operands = Slice::new(first_operand..self.body.operands.len());
        Ok(self.body.insts.push(Inst {
            op,
            ty,
            name,
            operands,
            attachments,
            origin: Origin::Source(self.since(start)),
        }))
    }

    fn debug_record(&mut self) -> InputResult<(Op, TypeId)> {
        self.advance();
        if self.token != Token::OpenParen {
            return Err(self.expected("`(`"));
        }
        self.bracketed_metadata(Holder::Operand).map(|()| (Op::DebugRecord, TypeId::VOID))
    }

    #[inline]
    fn instruction_attachments(&mut self) -> InputResult<Slice> {
        let first = self.body.attachments.len();
        // Looking for another operand may have taken the first comma.
        let mut more =
            self.text.as_bytes()[self.previous_end as usize - 1] == b',' || self.eat(Token::Comma);
        while more {
            let attachment = self.attachment()?;
            self.body.attachments.push(attachment);
            more = self.eat(Token::Comma);
        }
        Ok(Slice::new(first..self.body.attachments.len()))
    }
}
