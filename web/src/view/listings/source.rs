//! The user's source, with the findings on its lines.

use std::rc::Rc;

use ldscope::Diagnostic;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::machine::is_fault;
use crate::linking::{Anchor, Spot, spots};
use crate::session::{Session, SessionProps};
use crate::view::marks::{self, Mark};
use crate::view::viewer::{Content, Viewer};
use crate::view::widgets;

/// The names that debug information gives to opened files, each with that file's path.
pub fn opened_sources(session: &Session) -> Vec<(&str, &str)> {
    let (Some(opened), links) = (&session.opened, session.links()) else { return Vec::new() };
    let names = [links.ir, links.code].into_iter().flatten().flat_map(|it| &it.files);
    names.filter_map(|name| Some((&**name, opened.files.source_named(name)?))).collect()
}

/// The run's faults, its conflicts, and then what the report says of the kernel in view.
fn findings(session: &Session) -> Vec<(Spot, Mark)> {
    let (links, mut all) = (session.links(), Vec::new());
    let Some(answer) = &session.state.answer else { return all };
    let mut add = |origins, marks: Vec<Mark>| {
        for mark in marks {
            all.extend(
                spots(origins, mark.line).into_iter().rev().map(|spot| (spot, mark.clone())),
            );
        }
    };
    let own = if links.has_ir { links.ir } else { links.code };
    let report = session.run.findings().map(|it| it.report());
    if let Some(report) = report.filter(|it| Some(&*it.kernel) == answer.symbol()) {
        let is_in_code = |it: &Diagnostic| it.file.is_some();
        add(
            own,
            marks::of_faults(answer, &report.diagnostics, |it| is_fault(it) && !is_in_code(it)),
        );
        add(
            links.code,
            marks::of_faults(answer, &report.diagnostics, |it| is_fault(it) && is_in_code(it)),
        );
        add(own, marks::of_conflicts(answer, report));
    }
    let in_other_kernel = |line: u32| {
        let mut others = answer.kernels.iter().filter(|it| Some(&*it.name) != answer.symbol());
        others.any(|it| (it.line..=it.last_line).contains(&line))
    };
    let mut reported = marks::of_answer(&session.state);
    reported
        .retain(|it| ["error", "warning", "loop"].contains(&it.kind) && !in_other_kernel(it.line));
    add(links.ir.filter(|_| session.state.refusal.is_none()), reported);
    all
}

/// Where the kernel in view starts.
fn start_of_kernel(session: &Session) -> Option<Spot> {
    let links = session.links();
    match session.state.answer.as_ref()?.kernel() {
        Some(kernel) => spots(links.ir, kernel.at.line).pop(),
        None => spots(links.code, links.code?.links.first()?.line).into_iter().next(),
    }
}

#[component]
pub fn SourceCode(SessionProps { session }: &SessionProps) -> Html {
    let sources = opened_sources(session);
    let path_of = |spot: &Spot| sources.iter().find(|it| it.0 == spot.file).map(|it| it.1);
    let (selected, findings, start) =
        (session.linked().source, findings(session), start_of_kernel(session));
    let worth_reading = || findings.iter().map(|it| &it.0).chain(&start);
    let shown = selected.iter().rev().chain(worth_reading()).find_map(path_of);
    let (name, path) = sources
        .iter()
        .find(|it| Some(it.1) == shown)
        .or(sources.first())
        .copied()
        .unwrap_or_default();
    let is_here = |spot: &&Spot| path_of(spot) == Some(path);
    let text = use_text(session, path);
    let marks = findings.iter().filter(|it| is_here(&&it.0));
    let content = Content {
        name: format!("{path} {} {:?}", text.is_some(), session.state.document().kernel),
        text: text.unwrap_or_default(),
        marks: marks
            .map(|(spot, mark)| Mark { line: spot.line, column: 1, ..mark.clone() })
            .collect(),
        selected: selected.iter().filter(is_here).map(|spot| spot.line).collect(),
        start: worth_reading().find(is_here).map_or(1, |spot| spot.line),
        ..Content::default()
    };
    let point = {
        let session = session.clone();
        Callback::from(move |(file, line)| session.point(Anchor::Source(Spot { file, line })))
    };
    let file = name.to_owned();
    let mut choices = Vec::new();
    for &source in &sources {
        choices.extend(choices.iter().all(|it: &(_, _)| it.1 != source.1).then_some(source));
    }
    let links = session.links();
    let has_lines = [links.ir, links.code].into_iter().flatten().any(|it| !it.links.is_empty());
    html! {
        <>
            <div class="pane-title">
                if choices.len() > 1 {
                    {widgets::select("Source", &choices, name, point.reform(|file| (file, 0)))}
                } else {
                    <h2>{"Source"}</h2><span class="name clipped">{path}</span>
                }
                if !has_lines {
                    <span class="muted">{widgets::sentence("Compile with `-g` for findings on its lines")}</span>
                }
            </div>
            <Viewer host={session.host.clone()} label="Source" content={Rc::new(content)} is_stale=false
                on_line={point.reform(move |line| (file.clone(), line))} />
        </>
    }
}

#[hook]
fn use_text(session: &Session, path: &str) -> Option<Rc<String>> {
    let (wanted, read) =
        ((session.opened.as_ref().map(|it| it.files.clone()), path.to_owned()), use_state(|| None));
    let found = read.setter();
    use_effect_with(wanted.clone(), move |wanted| {
        let wanted = wanted.clone();
        spawn_local(async move {
            let Some(files) = &wanted.0 else { return };
            let text = files.text_at(&wanted.1).await;
            let text =
                text.unwrap_or_else(|| "The file can no longer be read. Open it again.".to_owned());
            found.set(Some((wanted, Rc::new(text))));
        });
    });
    read.as_ref().filter(|(of, _)| *of == wanted).map(|(_, text)| text.clone())
}
