//! Constructors for constants, which fold as LLVM's do. Without that, lowering would turn into
//! instructions what LLVM's reader has already simplified away.

use smallvec::{SmallVec, smallvec};

use super::{BinOp, CastOp, ConstId, ConstKind, Flags, GlobalId, Module, Op, Type, TypeId};

impl Module {
    /// An integer, or a splat of one, cut to the type's width.
    #[inline]
    pub fn int(&mut self, ty: TypeId, value: impl Into<i128>) -> ConstId {
        let value = value.into();
        match u8::try_from(value) {
            Ok(small) if matches!(ty, TypeId::I32 | TypeId::I64) => {
                self.consts.small_int(ty, small)
            }
            _ => self.any_int(ty, value),
        }
    }

    fn any_int(&mut self, ty: TypeId, value: i128) -> ConstId {
        let scalar = self.types.scalar(ty);
        let unused = 128u32.saturating_sub(self.types.int_bits(scalar).unwrap_or(128));
        let element = self.consts.intern(scalar, ConstKind::Int(value << unused >> unused));
        if scalar == ty { element } else { self.splat(ty, element) }
    }

    pub fn zero(&mut self, ty: TypeId) -> ConstId {
        let kind = if matches!(self.types[ty], Type::Int(_)) {
            ConstKind::Int(0)
        } else {
            ConstKind::Zero
        };
        self.consts.intern(ty, kind)
    }

    pub fn poison(&mut self, ty: TypeId) -> ConstId {
        self.consts.intern(ty, ConstKind::Poison)
    }

    pub fn splat(&mut self, ty: TypeId, element: ConstId) -> ConstId {
        let kind = self.uniform_kind(element).unwrap_or(ConstKind::Splat(element));
        self.consts.intern(ty, kind)
    }

    pub fn aggregate(&mut self, ty: TypeId, members: Vec<ConstId>) -> ConstId {
        let kind = match members[..] {
            [] => Some(ConstKind::Zero),
            [first, ..] if members.iter().any(|&member| member != first) => None,
            [first, ..] if self.types.vector_len(ty).is_some() => return self.splat(ty, first),
            [first, ..] => self.uniform_kind(first),
        };
        self.consts.intern(ty, kind.unwrap_or_else(|| ConstKind::Aggregate(members.into())))
    }

    /// An array of one or more members of the same type.
    pub fn array(&mut self, members: Vec<ConstId>) -> ConstId {
        let ty = self.types.array(members.len() as u64, self.consts[members[0]].ty);
        self.aggregate(ty, members)
    }

    /// The one word for an aggregate whose members are all `member`, if there is one.
    fn uniform_kind(&self, member: ConstId) -> Option<ConstKind> {
        match &self.consts[member].kind {
            ConstKind::Int(0) | ConstKind::Zero => Some(ConstKind::Zero),
            kind @ (ConstKind::Undef | ConstKind::Poison) => Some(kind.clone()),
            _ => None,
        }
    }

    /// The expression `op` of result type `ty`, over operands whose types suit it.
    pub fn expr(&mut self, op: Op, ty: TypeId, operands: &[ConstId]) -> ConstId {
        let folded = match (op, operands) {
            (Op::Cast(cast, _), &[value]) => self.fold_cast(cast, value, ty),
            (Op::Gep(..), [base, indices @ ..]) => self.fold_gep(*base, indices, ty),
            (Op::Binary(binary, _), &[left, right]) => self.fold_binary(binary, left, right, ty),
            (Op::ExtractElement, &[vector, index]) => self.fold_extract(vector, index),
            _ => None,
        };
        folded.unwrap_or_else(|| {
            self.consts.intern(
                ty,
                ConstKind::Expr { op, operands: SmallVec::from_slice(operands), inrange: None },
            )
        })
    }

    pub fn cast(&mut self, op: CastOp, value: ConstId, to: TypeId) -> ConstId {
        self.expr(Op::Cast(op, Flags::empty()), to, &[value])
    }

