//! Tables with one row for each GPU.

use super::document::Document;
use crate::options::Abi;
use crate::present::occupancy::{best_case, explain_occupancy, limit_label};
use crate::report::model::{GpuReport, KernelUsage, Report};
use crate::words::{bytes, group, list, number};

/// The GPUs and their granules, with no kernel.
#[cfg(feature = "cli")]
pub fn catalogue(report: &Report) -> Document {
    let row = |gpu: &GpuReport| {
        vec![
            gpu.gpu.clone(),
            gpu.family.clone().unwrap_or_default(),
            number(gpu.lds_limit),
            number(gpu.encoding_granule),
            number(gpu.allocation_granule),
            number(gpu.max_occupancy),
            gpu.products.join(", "),
        ]
    };
    let titles =
        ["GPU", "Family", ">LDS limit", ">Encodes in", ">Allocates in", ">Waves/SIMD", "Products"];
    let mut document = Document::default();
    document.table(&titles, report.gpus.iter().map(row).collect());
    document.paragraph(format!("Sizes are in bytes. {}", super::summary::provenance(report.llvm)));
    document
}

/// One kernel on every GPU: the table, what the ABI records, and the occupancy's arithmetic.
pub fn usage(document: &mut Document, report: &Report, index: usize) {
    let titles = [
        "GPU",
        ">Waves/SIMD",
        "Limited by",
        ">Field",
        ">Unit",
        ">Encoded",
        ">Block",
        ">Allocated",
        ">Waste",
        "Product",
    ];
    let rows = report.gpus.iter().map(|gpu| row(gpu, &gpu.kernels[index]));
    document.table(&titles, rows.collect());
    let first = &report.gpus[0].kernels[index];
    let mut notes = vec![recorded(report, index)];
    notes.extend(best_case(first));
    document.paragraph(notes.join(" "));
    let explained = report.gpus.iter().map(|gpu| {
        let sentences = explain_occupancy(gpu, &gpu.kernels[index], report.llvm);
        (sentences.join(" "), gpu.gpu.as_str())
    });
    for (explanation, gpus) in group(explained) {
        document.bullet(0, format!("{}: {explanation}", list(&gpus)));
    }
}

fn row(gpu: &GpuReport, usage: &KernelUsage) -> Vec<String> {
    // A star sends the reader to the sentence on other versions below the table.
    let starred = |value: u64, differs: bool| number(value) + if differs { "*" } else { " " };
    let others = || usage.other_llvm.iter();
    let (waves, limit) = match usage.fits {
        true => (
            starred(usage.occupancy.into(), others().any(|it| it.occupancy != usage.occupancy)),
            limit_label(usage.residency.limited_by),
        ),
        false => ("- ".to_owned(), "DOES NOT FIT"),
    };
    let field = usage.granulated_lds_size;
    vec![
        gpu.gpu.clone(),
        waves,
        limit.to_owned(),
        starred(field, usage.fits && others().any(|it| it.granulated_lds_size != field)),
        number(gpu.encoding_granule),
        number(usage.encoded_bytes),
        number(gpu.allocation_granule),
        number(usage.allocated_bytes),
        number(usage.allocated_bytes - usage.total_bytes),
        gpu.products.first().cloned().unwrap_or_default(),
    ]
}

fn recorded(report: &Report, index: usize) -> String {
    let by_gpu = |describe: fn(&KernelUsage) -> String| {
        per_gpu(report.gpus.iter().map(|gpu| (describe(&gpu.kernels[index]), gpu.gpu.as_str())))
    };

    match report.abi {
        Abi::Hsa => format!(
            "HSA records `.group_segment_fixed_size` {} and leaves the field 0 until dispatch.",
            report.gpus[0].kernels[index].recorded.hsa_bytes,
        ),
        Abi::Mesa => format!(
            "Mesa records the field as `granulated_lds_size`: {}.",
            by_gpu(|usage| number(usage.recorded.mesa_field)),
        ),
        Abi::Pal => format!(
            "PAL 2 records the OR of the module's fields: {}. PAL 3 records the largest size as `.lds_size`: {}.",
            by_gpu(|usage| number(usage.recorded.pal2_field)),
            by_gpu(|usage| bytes(usage.recorded.pal3_bytes)),
        ),
    }
}

/// `8 on gfx90a and gfx942; 16 on gfx1100`, or the value alone if all GPUs agree.
pub fn per_gpu<'a>(values: impl Iterator<Item = (String, &'a str)>) -> String {
    match group(values).as_slice() {
        [(value, _)] => value.clone(),
        groups => {
            let each = groups.iter().map(|(value, gpus)| format!("{value} on {}", list(gpus)));
            each.collect::<Vec<_>>().join("; ")
        }
    }
}
