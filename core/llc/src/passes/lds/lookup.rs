//! The two tables from which non-kernel functions read addresses, and the code that reads them.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::instance::KernelParts;
use super::plan::Plan;
use crate::passes::common::{GlobalOperand, because_of, kernel_id};
use crate::passes::table::{self, Columns};
use ldscope_ir::analysis::reach::Reach;
use ldscope_ir::{
    AddrSpace, BlockId, Builder, CastOp, ConstId, ControlFlow, Editor, GlobalId, InstId, Module,
    Op, Step, TypeId, Value,
};

const STEP: Step = Step::TableLookup;

pub(super) struct Tables {
    offsets: Option<GlobalId>,
    dynamic: Option<GlobalId>,
    columns: Columns,
}

impl Tables {
    pub fn add(module: &mut Module, reach: &Reach, plan: &Plan, kernels: &[KernelParts]) -> Self {
        let columns = table::columns(&plan.table_columns);
        let absent = module.poison(TypeId::I32);
        let entry = |module: &mut Module, address: Option<ConstId>| {
            address.map_or(absent, |address| module.cast(CastOp::PtrToInt, address, TypeId::I32))
        };

        let offsets = plan.table_columns.first().map(|&cause| {
            let row_ty = module.types.array(plan.table_columns.len() as u64, TypeId::I32);
            let row = |&frame: &usize| {
                let mut row = vec![absent; plan.table_columns.len()];
                let fields = plan.frames[frame].own.iter().flat_map(|(_, own)| &own.fields);
                for (variable, column) in
                    fields.filter_map(|field| Some((field.variable, columns[field.variable]?)))
                {
                    let address = kernels[frame]
                        .own
                        .as_ref()
                        .and_then(|own| own.address(module, reach.rank(variable)));
                    row[column as usize] = entry(module, address);
                }
                module.aggregate(row_ty, row)
            };
            let rows = plan.table_rows.iter().map(row).collect();
            add_table(module, "llvm.amdgcn.lds.offset.table", rows, cause)
        });
        let dynamic = plan.frames.iter().find(|frame| frame.dynamic.is_some()).map(|cause| {
            let start = |&frame: &usize| {
                let address =
                    kernels[frame].dynamic_start.map(|start| module.globals[start].address);
                entry(module, address)
            };
            let rows = plan.table_rows.iter().map(start).collect();
            add_table(module, "llvm.amdgcn.dynlds.offset.table", rows, cause.kernel)
        });
        Self { offsets, dynamic, columns }
    }

    /// Replaces each of these uses of a variable that is in a table by a look-up of its own.
    pub fn look_up_variables(
        &self,
        editor: &mut Editor,
        reach: &Reach,
        mut uses: Vec<GlobalOperand>,
    ) {
        if uses.is_empty() {
            return;
        }
        // LLVM takes the variables by name, dynamic ones last, and each one's newest use first.
        uses.sort_by_key(|&(inst, index, variable)| {
            (self.columns[variable].is_none(), reach.rank(variable), Reverse((inst, index)))
        });
        let id = kernel_id(&mut editor.before(editor.after_allocas(), STEP));
        let mut on_edges = None;
        for (inst, index, variable) in uses {
            let cause = editor[inst].origin.span();
            let look_up = |editor: &mut Editor, before| {
                let mut at = editor.before(before, STEP);
                at.set_cause(cause);
                self.look_up(&mut at, id.into(), variable)
            };
            let address = match editor.body().operands(inst).get(index + 1) {
                Some(&Value::Edge(terminator)) => {
                    let (flow, made) = on_edges.get_or_insert_with(|| {
                        (ControlFlow::of(editor.body()), FxHashMap::default())
                    });
                    let block = flow.blocks()[flow.block_of(terminator) as usize];
                    let before = top_of_block(editor, block, id);
                    // A phi that lists a predecessor twice must give the same value each time.
                    *made.entry((inst, terminator)).or_insert_with(|| look_up(editor, before))
                }
                _ => look_up(editor, inst),
            };
            editor.set_operand(inst, index, address, STEP);
        }
    }

    fn look_up(&self, at: &mut Builder, kernel_id: Value, variable: GlobalId) -> Value {
        let (table, path): (_, &[_]) = match self.columns[variable] {
            Some(column) => (self.offsets, &[kernel_id, at.int(TypeId::I32, column)]),
            None => (self.dynamic, &[kernel_id]),
        };
        let table = table.expect("the plan has a table for each variable in one");
        let offset = table::read(at, table, path, TypeId::I32, "offset");
        at.named("address").cast(CastOp::IntToPtr, offset, TypeId::LOCAL_PTR)
    }
}

/// Where the look-up for a phi goes. In the entry block LLVM puts it above the kernel id that it
/// reads, which is invalid IR; ldscope puts it below.
fn top_of_block(editor: &Editor, block: BlockId, kernel_id: InstId) -> InstId {
    let top = if block == editor.entry() {
        editor.following(kernel_id).next().expect("a block ends in a terminator")
    } else {
        editor.head(block)
    };
    editor.skip_debug_records(top)
}

fn add_table(module: &mut Module, name: &str, rows: Vec<ConstId>, cause: GlobalId) -> GlobalId {
    let table = table::of_rows(module, AddrSpace::CONSTANT, rows);
    module.add_variable(name.as_bytes(), table, because_of(module, cause, STEP))
}

/// The phis at which LLVM 22 writes invalid IR and so crashes, each with its variable: one in a
/// table, taken from the entry block or twice from one block. ldscope writes valid IR there.
pub fn phis_that_crash_llvm(
    module: &Module,
    reach: &Reach,
    plan: &Plan,
) -> Vec<((GlobalId, InstId), GlobalId)> {
    let is_looked_up = |&variable: &GlobalId| plan.is_looked_up(variable);
    let mut found = Vec::new();
    for (function, body) in module.bodies() {
        if module.globals[function].is_kernel() || !reach.used_by(function).iter().any(is_looked_up)
        {
            continue;
        }
        let leaves_entry = body
            .blocks()
            .next()
            .and_then(|(_, insts)| insts.last())
            .map(|&terminator| Value::Edge(terminator));
        for (phi, _) in body.iter().filter(|(_, inst)| matches!(inst.op, Op::Phi(_))) {
            let mut edges: FxHashSet<_> = leaves_entry.into_iter().collect();
            let culprit = body.operands(phi).chunks(2).find_map(|incoming| {
                module
                    .consts
                    .global(incoming[0].as_const()?)
                    .filter(|variable| is_looked_up(variable) && !edges.insert(incoming[1]))
            });
            found.extend(culprit.map(|variable| ((function, phi), variable)));
        }
    }
    found
}
