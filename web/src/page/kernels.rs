//! The table of all kernels: those of the opened files, or else those of the module in the editor.

use std::rc::Rc;

use ldscope_protocol::answer::Form;
use ldscope_protocol::compiled::Place;
use ldscope_protocol::table::{Overview, TableQuery};
use ldscope_report::present::document::{Cell, Column};
use ldscope_report::report::builds::query::SortKey;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::checks::{Checks, Pause};
use super::work::{Work, WorkProps};
use crate::state::Action;
use crate::view::widgets::{self, TextField, paragraph, sentence};
use crate::view::{blocks, words};

/// The button that shows and hides the table.
pub fn button(work: &Work) -> Html {
    let state = &work.session.state;
    let own = state.answer.as_ref().map_or(&[][..], |answer| &answer.kernels);
    let count = work.files().map_or(own.len(), |files| files.kernels);
    let too_large = own.iter().filter(|kernel| !kernel.fits && work.files().is_none()).count();
    let is_open = state.document().view.all_kernels;
    html! {
        <button class="all-kernels" aria-expanded={is_open.to_string()} disabled={count < 2 && !is_open}
            onclick={work.session.on(move || Action::ShowAllKernels(!is_open))}>
            {format!("All kernels ({})", words::number(count as u64))}
            if too_large > 0 && count > 1 {
                <span class="status error" title="These do not fit">{format!(" ✕ {too_large}")}</span>
            }
        </button>
    }
}

/// Asks for the table whenever what it shows has changed, one request at a time.
#[hook]
fn use_overview(work: &Work) -> Option<Rc<Overview>> {
    let (shown, waiting) = (use_state(|| None), use_mut_ref(|| false));
    let (state, files) = (&work.session.state, work.files());
    let view = &state.document().view;
    let is_log = state.answer.as_ref().is_some_and(|it| matches!(it.form, Form::Log { .. }));
    let table = TableQuery {
        files: files.as_ref().map(|files| files.key),
        list: None,
        sort: view.sort.clone(),
        filter: view.filter.clone(),
        ran: (!is_log).then(|| work.checks.ran.clone()),
    };
    let answered = files.is_none().then_some((state.opened, state.responses));
    let wanted = (table, state.document().all_launches(), answered);
    let is_stale = shown.as_ref().is_none_or(|(asked, _)| *asked != wanted);
    let overview = shown.as_ref().and_then(|(_, overview): &(_, Option<_>)| overview.clone());
    if is_stale && !waiting.replace(true) {
        let (host, query, earlier) =
            (work.session.host.clone(), state.query.clone(), overview.clone());
        spawn_local(async move {
            let overview = match files {
                Some(files) => files.overview(&host, wanted.0.clone(), wanted.1.clone()).await.ok(),
                None => crate::files::ask(&host, query, wanted.0.clone()).await.ok().flatten(),
            };
            waiting.replace(false);
            shown.set(Some((wanted, overview.or(earlier))));
        });
    }
    overview
}

#[component]
pub fn KernelTable(WorkProps { work }: &WorkProps) -> Html {
    let overview = use_overview(work);
    let places = overview.iter().flat_map(|it| &it.places);
    work.checks
        .shown
        .replace(places.map(|place| (place.build as u32, place.kernel.clone())).collect());
    let (session, view) = (&work.session, &work.session.state.document().view);
    let problem = overview.as_ref().and_then(|overview| overview.filter_problem.clone());
    html! {
        <section class="gpus kernels" aria-label="All kernels">
            <div class="pane-title">
                <div class="verdict-line">{overview.as_ref().map(|it| blocks::document(session, &it.headline))}</div>
                <TextField label="Filter" placeholder="gemm gfx942 spills>0" value={view.filter.clone()}
                    {problem} on_input={session.with(Action::FilterKernels)} />
            </div>
            <div>{overview.as_ref().map(|overview| table(work, overview))}</div>
            {progress(work, overview.as_deref())}
            <div class="footnotes">{overview.as_ref().map(|overview| footnotes(work, overview))}</div>
        </section>
    }
}

