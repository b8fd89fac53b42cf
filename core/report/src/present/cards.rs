//! The few answers that matter most about one kernel on one GPU, each as a headline and a line.

use crate::report::model::Usage;
use crate::report::run::names::shape;
use serde::{Deserialize, Serialize};

use super::document::Tone;
use super::figures::{advice, gap_label, limit, llvms_waves};
use super::{atomics, banks, run};
use crate::report::model::{AtomicCounts, Code, Gap, Severity, Standing};
use crate::report::run::banks::model::{Basis, Evidence};
use crate::report::run::model::{RunReport, ShapeSource};
use ldscope_base::words::{bytes, capacity, capitalized, count, list, number};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Card {
    pub title: String,
    pub headline: String,
    pub detail: String,
    pub tone: Tone,
}

pub fn lds_card(usage: &Usage) -> Card {
    let (size, most) = (bytes(usage.total_bytes), usage.lds_limit());
    let (tone, headline) = match usage.standing.fits {
        _ if !usage.fits => (Tone::Error, format!("Does not fit: {size}")),
        Standing::Unknown if !usage.standing.lacks(Gap::LaunchLds) => {
            (Tone::Unsure, format!("Unknown: at least {size}"))
        }
        Standing::Unknown if usage.total_bytes == 0 => {
            (Tone::Unsure, "Unknown: sized at launch".to_owned())
        }
        Standing::Unknown => (Tone::Unsure, format!("Unknown: {size} + launch size")),
        Standing::Assumed => (Tone::Unsure, format!("Probably fits: {size}")),
        _ => (Tone::Good, format!("Fits: {}", usage.standing.lds.hedge(&size))),
    };
    let room = capacity(most);
    let detail = match usage.total_bytes.saturating_sub(most) {
        over @ 1.. => format!("{} over the limit of {room}", bytes(over)),
        _ if usage.standing.lacks(Gap::LaunchLds) => {
            format!("It fits if the launch adds at most {}", bytes(most - usage.total_bytes))
        }
        _ if [Gap::NotModelled, Gap::LdsMayGo, Gap::LdsMayStay]
            .into_iter()
            .any(|gap| usage.standing.lacks(gap)) =>
        {
            format!("Of {room}; a note says why it may differ")
        }
        _ if usage.standing.lacks(Gap::OtherGpu) => {
            format!("Of {room}; the IR was built for another GPU")
        }
        _ => format!("{} allocated, of {room}", number(usage.allocated_bytes)),
    };
    Card { title: format!("LDS on {}", usage.gpu()), headline, detail, tone }
}

pub fn occupancy_card(usage: &Usage) -> Card {
    let title = "Occupancy".to_owned();
    if !usage.can_launch() {
        let detail = match usage.fits {
            true => format!(
                "Its registers allow at most {}",
                count(usage.residency.largest_workgroup, "work-item")
            ),
            false => "Its LDS does not fit".to_owned(),
        };
        return Card { title, headline: "Cannot launch".to_owned(), detail, tone: Tone::Error };
    }
    let waves =
        format!("{} of {} waves per SIMD", usage.residency.hardware_occupancy, usage.wave_slots());
    let unknown = usage
        .standing
        .gaps_worth_naming()
        .filter(|&gap| gap.bounds_occupancy() && gap != Gap::LdsMayStay);
    let unknown: Vec<_> = unknown.map(gap_label).collect();
    let parts = [
        limit(usage).map(|limit| format!("limited by {limit}")),
        advice(usage),
        llvms_waves(usage).map(|waves| format!("LLVM says {waves}")),
        (!unknown.is_empty()).then(|| format!("{} not given", list(&unknown))),
    ];
    Card {
        title,
        headline: capitalized(&usage.standing.occupancy.hedge(&waves)),
        detail: capitalized(&Vec::from_iter(parts.into_iter().flatten()).join("; ")),
        tone: if usage.standing.occupancy.is_certain() { Tone::Plain } else { Tone::Unsure },
    }
}

