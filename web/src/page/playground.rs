//! The playground's screen: the choices, the answer, the IR, and then the detail.

use yew::prelude::*;

use super::work::Work;
use crate::view::code::Code;
use crate::view::widgets::sentence;
use crate::view::{details, gpu_table, options, summary};

pub fn view(work: &Work) -> Html {
    let session = &work.session;
    html! {
        <>
            {options::full(session)}
            <div class="lead">
                {summary::cards(session)}
                {caption(work)}
            </div>
            <div class="source">
                <Code session={session.clone()} />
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
    html! {
        <p class="caption">
            if let Some(example) = work.example() {
                <b>{example.title}{". "}</b>{sentence(example.notice)}
            } else {
                {work.file().map(|name| html! { <b>{name}{". "}</b> })}
                {"Put the cursor on a kernel, a variable or an atomic to see it explained. Nothing leaves your browser."}
            }
        </p>
    }
}
