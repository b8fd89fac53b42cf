//! `amdgpu-always-inline`, which runs just before the inliner: it sees through internal aliases, and
//! forces the inlining of functions that use GDS.

use cranelift_entity::EntitySet;
use rustc_hash::FxHashMap;

use ldscope_ir::analysis::calls::CallGraph;
use ldscope_ir::analysis::liveness::ConstSet;
use ldscope_ir::{AddrSpace, ConstId, GlobalId, GlobalKind, Linkage, Module, Step, Value};

/// The address of each internal alias of a function, with the function's.
pub type Aliases = FxHashMap<ConstId, ConstId>;

/// LLVM looks at each alias once, so an alias of an alias counts only if it comes later.
pub fn function_aliases(module: &Module) -> Aliases {
    let mut aliases = Aliases::default();
    for (_, global) in module.live_globals() {
        if let (&GlobalKind::Alias(target), Linkage::Internal) = (&global.kind, global.linkage) {
            let target = aliases.get(&target).copied().unwrap_or(target);
            if module.consts.global(target).is_some_and(|it| module.globals[it].is_function()) {
                aliases.insert(global.address, target);
            }
        }
    }
    aliases
}

/// An alias stays where a larger constant holds it, which takes its function's address either way.
pub fn bypass_aliases(module: &mut Module, aliases: &Aliases) {
    let users =
        module.bodies().filter(|(_, body)| body.constants().any(|it| aliases.contains_key(&it)));
    for function in users.map(|(function, _)| function).collect::<Vec<_>>() {
        module.edit(function, |editor| {
            for line in editor.body().order.clone() {
                for index in 0..editor.body().operands(line).len() {
                    if let Value::Const(operand) = editor.operand(line, index)
                        && let Some(&target) = aliases.get(&operand)
                    {
                        editor.set_operand(line, index, target, Step::Inline);
                    }
                }
            }
        });
    }
}

/// The functions that use a GDS variable, and their callers short of the entry points.
pub fn gds_users(module: &Module) -> EntitySet<GlobalId> {
    let in_gds = module
        .live_globals()
        .filter(|(_, it)| it.space == AddrSpace::REGION && it.variable().is_some());
    let variables: Vec<_> = in_gds.map(|(variable, _)| variable).collect();
    if variables.is_empty() {
        return EntitySet::new();
    }
    let mentions = ConstSet::mentioning(module, variables);
    let users =
        module.bodies().filter(|(_, body)| body.constants().any(|it| mentions.contains(it)));
    let all = CallGraph::of(module).callers().closure(users.map(|(user, _)| user));
    let mut forced = EntitySet::new();
    forced.extend(all.iter().filter(|&function| !module.globals[function].is_entry_point()));
    forced
}
