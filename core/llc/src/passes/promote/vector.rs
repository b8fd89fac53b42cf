//! Whether an array can be a vector: its type must flatten into one, and every use must come to
//! reading or writing elements by index.

use rustc_hash::FxHashMap;

use super::obstacle::{Misuse, Obstacle};
use super::uses::{Kind, Use, Walker};
use ldscope_gpu::rules::{Promotion, VectorLimit};
use ldscope_ir::analysis::offsets::Offset;
use ldscope_ir::{AddrSpace, InstId, Intrinsic, Module, Op, Type, TypeId, Value};

/// Pointers to buffers, which cannot be cast to integers.
const NON_INTEGRAL_SPACES: std::ops::RangeInclusive<u32> = 7..=9;

#[derive(Clone, Copy, Debug)]
pub struct Vector {
    pub element: TypeId,
    pub element_bytes: u64,
    pub len: u64,
}

/// An element's position: `constant`, plus a variable times its scale.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Index {
    pub constant: i32,
    pub variable: Option<(Value, i32)>,
}

/// Where each pointer into a vector points.
pub type Indices = FxHashMap<InstId, Index>;

impl Vector {
    /// `limit` is the function's own, which may differ from the release's.
    pub(crate) fn for_type(
        module: &Module,
        ty: TypeId,
        limit: VectorLimit,
        rules: &Promotion,
    ) -> Result<Self, Obstacle> {
        let types = &module.types;
        let inner = |&ty: &TypeId| match types[ty] {
            Type::Array { element, .. } | Type::Vector { element, .. } => Some(element),
            _ => None,
        };
        let element = std::iter::successors(inner(&ty), inner).last();
        let is_scalar = |&ty: &TypeId| {
            matches!(types[ty], Type::Int(_) | Type::Float(_) | Type::Ptr(_))
                && (!rules.flattens || types.sized(ty).bits == types.sized(ty).size * 8)
        };
        let element = element.filter(is_scalar).ok_or(Obstacle::NoVectorType)?;
        if !rules.flattens && inner(&ty) != Some(element) {
            return Err(Obstacle::NestedArray);
        }
        let element_bytes = types.sized(element).size;
        let len = types.sized(ty).store_size() / element_bytes;
        let most = match limit {
            VectorLimit::Elements(count) => count,
            VectorLimit::Registers(count) => count * 4 / element_bytes,
        };
        match len {
            ..2 => Err(Obstacle::NoVectorType),
            _ if len > most => Err(Obstacle::TooLong { most_bytes: most * element_bytes }),
            _ => Ok(Self { element, element_bytes, len }),
        }
    }

    pub fn bytes(self) -> u64 {
        self.len * self.element_bytes
    }

    /// Checks every use, and finds the index that each pointer stands for.
    pub(crate) fn index_uses(
        self,
        walker: &Walker,
        alloca: InstId,
        uses: &[Use],
        rules: &Promotion,
    ) -> Result<Indices, Obstacle> {
        let mut indices = Indices::from_iter([(alloca, Index::default())]);
        for &Use { user, pointer, kind, .. } in uses {
            let blame = |misuse| Obstacle::Use(user, misuse);
            match kind {
                Kind::Gep => {
                    let index = self.step(walker, user, indices[&pointer], rules);
                    indices.insert(user, index.map_err(blame)?);
                }
                Kind::Choice => return Err(blame(Misuse::Chosen)),
                Kind::Forward => return Err(blame(Misuse::Passed)),
                Kind::Blocked(misuse) => return Err(blame(misuse)),
                _ => {}
            }
        }
        for found in uses {
            self.check(walker, alloca, found, &indices)
                .map_err(|misuse| Obstacle::Use(found.user, misuse))?;
        }
        Ok(indices)
    }

