//! Settles how a kernel's IR runs: with what arguments and shapes, and which GPUs share a run.

use super::declared::{language, parameters, shape_hints};
use super::translate::assembly::has_instructions;
use super::{Assemble, IrKernel, frame};
use crate::arguments::Arguments;
use crate::frame::{LaunchTimeLds, TooMuchLds};
use crate::options::RunOptions;
use crate::plan::{Language, RunPlan, Variant, WaveSizes};
use crate::shapes::Shapes;
use ldscope_base::words::group;
use ldscope_gpu::{Features, Target};
use ldscope_ir::analysis::front_end::wave_size_by_instructions;
use ldscope_ir::{AddrSpace, BufferOp, ConstKind, GlobalId, Intrinsic, Module};
use ldscope_llc::options::{OptionError, Options};
use ldscope_llc::pipeline::Compilation;
use ldscope_llc::resources::accesses::AccessRules;
use ldscope_llc::resources::launch::declared_launch;

pub enum PlanError {
    Options(OptionError),
    TooMuchLds(u64),
}

/// There is at least one target. `assemble` may be absent unless the module [`needs_assembler`].
pub fn plan<'a>(
    compilation: &'a Compilation,
    kernel: GlobalId,
    mut targets: Vec<Target>,
    options: &Options,
    run: &'a RunOptions,
    assemble: Option<Assemble>,
) -> Result<RunPlan<'a>, PlanError> {
    let (lowered, rules) = (compilation.lowered(), compilation.settings.rules);
    let (module, language) = (lowered.before, language(lowered.before, kernel));
    let mut declared = options.launch(declared_launch(module, kernel));
    let wave_sizes = match language {
        Language::Triton => keep_to_own_wave_size(module, &mut targets, &mut declared.features),
        _ => WaveSizes::Any,
    };
    let arguments = Arguments::new(parameters(module, kernel), run).map_err(PlanError::Options)?;
    // The sanitizer's own code reads all three ids.
    let (unlowered, reach) = compilation.unlowered();
    let shapes = Shapes::new(options, shape_hints(unlowered, reach, kernel, language));

    let subtarget = |target: &Target| target.subtarget(declared.features);
    let limit = targets.iter().map(|it| subtarget(it).lds.per_workgroup).max().unwrap_or(0).into();
    let added = LaunchTimeLds { given: options.dynamic_lds, arguments: &arguments.lds, limit };
    let most_items = shapes.candidates.iter().map(|it| it.iter().product()).max().unwrap_or(0);
    let frames =
        frame::on_each(compilation, kernel, &targets, (declared.features, most_items), &added)
            .map_err(|TooMuchLds(bytes)| PlanError::TooMuchLds(bytes))?;

    let depends_on_gpu = depends_on_gpu(module, kernel);
    let behaviour = |target: &Target, frame| {
        let (gpu, wave_size) = (target.gpu, subtarget(target).wave_size);
        let dialect = depends_on_gpu.then_some((gpu.generation, gpu.dialect));
        (wave_size, frames.iter().position(|it| it == frame), rules.waits_at_barriers(gpu), dialect)
    };
    let alike = group(targets.iter().zip(&frames).map(|it| (behaviour(it.0, it.1), it)));
    let variants = alike.into_iter().map(|((wave_size, ..), members)| {
        let targets: Vec<Target> = members.iter().map(|it| *it.0).collect();
        let access_rules =
            |it: &Target| AccessRules::new(it.gpu, it.abi, subtarget(it).mode, rules);
        let program = IrKernel {
            lowered,
            kernel,
            gpu: targets[0].gpu,
            rules,
            access_rules: targets.iter().map(access_rules).collect(),
            trusts_lane_order: language == Language::Triton,
            has_copies_into_lds: intrinsics(module).any(is_copy_into_lds)
                || may_copy_in_assembly(module),
            assemble,
        };
        Variant { targets, wave_size, frame: members[0].1.clone(), program: Box::new(program) }
    });
    let variants = variants.collect();
    Ok(RunPlan { options: run, arguments, shapes, variants, wave_sizes, declared, language })
}

fn intrinsics(module: &Module) -> impl Iterator<Item = Intrinsic> {
    module.globals.values().filter_map(|global| global.intrinsic())
}

fn inline_assembly(module: &Module) -> impl Iterator<Item = &str> {
    module.consts.iter().filter_map(|(_, it)| match it.kind {
        ConstKind::Opaque(text) => Some(module.text(text)),
        _ => None,
    })
}

fn may_copy_in_assembly(module: &Module) -> bool {
    inline_assembly(module).any(|text| text.contains("lds"))
}

/// Whether it has inline assembly that runs as machine code.
pub fn needs_assembler(module: &Module) -> bool {
    inline_assembly(module).any(has_instructions)
}

/// Those that `vmcnt` counts.
pub(super) fn is_copy_into_lds(intrinsic: Intrinsic) -> bool {
    matches!(
        intrinsic,
        Intrinsic::Buffer(_, BufferOp::LoadToLds(_)) | Intrinsic::GlobalLoadToLds(_)
    )
}

/// Whether the module has anything whose meaning differs between generations of GPUs.
fn depends_on_gpu(module: &Module, kernel: GlobalId) -> bool {
    use Intrinsic::*;
    let differs = |it| {
        matches!(
            it,
            MakeBuffer
                | Buffer(..)
                | BufferAtomic(..)
                | GlobalLoadToLds(_)
                | WaitCount
                | ForwardPermute
                | BackwardPermute
                | BackwardPermuteAny
        )
    };
    let mut params = module.globals[kernel].function().into_iter().flat_map(|it| &it.params);
    let is_buffer =
        |ty| module.types.address_space(ty).is_some_and(|it| it.0 >= AddrSpace::BUFFER.0);
    intrinsics(module).any(differs)
        || params.any(|param| is_buffer(param.ty))
        || inline_assembly(module).next().is_some()
}

/// Triton builds the wave size into its index arithmetic, so at another the kernel would show races
/// that it does not have.
fn keep_to_own_wave_size(
    module: &Module,
    targets: &mut Vec<Target>,
    features: &mut Features,
) -> WaveSizes {
    let usual = |target: &Target| target.gpu.wave_sizes[0];
    let agreed =
        targets.iter().all(|it| usual(it) == usual(&targets[0])).then(|| usual(&targets[0]));
    let known = features.wave_size.or_else(|| wave_size_by_instructions(module)).or(agreed);
    let wave_size = known.unwrap_or(64);
    if targets.iter().any(|target| usual(target) == wave_size) {
        targets.retain(|target| usual(target) == wave_size);
    }
    features.wave_size = Some(wave_size);
    match known.is_some() && targets.iter().all(|it| it.gpu.wave_sizes.contains(&wave_size)) {
        true => WaveSizes::Fixed,
        false => WaveSizes::Guessed,
    }
}
