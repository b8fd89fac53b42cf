//! Decides where each variable goes, and records why.

use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

use cranelift_entity::SecondaryMap;

use super::frame::{Frame, Member, Struct};
use crate::options::Strategy;
use crate::passes::Refusal;
use ldscope_base::limits::MAX_TABLE_ENTRIES;
use ldscope_gpu::rules::Rules;
use ldscope_ir::analysis::reach::{KernelReach, Progress, Reach};
use ldscope_ir::analysis::variables::size_of;
use ldscope_ir::{GlobalId, Module, Symbol};

/// How non-kernel functions find a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Placement {
    /// At a fixed address in the struct that kernels share.
    Module,
    /// At a fixed address in the frame of the one kernel that reaches it: an index of [`Plan::frames`].
    Kernel(usize),
    /// Through the table of offsets.
    Table,
    /// Through the table of the addresses at which dynamic LDS starts.
    Dynamic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Why<Global = GlobalId> {
    /// The strategy leaves no choice.
    Forced,
    /// Its size is known only at launch.
    SizedAtLaunch,
    /// `hybrid`: the most kernels reach it. Ties go to the smallest, then to the last by name.
    HybridRoot,
    /// `hybrid`: only this kernel reaches it through calls.
    OneKernel(Global),
    /// `hybrid`: exactly the kernels that reach this root reach it too.
    SameKernelsAs(Global),
    /// `hybrid`, in older releases: only kernels that reach the root reach it. This one does not, and pays.
    FewerKernelsThan { root: Global, kernel: Global },
    /// `hybrid`: this kernel reaches the root but not the variable, and would pay for it in the module's struct.
    OtherKernelsThan { root: Global, kernel: Global },
}

