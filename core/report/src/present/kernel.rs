//! One section for each kernel: its byte map, its GPUs, the strategies and its stack.

use super::compiled::compiled_code;
use super::document::Document;
use super::strategies::{has_choice, strategies};
use super::{gpus, place, private};
use crate::report::model::*;
use ldscope_base::words::{bytes, code, count, number};

/// Kernels times GPUs in all the sections, whose text takes more memory than the report itself.
const MAX_GPU_ROWS: usize = 100_000;

pub fn kernels(document: &mut Document, report: &Report) {
    let all = report.gpus[0].kernels.len();
    let shown = all.min(MAX_GPU_ROWS / report.gpus.len());
    for index in 0..shown {
        match report.kernels.get(index) {
            Some(kernel) => section(document, report, index, kernel),
            None => gpus::usage(document, report, index),
        }
    }
    if shown < all {
        let left_out = count((all - shown) as u64, "more kernel");
        document.heading(1, format!("{left_out}, not shown"));
        document.paragraph("Choose fewer GPUs to see more, or JSON, which has them all.");
    }
}

pub fn section(document: &mut Document, report: &Report, index: usize, kernel: &Kernel) {
    let (name, place) = (code(&kernel.display_name), place(kernel.line, &kernel.source));
    document.heading(1, format!("Kernel {name}, {place}"));
    byte_map(document, kernel, &kernel.frame);
    gpus::usage(document, report, index);
    report.usages_of(index).for_each(|(_, usage)| compiled_code(document, usage));
    private::private_arrays(document, report, index);
    if let Some(block) = &kernel.asan {
        asan_block(document, kernel, block);
    }
    if has_choice(kernel) {
        strategies(document, report, index);
    }
    if let Some(cause) = &kernel.dynamic_stack {
        dynamic_stack(document, kernel, cause);
    }
}

fn byte_map(document: &mut Document, kernel: &Kernel, regions: &[Region]) {
    let known = |value: Option<u64>| value.map_or("?".to_owned(), number);
    let row = |region: &Region| {
        vec![
            known(region.offset),
            known(region.bytes),
            label(region),
            region.line.map(number).unwrap_or_default(),
            region_remark(kernel, region),
        ]
    };
    let titles = [">Offset", ">Bytes", "Holds", ">Line", "Why it is here"];
    document.table(&titles, regions.iter().map(row).collect());
}

fn label(region: &Region) -> String {
    match region.kind {
        RegionKind::Variable | RegionKind::Dynamic => code(&region.label),
        // This label holds the variable's name.
        RegionKind::Padding if region.variable.is_some() => format!("({})", code(&region.label)),
        _ => format!("({})", region.label),
    }
}

/// Why a region is in a kernel's frame; empty for padding and the like.
pub fn region_remark(kernel: &Kernel, region: &Region) -> String {
    let usage = match region.path.is_empty() {
        _ if region.unreached => "NEVER REACHED, but part of the module struct".to_owned(),
        true => "used by the kernel".to_owned(),
        false => format!("via {}", path(kernel, &region.path)),
    };
    match region.kind {
        RegionKind::Variable => usage,
        RegionKind::Dynamic => format!("sized at launch; {usage}"),
        _ => String::new(),
    }
}

fn path(kernel: &Kernel, steps: &[CallStep]) -> String {
    let mut path = code(&kernel.display_name);
    for step in steps {
        if step.omitted_before > 0 {
            path += &format!(" → ({} more)", number(step.omitted_before));
        }
        let call = if step.indirect { "ASSUMED for an indirect or external call, " } else { "" };
        path += &format!(" → {} ({call}line {})", code(&step.display_name), step.line);
    }
    path
}

fn asan_block(document: &mut Document, kernel: &Kernel, block: &AsanBlock) {
    document.heading(2, "Its block in global memory, under AddressSanitizer");
    byte_map(document, kernel, &block.regions);
    let dynamic = if kernel.uses_dynamic_lds { " and the dynamic part" } else { "" };
    let plain = block
        .plain_lds_bytes
        .map(|size| format!(" Without the sanitizer it has {} of LDS.", bytes(size)));
    let plain = plain.unwrap_or_default();
    document.paragraph(format!("Each workgroup allocates {}{dynamic}.{plain}", bytes(block.bytes)));
}

fn dynamic_stack(document: &mut Document, kernel: &Kernel, cause: &StackCause) {
    document.heading(2, "Dynamic stack");
    document.bullet(0, format!("Cause, {}: {}", place(cause.line, &cause.source), cause.reason));
    if !cause.path.is_empty() {
        document.bullet(0, format!("Path: {}", path(kernel, &cause.path)));
    }
    document.bullet(0, &cause.help);
}