/// Nothing without compiled code.
pub fn registers_card(usage: &Usage) -> Option<Card> {
    let compiled = usage.compiled.as_ref()?;
    let (tone, headline) = match (compiled.vgpr_spills, compiled.sgpr_spills) {
        (Some(spilled @ 1..), _) => (Tone::Warning, format!("Spills {}", count(spilled, "VGPR"))),
        (_, Some(spilled @ 1..)) => (Tone::Plain, format!("Spills {}", count(spilled, "SGPR"))),
        (Some(0), _) => (Tone::Good, "No spills".to_owned()),
        _ => (Tone::Unsure, "Spills not recorded".to_owned()),
    };
    let parts = [
        compiled.vgprs.map(|used| count(used, "VGPR")),
        compiled.sgprs.map(|used| count(used, "SGPR")),
        compiled
            .scratch_bytes
            .filter(|&size| size > 0)
            .map(|size| format!("{} of scratch", bytes(size))),
    ];
    let detail = list(&Vec::from_iter(parts.into_iter().flatten()));
    Some(Card { title: "Registers, as compiled".to_owned(), headline, detail, tone })
}

/// The worst of `counts` leads, and the detail has the others. Nothing if there is no atomic.
pub fn atomics_card(gpu: &str, counts: &AtomicCounts) -> Option<Card> {
    let mut parts = atomics::tallies(counts);
    let (tone, worst) = match *counts {
        AtomicCounts { unsupported: 1.., .. } => (Tone::Error, parts.remove(0)),
        AtomicCounts { cas_loops: 1.., .. } => (Tone::Warning, parts.remove(0)),
        AtomicCounts { not_modelled: 1.., .. } => (Tone::Unsure, parts.remove(0)),
        AtomicCounts { with_cache_operations: 1.., .. } => (Tone::Plain, parts.pop()?),
        AtomicCounts { native: 1.., .. } => {
            parts.remove(0);
            (Tone::Good, "No CAS loops".to_owned())
        }
        _ => return None,
    };
    let (headline, detail) = (capitalized(&worst.replace('`', "")), capitalized(&parts.join(", ")));
    Some(Card { title: format!("Atomics on {gpu}"), headline, detail, tone })
}

/// Faults lead, then an early end, then the bank conflicts on `gpu`. Only the title says that the shape is a guess.
pub fn run_card(report: &RunReport, gpu: &str) -> Card {
    let guess = report.launch.as_ref().filter(|it| it.shape_source == ShapeSource::Guessed);
    let title = match guess {
        Some(launch) => format!("Run on {gpu}, guessed shape {}", shape(launch.workgroup)),
        None => format!("Run on {gpu}"),
    };
    let verdict = run::verdict(report, "");
    let finding = report.diagnostics.iter().find(|found| found.code != Code::LdsBankConflict);

    let has_faults = report.diagnostics.iter().any(run::is_fault);
    let (Some(launch), true, false) = (&report.launch, report.complete, has_faults) else {
        let tone = match finding {
            Some(found) if found.severity == Severity::Error => Tone::Error,
            _ if has_faults => Tone::Warning,
            _ => Tone::Unsure,
        };
        let detail = finding.map(|found| capitalized(&found.message));
        // The first sentence alone has room.
        let headline =
            verdict.split(". ").next().unwrap_or_default().trim_end_matches('.').to_owned();
        return Card { title, headline, detail: detail.unwrap_or_default(), tone };
    };
    let Some(on_gpu) = report.gpus.iter().find(|it| it.gpu == gpu) else {
        let headline = "Not run on this GPU".to_owned();
        return Card {
            title,
            headline,
            detail: run::launch_sentences(report, launch),
            tone: Tone::Unsure,
        };
    };
    let Basis { evidence, rival_conflict_cycles, made_up, unaligned } = on_gpu.basis;
    let is_doubtful = made_up || evidence == Evidence::Assumed || rival_conflict_cycles.is_some();
    let (tone, answer) = match on_gpu.conflict_cycles {
        1.. => (Tone::Warning, format!("{}-way bank conflict", on_gpu.ways)),
        0 if unaligned => (Tone::Warning, "unaligned LDS access".to_owned()),
        0 => (
            if is_doubtful || guess.is_some() { Tone::Unsure } else { Tone::Good },
            "no bank conflict".to_owned(),
        ),
    };
    let standing = if is_doubtful { Standing::Assumed } else { Standing::Exact };
    let faults = run::with_coverage(verdict, report);
    let conflicts = banks::headline(std::slice::from_ref(on_gpu), true);
    Card {
        title,
        headline: capitalized(&standing.hedge(&answer)),
        detail: if tone == Tone::Warning {
            format!("{conflicts} {faults}")
        } else {
            format!("{faults} {conflicts}")
        },
        tone,
    }
}
