//! The sentences that say why an atomic became what it did.

use crate::report::model::AddressCheck;
use crate::report::model::DenormalWaiver;
use crate::report::model::Expansion;
use crate::report::model::NoFix;
use crate::report::model::PathEnd;
use crate::report::model::Reason;
use ldscope_base::words::list;
use ldscope_gpu::Llvm;
use ldscope_ir::AddrSpace;
use ldscope_llc::passes::atomic::answer::Gap;
use ldscope_llc::passes::atomic::decide::{Blocker, Check, MemoryRisk, Permit};
use ldscope_llc::passes::atomic::lowering::{Flaw, Rewrite};
use ldscope_llc::passes::atomic::select::Failure;

pub fn reason(reason: &Reason, gpus: &[&str]) -> String {
    let has = subject_has(gpus);
    match *reason {
        Reason::NotModelled(missing) => gap(missing, gpus),
        Reason::Fails { failure: why, llvm, space } => failure(why, llvm, space, &has),
        Reason::NoBufferInstruction { llvm, only_for_result } => {
            let unused = if only_for_result { " that returns the old value" } else { "" };
            format!(
                "{has} no buffer instruction for this operation and type{unused} in LLVM {llvm}, and an intrinsic never becomes a loop, so `llc` stops with an error. An `atomicrmw` on a global pointer compiles everywhere."
            )
        }
        Reason::Handwritten => {
            "This compare-and-swap loop is written out in the input, so no promise can remove it."
                .into()
        }
        Reason::Fence => "A fence only waits, and keeps the caches in step.".into(),
        Reason::NeedsNoLoop => "It needs no loop.".into(),
        Reason::Expanded(ref expanded) => expansion(expanded, &has),
    }
}

fn expansion(expanded: &Expansion, has: &str) -> String {
    let llvm = expanded.llvm;
    let mut sentences: Vec<String> =
        expanded.rewrites.iter().filter_map(|&step| rewrite(step)).map(String::from).collect();
    sentences.extend(expanded.end.and_then(|end| path_end(end, has, llvm)));
    sentences.extend(expanded.no_fix.as_ref().map(no_fix));
    sentences.extend(expanded.check.map(address_check));
    if expanded.may_crash {
        sentences.push(format!("LLVM {llvm} knows this GPU only in part: that its `llc` crashes on some loops is not modelled."));
    }
    sentences.join(" ")
}

pub fn space_name(space: AddrSpace) -> String {
    match space {
        AddrSpace::FLAT => "flat",
        AddrSpace::GLOBAL => "global",
        AddrSpace::REGION => "gds",
        AddrSpace::LOCAL => "lds",
        AddrSpace::CONSTANT | AddrSpace::CONSTANT_32 => "constant",
        AddrSpace::PRIVATE => "private",
        AddrSpace::BUFFER => "buffer",
        AddrSpace(number) => return format!("addrspace({number})"),
    }
    .into()
}

fn pointer_to(space: AddrSpace) -> String {
    match space {
        AddrSpace::LOCAL => "an LDS pointer".into(),
        _ => format!("a {} pointer", space_name(space)),
    }
}

fn subject_has(gpus: &[&str]) -> String {
    match gpus {
        [only] => format!("{only} has"),
        [_, _] => format!("{} have", list(gpus)),
        _ => "These GPUs have".into(),
    }
}

fn gap(gap: Gap, gpus: &[&str]) -> String {
    match gap {
        Gap::UnknownGpu => return format!("Atomics are modelled for the GPUs that LLVM 22 knows, and so not for {}.", list(gpus)),
        Gap::NewOperation => "This operation is newer than LLVM 22, so it is not modelled.",
        Gap::ForeignFeatures => "The function's `\"target-features\"` claim an instruction that the GPU lacks. What `llc` makes of that is not modelled.",
        Gap::CallerMayRetry => "Its function is called from a loop, which may retry it. A loop across a call is not modelled; optimized IR usually shows it.",
        Gap::Region => "Atomics on the global data share (address space 2) are not modelled.",
        Gap::Intrinsic => "This intrinsic names an instruction, and is not modelled. LLVM never expands it into a loop.",
    }
    .into()
}

pub fn flaw(flaw: Flaw) -> &'static str {
    match flaw {
        Flaw::Misaligned => {
            "The atomic's alignment is less than its size, which needs a library call that AMDGPU does not have."
        }
        Flaw::UnknownOperation => {
            "This operation is newer than the chosen LLVM, which cannot read it."
        }
        Flaw::TooWide => {
            "The atomic is wider than 64 bits, which needs a library call that AMDGPU does not have."
        }
    }
}

fn failure(failure: Failure, llvm: Llvm, space: AddrSpace, has: &str) -> String {
    match failure {
        Failure::Refused(why) => flaw(why).into(),
        Failure::UnknownScope => {
            format!("LLVM {llvm} does not know this scope, so `llc` stops with an error.")
        }
        Failure::NoFlatPointers => format!(
            "{has} no flat instructions, so `llc` cannot compile an atomic on a flat pointer."
        ),
        Failure::NoAtomicsInSpace | Failure::Region => {
            format!("`llc` cannot compile an atomic in address space {}.", space.0)
        }
        Failure::NoPattern => format!(
            "LLVM {llvm} keeps this atomic for the hardware and then has no instruction to select for it on {}, so `llc` stops with an error.",
            pointer_to(space)
        ),
    }
}

fn rewrite(rewrite: Rewrite) -> Option<&'static str> {
    Some(match rewrite {
        Rewrite::ToInteger | Rewrite::Infer(_) => return None,
        Rewrite::ToLoad => {
            "The operand leaves memory as it is and the ordering releases nothing, so LLVM makes this an atomic load."
        }
        Rewrite::ZeroToAdd => {
            "LLVM turns this into an add of zero, which does the same and works on any memory."
        }
        Rewrite::ScratchToFlat => {
            "Other lanes can reach private memory here, so LLVM makes this a flat atomic."
        }
        Rewrite::Widen => "LLVM widens this to the whole 32-bit word, with a mask.",
    })
}

