//! One section for each kernel: its byte map, its GPUs, the strategies and its stack.

use super::compiled::compiled_code;
use super::gpus::{Encoding, on_gpus};
use super::private::private_arrays;
use super::regions::{label_cell, region_remark};
use super::stack::dynamic_stack;
use super::strategies::{has_choice, strategies};
use crate::present::document::Document;
use crate::report::model::AsanBlock;
use crate::report::model::Kernel;
use crate::report::model::ModuleReport;
use crate::report::model::Premises;
use crate::report::model::Region;
use ldscope_base::words::bytes;
use ldscope_base::words::count;
use ldscope_base::words::number;

/// Kernels times GPUs in all the sections, whose text takes more memory than the report itself.
const MAX_GPU_ROWS: usize = 100_000;

pub fn kernels(document: &mut Document, report: &ModuleReport) {
    let shown = report.kernels.len().min(MAX_GPU_ROWS / report.targets.len().max(1));
    report.kernels[..shown].iter().for_each(|kernel| section(document, kernel, report.premises));
    if shown < report.kernels.len() {
        let left_out = count((report.kernels.len() - shown) as u64, "more kernel");
        document.heading(1, format!("{left_out}, not shown"));
        document.paragraph("Choose fewer GPUs to see more, or JSON, which has them all.");
    }
}

fn section(document: &mut Document, kernel: &Kernel, premises: Premises) {
    let usages: Vec<_> = kernel.own_usages().collect();
    document.heading(1, format!("Kernel {}, {}", kernel.name.code(), kernel.at));
    byte_map(document, kernel, &kernel.frame);
    on_gpus(document, &usages, Encoding::under(premises.abi));
    usages.iter().for_each(|usage| compiled_code(document, usage));
    private_arrays(document, &usages);
    if let Some(block) = &kernel.asan {
        document.heading(2, "Its block in global memory, under AddressSanitizer");
        byte_map(document, kernel, &block.regions);
        let sizes = [Some(sanitized_size(kernel, block)), plain_size(block)];
        document.paragraph(Vec::from_iter(sizes.into_iter().flatten()).join(". ") + ".");
    }
    if has_choice(kernel) {
        strategies(document, kernel, premises.strategy, &usages);
    }
    if kernel.dynamic_stack.is_some() {
        dynamic_stack(document, kernel);
    }
}

fn byte_map(document: &mut Document, kernel: &Kernel, regions: &[Region]) {
    let known = |value: Option<u64>| value.map_or("?".to_owned(), number);
    let row = |region: &Region| {
        vec![
            known(region.offset),
            known(region.bytes),
            label_cell(region),
            region.line.map(number).unwrap_or_default(),
            region_remark(kernel, region),
        ]
    };
    let titles = [">Offset", ">Bytes", "Holds", ">Line", "Why it is here"];
    document.table(&titles, regions.iter().map(row).collect());
}

pub fn sanitized_size(kernel: &Kernel, block: &AsanBlock) -> String {
    let dynamic = if kernel.uses_dynamic_lds() { ", and the dynamic part" } else { "" };
    format!("Sanitized: {} of global memory for each workgroup{dynamic}", bytes(block.bytes))
}

pub fn plain_size(block: &AsanBlock) -> Option<String> {
    Some(format!("Normal build: {} of LDS", bytes(block.plain_lds_bytes?)))
}