    fn step(
        self,
        walker: &Walker,
        gep: InstId,
        base: Index,
        rules: &Promotion,
    ) -> Result<Index, Misuse> {
        let Op::Gep(ty, _) = walker.body[gep].op else { unreachable!("this use is a GEP") };
        let indices = walker.body.operands(gep)[1..].iter().copied();
        let offset = Offset::of_gep(walker.module, ty, indices);
        let size = self.element_bytes as i32;
        let mut variable = base.variable.map(|(value, scale)| (value, scale.wrapping_mul(size)));
        for &(value, stride) in offset.terms.iter().filter(|term| term.1 != 0) {
            match variable.get_or_insert((value, 0)) {
                (same, bytes) if *same == value => *bytes = bytes.wrapping_add(stride as i32),
                _ => return Err(Misuse::TwoIndices),
            }
        }
        let constant = base.constant.wrapping_mul(size).wrapping_add(offset.constant as i32);
        let is_whole = constant % size == 0
            && variable.is_none_or(|(_, bytes)| bytes != 0 && bytes % size == 0);
        let is_plain = base == Index::default()
            && variable.is_none_or(|(_, bytes)| bytes == size && constant == 0);
        let is_scalar = walker.module.types.vector_len(walker.body[gep].ty).is_none();
        if !(is_whole && is_scalar && (is_plain || rules.flattens)) {
            return Err(Misuse::OddOffset);
        }
        let variable = variable.map(|(value, bytes)| (value, bytes / size));
        Ok(Index { constant: constant / size, variable })
    }

    fn check(
        self,
        walker: &Walker,
        alloca: InstId,
        &Use { user, pointer, kind, .. }: &Use,
        indices: &Indices,
    ) -> Result<(), Misuse> {
        let args = walker.body.args(user);
        let is_fixed = |end: &Value| {
            end.as_inst().and_then(|end| indices.get(&end)).is_some_and(|it| it.variable.is_none())
        };
        let is_assumed = |&user: &InstId| walker.intrinsic(user) == Some(Intrinsic::Assume);
        let (is_fine, misuse) = match kind {
            Kind::Access(ty) | Kind::Update(ty) => {
                (self.can_be_accessed_as(walker.module, ty, indices[&pointer]), Misuse::OddType)
            }
            Kind::Block if walker.is_volatile(user) => (false, Misuse::Volatile),
            Kind::Block if walker.intrinsic(user) == Some(Intrinsic::MemSet) => {
                let is_whole = walker.number(args[2]) == Some(self.bytes().into());
                (pointer == alloca && is_whole, Misuse::PartlyFilled)
            }
            Kind::Block => {
                let length = walker.number(args[2]).unwrap_or(0);
                let is_whole = length.is_multiple_of(self.element_bytes.into());
                (is_whole && args[..2].iter().all(is_fixed), Misuse::Copied)
            }
            Kind::Loop if walker.may_overlap(user) => (false, Misuse::Copied),
            // The loop adds a byte offset of its own.
            Kind::Loop => (self.element_bytes == 1 && is_fixed(&pointer.into()), Misuse::Copied),
            Kind::Compare => (walker.users.get(user).iter().all(is_assumed), Misuse::Compared),
            _ => return Ok(()),
        };
        if is_fine { Ok(()) } else { Err(misuse) }
    }

    fn can_be_accessed_as(self, module: &Module, ty: TypeId, index: Index) -> bool {
        let types = &module.types;
        let Ok(access) = types.layout(ty) else {
            return false;
        };
        let is_integral = |space: AddrSpace| !NON_INTEGRAL_SPACES.contains(&space.0);
        let has_element_size = access.bits == types.sized(self.element).bits;
        match (&types[ty], &types[self.element]) {
            (Type::Array { .. } | Type::Struct { .. } | Type::Named(_) | Type::Target(_), _) => {
                false
            }
            _ if index == Index::default() && access.bits == self.bytes() * 8 => true,
            (Type::Vector { .. }, _) => access.bits.is_multiple_of(self.element_bytes * 8),
            (&Type::Ptr(space), Type::Int(_)) | (Type::Int(_), &Type::Ptr(space)) => {
                has_element_size && is_integral(space)
            }
            (Type::Ptr(_), _) | (_, Type::Ptr(_)) => ty == self.element,
            _ => has_element_size,
        }
    }
}
