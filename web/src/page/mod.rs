//! The full page: the playground, and the two tools that need no IR.

mod browser;
mod calculator;
mod examples;
mod export;
mod matrix;
mod saved;
mod work;

use web_sys::HtmlInputElement;
use yew::prelude::*;

use self::calculator::Calculator;
use self::export::ShareMenu;
use self::matrix::Matrix;
use self::work::{RecentMenu, Work, use_work};
use crate::host::Host;
use crate::session::Session;
use crate::view::code::Code;
use crate::view::{details, gpu_table, options, summary, widgets};

#[derive(PartialEq, Properties)]
pub struct PageProps {
    pub host: Host,
}

#[derive(Clone, Copy, PartialEq)]
enum Screen {
    Playground,
    Calculator,
    Matrix,
}

#[component]
pub fn Page(PageProps { host }: &PageProps) -> Html {
    let work = use_work(host);
    let screen = use_state_eq(|| Screen::Playground);
    let show = screen.setter();
    use_effect_with(work.session.state.opened, move |_| show.set(Screen::Playground));

    let dropped = work.clone();
    let ondrop = move |event: DragEvent| {
        if let Some(file) = event.data_transfer().and_then(|data| data.files()?.get(0)) {
            event.prevent_default();
            dropped.open_file(file);
        }
    };
    html! {
        <div class="ldscope page" {ondrop} ondragover={accept_files}>
            {header(&work, &screen)}
            <main aria-busy={work.session.state.is_busy().to_string()}>
                {notice(&work)}
                <div class="playground" hidden={*screen != Screen::Playground}>
                    {playground(&work)}
                </div>
                <Calculator host={host.clone()} shown={*screen == Screen::Calculator} />
                <Matrix host={host.clone()} shown={*screen == Screen::Matrix} on_open={work.opener()} />
            </main>
            <footer><a href="notices.txt">{"Licences"}</a></footer>
        </div>
    }
}

fn accept_files(event: DragEvent) {
    let types = event.data_transfer().map(|data| data.types());
    if types.is_some_and(|types| types.includes(&"Files".into(), 0)) {
        event.prevent_default();
    }
}

fn header(work: &Work, screen: &UseStateHandle<Screen>) -> Html {
    let link = |target: Screen, title: &str| {
        let current = (**screen == target).then_some("page");
        let screen = screen.setter();
        html! { <button aria-current={current} onclick={move |_| screen.set(target)}>{title}</button> }
    };
    let opening = work.clone();
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        if let Some(file) = input.files().and_then(|files| files.get(0)) {
            opening.open_file(file);
        }
        // Otherwise choosing the same file again would not be a change.
        input.set_value("");
    };
    html! {
        <header>
            <h1>{"ldscope"}</h1>
            <nav aria-label="Tools">
                {link(Screen::Playground, "Playground")}
                {link(Screen::Calculator, "LDS calculator")}
                {link(Screen::Matrix, "Atomics matrix")}
                <a href="guide/index.html">{"Guide"}</a>
            </nav>
            <span class="spacer" />
            <div class="row actions">
                {examples::menu(work)}
                <label class="button">{"Open file"}<input type="file" {onchange} /></label>
                <RecentMenu work={work.clone()} />
                <ShareMenu work={work.clone()} />
                <ThemeButton />
            </div>
        </header>
    }
}

#[component]
fn ThemeButton() -> Html {
    const THEMES: [&str; 3] = ["auto", "light", "dark"];
    let index = use_state(|| THEMES.iter().position(|t| *t == saved::theme()).unwrap_or(0));
    let theme = THEMES[*index];
    use_effect_with(theme, |theme| {
        let root = gloo::utils::document_element();
        root.set_attribute("data-theme", theme).ok();
    });
    let onclick = move |_| {
        let next = (*index + 1) % THEMES.len();
        saved::save_theme(THEMES[next]);
        index.set(next);
    };
    html! { <button {onclick}>{"Theme: "}{theme}</button> }
}

fn notice(work: &Work) -> Html {
    let notice = work.notice.clone();
    html! {
        <div role="status">
            if let Some(text) = &*work.notice {
                <div class="banner row notice">
                    <span>{widgets::sentence(text)}</span>
                    <span class="spacer" />
                    <button onclick={move |_| notice.set(None)}>{"Dismiss"}</button>
                </div>
            }
        </div>
    }
}

fn playground(work: &Work) -> Html {
    let session: &Session = &work.session;
    html! {
        <>
            {options::full(session)}
            <div class="lead">
                {summary::cards(session)}
                {summary::launch_question(session)}
                {examples::caption(work.example())}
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
