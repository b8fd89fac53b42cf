//! Instructions, apart from calls and memory accesses.

use smallvec::SmallVec;

use super::Parser;
use super::typing::Operand;
use crate::error::{ErrorKind, InputResult};
use crate::ir::{BinOp, CallKind, CastOp, Flags, FloatPredicate, IntPredicate, Op, TypeId, Value};
use crate::lexer::Token;
use crate::source::Span;

/// The operation, still without its modifiers, of a word that can also start a constant expression.
#[inline]
pub(super) fn pure_op(word: &str) -> Option<Op> {
    Some(match word {
        "getelementptr" => Op::Gep(TypeId::VOID, Flags::empty()),
        "icmp" => Op::ICmp(IntPredicate::Eq, Flags::empty()),
        "fcmp" => Op::FCmp(FloatPredicate::Oeq, Flags::empty()),
        "select" => Op::Select(Flags::empty()),
        "fneg" => Op::FNeg(Flags::empty()),
        "extractelement" => Op::ExtractElement,
        "insertelement" => Op::InsertElement,
        "shufflevector" => Op::ShuffleVector,
        "extractvalue" => Op::ExtractValue,
        "insertvalue" => Op::InsertValue,
        _ => match BinOp::from_keyword(word) {
            Some(op) => Op::Binary(op, Flags::empty()),
            None => Op::Cast(CastOp::from_keyword(word)?, Flags::empty()),
        },
    })
}

/// Whether an instruction without a result, or whose result has no name, is likely to start so.
pub(super) fn is_opcode(word: &str) -> bool {
    matches!(
        word,
        "ret"
            | "br"
            | "switch"
            | "unreachable"
            | "store"
            | "load"
            | "fence"
            | "atomicrmw"
            | "cmpxchg"
            | "call"
            | "tail"
    )
}

