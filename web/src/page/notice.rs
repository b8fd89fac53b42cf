//! A message that floats over the screen until it is dismissed, so that nothing moves for it.

use yew::prelude::*;

use crate::view::widgets;

#[derive(Clone, PartialEq)]
pub struct Notice {
    pub text: String,
    /// A button's title, and what it does.
    pub offer: Option<(&'static str, Callback<()>)>,
}

impl Notice {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), offer: None }
    }
}

pub fn view(notice: &UseStateHandle<Option<Notice>>) -> Html {
    let button = |title: &str, then: Callback<()>| {
        let notice = notice.setter();
        let onclick = move |_| {
            notice.set(None);
            then.emit(());
        };
        html! { <button {onclick}>{title}</button> }
    };
    html! {
        <div role="status">
            if let Some(Notice { text, offer }) = &**notice {
                <div class="banner row notice">
                    <span>{widgets::sentence(text)}</span>
                    <span class="spacer" />
                    {offer.clone().map(|(title, then)| button(title, then))}
                    {button("Dismiss", Callback::noop())}
                </div>
            }
        </div>
    }
}
