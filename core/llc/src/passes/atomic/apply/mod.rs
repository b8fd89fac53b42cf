//! Writes the code that a plan calls for, instruction for instruction as LLVM does.

mod address;
mod atomic;
mod emitter;
mod float;
mod kind_order;
mod loops;
mod lower;
mod narrow;
mod update;

use super::plan::{FunctionPlan, Plan};
use atomic::Atomic;
use emitter::Emitter;
use ldscope_ir::{Module, Step, Value};

const STEP: Step = Step::AtomicExpand;

pub fn apply(module: &mut Module, plan: &Plan) {
    for FunctionPlan { function, rules, changes } in &plan.functions {
        let strict = module.has_attribute(module.globals[*function].attrs(), "strictfp");
        module.edit(*function, |editor| {
            for (inst, lowering) in changes {
                let atomic = Atomic::read(editor, *inst);
                let mut emitter = Emitter::new(editor.before(*inst, STEP), strict, rules);
                match emitter.lower(atomic, &lowering.rewrites, lowering) {
                    Value::Inst(result) => editor.replace(*inst, result),
                    // A narrow atomic on a `poison` address gives `poison`.
                    constant => editor.replace_by_value(*inst, constant, STEP),
                }
            }
        });
    }
    if plan.as_opt && !plan.functions.is_empty() {
        kind_order::restore(module);
    }
}
