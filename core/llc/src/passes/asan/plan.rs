//! Decides whether the pass acts, and lays out each kernel's block of global memory.

use cranelift_entity::EntitySet;

use crate::passes::Refusal;
use ldscope_base::limits::{MAX_SANITIZED_ACCESSES, MAX_TABLE_ENTRIES};
use ldscope_ir::analysis::reach::{KernelReach, Progress, Reach};
use ldscope_ir::analysis::variables::{is_dynamic, size_of};
use ldscope_ir::{Align, Body, GlobalId, MdOperand, Module, TypeId};

/// The flag that the sanitizer leaves on a module that it has instrumented.
pub(super) const INSTRUMENTED_FLAG: &str = "nosanitize_address";

/// Why the pass moves nothing in a module that [is instrumented](is_instrumented).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Idle {
    AlreadyLowered,
    /// No kernel with `sanitize_address` uses LDS or makes a call.
    NoSanitizedKernel,
    /// No kernel reaches an LDS variable.
    NoLds,
}

/// One variable's share of a block.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    /// `None` for the first item, which stands for the LDS cell that holds the block's address.
    pub variable: Option<GlobalId>,
    /// For dynamic LDS, the prologue replaces this and both sizes at run time.
    pub offset: u64,
    pub size: u64,
    /// The poisoned bytes that follow. After dynamic LDS they are neither allocated nor poisoned.
    pub red_zone: u64,
    /// `size` and `red_zone`, rounded up to the block's alignment.
    pub padded: u64,
}

#[derive(Clone, Debug)]
pub struct Allocation {
    pub kernel: GlobalId,
    /// Static variables before dynamic ones, the kernel's own before its callees', each by name.
    pub items: Vec<Item>,
    pub static_items: usize,
    /// The strictest alignment of any variable, which every item gets.
    pub align: Align,
    /// What is left in LDS: the cell, padded to `align`.
    pub lds_size: u64,
    /// The variables that the kernel's own body uses, in the order of `items`.
    pub direct: Vec<GlobalId>,
    /// Whether a function that it may call uses a variable.
    pub has_indirect: bool,
    /// Whether the kernel has `sanitize_address`. One that does drags all others along.
    pub asked: bool,
}

impl Allocation {
    /// The bytes that each workgroup allocates before any dynamic LDS.
    pub fn static_bytes(&self) -> u64 {
        let last = self.items[self.static_items - 1];
        last.offset + last.padded
    }

