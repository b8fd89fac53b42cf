//! Finds a function's atomics and reads their facts.

use cranelift_entity::EntitySet;

use super::facts::{
    Facts, IGNORE_DENORMALS, NO_FINE_GRAINED, NO_REMOTE, NOALIAS_ADDRSPACE, Operation, Promises,
    ValueKind,
};
use crate::ir::{
    AddrSpace, BlockId, Body, GlobalId, Inst, InstId, MdId, MdOperand, Module, Op, Ordering, RmwOp,
    Type, TypeId, Value,
};

#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub inst: InstId,
    pub block: BlockId,
    pub facts: Facts,
}

/// The atomic loads, stores, `cmpxchg`s and `atomicrmw`s of a function, in order.
pub fn sites(module: &Module, function: GlobalId, body: &Body) -> Vec<Site> {
    if !body.iter().any(|(_, inst)| is_atomic(inst)) {
        return Vec::new();
    }
    let reader = Reader::new(module, function, body);
    let in_blocks =
        body.blocks().flat_map(|(block, insts)| insts.iter().map(move |&inst| (block, inst)));
    in_blocks
        .filter_map(|(block, inst)| Some(Site { inst, block, facts: reader.facts(inst)? }))
        .collect()
}

pub fn is_atomic(inst: &Inst) -> bool {
    inst.op.access().is_some_and(|(access, _)| access.ordering.is_some())
}

/// An instruction's attachment of the kind with this name.
pub fn attachment(module: &Module, body: &Body, inst: InstId, kind: &str) -> Option<MdId> {
    body.attachment(inst, module.metadata.find_kind(kind)?)
}

/// The type of the value that a load, store, `cmpxchg` or `atomicrmw` moves.
pub fn value_type(module: &Module, function: GlobalId, body: &Body, inst: InstId) -> TypeId {
    match body[inst].op {
        Op::Store(_) => module.type_of(function, body.operands(inst)[0]),
        Op::CmpXchg { .. } => module.type_of(function, body.operands(inst)[1]),
        _ => body[inst].ty,
    }
}

struct Reader<'a> {
    module: &'a Module,
    function: GlobalId,
    body: &'a Body,
    used: EntitySet<InstId>,
    flushes_denormals: bool,
    unsafe_attribute: bool,
}

impl<'a> Reader<'a> {
    fn new(module: &'a Module, function: GlobalId, body: &'a Body) -> Self {
        let mut used = EntitySet::new();
        for operand in body.iter().flat_map(|(inst, _)| body.operands(inst)) {
            if let Value::Inst(inst) = *operand {
                used.insert(inst);
            }
        }
        let attributes = module.globals[function].attrs();
        let flushes_denormals = module.flushes_denormals(attributes);
        let unsafe_attribute =
            module.string_attribute(attributes, "amdgpu-unsafe-fp-atomics") == Some("true");
        Self { module, function, body, used, flushes_denormals, unsafe_attribute }
    }

    fn facts(&self, inst: InstId) -> Option<Facts> {
        let (module, body) = (self.module, self.body);
        let (access, pointer) = body[inst].op.access()?;
        let ordering = access.ordering?;
        let operands = body.operands(inst);
        let ty = value_type(module, self.function, body, inst);
        let (operation, idempotent) = match body[inst].op {
            Op::AtomicRmw(op, _) => (Operation::Rmw(op), is_identity(module, op, operands[1])),
            Op::CmpXchg { .. } => (Operation::CmpXchg, false),
            Op::Load(_) => (Operation::Load, false),
            _ => (Operation::Store, false),
        };
        let attached = |kind| attachment(module, body, inst, kind);
        Some(Facts {
            operation,
            value: value_kind(module, ty),
            space: module.types.address_space(module.type_of(self.function, operands[pointer]))?,
            system_scope: matches!(module.scope_name(access.scope), "" | "one-as"),
            releases: matches!(ordering, Ordering::Release | Ordering::AcqRel | Ordering::SeqCst),
            aligned: access.align.bytes() >= module.types.sized(ty).store_size(),
            idempotent,
            result_used: self.used.contains(inst),
            promises: Promises {
                no_fine_grained: attached(NO_FINE_GRAINED).is_some(),
                no_remote: attached(NO_REMOTE).is_some(),
                ignore_denormals: attached(IGNORE_DENORMALS).is_some(),
                no_private: attached(NOALIAS_ADDRSPACE)
                    .is_some_and(|ranges| excludes_private(module, ranges)),
            },
            flushes_denormals: self.flushes_denormals,
            unsafe_attribute: self.unsafe_attribute,
        })
    }
}

fn value_kind(module: &Module, ty: TypeId) -> ValueKind {
    let bits = module.types.sized(ty).store_size().saturating_mul(8);
    match module.types[ty] {
        Type::Int(_) => ValueKind::Int { bits },
        Type::Ptr(_) => ValueKind::Pointer { bits },
        Type::Vector { len: 2, element: TypeId::HALF, .. } => ValueKind::HalfPair,
        Type::Vector { len: 2, element: TypeId::BFLOAT, .. } => ValueKind::BfloatPair,
        _ if ty == TypeId::FLOAT => ValueKind::F32,
        _ if ty == TypeId::DOUBLE => ValueKind::F64,
        _ => ValueKind::Other { bits },
    }
}

fn is_identity(module: &Module, op: RmwOp, operand: Value) -> bool {
    let Some(constant) = operand.as_const() else {
        return false;
    };
    let bits = module.types.int_bits(module.consts[constant].ty);
    let (Some(value), Some(bits @ 1..=128)) = (module.consts.int(constant), bits) else {
        return false;
    };
    let least = i128::MIN >> (128 - bits);
    match op {
        RmwOp::Add | RmwOp::Sub | RmwOp::Or | RmwOp::Xor | RmwOp::UMax => value == 0,
        RmwOp::And | RmwOp::UMin => value == -1,
        RmwOp::Max => value == least,
        RmwOp::Min => value == !least,
        _ => false,
    }
}

/// Whether `!noalias.addrspace` lists private memory. LLVM 22 reads a range that wraps around
/// backwards: it takes 6 to 1 as holding 5, and 4 to 0 as not.
fn excludes_private(module: &Module, ranges: MdId) -> bool {
    let private = AddrSpace::PRIVATE.0;
    module.node_operands(ranges).chunks(2).any(|range| match *range {
        [MdOperand::Int(low), MdOperand::Int(high)] => match (low as u32, high as u32) {
            (low, high) if low < high => (low..high).contains(&private),
            (low, high) => low >= private && high < private,
        },
        _ => false,
    })
}
