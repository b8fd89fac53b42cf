//! Carries a plan out.

use smallvec::SmallVec;

use super::alias_scopes::{AliasScopes, FunctionRounds, Rounds};
use super::frame::{Frame, raised_alignment};
use super::instance::{Instance, KernelParts};
use super::lookup::Tables;
use super::plan::{Placement, Plan};
use super::refine::{Home, refine};
use super::used_lists;
use crate::passes::common::{
    self, GlobalOperand, NO_KERNEL_ID, because_of, global_operands, mark_used, name_for,
};
use crate::passes::const_expr;
use ldscope_ir::analysis::reach::Reach;
use ldscope_ir::analysis::variables::is_lds;
use ldscope_ir::{Editor, GlobalId, Module, Step};

const STEP: Step = Step::Frame;

struct Rewriter<'a> {
    reach: &'a Reach,
    plan: &'a Plan,
    shared: Option<Instance>,
    /// One for each frame.
    kernels: Vec<KernelParts>,
    scopes: AliasScopes,
}

pub fn apply(module: &mut Module, reach: &Reach, plan: &Plan) {
    raise_alignments(module);
    const_expr::expand(module);

    let shared = plan.module_struct.as_ref().map(|layout| {
        let origin = because_of(module, layout.fields[0].variable, STEP);
        Instance::add(module, reach, b"llvm.amdgcn.module.lds", layout, 0, origin)
    });
    used_lists::update(module, plan, shared.as_ref().map(|shared| shared.global));
    let kernels: Vec<_> =
        plan.frames.iter().map(|frame| add_kernel_parts(module, reach, frame)).collect();
    let tables = Tables::add(module, reach, plan, &kernels);

    let sharers = plan.frames.iter().filter(|frame| frame.has_module_struct).count() as u32;
    let scopes = AliasScopes::new(shared.as_ref().map_or(0, |shared| shared.slots.len()), sharers);
    let mut rewriter = Rewriter { reach, plan, shared, kernels, scopes };
    rewriter.rewrite_kernels(module);
    rewriter.rewrite_functions(module, &tables);

    let numbered = || plan.table_rows.iter().map(|&row| plan.frames[row].kernel);
    common::number_kernels(module, numbered(), Step::TableLookup);
    common::withdraw_promises(module, &reach.calls, numbered(), &[NO_KERNEL_ID], Step::TableLookup);
    for frame in &plan.frames {
        common::set_lds_size(module, frame.kernel, frame.size, frame.dynamic.is_some(), STEP);
    }
    common::remove_unused_variables(module, STEP);
}

fn raise_alignments(module: &mut Module) {
    for variable in module.globals.keys() {
        if is_lds(&module.globals[variable]) {
            let raised = raised_alignment(module, variable);
            if raised != module.alignment(variable) {
                module.globals[variable].edit_variable(STEP).align = Some(raised);
            }
        }
    }
}

fn add_kernel_parts(module: &mut Module, reach: &Reach, frame: &Frame) -> KernelParts {
    let own = frame.own.as_ref().map(|(address, layout)| {
        let (name, origin) = (
            name_for(module, "llvm.amdgcn.kernel.", frame.kernel, ".lds"),
            because_of(module, frame.kernel, STEP),
        );
        Instance::add(module, reach, &name, layout, *address, origin)
    });
    let dynamic_start = frame.dynamic.map(|align| {
        common::add_dynamic_start(module, frame.kernel, frame.size, align, None, STEP)
    });
    KernelParts { own, dynamic_start }
}