/// The line stays, and the rows keep their order, so that nothing moves under the pointer as the runs end.
fn progress(work: &Work, overview: Option<&Overview>) -> Html {
    let (shown, faulty) = overview.map_or((0, 0), |it| (it.ran, it.faulty));
    let is_unfiltered = work.session.state.document().view.filter.is_empty();
    let Checks { total, pause, set_paused, .. } = &work.checks;
    let [done, all] = [shown.min(*total), *total].map(|it| words::number(it as u64));
    let is_paused = pause.is_some();
    let text = match pause {
        _ if *total == 0 => String::new(),
        _ if shown >= *total => "Every kernel has been run for faults and conflicts.".to_owned(),
        Some(Pause::Failed(error)) => format!("The runs failed after {done} of {all} ({error})."),
        Some(Pause::Stopped) => format!("Stopped after {done} of {all} runs."),
        None => format!("Running each kernel for faults and conflicts: {done} of {all}"),
    };
    html! {
        <div class="footnotes row checks">
            <span>{text}</span>
            if shown < *total {
                <progress aria-label="Kernels run" value={shown.to_string()} max={total.to_string()} />
                <button onclick={set_paused.reform(move |_| !is_paused)}>{if is_paused { "Go on" } else { "Stop" }}</button>
            }
            <span class="spacer" />
            <button hidden={faulty == 0 || !is_unfiltered} onclick={work.session.on(|| Action::FilterKernels("faults>0".into()))}>
                {"List those with faults"}
            </button>
        </div>
    }
}

fn table(work: &Work, overview: &Overview) -> Html {
    let (session, table) = (&work.session, &overview.table.table);
    let sort = &session.state.document().view.sort;
    let heading = |(column, key): (&Column, &Option<SortKey>)| {
        let Some(key) = key.map(SortKey::name) else {
            return widgets::heading(column.title.as_str().into(), column.is_numeric);
        };
        let (arrow, next) = match sort.strip_suffix(key) {
            Some("") => (" ▲", format!("-{key}")),
            Some("-") => (" ▼", String::new()),
            _ => ("", key.to_owned()),
        };
        let onclick = session.on(move || Action::SortKernels(next.clone()));
        widgets::heading(
            html! { <button class="link" {onclick}>{&column.title}{arrow}</button> },
            column.is_numeric,
        )
    };
    let row = |(cells, place): (&Vec<Cell>, &Place)| {
        let (choosing, chosen, name) = (work.clone(), place.clone(), &cells[0].text);
        let choose = Some(Callback::from(move |_| choosing.choose(&chosen)));
        let name = html! { <span class="kernel-name">{sentence(name)}</span> };
        blocks::choice_row(session, (table, cells), name, work.shows(place), choose)
    };
    let headings = table.columns.iter().zip(&overview.table.sort_keys).map(heading);
    widgets::table_under(
        "Kernels",
        headings.collect(),
        table.rows.iter().zip(&overview.places).map(row).collect(),
    )
}

fn footnotes(work: &Work, overview: &Overview) -> Html {
    let [shown, matching, total] = [overview.places.len(), overview.matching, overview.total]
        .map(|it| words::number(it as u64));
    html! {
        <>
            if shown != matching {
                <p>{format!("{matching} of {total} match, and {shown} are listed.")}</p>
            } else if shown != total {
                <p>{format!("{matching} of {total} match.")}</p>
            }
            {for overview.filter_doubts.iter().map(|doubt| paragraph("status warning", &format!("The filter {doubt}")))}
            {for overview.unread.iter().map(|found| {
                let file = found.line.and(found.file.as_ref()).map(|file| format!("{file}: "));
                paragraph("status error", &(file.unwrap_or_default() + &found.message))
            })}
            {blocks::document(&work.session, &overview.legend)}
        </>
    }
}
