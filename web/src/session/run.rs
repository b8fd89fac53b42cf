//! Runs the kernel in view once its answer is shown. An edit cancels the run.

use std::rc::Rc;

use ldscope_protocol::run::{Findings, Purpose, RunReply};
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use super::{Job, Session};

#[derive(Clone, Default)]
pub enum Run {
    /// There is no kernel to run, or the text is broken.
    #[default]
    Idle,
    /// With this document's last findings, which may no longer hold.
    Running(Option<Rc<Findings>>),
    Done(Rc<Findings>),
    /// The engine could not be loaded, or stopped; the text says which.
    Failed(Rc<str>),
}

impl Run {
    pub fn findings(&self) -> Option<&Rc<Findings>> {
        match self {
            Self::Running(Some(findings)) | Self::Done(findings) => Some(findings),
            _ => None,
        }
    }
}

impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Failed(a), Self::Failed(b)) => a == b,
            _ => {
                std::mem::discriminant(self) == std::mem::discriminant(other)
                    && self.findings().map(Rc::as_ptr) == other.findings().map(Rc::as_ptr)
            }
        }
    }
}

/// All that a run's findings depend on.
#[derive(Clone, PartialEq)]
struct Request {
    work: (u32, u32),
    job: Job,
    retries: u32,
}

#[hook]
pub fn use_run(session: &Session, is_wanted: bool) -> Run {
    let state = &session.state;
    let job = Job::in_view(session, Purpose::Findings).filter(|_| is_wanted);
    let request = job.map(|job| Request { work: state.work(), job, retries: state.retries });
    let finished = use_state(|| None::<(Request, Run)>);
    let (host, result) = (session.host.clone(), finished.clone());
    use_effect_with(request.clone(), move |request| {
        let is_new = |request: &Request| result.as_ref().is_none_or(|(done, _)| done != request);
        let job = request.clone().filter(is_new).map(|request| {
            let (asked, found) = (request.clone(), result.clone());
            let job = request.job.start(&host, move |reply| {
                if let RunReply::Findings(findings) = reply {
                    found.set(Some((asked.clone(), Run::Done(findings))));
                }
            });
            let outcome = job.outcome();
            spawn_local(async move {
                if let Err(error) = outcome.await {
                    result.set(Some((request, Run::Failed(error.into()))));
                }
            });
            job
        });
        move || job.iter().for_each(|job| job.cancel())
    });

    let finished = finished.as_ref().filter(|(done, _)| done.work == state.work());
    match finished {
        _ if !is_wanted || (request.is_none() && state.text_is_settled()) => Run::Idle,
        Some((done, run)) if Some(done) == request.as_ref() => run.clone(),
        Some((_, Run::Done(earlier))) => Run::Running(Some(earlier.clone())),
        _ => Run::Running(None),
    }
}
