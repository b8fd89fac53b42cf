//! Puts the compiler's figures in a kernel's demand, and says what is worth knowing about them.

use crate::report::demand::{CompiledFigures, Demand, LaunchLds};
use crate::report::demangle::demangle;
use crate::report::model::{Code, CompiledCode, Diagnostic, KernelUsage};
use ldscope_base::words::{bytes, code, count, list, number};
use ldscope_builds::{CompiledKernel, ReservedVgprs};
use ldscope_gpu::Mode;
use ldscope_gpu::Target;
use ldscope_gpu::launch::{Launch, Registers};
use ldscope_gpu::occupancy::Occupancy;
use ldscope_gpu::registers::waves_by_vgprs;
use ldscope_gpu::{Agprs, Subtarget};
use ldscope_llc::options::Options;

/// For a kernel that has no IR.
pub fn demand(kernel: &CompiledKernel, target: Target, options: &Options) -> Demand {
    let figures = &kernel.figures;
    let largest = u32::from(figures.max_workgroup_size);
    let range = figures.required_workgroup_size.map_or((1, largest), |size| (size, size));
    let mut demand = Demand {
        name: kernel.name.clone(),
        launch_lds: match (kernel.dynamic_lds, options.dynamic_lds) {
            (Some(true), None) => LaunchLds::Unknown,
            (Some(true) | None, Some(bytes)) => LaunchLds::Bytes(bytes),
            (Some(false), _) | (None, None) => LaunchLds::None,
        },
        launch: options.launch(Launch { declared_size: Some(range), ..Launch::default() }),
        ..Demand::default()
    };
    amend(&mut demand, kernel, target);
    demand
}

/// The compiled figures win over the IR's and over the options.
pub fn amend(demand: &mut Demand, kernel: &CompiledKernel, target: Target) {
    let figures = &kernel.figures;
    let (vgprs, sgprs) = (Some(figures.vgprs.into()), Some(figures.sgprs.into()));
    demand.lds_bytes = figures.lds_bytes.into();
    demand.dynamic_stack = kernel.dynamic_stack.unwrap_or(demand.dynamic_stack);
    demand.compiled = Some(CompiledFigures {
        vgprs,
        agprs: figures.agprs.map(u32::from),
        sgprs,
        vgpr_spills: figures.vgpr_spills,
        sgpr_spills: figures.sgpr_spills,
        scratch_bytes: Some(figures.scratch_bytes.into()),
    });

    let launch = &mut demand.launch;
    launch.registers = Registers { vgprs, agprs: None, sgprs };
    launch.features.wave_size = Some(figures.wave_size.into());
    let mode = kernel.wgp_mode.map(|is_wgp| if is_wgp { Mode::Wgp } else { Mode::Cu });
    launch.features.mode = mode.or(launch.features.mode);
    // LLVM also pads the registers of a kernel that its LDS holds down. That is no cap of its own.
    let uncapped = Occupancy::new(target, Launch { size: None, ..*launch });
    launch.max_waves = (kernel.reserved_vgprs)
        .map(|reserved| waves_by_vgprs(registers(reserved, &uncapped.target), &uncapped.target))
        .filter(|&cap| cap < uncapped.waves(demand.lds_bytes));
}

fn registers(reserved: ReservedVgprs, target: &Subtarget) -> u32 {
    let block = match target.wave_size {
        32 if target.vgprs.addressable > 256 => 16,
        32 => 8,
        _ if target.agprs == Agprs::AfterVgprs => 8,
        _ => 4,
    };
    match reserved {
        ReservedVgprs::Registers(count) => count.into(),
        ReservedVgprs::Blocks(count) => u32::from(count) * block,
    }
}

/// `is_launch_known` if IR or Triton tells whether a launch adds LDS.
pub fn facts(kernel: &CompiledKernel, is_launch_known: bool) -> CompiledCode {
    CompiledCode {
        target: kernel.target.clone(),
        instructions: kernel.instructions,
        records_dynamic_stack: kernel.dynamic_stack.is_some(),
        may_hide_launch_lds: !is_launch_known && kernel.dynamic_lds.is_none(),
    }
}

/// Scalar registers spill to the lanes of a vector register, which costs little, and get no warning.
pub fn spills(usage: &KernelUsage, gpu: &str) -> Option<Diagnostic> {
    let spilled = count(usage.vgpr_spills.filter(|&spills| spills > 0)?, "VGPR");
    let name = code(&demangle(&usage.name));
    let message = match usage.scratch_bytes? {
        0 => format!("{name} spills {spilled} on {gpu}, to AGPRs"),
        scratch => {
            format!("{name} spills {spilled} on {gpu}, and has {} of scratch", bytes(scratch))
        }
    };
    let help = "Keep fewer values live, as with a smaller tile, or leave each wave more registers: \
                smaller launch bounds, or fewer waves asked for.";
    Some(Diagnostic::warning(Code::RegisterSpills, message).on_gpus(&[gpu]).help(help))
}

/// Triton's users declare no variables and no launch bounds.
pub fn advise_for_triton(found: &mut Diagnostic) {
    let advice = match found.code {
        Code::LdsOverLimit => "Lower `num_stages`, or the block sizes.",
        Code::RegisterSpills => {
            "Lower the block sizes or `waves_per_eu`, or try another `num_warps`."
        }
        _ => return,
    };
    found.help = vec![advice.to_owned()];
    found.related.clear();
}

/// A note if the IR alone would have given other figures.
pub fn disagreement(by_ir: &Demand, kernel: &CompiledKernel) -> Option<Diagnostic> {
    let mut differences = Vec::new();
    let compiled_bytes = u64::from(kernel.figures.lds_bytes);
    if compiled_bytes != by_ir.lds_bytes {
        let (theirs, ours) = (bytes(compiled_bytes), number(by_ir.lds_bytes));
        differences.push(format!("{theirs} of static LDS where its IR gives {ours}"));
    }
    match (kernel.dynamic_stack, by_ir.dynamic_stack) {
        (Some(true), false) => differences.push("a dynamic stack where its IR has none".into()),
        (Some(false), true) => differences.push("no dynamic stack where its IR has one".into()),
        _ => {}
    }
    let (name, gpu) = (code(&demangle(&kernel.name)), kernel.gpu());
    let message = format!("compiled for {gpu}, {name} has {}", list(&differences));
    let help = "The figures are the compiler's; the byte map and the explanations are the IR's. \
                The files may come from different builds, or from other flags or another LLVM.";
    let note = Diagnostic::note(Code::CompiledDiffers, message).on_gpus(&[gpu]).help(help);
    (!differences.is_empty()).then_some(note)
}

pub fn instructions_not_read() -> Diagnostic {
    let message = "some kernels' instructions cannot be read, so they have no counts";
    Diagnostic::note(Code::InstructionsNotRead, message).help(
        "Instructions are read for gfx900 to gfx1250. IR (`-S -emit-llvm`) gives the atomics on any GPU.",
    )
}

pub fn launch_lds_unknown(usage: &KernelUsage) -> Diagnostic {
    let name = code(&demangle(&usage.name));
    let message = format!("{name} may get LDS at launch, and the figures leave that out");
    Diagnostic::note(Code::DynamicLdsUnknown, message).help(
        "Give its size (`--dynamic-lds`). Triton's is in the `.json` file of the same folder.",
    )
}
