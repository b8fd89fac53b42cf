//! Replaces an alloca by a vector value: loads extract from it, and stores give its next version.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::hints::remove_hints;
use super::reaching::{Reaching, Source};
use crate::passes::promote::uses::{Kind, Use, users_of_kind};
use crate::passes::promote::vector::{Index, Indices, Vector};
use ldscope_ir::analysis::loops::Blocks;
use ldscope_ir::analysis::users::Users;
use ldscope_ir::{BinOp, Builder, CastOp, Editor, InstId, Op, Step, Type, TypeId, Value};

const STEP: Step = Step::PromoteToRegisters;

pub fn promote(
    editor: &mut Editor,
    blocks: &Blocks,
    users: &Users,
    alloca: InstId,
    vector: Vector,
    uses: &[Use],
    indices: &Indices,
) {
    let ty = vector_of(editor, vector.element, vector.len);
    let poison = Value::from(editor.module.poison(ty));
    let initial = editor.before(alloca, STEP).emit(Op::Freeze, ty, [poison]);
    let accesses = users_of_kind(uses, |kind| matches!(kind, Kind::Access(_) | Kind::Block));
    let by_block = in_forward_order(editor, blocks, &accesses);

    let mut writes = vec![false; blocks.count()];
    writes[0] = true;
    for &access in accesses.iter().filter(|&&it| !matches!(editor[it].op, Op::Load(_))) {
        writes[blocks.number_of(access)] |= blocks.rank[blocks.number_of(access)].is_some();
    }
    let reaching = Reaching::new(blocks, writes);
    let mut versions = FxHashMap::from_iter([(Source::EndOf(0), Value::from(initial))]);
    let meetings = reaching.meetings_for(blocks, by_block.iter().map(|(block, _)| *block));
    for &block in &meetings {
        let phi =
            editor.before(editor.head(blocks.label(block)), STEP).named("vector").phi(ty, &[]);
        versions.insert(Source::Meeting(block), phi.into());
    }

    let rewriter = Rewriter { vector, ty, indices };
    for (block, accesses) in by_block {
        let source = if block == 0 { Some(Source::EndOf(0)) } else { reaching.at_start[block] };
        let mut current = source.map_or(poison, |source| versions[&source]);
        for access in accesses {
            current = rewriter.rewrite(editor, access, current);
        }
        versions.insert(Source::EndOf(block), current);
    }
    for block in meetings {
        let phi = versions[&Source::Meeting(block)].as_inst().expect("a meeting has a phi");
        let entry = |&from: &usize| {
            let value = reaching.at_end(from).map_or(poison, |source| versions[&source]);
            [value, Value::Edge(blocks.terminator(editor.body(), from))]
        };
        let operands: Vec<_> = blocks.predecessors[block].iter().flat_map(entry).collect();
        editor.set_operands(phi, operands);
    }

    remove_pointers(editor, users, uses);
    editor.replace(alloca, initial);
}

/// Each block that has accesses, after those that dominate it, with its accesses in order.
fn in_forward_order(
    editor: &Editor,
    blocks: &Blocks,
    sorted: &[InstId],
) -> Vec<(usize, Vec<InstId>)> {
    let mut by_block = BTreeMap::<_, Vec<_>>::new();
    for &line in editor.body().order.iter().filter(|line| sorted.binary_search(line).is_ok()) {
        let block = blocks.number_of(line);
        by_block.entry((blocks.rank[block], block)).or_default().push(line);
    }
    by_block.into_iter().map(|((_, block), accesses)| (block, accesses)).collect()
}

/// Removes the addresses, and what only says something about them.
fn remove_pointers(editor: &mut Editor, users: &Users, uses: &[Use]) {
    remove_hints(editor, uses, STEP);
    let mut unused =
        users_of_kind(uses, |it| matches!(it, Kind::Gep | Kind::Compare | Kind::Assume));
    for compare in users_of_kind(uses, |kind| kind == Kind::Compare) {
        unused.extend(users.get(compare));
    }
    for line in unused {
        if !editor.is_removed(line) {
            editor.remove(line, STEP);
        }
    }
}

fn vector_of(editor: &mut Editor, element: TypeId, len: u64) -> TypeId {
    editor.module.types.intern(Type::Vector { len: len as u32, element, scalable: false })
}

struct Rewriter<'a> {
    vector: Vector,
    ty: TypeId,
    indices: &'a Indices,
}

