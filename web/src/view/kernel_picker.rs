//! Chooses the kernel in view, with a search by name.

use ldscope_protocol::answer::KernelEntry;
use ldscope_report::report::naming::is_name;
use yew::prelude::*;

use super::search_menu::{Search, SearchMenu};
use super::widgets::{self, menu_item};
use super::words;
use crate::session::Session;
use crate::state::Action;

const ID: &str = "kernels";

pub fn picker(session: &Session) -> Html {
    let answer = session.state.answer.clone();
    let name = answer.as_ref().and_then(|answer| answer.title());
    let title = html! {
        <>
            <span class="muted">{"Kernel "}</span>
            <span class="name clipped">{name.unwrap_or("none")}</span>
        </>
    };
    if session.state.document().is_code_only() {
        return widgets::fixed_choice(title);
    }
    let session = session.clone();
    let items = Callback::from(move |search: Search| {
        let kernels = answer.iter().flat_map(|answer| &answer.kernels);
        let mut found: Vec<_> =
            kernels.filter_map(|kernel| Some((nearness(&search, kernel)?, kernel))).collect();
        found.sort_by_key(|&(nearness, _)| nearness);
        found.iter().map(|(_, kernel)| item(&session, kernel)).collect()
    });
    html! { <SearchMenu id={ID} {title} label="Search kernels" placeholder="Search by name" {items} /> }
}

/// The best match has the least.
fn nearness(
    search: &Search,
    KernelEntry { name, display_name, .. }: &KernelEntry,
) -> Option<usize> {
    let ways = [
        search.text.trim_start_matches('@') == name,
        is_name(&search.text, display_name),
        search.is_part_of(display_name),
        search.finds([&**display_name, name]),
    ];
    ways.iter().position(|&matches| matches)
}

fn item(session: &Session, kernel: &KernelEntry) -> Html {
    let content = html! {
        <span class="row">
            <span class="wrapped name">{&kernel.display_name}</span>
            <span class="spacer" />
            if !kernel.fits {
                {widgets::status("error", "✕", "too large")}
            }
            <span class="muted">{words::bytes(kernel.bytes)}</span>
        </span>
    };
    let (name, line) = (kernel.name.clone(), kernel.line);
    menu_item(ID, session.on(move || Action::ChooseKernel(name.clone(), line)), content)
}
