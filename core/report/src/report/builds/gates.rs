//! Bounds that make a CI job fail. A figure passes only if it is settled, or is a bound that proves it.

use super::row::{Figure, Measure, rows};
use super::unknown::{left_out, not_known};
use crate::report::model::KernelList;
use crate::report::model::Standing;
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
            // For each end of the range in which the real figure lies.
            let is_past =
                |(least, most): (u64, u64)| [least, most].map(|it| measure.is_worse(it, bound));
            let figure = row.figure(measure);
            let is_proved =
                |it: Figure| it.standing != Standing::Assumed && is_past(it.range()) == [false; 2];
            if let Some(figure) = figure.filter(|it| is_past(it.range()) == [true; 2]) {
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
            } else if !row.is_settled(measure) && !figure.is_some_and(is_proved) {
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