impl Rewriter<'_> {
    fn rewrite_kernels(&mut self, module: &mut Module) {
        let mut shared_round = 0;
        for (index, frame) in self.plan.frames.iter().enumerate() {
            shared_round += u32::from(frame.has_module_struct);
            if frame.size > 0 || frame.dynamic.is_some() {
                module
                    .edit(frame.kernel, |editor| self.rewrite_kernel(editor, index, shared_round));
            }
        }
    }

    fn rewrite_kernel(&mut self, editor: &mut Editor, index: usize, shared_round: u32) {
        let (parts, reach) = (&self.kernels[index], self.reach);
        let shared = self.shared.as_ref().filter(|_| self.plan.frames[index].has_module_struct);
        let rounds = self
            .scopes
            .start_function(shared_round, parts.own.as_ref().map_or(0, |own| own.slots.len()));
        let home = |variable| {
            let rank = reach.try_rank(variable)?;
            let in_shared =
                shared.and_then(|shared| Some((shared, shared.position(rank)?, Rounds::Shared)));
            in_shared.or_else(|| {
                parts.own.as_ref().and_then(|own| Some((own, own.position(rank)?, Rounds::Own)))
            })
        };
        move_variables(editor, &global_operands(editor), &mut self.scopes, rounds, |variable| {
            home(variable).map(|(instance, position, rounds)| (instance, position, Some(rounds)))
        });

        // A struct's address is that of its first field, so a mark gets that field's scopes.
        if let Some(shared) = shared {
            let mark = mark_used(editor, shared.global, STEP);
            self.scopes.attach(
                editor,
                mark,
                rounds.after_this_kernel(),
                SmallVec::from_slice(&[(Rounds::Shared, shared.first)]),
            );
        }
        if let Some(own) = parts.own.as_ref().filter(|_| !reach.kernels[index].indirect.is_empty())
        {
            let mark = mark_used(editor, own.global, STEP);
            self.scopes.attach(
                editor,
                mark,
                rounds,
                SmallVec::from_slice(&[(Rounds::Own, own.first)]),
            );
        }
        if let Some(start) = parts.dynamic_start {
            mark_used(editor, start, STEP);
        }
    }

    /// Every function that uses a placed variable is rewritten, even one that no kernel calls.
    fn rewrite_functions(&mut self, module: &mut Module, tables: &Tables) {
        let rounds = self.scopes.start_function(0, 0);
        for function in module.defined_functions.clone() {
            let mut used = self.reach.used_by(function).iter();
            let uses_placed = used.any(|&variable| self.plan.placement(variable).is_some());
            if uses_placed && !module.globals[function].is_kernel() {
                module.edit(function, |editor| self.rewrite_function(editor, rounds, tables));
            }
        }
    }

    fn rewrite_function(&mut self, editor: &mut Editor, rounds: FunctionRounds, tables: &Tables) {
        let (reach, plan) = (self.reach, self.plan);
        let home = |variable| {
            let (instance, rounds) = match plan.placement(variable)? {
                Placement::Module => (self.shared.as_ref()?, Some(Rounds::Shared)),
                Placement::Kernel(frame) => (self.kernels[frame].own.as_ref()?, None),
                Placement::Table | Placement::Dynamic => return None,
            };
            Some((instance, instance.position(reach.rank(variable))?, rounds))
        };
        let mut uses = global_operands(editor);
        if uses.iter().any(|&(_, _, variable)| home(variable).is_some()) {
            move_variables(editor, &uses, &mut self.scopes, rounds, home);
        }
        uses.retain(|&(_, _, variable)| plan.is_looked_up(variable));
        tables.look_up_variables(editor, reach, uses);
    }
}

/// Points a function's uses of variables at their fields. `home` gives a variable's struct, its
/// position there, and the scopes that its accesses get.
fn move_variables<'a>(
    editor: &mut Editor,
    uses: &[GlobalOperand],
    scopes: &mut AliasScopes,
    rounds: FunctionRounds,
    home: impl Fn(GlobalId) -> Option<(&'a Instance, usize, Option<Rounds>)>,
) {
    refine(editor, scopes, rounds, |variable| {
        let (instance, position, rounds) = home(variable)?;
        Some(Home {
            align: instance.slots[position].align,
            scope: rounds.map(|rounds| (rounds, position as u32)),
        })
    });
    for &(inst, index, variable) in uses {
        if let Some((instance, position, _)) = home(variable) {
            let address = instance.address_at(editor.module, position);
            editor.set_operand(inst, index, address, STEP);
        }
    }
}
