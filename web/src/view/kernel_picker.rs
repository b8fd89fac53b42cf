//! Chooses the kernel in view, with a search by name.

use yew::prelude::*;

use super::widgets::{self, menu, menu_item};
use super::words;
use crate::protocol::KernelEntry;
use crate::session::Session;
use crate::state::Action;

const MOST_LISTED: usize = 50;

#[derive(PartialEq, Properties)]
pub struct KernelPickerProps {
    pub session: Session,
}

#[component]
pub fn KernelPicker(KernelPickerProps { session }: &KernelPickerProps) -> Html {
    let search = use_state(String::new);
    let answer = session.state.answer.as_ref();
    let Some((answer, kernel)) = answer.and_then(|answer| Some((answer, answer.kernel()?))) else {
        return Html::default();
    };
    let wanted = search.trim().to_ascii_lowercase();
    let matches = |name: &str| wanted.is_empty() || name.to_ascii_lowercase().contains(&wanted);
    let found = answer.kernels.iter();
    let found = found.filter(|k| matches(&k.display_name) || matches(&k.name));
    let found: Vec<_> = found.collect();

    let title = html! {
        <>
            <span class="muted">{"Kernel "}</span>
            <span class="name clipped">{&kernel.display_name}</span>
            if answer.kernels.len() > 1 {
                <span class="muted">{format!(" (+{})", answer.kernels.len() - 1)}</span>
            }
        </>
    };
    let value = String::clone(&search);
    let oninput = Callback::from(move |event| search.set(widgets::typed(event)));
    let content = html! {
        <>
            <input type="search" aria-label="Search kernels" placeholder="Search by name"
                autofocus=true {value} {oninput} />
            {for found.iter().take(MOST_LISTED).map(|kernel| item(session, kernel))}
            if found.is_empty() {
                <p class="muted">{"No kernel has that in its name."}</p>
            } else if found.len() > MOST_LISTED {
                <p class="muted">{format!("{} more. Type to narrow the list.", found.len() - MOST_LISTED)}</p>
            }
        </>
    };
    menu("kernels", title, Callback::noop(), content)
}

fn item(session: &Session, kernel: &KernelEntry) -> Html {
    let content = html! {
        <span class="row">
            <span class="name clipped">{&kernel.display_name}</span>
            <span class="spacer" />
            if !kernel.fits {
                {widgets::status("error", "✕", "too large")}
            }
            <span class="muted">{words::bytes(kernel.bytes)}</span>
        </span>
    };
    let (name, line) = (kernel.name.clone(), kernel.line);
    let choose = session.on(move || Action::ChooseKernel(name.clone(), line));
    menu_item("kernels", choose, content)
}
