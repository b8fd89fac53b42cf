//! One section for each kernel: its byte map, its GPUs, the strategies and its stack.

use super::document::Document;
use super::{gpus, place, private};
use crate::report::model::*;
use crate::words::{bytes, code, number};

pub fn kernels(document: &mut Document, report: &Report) {
    for index in 0..report.gpus[0].kernels.len() {
        match report.kernels.get(index) {
            Some(kernel) => section(document, report, index, kernel),
            None => gpus::usage(document, report, index),
        }
    }
}

/// The summary has already said all there is about a kernel that nothing holds back.
fn section(document: &mut Document, report: &Report, index: usize, kernel: &Kernel) {
    let is_limited = |gpu: &GpuReport| gpu.kernels[index].residency.limited_by != Limit::WaveSlots;
    let has_figures = !kernel.frame.is_empty()
        || private::has_private_arrays(report, index)
        || report.gpus.iter().any(is_limited);
    let has_choice = kernel.strategies.iter().any(|cost| {
        cost.table_lookups > 0 || cost.lds_bytes.is_some_and(|size| size != kernel.lds_bytes)
    });
    if !has_figures && !has_choice && kernel.dynamic_stack.is_none() {
        return;
    }
    let (name, place) = (code(&kernel.display_name), place(kernel.line, &kernel.source));
    document.heading(1, format!("Kernel {name}, {place}"));
    byte_map(document, kernel, &kernel.frame);
    if has_figures {
        gpus::usage(document, report, index);
    }
    private::private_arrays(document, report, index);
    if let Some(block) = &kernel.asan {
        asan_block(document, kernel, block);
    }
    if has_choice {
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
            remark(kernel, region),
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

fn remark(kernel: &Kernel, region: &Region) -> String {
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

fn strategies(document: &mut Document, report: &Report, index: usize) {
    document.heading(2, "Strategies");
    let costs = &report.kernels[index].strategies;
    let row = |cost: &StrategyCost| {
        let chosen = if cost.strategy == report.strategy { " (chosen)" } else { "" };
        let name = format!("{}{chosen}", cost.strategy);
        match cost.lds_bytes {
            Some(size) => {
                vec![name, number(size), number(cost.table_lookups), outcomes(report, index, cost)]
            }
            None => vec![name, "-".to_owned(), "-".to_owned(), "impossible".to_owned()],
        }
    };
    let titles = ["Strategy", ">Bytes", ">Table look-ups", "Waves/SIMD"];
    document.table(&titles, costs.iter().map(row).collect());
    for cost in costs {
        if let Some(why) = &cost.impossible {
            document.paragraph(format!("`{}` is impossible: {why}.", cost.strategy));
        }
    }
}

fn outcomes(report: &Report, index: usize, cost: &StrategyCost) -> String {
    let by_gpu = report.gpus.iter().filter_map(|gpu| {
        let outcome =
            gpu.kernels[index].strategies.iter().find(|it| it.strategy == cost.strategy)?;
        let waves =
            if outcome.fits { number(outcome.occupancy) } else { "DOES NOT FIT".to_owned() };
        Some((waves, gpu.gpu.as_str()))
    });
    gpus::per_gpu(by_gpu)
}

fn dynamic_stack(document: &mut Document, kernel: &Kernel, cause: &StackCause) {
    document.heading(2, "Dynamic stack");
    document.bullet(0, format!("Cause, {}: {}", place(cause.line, &cause.source), cause.reason));
    if !cause.path.is_empty() {
        document.bullet(0, format!("Path: {}", path(kernel, &cause.path)));
    }
    document.bullet(0, &cause.help);
}
