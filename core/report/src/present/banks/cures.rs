//! The layouts that would help, the first GPU's first, each with what it does and costs on every GPU.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::names;
use crate::present::document::Document;
use crate::report::run::banks::effects;
use crate::report::run::banks::model::{Cure, RunGpu};
use ldscope_base::words::{bytes, code, group};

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
        let own = gpus.iter().flat_map(|gpu| &gpu.cures).filter(|cure| cure.variable == *variable);
        let layouts = group(own.map(|cure| (cure.change, cure)));
        if layouts.is_empty() {
            let name = code(variable);
            document.bullet(
                0,
                format!("No padding or swizzle of {name} saves a quarter of its conflict cycles."),
            );
        }
        for (change, cures) in layouts.into_iter().take(SHOWN_LAYOUTS) {
            let on_each = effects::on_each(gpus, variable, change);
            let found: Vec<_> = on_each.filter_map(|(gpu, cure)| Some((gpu, cure?))).collect();
            document.bullet(0, format!("{} {}", cures[0].advice, cost(&found)));
            for sentence in effects::sentences(gpus, variable, change) {
                document.bullet(1, sentence);
            }
        }
    }
}

fn cost<'a>(found: &[Found<'a>]) -> String {
    let [(_, first), ..] = found else { return String::new() };
    if first.extra_bytes == 0 {
        return "That takes no more LDS.".to_owned();
    }
    // A kernel that no longer fits has no occupancy.
    let loss = |&(gpu, cure): &Found<'a>| {
        let change = (cure.occupancy_before, cure.occupancy_after);
        (!cure.fits || change.1 < change.0).then_some((cure.fits.then_some(change), gpu))
    };
    let in_words = |(change, gpus): (Option<(u32, u32)>, Vec<&RunGpu>)| match (
        change,
        names(gpus.into_iter()),
    ) {
        (Some((from, to)), gpus) => format!("occupancy falls from {from} to {to} on {gpus}"),
        (None, gpus) => format!("the kernel no longer fits on {gpus}"),
    };
    let losses: Vec<_> = group(found.iter().filter_map(loss)).into_iter().map(in_words).collect();
    let extra = bytes(first.extra_bytes);
    let caveat = if first.occupancy_is_upper_bound { " (registers aside)" } else { "" };
    match losses.is_empty() {
        true => format!("That takes {extra} and no occupancy."),
        false => format!("That takes {extra}; {}{caveat}.", losses.join("; ")),
    }
}
