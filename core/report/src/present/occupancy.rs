//! The arithmetic behind an occupancy, and what would change it.

use super::figures::{advice, llvms_waves};
use crate::report::model::Standing;
use crate::report::model::Usage;
use crate::report::model::{Gap, Limit, Residency};
use ldscope_base::words::{bytes, capitalized, count, group, list, number};
use ldscope_gpu::Mode;

/// Sentences on one kernel's occupancy on one GPU, the arithmetic first.
pub fn explain_occupancy(usage: &Usage) -> Vec<String> {
    let most = usage.lds_limit();
    if !usage.fits {
        let excess = bytes(usage.total_bytes - most);
        return vec![format!("It does not fit: {excess} over the limit of {}.", number(most))];
    }
    if usage.standing.lacks(Gap::LaunchLds) {
        let (room, free) = (most - usage.total_bytes, usage.residency.hardware_free_bytes);
        let drop = match free < room {
            true => format!(", and the occupancy drops if it adds more than {}", number(free)),
            false => String::new(),
        };
        return vec![format!("It fits if the launch adds at most {}{drop}.", bytes(room))];
    }
    let sentences = [
        Some(arithmetic(usage)),
        advice(usage).map(|advice| capitalized(&advice) + "."),
        room_to_grow(usage),
        register_budget(usage),
        llvms_figure(usage),
        other_modes(usage),
    ];
    sentences.into_iter().flatten().collect()
}

fn unit(mode: Mode) -> &'static str {
    match mode {
        Mode::Cu => "CU",
        Mode::Wgp => "WGP",
    }
}

fn arithmetic(usage: &Usage) -> String {
    let Residency {
        hardware_workgroups: groups,
        hardware_waves_per_workgroup: each,
        simds,
        wave_size,
        ..
    } = usage.residency;
    let cause = what_holds_the_workgroups(usage);
    if groups == 0 {
        return format!("{cause}, but one workgroup needs {} on each.", each.div_ceil(simds));
    }
    let rounding = if (groups * each).is_multiple_of(simds) { "" } else { ", rounded up" };
    format!(
        "{cause}: {} × {} of {wave_size} lanes ÷ {simds} SIMDs = {} per SIMD{rounding}.",
        count(groups, "workgroup"),
        count(each, "wave"),
        count(usage.residency.hardware_occupancy, "wave"),
    )
}

fn what_holds_the_workgroups(usage: &Usage) -> String {
    let residency = &usage.residency;
    let unit = unit(residency.mode);
    match residency.hardware_limited_by {
        Limit::Lds => {
            let rounded = match usage.allocated_bytes == usage.total_bytes {
                true => String::new(),
                false => format!(" ({} rounded up)", number(usage.total_bytes)),
            };
            let (pool, each) = (bytes(residency.pool_bytes), number(usage.allocated_bytes));
            let room = (residency.pool_bytes / usage.allocated_bytes.max(1)).max(1);
            format!("A {unit}'s {pool} of LDS hold {room} × {each}{rounded}")
        }
        Limit::WaveSlots => {
            format!("A {unit} has {} wave slots", usage.wave_slots() * residency.simds)
        }
        Limit::Barriers => {
            format!(
                "A {unit} has {} barriers, one for each workgroup",
                residency.hardware_workgroups
            )
        }
        Limit::Vgprs => {
            let (pool, each) = (residency.pool_vgprs, residency.counted_vgprs.unwrap_or(1));
            format!(
                "A SIMD's {} VGPRs hold {} of {each}, as allocated",
                number(pool),
                count(pool / each, "wave")
            )
        }
        Limit::Sgprs => "A SIMD's SGPRs hold no more waves".to_owned(),
        Limit::WavesPerEu => {
            "LLVM pads its registers to honour `\"amdgpu-waves-per-eu\"`".to_owned()
        }
    }
}

