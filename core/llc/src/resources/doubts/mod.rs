//! Where `llc` may give a kernel less LDS, or a fixed stack, because it drops code that ldscope keeps.
//!
//! That is one side of a branch that LLVM may fold, and a function that the GPU cannot compile. The
//! module is lowered once more without all such code, which gives each kernel the least it can have.

mod inputs;
mod pruned;
mod sample;
mod sides;

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use self::pruned::Pruned;
use self::sides::Moment;
use super::frame::FinalFrame;
use super::mentions::LdsMentions;
use super::refused::dropped_for;
use super::stack::{Cause, Stacks};
use crate::options::Strategy;
use crate::passes::lds;
use ldscope_gpu::rules::Rules;
use ldscope_gpu::{Abi, Gpu};
use ldscope_ir::analysis::calls::CallGraph;
use ldscope_ir::analysis::reach::{Barriers, Reach};
use ldscope_ir::{GlobalId, Module, Site};

/// Why `llc` may drop code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// It may know the condition of this line of the input, or the count of this `alloca`.
    Folds(Site),
    /// It deletes this function, which asks for a feature that the GPU lacks.
    Deletes(GlobalId),
}

/// A kernel's LDS is at least this, and at most what lowering gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LeastLds {
    pub bytes: u64,
    pub why: Doubt,
}

/// Both maps are by kernel, and are empty for almost every module.
#[derive(Debug, Default)]
pub struct Doubts {
    pub lds: FxHashMap<GlobalId, LeastLds>,
    /// The kernels whose stack is dynamic only because of code that may go.
    pub dynamic_stack: FxHashMap<GlobalId, Doubt>,
}

/// A module around LDS lowering, and how it was lowered.
#[derive(Clone, Copy)]
pub struct Lowering<'a> {
    pub before: &'a Module,
    pub after: &'a Module,
    /// Of `after`.
    pub stacks: &'a Stacks,
    pub strategy: Strategy,
    pub rules: &'static Rules,
    pub abi: Abi,
}

/// The functions of the input, other than kernels, that `llc` deletes on this GPU. GPUs with the
/// same list have the same doubts.
pub fn deleted_functions(input: &Module, gpu: &Gpu) -> Vec<GlobalId> {
    let is_deleted = |&id: &GlobalId| {
        !input.globals[id].is_entry_point() && dropped_for(input, id, gpu).is_some()
    };
    input.functions().filter(is_deleted).collect()
}

impl Doubts {
    pub fn new(lowering: Lowering, deleted: &[GlobalId]) -> Self {
        let mut gone = EntitySet::new();
        gone.extend(deleted.iter().copied());
        Self {
            lds: least_lds(lowering, &gone).unwrap_or_default(),
            dynamic_stack: doubtful_stacks(lowering, &gone).unwrap_or_default(),
        }
    }
}

fn least_lds(
    lowering: Lowering,
    deleted: &EntitySet<GlobalId>,
) -> Option<FxHashMap<GlobalId, LeastLds>> {
    let Lowering { before, after, strategy, rules, abi, .. } = lowering;
    let Pruned { mut module, doubts, first } = Pruned::of(before, deleted, Moment::LdsLowering)?;
    // If lowering refuses what is left, nothing is certain.
    let lowered = Reach::of(&module, Barriers::Numbered).ok().and_then(|reach| {
        let plan = lds::plan(&module, &reach, strategy, rules).ok()?;
        lds::apply(&mut module, &reach, &plan);
        Some(LdsMentions::new(&module))
    });
    let mentions = LdsMentions::new(after);
    let least = |kernel| {
        let bytes = lowered.as_ref().map_or(0, |it| FinalFrame::new(&module, it, kernel, abi).size);
        // A kernel can also pay for another's code, in the struct that they share.
        let why = doubts[kernel].unwrap_or(first);
        (bytes < FinalFrame::new(after, &mentions, kernel, abi).size)
            .then_some((kernel, LeastLds { bytes, why }))
    };
    Some(after.entry_points().filter_map(least).collect())
}

fn doubtful_stacks(
    lowering: Lowering,
    deleted: &EntitySet<GlobalId>,
) -> Option<FxHashMap<GlobalId, Doubt>> {
    let is_dynamic = |&kernel: &GlobalId| lowering.stacks.finding(kernel).is_some();
    lowering.before.entry_points().find(is_dynamic)?;
    let Pruned { module, doubts, .. } =
        Pruned::of(lowering.before, deleted, Moment::CodeGeneration)?;
    let stacks = Stacks::new(&module, &CallGraph::of(&module).address_taken);
    let doubt = |kernel| match stacks.finding(kernel) {
        None => Some((kernel, doubts[kernel]?)),
        // A branch that folds joins blocks, and may bring the `alloca` back into the first.
        Some(found) if found.cause == Cause::AllocaOutsideEntry => {
            Some((kernel, doubts[found.function]?))
        }
        Some(_) => None,
    };
    Some(module.entry_points().filter(is_dynamic).filter_map(doubt).collect())
}