fn path_end(end: PathEnd, has: &str, llvm: Llvm) -> Option<String> {
    match end {
        PathEnd::Plain => Some(
            "Private memory belongs to one lane, so ordinary loads and stores are enough.".into(),
        ),
        PathEnd::Kept(why, waiver) => {
            permit(why, has, llvm).map(|it| it + waiver.map_or("", denormal_waiver))
        }
        PathEnd::Loop(why, space) => Some(blocker(why, space, has, llvm)),
    }
}

fn permit(permit: Permit, has: &str, llvm: Llvm) -> Option<String> {
    let condition = match permit {
        Permit::OnChip => "LDS needs no promise",
        Permit::AnyMemory => {
            "integer add and exchange work on any memory, even across PCIe if the platform has PCIe atomics"
        }
        Permit::Emulated => "the hardware emulates it where PCIe cannot, so no promise is needed",
        Permit::BelowSystemScope => "below system scope it works on any memory",
        Permit::NoRemote => "`!amdgpu.no.remote.memory` rules out the memory on which it fails",
        Permit::NoFineGrained => {
            "`!amdgpu.no.fine.grained.memory` rules out the memory on which it fails"
        }
        Permit::Attribute => "`\"amdgpu-unsafe-fp-atomics\"` allows it below system scope",
        Permit::Unquestioned => &format!("LLVM {llvm} asks for no promise"),
        Permit::Intrinsic => "the intrinsic names it",
        Permit::Unexamined => return None,
    };
    Some(format!("{has} this instruction, and {condition}."))
}

fn denormal_waiver(waiver: DenormalWaiver) -> &'static str {
    match waiver {
        DenormalWaiver::Intrinsic => " It flushes denormals.",
        DenormalWaiver::Metadata => {
            " It flushes denormals, which `!amdgpu.ignore.denormal.mode` allows."
        }
        DenormalWaiver::FunctionMode => " It flushes denormals, as this function does anyway.",
        DenormalWaiver::UnsafeAttribute => {
            " It flushes denormals, which `\"amdgpu-unsafe-fp-atomics\"` allows."
        }
    }
}

fn blocker(blocker: Blocker, space: AddrSpace, has: &str, llvm: Llvm) -> String {
    match blocker {
        Blocker::Narrow => {
            "No GPU has atomics narrower than 32 bits, so LLVM loops on the whole word.".into()
        }
        Blocker::NoInstruction => {
            format!("{has} no instruction for this operation and type on {}.", pointer_to(space))
        }
        Blocker::NotReturning => format!(
            "{has} an instruction for this, but it returns nothing, and the old value is used here."
        ),
        Blocker::NotSelected => {
            format!("{has} an instruction for this, but LLVM {llvm} does not use it.")
        }
        Blocker::Unsafe { memory: Some(MemoryRisk::SystemScope), .. } => {
            format!("{has} an instruction for this, but LLVM {llvm} never uses it at system scope.")
        }
        Blocker::Unsafe { memory: Some(MemoryRisk::NoAttribute), .. } => format!(
            "{has} an instruction for this, but LLVM {llvm} uses it only below system scope, in a function with `\"amdgpu-unsafe-fp-atomics\"`."
        ),
        Blocker::Unsafe { memory, denormals } => {
            let memory = memory.map(|risk| match risk {
                MemoryRisk::FineGrained => "it does not work on fine-grained memory",
                MemoryRisk::RemoteFineGrained => "it does not work on fine-grained memory across PCIe, such as pinned host memory",
                _ => "at system scope it does not work on fine-grained memory across PCIe, such as pinned host memory",
            });
            match (memory, denormals) {
                (None, _) => format!(
                    "{has} an instruction for this, but it flushes denormals, and nothing here allows that."
                ),
                (Some(memory), false) => format!(
                    "{has} an instruction for this, but {memory}, and nothing here rules that out."
                ),
                (Some(memory), true) => format!(
                    "{has} an instruction for this, but {memory}, and nothing here rules that out. It also flushes denormals, and nothing allows that."
                ),
            }
        }
    }
}

fn no_fix(hopeless: &NoFix) -> String {
    let families = &hopeless.native_on;
    let mut sentence = match (families.is_empty(), hopeless.only_for_result) {
        (true, _) => "No promise helps, on this or any other GPU.".to_owned(),
        (false, false) => {
            format!("No promise helps here; it can be native on {}.", list(families))
        }
        (false, true) => format!(
            "No promise helps while the result is used; the form that returns it is on {}.",
            list(families)
        ),
    };
    if hopeless.is_float_subtraction {
        sentence += " An `fadd` of the negated value may be native.";
    }
    sentence
}

fn address_check(AddressCheck { why, has_lds_branch, is_avoidable }: AddressCheck) -> String {
    let cause = match why {
        Check::MayBePrivate => "A 64-bit flat atomic does nothing on private memory, so",
        Check::NoFlatInstruction => "There is no such instruction for flat pointers, so",
        Check::ZeroToAdd => "With that rewrite",
    };
    let branches = match has_lds_branch {
        true => "branches to an LDS atomic, a global one or a plain update of private memory",
        false => "has a branch that updates private memory with plain code",
    };
    let remedy = match is_avoidable {
        true => {
            " `!noalias.addrspace !{i32 5, i32 6}`, a promise that the pointer is never private, removes the test."
        }
        false => "",
    };
    format!("{cause} LLVM tests the address at run time and {branches}.{remedy}")
}
