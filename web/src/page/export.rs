//! The Share menu: a link, snippets for other sites, the report, commands and downloads.

use std::rc::Rc;

use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::browser::{self, site_url};
use super::work::{Work, WorkProps};
use crate::document::Document;
use crate::protocol::{Refusal, Request, Response, Want};
use crate::share;
use crate::view::widgets::{menu, menu_item, paragraph};

const ID: &str = "share";

#[component]
pub fn ShareMenu(WorkProps { work }: &WorkProps) -> Html {
    // Compressing is worth its time only while the menu is open.
    let open = use_state(|| false);
    let content = html! {
        if *open {
            <div class="form">
                {links(work)}
                {results(work)}
            </div>
        }
    };
    let toggled = Callback::from(move |is_open| open.set(is_open));
    menu(ID, "Share".into(), toggled, content)
}

fn links(work: &Work) -> Html {
    let document = work.session.state.document();
    let fragment = match share::write(&document.text, document.fields()) {
        Ok(fragment) => fragment,
        Err(error) => return paragraph("banner error", &error.to_string()),
    };
    let iframe = iframe_snippet(&site_url("embed.html"), &fragment);
    html! {
        <>
            <p class="muted">{"The IR travels in the link itself and reaches no server."}</p>
            {copyable(work, "Link", format!("{}#{fragment}", site_url("index.html")))}
            {copyable(work, "Element", element_snippet(&site_url("ldscope.js"), document))}
            {copyable(work, "Iframe", iframe)}
        </>
    }
}

fn results(work: &Work) -> Html {
    let state = &work.session.state;
    let download = |title: &str, name: &'static str, text: Rc<String>| {
        let onclick = Callback::from(move |_| browser::download(name, &text));
        menu_item(ID, onclick, title.into())
    };
    let answer = state.answer.as_ref().filter(|_| state.answer_is_current());
    html! {
        <>
            if let Some(answer) = answer {
                for (tool, command) in &answer.commands {
                    {copyable(work, &format!("{tool} command"), command.clone())}
                }
                {menu_item(ID, copy_report(work, Want::Markdown), "Copy the report as Markdown".into())}
                {menu_item(ID, copy_report(work, Want::Json), "Copy the report as JSON".into())}
            }
            if let Some(listing) = answer.and(state.current_listing()) {
                {download("Download the lowered IR", "lowered.ll", listing.after.clone())}
            }
            {download("Download the input IR", "input.ll", state.document().text.clone())}
        </>
    }
}

fn copyable(work: &Work, label: &str, text: String) -> Html {
    let (work, copied, what) = (work.clone(), text.clone(), label.to_owned());
    let onclick = move |_| spawn_local(copy(work.clone(), what.clone(), copied.clone(), None));
    html! {
        <div class="row copyable">
            <label class="field">
                <span>{label}</span>
                <textarea readonly=true rows="1" wrap="off" value={text} />
            </label>
            <button popovertarget={ID} popovertargetaction="hide" aria-label={format!("Copy {label}")} {onclick}>
                {"Copy"}
            </button>
        </div>
    }
}

/// Copies and says so. Text that is nowhere on the screen is downloaded as `file` if that fails.
async fn copy(work: Work, what: String, text: String, file: Option<&'static str>) {
    let refused = "The browser gave no access to the clipboard";
    work.tell(match (browser::copy(&text).await, file) {
        (true, _) => format!("{what} copied."),
        (false, None) => format!("{refused}. Select the text in the Share menu and copy it."),
        (false, Some(file)) => {
            browser::download(file, &text);
            format!("{refused}, so the report was downloaded.")
        }
    });
}

fn copy_report(work: &Work, want: Want) -> Callback<MouseEvent> {
    let work = work.clone();
    let file = if want == Want::Json { "report.json" } else { "report.md" };
    Callback::from(move |_| {
        let (work, query) = (work.clone(), work.session.state.query.clone());
        spawn_local(async move {
            match work.session.host.request(&Request { query, want }).await {
                Response::Text(text) => copy(work, "Report".to_owned(), text, Some(file)).await,
                Response::Refused(Refusal::Other(message)) => work.tell(message),
                _ => work.tell("There is no report while the IR has an error.".to_owned()),
            }
        });
    })
}

fn escape_text(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

fn attribute(name: &str, value: &str) -> String {
    format!(" {name}=\"{}\"", escape_text(value).replace('"', "&quot;"))
}

fn element_snippet(module: &str, document: &Document) -> String {
    let attributes = document.fields().map(|(name, value)| attribute(name, value));
    let (attributes, source) = (attributes.collect::<String>(), attribute("src", module));
    // HTML drops one line feed after `<pre>`.
    format!(
        "<script type=\"module\"{source}></script>\n<ldscope-demo{attributes}><pre>\n{}</pre></ldscope-demo>",
        escape_text(&document.text)
    )
}

fn iframe_snippet(page: &str, fragment: &str) -> String {
    let source = attribute("src", &format!("{page}#{fragment}"));
    format!(
        "<iframe{source} title=\"ldscope demo\" width=\"100%\" height=\"760\" loading=\"lazy\"></iframe>"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_snippet_keeps_markup_in_the_ir_as_text() {
        let fields = [("kernel".to_owned(), "\"><b>".to_owned())];
        let document = Document::new("<2 x half> &lt; </pre>", &fields);
        let snippet = element_snippet("https://a.example/ldscope.js", &document);
        assert!(snippet.ends_with(
            "<ldscope-demo kernel=\"&quot;>&lt;b>\"><pre>\n&lt;2 x half> &amp;lt; &lt;/pre></pre></ldscope-demo>"
        ));
    }
}
