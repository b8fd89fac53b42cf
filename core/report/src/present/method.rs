//! What a report's figures rest on: the release that it follows, and what it was not given.

use super::document::Document;
use crate::report::model::{Gap, KernelUsage, Passes, Report};
use ldscope_gpu::Llvm;
use ldscope_gpu::rules::Rules;

/// The note that closes a report.
pub fn method(document: &mut Document, report: &Report) {
    document.heading(1, "About these figures");
    let usages =
        || report.gpus.iter().flat_map(|gpu| &gpu.kernels).filter(|usage| !usage.is_for_other_gpu);
    for &gap in Gap::ALL {
        if usages().any(|usage| usage.standing.gaps_worth_naming().any(|it| it == gap)) {
            document.bullet(0, caveat(gap));
        }
    }
    document.bullet(0, provenance(report.llvm));
}

/// What to bear in mind about one kernel's figures.
pub fn caveats(usage: &KernelUsage) -> Vec<String> {
    usage.standing.gaps_worth_naming().map(|gap| caveat(gap).to_owned()).collect()
}

fn caveat(gap: Gap) -> &'static str {
    match gap {
        Gap::LaunchLds => {
            "Launch-time LDS is not in the IR, so ≥ marks sizes that leave it out. Give it (`--dynamic-lds`), or Triton's whole folder."
        }
        Gap::Vgprs => {
            "ldscope allocates no registers, so ≤ marks an occupancy that they may lower. Give the compiled code too, or the counts (`--vgprs`, `--sgprs`)."
        }
        Gap::Sgprs => "Before gfx10, a kernel with many SGPRs can lose a wave or more (`--sgprs`).",
        Gap::WorkgroupSize => {
            "Where a kernel allows several workgroup sizes, its occupancy is that of the best. Give the real one (`--workgroup-size`)."
        }
        Gap::OtherGpu => {
            "? marks figures from IR that was built for another GPU. Its source may choose other sizes or atomics for this one."
        }
        Gap::NotModelled => "? marks figures that may be off, for the reason that a warning gives.",
    }
}

/// Whose passes were followed, and why.
pub fn release(passes: &Passes) -> String {
    format!("Passes and atomics follow LLVM {}, {}.", passes.llvm, passes.reason)
}

/// Which figures were measured and which were only read.
pub fn provenance(llvm: Llvm) -> String {
    match Rules::of(llvm).is_measured {
        true => format!(
            "Encoding and LLVM's occupancy follow the measured output of LLVM {llvm}. Allocation granules were read from LLVM's source; nothing was run on a GPU."
        ),
        false => {
            "GPU figures are those of LLVM main, read from its source; nothing was run on a GPU."
                .to_owned()
        }
    }
}
