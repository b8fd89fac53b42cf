//! The instructions of the kernel in view, with their findings and with what each wait waits for.

use std::collections::BTreeMap;
use std::rc::Rc;

use ldscope::{Code, Diagnostic, Severity};
use ldscope_base::words::list;
use ldscope_report::report::run::FormRun;
use ldscope_report::report::run::listing::{CodeListing, WaitNote};
use yew::prelude::*;

use crate::linking::Anchor;
use crate::session::{Run, Session, SessionProps};
use crate::view::marks::{self, Mark};
use crate::view::viewer::{Content, Viewer};

/// Of a wait's operations.
const MOST_NAMED: usize = 8;

/// The run of the machine code in view.
fn run_of(session: &Session) -> Option<&FormRun> {
    let (answer, runs) = (session.state.answer.as_ref()?, &session.run.findings()?.runs);
    let run = if answer.is_code_only() { &runs.first } else { runs.second.as_ref()? };
    (Some(&*run.report.kernel) == answer.symbol()).then_some(run)
}

pub(super) fn is_fault(found: &Diagnostic) -> bool {
    found.code != Code::LdsBankConflict && found.severity != Severity::Note
}

/// Machine code makes up other values than IR does, and is given the IR's launch even where that is a
/// guess. So it shows only the kinds of fault that the run reports, and is no surer of them.
fn marks(session: &Session) -> Option<Vec<Mark>> {
    let (answer, run) = (session.state.answer.as_ref()?, run_of(session)?);
    let reported = &session.run.findings()?.report().diagnostics;
    let as_reported = |found: &Diagnostic| {
        let gravest =
            reported.iter().filter(|it| it.code == found.code).map(|it| it.severity).min()?;
        let mut found = found.clone();
        found.severity = found.severity.max(gravest);
        Some(found)
    };
    let faults: Vec<_> = run.report.diagnostics.iter().filter_map(as_reported).collect();
    Some(
        [marks::of_faults(answer, &faults, is_fault), marks::of_conflicts(answer, &run.report)]
            .concat(),
    )
}

fn lines(numbers: &[u32]) -> String {
    let mut named: Vec<_> = numbers.iter().take(MOST_NAMED).map(u32::to_string).collect();
    named.extend(
        (numbers.len() > MOST_NAMED).then(|| format!("{} more", numbers.len() - MOST_NAMED)),
    );
    list(&named)
}

fn remark(WaitNote { ended, left, .. }: &WaitNote) -> String {
    let ended = if ended.is_empty() { "nothing".to_owned() } else { lines(ended) };
    match left.is_empty() {
        true => format!("  ; waits for {ended}"),
        false => format!("  ; waits for {ended}; leaves {} in flight", lines(left)),
    }
}

/// The text, each of its lines' numbers, and the line of the text that has each number.
struct Written {
    text: Rc<String>,
    numbers: Rc<Vec<u32>>,
    places: BTreeMap<u32, u32>,
}

fn write(listing: Option<&CodeListing>, waits: &[WaitNote]) -> Written {
    let waits: BTreeMap<_, _> = waits.iter().map(|wait| (wait.line, wait)).collect();
    let (mut text, mut numbers, mut places) = (String::new(), Vec::new(), BTreeMap::new());
    for row in listing.iter().flat_map(|it| &it.rows) {
        numbers.push(row.line.unwrap_or(0));
        text += if row.line.is_some() { "  " } else { "" };
        text += &row.text;
        if let Some(line) = row.line {
            places.entry(line).or_insert(numbers.len() as u32);
            text += &waits.get(&line).map(|wait| remark(wait)).unwrap_or_default();
        }
        text.push('\n');
    }
    text.pop();
    Written { text: text.into(), numbers: numbers.into(), places }
}

#[component]
pub fn MachineCode(SessionProps { session }: &SessionProps) -> Html {
    let (state, listing) = (&session.state, session.listings.code.as_deref());
    let waits = run_of(session).map_or(&[][..], |run| &run.waits);
    let written =
        use_memo((session.listings.clone(), session.run.clone()), |_| write(listing, waits));
    let place = |line: &u32| written.places.get(line).copied();
    let marks = marks(session).into_iter().flatten();
    let marks: Vec<_> =
        marks.filter_map(|mark| Some(Mark { line: place(&mark.line)?, ..mark })).collect();
    let selected = session.linked().code;
    let wait = waits.iter().find(|wait| selected == [wait.line]);
    let usage = state.answer.as_ref().and_then(|answer| answer.usage());
    let content = Content {
        name: format!(
            "{:?} {} {}",
            state.work(),
            usage.map_or("", |it| &it.name),
            listing.is_some()
        ),
        text: written.text.clone(),
        numbers: Some(written.numbers.clone()),
        start: marks.first().map_or(1, |mark| mark.line),
        marks,
        selected: selected.iter().filter_map(place).collect(),
        related: wait.iter().flat_map(|wait| &wait.ended).filter_map(place).collect(),
    };
    let (pointing, numbers) = (session.clone(), written.numbers.clone());
    let on_line = move |line: u32| {
        if let Some(&number @ 1..) = numbers.get(line as usize - 1) {
            pointing.point(Anchor::Code(number));
        }
    };
    let is_other_code = usage.is_some_and(|it| it.compiled.is_none());
    let remark = match &session.listings.problem {
        _ if is_other_code && state.document().compiled.is_none() => "As it was before the edit",
        _ if is_other_code => "The files have none for this kernel on this GPU",
        _ if state.answer.as_ref().is_some_and(|it| !it.has_instructions()) => {
            "Instructions are read for gfx900 to gfx1250 only"
        }
        Some(problem) => problem,
        None if listing.is_none() => "Reading…",
        None if matches!(session.run, Run::Done(_)) && !waits.is_empty() => {
            "Each wait names the lines of its operations"
        }
        None => "",
    };
    html! {
        <>
            <div class="pane-title"><h2>{"Machine code"}</h2><span class="muted clipped">{remark}</span></div>
            <Viewer host={session.host.clone()} label="Machine code" content={Rc::new(content)}
                is_stale={is_other_code || state.refusal.is_some()} {on_line} />
        </>
    }
}
