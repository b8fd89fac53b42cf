//! The four strategies compared for one kernel.

use super::document::{Cell, Document, Table, Tone};
use super::figures::marked;
use super::gpus::per_gpu;
use crate::report::model::Usage;
use crate::report::model::{Kernel, StrategyCost};
use ldscope_base::words::number;
use ldscope_llc::options::Strategy;

/// Whether any strategy gives the kernel another size, or a look-up.
pub fn has_choice(kernel: &Kernel) -> bool {
    kernel.strategies.iter().any(|cost| {
        cost.table_lookups > 0
            || cost.lds_bytes.as_ref().is_ok_and(|&size| size != kernel.lds_bytes)
    })
}

pub fn strategies(document: &mut Document, kernel: &Kernel, chosen: Strategy, usages: &[&Usage]) {
    document.heading(2, "Strategies");
    document.add_table(strategy_table(kernel, chosen, usages));
    for cost in &kernel.strategies {
        if let Err(why) = &cost.lds_bytes {
            document.paragraph(format!("`{}` is impossible: {why}.", cost.strategy));
        }
    }
}

/// One row for each of [`Kernel::strategies`], with the occupancy on these GPUs.
pub fn strategy_table(kernel: &Kernel, chosen: Strategy, usages: &[&Usage]) -> Table {
    let row = |cost: &StrategyCost| {
        let mark = if cost.strategy == chosen { " (chosen)" } else { "" };
        let name = format!("{}{mark}", cost.strategy).into();
        match &cost.lds_bytes {
            &Ok(size) => vec![
                name,
                number(size).into(),
                number(cost.table_lookups).into(),
                outcomes(cost, usages).into(),
            ],
            Err(why) => {
                let impossible = Cell::toned("impossible", Tone::Error).with_notes([why.clone()]);
                vec![name, "-".into(), "-".into(), impossible]
            }
        }
    };
    let titles = ["Strategy", ">Static bytes", ">Table look-ups", "Waves/SIMD"];
    Table::new(&titles, kernel.strategies.iter().map(row).collect())
}

fn outcomes(cost: &StrategyCost, usages: &[&Usage]) -> String {
    let by_gpu = usages.iter().filter_map(|usage| {
        let outcome = usage.strategies.iter().find(|it| it.strategy == cost.strategy)?;
        let waves = match outcome.fits {
            true => marked(outcome.hardware_occupancy, usage.standing.of_occupancy_if_it_fits()),
            false => "DOES NOT FIT".to_owned(),
        };
        Some((waves, usage.gpu()))
    });
    per_gpu(by_gpu)
}