impl Rewriter<'_> {
    /// Replaces one access, and returns the vector as it is afterwards.
    fn rewrite(&self, editor: &mut Editor, access: InstId, current: Value) -> Value {
        let (op, ty) = (editor[access].op, editor[access].ty);
        let operands = editor.body().operands(access).to_vec();
        let first_new = editor.body().insts.next_key();
        let at = &mut editor.before(access, STEP);
        let index = |pointer: Value| Some(*self.indices.get(&pointer.as_inst()?)?);
        let own = |pointer| index(pointer).expect("every pointer to a vector has an index");
        let next = match op {
            Op::Load(_) => {
                match self.read(at, current, own(operands[0]), ty) {
                    Value::Inst(new) if new >= first_new => editor.replace(access, new),
                    value => editor.replace_by_value(access, value, STEP),
                }
                return current;
            }
            Op::Store(_) => self.write(at, current, own(operands[1]), operands[0]),
            _ => match index(operands[2]) {
                Some(source) => self.copy(at, current, own(operands[1]), source, operands[3]),
                None => self.fill(at, operands[2]),
            },
        };
        editor.remove(access, STEP);
        next
    }

    fn is_whole(&self, at: &mut Builder, index: Index, ty: TypeId) -> bool {
        index == Index::default() && at.module().types.sized(ty).bits == self.vector.bytes() * 8
    }

    /// For an access of a vector type, the same bits as a vector of elements, and how many of
    /// those can be in the array.
    fn part(&self, at: &mut Builder, ty: TypeId) -> Option<(TypeId, u64)> {
        at.module().types.vector_len(ty)?;
        let len = at.module().types.sized(ty).store_size() / self.vector.element_bytes;
        Some((vector_of(at.editor, self.vector.element, len), len.min(self.vector.len)))
    }

    fn read(&self, at: &mut Builder, current: Value, index: Index, ty: TypeId) -> Value {
        if self.is_whole(at, index, ty) {
            return reinterpret(at, current, ty);
        }
        let first = position(at, index);
        let Some((part_ty, len)) = self.part(at, ty) else {
            let element = extract(at, current, first);
            return reinterpret(at, element, ty);
        };
        let mut part = at.module().poison(part_ty).into();
        for lane in 0..len {
            let (from, to) = (plus(at, first, lane as i32), at.int(TypeId::I32, lane));
            let element = extract(at, current, from);
            part = insert(at, part, element, to);
        }
        reinterpret(at, part, ty)
    }

    fn write(&self, at: &mut Builder, mut current: Value, index: Index, value: Value) -> Value {
        let ty = at.editor.type_of(value);
        if self.is_whole(at, index, ty) {
            return reinterpret(at, value, self.ty);
        }
        let first = position(at, index);
        let Some((part_ty, len)) = self.part(at, ty) else {
            let element = reinterpret(at, value, self.vector.element);
            return insert(at, current, element, first);
        };
        let part = reinterpret(at, value, part_ty);
        for lane in 0..len {
            let (from, to) = (at.int(TypeId::I32, lane), plus(at, first, lane as i32));
            let element = extract(at, part, from);
            current = insert(at, current, element, to);
        }
        current
    }

    fn fill(&self, at: &mut Builder, byte: Value) -> Value {
        let bytes = vector_of(at.editor, TypeId::I8, self.vector.bytes());
        let filled = match byte.as_const() {
            Some(constant) => at.module().splat(bytes, constant).into(),
            None => {
                let (poison, first) = (at.module().poison(bytes).into(), at.int(TypeId::I32, 0));
                let one = insert(at, poison, byte, first);
                shuffle(at, one, (0..self.vector.bytes()).map(|_| 0))
            }
        };
        reinterpret(at, filled, self.ty)
    }

    fn copy(
        &self,
        at: &mut Builder,
        current: Value,
        to: Index,
        from: Index,
        bytes: Value,
    ) -> Value {
        let bytes = bytes.as_const().and_then(|bytes| at.module().unsigned(bytes));
        let count =
            bytes.expect("other copies are loops") as i64 / self.vector.element_bytes as i64;
        let (to, from, len) = (i64::from(to.constant), i64::from(from.constant), self.vector.len);
        let source = |lane: i64| match (to..to + count).contains(&lane) {
            true => (from + lane - to).clamp(0, len as i64 - 1),
            false => lane,
        };
        shuffle(at, current, (0..len as i64).map(source))
    }
}

/// The index as an `i32`.
fn position(at: &mut Builder, index: Index) -> Value {
    let Some((variable, scale)) = index.variable else {
        return at.int(TypeId::I32, index.constant);
    };
    let is_wider = at.editor.module.types.int_bits(at.editor.type_of(variable)) > Some(32);
    let variable =
        at.cast(if is_wider { CastOp::Trunc } else { CastOp::SExt }, variable, TypeId::I32);
    let scaled = if scale == 1 { variable } else { at.binary_with(BinOp::Mul, variable, scale) };
    plus(at, scaled, index.constant)
}

fn plus(at: &mut Builder, position: Value, more: i32) -> Value {
    match position.as_const().and_then(|constant| at.module().consts.int(constant)) {
        _ if more == 0 => position,
        Some(number) => at.int(TypeId::I32, number + i128::from(more)),
        None => at.binary_with(BinOp::Add, position, more),
    }
}

fn extract(at: &mut Builder, vector: Value, position: Value) -> Value {
    let element = at.editor.module.types.scalar(at.editor.type_of(vector));
    at.emit(Op::ExtractElement, element, [vector, position]).into()
}

fn insert(at: &mut Builder, vector: Value, element: Value, position: Value) -> Value {
    at.emit(Op::InsertElement, at.editor.type_of(vector), [vector, element, position]).into()
}

fn shuffle(at: &mut Builder, vector: Value, sources: impl Iterator<Item = i64>) -> Value {
    let ty = at.editor.type_of(vector);
    let module = at.module();
    let sources = sources.map(|source| module.int(TypeId::I32, source)).collect();
    let mask_ty = module.types.shaped_like(ty, TypeId::I32);
    let operands = [vector, module.poison(ty).into(), module.aggregate(mask_ty, sources).into()];
    at.emit(Op::ShuffleVector, ty, operands).into()
}

/// The same bits as another type. Pointers go by way of integers.
fn reinterpret(at: &mut Builder, value: Value, to: TypeId) -> Value {
    let from = at.editor.type_of(value);
    if from == to {
        return value;
    }
    let [from_bits, to_bits] = [from, to].map(|ty| {
        let types = &mut at.module().types;
        let Some(space) = types.address_space(ty) else {
            return ty;
        };
        let int = types.int(types.data_layout.pointer_bits(space));
        types.shaped_like(ty, int)
    });
    let bits = at.cast(CastOp::PtrToInt, value, from_bits);
    let bits = at.cast(CastOp::BitCast, bits, to_bits);
    at.cast(CastOp::IntToPtr, bits, to)
}
