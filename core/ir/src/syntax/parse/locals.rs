//! A function's local names, and their uses ahead of their definitions.

use std::borrow::Cow;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashMap;

use super::typing::Operand;
use super::{Key, Parser};
use crate::error::{ErrorKind, InputResult};
use crate::ir::{InstId, Name, Numbered, Op, TypeId, Value};
use crate::lexer::Token;
use crate::source::Span;

#[derive(Default)]
pub(super) struct Locals<'s> {
    named: FxHashMap<Cow<'s, [u8]>, (Value, TypeId)>,
    numbered: Numbered<(Value, TypeId)>,
    next_number: u32,
    pub highest_suffix: i64,
    forward: Vec<ForwardUse<'s>>,
}

struct ForwardUse<'s> {
    key: Key<'s>,
    ty: TypeId,
    span: Span,
    /// The operand to fill in. A use in metadata has none.
    slot: Option<usize>,
}

impl<'s> Locals<'s> {
    pub fn clear(&mut self) {
        // Clearing takes time in step with capacity, which one huge function would leave high.
        self.named.clear();
        self.named.shrink_to(256);
        self.numbered.clear();
        self.next_number = 0;
        self.highest_suffix = 0;
    }

    #[inline]
    fn get(&self, key: &Key) -> Option<(Value, TypeId)> {
        match key {
            Key::Named(name) => self.named.get(&**name).copied(),
            Key::Numbered(number) => self.numbered.get(*number),
        }
    }
}

impl<'s> Parser<'s> {
    /// Gives a value the name at `name`, which has no sigil or colon, or else the next number.
    pub(super) fn define_local(
        &mut self,
        name: Option<Span>,
        value: Value,
        ty: TypeId,
    ) -> InputResult<Name> {
        let (number, given) = match name {
            None => (self.locals.next_number, Name::Implicit(self.locals.next_number)),
            Some(span) => match self.bare_key(span)? {
                Key::Numbered(number) if number >= self.locals.next_number => {
                    (number, Name::Written(span.into()))
                }
                Key::Numbered(_) => {
                    let problem = format!(
                        "is out of order: the next number must be {} or more",
                        self.locals.next_number
                    );
                    return Err(self.about_name(ErrorKind::Invalid, span, &problem));
                }
                Key::Named(bytes) => {
                    let highest = &mut self.locals.highest_suffix;
                    *highest = numeric_suffix(&bytes).unwrap_or(0).max(*highest);
                    let earlier = self.locals.named.insert(bytes, (value, ty));
                    return if earlier.is_some() {
                        Err(self.redefined(span))
                    } else {
                        Ok(Name::Written(span.into()))
                    };
                }
            },
        };
        self.locals.numbered.insert(number, (value, ty));
        self.locals.next_number = number + 1;
        Ok(given)
    }

    /// The local that the current token names, to be stored in operand `slot`.
    #[inline]
    pub(super) fn local(&mut self, ty: TypeId, slot: Option<usize>) -> InputResult<Value> {
        let (span, key) = (self.span, self.key(self.span)?);
        let value = match self.locals.get(&key) {
            Some((value, actual)) => self.check_local(span, actual, ty).map(|()| value)?,
            None => {
                self.locals.forward.push(ForwardUse { key, ty, span, slot });
                Value::Arg(u32::MAX)
            }
        };
        self.advance();
        Ok(value)
    }

    #[inline]
    fn check_local(&self, name: Span, actual: TypeId, wanted: TypeId) -> InputResult<()> {
        if actual == wanted {
            return Ok(());
        }
        let [actual, wanted] = [actual, wanted].map(|ty| self.type_name(ty));
        Err(self.about_name(
            ErrorKind::TypeMismatch,
            name,
            &format!("has type {actual}, but is used here as {wanted}"),
        ))
    }

    /// Reads a value of a known type as the current instruction's next operand.
    #[inline]
    pub(super) fn operand_of(&mut self, ty: TypeId) -> InputResult<Operand> {
        let start = self.span.start;
        let value = if self.token == Token::Local {
            self.local(ty, Some(self.body.operands.len()))?
        } else {
            self.constant(ty)?.into()
        };
        self.body.operands.push(value);
        Ok(Operand { ty, value, span: self.since(start) })
    }

    /// Reads a type and a value, other than a block, as the current instruction's next operand.
    pub(super) fn operand(&mut self) -> InputResult<Operand> {
        let start = self.span.start;
        let ty = self.value_type()?;
        let operand = self.operand_of(ty)?;
        Ok(Operand { span: self.since(start), ..operand })
    }

    #[inline]
    pub(super) fn value_type(&mut self) -> InputResult<TypeId> {
        let start = self.span;
        match self.ty()? {
            TypeId::LABEL => Err(self.unsuitable(start, "a value", TypeId::LABEL)),
            ty => Ok(ty),
        }
    }

    /// Reads `label %block` as the current instruction's next operand.
    pub(super) fn successor(&mut self) -> InputResult<()> {
        self.expect_word("label")?;
        self.operand_of(TypeId::LABEL).map(drop)
    }

    /// Fills in forward uses, then names each phi's predecessors by their terminators.
    pub(super) fn resolve_locals(&mut self) -> InputResult<()> {
        let mut forward = std::mem::take(&mut self.locals.forward);
        for ForwardUse { key, ty, span, slot } in forward.drain(..) {
            let (value, actual) = self.locals.get(&key).ok_or_else(|| self.undefined(span))?;
            self.check_local(span, actual, ty)?;
            if let Some(slot) = slot {
                self.body.operands[slot] = value;
            }
        }
        self.locals.forward = forward;

        let body = &mut self.body;
        let labels: Vec<_> =
            body.insts.iter().filter(|(_, inst)| inst.is_label()).map(|(id, _)| id).collect();
        for phi in body.insts.values().filter(|inst| matches!(inst.op, Op::Phi(_))) {
            for operand in &mut body.operands[phi.operands.range()] {
                if let Value::Block(block) = *operand {
                    let next_label = labels.get(labels.partition_point(|&label| label <= block.0));
                    *operand = Value::Edge(InstId::new(
                        next_label.map_or(body.insts.len(), |label| label.index()) - 1,
                    ));
                }
            }
        }
        Ok(())
    }
}

/// The 7 of `tile.7`. A longer number than fits is none that the printer could reach.
fn numeric_suffix(name: &[u8]) -> Option<i64> {
    let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let (stem, digits) = name.split_at(name.len() - digits);
    (stem.ends_with(b".") && digits.len() <= 18)
        .then(|| digits.iter().fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0')))
}
