//! Errors for what reads as valid IR but `llc` refuses, and the warning for what it leaves out.

use crate::ir::{GlobalId, Module, Op};
use crate::options::Abi;
use crate::passes::promote::Fate;
use crate::report::assemble::Subject;
use crate::report::model::{Code, Diagnostic};
use crate::report::places::Places;
use crate::resources::launch::Launch;
use crate::resources::promotion::{ArraysByFunction, Outcome, PrivateArrays};
use crate::resources::refused::{
    Malformed, dropped_for, holds_buffer_pointer, is_for_graphics, malformed_attribute,
};
use crate::resources::scratch::{Frame, kernel_frames};
use crate::resources::stack::Stacks;
use crate::resources::target::Target;
use crate::words::{bytes, code, gpu_list, group, number};

const BUFFER_POINTER_HELP: &str =
    "Keep the `ptr addrspace(8)` resource and the 32-bit offset apart.";

pub fn diagnostics(
    subject: &Subject,
    arrays: &ArraysByFunction,
    stacks: &Stacks,
    places: &Places,
) -> Vec<Diagnostic> {
    let (input, lowered) = (&*subject.compilation.input, subject.compilation.lowered());
    let mut found: Vec<_> =
        input.functions().filter_map(|it| malformed(input, places, it)).collect();
    found.extend(input.functions().flat_map(|it| dropped(input, places, it, subject.targets)));
    if subject.options.abi == Some(Abi::Hsa) {
        let is_emitted = |&it: &GlobalId| !input.globals[it].linkage.is_local();
        let shaders = input.functions().filter(|&it| is_for_graphics(input, it));
        found.extend(shaders.filter(is_emitted).map(|shader| under_hsa(places, shader)));
    }
    for (variable, global) in input.live_globals().filter(|(_, it)| it.variable().is_some()) {
        let is_kept = lowered.module.globals[variable].removed.is_none()
            || lowered.plan.placements[variable].is_some();
        if is_kept && holds_buffer_pointer(input, global.value_ty) {
            let message = format!(
                "{} holds a buffer pointer, `ptr addrspace(7)`, which no global variable may",
                places.code(variable)
            );
            let error = Diagnostic::error(Code::BufferPointerInGlobal, message);
            found.push(places.point(error.help(BUFFER_POINTER_HELP), variable));
        }
    }
    let arrays = Arrays { subject, module: lowered.module, of: arrays };
    found.extend(arrays.promoted_buffer_pointers(places));
    found.extend(arrays.oversized_frames(stacks, places));
    found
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
    Some(places.point(error.help(format!("It takes {wanted}.")), function))
}

fn under_hsa(places: &Places, shader: GlobalId) -> Diagnostic {
    let message = format!(
        "{} has a graphics calling convention, which the HSA ABI does not support",
        places.code(shader)
    );
    let help = "Use `amdgpu_kernel`, or the triple `amdgcn-amd-amdpal` or `amdgcn-mesa-mesa3d`.";
    places.point(Diagnostic::error(Code::ShaderUnderHsa, message).help(help), shader)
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
                "The code object will lack the kernel, so the figures shown for it there are those of a build without that feature."
            }
            false => {
                "Calls to it then go nowhere. The figures shown still count its LDS and its stack."
            }
        };
        let mut warning = Diagnostic::warning(Code::FunctionDropped, message).on_gpus(&gpus);
        warning.kernel = is_kernel.then(|| places.symbol(function));
        places.point(warning.help(effect), function)
    };
    group(targets.iter().filter_map(missing)).into_iter().map(warning).collect()
}

/// The private arrays of every function.
struct Arrays<'a> {
    subject: &'a Subject<'a>,
    module: &'a Module,
    of: &'a ArraysByFunction,
}

