//! What each of a function's private arrays could become, whatever the GPU, and how LLVM ranks it.

use super::obstacle::{Misuse, Obstacle};
use super::uses::{Kind, Use, Walker};
use super::vector::Vector;
use ldscope_gpu::features::switch;
use ldscope_gpu::rules::{Promotion, VectorLimit};
use ldscope_ir::analysis::loops::Blocks;
use ldscope_ir::analysis::users::Users;
use ldscope_ir::{Align, Flags, GlobalId, Inst, InstId, Intrinsic, Module, Op, TypeId, Value};

/// What a use adds to an array's score for each loop around it.
const LOOP_WEIGHT: u64 = 4;

/// An alloca whose size is a constant.
#[derive(Clone, Debug)]
pub struct Array {
    pub inst: InstId,
    /// For one work-item.
    pub bytes: u64,
    pub align: Align,
    /// The higher it is, the earlier the array gets its pick.
    pub score: u64,
    pub as_vector: Result<Vector, Obstacle>,
    pub in_lds: Result<(), Obstacle>,
    /// Whether the pass considers it at all.
    pub is_candidate: bool,
    /// A use that this release treats in a way that is not modelled.
    pub unmodelled_use: Option<InstId>,
    /// Whether it has lifetime markers, by which it may share a place in scratch memory.
    pub may_share_stack: bool,
    /// The instructions that may read or write it.
    pub accesses: Vec<InstId>,
}

/// In the body's order.
pub fn survey(module: &Module, id: GlobalId, rules: &Promotion) -> Vec<Array> {
    let global = &module.globals[id];
    let Some((function, body)) = global.function().zip(global.body()) else {
        return Vec::new();
    };
    if !body.iter().any(|(_, inst)| matches!(inst.op, Op::Alloca(..))) {
        return Vec::new();
    }
    let switched_off = match switch(module.target_features(id), "promote-alloca") {
        _ if !module.is_optimized(id) => Some(Obstacle::NotOptimized),
        Some(false) => Some(Obstacle::FeatureOff),
        _ => None,
    };
    let own_limit = module.integer_attribute(id, "amdgpu-promote-alloca-to-vector-max-regs");
    let limit = match own_limit.filter(|_| rules.flattens) {
        Some(registers) => VectorLimit::Registers(registers.into()),
        None => rules.vector_limit,
    };
    let surveyor = Surveyor {
        walker: Walker { module, function, body, users: &Users::of(body) },
        blocks: Blocks::of(body),
        rules,
        limit,
        switched_off,
    };
    let array = |(id, inst): (InstId, &Inst)| match inst.op {
        Op::Alloca(ty, align) => surveyor.array(id, ty, align),
        _ => None,
    };
    body.iter().filter_map(array).collect()
}

struct Surveyor<'a> {
    walker: Walker<'a>,
    blocks: Blocks,
    rules: &'a Promotion,
    limit: VectorLimit,
    switched_off: Option<Obstacle>,
}

