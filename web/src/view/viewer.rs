//! A pane that only shows a text, with marks and a selection.

use std::rc::Rc;

use serde::Serialize;
use wasm_bindgen::closure::Closure;
use yew::prelude::*;

use super::marks::Mark;
use crate::host::{Host, to_js};

/// What `show` in web/js/panes/viewer.js takes. Its lines count the text's, from 1.
#[derive(Default, PartialEq, Serialize)]
pub struct Content {
    /// Tells one text from the next, which the pane opens anew.
    pub name: String,
    pub text: Rc<String>,
    /// The numbers to show for the lines of machine code, 0 for none.
    pub numbers: Option<Rc<Vec<u32>>>,
    pub marks: Vec<Mark>,
    pub selected: Vec<u32>,
    /// Those that belong to the selected ones.
    pub related: Vec<u32>,
    /// Where to start reading.
    pub start: u32,
}

#[derive(PartialEq, Properties)]
pub struct ViewerProps {
    pub host: Host,
    pub label: &'static str,
    pub content: Rc<Content>,
    pub is_stale: bool,
    /// Is given the line that the cursor has moved to.
    pub on_line: Callback<u32>,
}

#[component]
pub fn Viewer(ViewerProps { host, label, content, is_stale, on_line }: &ViewerProps) -> Html {
    let (node, viewer, newest) =
        (use_node_ref(), use_mut_ref(|| None), use_mut_ref(Callback::noop));
    newest.replace(on_line.clone());
    let (host, label, parent, created) = (host.clone(), *label, node.clone(), viewer.clone());
    use_effect_with((), move |()| {
        let on_line = Closure::<dyn Fn(u32)>::new(move |line| {
            let on_line = newest.borrow().clone();
            on_line.emit(line);
        });
        let parent = parent.cast().expect("effects follow rendering");
        created.replace(Some(host.create_viewer(&parent, label, on_line.into_js_value())));
        move || created.take().iter().for_each(|viewer| viewer.destroy())
    });
    use_effect_with(content.clone(), move |content| {
        let content = to_js(content).expect("it is plain data");
        viewer.borrow().iter().for_each(|viewer| viewer.show(content.clone()));
    });
    html! { <div class={classes!("pane", is_stale.then_some("stale"))} ref={node} /> }
}
