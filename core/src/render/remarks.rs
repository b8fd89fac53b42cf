//! Writes the lines of LLVM's `kernel-resource-usage` remarks that ldscope can know.

use crate::report::model::Report;
use crate::words::{escape, is_invisible};

/// One block for each kernel, as `llc` prints it. With several GPUs, a line names each.
pub fn remarks(report: &Report) -> String {
    let mut out = String::new();
    for gpu in &report.gpus {
        if report.gpus.len() > 1 {
            out += &format!("; {}\n", gpu.gpu);
        }
        for (kernel, usage) in report.kernels.iter().zip(&gpu.kernels) {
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
        }
    }
    out
}
