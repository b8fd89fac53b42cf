//! The Recent menu: all the work that this browser holds.

use gloo::timers::future::TimeoutFuture;
use js_sys::{Date, Function, Object};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::browser::focus;
use super::shelf::{Entry, Label};
use super::work::{Work, WorkProps};
use crate::view::widgets::{menu, menu_item, once, paragraph};
use crate::view::words;

const ID: &str = "recent";
const HOW_LONG: &str = "What you open, paste or edit is kept here, in this browser only. The browser \
    may clear it: when the disk runs low, when a private window closes, and in Safari after seven \
    days without a visit. Download what you must keep.";

/// A deleted entry keeps its row until the menu closes, with the function that puts it back.
#[derive(Clone, PartialEq)]
struct Row {
    entry: Entry,
    put_back: Option<Function>,
}

#[component]
pub fn RecentMenu(WorkProps { work }: &WorkProps) -> Html {
    let rows = use_state(Vec::new);
    let (shelf, list) = (work.shelf.clone(), rows.setter());
    let on_toggle = Callback::from(move |is_open: bool| {
        let (shelf, list) = (shelf.clone(), list.clone());
        spawn_local(async move {
            let entries =
                if is_open { shelf.list().await.unwrap_or_default() } else { Default::default() };
            let row = |entry: JsValue| Row { entry: entry.unchecked_into(), put_back: None };
            list.set(entries.iter().map(row).collect());
        });
    });
    let content = html! {
        <div class="form">
            {paragraph("muted", HOW_LONG)}
            {for (0..rows.len()).map(|index| row(work, &rows, index))}
        </div>
    };
    menu(ID, "Recent".into(), on_toggle, content)
}

fn row(work: &Work, rows: &UseStateHandle<Vec<Row>>, index: usize) -> Html {
    let Row { entry, put_back } = &rows[index];
    let (opening, id) = (work.clone(), entry.id());
    let is_open = work.shelf.current().as_ref() == Some(&id);
    let open = Callback::from(move |_| opening.open_saved(id.clone()));
    let (work, all) = (work.clone(), rows.clone());
    let onclick = once(move || spawn_local(delete_or_put_back(work.clone(), all.clone(), index)));
    html! {
        <div class="row draft">
            if put_back.is_some() {
                <s class="menu-item muted">{description(entry)}</s>
                <button {onclick}>{"Undo"}</button>
                <button disabled=true>{"Deleted"}</button>
            } else {
                {menu_item(ID, open, description(entry))}
                <button {onclick} disabled={is_open}>{if is_open { "Open now" } else { "Delete" }}</button>
            }
        </div>
    }
}

fn description(entry: &Entry) -> Html {
    let Label { title, file, .. } = entry.label();
    let mut names = file.into_iter().chain([title]).filter(|name| !name.is_empty());
    let name = names.next().unwrap_or_else(|| "Untitled".to_owned());
    let time = Date::new(&entry.time().into()).to_locale_string("default", &Object::new());
    let facts = [time.into(), words::bytes(entry.size() as u64)].into_iter().chain(names);
    html! {
        <>
            <span class="name wrapped">{name}</span>
            <small class="wrapped">{facts.collect::<Vec<_>>().join(" · ")}</small>
        </>
    }
}

async fn delete_or_put_back(work: Work, rows: UseStateHandle<Vec<Row>>, index: usize) {
    let Row { entry, put_back } = rows[index].clone();
    let outcome = match put_back {
        Some(put_back) => put_back.call0(&JsValue::NULL).map(|_| None),
        None => work.shelf.remove(&entry.id()).await.map(Some),
    };
    let Ok(put_back) = outcome else {
        return work.tell("The browser’s storage refused the change.");
    };
    let mut changed = Vec::clone(&rows);
    if let Some(row) = changed.iter_mut().find(|row| row.entry == entry) {
        row.put_back = put_back;
    }
    rows.set(changed);
    // The button that was pressed is gone once the row is drawn anew.
    TimeoutFuture::new(0).await;
    focus(&format!("#{ID} .draft:nth-of-type({}) button:enabled", index + 1));
}
