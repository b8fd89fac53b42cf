//! Finds a function's atomics and fences, and reads their facts.

use cranelift_entity::EntitySet;

use super::facts::{
    Facts, Form, IGNORE_DENORMALS, NO_FINE_GRAINED, NO_REMOTE, NOALIAS_ADDRSPACE, Operation,
    Promises, UNSAFE_ATTRIBUTE, ValueKind,
};
use super::retry::Retry;
use super::scope;
use super::target::AtomicBackend;
use super::wave::{self, Reduction};
use ldscope_gpu::rules::atomics::AtomicRules;
use ldscope_ir::{
    AddrSpace, BlockId, Body, GlobalId, Inst, InstId, Intrinsic, MdId, MdOperand, Module, Op,
    Ordering, Origin, RmwOp, Step, TypeId, Value,
};

pub const WAVE_SIZES: [u32; 2] = [32, 64];

#[derive(Clone, Copy, Debug)]
pub struct Site {
    pub inst: InstId,
    pub block: BlockId,
    pub facts: Facts,
    pub context: Context,
}

/// What the rest of the function says about an atomic. `opt` runs the expansion alone, without it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context {
    /// Where its flat pointer provably leads.
    pub inferred: Option<AddrSpace>,
    /// For each of [`WAVE_SIZES`], provided that the address space allows one.
    pub reductions: [Option<Reduction>; 2],
    /// Set for a `cmpxchg` that the input itself runs again.
    pub retry: Option<Retry>,
    pub in_loop: bool,
    /// Whether a loop of another function leads to it by direct calls.
    pub called_in_loop: bool,
    /// Whether it belongs to `printf`, `assert` or other code that the user did not write.
    pub is_runtime: bool,
}

impl Site {
    pub(crate) fn inferred_on(&self, target: AtomicBackend) -> Option<AddrSpace> {
        let is_rewritten =
            target.rules.infers_address_spaces && !self.facts.is_intrinsic(target.rules);
        self.context.inferred.filter(|_| is_rewritten)
    }

    pub(crate) fn reduction_on(&self, target: AtomicBackend) -> Option<Reduction> {
        let facts = self.facts.in_space(self.inferred_on(target).unwrap_or(self.facts.space));
        let is_hidden = facts.form == Form::OldIntrinsic && facts.is_intrinsic(target.rules);
        let reduction = self.context.reductions[usize::from(target.wave_size == WAVE_SIZES[1])];
        reduction.filter(|_| wave::is_candidate(&facts) && !is_hidden)
    }

    /// The atomic as the passes before the expansion leave it.
    pub(crate) fn facts_on(&self, target: AtomicBackend) -> Facts {
        let is_scaled = self.reduction_on(target).is_some() && wave::scales_operand(&self.facts);
        Facts {
            space: self.inferred_on(target).unwrap_or(self.facts.space),
            idempotent: self.facts.idempotent && !is_scaled,
            ..self.facts
        }
    }
}

/// A function's atomic instructions, fences and buffer atomics, in order.
pub fn sites(module: &Module, function: GlobalId, body: &Body, rules: &AtomicRules) -> Vec<Site> {
    if !body.order.iter().any(|&inst| is_site(module, body, inst)) {
        return Vec::new();
    }
    let reader = Reader::new(module, function, body, rules);
    let in_blocks =
        body.blocks().flat_map(|(block, insts)| insts.iter().map(move |&inst| (block, inst)));
    let site = |(block, inst)| {
        Some(Site { inst, block, facts: reader.facts(inst)?, context: Context::default() })
    };
    in_blocks.filter_map(site).collect()
}

pub fn is_site(module: &Module, body: &Body, inst: InstId) -> bool {
    is_atomic(&body[inst])
        || matches!(body[inst].op, Op::Fence(..))
        || buffer_operation(module, body, inst).is_some()
}

/// The address of a load, store, `cmpxchg` or `atomicrmw`.
pub fn pointer(body: &Body, inst: InstId) -> Option<Value> {
    body[inst].op.access().map(|(_, at)| body.operands(inst)[at])
}

/// The name of an atomic instruction's or a fence's scope.
pub fn scope_name(module: &Module, op: Op) -> Option<&str> {
    match op {
        Op::Fence(_, scope) => Some(module.scope_name(scope)),
        _ => op.access().map(|(access, _)| module.scope_name(access.scope)),
    }
}

pub fn buffer_operation(module: &Module, body: &Body, inst: InstId) -> Option<Operation> {
    match module.intrinsic(body, inst)? {
        Intrinsic::BufferAtomic(_, op) => Some(op.map_or(Operation::CmpXchg, Operation::Rmw)),
        _ => None,
    }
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
    rules: &'a AtomicRules,
    used: EntitySet<InstId>,
    flushes_denormals: bool,
    unsafe_attribute: bool,
}

