//! Diagnostics on a launch: registers that a GPU lacks, and workgroups that cannot start.

use crate::report::model::Usage;
use crate::report::model::{Code, Diagnostic};
use ldscope_base::words::{count, gpu_list, group, number};
use ldscope_gpu::Target;
use ldscope_gpu::launch::Launch;

/// `launch` has the counts that the options give.
pub fn impossible_registers(launch: Launch, targets: &[Target]) -> Vec<Diagnostic> {
    let excesses = targets.iter().filter_map(|target| {
        Some((launch.registers.excess(&target.subtarget(launch.features))?, target.gpu.name))
    });
    let errors = group(excesses).into_iter().map(|(excess, gpus)| {
        let most = match excess.most {
            0 => "no".to_owned(),
            most => format!("at most {}", number(most)),
        };
        let (kind, given) = (excess.kind, number(excess.given));
        let message = format!("a wave has {most} {kind} on {}, but {given} were given", gpu_list(&gpus));
        Diagnostic::error(Code::InvalidOption, message)
            .on_gpus(&gpus)
            .help("The figures there leave registers out. A count holds only for the GPU that it was compiled for: choose that one (`--gpu`).")
    });
    errors.collect()
}

/// For one kernel, which a sentence calls `subject`.
pub fn cannot_launch(usages: &[&Usage], subject: &str) -> Vec<Diagnostic> {
    let stuck = usages.iter().filter(|usage| usage.fits && !usage.can_launch()).map(|usage| {
        let sizes = (usage.residency.min_workgroup_size, usage.residency.largest_workgroup);
        ((sizes, usage.next_step.map_or(0, |step| step.free_vgprs)), usage.gpu())
    });
    let error = |(((size, largest), free_vgprs), gpus): (((u32, u32), u32), Vec<&str>)| {
        let largest = number(largest);
        let message = format!(
            "on {}, {subject} cannot launch with {} work-items: its registers allow a workgroup of at most {largest}",
            gpu_list(&gpus),
            number(size),
        );
        let help = match free_vgprs {
            0 => format!("Launch at most {largest}."),
            _ => format!(
                "Launch at most {largest}, or free {}. With `__launch_bounds__({size})` the compiler keeps within that, and spills if it must.",
                count(free_vgprs, "VGPR"),
            ),
        };
        Diagnostic::error(Code::WorkgroupCannotLaunch, message).on_gpus(&gpus).help(help)
    };
    group(stuck).into_iter().map(error).collect()
}

pub fn over_declared_size(launch: &Launch, subject: &str) -> Option<Diagnostic> {
    let (size, (_, declared)) =
        launch.size.zip(launch.declared_size).filter(|(size, range)| *size > range.1)?;
    let message = format!(
        "{subject} is compiled for workgroups of at most {}, but the launch has {}",
        number(declared),
        number(size),
    );
    Some(Diagnostic::warning(Code::LaunchOverDeclaredSize, message).help(
        "The runtime refuses such a launch. The figures are those of a kernel that is compiled again for it: raise `__launch_bounds__`, or the OpenCL or Triton equivalent.",
    ))
}
