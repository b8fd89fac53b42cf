//! A function's private arrays on one subtarget: the budget that LLVM gives them, and where in the
//! kernel's frame those that move to LDS end up.

use crate::resources::launch::declared_launch;
use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::frame::{MOST_BYTES, declared_alignment};
use super::live::live_instructions;
use super::mentions::LdsMentions;
use crate::passes::promote::{self, Array, Budget, Fate, Obstacle};
use ldscope_gpu::Features;
use ldscope_gpu::Target;
use ldscope_gpu::launch::Launch;
use ldscope_gpu::occupancy::Occupancy;
use ldscope_gpu::registers::most_vgprs;
use ldscope_gpu::rules::Rules;
use ldscope_ir::analysis::variables::size_of;
use ldscope_ir::{AddrSpace, Body, ControlFlow, GlobalId, InstId, Linkage, Module, Type};

/// Vectors may take a quarter of a wave's registers.
const REGISTER_RATIO: u32 = 4;

/// A function that is called has no more registers than this that a call leaves alone.
const CALLEE_REGISTERS: u32 = 32;

const REGISTER_BYTES: u64 = 4;

/// The functions that have any arrays, in the module's order.
pub type ArraysByFunction = IndexMap<GlobalId, PrivateArrays, FxBuildHasher>;

/// All that promotion needs to know about a function, whatever the GPU.
#[derive(Clone, Debug)]
pub struct PrivateArrays {
    pub arrays: Vec<Array>,
    /// The positions of the arrays that live code uses, in the order that the back end meets them.
    pub used: Vec<usize>,
    pub rules: &'static Rules,
    declared: Launch,
    may_use_lds: bool,
    register_ratio: u32,
    is_called: bool,
    /// The LDS that the function names, as the pass adds it up. `None` if a launch can add to it.
    own_lds: Option<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Promoted {
    /// One for each array.
    pub fates: Vec<Fate>,
    /// How many copies of an array LDS holds.
    pub work_items: u32,
}

/// An array's copies in a frame.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    /// Its position among the arrays.
    pub array: usize,
    pub offset: u64,
    pub bytes: u64,
}

/// What the user chose for all functions.
#[derive(Clone, Copy)]
pub struct PromotionChoices {
    pub rules: &'static Rules,
    pub may_use_lds: bool,
    /// These win over a function's own.
    pub features: Features,
}

impl PrivateArrays {
    /// `module` has been through LDS lowering. `None` if the function has no arrays.
    pub fn of(
        module: &Module,
        mentions: &LdsMentions,
        function: GlobalId,
        PromotionChoices { rules, may_use_lds, features }: PromotionChoices,
    ) -> Option<Self> {
        let declared = declared_launch(module, function);
        let arrays = promote::survey(module, function, &rules.promotion);
        let global = &module.globals[function];
        let body = global.body().filter(|_| !arrays.is_empty())?;
        let ratio =
            module.integer_attribute(function, "amdgpu-promote-alloca-to-vector-vgpr-ratio");
        Some(Self {
            used: in_order_of_use(module, function, body, &arrays),
            arrays,
            rules,
            declared: Launch { features: features.or(declared.features), ..declared },
            may_use_lds,
            register_ratio: ratio
                .filter(|&it| it > 0 && rules.promotion.flattens)
                .unwrap_or(REGISTER_RATIO),
            is_called: !global.is_entry_point()
                && !module.has_attribute(global.attrs(), "alwaysinline"),
            own_lds: own_lds(module, mentions, function, body),
        })
    }

    /// The same function under another release's rules.
    pub fn under(
        &self,
        module: &Module,
        mentions: &LdsMentions,
        function: GlobalId,
        rules: &'static Rules,
    ) -> Option<Self> {
        let (may_use_lds, features) = (self.may_use_lds, self.declared.features);
        Self::of(module, mentions, function, PromotionChoices { rules, may_use_lds, features })
    }

    /// A use for which the outcome may not be the release's own.
    pub fn unmodelled_use(&self) -> Option<InstId> {
        self.used.iter().find_map(|&at| self.arrays[at].unmodelled_use)
    }

    /// The function as the pass sees it: with the release's own figures, and no launch known.
    pub fn compiled_for(&self, target: Target) -> Occupancy {
        let target = Target::new(target.gpu, self.rules.llvm, target.abi);
        Occupancy::new(target, self.declared)
    }

    /// Where the arrays go on this target.
    pub fn on(&self, target: Target) -> Promoted {
        self.outcome(&self.compiled_for(target))
    }

    pub fn outcome(&self, occupancy: &Occupancy) -> Promoted {
        self.outcome_with(occupancy, 0)
    }

