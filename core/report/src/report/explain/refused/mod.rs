//! Errors for what reads as valid IR but `llc` refuses, and the warning for what it leaves out.

mod arrays;

use self::arrays::{Arrays, BUFFER_POINTER_HELP};
use crate::report::model::{Code, Diagnostic};
use crate::report::places::Places;
use ldscope_base::words::{code, gpu_list, group};
use ldscope_gpu::Abi;
use ldscope_gpu::Target;
use ldscope_ir::analysis::liveness::ConstSet;
use ldscope_ir::{GlobalId, Module};
use ldscope_llc::options::Options;
use ldscope_llc::pipeline::{Compilation, Lowered};
use ldscope_llc::resources::promotion::ArraysByFunction;
use ldscope_llc::resources::refused::{
    Malformed, dropped_for, holds_buffer_pointer, is_for_graphics, malformed_attribute,
};
use ldscope_llc::resources::stack::Stacks;

pub fn diagnostics(
    compilation: &Compilation,
    options: &Options,
    targets: &[Target],
    arrays: &ArraysByFunction,
    stacks: &Stacks,
    places: &Places,
) -> Vec<Diagnostic> {
    let (input, lowered) = (&*compilation.input, compilation.lowered());
    let mut found: Vec<_> =
        input.functions().filter_map(|it| malformed(input, places, it)).collect();
    found.extend(input.functions().flat_map(|it| dropped(input, places, it, targets)));
    if compilation.abi() == Abi::Hsa {
        let is_emitted = |&it: &GlobalId| !input.globals[it].linkage.is_local();
        let shaders = input.functions().filter(|&it| is_for_graphics(input, it));
        found.extend(shaders.filter(is_emitted).map(|shader| under_hsa(places, shader)));
    }
    found.extend(buffer_pointers(lowered, places));
    let arrays = Arrays { options, targets, module: lowered.module, of: arrays };
    found.extend(arrays.promoted_buffer_pointers(places));
    found.extend(arrays.oversized_frames(stacks, places));
    found
}

/// Lowering removes the LDS variables that nothing uses, and moves the others into its structs.
fn buffer_pointers(lowered: Lowered, places: &Places) -> Vec<Diagnostic> {
    let module = lowered.before;
    let variables = module.live_globals().filter(|(_, global)| global.variable().is_some());
    let mut holders: Vec<_> =
        variables.filter(|(_, global)| holds_buffer_pointer(module, global.value_ty)).collect();
    if !holders.is_empty() {
        let used = ConstSet::in_bodies(module).live(module);
        let is_left = |variable: GlobalId| lowered.module.globals[variable].removed.is_none();
        holders.retain(|&(variable, global)| used.contains(global.address) || is_left(variable));
    }
    let error = |(variable, _)| {
        let message = format!(
            "{} holds a buffer pointer, `ptr addrspace(7)`, which no global variable may",
            places.code(variable)
        );
        let error = Diagnostic::error(Code::BufferPointerInGlobal, message);
        places.point(error.help(BUFFER_POINTER_HELP), variable)
    };
    holders.into_iter().map(error).collect()
}

fn about(places: &Places, found: Diagnostic, function: GlobalId) -> Diagnostic {
    let kernel = places.module.globals[function].is_entry_point().then(|| places.symbol(function));
    Diagnostic { kernel, ..places.point(found, function) }
}

fn malformed(module: &Module, places: &Places, function: GlobalId) -> Option<Diagnostic> {
    let Malformed { key, value, takes } = malformed_attribute(module, function)?;
    let wanted = match takes {
        (1, 1) => "one number",
        (1, 2) => "one number, or two with a comma between them",
        (2, 2) => "two numbers, the least and the most, such as `\"1,256\"`",
        _ => "three numbers with commas between them",
    };
    let message = format!(
        "`llc` cannot read {} on {}",
        code(&format!("\"{key}\"=\"{value}\"")),
        places.code(function)
    );
    let error = Diagnostic::error(Code::MalformedAttribute, message);
    Some(about(places, error.help(format!("It takes {wanted}.")), function))
}

fn under_hsa(places: &Places, shader: GlobalId) -> Diagnostic {
    let message = format!(
        "{} has a graphics calling convention, which the HSA ABI does not support",
        places.code(shader)
    );
    let help = "Use `amdgpu_kernel`, or the triple `amdgcn-amd-amdpal` or `amdgcn-mesa-mesa3d`.";
    about(places, Diagnostic::error(Code::ShaderUnderHsa, message).help(help), shader)
}

fn dropped(
    module: &Module,
    places: &Places,
    function: GlobalId,
    targets: &[Target],
) -> Vec<Diagnostic> {
    let missing = |it: &Target| Some((dropped_for(module, function, it.gpu)?, it.gpu.name));
    let is_kernel = module.globals[function].is_entry_point();
    let warning = |(feature, gpus): (&str, Vec<&str>)| {
        let message = format!(
            "on {}, `llc` silently deletes {}, because it asks for `+{feature}`",
            gpu_list(&gpus),
            places.code(function),
        );
        let effect = match is_kernel {
            true => {
                "The code object will lack the kernel. Remove the feature, or build the kernel only for GPUs that have it."
            }
            false => "Calls to it then go nowhere.",
        };
        let warning = Diagnostic::warning(Code::FunctionDropped, message).on_gpus(&gpus);
        about(places, warning.help(effect), function)
    };
    group(targets.iter().filter_map(missing)).into_iter().map(warning).collect()
}
