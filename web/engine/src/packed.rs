//! A report on its way to JavaScript. Most GPUs have the same figures as another, and JavaScript
//! copies an object many times faster than wasm can build one. web/js/packed.js unpacks it.

use ldscope::{GpuReport, Report};
use serde::Serialize;

#[derive(Serialize)]
pub struct PackedReport {
    report: Report,
    holders: Holders,
}

/// For each GPU, the one that holds its field of this name: itself, or an earlier one.
#[derive(Serialize)]
struct Holders {
    kernels: Vec<usize>,
    atomics: Vec<usize>,
}

impl PackedReport {
    pub fn new(mut report: Report) -> Self {
        // Half of the strings are these few, and each new one costs a call of `TextDecoder`.
        for gpu in &report.gpus {
            let names = [&gpu.gpu].into_iter().chain(&gpu.family).chain(&gpu.products);
            names.for_each(|name| _ = wasm_bindgen::intern(name));
        }
        let kernels = clear_repeats(&mut report.gpus, |gpu| &mut gpu.kernels);
        let atomics = clear_repeats(&mut report.gpus, |gpu| &mut gpu.atomics);
        Self { report, holders: Holders { kernels, atomics } }
    }
}

fn clear_repeats<T: PartialEq>(
    gpus: &mut [GpuReport],
    list_of: fn(&mut GpuReport) -> &mut Vec<T>,
) -> Vec<usize> {
    let mut holders = Vec::new();
    for index in 0..gpus.len() {
        let list = std::mem::take(list_of(&mut gpus[index]));
        let mut earlier = (0..index).rev().filter(|&other| holders[other] == other);
        let holder = earlier.find(|&other| *list_of(&mut gpus[other]) == list);
        if holder.is_none() {
            *list_of(&mut gpus[index]) = list;
        }
        holders.push(holder.unwrap_or(index));
    }
    holders
}
