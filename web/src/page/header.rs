//! The page's header: the screens, and the menus that open, keep and share work.

use gloo::utils::{document_element, window};
use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::address::Tool;
use super::examples::{Example, GALLERY};
use super::export::ShareMenu;
use super::recent::RecentMenu;
use super::work::Work;
use crate::view::THEMES;
use crate::view::widgets::{menu, menu_item};

/// The guide reads it too.
const THEME_KEY: &str = "ldscope:theme";

/// `shown` is the tool on screen, with the fragment that opens it as it is.
pub fn view(work: &Work, shown: Option<(Tool, String)>, go: &Callback<Option<Tool>>) -> Html {
    let link = |target: Option<Tool>| {
        let current = (shown.as_ref().map(|(tool, _)| *tool) == target).then_some("page");
        let title = target.map_or("Playground", Tool::title);
        html! { <button aria-current={current} onclick={go.reform(move |_| target)}>{title}</button> }
    };
    let opening = work.clone();
    let onchange = Callback::from(move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        opening.open_files(&input);
        // Otherwise choosing the same file again would not be a change.
        input.set_value("");
    });
    html! {
        <header>
            <h1>{"ldscope"}</h1>
            <nav aria-label="Tools">
                {link(None)}
                {for Tool::ALL.map(|tool| link(Some(tool)))}
                <a href="guide/index.html">{"Guide"}</a>
            </nav>
            <span class="spacer" />
            <div class="row actions">
                {gallery(work)}
                <label class="button">{"Open files"}<input type="file" multiple=true onchange={&onchange} /></label>
                <label class="button">{"Open folder"}<input type="file" webkitdirectory=true {onchange} /></label>
                <RecentMenu work={work.clone()} />
                <ShareMenu work={work.clone()} tool={shown.clone().map(|(_, fragment)| fragment)} />
                <ThemeButton />
            </div>
        </header>
    }
}

fn gallery(work: &Work) -> Html {
    let item = |example: &'static Example| {
        let work = work.clone();
        let onclick = Callback::from(move |_| work.open_example(example));
        let content =
            html! { <>{example.title}<small>{example.notice.replace('`', "")}</small></> };
        menu_item("examples", onclick, content)
    };
    let content = html! {
        <div class="gallery">
            for (title, examples) in GALLERY {
                <section><h2>{*title}</h2>{for examples.iter().map(item)}</section>
            }
        </div>
    };
    menu("examples", "Examples".into(), Callback::noop(), content)
}

#[component]
fn ThemeButton() -> Html {
    let storage = || window().local_storage().ok().flatten();
    let index = use_state(|| {
        let saved = storage().and_then(|storage| storage.get_item(THEME_KEY).ok()?);
        THEMES.iter().position(|theme| Some(*theme) == saved.as_deref()).unwrap_or(0)
    });
    let theme = THEMES[*index];
    use_effect_with(theme, |theme| {
        document_element().set_attribute("data-theme", theme).ok();
    });
    let onclick = move |_| {
        let next = (*index + 1) % THEMES.len();
        if let Some(storage) = storage() {
            storage.set_item(THEME_KEY, THEMES[next]).ok();
        }
        index.set(next);
    };
    html! { <button {onclick}>{"Theme: "}{theme}</button> }
}
