//! Makes ordinary IR meet the pass's conditions, as building with `-fsanitize=address` would.

use super::plan::{INSTRUMENTED_FLAG, is_instrumented};
use ldscope_ir::{GlobalId, Module, Step};

/// Adds the module flag, and `sanitize_address` to each kernel. Returns whether any was missing.
pub fn enable(module: &mut Module) -> bool {
    let lacks_attribute = |&kernel: &GlobalId| {
        let global = &module.globals[kernel];
        global.is_kernel() && !module.has_attribute(global.attrs(), "sanitize_address")
    };
    let kernels: Vec<_> = module.functions().filter(lacks_attribute).collect();
    for &kernel in &kernels {
        module.add_attribute(kernel, "sanitize_address", Step::AsanEnable);
    }
    let lacks_flag = !is_instrumented(module);
    if lacks_flag {
        let flag = module.add_node(&format!("!{{i32 4, !\"{INSTRUMENTED_FLAG}\", i32 1}}"));
        module.metadata.module_flags.push((flag, Some(Step::AsanEnable)));
    }
    lacks_flag || !kernels.is_empty()
}
