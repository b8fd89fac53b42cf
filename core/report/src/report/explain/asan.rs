//! What software lowering did to a kernel and what follows from it, or why it did nothing.

use cranelift_entity::EntitySet;

use crate::report::model::{AsanBlock, Code, Diagnostic};
use crate::report::places::Places;
use ldscope_base::words::{bytes, number};
use ldscope_ir::{Effect, Global, TypeId, Value};
use ldscope_llc::passes::asan::{Allocation, Idle};
use ldscope_llc::pipeline::Compilation;

pub fn lowered(places: &Places, block: &Allocation, described: &AsanBlock) -> Diagnostic {
    let plain = described.plain_lds_bytes.map(|size| format!(" in place of {}", number(size)));
    let message = format!(
        "AddressSanitizer moves the LDS of {} into {} of global memory for each workgroup, and leaves {} of LDS{}",
        places.code(block.kernel),
        bytes(described.bytes),
        bytes(block.lds_size),
        plain.unwrap_or_default(),
    );
    let mut note = Diagnostic::note(Code::AsanLowered, message)
        .help("One work-item gets the block from `__asan_malloc_impl` and frees it at the end. Unless the runtime is linked in, those calls give the kernel a dynamic stack.")
        .help("The LDS size, fit and occupancy shown are the sanitized build's, and say nothing of the normal one.");
    if !block.asked {
        note = note.help(
            "This kernel has no `sanitize_address`, but once one kernel has, LLVM lowers them all.",
        );
    }
    if !block.dynamic_items().is_empty() {
        note = note.help("Launch-time LDS is added to the block, once for each dynamic variable, with no red zone after it.");
    }
    places.point(note, block.kernel)
}

pub fn module_diagnostics(compilation: &Compilation, places: &Places) -> Vec<Diagnostic> {
    let forced = compilation.asan_was_forced.then(|| {
        let message = "ldscope added what software lowering requires: `sanitize_address` on each kernel, and the module flag `nosanitize_address`";
        Diagnostic::note(Code::AsanForced, message)
            .help("A real `-fsanitize=address` build also has the checks that clang adds to other memory, which are left out here.")
    });
    forced
        .into_iter()
        .chain(inactive(compilation, places))
        .chain(unredirected(compilation, places))
        .collect()
}

/// The first access in each function that still goes to LDS, where only the pointer is left.
fn unredirected(compilation: &Compilation, places: &Places) -> Vec<Diagnostic> {
    let Some(plan) = compilation.sanitizer() else {
        return Vec::new();
    };
    let (module, kernels) =
        (compilation.unlowered().0, plan.blocks.iter().map(|block| block.kernel));
    let mut rewritten = EntitySet::new();
    rewritten.extend(kernels.clone().chain(plan.functions.iter().copied()));
    let first_in = |function| {
        let body = module.globals[function].body()?;
        let is_lds = |&value: &Value| module.type_of(function, value) == TypeId::LOCAL_PTR;
        body.iter().find_map(|(inst, line)| {
            let why = match (line.op.access(), module.callee(body, inst)) {
                (Some((_, at)), _) if !rewritten.contains(function) && is_lds(&body.operands(inst)[at]) => {
                    "a function that gets its LDS pointer other than straight from a kernel".to_owned()
                }
                (_, Some(callee)) if touches_memory(&module.globals[callee]) && body.args(inst).iter().any(is_lds) => places.code(callee),
                _ => return None,
            };
            let message = format!("this access still goes to LDS, though the data has moved: LLVM 22 does not redirect {why}");
            let warning = Diagnostic::warning(Code::AsanUnredirected, message)
                .help("The sanitized kernel may compute wrong results or overwrite the block's address. Use plain loads and stores, in the kernel or through a flat pointer.");
            Some(places.point(warning, (function, inst)))
        })
    };
    compilation.unlowered().1.calls.closure(kernels).into_iter().filter_map(first_in).collect()
}

fn touches_memory(callee: &Global) -> bool {
    callee.intrinsic().is_some_and(|intrinsic| intrinsic.effect() == Effect::Accesses)
}

fn inactive(compilation: &Compilation, places: &Places) -> Option<Diagnostic> {
    let note = |why| {
        Diagnostic::note(
            Code::AsanInactive,
            format!("software lowering does nothing here, because {why}"),
        )
    };
    let Some(plan) = compilation.sanitizer() else {
        let module = compilation.unlowered().0;
        let asking = module
            .entry_points()
            .find(|&id| module.has_attribute(module.globals[id].attrs(), "sanitize_address"))?;
        let note = note("the module lacks the flag `nosanitize_address`")
            .help("The sanitizer's own pass sets that flag once it has run. Take the IR from after it, or turn the sanitizer on in ldscope (`--asan`).");
        return Some(places.point(note, asking));
    };
    Some(note(match plan.idle? {
        Idle::AlreadyLowered => "the module's LDS is lowered already",
        Idle::NoSanitizedKernel => "no kernel with `sanitize_address` uses LDS or makes a call",
        Idle::NoLds => "no kernel reaches an LDS variable",
    }))
}