    pub fn dynamic_items(&self) -> &[Item] {
        &self.items[self.static_items..]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub idle: Option<Idle>,
    pub blocks: Vec<Allocation>,
    /// The non-kernel functions to rewrite: those that use a variable in `table_columns`, and those
    /// that take an LDS pointer straight from a kernel with a block.
    pub functions: Vec<GlobalId>,
    /// Every variable that some kernel reaches through a call, by name.
    pub table_columns: Vec<GlobalId>,
    /// Indices of `blocks`: a kernel's id is its position here. Empty if `functions` is.
    pub table_rows: Vec<usize>,
}

/// Without this the pass does not look at a module at all.
pub(crate) fn is_instrumented(module: &Module) -> bool {
    module.module_flag(INSTRUMENTED_FLAG).is_some()
}

pub fn plan(module: &Module, reach: &Reach) -> Result<Plan, Refusal> {
    let idle = |idle| Ok(Plan { idle: Some(idle), ..Plan::default() });
    match reach.progress(module) {
        Progress::HalfLowered { placed, unplaced } => {
            return Err(Refusal::HalfLowered { placed, unplaced });
        }
        Progress::Lowered => return idle(Idle::AlreadyLowered),
        Progress::Unlowered => {}
    }
    let asks = |kernel: &KernelReach| {
        module.has_attribute(module.globals[kernel.kernel].attrs(), "sanitize_address")
    };
    if !reach.kernels.iter().any(|kernel| {
        (!kernel.direct.is_empty() || !reach.calls.sites(kernel.kernel).is_empty()) && asks(kernel)
    }) {
        return idle(Idle::NoSanitizedKernel);
    }
    let with_lds = reach
        .kernels
        .iter()
        .filter(|kernel| !kernel.direct.is_empty() || !kernel.indirect.is_empty());
    let blocks: Vec<_> = with_lds
        .map(|kernel| block(module, reach, kernel, asks(kernel)))
        .collect::<Result<_, _>>()?;
    if blocks.is_empty() {
        return idle(Idle::NoLds);
    }
    let plan = with_tables(module, reach, blocks)?;
    check_growth(module, &plan).map(|()| plan)
}

fn check_growth(module: &Module, plan: &Plan) -> Result<(), Refusal> {
    let mut accesses = 0;
    for function in
        plan.blocks.iter().map(|block| block.kernel).chain(plan.functions.iter().copied())
    {
        let insts = module.globals[function].body().into_iter().flat_map(Body::iter);
        accesses += insts.filter(|(_, inst)| inst.op.access().is_some()).count() as u64;
        if accesses > MAX_SANITIZED_ACCESSES {
            return Err(Refusal::TooManyAccesses { function });
        }
    }
    Ok(())
}

fn block(
    module: &Module,
    reach: &Reach,
    kernel: &KernelReach,
    asked: bool,
) -> Result<Allocation, Refusal> {
    let is_direct = |variable: GlobalId| {
        kernel
            .direct
            .binary_search_by_key(&reach.rank(variable), |&direct| reach.rank(direct))
            .is_ok()
    };
    let mut variables: Vec<_> = kernel
        .direct
        .iter()
        .copied()
        .chain(kernel.indirect.iter().copied().filter(|&variable| !is_direct(variable)))
        .collect();
    variables.sort_by_key(|&variable| is_dynamic(module, variable));
    let static_variables = variables.partition_point(|&variable| !is_dynamic(module, variable));
    if let (Some(&variable), Some(MdOperand::Int(version @ ..500))) =
        (variables.get(static_variables), module.module_flag("amdhsa_code_object_version"))
    {
        return Err(Refusal::OldCodeObject {
            kernel: kernel.kernel,
            variable,
            version: version / 100,
        });
    }

    let align =
        variables.iter().map(|&variable| module.alignment(variable)).max().unwrap_or(Align::ONE);
    let cell = module.types.sized(TypeId::FLAT_PTR).size;
    let (mut items, mut offset) = (Vec::with_capacity(variables.len() + 1), 0);
    for variable in std::iter::once(None).chain(variables.iter().copied().map(Some)) {
        let size = variable.map_or(cell, |variable| size_of(module, variable));
        let (red_zone, padded) = (red_zone(size), align.round_up(size + red_zone(size)));
        items.push(Item { variable, offset, size, red_zone, padded });
        offset += padded;
        if offset >= u32::MAX.into() {
            return Err(Refusal::FrameOverflow { kernel: kernel.kernel });
        }
    }
    variables.retain(|&variable| is_direct(variable));
    let (static_items, has_indirect) = (static_variables + 1, !kernel.indirect.is_empty());
    Ok(Allocation {
        kernel: kernel.kernel,
        items,
        static_items,
        align,
        lds_size: align.round_up(cell),
        direct: variables,
        has_indirect,
        asked,
    })
}

/// The poisoned bytes after a variable. Memory is guarded in lines of 32 bytes: the variable's last
/// line is filled up, and one more follows for every four that it fills, up to 256 KiB of them.
fn red_zone(size: u64) -> u64 {
    const LINE: u64 = 32;
    const MOST_GUARD_LINES: u64 = 8192;
    let guard_lines = match size {
        // Half a line is guard enough.
        ..=16 => 0,
        _ => (size / (4 * LINE)).clamp(1, MOST_GUARD_LINES),
    };
    (size.div_ceil(LINE).max(1) + guard_lines) * LINE - size
}

fn with_tables(module: &Module, reach: &Reach, blocks: Vec<Allocation>) -> Result<Plan, Refusal> {
    let takes_lds_pointer = |&callee: &GlobalId| {
        let global = &module.globals[callee];
        global.function().is_some_and(|function| {
            function.body.is_some()
                && !global.is_kernel()
                && function.params.iter().any(|param| param.ty == TypeId::LOCAL_PTR)
        })
    };
    let pointer_takers =
        |block: &Allocation| reach.calls.callees(block.kernel).filter(takes_lds_pointer);
    let mut in_tables = EntitySet::new();
    in_tables.extend(reach.kernels.iter().flat_map(|kernel| kernel.indirect.iter().copied()));
    in_tables.extend(blocks.iter().flat_map(pointer_takers));

    let is_rewritten = |&function: &GlobalId| {
        in_tables.contains(function)
            || !module.globals[function].is_kernel()
                && reach.used_by(function).iter().any(|&variable| in_tables.contains(variable))
    };
    let functions = module.functions().filter(is_rewritten).collect();
    let table_columns: Vec<_> =
        reach.variables.iter().copied().filter(|&variable| in_tables.contains(variable)).collect();
    let mut table_rows: Vec<_> = (0..blocks.len())
        .filter(|&index| {
            blocks[index].has_indirect || pointer_takers(&blocks[index]).next().is_some()
        })
        .collect();
    table_rows.sort_by_key(|&index| module.globals[blocks[index].kernel].name.bytes());
    if table_rows.len() as u64 * table_columns.len() as u64 > MAX_TABLE_ENTRIES {
        return Err(Refusal::TooManyTableEntries { kernel: blocks[table_rows[0]].kernel });
    }
    Ok(Plan { idle: None, blocks, functions, table_columns, table_rows })
}

#[cfg(test)]
mod tests {
    #[test]
    fn red_zones_grow_with_the_variable_up_to_a_cap() {
        let sizes = [1, 16, 17, 32, 120, 1024, 8252, 1 << 24];
        assert_eq!(sizes.map(super::red_zone), [31, 16, 47, 32, 40, 256, 2052, 1 << 18]);
    }
}