impl Surveyor<'_> {
    fn array(&self, inst: InstId, ty: TypeId, align: Align) -> Option<Array> {
        let Walker { module, body, function, .. } = self.walker;
        let count = body.operands(inst).first().map_or(Some(1), |&it| self.walker.number(it))?;
        let size = module.types.layout(ty).ok()?.size;
        let uses = self.walker.uses_of(inst);
        let is_fixed = count == 1 && self.blocks.number_of(inst) == 0;
        let excluded = self.switched_off.or((!is_fixed).then_some(Obstacle::NotFixed));
        let as_vector = excluded.map_or_else(|| self.as_vector(inst, ty, &uses), Err);
        let in_lds = excluded.map_or_else(|| self.in_lds(inst, &uses), Err);
        let is_access = |found: &&Use| {
            !found.kind.gives_pointer()
                && !matches!(found.kind, Kind::Marker | Kind::Size | Kind::Compare)
        };
        Some(Array {
            inst,
            bytes: u64::try_from(count).unwrap_or(u64::MAX).saturating_mul(size),
            align,
            score: uses.iter().map(|found| self.score(found)).sum(),
            as_vector,
            in_lds: if function.is_kernel() {
                in_lds
            } else {
                in_lds.and(Err(Obstacle::NotInKernel))
            },
            is_candidate: excluded.is_none(),
            unmodelled_use: self.unmodelled_use(&uses, in_lds).filter(|_| excluded.is_none()),
            may_share_stack: self.switched_off != Some(Obstacle::NotOptimized)
                && uses
                    .iter()
                    .any(|it| self.walker.intrinsic(it.user) == Some(Intrinsic::LifetimeStart)),
            accesses: uses.iter().filter(is_access).map(|found| found.user).collect(),
        })
    }

    fn unmodelled_use(&self, uses: &[Use], in_lds: Result<(), Obstacle>) -> Option<InstId> {
        let is_rewritten = |found: &&Use| match found.kind {
            Kind::Blocked(Misuse::Cast) => {
                self.rules.infers_address_spaces && !self.surely_escapes(found.user)
            }
            Kind::Loop => self.rules.follows_casts,
            _ => false,
        };
        // Older releases check only the operand by which they first come to an instruction.
        let met_twice = match in_lds {
            Err(Obstacle::Use(user, Misuse::Mixed)) if self.rules.checks_uses_last => {
                uses.iter().filter(|found| found.user == user).nth(1)
            }
            _ => None,
        };
        uses.iter().find(is_rewritten).or(met_twice).map(|found| found.user)
    }

    /// Whether a cast's result goes where no rewriting can follow it.
    fn surely_escapes(&self, cast: InstId) -> bool {
        let Walker { body, users, .. } = self.walker;
        users.get(cast).iter().any(|&user| match body[user].op {
            Op::Store(_) => body.operands(user)[0] == cast.into(),
            Op::Call(_) => self.walker.intrinsic(user).is_none() && !self.rules.follows_casts,
            _ => false,
        })
    }

    fn as_vector(&self, alloca: InstId, ty: TypeId, uses: &[Use]) -> Result<Vector, Obstacle> {
        let vector = Vector::for_type(self.walker.module, ty, self.limit, self.rules)?;
        vector.index_uses(&self.walker, alloca, uses, self.rules).map(|_| vector)
    }

    fn in_lds(&self, alloca: InstId, uses: &[Use]) -> Result<(), Obstacle> {
        let Walker { module, body, .. } = self.walker;
        let is_inline = |call| {
            let name = module.callee(body, call).map(|callee| module.globals[callee].name.plain());
            name.is_some_and(|name| name.contains(".inline."))
        };
        let misuse = |&Use { user, pointer, kind, .. }: &Use| {
            let is_mixed =
                |&other: &Value| other != pointer.into() && !self.walker.is_within(alloca, other);
            match (kind, body[user].op) {
                (Kind::Blocked(misuse), _) => Some(misuse),
                (_, Op::Gep(_, flags)) if !flags.contains(Flags::inbounds) => {
                    Some(Misuse::MayLeaveBounds)
                }
                (Kind::Compare, _) if body.operands(user).iter().any(is_mixed) => {
                    Some(Misuse::Mixed)
                }
                (Kind::Block, _) if is_inline(user) => Some(Misuse::Passed),
                (Kind::Assume, _) => Some(Misuse::Passed),
                _ => None,
            }
        };
        let found = uses.iter().find_map(|found| Some(Obstacle::Use(found.user, misuse(found)?)));
        found.map_or(Ok(()), Err)
    }

    /// Each instruction that the use has become counts, and more so in a loop.
    fn score(&self, &Use { user, kind, is_past_choice, .. }: &Use) -> u64 {
        let depth = u64::from(self.blocks.loop_depth[self.blocks.number_of(user)]);
        let (here, in_own_loop) = (1 + LOOP_WEIGHT * depth, 1 + LOOP_WEIGHT * (depth + 1));
        let stops_at_choices = self.rules.checks_uses_last;
        match kind {
            _ if is_past_choice && stops_at_choices => 0,
            Kind::Choice if stops_at_choices => here,
            Kind::Gep | Kind::Choice | Kind::Size => 0,
            Kind::Update(_) => 2 * here,
            Kind::Loop if self.walker.may_overlap(user) => here + 4 * in_own_loop,
            Kind::Loop if self.walker.intrinsic(user) == Some(Intrinsic::MemSet) => in_own_loop,
            Kind::Loop => 2 * in_own_loop,
            _ => here,
        }
    }
}
