//! Small controls and pieces of text that several views use.

use std::cell::Cell;

use ldscope::SourceLocation;
use web_sys::{Element, HtmlInputElement, HtmlSelectElement};
use yew::prelude::*;

use super::prose::marked_up;
use crate::session::Session;

/// A sentence of the report, with what it puts between backticks set as code.
pub fn sentence(text: &str) -> Html {
    marked_up(text, &|prose| prose.into())
}

pub fn paragraph(class: &'static str, text: &str) -> Html {
    html! { <p {class}>{sentence(text)}</p> }
}

pub fn busy(busy: bool) -> Html {
    html! { <span class="busy" hidden={!busy}>{"Working…"}</span> }
}

/// A labelled list of `(value, title)` choices.
pub fn select(
    label: &str,
    choices: &[(&str, &str)],
    chosen: &str,
    on_change: Callback<String>,
) -> Html {
    let onchange =
        on_change.reform(|e: Event| e.target_unchecked_into::<HtmlSelectElement>().value());
    let choices = choices.iter().map(|&(v, t)| (v.to_owned(), t.to_owned()));
    let (choices, chosen) = (choices.collect::<Vec<_>>(), chosen.to_owned());
    html! {
        <label class="field"><span>{label}</span><Select {choices} {chosen} {onchange} /></label>
    }
}

#[derive(PartialEq, Properties)]
struct SelectProps {
    choices: Vec<(String, String)>,
    chosen: String,
    onchange: Callback<Event>,
}

#[component]
fn Select(props: &SelectProps) -> Html {
    let node = use_node_ref();
    let (select, chosen) = (node.clone(), props.chosen.clone());
    // Once the user has chosen, browsers ignore the `selected` attribute.
    use_effect(move || {
        let select = select.cast::<HtmlSelectElement>();
        if let Some(select) = select.filter(|select| select.value() != chosen) {
            select.set_value(&chosen);
        }
    });
    html! {
        <select ref={node} onchange={&props.onchange}>
            for (value, title) in &props.choices {
                <option value={value.clone()}>{title}</option>
            }
        </select>
    }
}

pub fn checkbox(label: &str, checked: bool, on_change: Callback<bool>) -> Html {
    let onchange =
        on_change.reform(|e: Event| e.target_unchecked_into::<HtmlInputElement>().checked());
    html! {
        <label class="check"><input type="checkbox" {checked} {onchange} />{label}</label>
    }
}

#[derive(PartialEq, Properties)]
pub struct TextFieldProps {
    pub label: AttrValue,
    pub placeholder: AttrValue,
    pub value: String,
    /// What is wrong with the value, which floats under the field.
    #[prop_or_default]
    pub problem: Option<String>,
    #[prop_or_default]
    pub disabled: bool,
    pub on_input: Callback<String>,
}

#[component]
pub fn TextField(props: &TextFieldProps) -> Html {
    html! {
        <div class="text-field">
            <label class="field">
                <span>{&props.label}</span>
                <input type="text" placeholder={&props.placeholder} value={props.value.clone()}
                    oninput={props.on_input.reform(typed)} aria-invalid={props.problem.is_some().to_string()}
                    disabled={props.disabled} autocomplete="off" spellcheck="false" />
            </label>
            if let Some(problem) = &props.problem {
                <p class="problem" role="alert">{sentence(problem)}</p>
            }
        </div>
    }
}

/// Ignores a double click's second half. That may land on this button before it is drawn anew, or
/// on one that the first half put there.
pub fn once(act: impl Fn() + 'static) -> Callback<MouseEvent> {
    let has_acted = Cell::new(false);
    Callback::from(move |event: MouseEvent| {
        if event.detail() <= 1 && !has_acted.replace(true) {
            act();
        }
    })
}

pub fn typed(event: InputEvent) -> String {
    event.target_unchecked_into::<HtmlInputElement>().value()
}

/// A button, and the panel that it opens until the user clicks elsewhere or presses Escape.
/// `on_toggle` is told whether it is now open.
pub fn menu(id: &'static str, title: Html, on_toggle: Callback<bool>, content: Html) -> Html {
    let ontoggle = on_toggle.reform(|event: Event| {
        let panel: Element = event.target_unchecked_into();
        panel.matches(":popover-open").unwrap_or(false)
    });
    html! {
        <>
            <button class="menu-button" popovertarget={id}>{title}</button>
            <div class="menu" {id} popover="auto" {ontoggle}>{content}</div>
        </>
    }
}

/// Stands in for a menu that has nothing to choose from.
pub fn fixed_choice(title: Html) -> Html {
    html! { <span class="menu-button fixed">{title}</span> }
}

/// A button in the menu `id` that also closes it.
pub fn menu_item(id: &'static str, onclick: Callback<MouseEvent>, content: Html) -> Html {
    html! {
        <button class="menu-item" popovertarget={id} popovertargetaction="hide" {onclick}>{content}</button>
    }
}

/// A table that scrolls sideways where it must. Headings that start with `#` are of numbers.
pub fn table(caption: &str, headings: &[&str], rows: Html) -> Html {
    let each = headings
        .iter()
        .map(|title| heading(title.trim_start_matches('#').into(), title.starts_with('#')));
    table_under(caption, each.collect(), rows)
}

pub fn heading(title: Html, is_numeric: bool) -> Html {
    html! { <th scope="col" class={classes!(is_numeric.then_some("number"))}>{title}</th> }
}

pub fn table_under(caption: &str, headings: Html, rows: Html) -> Html {
    html! {
        <div class="table" tabindex="0" role="group" aria-label={caption.to_owned()}>
            <table aria-label={caption.to_owned()}>
                <thead><tr>{headings}</tr></thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
    }
}

pub fn svg_text(x: u64, y: u64, class: &'static str, text: String) -> Html {
    html! { <text x={x.to_string()} y={y.to_string()} {class}>{text}</text> }
}

pub fn number_cell(text: String) -> Html {
    html! { <td class="number">{text}</td> }
}

/// A word in one of the tones `good`, `warning`, `error` and `note`, after a sign that says the same.
pub fn status(tone: &'static str, sign: &str, text: &str) -> Html {
    html! {
        <span class={classes!("status", tone)}><span aria-hidden="true">{sign}{"\u{a0}"}</span>{sentence(text)}</span>
    }
}

/// A link to a line of the IR, with the source line that it came from.
pub fn line_link(session: &Session, line: u32, source: Option<&SourceLocation>) -> Html {
    html! {
        <>
            <button class="link" onclick={session.pick(Some(line), None)}>{format!("{}line {line}", if session.is_in_code { "machine code " } else { "" })}</button>
            if let Some(source) = source {
                <span class="muted">{format!(" ({}:{})", source.file, source.line)}</span>
            }
        </>
    }
}
