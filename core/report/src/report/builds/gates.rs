//! Bounds that make a CI job fail. A figure that is not settled never passes one.

use super::row::{Measure, rows};
use super::unknown::{left_out, not_known};
use crate::report::model::KernelList;
use crate::report::model::{Code, Diagnostic};
use ldscope_base::words::number;

/// A floor for occupancy, or a ceiling for any other measure.
#[derive(Clone, Copy)]
pub struct Gate {
    pub measure: Measure,
    pub bound: u64,
}

/// An error for each kernel that is past a bound, and one for all whose figure is unknown.
pub fn check(list: &KernelList, gates: &[Gate]) -> Vec<Diagnostic> {
    let (rows, mut failures) = (rows(list), Vec::new());
    for &Gate { measure, bound } in gates {
        let mut unknown = Vec::new();
        for row in &rows {
            if let Some(figure) = row.figure(measure).filter(|it| measure.is_worse(it.value, bound))
            {
                let side = if measure == Measure::Occupancy { "floor" } else { "ceiling" };
                let (subject, value) =
                    (row.subject(), figure.standing.hedge(&number(figure.value)));
                let message = format!(
                    "{subject}: {measure} is {value}, past the {side} of {}",
                    number(bound)
                );
                let error =
                    Diagnostic::error(Code::GateFailed, message).on_gpus(&[row.usage.gpu()]);
                failures.push(error.about(&row.usage.name));
            } else if !row.is_settled(measure) {
                unknown.push(row);
            }
        }
        failures.extend(not_known(measure, &unknown));
    }
    if !gates.is_empty() {
        let nothing = || Diagnostic::error(Code::GateFailed, "there is no kernel to check");
        failures.extend(if rows.is_empty() { vec![nothing()] } else { left_out(list) });
    }
    failures
}
