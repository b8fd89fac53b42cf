//! Writes the lines of LLVM's `kernel-resource-usage` remarks that ldscope can know.

use crate::present::figures::gap_label;
use crate::report::model::{Gap, KernelUsage, Report};
use crate::words::{escape, is_invisible, list};

/// One block for each kernel, as `llc` prints it. With several GPUs, a line names each.
pub fn remarks(report: &Report) -> String {
    let mut out = String::new();
    for gpu in &report.gpus {
        if report.gpus.len() > 1 {
            out += &format!("; {}\n", gpu.gpu);
        }
        for (kernel, usage) in report.kernels.iter().zip(&gpu.kernels) {
            if usage.is_for_other_gpu {
                continue;
            }
            let place = match &kernel.source {
                Some(source) => format!("{}:{}:0", source.file, source.line),
                None => "<unknown>:0:0".to_owned(),
            };
            let dynamic_stack = if usage.dynamic_stack { "True" } else { "False" };
            for line in [
                format!("Function Name: {}", kernel.name),
                format!("    Dynamic Stack: {dynamic_stack}"),
                format!("    Occupancy [waves/SIMD]: {}", usage.occupancy),
                format!("    LDS Size [bytes/block]: {}", usage.lds_bytes),
            ] {
                out += &escape(&format!("remark: {place}: {line}"), is_invisible);
                out.push('\n');
            }
            out.extend(caveat(usage).map(|caveat| format!("; {caveat}\n")));
        }
    }
    out
}

/// LLVM's lines have no place for a figure's standing, so a comment follows them.
fn caveat(usage: &KernelUsage) -> Option<String> {
    // LLVM's own figure is for a range of workgroup sizes too.
    let gaps = usage.standing.gaps_worth_naming().filter(|&gap| gap != Gap::WorkgroupSize);
    let missing: Vec<_> = gaps.map(gap_label).collect();
    let standing = match usage.occupancy_is_upper_bound {
        true => "The occupancy is an upper bound",
        false => "These figures are assumed",
    };
    (!missing.is_empty()).then(|| format!("{standing}. Not known: {}.", list(&missing)))
}
