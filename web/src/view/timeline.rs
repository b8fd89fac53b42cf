//! One wave's copies, waits and barriers from top to bottom, with a bar for each copy in flight.

use ldscope_report::report::run::KernelRuns;
use ldscope_report::report::run::timeline::{Flight, RowKind, Timeline, TimelineRow};
use yew::prelude::*;

use super::widgets::{line_link, sentence};
use crate::session::Session;

/// That of the first form which has the missing wait.
pub fn of_fault(session: &Session, runs: &KernelRuns) -> Option<Html> {
    first(session, runs, true).filter(|_| misses_a_wait(runs))
}

pub fn of_sound_run(session: &Session, runs: &KernelRuns) -> Option<Html> {
    let drawn = first(session, runs, false).filter(|_| !misses_a_wait(runs))?;
    Some(html! { <><h3>{"Copies and waits"}</h3>{drawn}</> })
}

fn misses_a_wait(runs: &KernelRuns) -> bool {
    runs.first.report.diagnostics.iter().any(|it| it.code == ldscope::Code::MissingWait)
}

fn first(session: &Session, runs: &KernelRuns, with_fault: bool) -> Option<Html> {
    let of_code =
        runs.second.as_ref().and_then(|run| Some((run.timeline.as_ref()?, session.in_code())));
    let mut all = runs.first.timeline.iter().map(|it| (it, session.clone())).chain(of_code);
    all.find(|it| it.0.shows_fault() == with_fault)
        .map(|(timeline, session)| draw(&session, timeline))
}

/// Flights that do not overlap share a column.
fn columns(flights: &[Flight]) -> Vec<Vec<&Flight>> {
    let mut columns = Vec::<Vec<&Flight>>::new();
    for flight in flights {
        let is_free = |column: &&mut Vec<&Flight>| {
            column.iter().all(|it| it.end.is_some() && it.end < flight.start)
        };
        match columns.iter_mut().find(is_free) {
            Some(column) => column.push(flight),
            None => columns.push(vec![flight]),
        }
    }
    columns
}

fn bar(column: &[&Flight], row: usize) -> Html {
    let is_there = |it: &&&Flight| it.start <= Some(row) && it.end.is_none_or(|end| row <= end);
    let class = column.iter().find(is_there).map(|flight| {
        let parts = [
            (true, "flight"),
            (flight.start == Some(row), "starts"),
            (flight.end == Some(row), "ends"),
            (flight.is_let_down, "let-down"),
        ];
        Classes::from_iter(parts.into_iter().filter(|part| part.0).map(|part| part.1))
    });
    html! { <td {class} aria-hidden="true" /> }
}

fn draw(session: &Session, timeline: &Timeline) -> Html {
    let columns = columns(&timeline.flights);
    let row = |(at, TimelineRow { at: place, kind, text }): (usize, &TimelineRow)| {
        let class = match kind {
            RowKind::Early => "early",
            RowKind::Barrier => "barrier",
            RowKind::Wait => "wait",
            RowKind::Copy | RowKind::Access => "",
        };
        html! {
            <tr {class}>
                {for columns.iter().map(|column| bar(column, at))}
                <td class="wraps">{(*kind == RowKind::Early).then_some("✕ ")}{sentence(text)}</td>
                <td class="place">{line_link(session, place.line, place.source.as_ref())}</td>
            </tr>
        }
    };
    let verdict =
        if timeline.shows_fault() { " The red one still is when its bytes are used." } else { "" };
    html! {
        <figure class="timeline">
            <figcaption class="muted">
                {format!("What wave {} does, in order. A bar is a copy in flight, until a wait ends it.{verdict}", timeline.wave)}
            </figcaption>
            <table aria-label="Timeline"><tbody>{for timeline.rows.iter().enumerate().map(row)}</tbody></table>
        </figure>
    }
}
