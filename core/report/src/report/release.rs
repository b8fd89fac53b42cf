//! The warning that another release of LLVM would give a kernel another size.

use crate::report::model::{Code, Diagnostic};
use crate::report::places::Places;
use ldscope_base::words::{bytes, group, list, number};
use ldscope_gpu::Llvm;
use ldscope_gpu::rules::Rules;
use ldscope_ir::GlobalId;
use ldscope_llc::pipeline::Compilation;

/// A warning for each kernel whose frame another release would make larger or smaller.
pub fn other_sizes(compilation: &Compilation, places: &Places) -> Vec<Diagnostic> {
    if !compilation.has_placement_choice() {
        return Vec::new();
    }
    let (own, strategy) = (compilation.settings.rules, compilation.settings.strategy);
    let modelled = Rules::ALL.into_iter().filter(|rules| rules.passes_of == rules.llvm);
    let others = modelled.filter(|rules| rules.hybrid_shares_subsets != own.hybrid_shares_subsets);
    let mut found = Vec::new();
    for (_, alike) in group(others.map(|rules| (rules.hybrid_shares_subsets, rules))) {
        let releases: Vec<_> = alike.iter().map(|rules| rules.llvm).collect();
        let theirs = compilation.frames_under(strategy, alike[0]).unwrap_or_default();
        for (ours, theirs) in compilation.lowered().plan.frames.iter().zip(theirs) {
            if ours.size != theirs.size {
                let sizes = [ours.size, theirs.size];
                found.push(differs(places, ours.kernel, own.llvm, &releases, sizes));
            }
        }
    }
    found
}

fn differs(
    places: &Places,
    kernel: GlobalId,
    own: Llvm,
    others: &[Llvm],
    [ours, theirs]: [u64; 2],
) -> Diagnostic {
    let names: Vec<_> = others.iter().map(|llvm| llvm.name()).collect();
    let message = format!(
        "{} has {} of LDS in LLVM {own}, but {} in LLVM {}",
        places.code(kernel),
        bytes(ours),
        number(theirs),
        list(&names),
    );
    let warning = Diagnostic::warning(Code::ReleaseDiffers, message)
        .help("Up to LLVM 21, `hybrid` puts more variables in the struct that kernels share, so a kernel can pay for some that it never reaches. The `table` strategy avoids that in every release.")
        .help("Choose your release (`--llvm`): ROCm 6.4 has LLVM 19, ROCm 7.0 and 7.1 have 20, and ROCm 7.2 has 22.");
    places.point_at_kernel(warning, kernel)
}
