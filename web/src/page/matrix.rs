//! Atomic operations against GPUs, with no IR. A cell opens as IR in the playground.

use ldscope::page::{MatrixQuery, MatrixRow, MatrixScope, MatrixSpace, atomic_matrix, calculate};
use yew::prelude::*;

use crate::document::Document;
use crate::host::Host;
use crate::session::use_idle_session;
use crate::view::{atomics, options, widgets};

#[derive(PartialEq, Properties)]
pub struct MatrixProps {
    pub host: Host,
    pub shown: bool,
    pub on_open: Callback<Document>,
}

#[component]
pub fn Matrix(props: &MatrixProps) -> Html {
    let session = use_idle_session(&props.host);
    let switches = use_state(MatrixQuery::default);
    if !props.shown {
        return Html::default();
    }
    let chosen = session.state.query.options(Vec::new()).unwrap_or_default();
    let gpus = calculate(0, &chosen).gpus.into_iter().map(|gpu| gpu.gpu);
    let gpus: Vec<_> = gpus.collect();
    let rows = atomic_matrix(&switches, &gpus);
    let rows = rows.iter().map(|each| row(each, &gpus, &props.on_open));
    let names = gpus.iter().map(String::as_str);
    let headings: Vec<_> = ["Operation"].into_iter().chain(names).collect();
    html! {
        <section class="tool matrix" aria-label="Atomics matrix">
            {controls(&switches)}
            <div class="gpus">
                <div class="pane-title">
                    <h2>{"What LLVM 22 selects"}</h2>
                    <span class="muted">{"Choose a cell to open it as IR, with the reason and the fix."}</span>
                    <span class="spacer" />
                    {options::gpu_choice(&session, "matrix-gpus", gpus.clone())}
                </div>
                {widgets::table("Atomics on each GPU", &headings, rows.collect())}
            </div>
        </section>
    }
}

fn controls(switches: &UseStateHandle<MatrixQuery>) -> Html {
    use {MatrixScope::*, MatrixSpace::*};
    let spaces = &[("global", Global), ("flat", Flat), ("LDS", Lds)];
    let scopes =
        &[("system", System), ("agent", Agent), ("workgroup", Workgroup), ("wavefront", Wavefront)];
    let switch = |label, field: fn(&mut MatrixQuery) -> &mut bool| {
        let mut present = **switches;
        widgets::checkbox(label, *field(&mut present), setter(switches, field))
    };
    html! {
        <div class="options">
            {picker("Address space", spaces, switches.space, setter(switches, |q| &mut q.space))}
            {picker("Scope", scopes, switches.scope, setter(switches, |q| &mut q.scope))}
            {switch("Result used", |q| &mut q.result_used)}
            <span class="muted">{"Promises:"}</span>
            {switch("no fine-grained memory", |q| &mut q.no_fine_grained_memory)}
            {switch("no remote memory", |q| &mut q.no_remote_memory)}
            {switch("denormals may flush", |q| &mut q.ignore_denormal_mode)}
            if switches.space == Flat {
                {switch("never private", |q| &mut q.no_private_memory)}
            }
        </div>
    }
}

fn setter<T: 'static>(
    switches: &UseStateHandle<MatrixQuery>,
    field: fn(&mut MatrixQuery) -> &mut T,
) -> Callback<T> {
    let switches = switches.clone();
    Callback::from(move |value| {
        let mut next = *switches;
        *field(&mut next) = value;
        switches.set(next);
    })
}

fn picker<T: Copy + PartialEq>(
    label: &str,
    choices: &'static [(&str, T)],
    chosen: T,
    set: Callback<T>,
) -> Html {
    let names: Vec<_> = choices.iter().map(|&(name, _)| (name, name)).collect();
    let chosen = choices.iter().find(|(_, value)| *value == chosen);
    let on_change = Callback::from(move |name: String| {
        if let Some(&(_, value)) = choices.iter().find(|choice| choice.0 == name) {
            set.emit(value);
        }
    });
    widgets::select(label, &names, chosen.map_or("", |choice| choice.0), on_change)
}

fn row(row: &MatrixRow, gpus: &[String], on_open: &Callback<Document>) -> Html {
    let document = Document::new(&row.ir, &[]);
    let cells = row.cells.iter().zip(gpus).map(|(cell, gpu)| {
        let mut document = document.clone();
        document.gpu = Some(gpu.clone());
        if !ldscope::page::DEFAULT_GPUS.contains(&gpu.as_str()) {
            document.settings.set("gpu", gpu);
        }
        html! {
            <td>
                <button class="cell" title={cell.reason.replace('`', "")}
                    onclick={on_open.reform(move |_| document.clone())}>
                    {atomics::outcome(cell.outcome)}
                    <small>{cell.instructions.join(" ")}</small>
                </button>
            </td>
        }
    });
    html! {
        <tr><th scope="row"><code>{format!("{} {}", row.operation, row.value_type)}</code></th>{for cells}</tr>
    }
}
