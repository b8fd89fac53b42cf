//! `@llvm.used` and `@llvm.compiler.used`: variables that became fields leave them, and the module's
//! struct joins the second.

use cranelift_entity::EntitySet;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::plan::Plan;
use crate::passes::common::because_of;
use ldscope_ir::{CastOp, ConstId, GlobalId, Linkage, Module, NewVariable, Step, Type, TypeId};

const STEP: Step = Step::Frame;
const COMPILER_USED: &[u8] = b"llvm.compiler.used";

pub(super) fn update(module: &mut Module, plan: &Plan, module_struct: Option<GlobalId>) {
    let structs = plan
        .module_struct
        .iter()
        .chain(plan.frames.iter().filter_map(|frame| Some(&frame.own.as_ref()?.1)));
    let mut fields = EntitySet::new();
    fields.extend(structs.flat_map(|layout| &layout.fields).map(|field| field.variable));
    if fields.is_empty() {
        return;
    }
    for name in [b"llvm.used", COMPILER_USED] {
        let list = module.find(name).filter(|&list| module.globals[list].variable().is_some());
        let old = list.map_or(Vec::new(), |list| members(module, list));
        let is_field = |member| {
            module
                .consts
                .global(module.strip_pointer_casts(member))
                .is_some_and(|global| fields.contains(global))
        };
        let kept: IndexSet<_, FxBuildHasher> =
            old.iter().copied().filter(|&member| !is_field(member)).collect();
        match (list, module_struct.filter(|_| name == COMPILER_USED)) {
            (_, Some(joining)) => rebuild_with(module, list, kept, joining),
            (Some(list), None) if kept.is_empty() => module.globals[list].removed = Some(STEP),
            (Some(list), None) if kept.len() < old.len() => {
                let contents = module.array(kept.into_iter().collect());
                module.globals[list].value_ty = module.consts[contents].ty;
                module.globals[list].edit_variable(STEP).initializer = Some(contents);
            }
            _ => {}
        }
    }
}

fn members(module: &Module, list: GlobalId) -> Vec<ConstId> {
    let all = module.globals[list]
        .constants()
        .iter()
        .flat_map(|&contents| module.consts[contents].operands());
    let is_array = matches!(module.types[module.globals[list].value_ty], Type::Array { .. });
    all.copied()
        .filter(|&member| {
            is_array && matches!(module.types[module.consts[member].ty], Type::Ptr(_))
        })
        .collect()
}

/// LLVM makes this list anew, in the address space of globals.
fn rebuild_with(
    module: &mut Module,
    old: Option<GlobalId>,
    kept: IndexSet<ConstId, FxBuildHasher>,
    joining: GlobalId,
) {
    if let Some(old) = old {
        module.globals[old].removed = Some(STEP);
    }
    let members = kept.into_iter().chain([module.globals[joining].address]);
    let members = members
        .map(|member| module.cast(CastOp::AddrSpaceCast, member, TypeId::FLAT_PTR))
        .collect();
    let contents = module.array(members);
    let list = NewVariable {
        linkage: Linkage::Appending,
        property: Some("section \"llvm.metadata\""),
        ..NewVariable::internal(module, module.types.data_layout.globals_space, contents)
    };
    module.add_variable(COMPILER_USED, list, because_of(module, joining, STEP));
}
