//! Which private arrays `amdgpu-promote-alloca` might move into a kernel's LDS.
//!
//! The pass is not modelled. This only rules out the allocas that it certainly leaves alone.

use cranelift_entity::{EntitySet, SecondaryMap};

use super::occupancy::Occupancy;
use crate::ir::{AddrSpace, Body, GlobalId, InstId, Module, Op, Type, TypeId, Value};

/// LLVM turns no larger array into a vector: 32 registers.
const MAX_VECTOR_BYTES: u64 = 128;

const VECTOR_BUDGET_ATTRIBUTES: [&str; 2] =
    ["amdgpu-promote-alloca-to-vector-max-regs", "amdgpu-promote-alloca-to-vector-vgpr-ratio"];

/// Beyond this many, LLVM too loses sight of the alloca under a pointer.
const MAX_GEPS_FOLLOWED: usize = 11;

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub inst: InstId,
    /// For one work-item.
    pub bytes: u64,
    /// Whether it becomes a vector in registers instead, if those suffice.
    pub suits_registers: bool,
}

/// The allocas of a kernel whose every use could be redirected to LDS.
pub fn candidates(module: &Module, kernel: GlobalId) -> Vec<Candidate> {
    let Some(body) = module.globals[kernel].body() else {
        return Vec::new();
    };
    let attrs = module.globals[kernel].attrs();
    let features = || module.string_attribute(attrs, "target-features").unwrap_or("");
    let allocas: Vec<_> = entry_allocas(module, body).collect();
    if allocas.is_empty()
        || module.has_attribute(attrs, "optnone")
        || crate::gpu::features::switch(features(), "promote-alloca") == Some(false)
    {
        return Vec::new();
    }
    let uses = Uses::new(module, body);
    let has_usual_budget =
        VECTOR_BUDGET_ATTRIBUTES.iter().all(|key| module.string_attribute(attrs, key).is_none());
    let candidate = |&(inst, ty): &(InstId, TypeId)| Candidate {
        inst,
        bytes: module.types.sized(ty).size,
        suits_registers: has_usual_budget
            && vector_element(module, ty)
                .is_some_and(|element| uses.are_plain(kernel, inst, ty, element)),
    };
    allocas.iter().filter(|(inst, _)| !uses.escapes(*inst)).map(candidate).collect()
}

/// The positions of the candidates that can move on one GPU. LLVM takes only LDS that costs
/// no occupancy.
pub fn movable<'a>(
    candidates: &'a [Candidate],
    occupancy: &Occupancy,
    lds_bytes: u64,
) -> impl Iterator<Item = usize> + use<'a> {
    let target = &occupancy.target;
    let work_items = occupancy.workgroup_size().1;
    let waves_per_group = work_items.div_ceil(target.wave_size);
    let (min_waves, max_waves) = occupancy.planned_waves(lds_bytes);
    let groups = (max_waves * target.simds / waves_per_group).max(1);
    let spare = u64::from(target.lds.pool / groups).saturating_sub(lds_bytes);
    // Vectors may take a quarter of a wave's 4-byte registers.
    let registers = (target.vgprs.count / min_waves).min(target.vgprs.addressable);
    let vectors: u64 = candidates.iter().filter(|it| it.suits_registers).map(|it| it.bytes).sum();
    let registers_suffice =
        vectors <= (registers / target.vgprs.granule * target.vgprs.granule).into();
    (0..candidates.len()).filter(move |&at| {
        let candidate = &candidates[at];
        let fits = (1..=spare / u64::from(work_items)).contains(&candidate.bytes);
        fits && !(candidate.suits_registers && registers_suffice)
    })
}

fn entry_allocas<'a>(
    module: &'a Module,
    body: &'a Body,
) -> impl Iterator<Item = (InstId, TypeId)> + 'a {
    let is_one =
        |count: &Value| count.as_const().and_then(|count| module.consts.int(count)) == Some(1);
    let entry = body.blocks().take(1).flat_map(|(_, insts)| insts);
    entry.filter_map(move |&inst| match body[inst].op {
        Op::Alloca(ty, _) if body.operands(inst).iter().all(is_one) => Some((inst, ty)),
        _ => None,
    })
}

/// The element of a small array of scalars, however it is nested.
fn vector_element(module: &Module, ty: TypeId) -> Option<TypeId> {
    let inner = |&ty: &TypeId| match module.types[ty] {
        Type::Array { element, .. } | Type::Vector { element, .. } => Some(element),
        _ => None,
    };
    let element = std::iter::successors(Some(ty), inner).last()?;
    let (whole, one) = (module.types.sized(ty), module.types.sized(element));
    let is_scalar = matches!(module.types[element], Type::Int(_) | Type::Float(_) | Type::Ptr(_));
    let has_size = (2 * one.size..=MAX_VECTOR_BYTES).contains(&whole.size);
    (is_scalar && has_size && one.bits == one.size * 8).then_some(element)
}

/// The users of each private pointer, and the allocas whose address gets away.
struct Uses<'a> {
    module: &'a Module,
    body: &'a Body,
    users: SecondaryMap<InstId, Vec<InstId>>,
    escaping: EntitySet<InstId>,
}

impl<'a> Uses<'a> {
    fn new(module: &'a Module, body: &'a Body) -> Self {
        let mut uses =
            Self { module, body, users: SecondaryMap::new(), escaping: EntitySet::new() };
        let mut pending = Vec::new();
        for (user, _) in body.iter() {
            for (position, pointer) in uses.private_operands(user) {
                uses.users[pointer].push(user);
                if !uses.can_redirect(user, position) {
                    pending.push(pointer);
                }
            }
        }
        while let Some(pointer) = pending.pop() {
            if uses.escaping.insert(pointer) && is_derivation(body[pointer].op) {
                pending.extend(uses.private_operands(pointer).map(|(_, source)| source));
            }
        }
        uses
    }

