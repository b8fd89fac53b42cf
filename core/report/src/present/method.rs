//! What a report's figures rest on: the release that it follows, and what it was not given.

use super::document::Document;
use crate::report::model::Gap;
use crate::report::model::Usage;
use ldscope_base::words::code;
use ldscope_gpu::Llvm;
use ldscope_gpu::rules::Rules;
use ldscope_llc::pipeline::{Evidence, Release};

/// The note that closes a report.
pub fn method<'a>(
    document: &mut Document,
    llvm: Llvm,
    usages: impl Iterator<Item = &'a Usage> + Clone,
) {
    document.heading(1, "About these figures");
    for &gap in Gap::ALL {
        if usages.clone().any(|usage| usage.standing.gaps_worth_naming().any(|it| it == gap)) {
            document.bullet(0, caveat(gap));
        }
    }
    document.bullet(0, provenance(llvm));
}

/// What to bear in mind about one kernel's figures.
pub fn caveats(usage: &Usage) -> Vec<String> {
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
        Gap::LdsMayGo => {
            "`llc` may drop code that uses LDS, so ≤ marks a size that counts that code."
        }
        Gap::LdsMayStay => {
            "`llc` may drop code that uses LDS, so ≥ marks a size that leaves that code out."
        }
        Gap::StackMayBeFixed => {
            "`llc` may drop the code that makes a stack dynamic. Compiled code settles that."
        }
        Gap::NotModelled => "? marks figures that may be off, for the reason that a warning gives.",
    }
}

/// Whose passes were followed, and why.
pub fn release(release: &Release) -> String {
    let llvm = release.rules().llvm;
    // Atomics were measured to be the same in the releases after the last that is modelled.
    let subject = if release.named > llvm { "LDS passes" } else { "Passes and atomics" };
    format!("{subject} follow LLVM {llvm}, {}.", release_reason(release))
}

/// A clause such as "as clang 20 wrote the input".
pub fn release_reason(release: &Release) -> String {
    let (named, llvm) = (release.named, release.rules().llvm);
    let mut reason = match &release.evidence {
        Evidence::Chosen if named == llvm => "as chosen".to_owned(),
        Evidence::Chosen => format!("as those of LLVM {named} are not modelled"),
        Evidence::None => "an assumption, as the input does not name its compiler".to_owned(),
        Evidence::Clang { major, is_snapshot: false } => {
            format!("as clang {major} wrote the input")
        }
        Evidence::Clang { major, is_snapshot: true } => format!(
            "as a snapshot of clang {major} wrote the input, which may still behave as the release before"
        ),
        Evidence::Triton(version) => format!("as Triton {} wrote the input", code(version)),
    };
    let is_nearest = match release.evidence {
        Evidence::Clang { major, .. } => major.to_string() != llvm.name(),
        Evidence::Triton(_) => named != llvm,
        Evidence::Chosen | Evidence::None => false,
    };
    if is_nearest {
        reason += "; its own passes are not modelled, and these are the nearest";
    }
    reason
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
