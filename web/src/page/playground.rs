//! The playground's screen: the choices, the answer, the IR, and then the detail.

use ldscope_protocol::answer::Form;
use yew::prelude::*;

use super::kernels::{self, KernelTable};
use super::work::Work;
use crate::view::code::Code;
use crate::view::listings::Listings;
use crate::view::widgets::sentence;
use crate::view::{details, gpu_table, options, summary};

pub fn view(work: &Work) -> Html {
    let session = &work.session;
    let document = session.state.document();
    let is_assembly = session.state.answer.as_ref().is_some_and(|it| it.form.is_assembly());
    html! {
        <>
            {options::full(session, kernels::button(work))}
            <div class="lead">
                {summary::cards(session)}
                if document.view.all_kernels {
                    <KernelTable key={work.files().map_or(0, |files| files.key + 1)} work={work.clone()} />
                }
                {caption(work)}
            </div>
            <div class={classes!("source", is_assembly.then_some("of-assembly"))}>
                <Listings session={session.clone()} />
                <div hidden={document.is_code_only()}><Code session={session.clone()} /></div>
                {summary::refusal(session)}
            </div>
            <div class="results">
                {gpu_table::for_session(session)}
                {details::tabs(session, None)}
            </div>
        </>
    }
}

/// There is always a line, so that the editor stays put when an example is first edited.
fn caption(work: &Work) -> Html {
    let (state, label) = (&work.session.state, work.label());
    let form = state.answer.as_ref().map(|answer| answer.form);
    let hint = match state.document() {
        _ if form.is_some_and(|form| form != Form::Ir && form.leaves_gpu_open())
            && state.document().gpu.is_none() =>
        {
            "This text names no GPU, so the one in view is a guess. Choose the one that it was compiled for."
        }
        _ if form.is_some_and(Form::is_assembly) => {
            "The figures are the compiler’s, and the run is of these instructions."
        }
        _ if matches!(form, Some(Form::Log { .. })) => {
            "The figures are the compiler’s. A log has no code to run."
        }
        document if document.is_code_only() => {
            "This kernel comes with no IR. Open its IR together with it for the explanations."
        }
        document if document.compiled.is_some() => {
            "Registers and sizes are the compiler’s, until the IR is edited."
        }
        _ if state.edits > 0 && work.files().is_some() => {
            "Edited, so the compiler’s figures no longer apply."
        }
        _ => {
            "Put the cursor on a kernel, a variable or an atomic to see it explained. Nothing leaves your browser."
        }
    };
    html! {
        <p class="caption">
            if let Some(example) = work.example() {
                <b>{example.title}{". "}</b>{sentence(example.notice)}
            } else {
                {label.ir_file.or(label.file).map(|name| html! { <b>{name}{". "}</b> })}{hint}
            }
        </p>
    }
}
