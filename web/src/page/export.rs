//! The Share menu: a link, snippets for other sites, the report, commands and downloads.

use std::rc::Rc;

use ldscope_protocol::answer::Form;
use ldscope_protocol::message::{Refusal, Request, Response, Want};
use ldscope_protocol::share::{self, LinkError};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::browser::{self, site_url};
use super::snippets;
use super::work::Work;
use crate::session::Run;
use crate::view::details;
use crate::view::widgets::{menu, menu_item, paragraph};

const ID: &str = "share";

#[derive(PartialEq, Properties)]
pub struct ShareMenuProps {
    pub work: Work,
    /// The fragment of the tool that is on screen in place of the playground.
    pub tool: Option<String>,
}

#[component]
pub fn ShareMenu(ShareMenuProps { work, tool }: &ShareMenuProps) -> Html {
    // Compressing is worth its time only while the menu is open.
    let open = use_state(|| false);
    let content = html! {
        <div class="form">
            if let Some(fragment) = tool {
                {link(work, fragment)}
            } else if *open {
                {links(work).unwrap_or_else(|error| paragraph("banner error", &error.to_string()))}
                {results(work)}
            }
        </div>
    };
    let toggled = Callback::from(move |is_open| open.set(is_open));
    menu(ID, "Share".into(), toggled, content)
}

fn link(work: &Work, fragment: &str) -> Html {
    copyable(work, "Link", format!("{}#{fragment}", site_url("index.html")))
}

fn links(work: &Work) -> Result<Html, LinkError> {
    let (document, tab) = (work.session.state.document(), details::open_tab(&work.session));
    let fragment = share::write(&document.text, &document.fields())?;
    let iframe = snippets::iframe(&site_url("embed.html"), &site_url("frames.js"), document, tab)?;
    Ok(html! {
        <>
            <p class="muted">{"The IR and its compiled figures travel in the link itself, and reach no server. Other opened files do not travel."}</p>
            {link(work, &fragment)}
            {copyable(work, "Element", snippets::element(&site_url("ldscope.js"), document, tab))}
            {copyable(work, "Iframe", iframe)}
        </>
    })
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
            if state.answer.as_ref().is_some_and(|it| it.form != Form::Absent && it.is_code_only()) {
                {download("Download the input", "input.txt", state.document().text.clone())}
            } else if !state.document().is_code_only() {
                {download("Download the input IR", "input.ll", state.document().text.clone())}
            }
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
        let (work, query, want) = (work.clone(), work.session.state.query.clone(), want.clone());
        let run =
            if want == Want::Markdown { run_as_markdown(&work.session.run) } else { String::new() };
        spawn_local(async move {
            match work.session.host.request(&Request { query, want }).await {
                Response::Text(text) => {
                    copy(work, "Report".to_owned(), text + &run, Some(file)).await
                }
                Response::Refused(Refusal::Other(message) | Refusal::Failure(message)) => {
                    work.tell(message)
                }
                _ => work.tell("There is no report while the IR has an error.".to_owned()),
            }
        });
    })
}

fn run_as_markdown(run: &Run) -> String {
    match run {
        Run::Done(findings) => format!("\n{}", findings.markdown),
        Run::Running(_) | Run::Failed(_) => "\nThe kernel's run had not finished.\n".to_owned(),
        Run::Idle => String::new(),
    }
}
