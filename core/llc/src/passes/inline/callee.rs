//! A function that is ready to be copied into its callers.

use std::sync::Arc;

use ldscope_ir::analysis::loops::Blocks;
use ldscope_ir::{Body, GlobalId, Module, Op, Type, TypeId};

/// A function as it is when its turn comes.
pub struct Callee {
    pub id: GlobalId,
    pub body: Arc<Body>,
    pub blocks: Blocks,
    /// False for one with variable arguments, exception handling, or an `asm goto` with a result.
    pub is_modelled: bool,
}

impl Callee {
    /// `None` if LLVM cannot inline the function.
    pub fn of(module: &Module, id: GlobalId) -> Option<Self> {
        let global = &module.globals[id];
        let body = global.function()?.body.clone().filter(|it| can_be_inlined(module, id, it))?;
        let is_variadic =
            matches!(module.types[global.value_ty], Type::Function { variadic: true, .. });
        let branches_with_result =
            body.iter().any(|(line, inst)| body.is_terminator(line) && inst.ty != TypeId::VOID);
        let is_modelled = !is_variadic && !branches_with_result && global.constants().is_empty();
        Some(Self { id, blocks: Blocks::of(&body), body, is_modelled })
    }
}

fn can_be_inlined(module: &Module, function: GlobalId, body: &Body) -> bool {
    let returns_twice = |attrs| module.has_attribute(attrs, "returns_twice");
    let may_return_twice = returns_twice(module.globals[function].attrs());
    body.iter().all(|(id, inst)| match (inst.op, module.callee(body, id)) {
        (Op::IndirectBr, _) => false,
        (_, Some(callee)) => {
            callee != function
                && (may_return_twice || !returns_twice(module.globals[callee].attrs()))
        }
        _ => true,
    })
}
