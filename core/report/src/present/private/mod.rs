//! A kernel's private arrays: where each goes on each GPU, why, and what that costs.

use super::regions::label_cell;
use crate::report::model::ArrayFate;
use crate::report::model::Usage;
use indexmap::IndexMap;
use ldscope_llc::passes::promote::Obstacle;
use rustc_hash::FxBuildHasher;

use super::document::Document;
use crate::report::model::{Home, PrivateArray, PrivateMemory, Region};
use ldscope_base::words::{bytes, code, gpu_list, group, number, short_list};

mod reasons;

pub use reasons::{advice, caveat, cost, reason};

/// Arrays that have the same reason are named together, up to this many.
const MOST_NAMED_TOGETHER: usize = 6;

/// What several GPUs have in common is said once.
pub fn private_arrays(document: &mut Document, usages: &[&Usage]) {
    let by_gpu: Vec<_> =
        usages.iter().filter_map(|it| Some((it.private.as_deref()?, it.gpu()))).collect();
    if by_gpu.is_empty() {
        return;
    }
    document.heading(2, "Private arrays");
    let only_on = |gpus: &[&str]| (gpus.len() < by_gpu.len()).then(|| gpu_list(gpus));
    let grown = by_gpu.iter().filter(|(memory, _)| !memory.frame.is_empty());
    for (frame, gpus) in group(grown.map(|&(memory, gpu)| (&memory.frame, gpu))) {
        if let Some(gpus) = only_on(&gpus) {
            document.paragraph(format!("On {gpus}:"));
        }
        byte_map(document, frame);
    }
    let mut gpus_of = IndexMap::<String, Vec<&str>, FxBuildHasher>::default();
    for (memory, gpus) in group(by_gpu.iter().copied()) {
        for statement in statements(memory) {
            gpus_of.entry(statement).or_default().extend(&gpus);
        }
    }
    let mut all: Vec<_> = gpus_of.into_iter().collect();
    all.sort_by_key(|(_, gpus)| only_on(gpus).is_some());
    for (gpus, alike) in group(all.iter().map(|(statement, gpus)| (only_on(gpus), statement))) {
        match (gpus, &alike[..]) {
            (None, _) => alike.iter().for_each(|&statement| document.bullet(0, statement)),
            (Some(gpus), [only]) => document.bullet(0, format!("{gpus}: {only}")),
            (Some(gpus), _) => {
                document.bullet(0, format!("{gpus}:"));
                alike.iter().for_each(|&statement| document.bullet(1, statement));
            }
        }
    }
}

/// For one GPU.
pub fn describe(document: &mut Document, memory: &PrivateMemory) {
    byte_map(document, &memory.frame);
    statements(memory).for_each(|statement| document.bullet(0, statement));
}

fn byte_map(document: &mut Document, frame: &[Region]) {
    let row = |region: &Region| {
        let [offset, size] =
            [region.offset, region.bytes].map(|it| it.map(number).unwrap_or_default());
        vec![offset, size, label_cell(region), region.line.map(number).unwrap_or_default()]
    };
    let titles = [">Offset", ">Bytes", "Added to LDS", ">Line"];
    document.table(&titles, frame.iter().map(row).collect());
}

fn statements(memory: &PrivateMemory) -> impl Iterator<Item = String> {
    // Where LDS has no room, the reason gives the array's size.
    let by_story = memory
        .arrays
        .iter()
        .map(|it| ((&it.fate, &it.remedy, lacks_room(it).then_some(it.bytes)), it));
    let stories = group(by_story).into_iter().map(|(_, arrays)| {
        let (reason, advice) = (reason(arrays[0]), advice(arrays[0]));
        let home = match arrays[0].home() {
            Home::Lds => "in LDS",
            Home::Scratch => "in scratch memory",
            Home::Registers => "in registers",
        };
        let advice = advice.as_ref().map(|advice| format!(" {advice}")).unwrap_or_default();
        format!("{}: {home}. {reason}{advice}", names(&arrays))
    });
    let omitted =
        (memory.omitted > 0).then(|| format!("{} more are not listed.", number(memory.omitted)));
    stories.chain(omitted).chain(memory.cost.map(cost)).chain(memory.doubt.map(caveat))
}

fn names(arrays: &[&PrivateArray]) -> String {
    if let [only] = arrays {
        let place = &only.at;
        return format!("{}, {place}, {}", code(&only.name), bytes(only.bytes));
    }
    let names = arrays.iter().map(|array| code(&array.name));
    let total = arrays.iter().map(|array| array.bytes).sum();
    let names = short_list(names, arrays.len(), MOST_NAMED_TOGETHER);
    format!("{names}, {} in all", bytes(total))
}

fn lacks_room(array: &PrivateArray) -> bool {
    matches!(array.fate, ArrayFate::Scratch { not_lds: Obstacle::NoRoom { .. }, .. })
}
