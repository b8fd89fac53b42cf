//! Puts the compiler's figures in a kernel's demand, and says what is worth knowing about them.

use crate::report::debug_loc::users_lines;
use crate::report::demand::{Demand, LaunchLds};
use crate::report::demangle::demangle;
use crate::report::model::FrontEnd;
use crate::report::model::Usage;
use crate::report::model::{Code, Diagnostic};
use crate::report::model::{Compiled, CompiledAtomic};
use indexmap::IndexMap;
use ldscope_base::words::{bytes, code, count, list, number};
use ldscope_builds::CompiledKernel;
use ldscope_gpu::Gpu;
use ldscope_gpu::Llvm;
use ldscope_gpu::Mode;
use ldscope_gpu::Target;
use ldscope_gpu::launch::{Launch, Registers};
use ldscope_gpu::occupancy::Occupancy;
use ldscope_gpu::registers::{MOST_SGPRS, waves_by_vgprs};
use ldscope_llc::options::Options;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A build's compiled kernels, by GPU and symbol. Of two with the same, the first is the IR's.
#[derive(Default)]
pub struct CompiledKernels<'a>(FxHashMap<(&'a str, &'a str), &'a CompiledKernel>);

impl<'a> CompiledKernels<'a> {
    pub fn new(kernels: &'a [CompiledKernel]) -> Self {
        let key =
            |it: &'a CompiledKernel| Some((ldscope_gpu::find(it.gpu())?.name, it.name.as_str()));
        Self(kernels.iter().rev().filter_map(|it| Some((key(it)?, it))).collect())
    }

    pub fn find(&self, gpu: &Gpu, symbol: &str) -> Option<&'a CompiledKernel> {
        let by_name: &FxHashMap<(&str, &str), &'a CompiledKernel> = &self.0;
        by_name.get(&(gpu.name, symbol)).copied()
    }
}

/// For a kernel that has no IR.
pub fn demand(
    kernel: &CompiledKernel,
    target: Target,
    options: &Options,
    written_by: Option<Llvm>,
) -> Demand {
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
        written_by: written_by.filter(|_| options.llvm == Llvm::Auto),
        ..Demand::default()
    };
    amend(&mut demand, kernel, target, options.dynamic_lds.is_some());
    demand
}

/// The compiled figures win over the IR's and over the options. `is_launch_known` if something
/// else tells whether a launch adds LDS.
pub fn amend(demand: &mut Demand, kernel: &CompiledKernel, target: Target, is_launch_known: bool) {
    let figures = &kernel.figures;
    let (vgprs, sgprs) = (Some(figures.vgprs.into()), Some(figures.sgprs.into()));
    (demand.lds_bytes, demand.least_lds_bytes) = (figures.lds_bytes.into(), None);
    demand.stack_may_be_fixed &= kernel.dynamic_stack.is_none();
    demand.dynamic_stack = kernel.dynamic_stack.unwrap_or(demand.dynamic_stack);
    demand.compiled = Some(Compiled {
        target: kernel.target.clone(),
        instructions: kernel.instructions,
        atomics: atomics(kernel),
        records_dynamic_stack: kernel.dynamic_stack.is_some(),
        may_hide_launch_lds: !is_launch_known && kernel.dynamic_lds.is_none(),
        vgprs,
        agprs: figures.agprs.map(u32::from),
        sgprs,
        vgpr_spills: figures.vgpr_spills,
        sgpr_spills: figures.sgpr_spills,
        scratch_bytes: Some(figures.scratch_bytes.into()),
    });

    let launch = &mut demand.launch;
    // Metadata may claim more SGPRs than any wave has, which must not cost the other figures.
    launch.registers = Registers { vgprs, agprs: None, sgprs: sgprs.min(Some(MOST_SGPRS)) };
    launch.features.wave_size = Some(figures.wave_size.into());
    let mode = kernel.wgp_mode.map(|is_wgp| if is_wgp { Mode::Wgp } else { Mode::Cu });
    launch.features.mode = mode.or(launch.features.mode);
    let Some(reserved) = kernel.reserved_vgprs else { return };
    let declared = |launch: &Launch| {
        Occupancy::new(
            Target::new(target.gpu, Llvm::Auto, target.abi),
            Launch { size: None, ..*launch },
        )
    };
    let uncapped = declared(launch);
    let cap =
        waves_by_vgprs(reserved.count(target.gpu, uncapped.target.wave_size), &uncapped.target);
    let is_by_hand = figures.vgpr_spills.is_none() || kernel.has_reserved_counts == Some(true);
    launch.is_unpadded = is_by_hand || cap > uncapped.planned_waves(demand.lds_bytes).1;
    // LLVM also pads the registers of a kernel that its LDS holds down. That is no cap of its own.
    launch.max_waves = (cap < declared(launch).waves(demand.lds_bytes)).then_some(cap);
}

