//! What else to know about an atomic, whatever its verdict.

use super::reason::space_name;
use ldscope_base::words::gpu_list;
use ldscope_gpu::rules::Rules;
use ldscope_gpu::rules::atomics::FloatPermit;
use ldscope_ir::{AddrSpace, Body, Module, RmwOp};
use ldscope_llc::passes::atomic::site::{Site, attachment};
use ldscope_llc::passes::atomic::wave::Reduction;

/// What LLVM's bitcode reader makes of the old attribute, and no pass reads.
const UNREAD_METADATA: [&str; 2] =
    ["amdgpu.no.fine.grained.host.memory", "amdgpu.no.remote.memory.access"];

pub const MOVED_BY_SANITIZER: &str = "AddressSanitizer moves this atomic to global memory and drops its metadata. The verdicts are for that build, in which no fix can reach it.";

pub fn remarks(module: &Module, body: &Body, site: &Site, rules: &Rules) -> Vec<String> {
    let (facts, llvm) = (&site.facts, rules.llvm);
    let mut remarks = Vec::new();
    if let Some(space) = site.context.inferred {
        let space = if space == AddrSpace::LOCAL { "LDS".into() } else { space_name(space) };
        let effect = if rules.atomics.infers_address_spaces {
            format!("LLVM {llvm}'s `llc` finds that out, and the verdicts follow it.")
        } else {
            format!(
                "`opt -O2` and clang's optimizer would use that, but LLVM {llvm}'s `llc` does not, and the verdicts are for the IR as it stands."
            )
        };
        remarks.push(format!("This flat pointer always leads to {space} memory. {effect}"));
    }
    let ignores_attribute = rules.atomics.float_permit == FloatPermit::Metadata;
    if ignores_attribute
        && facts.unsafe_attribute
        && facts.space.may_be_remote()
        && facts.is_float()
    {
        remarks.push(format!("To LLVM {llvm}, `\"amdgpu-unsafe-fp-atomics\"` allows flushed denormals and promises nothing about memory. Going through bitcode does not help: the reader's replacements for it do not include `!amdgpu.no.fine.grained.memory`."));
    }
    for kind in UNREAD_METADATA {
        if attachment(module, body, site.inst, kind).is_some() {
            remarks.push(format!("`!{kind}` has no effect in LLVM {llvm}."));
        }
    }
    remarks
}

/// `gpus` is `None` where it holds for all that were chosen.
pub fn wave_reduction(reduction: Reduction, site: &Site, gpus: Option<&[&str]>) -> String {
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
    let is_sum = site.facts.is(RmwOp::FAdd) || site.facts.is(RmwOp::FSub);
    let rounding =
        if is_sum { " The sum is rounded differently than separate adds would be." } else { "" };
    format!(
        "Wave-level reduction{place}: all lanes use one address, so `llc` combines them and one lane does the atomic; {how}.{rounding} `-mllvm -amdgpu-atomic-optimizer-strategy=None` turns it off."
    )
}