    fn private_operands(&self, user: InstId) -> impl Iterator<Item = (usize, InstId)> + use<'a> {
        let (types, body) = (&self.module.types, self.body);
        body.operands(user).iter().enumerate().filter_map(move |(position, operand)| match *operand
        {
            Value::Inst(inst) if types.address_space(body[inst].ty) == Some(AddrSpace::PRIVATE) => {
                Some((position, inst))
            }
            _ => None,
        })
    }

    fn escapes(&self, alloca: InstId) -> bool {
        self.escaping.contains(alloca)
    }

    fn can_redirect(&self, user: InstId, position: usize) -> bool {
        const REDIRECTABLE: [&str; 7] =
            ["mem", "lifetime.", "invariant.", "launder.", "strip.", "objectsize.", "dbg."];
        match self.body[user].op {
            Op::Gep(_, flags) => flags.contains(crate::ir::Flags::INBOUNDS),
            Op::Phi(_) | Op::Select(_) | Op::ICmp(..) => self.meets_only_itself(user, position),
            Op::Call(_) => REDIRECTABLE.iter().any(|family| self.calls(user, family)),
            Op::Store(_) if position == 0 => false,
            op => op.access().map_or(is_derivation(op), |(access, _)| !access.volatile),
        }
    }

    /// Whether each other pointer that a phi, select or comparison takes is null or in the same alloca.
    fn meets_only_itself(&self, user: InstId, position: usize) -> bool {
        let operands = self.body.operands(user);
        let own = self.alloca_under(operands[position]);
        let is_same = |(at, &other): (usize, &Value)| match other {
            Value::Edge(_) => true,
            _ if at == position || at == 0 && matches!(self.body[user].op, Op::Select(_)) => true,
            Value::Const(constant) => self.module.consts.is_zero(constant),
            _ => self.alloca_under(other).is_some_and(|alloca| own.is_none_or(|own| own == alloca)),
        };
        operands.len() <= 4 && operands.iter().enumerate().all(is_same)
    }

    fn alloca_under(&self, pointer: Value) -> Option<InstId> {
        let inst = |value| {
            if let Value::Inst(inst) = value { Some(inst) } else { None }
        };
        let base = |&gep: &InstId| {
            inst(self.body.operands(gep).first().copied()?)
                .filter(|_| matches!(self.body[gep].op, Op::Gep(..)))
        };
        let root = std::iter::successors(inst(pointer), base).take(MAX_GEPS_FOLLOWED).last()?;
        matches!(self.body[root].op, Op::Alloca(..)).then_some(root)
    }

    fn calls(&self, inst: InstId, family: &str) -> bool {
        let name = self
            .module
            .callee(self.body, inst)
            .map(|callee| self.module.globals[callee].name.bytes());
        name.and_then(|name| name.strip_prefix(b"llvm."))
            .is_some_and(|name| name.starts_with(family.as_bytes()))
    }

    /// Whether the alloca is only filled whole, or loaded and stored by element through at most one GEP.
    fn are_plain(&self, kernel: GlobalId, alloca: InstId, whole: TypeId, element: TypeId) -> bool {
        let size = |ty| self.module.types.sized(ty).size;
        let is_element = |ty| {
            let scalar = self.module.types.scalar(ty);
            size(scalar) == size(element) && self.module.types.member(scalar, 0).is_none()
        };
        let fills_it = |user| {
            let int = |at: usize| self.module.consts.int(self.body.args(user).get(at)?.as_const()?);
            self.calls(user, "memset.") && int(2) == Some(size(whole).into()) && int(3) == Some(0)
        };
        let is_plain = |&user: &InstId| match self.body[user].op {
            Op::Load(access) => access.ordering.is_none() && is_element(self.body[user].ty),
            Op::Store(access) => {
                access.ordering.is_none()
                    && is_element(self.module.type_of(kernel, self.body.operands(user)[0]))
            }
            _ => self.calls(user, "lifetime."),
        };
        self.users[alloca].iter().all(|&user| match self.body[user].op {
            Op::Gep(ty, _) => {
                self.steps_by_element(user, ty, size(element))
                    && self.users[user].iter().all(is_plain)
            }
            _ => is_plain(&user) || fills_it(user),
        })
    }

    /// Whether a GEP has at most one variable index, and moves by whole elements.
    fn steps_by_element(&self, gep: InstId, ty: TypeId, element_size: u64) -> bool {
        let types = std::iter::successors(Some(ty), |&ty| match self.module.types[ty] {
            Type::Array { element, .. } | Type::Vector { element, .. } => Some(element),
            _ => None,
        });
        let indices = &self.body.operands(gep)[1..];
        let constant =
            |index: &Value| index.as_const().and_then(|index| self.module.consts.int(index));
        let whole_steps = indices.iter().zip(types).filter(|&(index, ty)| {
            let stride = self.module.types.sized(ty).size;
            (constant(index).unwrap_or(1) as u64).wrapping_mul(stride).is_multiple_of(element_size)
        });
        whole_steps.count() == indices.len()
            && indices.iter().filter(|index| constant(index).is_none()).count() <= 1
    }
}

fn is_derivation(op: Op) -> bool {
    matches!(op, Op::Gep(..) | Op::Phi(_) | Op::Select(_) | Op::ExtractElement)
}