    /// The fewest and the most waves per SIMD that the budget is reckoned for.
    pub fn planned_waves(&self, occupancy: &Occupancy) -> (u32, u32) {
        wave_range(occupancy, self.own_lds.unwrap_or(0))
    }

    /// The outcome if lowering had given the kernel this many more bytes of LDS.
    fn outcome_with(&self, occupancy: &Occupancy, more_lds: i64) -> Promoted {
        let (target, work_items) = (&occupancy.target, occupancy.workgroup_size().1);
        let lds_used = self.own_lds.map_or(0, |own| own.saturating_add_signed(more_lds));
        let (fewest_waves, most_waves) = wave_range(occupancy, lds_used);

        let most = if self.is_called { CALLEE_REGISTERS } else { u32::MAX };
        let registers = most_vgprs(fewest_waves, target).min(most);
        let register_bytes = u64::from(registers) * REGISTER_BYTES / u64::from(self.register_ratio);

        // As much LDS as leaves room for those waves, if they all came in the largest workgroups.
        let workgroups = most_waves * target.simds / work_items.div_ceil(target.wave_size);
        let lds_limit = match self.own_lds {
            _ if !self.may_use_lds => Err(Obstacle::LdsOff),
            None => Err(Obstacle::DynamicLds),
            Some(_) => Ok(u64::from(target.lds.pool / workgroups.max(1))),
        };
        let budget = Budget { register_bytes, work_items, lds_used, lds_limit };
        Promoted { fates: promote::plan(&self.arrays, budget, &self.rules.promotion), work_items }
    }

    /// The arrays in LDS, one after another from the end of a frame of this size.
    pub fn place(&self, outcome: &Promoted, frame_bytes: u64) -> Vec<Placed> {
        let mut end = frame_bytes;
        let in_lds = self.used.iter().filter(|&&it| matches!(outcome.fates[it], Fate::Lds { .. }));
        let placed = |&array: &usize| {
            let Array { bytes, align, .. } = self.arrays[array];
            let (offset, bytes) = (align.round_up(end), bytes * u64::from(outcome.work_items));
            end = offset + bytes;
            Placed { array, offset, bytes }
        };
        in_lds.map(placed).collect()
    }

    /// A kernel's static LDS with its arrays, if lowering gives it `frame_bytes`. The arrays were
    /// surveyed in a build that gave it `surveyed_bytes`.
    pub fn lds_bytes(&self, compiled: &Occupancy, frame_bytes: u64, surveyed_bytes: u64) -> u64 {
        let outcome = self.outcome_with(compiled, frame_bytes as i64 - surveyed_bytes as i64);
        self.place(&outcome, frame_bytes)
            .last()
            .map_or(frame_bytes, |last| last.offset + last.bytes)
    }
}

/// A release that plans its waves without regard to LDS still counts on no more than LDS allows.
fn wave_range(occupancy: &Occupancy, lds_bytes: u64) -> (u32, u32) {
    let (fewest, most) = occupancy.planned_waves(lds_bytes);
    (fewest, most.min(occupancy.waves_by_groups(lds_bytes)))
}

fn own_lds(
    module: &Module,
    mentions: &LdsMentions,
    function: GlobalId,
    body: &Body,
) -> Option<u64> {
    let mut params = module.globals[function].function()?.params.iter();
    if params.any(|param| module.types[param.ty] == Type::Ptr(AddrSpace::LOCAL)) {
        return None;
    }
    let mut variables = Vec::new();
    for (_, variable) in mentions.used_by(module, body, body.order.iter().copied()) {
        let size = size_of(module, variable);
        if size == 0 && module.globals[variable].linkage == Linkage::External {
            return None;
        }
        variables.push((declared_alignment(module, variable), size));
    }
    variables.sort_by_key(|&(align, _)| align);
    Some(
        variables
            .iter()
            .fold(0, |end, &(align, size)| (align.round_up(end) + size).min(MOST_BYTES)),
    )
}

/// Instruction selection takes the blocks in order, and each block's values from the last.
fn in_order_of_use(
    module: &Module,
    function: GlobalId,
    body: &Body,
    arrays: &[Array],
) -> Vec<usize> {
    let flow = ControlFlow::of(body);
    let mut turns = SecondaryMap::new();
    for (position, inst) in live_instructions(module, function, body).into_iter().enumerate() {
        turns[inst] = Some((flow.block_of(inst), position));
    }
    let first_use = |(position, array): (usize, &Array)| {
        let own = turns[array.inst].filter(|_| !array.is_candidate);
        let (block, line) = array.accesses.iter().filter_map(|&it| turns[it]).min().or(own)?;
        Some((block, Reverse(line), position))
    };
    let mut used: Vec<_> = arrays.iter().enumerate().filter_map(first_use).collect();
    used.sort();
    used.into_iter().map(|(.., position)| position).collect()
}
