//! The test of the shadow memory that precedes a redirected access.

use ldscope_ir::{
    Access, Align, BinOp, Builder, CastOp, IntPredicate, MdKind, Op, Step, TypeId, Value,
};

/// One shadow byte describes this many bytes: 0 if all are valid, else how many of the first are.
const GRANULE: u64 = 8;
const SHADOW_OFFSET: u64 = 0x7fff_8000;
const UNLIKELY: &str = "!{!\"branch_weights\", i32 1, i32 1048575}";

/// `op`, `ty` and `operands` are those of the access that is about to be emitted.
pub(super) fn check(at: &mut Builder, op: Op, ty: TypeId, operands: &[Value]) {
    let (access, position) = op.access().expect("only accesses are checked");
    // LLVM takes no notice of an atomic operation's alignment.
    let (kind, accessed, align) = match op {
        Op::Load(_) => ("load", ty, access.align),
        Op::Store(_) => ("store", at.editor.type_of(operands[0]), access.align),
        _ => ("store", at.editor.type_of(operands[1]), Align::ONE),
    };
    let (pointer, size) = (operands[position], at.module().types.sized(accessed).store_size());
    if size.is_power_of_two() && size <= 16 && align.bytes() >= size.min(GRANULE) {
        return check_within_granules(at, kind, pointer, size, align);
    }
    // The access may straddle granules, so its first and last bytes are tested on their own.
    let first = at.cast(CastOp::PtrToInt, pointer, TypeId::I64);
    let last = at.binary_with(BinOp::Add, first, i128::from(size) - 1);
    let last = at.named("last").cast(CastOp::IntToPtr, last, TypeId::GLOBAL_PTR);
    for byte in [pointer, last] {
        check_within_granules(at, kind, byte, 1, Align::ONE);
    }
}

fn check_within_granules(at: &mut Builder, kind: &str, pointer: Value, size: u64, align: Align) {
    let address = at.cast(CastOp::PtrToInt, pointer, TypeId::I64);
    let is_bad = is_poisoned(at, address, size, align);

    // The whole wave takes the branch if any lane must report, and only those lanes then do.
    let (lanes, none) = (
        at.named("lanes").call("llvm.amdgcn.ballot.i64", TypeId::I64, &[is_bad]).into(),
        at.int(TypeId::I64, 0),
    );
    let is_any_bad = at.icmp(IntPredicate::Ne, lanes, none);
    let [wave, lane, reported, checked] =
        ["asan.report", "asan.lane", "asan.reported", "asan.checked"]
            .map(|name| at.new_block(name));
    let (branch, unlikely) =
        (at.cond_br(is_any_bad, wave, checked), at.module().add_node(UNLIKELY));
    at.editor.attach(branch, MdKind::PROF, Some(unlikely), Step::AsanCheck);
    at.start(wave);
    at.cond_br(is_bad, lane, reported);
    at.start(lane);
    at.declare(&format!("__asan_report_{kind}_n"), TypeId::VOID, &[TypeId::I64; 2]);
    at.call_with(&format!("__asan_report_{kind}{size}"), TypeId::VOID, &[address], "nomerge", None);
    at.call("llvm.amdgcn.unreachable", TypeId::VOID, &[]);
    at.br(reported);
    at.start(reported);
    at.br(checked);
    at.start(checked);
}

fn is_poisoned(at: &mut Builder, address: Value, size: u64, align: Align) -> Value {
    let shadow_ty = if size > GRANULE { TypeId::I16 } else { TypeId::I8 };
    let granule = at.binary_with(BinOp::LShr, address, GRANULE.ilog2());
    let shadow_at = at.binary_with(BinOp::Add, granule, SHADOW_OFFSET);
    let shadow_at = at.cast(CastOp::IntToPtr, shadow_at, TypeId::FLAT_PTR);
    let access = Access::plain(Align::covering(align.bytes() / GRANULE));
    let (shadow, zero) = (
        at.named("shadow").emit(Op::Load(access), shadow_ty, [shadow_at]).into(),
        at.int(shadow_ty, 0),
    );
    let is_partial = at.icmp(IntPredicate::Ne, shadow, zero);
    let mut last_byte = at.binary_with(BinOp::And, address, GRANULE - 1);
    if size > 1 {
        last_byte = at.binary_with(BinOp::Add, last_byte, size - 1);
    }
    let last_byte = at.cast(CastOp::Trunc, last_byte, shadow_ty);
    let is_past_valid = at.icmp(IntPredicate::Sge, last_byte, shadow);
    at.named("poisoned").binary(BinOp::And, is_partial, is_past_valid)
}