impl Why {
    /// The same, with each global as `name` gives it.
    pub fn map<Global>(self, name: impl Fn(GlobalId) -> Global) -> Why<Global> {
        match self {
            Self::Forced => Why::Forced,
            Self::SizedAtLaunch => Why::SizedAtLaunch,
            Self::HybridRoot => Why::HybridRoot,
            Self::OneKernel(kernel) => Why::OneKernel(name(kernel)),
            Self::SameKernelsAs(root) => Why::SameKernelsAs(name(root)),
            Self::FewerKernelsThan { root, kernel } => {
                Why::FewerKernelsThan { root: name(root), kernel: name(kernel) }
            }
            Self::OtherKernelsThan { root, kernel } => {
                Why::OtherKernelsThan { root: name(root), kernel: name(kernel) }
            }
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// Only for variables that some kernel reaches through a call. One that kernels use only
    /// themselves is a field of each such kernel's own struct.
    pub placements: SecondaryMap<GlobalId, Option<(Placement, Why)>>,
    pub module_struct: Option<Struct>,
    /// One for each of [`Reach::kernels`], or none if the module is lowered already.
    pub frames: Vec<Frame>,
    /// The columns of the table of offsets.
    pub table_columns: Vec<GlobalId>,
    /// The rows of both tables, as indices of `frames`: a kernel's id is its position here.
    pub table_rows: Vec<usize>,
}

impl Plan {
    pub fn placement(&self, variable: GlobalId) -> Option<Placement> {
        self.placements[variable].map(|(placement, _)| placement)
    }

    /// Whether non-kernel functions read the variable's address from a table.
    pub(crate) fn is_looked_up(&self, variable: GlobalId) -> bool {
        matches!(self.placement(variable), Some(Placement::Table | Placement::Dynamic))
    }
}

pub fn plan(
    module: &Module,
    reach: &Reach,
    strategy: Strategy,
    rules: &Rules,
) -> Result<Plan, Refusal> {
    match reach.progress(module) {
        Progress::HalfLowered { placed, unplaced } => {
            return Err(Refusal::HalfLowered { placed, unplaced });
        }
        Progress::Lowered => return Ok(Plan::default()),
        Progress::Unlowered => {}
    }
    let too_deep =
        |&variable: &GlobalId| !module.types.can_be_field(module.globals[variable].value_ty);
    if let Some(variable) = reach.variables.iter().copied().find(too_deep) {
        return Err(Refusal::TooDeep { variable });
    }
    let members: Vec<_> =
        reach.variables.iter().map(|&variable| Member::of(module, variable)).collect();
    let mut plan = Plan { placements: place(module, reach, strategy, rules)?, ..Plan::default() };
    let placed = |placement| {
        let placements = &plan.placements;
        reach.variables.iter().zip(&members).filter(move |&(&variable, _)| {
            placements[variable].is_some_and(|(actual, _)| actual == placement)
        })
    };
    plan.module_struct =
        Struct::pack(placed(Placement::Module).map(|(_, &member)| member).collect());
    plan.table_columns = placed(Placement::Table).map(|(&variable, _)| variable).collect();
    plan.frames = reach
        .kernels
        .iter()
        .map(|kernel| frame(module, reach, &members, &plan, kernel))
        .collect::<Result<_, _>>()?;

    plan.table_rows =
        (0..plan.frames.len()).filter(|&index| plan.frames[index].lookups > 0).collect();
    plan.table_rows.sort_by_key(|&index| module.globals[plan.frames[index].kernel].name.bytes());
    if plan.table_rows.len() as u64 * plan.table_columns.len() as u64 > MAX_TABLE_ENTRIES {
        return Err(Refusal::TooManyTableEntries {
            kernel: plan.frames[plan.table_rows[0]].kernel,
        });
    }
    Ok(plan)
}

fn place(
    module: &Module,
    reach: &Reach,
    strategy: Strategy,
    rules: &Rules,
) -> Result<SecondaryMap<GlobalId, Option<(Placement, Why)>>, Refusal> {
    // For each variable, the kernels that reach it through calls, as ascending indices.
    let mut reachers = vec![smallvec::SmallVec::<[u32; 4]>::new(); reach.variables.len()];
    for (kernel, index) in reach.kernels.iter().zip(0..) {
        kernel
            .indirect
            .iter()
            .for_each(|&variable| reachers[reach.rank(variable) as usize].push(index));
    }
    let reached = || {
        reach.variables.iter().copied().zip(&reachers).filter(|(_, kernels)| !kernels.is_empty())
    };
    // A dynamic variable can be the root, though it never joins the module's struct.
    let root = reached()
        .max_by_key(|&(variable, kernels)| (kernels.len(), Reverse(size_of(module, variable))));
    let kernel_at = |index: u32| reach.kernels[index as usize].kernel;

    let mut placements = SecondaryMap::with_capacity(module.globals.len());
    for (variable, kernels) in reached() {
        let (root, root_kernels) = root.expect("this variable is a candidate");
        placements[variable] = Some(match (strategy, &kernels[..]) {
            _ if size_of(module, variable) == 0 => (Placement::Dynamic, Why::SizedAtLaunch),
            (Strategy::Module, _) => (Placement::Module, Why::Forced),
            (Strategy::Table, _) => (Placement::Table, Why::Forced),
            (Strategy::Kernel, &[only]) => (Placement::Kernel(only as usize), Why::Forced),
            (Strategy::Kernel, _) => {
                return Err(Refusal::SharedVariable {
                    variable,
                    kernels: kernels.iter().copied().map(kernel_at).collect(),
                });
            }
            (Strategy::Hybrid, &[only]) => {
                (Placement::Kernel(only as usize), Why::OneKernel(kernel_at(only)))
            }
            (Strategy::Hybrid, _) if variable == root => (Placement::Module, Why::HybridRoot),
            (Strategy::Hybrid, _) => {
                match root_kernels.iter().find(|kernel| kernels.binary_search(kernel).is_err()) {
                    None => (Placement::Module, Why::SameKernelsAs(root)),
                    Some(&outsider)
                        if rules.hybrid_shares_subsets && is_subset(kernels, root_kernels) =>
                    {
                        (
                            Placement::Module,
                            Why::FewerKernelsThan { root, kernel: kernel_at(outsider) },
                        )
                    }
                    Some(&outsider) => (
                        Placement::Table,
                        Why::OtherKernelsThan { root, kernel: kernel_at(outsider) },
                    ),
                }
            }
        });
    }
    Ok(placements)
}

fn is_subset(some: &[u32], sorted: &[u32]) -> bool {
    some.iter().all(|item| sorted.binary_search(item).is_ok())
}

fn frame(
    module: &Module,
    reach: &Reach,
    members: &[Member],
    plan: &Plan,
    kernel: &KernelReach,
) -> Result<Frame, Refusal> {
    let count = |placement| {
        kernel
            .indirect
            .iter()
            .filter(|&&variable| plan.placement(variable) == Some(placement))
            .count() as u32
    };
    let (has_module_struct, dynamic_lookups) =
        (count(Placement::Module) > 0, count(Placement::Dynamic));

    // A kernel without the module's struct keeps its own copy of any variable in it.
    let mut variables: Vec<_> = kernel.direct.iter().chain(&kernel.indirect).copied().collect();
    variables.retain(|&variable| {
        !has_module_struct || plan.placement(variable) != Some(Placement::Module)
    });
    variables.sort_by_key(|&variable| reach.rank(variable));
    variables.dedup();
    let members = variables.iter().map(|&variable| members[reach.rank(variable) as usize]);
    let dynamic = members
        .clone()
        .filter(Member::is_dynamic)
        .map(|member| member.align())
        .max()
        .filter(|_| dynamic_lookups > 0);
    let own = Struct::pack(members.filter(|member| !member.is_dynamic()).collect());
    if (own.is_some() || dynamic.is_some())
        && matches!(module.globals[kernel.kernel].name, Symbol::Numbered(_))
    {
        return Err(Refusal::UnnamedKernel { kernel: kernel.kernel, variable: variables[0] });
    }

    let shared = plan.module_struct.as_ref().filter(|_| has_module_struct);
    let (address, size) = Frame::extent(shared, own.as_ref(), dynamic);
    let own = own.map(|own| (address, own));
    if size >= u32::MAX.into() {
        return Err(Refusal::FrameOverflow { kernel: kernel.kernel });
    }
    Ok(Frame {
        kernel: kernel.kernel,
        has_module_struct,
        own,
        dynamic,
        lookups: count(Placement::Table) + dynamic_lookups,
        size,
    })
}
