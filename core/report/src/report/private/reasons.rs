//! Why a private array is where it is.

use crate::report::model::Home;
use crate::report::places::{Places, place};
use ldscope_base::words::{bytes, count, number};
use ldscope_ir::{GlobalId, InstId};
use ldscope_llc::passes::promote::{Array, Fate, Misuse, Obstacle};

pub fn home(fate: Fate) -> Home {
    match fate {
        Fate::Registers => Home::Registers,
        Fate::Lds { .. } => Home::Lds,
        Fate::Scratch { .. } => Home::Scratch,
    }
}

pub fn reason(
    places: &Places,
    kernel: GlobalId,
    array: &Array,
    fate: Fate,
    work_items: u32,
) -> String {
    let why = |obstacle| clause(places, kernel, array, obstacle, work_items);
    match fate {
        Fate::Registers => {
            let elements = count(array.as_vector.map_or(0, |vector| vector.len), "element");
            format!("It is small and only used by index, so it becomes a vector of {elements}.")
        }
        Fate::Lds { not_registers } => format!(
            "Not in registers: {}. LDS has room for one copy for each of {}, the largest workgroup that the kernel allows.",
            why(not_registers),
            count(work_items, "work-item"),
        ),
        // What rules out LDS by a use rules out registers too, whatever else does.
        Fate::Scratch { not_registers, not_lds }
            if not_registers == not_lds || rules_out_both(not_lds) =>
        {
            format!("In neither registers nor LDS: {}.", why(not_lds))
        }
        Fate::Scratch { not_registers, not_lds } => {
            format!("Not in registers: {}. Not in LDS: {}.", why(not_registers), why(not_lds))
        }
    }
}

fn rules_out_both(obstacle: Obstacle) -> bool {
    matches!(obstacle, Obstacle::Use(_, Misuse::Stored | Misuse::Cast | Misuse::Volatile))
}

fn clause(
    places: &Places,
    kernel: GlobalId,
    array: &Array,
    obstacle: Obstacle,
    work_items: u32,
) -> String {
    let fixed = match obstacle {
        Obstacle::Use(user, misuse) => return misuse_clause(places, kernel, user, misuse),
        Obstacle::TooLong { most_bytes } => {
            return format!("a vector of its elements may have at most {}", bytes(most_bytes));
        }
        Obstacle::RegistersTaken { free_bytes } => {
            return format!("the registers that arrays may take have {} left", bytes(free_bytes));
        }
        Obstacle::NoRoom { free_bytes } => {
            return format!(
                "its {} copies need {}, and LLVM can spare {} without losing occupancy",
                number(work_items),
                bytes(array.bytes.saturating_mul(work_items.into())),
                number(free_bytes),
            );
        }
        Obstacle::NotOptimized => "the kernel is `optnone`, as at `-O0`",
        Obstacle::FeatureOff => "the kernel's features include `-promote-alloca`",
        Obstacle::NotFixed => "its `alloca` has a count, or is outside the entry block",
        Obstacle::NoVectorType => "it is not an array of two or more scalars of one type",
        Obstacle::NestedArray => "this release makes no vector of a nested array",
        Obstacle::LdsOff => "promotion to LDS is switched off",
        Obstacle::NotInKernel => "only a kernel's own arrays can go there",
        Obstacle::DynamicLds => "the kernel has launch-time LDS, which may need all there is",
    };
    fixed.to_owned()
}

fn misuse_clause(places: &Places, kernel: GlobalId, user: InstId, misuse: Misuse) -> String {
    let module = places.module;
    let callee = module.globals[kernel].body().and_then(|body| module.callee(body, user));
    let passed = callee.map(|callee| format!("passes its address to {}", places.code(callee)));
    let deed = match misuse {
        Misuse::Passed => passed.as_deref().unwrap_or("passes its address to a call"),
        Misuse::Stored => "stores its address",
        Misuse::Cast => "casts its address, as for a reference or a generic pointer",
        Misuse::Mixed => {
            "mixes its address with a pointer that LLVM cannot trace to it, such as one that a loop advances"
        }
        Misuse::Volatile => "is volatile",
        Misuse::Chosen => "chooses between pointers into it",
        Misuse::Compared => "compares its address",
        Misuse::TwoIndices => "indexes it with two variables",
        Misuse::OddOffset => "has an offset that LLVM cannot turn into an element's index",
        Misuse::OddType => "accesses it as a type that is not made of its elements",
        Misuse::PartlyFilled => "fills only a part of it",
        Misuse::Copied => "copies or fills it as bytes",
        Misuse::MayLeaveBounds => "computes an address without `inbounds`",
    };
    let at = (kernel, user);
    format!("{} {deed}", place(places.line(at), &places.source(at)))
}
