//! A kernel's private arrays: where each goes on each GPU, why, and what that costs.

use super::document::Document;
use super::place;
use crate::report::model::{Home, PrivateArray, PrivateMemory, Region, RegionKind, Report};
use crate::words::{bytes, code, group, list, number, short_list};

/// Scratch arrays that have the same reason are named together, up to this many.
const MOST_NAMED_TOGETHER: usize = 6;

pub fn private_arrays(document: &mut Document, report: &Report, kernel: usize) {
    let by_gpu = report
        .usages_of(kernel)
        .filter_map(|(gpu, usage)| Some((usage.private.as_deref()?, gpu.gpu.as_str())));
    let alike = group(by_gpu);
    for (memory, gpus) in &alike {
        let on = if alike.len() > 1 { format!(" on {}", list(gpus)) } else { String::new() };
        document.heading(2, format!("Private arrays{on}"));
        describe(document, memory);
    }
}

pub fn describe(document: &mut Document, memory: &PrivateMemory) {
    let row = |region: &Region| {
        let holds = match region.kind {
            RegionKind::Private => code(&region.label),
            _ => format!("({})", region.label),
        };
        let [offset, size] =
            [region.offset, region.bytes].map(|it| it.map(number).unwrap_or_default());
        vec![offset, size, holds, region.line.map(number).unwrap_or_default()]
    };
    let titles = [">Offset", ">Bytes", "Added to LDS", ">Line"];
    document.table(&titles, memory.frame.iter().map(row).collect());
    let by_story = memory.arrays.iter().map(|it| ((it.home, &it.reason, &it.advice), it));
    for ((home, reason, advice), arrays) in group(by_story) {
        let home = match home {
            Home::Lds => "in LDS",
            Home::Scratch => "in scratch memory",
            Home::Registers => "in registers",
        };
        let advice = advice.as_ref().map(|advice| format!(" {advice}")).unwrap_or_default();
        document.bullet(0, format!("{}: {home}. {reason}{advice}", names(&arrays)));
    }
    if memory.omitted > 0 {
        document.bullet(0, format!("{} more are not listed.", number(memory.omitted)));
    }
    for sentence in memory.cost.iter().chain(&memory.caveat) {
        document.paragraph(sentence);
    }
}

fn names(arrays: &[&PrivateArray]) -> String {
    if let [only] = arrays {
        let place = place(only.line, &only.source);
        return format!("{}, {place}, {}", code(&only.name), bytes(only.bytes));
    }
    let names = arrays.iter().map(|array| code(&array.name));
    let total = arrays.iter().map(|array| array.bytes).sum();
    let names = short_list(names, arrays.len(), MOST_NAMED_TOGETHER);
    format!("{names}, {} in all", bytes(total))
}
