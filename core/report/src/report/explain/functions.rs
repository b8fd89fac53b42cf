//! Diagnostics on non-kernel functions that use LDS.

use crate::report::model::{Code, Diagnostic};
use crate::report::places::Places;
use ldscope_ir::analysis::variables::{is_absolute, is_dynamic, is_named_barrier};
use ldscope_ir::syntax::nvvm_kernels;
use ldscope_ir::{CallingConv, GlobalId, InstId, Linkage, Module};
use ldscope_llc::passes::lds::phis_that_crash_llvm;
use ldscope_llc::pipeline::Compilation;
use ldscope_llc::resources::live::live_instructions;
use ldscope_llc::resources::mentions::LdsMentions;

pub fn function_diagnostics(
    compilation: &Compilation,
    mentions: &LdsMentions,
    places: &Places,
) -> Vec<Diagnostic> {
    let (module, calls) = (compilation.lowered().module, &compilation.lowered().reach.calls);
    // `llc` generates no code for an internal function that nothing calls.
    let mut emitted =
        calls.closure(module.entry_points().chain(calls.externally_callable.iter().copied()));
    emitted.retain(|&function| !allocates_its_own_lds(module, function));
    let traps = emitted.into_iter().filter_map(|function| {
        let (inst, variable) = use_without_address(module, mentions, function)?;
        Some(places.point(trap(module, places, function, variable), (function, inst)))
    });
    traps.chain(crashes(compilation, places)).chain(demoted_kernel(module, places)).collect()
}

fn demoted_kernel(module: &Module, places: &Places) -> Option<Diagnostic> {
    let kernel = nvvm_kernels(module).next()?;
    let message = format!(
        "LLVM 22 takes {} for an NVIDIA kernel, because `!nvvm.annotations` lists it; these figures treat it as the AMD kernel that clang meant",
        places.code(kernel)
    );
    Some(
        places.point(
            Diagnostic::warning(Code::NotModelled, message)
                .help("Delete the `!nvvm.annotations` line before giving the module to LLVM 22."),
            kernel,
        ),
    )
}

fn crashes(compilation: &Compilation, places: &Places) -> impl Iterator<Item = Diagnostic> {
    let phis = phis_that_crash_llvm(
        compilation.lowered().before,
        compilation.lowered().reach,
        compilation.lowered().plan,
    );
    phis.into_iter().map(|(phi, variable)| {
        let message = format!("LLVM 22 crashes on this `phi`: it writes invalid IR for the table look-up of {}", places.code(variable));
        let help = "Inline the function, or give the `phi` a value that an instruction computes from the variable. The lowered IR and the figures shown are those that LLVM was about to produce.";
        places.point(Diagnostic::error(Code::LookupInPhi, message).help(help), phi)
    })
}

fn allocates_its_own_lds(module: &Module, function: GlobalId) -> bool {
    let function = module.globals[function].function();
    function.is_some_and(|function| function.convention != CallingConv::Callable)
}

fn use_without_address(
    module: &Module,
    mentions: &LdsMentions,
    function: GlobalId,
) -> Option<(InstId, GlobalId)> {
    let body = module.globals[function].body()?;
    let lacks_address = |&(_, variable): &(InstId, GlobalId)| {
        let global = &module.globals[variable];
        let is_launch_time = is_dynamic(module, variable) && global.linkage == Linkage::External;
        !is_absolute(global) && !is_launch_time && !is_named_barrier(module, variable)
    };
    mentions.used_by(module, body, body.order.iter().copied()).into_iter().find(lacks_address)?;
    mentions
        .used_by(module, body, live_instructions(module, function, body).into_iter())
        .into_iter()
        .find(lacks_address)
}

fn trap(module: &Module, places: &Places, function: GlobalId, variable: GlobalId) -> Diagnostic {
    let (user, name) = (places.code(function), places.code(variable));
    let is_skipped = module.globals[variable].variable().is_some_and(|variable| {
        variable.constant
            || variable.initializer.is_some_and(|value| !module.consts.is_undefined(value))
    });
    let (why, help) = match is_skipped {
        true => (
            "lowering skips constant and initialised variables".to_owned(),
            "Make it a plain `global` with the value `poison`.",
        ),
        false => (
            format!("no kernel in this module reaches {user}"),
            "`llc` only warns, which is harmless only if the function never runs. Link it with its kernels before code generation (`-fgpu-rdc` in HIP), or pass it the LDS as a pointer.",
        ),
    };
    let message = format!("{user} traps if it runs: {name} gets no address there, because {why}");
    let found = match module.globals[function].name.bytes().starts_with(b"__clang_ocl_kern_imp_") {
        true => Diagnostic::note(Code::LdsWithoutKernel, message).help(
            "Clang makes such a copy of every OpenCL kernel, for other kernels to call. It matters only if one in another module does.",
        ),
        false => Diagnostic::warning(Code::LdsWithoutKernel, message).help(help),
    };
    found.related(places.line(variable), format!("{name} is in LDS"))
}

pub fn uninlined(compilation: &Compilation, places: &Places) -> impl Iterator<Item = Diagnostic> {
    compilation.calls_left_uninlined().iter().map(|&(call, callee)| {
        let message = format!(
            "`llc` inlines this call to {} and ldscope does not, so the LDS, the stack and the atomics may differ",
            places.code(callee),
        );
        let help = "Calls with variable arguments, operand bundles or exception handling are not modelled. Run `opt -S -passes=always-inline` on the module first.";
        places.point(Diagnostic::warning(Code::NotModelled, message).help(help), call)
    })
}
