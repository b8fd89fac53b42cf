//! A kernel's dynamic stack, and the module's thread-trace markers.

use ldscope::{Kernel, Trace};
use yew::prelude::*;

use super::widgets::{self, call_path, line_link, paragraph, sentence, status};
use super::{notes, words};
use crate::answer::Answer;
use crate::session::Session;

pub fn stack(session: &Session, kernel: &Kernel) -> Html {
    let Some(cause) = &kernel.dynamic_stack else {
        return html! {
            <>
                <h3>{status("good", "✓", "Dynamic Stack: False")}</h3>
                <p>{"The size of this kernel’s stack is known at compile time."}</p>
            </>
        };
    };
    html! {
        <>
            <h3>{status("warning", "!", "Dynamic Stack: True")}</h3>
            <dl>
                <dt>{"Why"}</dt><dd>{sentence(&cause.reason)}</dd>
                <dt>{"Where"}</dt><dd>{line_link(session, cause.line, cause.source.as_ref())}</dd>
                if !cause.path.is_empty() {
                    <dt>{"Reached"}</dt><dd>{call_path(session, &kernel.display_name, &cause.path)}</dd>
                }
                <dt>{"To do"}</dt><dd>{sentence(&cause.help)}</dd>
            </dl>
        </>
    }
}

pub fn traces(session: &Session, answer: &Answer) -> Html {
    let traces = &answer.report.traces;
    let each = traces.iter().enumerate().take(notes::MOST_LISTED);
    html! {
        <>
            {for each.map(|(index, each)| trace(session, answer, index, each))}
            if traces.is_empty() {
                {paragraph("muted", "This module has no thread-trace marker.")}
            }
            {notes::unlisted(traces.len())}
        </>
    }
}

fn trace(session: &Session, answer: &Answer, index: usize, trace: &Trace) -> Html {
    let groups = ldscope_base::words::group(answer.report.gpus.iter().map(|gpu| {
        let code = &gpu.traces[index];
        let assembly = code.instruction.is_some().then_some(&code.assembly);
        (assembly, gpu.gpu.clone())
    }));
    let rows = groups.iter().map(|(assembly, gpus)| {
        let code = match assembly {
            Some(lines) => html! { <pre>{lines.join("\n")}</pre> },
            None => status("error", "✕", "does not compile"),
        };
        html! { <tr><td class="wraps">{words::gpus(gpus)}</td><td>{code}</td></tr> }
    });
    let selected = session.state.selection().line == Some(trace.line);
    html! {
        <div class={classes!("diagnostic", selected.then_some("selected"))}>
            <p>{line_link(session, trace.line, trace.source.as_ref())}{": "}<code>{&trace.builtin}</code></p>
            {trace.note.as_deref().map(|note| paragraph("", note))}
            {widgets::table(&format!("Marker at line {}", trace.line), &["GPUs", "Instructions"], rows.collect())}
        </div>
    }
}
