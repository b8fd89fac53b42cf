//! Carries a plan out: the globals, the tables, and the functions that read them.

use super::kernel::{self, KernelGlobals};
use super::plan::{Allocation, Idle, Plan};
use super::redirect::{lds_accesses, redirect, replace_variables};
use crate::passes::common::{self, NO_KERNEL_ID, because_of, kernel_id, name_for};
use crate::passes::const_expr;
use crate::passes::table::{self, Columns};
use ldscope_ir::analysis::reach::Reach;
use ldscope_ir::{AddrSpace, ConstId, Editor, GlobalId, Module, NewVariable, Step, TypeId};

const NOT_SANITIZED: Option<&str> = Some("no_sanitize_address");
const PREFIX: &str = "llvm.amdgcn.sw.lds.";

/// The prologue finds the first work-item by its ids, and allocates from the heap.
const BROKEN_PROMISES: [&str; 4] = [
    "amdgpu-no-workitem-id-x",
    "amdgpu-no-workitem-id-y",
    "amdgpu-no-workitem-id-z",
    "amdgpu-no-heap-ptr",
];

/// With `checks`, each redirected access first consults the shadow memory.
pub fn apply(module: &mut Module, reach: &Reach, plan: &Plan, checks: bool) {
    let expanded = const_expr::expand(module);
    if plan.idle.is_some_and(|idle| idle != Idle::NoLds || !expanded) {
        return;
    }
    let kernels =
        |test: fn(&&Allocation) -> bool| plan.blocks.iter().filter(test).map(|block| block.kernel);
    common::withdraw_promises(
        module,
        &reach.calls,
        kernels(|_| true),
        &BROKEN_PROMISES,
        Step::AsanAllocate,
    );
    common::withdraw_promises(
        module,
        &reach.calls,
        kernels(|block| block.has_indirect),
        &[NO_KERNEL_ID],
        Step::AsanLookup,
    );

    let globals: Vec<_> = plan.blocks.iter().map(|block| add_globals(module, block)).collect();
    for (block, globals) in plan.blocks.iter().zip(&globals) {
        module.edit(block.kernel, |editor| kernel::rewrite(editor, block, globals, checks));
    }
    if !plan.functions.is_empty() {
        common::number_kernels(
            module,
            plan.table_rows.iter().map(|&row| plan.blocks[row].kernel),
            Step::AsanLookup,
        );
        let tables = Tables::add(module, plan, &globals);
        for &function in &plan.functions {
            module.edit(function, |editor| {
                tables.rewrite_function(editor, reach.used_by(function), checks)
            });
        }
    }
    common::remove_unused_variables(module, Step::AsanLayout);
}

fn add_globals(module: &mut Module, block: &Allocation) -> KernelGlobals {
    let (step, kernel) = (Step::AsanLayout, block.kernel);
    let origin = because_of(module, kernel, step);
    let poison = module.poison(TypeId::FLAT_PTR);
    let cell = NewVariable {
        align: Some(block.align),
        property: NOT_SANITIZED,
        ..NewVariable::internal(module, AddrSpace::LOCAL, poison)
    };
    let cell = module.add_variable(&name_for(module, PREFIX, kernel, ""), cell, origin);
    common::set_address(module, cell, 0, step);
    let is_dynamic = !block.dynamic_items().is_empty();
    let dynamic_start = is_dynamic.then(|| {
        common::add_dynamic_start(module, kernel, block.lds_size, block.align, NOT_SANITIZED, step)
    });
    common::set_lds_size(module, kernel, block.lds_size, is_dynamic, step);

    let item_ty = module.add_struct_type(
        &name_for(module, PREFIX, kernel, ".md.item"),
        [TypeId::I32; 3].into(),
        origin,
    );
    let layout_ty = module.add_struct_type(
        &name_for(module, PREFIX, kernel, ".md.type"),
        vec![item_ty; block.items.len()].into(),
        origin,
    );
    let items = block.items.iter().map(|item| {
        let numbers =
            [item.offset, item.size, item.padded].map(|number| module.int(TypeId::I32, number));
        module.aggregate(item_ty, numbers.into())
    });
    let items = items.collect();
    let contents = module.aggregate(layout_ty, items);
    let layout = NewVariable {
        property: NOT_SANITIZED,
        ..NewVariable::internal(module, AddrSpace::GLOBAL, contents)
    };
    let layout = module.add_variable(&name_for(module, PREFIX, kernel, ".md"), layout, origin);
    KernelGlobals { cell, dynamic_start, layout }
}

/// By kernel id: the address of its cell and, for each variable, where its offset is stored.
struct Tables {
    cells: GlobalId,
    offsets: Option<GlobalId>,
    columns: Columns,
}

impl Tables {
    fn add(module: &mut Module, plan: &Plan, globals: &[KernelGlobals]) -> Self {
        let columns = table::columns(&plan.table_columns);
        let add = |module: &mut Module, name: &str, rows: Vec<ConstId>| {
            let table = NewVariable {
                property: NOT_SANITIZED,
                ..table::of_rows(module, AddrSpace::GLOBAL, rows)
            };
            module.add_variable(
                format!("{PREFIX}{name}").as_bytes(),
                table,
                because_of(module, plan.functions[0], Step::AsanLookup),
            )
        };
        let cells =
            plan.table_rows.iter().map(|&row| module.globals[globals[row].cell].address).collect();
        let cells = add(module, "base.table", cells);
        let offsets = (!plan.table_columns.is_empty()).then(|| {
            let row = |&row: &usize| {
                let mut entries = vec![module.poison(TypeId::GLOBAL_PTR); plan.table_columns.len()];
                for (item, index) in plan.blocks[row].items.iter().zip(0..) {
                    if let Some(column) = item.variable.and_then(|variable| columns[variable]) {
                        entries[column as usize] =
                            module.member_address(globals[row].layout, &[index, kernel::OFFSET]);
                    }
                }
                module.array(entries)
            };
            let rows = plan.table_rows.iter().map(row).collect();
            add(module, "offset.table", rows)
        });
        Self { cells, offsets, columns }
    }

    fn rewrite_function(&self, editor: &mut Editor, variables: &[GlobalId], checks: bool) {
        let accesses = lds_accesses(editor);
        let mut at = editor.before(editor.after_allocas(), Step::AsanLookup);
        let id = kernel_id(&mut at).into();
        let cell = table::read(&mut at, self.cells, &[id], TypeId::LOCAL_PTR, "cell");
        let block = at.named("block").load(TypeId::GLOBAL_PTR, cell);
        let addresses = variables.iter().filter_map(|&variable| {
            let column = at.int(TypeId::I32, self.columns[variable]?);
            let stored_at =
                table::read(&mut at, self.offsets?, &[id, column], TypeId::GLOBAL_PTR, "item");
            Some((variable, kernel::variable_address(&mut at, cell, stored_at)))
        });
        let addresses = addresses.collect();
        replace_variables(editor, &addresses);
        accesses.into_iter().for_each(|access| redirect(editor, access, block, checks));
    }
}
