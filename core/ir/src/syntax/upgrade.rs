//! Replaces the old atomic intrinsics with `atomicrmw`, as LLVM 22's reader does.

use cranelift_entity::EntityRef;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::error::{ErrorKind, InputError, InputResult};
use crate::ir::promises::{IGNORE_DENORMALS, NO_FINE_GRAINED, NOALIAS_ADDRSPACE, NOT_PRIVATE};
use crate::ir::{
    Access, AddrSpace, Align, CastOp, Editor, Global, InstId, Intrinsic, Module, Op, Ordering,
    RmwOp, Step, Type, TypeId, Value,
};

/// What replaces calls to this function.
fn replacement(global: &Global) -> Option<RmwOp> {
    match global.intrinsic() {
        Some(Intrinsic::OldAtomic(op)) if global.is_function() => Some(op),
        _ => None,
    }
}

pub fn atomic_intrinsics(module: &mut Module) -> InputResult<()> {
    let old = module.globals.iter().filter(|(_, global)| global.body().is_none());
    let old: FxHashMap<_, _> =
        old.filter_map(|(id, global)| Some((id, replacement(global)?))).collect();
    if old.is_empty() {
        return Ok(());
    }
    let mut callers = Vec::new();
    for (function, body) in module.bodies() {
        let calls = body
            .iter()
            .filter_map(|(inst, _)| Some((inst, *old.get(&module.callee(body, inst)?)?)));
        callers.push((function, calls.collect::<Vec<_>>()));
    }
    for (function, calls) in callers.into_iter().filter(|(_, calls)| !calls.is_empty()) {
        module.edit(function, |editor| upgrade_calls(editor, calls))?;
    }
    for id in old.into_keys() {
        module.globals[id].removed = Some(Step::Upgrade);
    }
    Ok(())
}

/// LLVM deletes a malformed call without a word, which only works if nothing uses its result.
fn upgrade_calls(editor: &mut Editor, calls: Vec<(InstId, RmwOp)>) -> InputResult<()> {
    let used: FxHashSet<Value> = editor.body().operands.iter().copied().collect();
    for (call, op) in calls {
        match signature(editor, call, op) {
            Some((space, ty)) => replace(editor, call, op, space, ty),
            None if !used.contains(&call.into()) && !editor.body().is_terminator(call) => {
                editor.remove(call, Step::Upgrade)
            }
            None => {
                let message =
                    "this atomic intrinsic takes a pointer and a number of its result's type";
                return Err(InputError::new(
                    ErrorKind::TypeMismatch,
                    editor[call].origin.span(),
                    message,
                ));
            }
        }
    }
    Ok(())
}

/// The new atomic has agent scope and every promise that the old instruction needed.
fn replace(editor: &mut Editor, call: InstId, op: RmwOp, space: AddrSpace, ty: TypeId) {
    let (args, result) = (editor.body().args(call).to_vec(), editor[call].ty);

    let number = |value: &Value| editor.module.consts.int(value.as_const()?);
    let access = Access {
        ordering: Some(ordering(args.get(2).and_then(number))),
        volatile: args.get(4).is_some_and(|flag| number(flag) != Some(0)),
        align: Align::covering(editor.module.types.sized(ty).store_size()),
        scope: editor.module.scope("agent"),
    };
    let mut at = editor.before(call, Step::Upgrade);
    let value = at.cast(CastOp::BitCast, args[1], ty);
    let atomic = at.emit(Op::AtomicRmw(op, access), ty, [args[0], value]);
    let Value::Inst(old_value) = at.cast(CastOp::BitCast, atomic.into(), result) else {
        unreachable!("a cast of an instruction is an instruction");
    };
    let in_memory = space != AddrSpace::LOCAL;
    let promises = [
        (in_memory, NO_FINE_GRAINED, "!{}"),
        (in_memory && op == RmwOp::FAdd && ty == TypeId::FLOAT, IGNORE_DENORMALS, "!{}"),
        (space == AddrSpace::FLAT, NOALIAS_ADDRSPACE, NOT_PRIVATE),
    ];
    let made = promises.into_iter().filter(|promise| promise.0);
    let mut made: Vec<_> = made
        .map(|(_, kind, node)| (editor.module.metadata.kind(kind), editor.module.add_node(node)))
        .collect();
    // LLVM prints kinds in the order of their first mention.
    made.sort_by_key(|(kind, _)| kind.index());
    for (kind, node) in made {
        editor.attach(atomic, kind, Some(node), Step::Upgrade);
    }
    editor.replace(call, old_value);
}

/// The pointer's address space and the atomic's type, if the call is well formed.
fn signature(editor: &mut Editor, call: InstId, op: RmwOp) -> Option<(AddrSpace, TypeId)> {
    let &[pointer, value, ..] = editor.body().args(call) else {
        return None;
    };
    let (pointer, value) = (editor.type_of(pointer), editor.type_of(value));
    let well_formed = value == editor[call].ty && !editor.body().is_terminator(call);
    let types = &mut editor.module.types;
    let Type::Ptr(space) = types[pointer] else {
        return None;
    };
    // Pairs of `bfloat` used to travel as pairs of `i16`.
    let ty = match types[value] {
        Type::Vector { element: TypeId::I16, .. } => types.shaped_like(value, TypeId::BFLOAT),
        _ => value,
    };
    let suits = if op.is_float() {
        types.float_kind(ty).is_some()
    } else {
        matches!(types[ty], Type::Int(_))
    };
    let bits = types.layout(ty).ok()?.bits;
    (well_formed && suits && bits >= 8 && bits.is_power_of_two()).then_some((space, ty))
}

/// By LLVM's own numbering; what is not valid for an `atomicrmw` means the strongest.
fn ordering(number: Option<i128>) -> Ordering {
    match number {
        Some(2) => Ordering::Monotonic,
        Some(4) => Ordering::Acquire,
        Some(5) => Ordering::Release,
        Some(6) => Ordering::AcqRel,
        _ => Ordering::SeqCst,
    }
}
