//! Tables with one row for each GPU.

use super::document::{Cell, Document, Table};
use super::figures::{disagreements, fit, limit, llvms_waves, marked, waves};
use super::occupancy::{explain_occupancy, other_encodings};
use crate::report::model::{GpuReport, KernelUsage, OtherLlvm, Report};
use ldscope_base::words::{bytes, capacity, group, list, number};
use ldscope_gpu::Abi;

const ENCODING_GRANULE: &str = ">Encoding granule";
const ALLOCATION_GRANULE: &str = ">Allocation granule";
const WAVES: &str = ">Waves/SIMD";

/// Whether a table has the columns on the register field, which only Mesa and PAL record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Shown,
    Hidden,
}

/// The GPUs and their granules, with no kernel.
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
        ["GPU", "Family", ">LDS limit", ENCODING_GRANULE, ALLOCATION_GRANULE, WAVES, "Products"];
    let mut document = Document::default();
    document.table(&titles, report.gpus.iter().map(row).collect());
    document.paragraph(format!("Sizes are in bytes. {}", super::method::provenance(report.llvm)));
    document
}

/// One kernel on every GPU: the table, what the ABI records, and the occupancy's arithmetic.
pub fn usage(document: &mut Document, report: &Report, index: usize) {
    let is_calculator =
        report.passes.is_none() && report.usages_of(index).all(|(_, usage)| usage.vgprs.is_none());
    let encoding =
        if report.abi != Abi::Hsa || is_calculator { Encoding::Shown } else { Encoding::Hidden };
    document.add_table(gpu_table(report.usages_of(index), encoding));
    if encoding == Encoding::Shown {
        document.paragraph(recorded(report, index));
    }
    let explained = report.usages_of(index).map(|(gpu, usage)| {
        let mut sentences = explain_occupancy(gpu, usage, report.llvm);
        sentences.extend(other_encodings(usage).filter(|_| encoding == Encoding::Shown));
        (sentences.join(" "), gpu.gpu.as_str())
    });
    for (explanation, gpus) in group(explained) {
        document.bullet(0, format!("{}: {explanation}", list(&gpus)));
    }
}

/// One row for each of these entries, in their order.
pub fn gpu_table<'a>(
    entries: impl Iterator<Item = (&'a GpuReport, &'a KernelUsage)>,
    encoding: Encoding,
) -> Table {
    let titles = [
        "GPU",
        "Fits",
        WAVES,
        ">LLVM says",
        "Limited by",
        ">Allocated",
        ">Waste",
        ALLOCATION_GRANULE,
        ENCODING_GRANULE,
        ">Field",
        ">Encoded",
    ];
    Table::new(&titles, entries.map(|(gpu, usage)| row(gpu, usage, encoding)).collect())
}

fn row(gpu: &GpuReport, usage: &KernelUsage, encoding: Encoding) -> Vec<Cell> {
    let compared = |own: u64, other: fn(&OtherLlvm) -> u64| {
        let others = disagreements(usage, &number(own), |it| number(other(it)));
        Cell::from(marked(own, usage.standing.lds)).with_notes(others)
    };
    let products = match gpu.products.as_slice() {
        [] => gpu.family.clone().unwrap_or_default(),
        products => products.join(", "),
    };
    let waste =
        usage.standing.lds.is_certain().then(|| number(usage.allocated_bytes - usage.total_bytes));
    let mut row = vec![
        Cell::from(gpu.gpu.clone()).with_notes([products]),
        fit(usage).with_notes([format!("of {}", capacity(gpu.limit_for(usage)))]),
        waves(usage).into(),
        llvms_waves(usage).map(number).unwrap_or_default().into(),
        limit(usage).unwrap_or_default().into(),
    ];
    row.extend(match encoding == Encoding::Shown || usage.total_bytes > 0 {
        true => [
            marked(usage.allocated_bytes, usage.standing.lds),
            waste.unwrap_or_default(),
            number(gpu.allocation_granule),
        ]
        .map(Cell::from),
        false => Default::default(),
    });
    row.extend(match encoding {
        Encoding::Shown => [
            number(gpu.encoding_granule).into(),
            compared(usage.granulated_lds_size, |other| other.granulated_lds_size),
            compared(usage.encoded_bytes, |other| other.encoded_bytes),
        ],
        Encoding::Hidden => Default::default(),
    });
    row
}

/// What the compiler's output holds for a kernel under the report's ABI.
pub fn recorded(report: &Report, index: usize) -> String {
    let by_gpu = |describe: fn(&KernelUsage) -> String| {
        per_gpu(report.usages_of(index).map(|(gpu, usage)| (describe(usage), gpu.gpu.as_str())))
    };
    let legend = "Field is the LDS size in `COMPUTE_PGM_RSRC2`, in encoding granules, and Encoded the bytes that it stands for.";
    match report.abi {
        Abi::Hsa => format!(
            "{legend} HSA leaves it 0 until dispatch, and records `.group_segment_fixed_size`: {}.",
            by_gpu(|usage| number(usage.recorded.hsa_bytes)),
        ),
        Abi::Mesa => format!(
            "{legend} Mesa records it as `granulated_lds_size`: {}.",
            by_gpu(|usage| number(usage.recorded.mesa_field)),
        ),
        Abi::Pal => format!(
            "{legend} PAL 2 records the OR of the module's fields: {}. PAL 3 records the largest size as `.lds_size`: {}.",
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