/// Those that differ only by the lines of headers are one.
fn atomics(kernel: &CompiledKernel) -> Box<[CompiledAtomic]> {
    let mut counts = IndexMap::<_, u32, FxBuildHasher>::default();
    for alike in &kernel.atomics {
        let (own, in_header) = users_lines(alike.lines.clone());
        *counts.entry((&alike.mnemonic, alike.is_cas_loop, in_header.or(own))).or_default() +=
            alike.count;
    }
    let all = counts.into_iter().map(|((mnemonic, cas_loop, source), count)| CompiledAtomic {
        instruction: mnemonic.clone(),
        cas_loop,
        source,
        count,
    });
    all.collect()
}

/// Scalar registers spill to the lanes of a vector register, which costs little, and get no warning.
pub fn spills(usage: &Usage, subject: &str, front_end: FrontEnd) -> Option<Diagnostic> {
    let (compiled, gpu) = (usage.compiled.as_ref()?, usage.gpu());
    let spilled = count(compiled.vgpr_spills.filter(|&spills| spills > 0)?, "VGPR");
    let message = match compiled.scratch_bytes? {
        0 => format!("{subject} spills {spilled} on {gpu}, to AGPRs"),
        scratch => {
            format!("{subject} spills {spilled} on {gpu}, and has {} of scratch", bytes(scratch))
        }
    };
    let help = match front_end {
        FrontEnd::Triton => "Lower the block sizes or `waves_per_eu`, or try another `num_warps`.",
        _ => {
            "Keep fewer values live, as with a smaller tile, or leave each wave more registers: smaller launch bounds, or fewer waves asked for."
        }
    };
    Some(Diagnostic::warning(Code::RegisterSpills, message).on_gpus(&[gpu]).help(help))
}

/// A note if the IR alone would have given other figures.
pub fn disagreement(by_ir: &Demand, kernel: &CompiledKernel) -> Option<Diagnostic> {
    let mut differences = Vec::new();
    let compiled_bytes = u64::from(kernel.figures.lds_bytes);
    if !(by_ir.least_lds_bytes.unwrap_or(by_ir.lds_bytes)..=by_ir.lds_bytes)
        .contains(&compiled_bytes)
    {
        let (theirs, ours) = (bytes(compiled_bytes), number(by_ir.lds_bytes));
        differences.push(format!("{theirs} of static LDS where its IR gives {ours}"));
    }
    match (kernel.dynamic_stack, by_ir.dynamic_stack) {
        (Some(true), false) => differences.push("a dynamic stack where its IR has none".into()),
        (Some(false), true) if !by_ir.stack_may_be_fixed => {
            differences.push("no dynamic stack where its IR has one".into())
        }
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

pub fn launch_lds_unknown(name: &str) -> Diagnostic {
    let message = format!("{name} may get LDS at launch, and the figures leave that out");
    Diagnostic::note(Code::DynamicLdsUnknown, message).help(
        "Give its size (`--dynamic-lds`). Triton's is in the `.json` file of the same folder.",
    )
}
