//! Instructions that allocate or access memory.

use super::Parser;
use super::typing::Operand;
use crate::error::InputResult;
use crate::ir::{Access, AddrSpace, Align, Op, Ordering, RmwOp, ScopeId, Type, TypeId};
use crate::lexer::Token;
use crate::source::Span;

impl Parser<'_> {
    /// `align N`
    pub(super) fn alignment(&mut self) -> InputResult<Align> {
        self.expect_word("align")?;
        self.alignment_bytes()
    }

    pub(super) fn alignment_bytes(&mut self) -> InputResult<Align> {
        let at = self.span;
        Align::new(self.number()?)
            .ok_or_else(|| self.invalid(at, "an alignment must be a power of two, at most 2^32"))
    }

    fn trailing_alignment(&mut self) -> InputResult<Option<Align>> {
        // Nearly every access ends so, which is worth a shortcut.
        if let Some(&[digit @ (b'1' | b'2' | b'4' | b'8'), b',' | b'\n', ..]) =
            self.rest().strip_prefix(b", align ")
        {
            self.skip_to(self.span.start as usize + ", align 1".len());
            return Ok(Align::new((digit - b'0').into()));
        }
        if self.eat_operand_comma() { self.alignment().map(Some) } else { Ok(None) }
    }

    fn sync_scope(&mut self) -> InputResult<ScopeId> {
        if !self.eat_word("syncscope") {
            return Ok(ScopeId::SYSTEM);
        }
        self.expect(Token::OpenParen, "`(`")?;
        let name = self.string()?;
        self.expect(Token::CloseParen, "`)`")?;
        Ok(self.module.scope(&self.text[name.range()]))
    }

    fn ordering(&mut self, forbidden: &[Ordering]) -> InputResult<Ordering> {
        let at = self.span;
        let ordering = self
            .eat_keyword(Ordering::from_keyword)
            .ok_or_else(|| self.expected("an ordering such as `monotonic`"))?;
        if forbidden.contains(&ordering) {
            Err(self.invalid(at, "this operation cannot have this ordering"))
        } else {
            Ok(ordering)
        }
    }

    fn pointer_operand(&mut self) -> InputResult<Operand> {
        let pointer = self.operand()?;
        self.require_pointer(pointer).map(|()| pointer)
    }

    pub(super) fn alloca(&mut self) -> InputResult<(Op, TypeId)> {
        let start = self.span;
        let allocated = self.ty()?;
        let (mut align, mut space) = (self.sized(allocated, start)?.preferred, AddrSpace::FLAT);
        let mut may_count = true;
        while self.eat_operand_comma() {
            if self.at_word("align") {
                align = self.alignment()?;
            } else if let Some(given) = self.address_space()? {
                space = given;
            } else if may_count {
                let count = self.operand()?;
                self.require_integer(count)?;
            } else {
                return Err(self.expected("`align` or `addrspace`"));
            }
            may_count = false;
        }
        if space != AddrSpace::PRIVATE && self.module.triple.is_some() {
            return Err(self.invalid(start, "an `alloca` for AMDGPU needs `addrspace(5)`"));
        }
        Ok((Op::Alloca(allocated, align), self.module.types.ptr(space)))
    }

    pub(super) fn load(&mut self) -> InputResult<(Op, TypeId)> {
        let (atomic, volatile, at) =
            (self.eat_word("atomic"), self.eat_word("volatile"), self.span);
        let ty = self.ty()?;
        self.comma()?;
        self.pointer_operand()?;
        let forbidden = atomic.then_some([Ordering::Release, Ordering::AcqRel]);
        Ok((Op::Load(self.load_or_store(ty, at, volatile, forbidden)?), ty))
    }

    pub(super) fn store(&mut self) -> InputResult<(Op, TypeId)> {
        let (atomic, volatile) = (self.eat_word("atomic"), self.eat_word("volatile"));
        let value = self.operand()?;
        self.comma()?;
        self.pointer_operand()?;
        let forbidden = atomic.then_some([Ordering::Acquire, Ordering::AcqRel]);
        Ok((
            Op::Store(self.load_or_store(value.ty, value.span, volatile, forbidden)?),
            TypeId::VOID,
        ))
    }

    /// What follows the pointer. An atomic access comes with the orderings that it cannot have.
    #[inline]
    fn load_or_store(
        &mut self,
        ty: TypeId,
        at: Span,
        volatile: bool,
        atomic: Option<[Ordering; 2]>,
    ) -> InputResult<Access> {
        let natural = self.sized(ty, at)?.align;
        let Some(forbidden) = atomic else {
            return Ok(Access {
                volatile,
                ..Access::plain(self.trailing_alignment()?.unwrap_or(natural))
            });
        };
        self.atomic_width(ty, at)?;
        let (scope, ordering) = (self.sync_scope()?, Some(self.ordering(&forbidden)?));
        let align = self
            .trailing_alignment()?
            .ok_or_else(|| self.invalid(at, "an atomic load or store needs an `align`"))?;
        Ok(Access { align, volatile, ordering, scope })
    }

    /// The size of an atomic access, which is also its alignment where none is given.
    fn atomic_width(&self, ty: TypeId, at: Span) -> InputResult<Align> {
        let (bits, types) = (self.sized(ty, at)?.bits, &self.module.types);
        let is_data = matches!(
            types[types.scalar(ty)],
            Type::Int(_) | Type::Byte(_) | Type::Float(_) | Type::Ptr(_)
        );
        let width = Align::new(bits / 8).filter(|_| is_data && bits.is_multiple_of(8));
        width.ok_or_else(|| {
            self.unsuitable(at, "a number, pointer or vector of 1, 2, 4, 8, … bytes", ty)
        })
    }

    pub(super) fn fence(&mut self) -> InputResult<(Op, TypeId)> {
        let scope = self.sync_scope()?;
        Ok((
            Op::Fence(self.ordering(&[Ordering::Unordered, Ordering::Monotonic])?, scope),
            TypeId::VOID,
        ))
    }

    pub(super) fn cmpxchg(&mut self) -> InputResult<(Op, TypeId)> {
        let (weak, volatile) = (self.eat_word("weak"), self.eat_word("volatile"));
        self.pointer_operand()?;
        self.comma()?;
        let expected = self.operand()?;
        self.require(
            matches!(self.module.types[expected.ty], Type::Int(_) | Type::Ptr(_)),
            expected,
            "an integer or a pointer",
        )?;
        self.comma()?;
        let replacement = self.operand()?;
        self.require_type(replacement, expected.ty)?;
        let (scope, ordering) = (self.sync_scope()?, Some(self.ordering(&[Ordering::Unordered])?));
        let failure = self.ordering(&[Ordering::Unordered, Ordering::Release, Ordering::AcqRel])?;
        let align =
            self.trailing_alignment()?.unwrap_or(self.atomic_width(expected.ty, expected.span)?);
        let result = self.module.types.exchange_result(expected.ty);
        Ok((
            Op::CmpXchg { access: Access { align, volatile, ordering, scope }, failure, weak },
            result,
        ))
    }

    pub(super) fn atomicrmw(&mut self) -> InputResult<(Op, TypeId)> {
        let volatile = self.eat_word("volatile");
        let op = self
            .eat_keyword(RmwOp::from_keyword)
            .ok_or_else(|| self.expected("an operation such as `add` or `fmax`"))?;
        self.pointer_operand()?;
        self.comma()?;
        let value = self.operand()?;
        let types = &self.module.types;
        match op {
            RmwOp::Xchg => self.require(
                types.vector_len(value.ty).is_none(),
                value,
                "an integer, a float or a pointer",
            )?,
            _ if op.is_float() => self.require(
                types.float_kind(value.ty).is_some(),
                value,
                "a float or a vector of floats",
            )?,
            _ => self.require_integer(value)?,
        }
        let (scope, ordering) = (self.sync_scope()?, Some(self.ordering(&[Ordering::Unordered])?));
        let align = self.trailing_alignment()?.unwrap_or(self.atomic_width(value.ty, value.span)?);
        Ok((Op::AtomicRmw(op, Access { align, volatile, ordering, scope }), value.ty))
    }
}
