//! Tables with one row for each GPU.

use super::document::{Cell, Document, Table};
use super::figures::{disagreements, fit, limit, llvms_waves, marked, waves};
use super::occupancy::{explain_occupancy, other_encodings};
use crate::report::model::{Gap, OtherLlvm, Standings, Usage};
use ldscope_base::words::{bytes, capacity, gpu_list, group, list, number};
use ldscope_gpu::Abi;
use ldscope_gpu::Gpu;
use ldscope_gpu::Llvm;
use ldscope_gpu::Target;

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
pub fn catalogue(targets: &[Target], llvm: Llvm) -> Document {
    let row = |target: &Target| {
        let (gpu, lds) = (target.gpu, target.lds());
        vec![
            gpu.name.to_owned(),
            gpu.family.unwrap_or_default().to_owned(),
            number(lds.per_workgroup),
            number(lds.encoding_granule),
            number(lds.allocation_granule),
            number(gpu.hardware_wave_slots()),
            Vec::from_iter(gpu.product_names()).join(", "),
        ]
    };
    let titles =
        ["GPU", "Family", ">LDS limit", ENCODING_GRANULE, ALLOCATION_GRANULE, WAVES, "Products"];
    let mut document = Document::default();
    document.table(&titles, targets.iter().map(row).collect());
    document.paragraph(format!("Sizes are in bytes. {}", super::method::provenance(llvm)));
    document
}

impl Encoding {
    pub fn under(abi: Abi) -> Self {
        if abi == Abi::Hsa { Self::Hidden } else { Self::Shown }
    }
}

/// One kernel on some GPUs: the table, what the ABI records, and the occupancy's arithmetic.
pub fn on_gpus(document: &mut Document, usages: &[&Usage], encoding: Encoding) {
    document.add_table(gpu_table(usages, encoding));
    if encoding == Encoding::Shown {
        recorded(usages).into_iter().for_each(|sentences| document.paragraph(sentences));
    }
    let explained = usages.iter().map(|usage| {
        let mut sentences = explain_occupancy(usage);
        sentences.extend(other_encodings(usage).filter(|_| encoding == Encoding::Shown));
        (sentences.join(" "), usage.gpu())
    });
    for (explanation, gpus) in group(explained) {
        document.bullet(0, format!("{}: {explanation}", list(&gpus)));
    }
}

/// Some products that hold a GPU, or else its family.
pub fn products(gpu: &Gpu) -> String {
    match Vec::from_iter(gpu.product_names()).as_slice() {
        [] => gpu.family.unwrap_or_default().to_owned(),
        products => products.join(", "),
    }
}

/// One row for each of these entries, in their order.
pub fn gpu_table(usages: &[&Usage], encoding: Encoding) -> Table {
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
    Table::new(&titles, usages.iter().map(|usage| row(usage, encoding)).collect())
}

fn row(usage: &Usage, encoding: Encoding) -> Vec<Cell> {
    let compared = |own: u64, other: fn(&OtherLlvm) -> u64| {
        let others = disagreements(usage, &number(own), |it| number(other(it)));
        Cell::from(marked(own, usage.standing.lds)).with_notes(others)
    };
    let lds = usage.target.lds();
    let waste =
        usage.standing.lds.is_certain().then(|| number(usage.allocated_bytes - usage.total_bytes));
    let mut row = vec![
        Cell::from(usage.gpu()).with_notes([products(usage.target.gpu)]),
        fit(usage).with_notes([format!("of {}", capacity(usage.lds_limit()))]),
        waves(usage).into(),
        llvms_waves(usage).map(number).unwrap_or_default().into(),
        limit(usage).unwrap_or_default().into(),
    ];
    row.extend(match encoding == Encoding::Shown || usage.total_bytes > 0 {
        true => [
            marked(usage.allocated_bytes, usage.standing.lds),
            waste.unwrap_or_default(),
            number(lds.allocation_granule),
        ]
        .map(Cell::from),
        false => Default::default(),
    });
    row.extend(match encoding {
        Encoding::Shown => [
            number(lds.encoding_granule).into(),
            compared(usage.granulated_lds_size, |other| other.granulated_lds_size),
            compared(usage.encoded_bytes, |other| other.encoded_bytes),
        ],
        Encoding::Hidden => Default::default(),
    });
    row
}

/// What the compiler's output holds for a kernel under its ABI.
pub fn recorded(usages: &[&Usage]) -> Option<String> {
    let by_gpu =
        |describe: fn(&Usage) -> String| per_gpu(usages.iter().map(|it| (describe(it), it.gpu())));
    let legend = "Field is the LDS size in `COMPUTE_PGM_RSRC2`, in encoding granules, and Encoded the bytes that it stands for.";
    Some(match usages.first()?.target.abi {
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
    })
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

/// As [`gpu_table`], but a sentence stands for the doubt in each row that the IR was not built for.
pub fn table_and_doubt(usages: &[&Usage], encoding: Encoding) -> (Table, Option<String>) {
    let (mut plain, mut doubted): (Vec<Usage>, _) =
        (usages.iter().copied().cloned().collect(), Vec::new());
    for usage in plain.iter_mut().filter(|usage| usage.standing.lacks(Gap::OtherGpu)) {
        let gaps = usage.standing.gaps.iter().copied().filter(|&gap| gap != Gap::OtherGpu);
        usage.standing = Standings::new(gaps.collect(), false, usage.fits);
        doubted.push(usage.gpu());
    }
    let doubt = (!doubted.is_empty()).then(|| {
        format!(
            "The IR was not built for {}, for which the source may choose other sizes.",
            gpu_list(&doubted)
        )
    });
    (gpu_table(&Vec::from_iter(&plain), encoding), doubt)
}
