//! `call`, `invoke` and `callbr`.

use smallvec::SmallVec;

use super::Parser;
use super::typing::Operand;
use crate::error::InputResult;
use crate::ir::{Bundle, Call, CallKind, CallingConv, Op, Slice, Text, Type, TypeId};
use crate::lexer::Token;
use crate::source::Span;

impl Parser<'_> {
    pub(super) fn call(&mut self, kind: CallKind) -> InputResult<(Op, TypeId)> {
        let start = self.span.start;
        let is_marked = kind == CallKind::Call && !self.at_word("call");
        self.advance();
        if is_marked {
            self.expect_word("call")?;
        }
        self.flags();
        let convention = self.span;
        // LLVM 22 refuses a call to a kernel too, but clang wrote such calls until then.
        if matches!(
            self.calling_convention()?,
            CallingConv::ComputeShader | CallingConv::GraphicsShader(_)
        ) {
            return Err(self.invalid(convention, "a shader cannot be called"));
        }
        self.attributes()?;
        let space = self.address_space()?.unwrap_or(self.module.types.data_layout.program_space);
        let head = self.since(start).into();

        let written = self.return_type()?;
        let (ret, signature) = match self.module.types[written] {
            Type::Function { ret, .. } => (ret, Some(written)),
            _ => (written, None),
        };
        let is_debug_record = self.rest().starts_with(b"@llvm.dbg.") && ret == TypeId::VOID;
        if self.rest().starts_with(b"@llvm.") {
            let caller = *self.module.definition_order.last().expect("a function is being read");
            self.intrinsic_calls.push((caller, self.body.insts.next_key()));
        }
        let pointer = self.module.types.ptr(space);
        let callee = self.operand_of(pointer)?;
        let args = self.arguments(signature, callee.span)?;
        let attrs = self.attributes()?;
        let bundles = self.bundles()?;
        self.call_successors(kind)?;
        if is_debug_record && kind == CallKind::Call {
            return Ok((Op::DebugRecord, ret));
        }
        Ok((
            Op::Call(self.body.calls.push(Call { kind, head, signature, args, attrs, bundles })),
            ret,
        ))
    }

    fn arguments(&mut self, signature: Option<TypeId>, callee: Span) -> InputResult<Slice> {
        let first = self.body.arg_attrs.len();
        let mut args = SmallVec::<[Operand; 8]>::new();
        self.expect(Token::OpenParen, "`(`")?;
        self.list(Token::CloseParen, |parser| {
            // A `musttail` call in a variadic function passes its own `...` on.
            if !parser.eat(Token::Ellipsis) {
                args.push(parser.argument()?);
            }
            Ok(())
        })?;
        if let Some(Type::Function { params, variadic, .. }) =
            signature.map(|signature| &self.module.types[signature])
        {
            if args.len() < params.len() || args.len() > params.len() && !variadic {
                let message = format!(
                    "this call's type takes {} arguments, but it has {}",
                    params.len(),
                    args.len()
                );
                return Err(self.mismatch(callee, &message));
            }
            args.iter().zip(params).try_for_each(|(&arg, &param)| self.require_type(arg, param))?;
        }
        Ok(Slice::new(first..self.body.arg_attrs.len()))
    }

    fn argument(&mut self) -> InputResult<Operand> {
        let span = self.span;
        let ty = self.value_type()?;
        if ty == TypeId::METADATA {
            let value = self.metadata_argument()?.into();
            self.body.operands.push(value);
            self.body.arg_attrs.push(Text::EMPTY);
            return Ok(Operand { ty, value, span });
        }
        let attrs = self.attributes()?;
        self.body.arg_attrs.push(attrs);
        self.operand_of(ty)
    }

    fn bundles(&mut self) -> InputResult<Box<[Bundle]>> {
        let mut bundles = Vec::new();
        if self.eat(Token::OpenBracket) {
            self.list(Token::CloseBracket, |parser| {
                let tag = parser.expect(Token::String, "a bundle's tag")?.into();
                let first = parser.body.operands.len();
                parser.expect(Token::OpenParen, "`(`")?;
                parser.list(Token::CloseParen, |parser| {
                    parser.argument()?;
                    parser.body.arg_attrs.pop();
                    Ok(())
                })?;
                bundles.push(Bundle {
                    tag,
                    operand_count: (parser.body.operands.len() - first) as u32,
                });
                Ok(())
            })?;
        }
        Ok(bundles.into())
    }

    /// A call to an ordinary function may have any signature, but one to an intrinsic must have its own.
    pub(super) fn check_intrinsic_calls(&self) -> InputResult<()> {
        for &(caller, call) in &self.intrinsic_calls {
            let body = self.module.globals[caller].body().expect("a call is in a body");
            if let Some(callee) = self.module.callee(body, call)
                && !self.module.has_signature_of(caller, call, callee)
            {
                let declared = self.type_name(self.module.globals[callee].value_ty);
                let message =
                    format!("this call does not match the intrinsic's declared type, {declared}");
                return Err(self.mismatch(body[call].origin.span(), &message));
            }
        }
        Ok(())
    }

    fn call_successors(&mut self, kind: CallKind) -> InputResult<()> {
        if kind == CallKind::Call {
            return Ok(());
        }
        self.expect_word("to")?;
        self.successor()?;
        if kind == CallKind::Invoke {
            self.expect_word("unwind")?;
            self.successor()
        } else {
            self.expect(Token::OpenBracket, "`[`")?;
            self.list(Token::CloseBracket, Self::successor)
        }
    }
}
