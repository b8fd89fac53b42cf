//! What the page asks of the browser: its address, files, downloads and the clipboard.

use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use gloo::utils::{document, history, window};
use js_sys::Reflect;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{HtmlAnchorElement, Response, Url};

/// The address's fragment, without `#`.
pub fn fragment() -> String {
    let hash = window().location().hash().unwrap_or_default();
    hash.trim_start_matches('#').to_owned()
}

fn with_fragment(fragment: &str) -> String {
    let href = window().location().href().unwrap_or_default();
    let bare = href.split('#').next().unwrap_or_default();
    if fragment.is_empty() { bare.to_owned() } else { format!("{bare}#{fragment}") }
}

pub fn replace_fragment(fragment: &str) {
    history().replace_state_with_url(&JsValue::NULL, "", Some(&with_fragment(fragment))).ok();
}

/// Back returns to the present fragment.
pub fn push_fragment(fragment: &str) {
    history().push_state_with_url(&JsValue::NULL, "", Some(&with_fragment(fragment))).ok();
}

/// Goes on to the bare address, unless that is the present one.
pub fn leave_fragment() {
    if !fragment().is_empty() {
        push_fragment("");
    }
}

/// The absolute URL of one of the site's files.
pub fn site_url(file: &str) -> String {
    let page = window().location().href().unwrap_or_default();
    Url::new_with_base(file, &page).map_or(page, |url| url.href())
}

pub async fn fetch_text(url: &str) -> Result<String, JsValue> {
    let response: Response = JsFuture::from(window().fetch_with_str(url)).await?.into();
    if !response.ok() {
        return Err(format!("status {}", response.status()).into());
    }
    let text = JsFuture::from(response.text()?).await?;
    Ok(text.as_string().unwrap_or_default())
}

/// Whether the text reached the clipboard, which a page served over plain HTTP does not have.
pub async fn copy(text: &str) -> bool {
    let navigator = window().navigator();
    Reflect::has(&navigator, &"clipboard".into()).unwrap_or(false)
        && JsFuture::from(navigator.clipboard().write_text(text)).await.is_ok()
}

pub fn download(name: &str, text: &str) {
    let url = ObjectUrl::from(Blob::new_with_options(text, Some("text/plain")));
    if let Ok(link) = document().create_element("a") {
        let link: HtmlAnchorElement = link.unchecked_into();
        link.set_href(&url);
        link.set_download(name);
        link.click();
    }
    // The browser reads the blob some time after the click.
    Timeout::new(60_000, move || drop(url)).forget();
}

pub fn focus(selector: &str) {
    if let Ok(Some(control)) = gloo::utils::document().query_selector(selector) {
        control.unchecked_into::<web_sys::HtmlElement>().focus().ok();
    }
}
