//! Rewrites a function so that each array is where the plan put it.

mod byte_loop;
mod hints;
mod lds;
mod reaching;
mod registers;

use super::plan::Fate;
use super::survey::Array;
use super::uses::{Kind, Walker, users_of_kind};
use ldscope_gpu::Abi;
use ldscope_gpu::rules::Promotion;
use ldscope_ir::analysis::loops::Blocks;
use ldscope_ir::analysis::users::Users;
use ldscope_ir::{Editor, GlobalId, Module, Step};

/// Atomics must have been expanded since the arrays were surveyed. An array whose atomics could not
/// be is left as it is.
pub fn apply(
    module: &mut Module,
    function: GlobalId,
    planned: &[(&Array, Fate)],
    work_items: u32,
    abi: Abi,
    rules: &Promotion,
) {
    let to_registers = || planned.iter().filter(|it| it.1 == Fate::Registers).map(|it| it.0);
    let to_lds = || planned.iter().filter(|it| matches!(it.1, Fate::Lds { .. })).map(|it| it.0);
    if to_registers().chain(to_lds()).next().is_none() {
        return;
    }
    module.edit(function, |editor| {
        let users = Users::of(editor.body());
        let uses = to_registers().flat_map(|array| walker(editor, &users).uses_of(array.inst));
        for call in users_of_kind(&Vec::from_iter(uses), |kind| kind == Kind::Loop) {
            byte_loop::expand(editor, call);
        }
    });
    module.edit(function, |editor| {
        let (users, blocks) = (Users::of(editor.body()), Blocks::of(editor.body()));
        let walker = walker(editor, &users);
        let vector = |array: &Array| {
            let (vector, uses) = (array.as_vector.ok()?, walker.uses_of(array.inst));
            let indices = vector.index_uses(&walker, array.inst, &uses, rules).ok()?;
            let is_expanded = !uses.iter().any(|found| matches!(found.kind, Kind::Update(_)));
            is_expanded.then_some((array.inst, vector, uses, indices))
        };
        let vectors: Vec<_> = to_registers().filter_map(vector).collect();
        let shared: Vec<_> = to_lds().map(|it| (it.inst, walker.uses_of(it.inst))).collect();
        for (alloca, vector, uses, indices) in vectors {
            registers::promote(editor, &blocks, &users, alloca, vector, &uses, &indices);
        }
        lds::promote(editor, &shared, work_items, abi);
    });
    if to_lds().next().is_some() {
        module.remove_string_attributes(&[function], &lds::BROKEN_PROMISES, Step::PromoteToLds);
    }
}

fn walker<'a>(editor: &'a Editor, users: &'a Users) -> Walker<'a> {
    Walker { module: editor.module, function: editor.header(), body: editor.body(), users }
}
