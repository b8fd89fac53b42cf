//! The layouts that would help, each with what it saves and costs on the GPUs that it is best for.

use std::cmp::Reverse;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{bracketed, names};
use crate::present::document::Document;
use crate::report::run::banks::model::{Cure, Evidence, RunGpu};
use ldscope_base::words::{bytes, code, count, group, number};

/// How many variables get advice, and how many layouts each. The JSON has all.
const SHOWN_VARIABLES: usize = 4;
const SHOWN_LAYOUTS: usize = 4;

/// One layout on one GPU.
type Found<'a> = (&'a RunGpu, &'a Cure);

pub(super) fn cures(document: &mut Document, gpus: &[RunGpu]) {
    let conflicting = gpus.iter().flat_map(|gpu| &gpu.groups).filter(|it| it.conflict_cycles > 0);
    let variables: IndexSet<_, FxBuildHasher> = conflicting.map(|it| &it.variable).collect();
    document.paragraph("Replaying every access with other layouts:");
    for variable in variables.into_iter().take(SHOWN_VARIABLES) {
        let all = gpus.iter().flat_map(|gpu| gpu.cures.iter().map(move |cure| (gpu, cure)));
        let own = all.filter(|(_, cure)| cure.variable == *variable);
        let mut layouts = group(own.map(|found| (&found.1.advice, found)));
        if layouts.is_empty() {
            let name = code(variable);
            document.bullet(
                0,
                format!("No padding or swizzle of {name} saves a quarter of its conflict cycles."),
            );
        }
        if layouts.len() > SHOWN_LAYOUTS {
            layouts.sort_by_key(|(_, found)| Reverse(found.len()));
        }
        for (advice, found) in layouts.into_iter().take(SHOWN_LAYOUTS) {
            document.bullet(0, format!("{advice} {}", cost(&found)));
            for (saving, alike) in group(found.iter().map(|&found| (saving(found.1), found))) {
                let gpus = names(alike.iter().map(|&(gpu, _)| gpu));
                document.bullet(1, format!("On {gpus} it saves {saving}{}.", doubts(&alike)));
            }
        }
    }
}

fn saving(cure: &Cure) -> String {
    let about = if cure.estimated { "about " } else { "" };
    let before = count(cure.saved_cycles + cure.remaining_cycles, "cycle");
    let rival = cure.basis.rival_conflict_cycles;
    let rival = rival.map(|cycles| format!(", but by the other source {} remain", number(cycles)));
    match cure.remaining_cycles {
        0 if !cure.estimated => format!("all {before}{}", rival.unwrap_or_default()),
        _ => {
            format!("{about}{} of {before}{}", number(cure.saved_cycles), rival.unwrap_or_default())
        }
    }
}

fn doubts(found: &[Found]) -> String {
    let is_assumed = |(_, cure): &Found| cure.basis.evidence == Evidence::Assumed;
    let words = if found.iter().all(is_assumed) { "assumed" } else { "assumed on some" };
    bracketed([found.iter().any(is_assumed).then(|| words.to_owned())])
}

fn cost<'a>(found: &[Found<'a>]) -> String {
    let [(_, first), ..] = found else { return String::new() };
    if first.extra_bytes == 0 {
        return "That takes no more LDS.".to_owned();
    }
    let loss = |&(gpu, cure): &Found<'a>| {
        let (from, to) = (cure.occupancy_before, cure.occupancy_after);
        let loss = match cure.fits {
            false => "the kernel no longer fits".to_owned(),
            true if to < from => format!("occupancy falls from {from} to {to}"),
            true => return None,
        };
        Some((loss, gpu))
    };
    let losses: Vec<_> = group(found.iter().filter_map(loss))
        .into_iter()
        .map(|(loss, gpus)| format!("{loss} on {}", names(gpus.into_iter())))
        .collect();
    let extra = bytes(first.extra_bytes);
    let caveat = if first.occupancy_is_upper_bound { " (registers aside)" } else { "" };
    match losses.is_empty() {
        true => format!("That takes {extra} and no occupancy."),
        false => format!("That takes {extra}; {}{caveat}.", losses.join("; ")),
    }
}