    /// The cast as a constant, if LLVM 22 has such a constant expression or can fold it.
    pub fn constant_cast(&mut self, op: CastOp, value: ConstId, to: TypeId) -> Option<ConstId> {
        use CastOp::*;
        match op {
            Trunc | PtrToInt | IntToPtr | BitCast | AddrSpaceCast => Some(self.cast(op, value, to)),
            _ => self
                .fold_cast(op, value, to)
                .filter(|&folded| !matches!(self.consts[folded].kind, ConstKind::Expr { .. })),
        }
    }

    /// The address of a member of a variable, reached by these indices below the variable itself.
    pub fn member_address(&mut self, variable: GlobalId, path: &[u32]) -> ConstId {
        let (ty, base) = (self.globals[variable].value_ty, self.globals[variable].address);
        let mut operands: SmallVec<[ConstId; 4]> = smallvec![base, self.int(TypeId::I32, 0)];
        operands.extend(path.iter().map(|&index| self.int(TypeId::I32, index)));
        self.expr(Op::Gep(ty, Flags::inbounds), self.consts[base].ty, &operands)
    }

    /// What is left of a pointer without the casts around it.
    pub fn strip_pointer_casts(&self, mut constant: ConstId) -> ConstId {
        while let ConstKind::Expr {
            op: Op::Cast(CastOp::AddrSpaceCast | CastOp::BitCast, _),
            operands,
            ..
        } = &self.consts[constant].kind
        {
            constant = operands[0];
        }
        constant
    }

    /// What a load of this type is sure to find at the address of a constant variable.
    pub fn constant_at(&self, pointer: ConstId, ty: TypeId) -> Option<ConstId> {
        let global = &self.globals[self.consts.global(pointer)?];
        let variable = global.variable().filter(|it| it.constant && !it.externally_initialized)?;
        variable.initializer.filter(|_| !global.linkage.is_interposable() && global.value_ty == ty)
    }

    /// An integer's value, read as unsigned.
    pub fn unsigned(&self, constant: ConstId) -> Option<u128> {
        let unused = 128u32.checked_sub(self.types.int_bits(self.consts[constant].ty)?)?;
        Some((self.consts.int(constant)? as u128) << unused >> unused)
    }

    fn fold_cast(&mut self, op: CastOp, value: ConstId, to: TypeId) -> Option<ConstId> {
        if self.consts[value].ty == to {
            return Some(value);
        }
        match self.consts[value].kind.clone() {
            ConstKind::Expr { op: Op::Cast(inner, _), operands, .. } if absorbs(inner, op) => {
                Some(self.cast(inner, operands[0], to))
            }
            ConstKind::Splat(element) if self.same_shape(value, to) => {
                let element = self.cast(op, element, self.types.scalar(to));
                Some(self.splat(to, element))
            }
            ConstKind::Aggregate(members) if self.same_shape(value, to) => {
                let scalar = self.types.scalar(to);
                let members = members.iter().map(|&member| self.cast(op, member, scalar)).collect();
                Some(self.aggregate(to, members))
            }
            _ => self.cast_literal(op, value, to),
        }
    }

    /// A number, zero, `undef` or `poison` as a literal of another type, if it has one there.
    fn cast_literal(&mut self, op: CastOp, value: ConstId, to: TypeId) -> Option<ConstId> {
        let kind = self.consts[value].kind.clone();
        // Such a cast cannot produce every value of its type, so `undef` has to settle on one.
        let misses_values =
            matches!(op, CastOp::ZExt | CastOp::SExt | CastOp::UiToFp | CastOp::SiToFp);
        // The null pointers of two address spaces need not be the same bits.
        let keeps_zero = op != CastOp::AddrSpaceCast;
        if self.consts.is_zero(value) && keeps_zero || kind == ConstKind::Undef && misses_values {
            return Some(self.zero(to));
        }
        if self.consts.is_undefined(value) {
            return Some(self.consts.intern(to, kind));
        }
        let number = match op {
            CastOp::ZExt => self.unsigned(value)?.try_into().ok(),
            CastOp::SExt | CastOp::Trunc => self.consts.int(value),
            _ => None,
        };
        number.map(|number| self.int(to, number))
    }

