//! Diagnostics on one kernel's frame.

use crate::report::model::{Code, Diagnostic};
use crate::report::places::Places;
use ldscope_base::words::{bytes, number};
use ldscope_ir::analysis::variables::size_of;
use ldscope_ir::{CallingConv, GlobalId, Module};
use ldscope_llc::resources::frame::{FinalFrame, declared_alignment};

pub fn dynamic_size_unknown(places: &Places, kernel: GlobalId) -> Diagnostic {
    let message = format!(
        "the figures for {} leave out its launch-time LDS, whose size is not in the IR",
        places.code(kernel)
    );
    let note = Diagnostic::note(Code::DynamicLdsUnknown, message).help(
        "Give the size (`--dynamic-lds`): the third launch parameter in HIP, `metadata.shared` in Triton. LLVM's own remarks and its check of the limit leave it out too.",
    );
    places.point(note, kernel)
}

pub fn frame_diagnostics(
    module: &Module,
    places: &Places,
    kernel: GlobalId,
    frame: &FinalFrame,
) -> Vec<Diagnostic> {
    let misplaced = frame.fixed.iter().filter_map(|&(variable, address)| {
        misplaced(module, places, kernel, frame, variable, address)
    });
    let mut found: Vec<_> = misplaced.collect();
    if frame.depends_on_order(module) {
        let message = format!(
            "the padding in the LDS of {} may differ from what is shown",
            places.code(kernel)
        );
        let warning = Diagnostic::warning(Code::NotModelled, message).help(
            "Code generation places these variables in the order in which instruction selection meets them, which ldscope can only estimate. Giving them all one alignment, and sizes that are multiples of it, settles the size.",
        );
        found.push(places.point(warning, kernel));
    }
    let mut unlowered =
        frame.placed.iter().map(|&(variable, _)| variable).chain(frame.dynamic.iter().copied());
    let is_constant =
        |&variable: &GlobalId| module.globals[variable].variable().is_some_and(|v| v.constant);
    found.extend(unlowered.find(is_constant).map(|variable| constant(places, kernel, variable)));
    found.extend((frame.size > 0).then(|| graphics_stage(module, places, kernel)).flatten());
    found
}

fn constant(places: &Places, kernel: GlobalId, variable: GlobalId) -> Diagnostic {
    let message = format!(
        "{} may use less LDS than is shown, because {} is `constant`",
        places.code(kernel),
        places.code(variable)
    );
    let warning = Diagnostic::warning(Code::NotModelled, message).help(
        "Nothing can write it, so `llc` may fold its loads away and give it no bytes. LDS that holds data is `global`.",
    );
    places.point(warning, variable)
}

fn graphics_stage(module: &Module, places: &Places, shader: GlobalId) -> Option<Diagnostic> {
    matches!(module.globals[shader].function()?.convention, CallingConv::GraphicsShader(_)).then(|| {
        let message = format!("{} is a graphics shader, and how its stage records LDS is not modelled", places.code(shader));
        let warning = Diagnostic::warning(Code::NotModelled, message)
            .help("Its bytes and occupancy hold, but the field shown is the one that a compute shader would get.");
        places.point(warning, shader)
    })
}

fn misplaced(
    module: &Module,
    places: &Places,
    kernel: GlobalId,
    frame: &FinalFrame,
    variable: GlobalId,
    address: u64,
) -> Option<Diagnostic> {
    let (align, end) =
        (declared_alignment(module, variable).bytes(), address + size_of(module, variable));
    let flaw = if !address.is_multiple_of(align) {
        format!("is not a multiple of its alignment, {align}")
    } else if end > frame.claimed {
        format!(
            "puts its end outside the {} that {} claims in `\"amdgpu-lds-size\"`",
            bytes(frame.claimed),
            places.code(kernel)
        )
    } else {
        return None;
    };
    let message =
        format!("the fixed address of {}, {}, {flaw}", places.code(variable), number(address));
    let error = Diagnostic::error(Code::InvalidIr, message)
        .help("Remove `!absolute_symbol` and let LDS lowering choose the address; a shader cannot share LDS variables with the functions that kernels call.");
    Some(places.point(error, variable))
}
