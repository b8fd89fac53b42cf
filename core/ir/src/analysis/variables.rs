//! What kind of LDS variable a global is, as LLVM's passes class it.

use crate::ir::{AddrSpace, Global, GlobalId, MdKind, Module, Type};

/// Whether this is a variable in LDS.
pub fn is_lds(global: &Global) -> bool {
    global.space == AddrSpace::LOCAL && global.variable().is_some()
}

/// The bytes of a variable in LDS.
pub fn size_of(module: &Module, variable: GlobalId) -> u64 {
    module.types.sized(module.globals[variable].value_ty).size
}

/// An LDS variable of no size stands for the LDS that a launch adds.
pub fn is_dynamic(module: &Module, variable: GlobalId) -> bool {
    size_of(module, variable) == 0
}

/// Whether the variable already has its address, as after lowering.
pub fn is_absolute(global: &Global) -> bool {
    global.attachment(MdKind::ABSOLUTE_SYMBOL).is_some()
}

/// The LDS variables that the passes lower, in the module's order. They leave constants and
/// variables with an initializer to code generation.
pub fn lowerable(module: &Module) -> impl Iterator<Item = GlobalId> {
    let is_lowerable = |(id, global): &(GlobalId, &Global)| {
        let is_plain = |variable: &crate::ir::Variable| {
            !variable.constant
                && variable.initializer.is_none_or(|value| module.consts.is_undefined(value))
        };
        is_lds(global) && (global.variable().is_some_and(is_plain) || is_dynamic(module, *id))
    };
    module.live_globals().filter(is_lowerable).map(|(id, _)| id)
}

/// Whether the variable is one named barrier, or an array or one-field struct of them.
pub fn is_named_barrier(module: &Module, variable: GlobalId) -> bool {
    let mut ty = module.globals[variable].value_ty;
    loop {
        ty = match module.types.structure(ty) {
            &Type::Array { element, .. } => element,
            Type::Struct { fields, .. } if fields.len() == 1 => fields[0],
            _ => return module.types.is_named_barrier(ty),
        };
    }
}
