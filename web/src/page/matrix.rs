//! Atomic operations against GPUs, with no IR. A cell opens as IR in the playground.

use ldscope_ir::scope::Level;
use ldscope_protocol::answer::MatrixRow;
use ldscope_protocol::document::{Document, Settings};
use ldscope_protocol::message::{Refusal, Request, Response, Want};
use ldscope_report::report::atomics::matrix::{MatrixQuery, MatrixSpace};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use crate::session::Session;
use crate::state::Action;
use crate::view::gpu_picker::GpuChoice;
use crate::view::{atomics, options, widgets};

/// The first of each is the default.
const SPACES: [(&str, MatrixSpace); 3] =
    [("global", MatrixSpace::Global), ("flat", MatrixSpace::Flat), ("LDS", MatrixSpace::Lds)];
const SCOPES: [Level; 4] = [Level::Agent, Level::System, Level::Workgroup, Level::Wavefront];

#[derive(PartialEq, Properties)]
pub struct MatrixProps {
    pub session: Session,
    pub on_open: Callback<Document>,
}

#[component]
pub fn Matrix(MatrixProps { session, on_open }: &MatrixProps) -> Html {
    let (chosen, rows) = (session.state.query.options(Vec::new()), use_rows(session));
    let found = rows.as_ref().and_then(|rows| rows.as_deref().ok()).unwrap_or_default();
    let cells = found.first().into_iter().flat_map(|row| &row.cells);
    let gpus: Vec<_> = cells.map(|cell| cell.gpu.clone()).collect();
    let drawn = found.iter().enumerate().map(|(index, each)| row(each, index == 0, on_open));
    let names = gpus.iter().map(String::as_str);
    let headings: Vec<_> = ["Operation"].into_iter().chain(names).collect();
    html! {
        <section class="tool matrix" aria-label="Atomics matrix">
            {controls(session)}
            <div class="gpus" onkeydown={move_between_cells}>
                <div class="pane-title">
                    <h2>{"What LLVM 22 selects"}</h2>
                    <span class="muted">{"Choose a cell to open it as IR, with the reason and the fix."}</span>
                    <span class="spacer" />
                    <GpuChoice session={session.clone()} id="matrix-gpus" shown={gpus.clone()} />
                </div>
                if chosen.is_err() {
                    <div class="banner error">{options::problem(session)}</div>
                } else if let Some(Err(failure)) = &*rows {
                    <div class="banner error">{failure}</div>
                } else if rows.is_some() {
                    {widgets::table("Atomics on each GPU", &headings, drawn.collect())}
                } else {
                    <p class="footnotes">{widgets::busy(true)}</p>
                }
            </div>
        </section>
    }
}

/// The last rows stay until the engine has answered, which it does in the order asked.
#[hook]
fn use_rows(session: &Session) -> UseStateHandle<Option<Result<Vec<MatrixRow>, String>>> {
    let rows = use_state(|| None);
    let (host, found) = (session.host.clone(), rows.setter());
    let wanted = (session.state.query.clone(), query(&session.state.document().view.tool));
    use_effect_with(wanted, move |(query, inputs)| {
        let response = host.request(&Request { query: query.clone(), want: Want::Matrix(*inputs) });
        spawn_local(async move {
            match response.await {
                Response::Matrix(rows) => found.set(Some(Ok(rows))),
                Response::Refused(Refusal::Failure(why)) => found.set(Some(Err(why))),
                _ => {}
            }
        });
    });
    rows
}

fn scopes() -> [(&'static str, Level); 4] {
    SCOPES.map(|level| (level.name(), level))
}

fn choice<T: Copy>(choices: &[(&'static str, T)], name: &str) -> (&'static str, T) {
    *choices.iter().find(|choice| choice.0 == name).unwrap_or(&choices[0])
}

fn query(inputs: &Settings) -> MatrixQuery {
    let is_on = |name| inputs.get(name) == "true";
    MatrixQuery {
        space: choice(&SPACES, inputs.get("space")).1,
        scope: choice(&scopes(), inputs.get("scope")).1,
        no_fine_grained_memory: is_on("no-fine-grained-memory"),
        no_remote_memory: is_on("no-remote-memory"),
        ignore_denormal_mode: is_on("ignore-denormal-mode"),
        no_private_memory: is_on("no-private-memory"),
        result_used: is_on("result-used"),
    }
}

fn controls(session: &Session) -> Html {
    let inputs = &session.state.document().view.tool;
    let setter = |name| session.with(move |value| Action::SetForTool(name, value));
    let switch = |label, name| {
        let set = setter(name).reform(|on| if on { "true" } else { "" }.to_owned());
        widgets::checkbox(label, inputs.get(name) == "true", set)
    };
    let (space, scope) =
        (choice(&SPACES, inputs.get("space")), choice(&scopes(), inputs.get("scope")));
    html! {
        <div class="options">
            {widgets::select("Address space", &SPACES.map(|(name, _)| (name, name)), space.0, setter("space"))}
            {widgets::select("Scope", &scopes().map(|(name, _)| (name, name)), scope.0, setter("scope"))}
            {switch("Result used", "result-used")}
            <span class="muted">{"Promises:"}</span>
            {switch("no fine-grained memory", "no-fine-grained-memory")}
            {switch("no remote memory", "no-remote-memory")}
            {switch("denormals may flush", "ignore-denormal-mode")}
            if space.1 == MatrixSpace::Flat {
                {switch("never private", "no-private-memory")}
            }
        </div>
    }
}

/// Only the first cell of the first row is a tab stop; the arrow keys reach the others.
fn row(row: &MatrixRow, is_first: bool, on_open: &Callback<Document>) -> Html {
    let document = Document::new(&row.ir, &[]);
    let cells = row.cells.iter().enumerate().map(|(column, cell)| {
        let document = Document { gpu: Some(cell.gpu.clone()), ..document.clone() };
        html! {
            <td>
                <button class="cell" title={cell.reason.replace('`', "")}
                    tabindex={if is_first && column == 0 { "0" } else { "-1" }}
                    onclick={on_open.reform(move |_| document.clone())}>
                    {atomics::outcome(cell.outcome)}
                    <small>{&cell.instructions}</small>
                </button>
            </td>
        }
    });
    html! { <tr><th scope="row"><code>{&row.title}</code></th>{for cells}</tr> }
}

fn move_between_cells(event: KeyboardEvent) {
    if let Some(button) = neighbour(&event.target_unchecked_into(), &event.key()) {
        event.prevent_default();
        button.unchecked_into::<HtmlElement>().focus().ok();
    }
}

/// The cell's button that `key` leads to from `button`.
fn neighbour(button: &Element, key: &str) -> Option<Element> {
    let cell = button.closest("td").ok()??;
    let row = cell.parent_element()?;
    let column =
        std::iter::successors(Some(cell.clone()), Element::previous_element_sibling).count();
    let in_row = |row: Element| row.query_selector(&format!("td:nth-child({column})")).ok()?;
    let next = match key {
        "ArrowLeft" => cell.previous_element_sibling(),
        "ArrowRight" => cell.next_element_sibling(),
        "ArrowUp" => row.previous_element_sibling().and_then(in_row),
        "ArrowDown" => row.next_element_sibling().and_then(in_row),
        _ => None,
    };
    next?.query_selector(".cell").ok()?
}
