//! Fetches the machine code of the kernel in view, and where the lines of the IR come from.

use std::rc::Rc;

use ldscope_protocol::message::{Request, Response, Want};
use ldscope_protocol::run::{Purpose, RunReply};
use ldscope_report::report::origins::Origins;
use ldscope_report::report::run::listing::CodeListing;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{Job, Session};

/// Both stay through an edit, so that no pane comes and goes with each key.
#[derive(Clone, Default)]
pub struct Listings {
    pub origins: Option<Rc<Origins>>,
    pub code: Option<Rc<CodeListing>>,
    /// Why there is no machine code, once that is known.
    pub problem: Option<String>,
}

impl PartialEq for Listings {
    fn eq(&self, other: &Self) -> bool {
        let addresses =
            |it: &Self| (it.origins.as_ref().map(Rc::as_ptr), it.code.as_ref().map(Rc::as_ptr));
        (addresses(self), &self.problem) == (addresses(other), &other.problem)
    }
}

#[hook]
pub fn use_listings(session: Session) -> Session {
    let (origins, code) = (use_origins(&session), use_code(&session));
    let problem = code.clone().and_then(Result::err);
    Session { listings: Listings { origins, code: code.and_then(Result::ok), problem }, ..session }
}

#[hook]
fn use_origins(session: &Session) -> Option<Rc<Origins>> {
    let (state, known) = (&session.state, use_state(|| None));
    let current =
        state.current().filter(|(answer, _)| session.opened.is_some() && !answer.is_code_only());
    let (host, query, found) = (session.host.clone(), state.settled.clone(), known.setter());
    use_effect_with(
        current.map(|(_, document)| (state.work(), document.text.clone())),
        move |wanted| {
            let Some((&(work, _), query)) = wanted.as_ref().zip(query) else { return };
            let response = host.request(&Request { query, want: Want::Origins });
            spawn_local(async move {
                if let Response::Origins(origins) = response.await {
                    found.set(Some((work, origins)));
                }
            });
        },
    );
    known.as_ref().filter(|(work, _)| *work == state.work()).map(|(_, origins)| origins.clone())
}

#[hook]
fn use_code(session: &Session) -> Option<Result<Rc<CodeListing>, String>> {
    let (state, known) = (&session.state, use_state(|| None));
    let kernel =
        state.answer.as_ref().map(|it| (state.work(), it.symbol().map(str::to_owned), it.gpu()));
    let (host, found) = (session.host.clone(), known.setter());
    let wanted = (Job::in_view(session, Purpose::Listing), kernel.clone(), state.retries);
    use_effect_with(wanted, move |(job, kernel, _)| {
        let job = job.as_ref().map(|job| {
            let listing = Rc::new(std::cell::Cell::new(None));
            let (kernel, replied) = (kernel.clone(), listing.clone());
            let job = job.start(&host, move |reply| {
                if let RunReply::Listing(listing) = reply {
                    replied.set(Some(listing));
                }
            });
            let outcome = job.outcome();
            spawn_local(async move {
                let unread = || "Its instructions were not found in the files".to_owned();
                match outcome.await {
                    Ok(false) => {}
                    Ok(true) => found.set(Some((kernel, listing.take().ok_or_else(unread)))),
                    Err(error) => {
                        found.set(Some((kernel, Err(format!("It did not load ({error})")))))
                    }
                }
            });
            job
        });
        move || job.iter().for_each(|job| job.cancel())
    });
    known.as_ref().filter(|(of, _)| *of == kernel).map(|(_, listing)| listing.clone())
}