impl<'a> Reader<'a> {
    fn new(module: &'a Module, function: GlobalId, body: &'a Body, rules: &'a AtomicRules) -> Self {
        let mut used = EntitySet::new();
        let operands = body.iter().flat_map(|(inst, _)| body.operands(inst));
        used.extend(operands.filter_map(|operand| operand.as_inst()));
        let attributes = module.globals[function].attrs();
        let flushes_denormals = module.flushes_denormals(attributes);
        let unsafe_attribute =
            module.string_attribute(attributes, UNSAFE_ATTRIBUTE) == Some("true");
        Self { module, function, body, rules, used, flushes_denormals, unsafe_attribute }
    }

    fn facts(&self, inst: InstId) -> Option<Facts> {
        match self.body[inst].op {
            Op::Fence(ordering, _) => Some(Facts {
                space: if self.orders_only_lds(inst) { AddrSpace::LOCAL } else { AddrSpace::FLAT },
                ..self.basics(inst, Operation::Fence, ordering)
            }),
            Op::Call(_) => Some(Facts {
                form: Form::BufferIntrinsic,
                space: AddrSpace::BUFFER,
                ..self.basics(
                    inst,
                    buffer_operation(self.module, self.body, inst)?,
                    Ordering::Monotonic,
                )
            }),
            _ => self.access(inst),
        }
    }

    fn access(&self, inst: InstId) -> Option<Facts> {
        let (module, body) = (self.module, self.body);
        let (access, pointer) = body[inst].op.access()?;
        let ordering = access.ordering?;
        let operands = body.operands(inst);
        let basics = match body[inst].op {
            Op::AtomicRmw(op, _) => Facts {
                idempotent: is_identity(module, op, operands[1]),
                ..self.basics(inst, Operation::Rmw(op), ordering)
            },
            Op::CmpXchg { failure, .. } => {
                self.basics(inst, Operation::CmpXchg, covering(ordering, failure))
            }
            Op::Load(_) => self.basics(inst, Operation::Load, ordering),
            _ => self.basics(inst, Operation::Store, ordering),
        };
        let attached = |kind| attachment(module, body, inst, kind);
        let (writer, written) = module.written_as(self.function, inst);
        let is_upgraded = module.globals[writer].body().is_some_and(|body| {
            matches!(
                body[written].origin,
                Origin::Added(_, Step::Upgrade) | Origin::Edited(_, Step::Upgrade)
            )
        });
        Some(Facts {
            form: if is_upgraded { Form::OldIntrinsic } else { Form::Instruction },
            space: module.types.address_space(module.type_of(self.function, operands[pointer]))?,
            aligned: access.align.bytes() >= basics.value.bits() / 8,
            promises: Promises {
                no_fine_grained: attached(NO_FINE_GRAINED).is_some(),
                no_remote: attached(NO_REMOTE).is_some(),
                ignore_denormals: attached(IGNORE_DENORMALS).is_some(),
                no_private: attached(NOALIAS_ADDRSPACE)
                    .is_some_and(|ranges| excludes_private(module, ranges)),
            },
            ..basics
        })
    }

    /// What every kind of site has.
    fn basics(&self, inst: InstId, operation: Operation, ordering: Ordering) -> Facts {
        let (module, body) = (self.module, self.body);
        let scope = scope_name(module, body[inst].op).unwrap_or_default();
        Facts {
            operation,
            value: ValueKind::of(module, value_type(module, self.function, body, inst)),
            space: AddrSpace::FLAT,
            form: Form::Instruction,
            scope: scope::known(scope, self.rules),
            ordering,
            aligned: true,
            idempotent: false,
            result_used: self.used.contains(inst),
            promises: Promises::default(),
            flushes_denormals: self.flushes_denormals,
            unsafe_attribute: self.unsafe_attribute,
        }
    }

    fn orders_only_lds(&self, fence: InstId) -> bool {
        let named = self.module.fenced_memories(self.body, fence, self.rules.fence_tag);
        named.contains(&"local") && !named.contains(&"global")
    }
}

/// The weakest ordering that is as strong as both of a `cmpxchg`'s.
fn covering(success: Ordering, failure: Ordering) -> Ordering {
    match (success, failure) {
        (_, Ordering::SeqCst) | (Ordering::Monotonic, Ordering::Acquire) => failure,
        (Ordering::Release, Ordering::Acquire) => Ordering::AcqRel,
        _ => success,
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
