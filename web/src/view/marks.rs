//! The signs in the panes' margins, for what the report and the run have found.

use ldscope::{AtomicOutcome, Diagnostic, RunReport};
use ldscope_protocol::answer::Answer;
use ldscope_protocol::message::Refusal;
use serde::Serialize;

use super::words;
use crate::state::State;

/// A `Note` of web/js/panes/paint.js.
#[derive(Clone, PartialEq, Serialize)]
pub struct Mark {
    pub line: u32,
    pub column: u32,
    pub kind: &'static str,
    pub title: String,
}

pub fn of_answer(state: &State) -> Vec<Mark> {
    match (&state.refusal, &state.answer) {
        (Some(Refusal::Input(diagnostics)), _) => diagnostics.iter().filter_map(mark).collect(),
        (None, Some(answer)) => {
            let atomics = answer.atomics.iter().map(|atomic| {
                let (name, gpu) = (words::outcome(atomic.outcome).name, answer.gpu());
                Mark {
                    line: atomic.line,
                    column: 1,
                    kind: match atomic.outcome {
                        AtomicOutcome::CasLoop => "loop",
                        AtomicOutcome::Native => "native",
                        _ => "atomic",
                    },
                    title: format!("Atomic on {gpu}: {name}"),
                }
            });
            let traces = answer.traces.iter().map(|trace| Mark {
                line: trace.at.line,
                column: 1,
                kind: "note",
                title: "Thread-trace marker".to_owned(),
            });
            let diagnostics = answer.diagnostics().filter_map(mark);
            diagnostics.chain(atomics).chain(traces).collect()
        }
        _ => Vec::new(),
    }
}

/// Both lines of each wanted finding on the GPU in view.
pub fn of_faults(
    answer: &Answer,
    findings: &[Diagnostic],
    is_wanted: impl Fn(&Diagnostic) -> bool,
) -> Vec<Mark> {
    let mut marks = Vec::new();
    for found in findings.iter().filter(|found| answer.concerns(found) && is_wanted(found)) {
        marks.extend(mark(found));
        marks.extend(found.related.iter().map(|other| Mark {
            line: other.line,
            column: 1,
            kind: found.severity.name(),
            title:
                format!("{}: {}", found.code, without_instruction(&other.message)).replace('`', ""),
        }));
    }
    marks
}

/// The mark stands on that instruction.
fn without_instruction(message: &str) -> &str {
    message.split(": `").next().unwrap_or(message)
}

/// Every access that loses cycles on the GPU in view.
pub fn of_conflicts(answer: &Answer, report: &RunReport) -> Vec<Mark> {
    let banks = report.gpus.iter().filter(|banks| banks.gpu == answer.gpu());
    let groups = banks.flat_map(|banks| &banks.groups).filter(|group| group.conflict_cycles > 0);
    let marks = groups.flat_map(|group| {
        let title = format!("{}-way bank conflict on {}", group.ways, answer.gpu());
        group.lines.iter().map(move |&line| Mark {
            line,
            column: 1,
            kind: "conflict",
            title: title.clone(),
        })
    });
    marks.collect()
}

fn mark(diagnostic: &Diagnostic) -> Option<Mark> {
    Some(Mark {
        line: diagnostic.line?,
        column: diagnostic.column.unwrap_or(1),
        kind: diagnostic.severity.name(),
        title: diagnostic.message.replace('`', ""),
    })
}
