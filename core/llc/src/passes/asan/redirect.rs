//! Sends accesses from LDS to the block. An LDS pointer stays what it is, and serves as the offset.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::check::check;
use crate::passes::common::global_operands;
use ldscope_ir::{AddrSpace, CastOp, Editor, GlobalId, InstId, Op, Step, TypeId, Value};

/// The loads, stores and atomics on LDS, and the casts from LDS to flat pointers, in order.
/// LLVM 22 leaves `llvm.memcpy` and all other calls as they are.
pub(super) fn lds_accesses(editor: &Editor) -> Vec<InstId> {
    let space_of = |ty| editor.module.types.address_space(ty);
    let is_redirected = |&inst: &InstId| {
        pointer_position(editor[inst].op).is_some_and(|position| {
            space_of(editor.type_of(editor.body().operands(inst)[position]))
                == Some(AddrSpace::LOCAL)
        }) && (editor[inst].op.access().is_some()
            || space_of(editor[inst].ty) == Some(AddrSpace::FLAT))
    };
    editor.body().order.iter().copied().filter(is_redirected).collect()
}

fn pointer_position(op: Op) -> Option<usize> {
    match op {
        Op::Cast(CastOp::AddrSpaceCast, _) => Some(0),
        _ => op.access().map(|(_, position)| position),
    }
}

pub(super) fn replace_variables(editor: &mut Editor, addresses: &FxHashMap<GlobalId, Value>) {
    for (inst, index, variable) in global_operands(editor) {
        if let Some(&address) = addresses.get(&variable) {
            editor.set_operand(inst, index, address, Step::AsanRedirect);
        }
    }
}

/// The new access keeps its debug location but no other metadata, and a `cmpxchg` is no longer weak.
pub(super) fn redirect(editor: &mut Editor, old: InstId, block: Value, checks: bool) {
    let (mut op, ty) = (editor[old].op, editor[old].ty);
    let mut operands = SmallVec::<[Value; 3]>::from_slice(editor.body().operands(old));
    let position = pointer_position(op).expect("only accesses and casts are redirected");
    let pointer_ty = editor.type_of(operands[position]);
    let types = &mut editor.module.types;
    let offset_ty = types.int(types.data_layout.pointer_bits(AddrSpace::LOCAL));
    let offset_ty = types.shaped_like(pointer_ty, offset_ty);

    let mut at = editor.before(old, Step::AsanRedirect);
    let offset = at.named("offset").cast(CastOp::PtrToInt, operands[position], offset_ty);
    operands[position] = at.named("global").gep_inbounds(TypeId::I8, block, &[offset]);
    if checks && op.access().is_some() {
        at.set_step(Step::AsanCheck);
        check(&mut at, op, ty, &operands);
        at.set_step(Step::AsanRedirect);
    }
    if let Op::CmpXchg { weak, .. } = &mut op {
        *weak = false;
    }
    let new = at.emit(op, ty, operands);
    editor.replace(old, new);
}