impl Parser<'_> {
    /// Reads an instruction from its opcode up to its attachments, and stores its operands.
    /// Returns the operation and its result's type.
    pub(super) fn operation(&mut self) -> InputResult<(Op, TypeId)> {
        let (at, word) = (self.span, self.word());
        let read: fn(&mut Self) -> InputResult<(Op, TypeId)> = match word {
            "call" | "tail" | "musttail" | "notail" => return self.call(CallKind::Call),
            "invoke" => return self.call(CallKind::Invoke),
            "callbr" => return self.call(CallKind::CallBr),
            "load" => Self::load,
            "store" => Self::store,
            "br" => Self::br,
            "phi" => Self::phi,
            "ret" => Self::ret,
            "alloca" => Self::alloca,
            "atomicrmw" => Self::atomicrmw,
            "cmpxchg" => Self::cmpxchg,
            "fence" => Self::fence,
            "switch" => Self::switch,
            "indirectbr" => Self::indirectbr,
            "landingpad" => Self::landingpad,
            "va_arg" => Self::va_arg,
            "freeze" => |parser| Ok((Op::Freeze, parser.operand()?.ty)),
            "resume" => |parser| parser.operand().map(|_| (Op::Resume, TypeId::VOID)),
            "unreachable" => |_| Ok((Op::Unreachable, TypeId::VOID)),
            "catchswitch" | "catchpad" | "catchret" | "cleanuppad" | "cleanupret" => {
                return Err(self.about_name(
                    ErrorKind::OtherTarget,
                    at,
                    "belongs to Windows exception handling, which AMDGPU lacks",
                ));
            }
            _ => {
                let op =
                    self.eat_keyword(pure_op).ok_or_else(|| self.expected("an instruction"))?;
                return self.pure_operation(op, at);
            }
        };
        self.advance();
        read(self)
    }

    fn predicate<T>(&mut self, named: fn(&str) -> Option<T>, example: &str) -> InputResult<T> {
        self.eat_keyword(named)
            .ok_or_else(|| self.expected(&format!("a predicate such as `{example}`")))
    }

    /// Fills in an operation's flags and predicate.
    #[inline]
    pub(super) fn modifiers(&mut self, op: Op) -> InputResult<Op> {
        let flags = self.flags();
        Ok(match op {
            Op::Gep(element, _) => Op::Gep(element, flags),
            Op::Binary(op, _) => Op::Binary(op, flags),
            Op::Cast(op, _) => Op::Cast(op, flags),
            Op::ICmp(..) => Op::ICmp(self.predicate(IntPredicate::from_keyword, "eq")?, flags),
            Op::FCmp(..) => Op::FCmp(self.predicate(FloatPredicate::from_keyword, "oeq")?, flags),
            Op::Select(_) => Op::Select(flags),
            Op::FNeg(_) => Op::FNeg(flags),
            _ => op,
        })
    }

    #[inline]
    pub(super) fn flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        while let Some(flag) = self.eat_keyword(Flags::from_keyword) {
            flags |= flag;
        }
        flags
    }

    /// Takes a comma unless attachments follow it.
    #[inline]
    pub(super) fn eat_operand_comma(&mut self) -> bool {
        self.eat(Token::Comma) && self.token != Token::MetadataName
    }

    fn pure_operation(&mut self, op: Op, at: Span) -> InputResult<(Op, TypeId)> {
        let mut op = self.modifiers(op)?;
        if let Op::Gep(element, _) = &mut op {
            *element = self.ty()?;
            self.comma()?;
        }
        let first = self.operand()?;
        let ty = match op {
            Op::Cast(cast, _) => {
                self.expect_word("to")?;
                let to = self.ty()?;
                self.check_cast(cast, first, to).map(|()| to)?
            }
            Op::Binary(..) | Op::ICmp(..) | Op::FCmp(..) => {
                self.comma()?;
                let second = self.operand_of(first.ty)?;
                self.result_type(op, &[first, second], at)?
            }
            _ => {
                let mut operands = SmallVec::<[Operand; 4]>::new();
                operands.push(first);
                while self.eat_operand_comma() {
                    let is_index =
                        op == Op::ExtractValue || op == Op::InsertValue && operands.len() > 1;
                    operands.push(if is_index { self.index_operand()? } else { self.operand()? });
                }
                self.result_type(op, &operands, at)?
            }
        };
        Ok((op, ty))
    }

    fn index_operand(&mut self) -> InputResult<Operand> {
        self.bare_index().inspect(|index| self.body.operands.push(index.value))
    }

    fn ret(&mut self) -> InputResult<(Op, TypeId)> {
        let span = self.span;
        let ty = self.return_type()?;
        self.require_type(Operand { ty, value: Value::Arg(0), span }, self.result_ty)?;
        if ty != TypeId::VOID {
            self.operand_of(ty)?;
        }
        Ok((Op::Ret, TypeId::VOID))
    }

    fn br(&mut self) -> InputResult<(Op, TypeId)> {
        if !self.at_word("label") {
            let condition = self.operand()?;
            self.require_type(condition, TypeId::I1)?;
            self.comma()?;
            self.successor()?;
            self.comma()?;
        }
        self.successor()?;
        Ok((Op::Br, TypeId::VOID))
    }

    fn switch(&mut self) -> InputResult<(Op, TypeId)> {
        let value = self.operand()?;
        self.require_integer(value)?;
        self.comma()?;
        self.successor()?;
        self.expect(Token::OpenBracket, "`[`")?;
        while !self.eat(Token::CloseBracket) {
            let case = self.typed_constant()?;
            self.require_type(case, value.ty)?;
            self.body.operands.push(case.value);
            self.comma()?;
            self.successor()?;
        }
        Ok((Op::Switch, TypeId::VOID))
    }

    fn indirectbr(&mut self) -> InputResult<(Op, TypeId)> {
        let address = self.operand()?;
        self.require_pointer(address)?;
        self.comma()?;
        self.expect(Token::OpenBracket, "`[`")?;
        self.list(Token::CloseBracket, Self::successor)?;
        Ok((Op::IndirectBr, TypeId::VOID))
    }

    fn phi(&mut self) -> InputResult<(Op, TypeId)> {
        let flags = self.flags();
        let ty = self.value_type()?;
        let mut more = self.token == Token::OpenBracket;
        while more {
            self.expect(Token::OpenBracket, "`[`")?;
            self.operand_of(ty)?;
            self.comma()?;
            self.operand_of(TypeId::LABEL)?;
            self.expect(Token::CloseBracket, "`]`")?;
            more = self.eat_operand_comma();
        }
        Ok((Op::Phi(flags), ty))
    }

    fn landingpad(&mut self) -> InputResult<(Op, TypeId)> {
        let ty = self.value_type()?;
        let cleanup = self.eat_word("cleanup");
        while self.eat_word("catch") || self.eat_word("filter") {
            self.operand()?;
        }
        Ok((Op::LandingPad { cleanup }, ty))
    }

    fn va_arg(&mut self) -> InputResult<(Op, TypeId)> {
        self.operand()?;
        self.comma()?;
        Ok((Op::VaArg, self.value_type()?))
    }
}
