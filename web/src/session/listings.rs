//! The machine code of the kernel in view and the origins of the IR, by which the panes are linked.

use std::cell::Cell;
use std::rc::Rc;

use ldscope_protocol::message::{Request, Response, Want};
use ldscope_protocol::run::{Purpose, RunReply};
use ldscope_report::report::origins::Origins;
use ldscope_report::report::run::listing::CodeListing;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{Job, Session};
use crate::linking::{Anchor, Linked, Links};
use crate::state::Action;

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

impl Session {
    /// For drawing what is said of the machine code.
    pub fn in_code(&self) -> Self {
        Self { is_in_code: self.links().has_ir, ..self.clone() }
    }

    pub fn links(&self) -> Links<'_> {
        Links {
            ir: self.listings.origins.as_deref(),
            code: self.listings.code.as_ref().map(|code| &code.origins),
            has_ir: self.state.answer.as_ref().is_none_or(|answer| !answer.is_code_only()),
        }
    }

    /// What is selected in each pane.
    pub fn linked(&self) -> Linked {
        self.links().of(&self.state.anchor, self.state.selection().line)
    }

    /// Selects a line of the source or of the machine code, and what belongs to it in the kernel in view.
    pub fn point(&self, anchor: Anchor) {
        let (links, kernel) = (self.links(), self.state.answer.as_ref().and_then(|it| it.kernel()));
        let linked = links.of(&anchor, None);
        let own = |line: &&u32| kernel.is_some_and(|it| (it.at.line..=it.last_line).contains(line));
        let line = match links.has_ir {
            true => linked.ir.iter().find(own).or(linked.ir.first()),
            false => linked.code.first(),
        };
        self.state.dispatch(Action::Point(anchor, line.copied()));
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
            let listing = Rc::new(Cell::new(None));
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
