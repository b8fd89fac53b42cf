//! The errors that depend on where private arrays go: too large a stack frame, and a buffer
//! pointer that moves to LDS.

use crate::report::model::{Code, Diagnostic};
use crate::report::places::Places;
use ldscope_base::words::{bytes, gpu_list, group, number};
use ldscope_gpu::Target;
use ldscope_gpu::launch::Launch;
use ldscope_ir::{GlobalId, Module, Op};
use ldscope_llc::options::Options;
use ldscope_llc::passes::promote::Fate;
use ldscope_llc::resources::launch::declared_launch;
use ldscope_llc::resources::promotion::ArraysByFunction;
use ldscope_llc::resources::refused::holds_buffer_pointer;
use ldscope_llc::resources::scratch::{Frame, kernel_frames};
use ldscope_llc::resources::stack::Stacks;

pub const BUFFER_POINTER_HELP: &str =
    "Keep the `ptr addrspace(8)` resource and the 32-bit offset apart.";

/// The private arrays of every function.
pub struct Arrays<'a> {
    pub options: &'a Options,
    pub targets: &'a [Target],
    pub module: &'a Module,
    pub of: &'a ArraysByFunction,
}

impl Arrays<'_> {
    fn launch(&self, function: GlobalId) -> Launch {
        self.options.launch(declared_launch(self.module, function))
    }

    /// LLVM moves such an array to LDS like any other, and then refuses the variable that it made.
    pub fn promoted_buffer_pointers(&self, places: &Places) -> Vec<Diagnostic> {
        let mut found = Vec::new();
        for (kernel, body) in self.module.bodies() {
            let Some(private) = self.of.get(&kernel) else { continue };
            for (at, array) in private.arrays.iter().enumerate() {
                let Op::Alloca(ty, _) = body[array.inst].op else { continue };
                if array.in_lds.is_err() || !holds_buffer_pointer(self.module, ty) {
                    continue;
                }
                let moves = |it: &&Target| matches!(private.on(**it).fates[at], Fate::Lds { .. });
                let gpus: Vec<_> =
                    self.targets.iter().filter(moves).map(|it| it.gpu.name).collect();
                if !gpus.is_empty() {
                    let message = format!(
                        "on {}, LLVM moves this private variable to LDS, and then refuses it for holding a buffer pointer",
                        gpu_list(&gpus)
                    );
                    let error =
                        Diagnostic::error(Code::BufferPointerInGlobal, message).on_gpus(&gpus);
                    let error = places.point(error.help(BUFFER_POINTER_HELP), (kernel, array.inst));
                    found.push(error.about(places.symbol(kernel)));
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
                let outcome = target.map(|target| private.on(target));
                Frame::own(function, private, outcome.as_ref())
            }
            None => Frame::default(),
        })
    }

    fn limit(&self, kernel: GlobalId, target: Target) -> u64 {
        target.gpu.scratch_limit(target.subtarget(self.launch(kernel).features).wave_size)
    }

    pub fn oversized_frames(&self, stacks: &Stacks, places: &Places) -> Vec<Diagnostic> {
        let (all, targets) = (Vec::from_iter(self.module.entry_points()), self.targets);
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
    places.point_at_kernel(found.on_gpus(gpus).help("Move large arrays to global memory."), kernel)
}
