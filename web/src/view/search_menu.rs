//! A menu whose items are narrowed by typing. Enter takes the first, and the arrow keys move.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};
use yew::prelude::*;

use super::widgets::{menu, paragraph, typed};

const MOST_LISTED: usize = 80;

/// What was typed into a search.
pub struct Search {
    pub text: String,
    words: Vec<String>,
}

fn squeezed(text: &str) -> String {
    text.to_ascii_lowercase().replace(' ', "")
}

impl Search {
    fn new(text: &str) -> Self {
        Self {
            text: text.trim().to_owned(),
            words: text.split_whitespace().map(squeezed).collect(),
        }
    }

    /// Whether all of it is in the name in one piece.
    pub fn is_part_of(&self, name: &str) -> bool {
        squeezed(name).contains(&self.words.concat())
    }

    /// Whether each word is in one of the names, in any letter case and with or without spaces.
    pub fn finds<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> bool {
        let names: Vec<_> = names.into_iter().map(squeezed).collect();
        self.words.iter().all(|word| names.iter().any(|name| name.contains(word)))
    }
}

#[derive(PartialEq, Properties)]
pub struct SearchMenuProps {
    pub id: &'static str,
    pub title: Html,
    pub label: &'static str,
    pub placeholder: &'static str,
    /// The items that a search finds. Each has one `button` or `input`.
    pub items: Callback<Search, Vec<Html>>,
    /// What stands below them.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn SearchMenu(props: &SearchMenuProps) -> Html {
    // The search lasts only while the menu is open.
    let search = use_state_eq(|| None::<String>);
    let items = search.as_deref().map(|text| props.items.emit(Search::new(text)));
    // Given only once the field is in the page: inserting it so is an error in a cross-origin frame.
    let field = use_node_ref();
    use_effect_with(field.clone(), |field| {
        field.cast::<Element>().and_then(|field| field.set_attribute("autofocus", "").ok());
    });
    let (typing, toggling) = (search.clone(), search.clone());
    let oninput = move |event| typing.set(Some(typed(event)));
    let on_toggle = Callback::from(move |open: bool| {
        toggling.set(open.then(|| toggling.as_deref().unwrap_or("").to_owned()))
    });
    let remark = match items.as_ref().map(Vec::len) {
        Some(0) => Some("Nothing has that in its name.".to_owned()),
        Some(count) if count > MOST_LISTED => {
            Some(format!("{} more. Type to narrow the list.", count - MOST_LISTED))
        }
        _ => None,
    };
    // The list has an element of its own: were the field its sibling, a change in the number of
    // items would make a new field, which has no focus.
    let content = html! {
        <div class="search" onkeydown={on_key}>
            <input type="search" aria-label={props.label} placeholder={props.placeholder}
                ref={field} value={search.as_deref().unwrap_or("").to_owned()} {oninput} />
            <ul>{for items.into_iter().flatten().take(MOST_LISTED).map(|item| html! { <li>{item}</li> })}</ul>
            <div>{remark.map(|text| paragraph("muted", &text))}{props.children.clone()}</div>
        </div>
    };
    menu(props.id, props.title.clone(), on_toggle, content)
}

fn on_key(event: KeyboardEvent) {
    let target: Element = event.target_unchecked_into();
    let item = target.closest("li").ok().flatten();
    let first = || target.next_element_sibling()?.first_element_child();
    let key = event.key();
    let next = match (key.as_str(), item) {
        ("Enter" | "ArrowDown", None) => first(),
        ("ArrowDown", Some(item)) => item.next_element_sibling(),
        ("ArrowUp", Some(item)) => item.previous_element_sibling(),
        _ => None,
    };
    if let Some(control) = next.and_then(|item| item.query_selector("button, input").ok()?) {
        event.prevent_default();
        let control: HtmlElement = control.unchecked_into();
        // Who searches for something wants it, so Enter takes no tick away.
        if key == "Enter" && control.matches(":checked") != Ok(true) {
            control.click();
        } else {
            control.focus().ok();
        }
    }
}
