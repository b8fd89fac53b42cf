//! Where a native instruction can go wrong, and what could be written instead of a loop.

use super::fixes::steps;
use crate::report::model::Call;
use crate::report::model::FrontEnd;
use crate::report::model::Note;
use crate::report::model::Written;
use ldscope_ir::RmwOp;
use ldscope_llc::passes::atomic::answer::{Builtin, Prospect};

const FINE_GRAINED: &str =
    "pinned host memory (`hipHostMalloc`) or managed memory (`hipMallocManaged`)";

pub fn note(note: &Note, written: &Written) -> String {
    let loss = format!("On {FINE_GRAINED}, the update can be lost without any error.");
    match note {
        Note::Unguarded(llvm) => {
            format!("LLVM {llvm} uses this instruction whatever memory the address is in. {loss}")
        }
        Note::Promised => format!("It is native only because of that promise. {loss}"),
        Note::PromisedByDefault => by_default(&written.call, &loss),
        Note::Replacement { builtin, may_be_minimum } => {
            replacement(builtin.as_ref(), *may_be_minimum, written)
        }
        Note::Packed(prospect) => packed(prospect, written),
    }
}

fn by_default(call: &Call, loss: &str) -> String {
    let place = match call {
        Call::Builtin => "",
        Call::Wrapper(_) | Call::Unknown => {
            " (not `atomicAdd` or its kin, which attributes do not reach)"
        }
    };
    format!(
        "Clang promises no fine-grained and no remote memory by default, so the source may never have said so. {loss} For such memory, put the builtin{place} in a `[[clang::atomic(fine_grained_memory, remote_memory)]] {{ … }}` block, which gives a loop."
    )
}

/// Whether a hand-written loop should give way to the builtin.
fn replacement(builtin: Option<&Builtin>, may_be_minimum: bool, written: &Written) -> String {
    let Some(Builtin { op, prospect, drops_result }) = builtin else {
        return "ldscope does not recognise what it computes as one `atomicrmw`, so it advises no replacement.".into();
    };
    let unused = if *drops_result { ", if its result is not used," } else { "" };
    let minimum = may_be_minimum.then(|| format!(" or `{}`", written.builtin(RmwOp::FMin)));
    let builtin = format!("`{}`{}{unused}", written.builtin(*op), minimum.unwrap_or_default());
    let risky = format!(
        "The loop may be there for {FINE_GRAINED}, on which that instruction can lose updates: keep it unless the address is never in such memory."
    );
    match prospect {
        Prospect::Native => {
            let nan = if matches!(op, RmwOp::FMin | RmwOp::FMax) {
                " Check first that its treatment of NaN suits."
            } else {
                ""
            };
            format!(
                "{builtin} does the same in one instruction, and needs no promise at this scope.{nan}"
            )
        }
        Prospect::NativeAfter(changes) if changes.is_empty() => {
            format!("{builtin} would be one instruction. {risky}")
        }
        Prospect::NativeAfter(changes) => {
            format!(
                "{builtin} is one instruction only if you {}, and clang 21 and later make the promises about memory by default. {risky}",
                steps(changes)
            )
        }
        Prospect::Loop => {
            format!("{builtin} would be a loop too, so there is nothing to gain from it.")
        }
    }
}

fn packed(prospect: &Prospect, written: &Written) -> String {
    let changes = match prospect {
        Prospect::Native | Prospect::Loop => &[][..],
        Prospect::NativeAfter(changes) => changes,
    };
    let condition =
        if changes.is_empty() { String::new() } else { format!(" once you {}", steps(changes)) };
    let risk = if *prospect == Prospect::Native {
        String::new()
    } else {
        format!(" On {FINE_GRAINED}, it can lose updates.")
    };
    let how = match written.front_end {
        FrontEnd::Hip | FrontEnd::OpenCl => format!(
            "Call `{}` on the aligned pair, with -0.0 for a neighbour that must not change; it has agent scope.",
            written.packed_builtin(changes)
        ),
        FrontEnd::Triton => "Triton packs the adds where it knows that neighbouring elements are contiguous and aligned.".into(),
        FrontEnd::PlainIr => "Use the pair that is aligned to 4 bytes, with -0.0 for a neighbour that must not change.".into(),
    };
    format!("An add of two 16-bit floats at once is native here{condition}. {how}{risk}")
}
