//! Settles how a kernel's machine code runs, from its descriptor and its metadata.

use ldscope_builds::CompiledKernel;
use ldscope_builds::code::Code;
use ldscope_builds::descriptor::Descriptor;
use ldscope_builds::metadata::{Argument, ArgumentKind};
use ldscope_builds::module::Kernel;
use ldscope_gpu::launch::Launch as Declared;
use ldscope_gpu::{Features, MAX_WORKGROUP_SIZE, Target};
use ldscope_llc::options::Options;

use super::MachineKernel;
use crate::arguments::{Arguments, Parameter, ParameterKind};
use crate::frame::{Frame, LaunchTimeLds, Owner, TooMuchLds};
use crate::ir::PlanError;
use crate::options::RunOptions;
use crate::plan::{Language, RunPlan, Variant, WaveSizes};
use crate::shapes::{ShapeHints, Shapes};

/// A kernel that has code and a descriptor.
#[derive(Clone, Copy)]
pub struct Runnable<'a> {
    pub code: &'a Code,
    pub kernel: &'a Kernel,
    pub descriptor: &'a Descriptor,
    pub entry: u64,
}

impl<'a> Runnable<'a> {
    pub fn of(code: &'a Code, kernel: &'a Kernel) -> Option<Self> {
        Some(Self {
            code,
            kernel,
            descriptor: kernel.descriptor.as_ref()?,
            entry: code.entry(kernel)?,
        })
    }

    /// Each but the padding, and what it is to the caller unless it is hidden.
    pub(super) fn arguments(&self) -> Vec<(&'a Argument, Option<Parameter>)> {
        let all = self.kernel.metadata.arguments.as_deref().unwrap_or_default();
        // AMD's hand-written kernels list their padding, all under one name.
        let is_pad = |it: &Argument| it.name.as_deref() == Some("pad");
        let has_pads = all.iter().filter(|it| is_pad(it)).count() > 1;
        let listed = all.iter().filter(|it| it.size > 0 && !(has_pads && is_pad(it)));
        listed.map(|it| (it, parameter(it))).collect()
    }
}

/// `None` for a hidden argument.
fn parameter(argument: &Argument) -> Option<Parameter> {
    use ArgumentKind::*;
    let (kind, ty) = match (argument.kind, argument.size) {
        (ByValue, bytes @ (1 | 2 | 4 | 8)) => {
            (ParameterKind::Bits(8 * bytes), format!("b{}", 8 * bytes))
        }
        (ByValue, bytes) => (ParameterKind::Other, format!("[{bytes} x b8]")),
        (DynamicSharedPointer, _) => (ParameterKind::Lds, "ptr addrspace(3)".into()),
        (GlobalBuffer | Sampler | Image | Pipe | Queue, _) => (ParameterKind::Buffer, "ptr".into()),
        _ => return None,
    };
    Some(Parameter { name: argument.name.clone(), ty, kind, bytes: argument.size.into() })
}

pub fn plan<'a>(
    runnable: Runnable<'a>,
    compiled: &CompiledKernel,
    target: Target,
    options: &Options,
    run: &'a RunOptions,
) -> Result<RunPlan<'a>, PlanError> {
    let (descriptor, all) = (runnable.descriptor, runnable.arguments());
    let lists_hidden = all.iter().any(|it| it.1.is_none());
    let arguments = Arguments::new(all.into_iter().filter_map(|it| it.1).collect(), run)
        .map_err(PlanError::Options)?;
    let most = u32::from(compiled.figures.max_workgroup_size).clamp(1, MAX_WORKGROUP_SIZE);
    let hints = ShapeHints {
        required: runnable.kernel.metadata.required_workgroup_size,
        sizes: (1, most),
        bound_is_default: most == MAX_WORKGROUP_SIZE,
        dimensions: descriptor.system_registers.workitem_dimensions as usize,
        array_lengths: Vec::new(),
    };
    let features = Features { wave_size: Some(descriptor.wave_size), mode: None };
    let declared = Declared { features, ..options.launch(Declared::default()) };

    let (bytes, limit) =
        (u64::from(descriptor.lds_bytes), target.subtarget(features).lds.per_workgroup.into());
    let has_array = options.dynamic_lds.is_some_and(|it| it > 0)
        || compiled.dynamic_lds == Some(true) && arguments.lds.is_empty();
    let mut frame = Frame::default();
    if bytes > 0 {
        // Only a list of hidden arguments shows that there is no `extern __shared__` array after it.
        let is_settled = options.dynamic_lds.is_some()
            || compiled.dynamic_lds.is_some()
            || bytes >= limit
            || lists_hidden;
        frame.add(Owner::Static, 0, bytes).range.size_is_made_up = !is_settled;
    }
    let added = LaunchTimeLds { given: options.dynamic_lds, arguments: &arguments.lds, limit };
    let arrays = Vec::from_iter(has_array.then_some((Owner::LaunchTime, None)));
    let frame = frame
        .finish(bytes, &added, has_array, arrays)
        .map_err(|TooMuchLds(it)| PlanError::TooMuchLds(it))?;

    let program = Box::new(MachineKernel::new(runnable, target.gpu));
    Ok(RunPlan {
        options: run,
        shapes: Shapes::new(options, hints),
        arguments,
        variants: vec![Variant {
            targets: vec![target],
            wave_size: descriptor.wave_size,
            frame,
            program,
        }],
        wave_sizes: WaveSizes::Fixed,
        declared,
        language: Language::Other,
    })
}
