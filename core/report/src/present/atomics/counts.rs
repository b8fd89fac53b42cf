//! The one count of loops and other atomics, in words.

use crate::present::document::Document;
use crate::report::model::AtomicCounts;
use crate::report::model::ModuleReport;
use ldscope_base::words::{count, gpu_list, group, number};

/// `2 CAS loops (1 hand-written), 5 native, 3 with cache operations`.
pub fn headline(counts: &AtomicCounts) -> String {
    tallies(counts).join(", ")
}

/// The parts of the [`headline`]. One says "no CAS loop" only where every atomic has an answer.
pub fn tallies(counts: &AtomicCounts) -> Vec<String> {
    let counted =
        |&(found, label): &(u32, &str)| (found > 0).then(|| format!("{} {label}", number(found)));
    let all = |parts: &[(u32, &str)]| Vec::from_iter(parts.iter().filter_map(counted));
    let kinds = all(&[
        (counts.handwritten_loops, "hand-written"),
        (counts.runtime_loops, "in runtime code"),
    ]);
    let kinds = if kinds.is_empty() { String::new() } else { format!(" ({})", kinds.join(", ")) };
    let loops = match (counts.cas_loops, counts.not_modelled + counts.unsupported) {
        (0, 0) => Some("no CAS loop".to_owned()),
        (0, _) => None,
        (loops, _) => Some(count(loops, "CAS loop") + &kinds),
    };
    let mut parts = all(&[(counts.unsupported, "that `llc` cannot compile")]);
    parts.extend(loops);
    parts.extend(all(&[
        (counts.not_modelled, "not modelled"),
        (counts.native, "native"),
        (counts.with_cache_operations, "with cache operations"),
    ]));
    parts
}

/// The summary's lines on the whole module.
pub fn summary(document: &mut Document, report: &ModuleReport) {
    let gpus = report.targets.iter().map(|target| target.gpu.name);
    let by_gpu = group(gpus.map(|gpu| (report.atomic_counts(gpu), gpu)));
    if by_gpu.iter().any(|(counts, _)| *counts != AtomicCounts::default()) {
        for (counts, gpus) in by_gpu {
            document.bullet(0, format!("Atomics on {}: {}.", gpu_list(&gpus), headline(&counts)));
        }
    }
}