fn room_to_grow(usage: &Usage) -> Option<String> {
    let free = usage.residency.hardware_free_bytes;
    let then = match usage.total_bytes + free == usage.lds_limit() {
        true => "it no longer fits",
        false => "the occupancy drops",
    };
    let is_bound = matches!(usage.standing.lds, Standing::AtLeast | Standing::AtMost);
    (usage.can_launch() && !is_bound).then(|| match free {
        0 => format!("With one more byte of LDS, {then}."),
        free => format!("Its LDS can grow by {} before {then}.", bytes(free)),
    })
}

/// Only IR shows the attributes that decide the budget.
fn register_budget(usage: &Usage) -> Option<String> {
    let budget = count(usage.vgpr_budget, "VGPR");
    usage
        .compiled
        .is_none()
        .then(|| format!("Its launch bounds allow {budget}; past that, it spills."))
}

/// What LLVM's remarks would say, where any release says something else.
fn llvms_figure(usage: &Usage) -> Option<String> {
    let waves = usage.residency.hardware_occupancy;
    let own = llvms_waves(usage).map(|own| (own, usage.occupancy_llvm.name()));
    let others =
        usage.other_llvm.iter().filter(|other| other.fits && other.occupancy != usage.occupancy);
    let others = others
        .filter(|other| other.occupancy != waves)
        .map(|other| (other.occupancy, other.llvm.name()));
    let clauses =
        by_release(own.into_iter().chain(others), "report", |waves| count(waves, "wave"))?;
    let residency = &usage.residency;
    let why = match own {
        None => "",
        Some(_)
            if residency.counted_bytes != usage.allocated_bytes
                && residency.hardware_limited_by == Limit::Lds =>
        {
            " LLVM does not round LDS up as the hardware does."
        }
        Some((own, _)) if own > waves => {
            " LLVM also counts the waves of a workgroup that is not whole."
        }
        Some(_) => " LLVM does not try every workgroup size.",
    };
    Some(format!("{clauses}{why}"))
}

/// Where other releases encode the size otherwise, as a sentence.
pub fn other_encodings(usage: &Usage) -> Option<String> {
    let own = (usage.granulated_lds_size, usage.encoded_bytes);
    let others = usage.other_llvm.iter().filter(|_| usage.fits);
    let others =
        others.map(|other| ((other.granulated_lds_size, other.encoded_bytes), other.llvm.name()));
    by_release(others.filter(|(encoding, _)| *encoding != own), "give", |(field, encoded)| {
        format!("field {field} ({})", bytes(encoded))
    })
}

/// `LLVM 19 gives a; LLVM 20 and 21 give b.`
fn by_release<T: PartialEq>(
    figures: impl Iterator<Item = (T, &'static str)>,
    verb: &str,
    describe: impl Fn(T) -> String,
) -> Option<String> {
    let clause = |(figure, releases): (T, Vec<&str>)| {
        let ending = if releases.len() == 1 { "s" } else { "" };
        format!("LLVM {} {verb}{ending} {}", list(&releases), describe(figure))
    };
    let clauses: Vec<_> = group(figures).into_iter().map(clause).collect();
    (!clauses.is_empty()).then(|| clauses.join("; ") + ".")
}

/// Only the modes that would be better. A register count holds for one wave size.
fn other_modes(usage: &Usage) -> Option<String> {
    let own = &usage.residency;
    let name = |mode, wave_size| format!("{} mode with wave{wave_size}", unit(mode));
    let better = usage.other_modes.iter().filter(|other| {
        other.hardware_occupancy > own.hardware_occupancy
            && (other.wave_size == own.wave_size || own.counted_vgprs.is_none())
    });
    let better: Vec<_> = better
        .map(|other| {
            format!("{} allows {}", name(other.mode, other.wave_size), other.hardware_occupancy)
        })
        .collect();
    (!better.is_empty())
        .then(|| format!("This is {}; {}.", name(own.mode, own.wave_size), list(&better)))
}