    fn same_shape(&self, vector: ConstId, ty: TypeId) -> bool {
        self.types.vector_len(self.consts[vector].ty) == self.types.vector_len(ty)
    }

    fn fold_gep(&mut self, base: ConstId, indices: &[ConstId], ty: TypeId) -> Option<ConstId> {
        if self.consts.is_undefined(base) {
            return Some(self.consts.intern(ty, self.consts[base].kind.clone()));
        }
        let stays_put = indices
            .iter()
            .all(|&index| self.consts.is_zero(index) || self.consts.is_undefined(index));
        stays_put.then(|| if self.consts[base].ty == ty { base } else { self.splat(ty, base) })
    }

    /// Folds the three operators that LLVM 22 still allows in a constant.
    fn fold_binary(
        &mut self,
        op: BinOp,
        left: ConstId,
        right: ConstId,
        ty: TypeId,
    ) -> Option<ConstId> {
        let apply = match op {
            BinOp::Add => i128::wrapping_add,
            BinOp::Sub => i128::wrapping_sub,
            BinOp::Xor => |left, right| left ^ right,
            _ => return None,
        };
        if [left, right].iter().any(|&side| self.consts[side].kind == ConstKind::Poison) {
            return Some(self.poison(ty));
        }
        let commutes = op != BinOp::Sub;
        let plain = Op::Binary(op, Flags::empty());
        match (&self.consts[left].kind, &self.consts[right].kind) {
            (_, ConstKind::Int(0) | ConstKind::Zero) => Some(left),
            (ConstKind::Undef, ConstKind::Undef) if op == BinOp::Xor => Some(self.zero(ty)),
            (ConstKind::Undef, _) | (_, ConstKind::Undef) => {
                Some(self.consts.intern(ty, ConstKind::Undef))
            }
            (&ConstKind::Int(left), &ConstKind::Int(right)) => {
                Some(self.int(ty, apply(left, right)))
            }
            (ConstKind::Int(_), _) if commutes => Some(self.expr(plain, ty, &[right, left])),
            // `(a + b) + c` becomes `a + (b + c)` where `b + c` folds.
            (ConstKind::Expr { op: Op::Binary(inner, _), operands, .. }, _)
                if commutes && *inner == op =>
            {
                let (first, second) = (operands[0], operands[1]);
                let rest = self.expr(plain, ty, &[second, right]);
                let folds = !matches!(self.consts[rest].kind, ConstKind::Expr { op: Op::Binary(outer, _), .. } if outer == op);
                folds.then(|| self.expr(plain, ty, &[first, rest]))
            }
            _ => None,
        }
    }

    pub fn fold_extract(&self, vector: ConstId, index: ConstId) -> Option<ConstId> {
        let index = usize::try_from(self.unsigned(index)?).ok()?;
        match &self.consts[vector].kind {
            ConstKind::Aggregate(members) => members.get(index).copied(),
            &ConstKind::Splat(element) => Some(element),
            _ => None,
        }
    }
}

/// Whether `first`, aimed at the final type, does the work of `second` too. That holds where both
/// only relabel the same bits, or the second only drops high bits of what the first cut to size.
/// Other pairs would need a pointer's width, which LLVM does not know when it folds constants.
fn absorbs(first: CastOp, second: CastOp) -> bool {
    let relabels = matches!(first, CastOp::BitCast | CastOp::AddrSpaceCast);
    let cuts_to_size = matches!(first, CastOp::Trunc | CastOp::PtrToInt);
    relabels && second == first || cuts_to_size && second == CastOp::Trunc
}
