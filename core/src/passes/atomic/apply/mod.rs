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

use rustc_hash::FxHashMap;

use super::plan::{FunctionPlan, Plan};
use crate::ir::{Editor, Module, Step, Value};
use atomic::Atomic;
use emitter::Emitter;

const STEP: Step = Step::AtomicExpand;

pub fn apply(module: &mut Module, plan: &Plan) {
    for FunctionPlan { function, rules, changes } in &plan.functions {
        let strict = module.has_attribute(module.globals[*function].attrs(), "strictfp");
        module.edit(*function, |editor| {
            let mut constants = FxHashMap::default();
            for (inst, lowering) in changes {
                let atomic = Atomic::read(editor, *inst);
                let mut emitter = Emitter::new(editor.before(*inst, STEP), strict, rules);
                match emitter.lower(atomic, &lowering.rewrites, lowering) {
                    Value::Inst(result) => editor.replace(*inst, result),
                    constant => {
                        editor.remove(*inst, STEP);
                        constants.insert(Value::Inst(*inst), constant);
                    }
                }
            }
            substitute(editor, &constants);
        });
    }
    if plan.as_opt && !plan.functions.is_empty() {
        kind_order::restore(module);
    }
}

/// A narrow atomic on a `poison` address gives `poison`.
fn substitute(editor: &mut Editor, constants: &FxHashMap<Value, Value>) {
    if constants.is_empty() {
        return;
    }
    for inst in editor.body().insts.keys() {
        for index in 0..editor.body().operands(inst).len() {
            if let Some(&constant) = constants.get(&editor.body().operands(inst)[index]) {
                editor.set_operand(inst, index, constant, STEP);
            }
        }
    }
}
