//! The editor and the lowered IR: their headings, and the effects that keep the panes up to date.

use std::rc::Rc;

use ldscope_llc::pipeline::Stage;
use ldscope_protocol::answer::Form;
use ldscope_protocol::document::Selection;
use wasm_bindgen::closure::Closure;
use yew::prelude::*;

use super::{marks, widgets};
use crate::host::{Panes, to_js};
use crate::linking::Anchor;
use crate::panes::{Layout, Shown};
use crate::session::{Run, Session, SessionProps};
use crate::state::{Action, State};

#[component]
pub fn Code(SessionProps { session }: &SessionProps) -> Html {
    let (before, after) = (use_node_ref(), use_node_ref());
    let view = &session.state.document().view;
    use_panes(session, [before.clone(), after.clone()]);
    use_updates(session);
    use_panes_effect(session, (!view.unfold, view.fold_added), |panes, _, folds| {
        panes.fold(folds.0, folds.1);
    });

    let stale = session.state.refusal.is_some() && session.state.listing.is_some();
    let other_text = match session.state.answer.as_ref().map(|answer| answer.form) {
        Some(Form::Assembly { .. }) => Some("Assembly"),
        Some(Form::Log { .. }) => Some("The compiler’s log"),
        _ => None,
    };
    html! {
        <section class={classes!("code", other_text.map(|_| "alone"))} aria-label={other_text.unwrap_or("IR before and after")}>
            <div class="pane-title before">
                <h2>{other_text.unwrap_or("LLVM IR")}</h2>
                <span class="spacer" />
                if other_text.is_none() {
                    {widgets::checkbox("Fold unchanged", !view.unfold, session.with(Action::FoldUnchanged))}
                    {widgets::checkbox("Fold added", view.fold_added, session.with(Action::FoldAdded))}
                }
            </div>
            <div class="pane before" ref={before} />
            <div class="pane-title after">
                <h2>{if stale { "Last good result" } else { "After" }}</h2>
                {stages(session)}
            </div>
            <div class={classes!("pane", "after", stale.then_some("stale"))} ref={after} />
        </section>
    }
}

/// One button for each pass: the right pane shows the IR once that pass has run.
fn stages(session: &Session) -> Html {
    let Some(answer) = &session.state.answer else {
        return Html::default();
    };
    let shown = session.state.query.stage(&answer.stages);
    let stage = |stage: &Stage| {
        let name = (Some(stage) != answer.stages.last()).then(|| stage.name().to_owned());
        let onclick = session.on(move || Action::ShowStage(name.clone()));
        let pressed = (Some(*stage) == shown).to_string();
        html! { <button aria-pressed={pressed} {onclick}>{stage.label()}</button> }
    };
    html! {
        <div class="stages" role="group" aria-label="Show the IR after this pass">
            {for answer.stages.iter().map(stage)}
        </div>
    }
}

/// Creates the editor in the two nodes, for as long as the component lives.
#[hook]
fn use_panes(session: &Session, nodes: [NodeRef; 2]) {
    let Session { state, host, panes, .. } = session.clone();
    use_effect_with((), move |()| {
        let (edits, cursor) = (state.dispatcher(), state.dispatcher());
        let on_edit = Closure::new(move |text: String, replaced| {
            let action = if replaced { Action::Replace } else { Action::Edit };
            edits.dispatch(action(text.into()));
        });
        let on_cursor = Closure::new(move |line, symbol| {
            let line = (line > 0).then_some(line);
            cursor.dispatch(Action::Cursor(Selection { line, symbol }));
        });
        let [before, after] = nodes.map(|node| node.cast().expect("effects follow rendering"));
        let created = host.create_panes(&before, &after, Layout::default(), &on_edit, &on_cursor);
        panes.replace(Some(created.clone()));
        move || {
            created.destroy();
            drop((on_edit, on_cursor));
        }
    });
}

/// Calls `update` at first and whenever `key` changes.
#[hook]
fn use_panes_effect<K>(session: &Session, key: K, update: fn(&Panes, &State, &K))
where
    K: PartialEq + 'static,
{
    let session = session.clone();
    use_effect_with(key, move |key| {
        if let Some(panes) = &*session.panes.borrow() {
            update(panes, &session.state, key);
        }
    });
}

#[hook]
fn use_updates(session: &Session) {
    let state = &session.state;
    use_panes_effect(session, state.opened, |panes, state, _| {
        panes.open(&state.document().text);
    });
    use_panes_effect(session, session.read_only, |panes, _, &read_only| {
        panes.set_read_only(read_only);
    });
    // An edit can leave the text as it was, and still take the editor's marks and gaps with it.
    let settled = state.text_is_settled().then_some((state.responses, state.edits));
    use_panes_effect(session, settled, |panes, state, settled| {
        if settled.is_some() {
            if state.listing.is_none() {
                panes.show_nothing();
            }
            let marks = marks::of_answer(state);
            panes.mark(to_js(&marks).expect("marks are plain data"));
            if state.refusal.is_some() {
                panes.begin(marks.first().map_or(1, |fault| fault.line));
            } else if let Some(answer) = state.answer.as_ref().filter(|it| it.is_code_only()) {
                panes.begin(answer.entry().map_or(1, |it| it.line));
            }
        }
    });
    let listing = state.current_listing().map(|l| (Rc::as_ptr(l), state.edits));
    use_panes_effect(session, listing, |panes, state, _| {
        if let Some(listing) = state.current_listing() {
            let text = state.document().text.clone();
            panes.show(
                &listing.after,
                Shown::new(text, listing.rows.clone(), state.answer.as_deref()),
            );
        }
    });
    // While a run is under way, the marks of the last one follow the edits.
    let gpu = state.answer.as_ref().map(|answer| answer.gpu().to_owned());
    use_panes_effect(session, (session.run.clone(), gpu), |panes, state, (run, _)| {
        let marks = match (run, &state.answer) {
            (Run::Running(Some(_)), _) => return,
            (Run::Done(findings), Some(answer)) if answer.form != Form::Absent => {
                let mut marks = marks::of_faults(answer, &findings.report().diagnostics, |it| {
                    it.file.is_none()
                });
                marks.extend(marks::of_conflicts(answer, findings.report()));
                marks
            }
            _ => Vec::new(),
        };
        panes.mark_findings(to_js(&marks).expect("marks are plain data"));
    });
    let lines = match (&state.anchor, session.links().has_ir) {
        (Anchor::Editor, _) => Vec::from_iter(state.selection().line),
        (_, true) => session.linked().ir,
        (_, false) => session.linked().code,
    };
    use_panes_effect(
        session,
        (lines, state.selection().symbol.clone()),
        |panes, _, (lines, symbol)| {
            panes.select(lines.clone(), symbol.as_deref());
        },
    );
    use_panes_effect(session, state.reveal, |panes, _, &(line, _)| {
        if line > 0 {
            panes.reveal(line);
        }
    });
}
