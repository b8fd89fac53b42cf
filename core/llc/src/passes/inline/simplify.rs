//! What a copied instruction comes to once its arguments are known.
//!
//! LLVM's inliner simplifies as it copies. That decides which branches, and so which LDS variables,
//! calls and allocas, reach the caller. This has its rules for constants and plain identities.

use ldscope_ir::analysis::numbers::{Number, Numbers, TablePlace};
use ldscope_ir::{
    AddrSpace, BinOp, CastOp, ConstKind, Editor, IntPredicate, Intrinsic, Linkage, Module, Op,
    TypeId, Value,
};

/// Keeps the search for one member of an aggregate from walking a whole function.
const MAX_INSERTS_SEARCHED: usize = 256;

/// A chain of instructions would otherwise fold into a constant too deep, or too large, to walk.
const MAX_FOLDED_PARTS: usize = 64;

/// The value that the instruction would have, if no instruction is needed for it.
pub fn simplify(editor: &mut Editor, op: Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
    let numbers = Numbers { module: editor.module, body: editor.body() };
    if let Some(number) = numbers.result(op, ty, operands) {
        return Some(number.to_constant(editor.module).into());
    }
    match (op, operands) {
        (Op::Binary(op, _), &[left, right]) if !op.is_float() => {
            binary(editor.module, op, ty, left, right)
        }
        (Op::ICmp(predicate, _), &[left, right]) => {
            let holds = compare(editor.module, predicate, left, right)?;
            Some(editor.module.int(ty, holds).into())
        }
        (Op::Select(_), &[condition, if_true, if_false]) => match int(editor.module, condition) {
            Some(0) => Some(if_false),
            Some(_) => Some(if_true),
            None => (if_true == if_false).then_some(if_true),
        },
        (Op::Cast(..) | Op::Gep(..), _) if has_large_constants(editor.module, operands) => None,
        (Op::Cast(op, _), &[value]) => cast(editor, op, value, ty),
        (Op::Gep(..), _) => address(editor, op, ty, operands),
        (Op::ExtractElement, &[Value::Const(vector), Value::Const(index)]) => {
            editor.module.fold_extract(vector, index).map(Value::from)
        }
        (Op::Call(_), &[Value::Const(callee), Value::Const(asked)]) => {
            let intrinsic = editor.module.globals[editor.module.consts.global(callee)?].intrinsic();
            let is_true = intrinsic == Some(Intrinsic::IsConstant)
                && Number::of(editor.module, asked).is_some();
            is_true.then(|| editor.module.int(ty, true).into())
        }
        (Op::ExtractValue, &[whole, index]) => member(editor, whole, index, ty),
        (Op::Load(access), &[pointer]) if !access.volatile => {
            let place = TablePlace::of(editor.module, editor.body(), pointer, |_| None)?;
            place.member(editor.module, ty).map(Value::from)
        }
        _ => None,
    }
}

fn has_large_constants(module: &Module, operands: &[Value]) -> bool {
    let mut pending: Vec<_> = operands.iter().filter_map(|operand| operand.as_const()).collect();
    for _ in 0..MAX_FOLDED_PARTS {
        let Some(constant) = pending.pop() else { return false };
        pending.extend(module.consts[constant].operands().iter().take(MAX_FOLDED_PARTS));
    }
    true
}

fn int(module: &Module, value: Value) -> Option<i128> {
    module.consts.int(value.as_const()?)
}

fn binary(module: &mut Module, op: BinOp, ty: TypeId, left: Value, right: Value) -> Option<Value> {
    use BinOp::*;
    let commutes = matches!(op, Add | Mul | And | Or | Xor);
    let number = match (op, int(module, left), int(module, right)) {
        (_, Some(_), None) if commutes => return binary(module, op, ty, right, left),
        (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Some(0))
        | (Mul | UDiv | SDiv, _, Some(1))
        | (And, _, Some(-1)) => return Some(left),
        (And | Or, ..) if left == right => return Some(left),
        (Sub | Xor, ..) if left == right => 0,
        (Mul | And, _, Some(0)) | (URem | SRem, _, Some(1)) => 0,
        (Shl | LShr | AShr | UDiv | SDiv | URem | SRem, Some(0), _) => 0,
        (Or, _, Some(-1)) => -1,
        _ => return None,
    };
    Some(module.int(ty, number).into())
}

/// The comparisons whose answer does not come from a range of numbers.
fn compare(module: &Module, predicate: IntPredicate, left: Value, right: Value) -> Option<bool> {
    use IntPredicate::*;
    let is_null = right.as_const().is_some_and(|it| module.consts.is_zero(it));
    match predicate {
        _ if left == right => Some(matches!(predicate, Eq | Sge | Sle | Uge | Ule)),
        Eq | Ne if is_null && is_never_null(module, left) => Some(predicate == Ne),
        _ => None,
    }
}

/// Outside the flat address space, a variable may be at address 0.
fn is_never_null(module: &Module, pointer: Value) -> bool {
    let global = pointer.as_const().and_then(|pointer| module.consts.global(pointer));
    global.map(|global| &module.globals[global]).is_some_and(|global| {
        global.space == AddrSpace::FLAT && global.linkage != Linkage::ExternWeak
    })
}

fn cast(editor: &mut Editor, op: CastOp, value: Value, to: TypeId) -> Option<Value> {
    if editor.type_of(value) == to {
        return Some(value);
    }
    match value {
        Value::Const(constant) => editor.module.constant_cast(op, constant, to).map(Value::from),
        Value::Inst(inner) => {
            let Op::Cast(first, _) = editor[inner].op else {
                return None;
            };
            let undoes = matches!(
                (first, op),
                (CastOp::ZExt | CastOp::SExt, CastOp::Trunc)
                    | (CastOp::BitCast, CastOp::BitCast)
                    | (CastOp::AddrSpaceCast, CastOp::AddrSpaceCast)
            );
            let source = editor.operand(inner, 0);
            (undoes && editor.type_of(source) == to).then_some(source)
        }
        _ => None,
    }
}

fn address(editor: &mut Editor, gep: Op, ty: TypeId, operands: &[Value]) -> Option<Value> {
    let (&base, indices) = operands.split_first()?;
    let indices: Vec<_> = indices.iter().map(|index| index.as_const()).collect::<Option<_>>()?;
    if editor.type_of(base) == ty && indices.iter().all(|&it| editor.module.consts.is_zero(it)) {
        return Some(base);
    }
    let operands = [&[base.as_const()?], &indices[..]].concat();
    Some(editor.module.expr(gep, ty, &operands).into())
}

/// A member of a constant, or one that was just inserted.
fn member(editor: &mut Editor, mut whole: Value, index: Value, ty: TypeId) -> Option<Value> {
    for _ in 0..MAX_INSERTS_SEARCHED {
        let Value::Inst(insert) = whole else { break };
        let (Op::InsertValue, &[_, _, at]) = (editor[insert].op, editor.body().operands(insert))
        else {
            return None;
        };
        if at == index {
            return Some(editor.operand(insert, 1));
        }
        whole = editor.operand(insert, 0);
    }
    let module = &mut *editor.module;
    match &module.consts[whole.as_const()?].kind {
        ConstKind::Aggregate(members) => {
            members.get(usize::try_from(int(module, index)?).ok()?).copied().map(Value::from)
        }
        ConstKind::Zero => Some(module.zero(ty).into()),
        _ => None,
    }
}
