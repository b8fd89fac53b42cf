//! The layouts that would help, each with what it saves and costs on the GPUs that it is best for.

use super::{bracketed, names};
use crate::present::document::Document;
use crate::report::run::banks::model::{Cure, Evidence, RunGpu};
use crate::words::{bytes, code, count, group, number};

/// How many variables get advice. The JSON has all.
const SHOWN_VARIABLES: usize = 4;

pub(super) fn cures(document: &mut Document, gpus: &[RunGpu]) {
    let mut variables = Vec::new();
    for group in gpus.iter().flat_map(|gpu| &gpu.groups).filter(|group| group.conflict_cycles > 0) {
        if variables.len() < SHOWN_VARIABLES && !variables.contains(&&group.variable) {
            variables.push(&group.variable);
        }
    }
    document.paragraph("Replaying every access with other layouts:");
    for variable in variables {
        let all = gpus.iter().flat_map(|gpu| gpu.cures.iter().map(move |cure| (gpu, cure)));
        let own = all.filter(|(_, cure)| cure.variable == *variable);
        let by_advice = group(own.map(|(gpu, cure)| (&cure.advice, (outcome(cure), gpu))));
        if by_advice.is_empty() {
            let name = code(variable);
            document.bullet(
                0,
                format!("No padding or swizzle of {name} saves a quarter of its conflict cycles."),
            );
        }
        for (advice, outcomes) in by_advice {
            document.bullet(0, advice.as_str());
            for (outcome, gpus) in group(outcomes) {
                document.bullet(1, format!("On {} this {outcome}.", names(gpus.into_iter())));
            }
        }
    }
}

fn outcome(cure: &Cure) -> String {
    let about = if cure.estimated { "about " } else { "" };
    let before = count(cure.saved_cycles + cure.remaining_cycles, "cycle");
    let saved = match cure.remaining_cycles {
        0 => "all".to_owned(),
        _ => format!("{} of", number(cure.saved_cycles)),
    };
    let (extra, from, to) = (bytes(cure.extra_bytes), cure.occupancy_before, cure.occupancy_after);
    let occupancy =
        if cure.occupancy_is_upper_bound { "occupancy, registers aside," } else { "occupancy" };
    let cost = match cure.extra_bytes {
        0 => "for no more LDS".to_owned(),
        _ if !cure.fits => format!("for {extra}, with which the kernel does not fit"),
        _ if from == to => format!("for {extra}; {occupancy} stays {from}"),
        _ => format!("for {extra}; {occupancy} falls from {from} to {to}"),
    };
    let assumed = (cure.basis.evidence == Evidence::Assumed).then(|| "assumed".to_owned());
    let rival = cure.basis.rival_conflict_cycles;
    let rival = rival.map(|cycles| format!("by the other source {} remain", number(cycles)));
    let doubts = bracketed([assumed, rival]);
    format!("saves {about}{saved} {before}{doubts} {cost}")
}
