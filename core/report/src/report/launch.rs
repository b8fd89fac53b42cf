//! Diagnostics on a launch: registers that a GPU lacks, and workgroups that cannot start.

use crate::report::model::{Code, Diagnostic, KernelUsage, Report};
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

/// For `report.gpus[..].kernels[index]`, which a sentence calls `subject`.
pub fn cannot_launch(report: &Report, index: usize, subject: &str) -> Vec<Diagnostic> {
    let stuck = report.usages_of(index).filter(|(_, usage)| usage.fits && !usage.can_launch());
    let messages = stuck.map(|(gpu, usage)| (why_stuck(usage, subject), gpu.gpu.as_str()));
    let errors = group(messages).into_iter().map(|((message, help), gpus)| {
        let error = Diagnostic::error(
            Code::WorkgroupCannotLaunch,
            format!("on {}, {message}", gpu_list(&gpus)),
        );
        error.on_gpus(&gpus).help(help)
    });
    errors.collect()
}

fn why_stuck(usage: &KernelUsage, subject: &str) -> (String, String) {
    let residency = &usage.residency;
    let (size, largest) =
        (number(residency.min_workgroup_size), number(residency.largest_workgroup));
    let message = format!(
        "{subject} cannot launch with {size} work-items: its registers allow a workgroup of at most {largest}"
    );
    let help = match usage.next_step.filter(|step| step.free_vgprs > 0) {
        Some(step) => format!(
            "Launch at most {largest}, or free {}. With `__launch_bounds__({})` the compiler keeps within that, and spills if it must.",
            count(step.free_vgprs, "VGPR"),
            residency.min_workgroup_size,
        ),
        None => format!("Launch at most {largest}."),
    };
    (message, help)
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
