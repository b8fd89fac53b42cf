//! Why a private array is where it is, what would move it, and what it costs.

use crate::report::model::ArrayFate;
use crate::report::model::ArrayRemedy;
use crate::report::model::ArrayUser;
use crate::report::model::Home;
use crate::report::model::LostWaves;
use crate::report::model::PlacementDoubt;
use crate::report::model::PrivateArray;
use ldscope_base::words::bytes;
use ldscope_base::words::count;
use ldscope_base::words::list_of;
use ldscope_base::words::number;
use ldscope_llc::passes::promote::{Misuse, Obstacle};

pub fn reason(array: &PrivateArray) -> String {
    let why = |obstacle| clause(array, obstacle);
    match &array.fate {
        &ArrayFate::Registers { elements } => {
            format!(
                "It is small and only used by index, so it becomes a vector of {}.",
                count(elements, "element")
            )
        }
        ArrayFate::Lds { not_registers } => format!(
            "Not in registers: {}. LDS has room for one copy for each of {}, the largest workgroup that the kernel allows.",
            why(not_registers),
            count(array.work_items, "work-item"),
        ),
        // What rules out LDS by a use rules out registers too, whatever else does.
        ArrayFate::Scratch { not_registers, not_lds }
            if not_registers == not_lds || rules_out_both(not_lds) =>
        {
            format!("In neither registers nor LDS: {}.", why(not_lds))
        }
        ArrayFate::Scratch { not_registers, not_lds } => {
            format!("Not in registers: {}. Not in LDS: {}.", why(not_registers), why(not_lds))
        }
    }
}

pub fn advice(array: &PrivateArray) -> Option<String> {
    let clause = |(then, bounds): &(Home, Vec<u32>)| {
        let effect = match then {
            Home::Lds if array.home() == Home::Lds => "its LDS shrinks in proportion",
            Home::Lds => "it goes to LDS",
            Home::Scratch => "it goes to scratch memory",
            Home::Registers => "it goes to registers",
        };
        format!("of {} {effect}", list_of(&Vec::from_iter(bounds.iter().map(u32::to_string)), "or"))
    };
    Some(match array.remedy.as_ref()? {
        ArrayRemedy::LaunchBounds(homes) => {
            format!(
                "With launch bounds {}.",
                Vec::from_iter(homes.iter().map(clause)).join("; with bounds ")
            )
        }
        ArrayRemedy::WavesPerEu(fewest, most) => {
            format!(
                "With `amdgpu_waves_per_eu({fewest}, {most})` it goes to LDS, at the price of occupancy."
            )
        }
    })
}

pub fn cost(LostWaves { work_items, without, with }: LostWaves) -> String {
    format!(
        "In a launch of {}, the arrays in LDS lower the most waves per SIMD from {without} to {with}.",
        count(work_items, "work-item"),
    )
}

pub fn caveat(doubt: PlacementDoubt) -> String {
    match doubt {
        PlacementDoubt::UnmodelledUse { line } => format!(
            "What this release of LLVM makes of line {line} is not modelled, so private arrays may go elsewhere and the LDS size may differ."
        ),
        PlacementDoubt::Order { padding } => format!(
            "The order in which code generation places these arrays is not modelled exactly, so the padding before each may differ by less than {}.",
            bytes(padding)
        ),
    }
}

fn rules_out_both(obstacle: &Obstacle<ArrayUser>) -> bool {
    matches!(obstacle, Obstacle::Use(_, Misuse::Stored | Misuse::Cast | Misuse::Volatile))
}

fn clause(array: &PrivateArray, obstacle: &Obstacle<ArrayUser>) -> String {
    let work_items = array.work_items;
    let fixed = match *obstacle {
        Obstacle::Use(ref user, misuse) => return misuse_clause(user, misuse),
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

fn misuse_clause(user: &ArrayUser, misuse: Misuse) -> String {
    let passed =
        user.callee.as_ref().map(|callee| format!("passes its address to {}", callee.code()));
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
    format!("{} {deed}", user.at)
}
