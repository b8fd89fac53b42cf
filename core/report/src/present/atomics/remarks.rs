//! What else to know about an atomic, whatever its verdict.

use super::reason::space_name;
use crate::report::model::Atomic;
use crate::report::model::Remark;
use crate::report::model::Written;
use ldscope_base::words::gpu_list;
use ldscope_ir::{AddrSpace, RmwOp};
use ldscope_llc::passes::atomic::wave::Reduction;

pub fn remarks(atomic: &Atomic) -> Vec<String> {
    let Some(written) = &atomic.written else { return Vec::new() };
    let all_gpus: usize = atomic.fate.verdicts.iter().map(|(_, gpus)| gpus.len()).sum();
    let reductions = atomic.fate.reductions.iter().map(|(reduction, gpus)| {
        wave_reduction(*reduction, written, (gpus.len() < all_gpus).then_some(gpus))
    });
    atomic.fate.remarks.iter().map(|&it| remark(it, written)).chain(reductions).collect()
}

fn remark(remark: Remark, written: &Written) -> String {
    let llvm = written.llvm;
    match remark {
Remark::MovedBySanitizer => "AddressSanitizer moves this atomic to global memory and drops its metadata. The verdicts are for that build, in which no fix can reach it.".into(),
Remark::Inferred(space) => {
let space = if space == AddrSpace::LOCAL { "LDS".into() } else { space_name(space) };
let effect = if written.rules().atomics.infers_address_spaces {
format!("LLVM {llvm}'s `llc` finds that out, and the verdicts follow it.")
} else {
format!("`opt -O2` and clang's optimizer would use that, but LLVM {llvm}'s `llc` does not, and the verdicts are for the IR as it stands.")
};
format!("This flat pointer always leads to {space} memory. {effect}")
}
Remark::AttributeIgnored => format!("To LLVM {llvm}, `\"amdgpu-unsafe-fp-atomics\"` allows flushed denormals and promises nothing about memory. Going through bitcode does not help: the reader's replacements for it do not include `!amdgpu.no.fine.grained.memory`."),
Remark::UnreadMetadata(kind) => format!("`!{kind}` has no effect in LLVM {llvm}."),
}
}

/// `gpus` is `None` where it holds for all that were chosen.
fn wave_reduction(reduction: Reduction, written: &Written, gpus: Option<&[&str]>) -> String {
    let place = gpus.map(|gpus| format!(" on {}", gpu_list(gpus))).unwrap_or_default();
    let how = match reduction {
        Reduction::ByCount => "their value is the same, so that takes no loop",
        Reduction::LaneByLane => {
            "that takes a loop over the lanes, which is no compare-and-swap loop"
        }
        Reduction::Undecided => {
            return format!(
                "Wave-level reduction is not modelled here{place}: the function's control flow is past ldscope's limit."
            );
        }
    };
    let is_sum = written.facts.is(RmwOp::FAdd) || written.facts.is(RmwOp::FSub);
    let rounding =
        if is_sum { " The sum is rounded differently than separate adds would be." } else { "" };
    format!(
        "Wave-level reduction{place}: all lanes use one address, so `llc` combines them and one lane does the atomic; {how}.{rounding} `-mllvm -amdgpu-atomic-optimizer-strategy=None` turns it off."
    )
}
