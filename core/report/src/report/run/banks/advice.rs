//! A layout as an instruction to the programmer, in elements where the variable has them.

use ldscope_base::words::{code, count, number};
use ldscope_sim::observe::banks::{Change, Rows};

pub(super) fn advice(variable: &str, rows: Rows, change: Change) -> String {
    let (name, each) = (code(variable), rows.element_bytes);
    let unit = if each == 1 { "byte" } else { "element" };
    let flat = if rows.row_bytes.is_some() { ", counted over all rows," } else { "" };
    match change {
        Change::Padding { row_bytes, pad_bytes } => {
            let (row, pad) = (row_bytes / each, pad_bytes / each);
            if rows.row_bytes == Some(row_bytes) {
                format!(
                    "Pad each row of {name} from {} to {}.",
                    number(row),
                    count(row + pad, unit)
                )
            } else {
                let index = format!("i + i / {row}{}", times(pad));
                let (row, pad) = (number(row), count(pad, unit));
                format!(
                    "Pad {name} with {pad} after every {row}: move {unit} `i`{flat} to `{index}`."
                )
            }
        }
        Change::Swizzle { row_bytes, chunk_bytes, rows_per_step, steps } => {
            let step = |counter: &str, period: u32| {
                let slowed = if period == 1 { String::new() } else { format!(" / {period}") };
                format!("({counter}{slowed} % {steps}{})", times(chunk_bytes / each))
            };
            if rows.row_bytes == Some(row_bytes) {
                let step = step("row", rows_per_step);
                format!("Swizzle {name}: move `[row][column]` to `[row][column ^ {step}]`.")
            } else {
                let step = step("i", row_bytes / each * rows_per_step);
                format!("Swizzle {name}: move {unit} `i`{flat} to `i ^ {step}`.")
            }
        }
    }
}

fn times(factor: u32) -> String {
    if factor == 1 { String::new() } else { format!(" * {factor}") }
}
