//! A kernel's main figures on one GPU, each worded with its standing. No other code prints them.

use super::document::{Cell, Tone};
use crate::report::demangle::local_name;
use crate::report::model::Shortening;
use crate::report::model::Usage;
use crate::report::model::{Gap, Limit, NextStep, OtherLlvm, Standing};
use ldscope_base::words::code;
use ldscope_base::words::{bytes, count, group, list, number};

/// A value as a table shows it: `8`, `≤ 8`, `≥ 8`, `8?` or `?`.
pub fn marked(value: impl Into<u64>, standing: Standing) -> String {
    let value = number(value);
    match standing {
        Standing::Compiled | Standing::Exact => value,
        Standing::AtLeast => format!("≥ {value}"),
        Standing::AtMost => format!("≤ {value}"),
        Standing::Assumed => format!("{value}?"),
        Standing::Unknown => "?".to_owned(),
    }
}

/// `1,024 bytes of LDS, plus 512 at launch`.
pub fn size(usage: &Usage) -> String {
    let regions = usage.private.iter().flat_map(|memory| &memory.frame);
    let private = match regions.filter_map(|region| region.bytes).sum::<u64>() {
        0 => String::new(),
        all if all == usage.lds_bytes => " (all for private arrays)".to_owned(),
        some => format!(" ({} for private arrays)", number(some)),
    };
    let fixed = format!("{} of LDS{private}", bytes(usage.lds_bytes));
    let size = match usage.total_bytes - usage.lds_bytes {
        _ if usage.standing.lacks(Gap::LaunchLds) && usage.lds_bytes == 0 => {
            return "its LDS is sized at launch, and the size is unknown".to_owned();
        }
        _ if usage.standing.lacks(Gap::LaunchLds) => {
            return format!("{fixed}, plus an unknown amount at launch");
        }
        0 if usage.lds_bytes == 0 && !usage.standing.lacks(Gap::LdsMayStay) => "no LDS".to_owned(),
        0 => fixed,
        dynamic if usage.lds_bytes == 0 => format!("{} of LDS at launch", bytes(dynamic)),
        dynamic => format!("{fixed}, plus {} at launch", number(dynamic)),
    };
    usage.standing.lds.hedge(&size)
}

/// Whether the kernel can run at all.
pub fn fit(usage: &Usage) -> Cell {
    let word = |fits| if fits { "yes" } else { "no" };
    let cell = match usage.standing.fits {
        _ if !usage.fits => Cell::toned("NO", Tone::Error),
        _ if !usage.can_launch() => Cell::toned("CANNOT LAUNCH", Tone::Error),
        Standing::Unknown => return Cell::toned("unknown", Tone::Unsure),
        Standing::Assumed => Cell::toned("probably", Tone::Unsure),
        _ => Cell::toned("yes", Tone::Good),
    };
    cell.with_notes(disagreements(usage, word(usage.fits), |other| word(other.fits).to_owned()))
}

/// The waves per SIMD that the GPU reaches.
pub fn waves(usage: &Usage) -> String {
    match usage.can_launch() {
        true => marked(usage.residency.hardware_occupancy, usage.standing.occupancy),
        false => "-".to_owned(),
    }
}

/// LLVM's own figure, where it is another.
pub fn llvms_waves(usage: &Usage) -> Option<u32> {
    (usage.fits && usage.occupancy != usage.residency.hardware_occupancy).then_some(usage.occupancy)
}

/// What decides the occupancy; `None` where something unknown may well decide it instead.
pub fn limit(usage: &Usage) -> Option<&'static str> {
    let limit = usage.residency.hardware_limited_by;
    let is_open = usage.standing.lds == Standing::AtLeast
        || usage.standing.lacks(Gap::Vgprs) && limit == Limit::WaveSlots;
    (usage.fits && !is_open).then(|| limit_label(limit))
}

/// The limit in a word or two.
pub fn limit_label(limit: Limit) -> &'static str {
    match limit {
        Limit::Lds => "LDS",
        Limit::WaveSlots => "wave slots",
        Limit::Barriers => "barriers",
        Limit::Vgprs => "VGPRs",
        Limit::Sgprs => "SGPRs",
        Limit::WavesPerEu => "waves-per-eu",
    }
}

/// `free 10 VGPRs for 4 waves`, with its condition if it has one. There is no advice while the
/// size is only a bound.
pub fn advice(usage: &Usage) -> Option<String> {
    let step = usage
        .next_step
        .filter(|_| !matches!(usage.standing.lds, Standing::AtLeast | Standing::AtMost))?;
    let condition = match usage.standing.lacks(Gap::Vgprs) {
        true => format!(", if it needs at most {}", count(step.most_vgprs, "VGPR")),
        false => String::new(),
    };
    let residency = &usage.residency;
    // The best size goes without saying where it is the kernel's largest.
    let size = match residency.hardware_waves_per_workgroup * residency.wave_size {
        best if best < residency.max_workgroup_size => {
            format!(" in workgroups of {}", number(best))
        }
        _ => String::new(),
    };
    Some(format!(
        "{} for {}{size}{condition}",
        savings(step, usage.shortening.as_deref()),
        count(step.occupancy, "wave")
    ))
}

fn savings(step: NextStep, shortening: Option<&Shortening>) -> String {
    let registers = [(step.free_vgprs, "VGPR"), (step.free_sgprs, "SGPR")];
    let registers: Vec<_> = registers
        .into_iter()
        .filter(|&(freed, _)| freed > 0)
        .map(|(freed, kind)| count(freed, kind))
        .collect();
    let how = shortening.map(|it| {
        format!(
            " ({})",
            code(&format!("{}[{} → {}]", local_name(&it.display_name), it.length, it.new_length))
        )
    });
    let lds = (step.save_bytes > 0)
        .then(|| format!("save {}{}", bytes(step.save_bytes), how.unwrap_or_default()));
    let registers = (!registers.is_empty()).then(|| format!("free {}", list(&registers)));
    list(&Vec::from_iter(lds.into_iter().chain(registers)))
}

/// What is missing, as a noun.
pub fn gap_label(gap: Gap) -> &'static str {
    match gap {
        Gap::LaunchLds => "launch-time LDS",
        Gap::Vgprs => "VGPRs",
        Gap::Sgprs => "SGPRs",
        Gap::WorkgroupSize => "workgroup size",
        Gap::OtherGpu => "IR for this GPU",
        Gap::LdsMayGo | Gap::LdsMayStay | Gap::StackMayBeFixed => "which code `llc` drops",
        Gap::NotModelled => "a rule that is not modelled",
    }
}

/// `LLVM 22/23: 512` for each value other than `own` that other releases give.
pub fn disagreements(
    usage: &Usage,
    own: &str,
    figure: impl Fn(&OtherLlvm) -> String,
) -> Vec<String> {
    let others = usage.other_llvm.iter().map(|other| (figure(other), other.llvm.name()));
    let differing = group(others.filter(|(figure, _)| figure != own));
    differing
        .iter()
        .map(|(figure, releases)| format!("LLVM {}: {figure}", releases.join("/")))
        .collect()
}