impl Arrays<'_> {
    fn launch(&self, function: GlobalId) -> Launch {
        Launch::declared(self.module, function).with_options(self.subject.options)
    }

    fn outcome(&self, function: GlobalId, private: &PrivateArrays, target: Target) -> Outcome {
        private.outcome(&private.compiled_for(target, self.launch(function).features))
    }

    /// LLVM moves such an array to LDS like any other, and then refuses the variable that it made.
    fn promoted_buffer_pointers(&self, places: &Places) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for (kernel, body) in self.module.bodies() {
            let Some(private) = self.of.get(&kernel) else { continue };
            for (at, array) in private.arrays.iter().enumerate() {
                let Op::Alloca(ty, _) = body[array.inst].op else { continue };
                if array.in_lds.is_err() || !holds_buffer_pointer(self.module, ty) {
                    continue;
                }
                let moves = |it: &&Target| {
                    matches!(self.outcome(kernel, private, **it).fates[at], Fate::Lds { .. })
                };
                let gpus: Vec<_> =
                    self.subject.targets.iter().filter(moves).map(|it| it.gpu.name).collect();
                if !gpus.is_empty() {
                    let message = format!(
                        "on {}, LLVM moves this private variable to LDS, and then refuses it for holding a buffer pointer",
                        gpu_list(&gpus)
                    );
                    let error =
                        Diagnostic::error(Code::BufferPointerInGlobal, message).on_gpus(&gpus);
                    found.push(places.point(error.help(BUFFER_POINTER_HELP), (kernel, array.inst)));
                    break;
                }
            }
        }
        found
    }

    /// Without a target, as if no array were promoted.
    fn frames(&self, kernels: &[GlobalId], stacks: &Stacks, target: Option<Target>) -> Vec<Frame> {
        kernel_frames(kernels, &stacks.calls, |function| match self.of.get(&function) {
            Some(private) => {
                let outcome = target.map(|target| self.outcome(function, private, target));
                Frame::own(function, private, outcome.as_ref())
            }
            None => Frame::default(),
        })
    }

    fn limit(&self, kernel: GlobalId, target: Target) -> u64 {
        target.gpu.scratch_limit(target.subtarget(self.launch(kernel).features).wave_size)
    }

    fn oversized_frames(&self, stacks: &Stacks, places: &Places) -> Vec<Diagnostic> {
        let (all, targets) = (Vec::from_iter(self.module.entry_points()), self.subject.targets);
        let Some(lowest) = targets.iter().map(|target| target.gpu.scratch_limit(64)).min() else {
            return Vec::new();
        };
        let unpromoted = self.frames(&all, stacks, None).into_iter().zip(all);
        let kernels: Vec<_> =
            unpromoted.filter(|it| it.0.unshared > lowest).map(|it| it.1).collect();
        if kernels.is_empty() {
            return Vec::new();
        }
        let frames: Vec<_> =
            targets.iter().map(|&it| self.frames(&kernels, stacks, Some(it))).collect();
        let of_kernel = |(at, &kernel): (usize, &GlobalId)| {
            let over = targets.iter().zip(&frames).filter_map(|(&target, frames)| {
                let limit = self.limit(kernel, target);
                (frames[at].unshared > limit).then_some(((frames[at], limit), target.gpu.name))
            });
            let alike = group(over).into_iter();
            alike.map(move |((frame, limit), gpus)| oversized(places, kernel, frame, limit, &gpus))
        };
        kernels.iter().enumerate().flat_map(of_kernel).collect()
    }
}

fn oversized(
    places: &Places,
    kernel: GlobalId,
    frame: Frame,
    limit: u64,
    gpus: &[&str],
) -> Diagnostic {
    let (name, on, is_sure) = (places.code(kernel), gpu_list(gpus), frame.least > limit);
    let over = |size| {
        format!("{} of stack for each work-item, over the limit of {}", bytes(size), number(limit))
    };
    let mut found = match is_sure {
        true => {
            let message = format!("on {on}, {name} needs at least {}", over(frame.least));
            Diagnostic::error(Code::StackFrameOverLimit, message)
        }
        false => {
            let message = format!("on {on}, {name} may need {}", over(frame.unshared));
            Diagnostic::warning(Code::StackFrameOverLimit, message)
                .help("It fits only if arrays whose lifetimes do not overlap share a place, which is not modelled.")
        }
    };
    if let Some((size, array)) = frame.largest {
        found = found.related(places.line(array), format!("this array takes {}", bytes(size)));
    }
    found.kernel = Some(places.symbol(kernel));
    places.point(found.on_gpus(gpus).help("Move large arrays to global memory."), kernel)
}
