//! Runs the kernel in view once its answer is shown. An edit cancels the run.

use std::rc::Rc;

use ldscope::RunReport;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::document::{Fields, Settings};
use crate::host::Host;
use crate::state::State;

#[derive(Clone, Default)]
pub enum Run {
    /// There is no kernel to run, or the text is broken.
    #[default]
    Idle,
    /// With this document's last report, which may no longer hold.
    Running(Option<Rc<RunReport>>),
    Done(Rc<RunReport>),
    /// The runner could not be loaded, refused an option or stopped; the text says which.
    Failed(Rc<str>),
}

impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        let address = |report: &Option<Rc<RunReport>>| report.as_ref().map(Rc::as_ptr);
        match (self, other) {
            (Self::Idle, Self::Idle) => true,
            (Self::Running(a), Self::Running(b)) => address(a) == address(b),
            (Self::Done(a), Self::Done(b)) => Rc::ptr_eq(a, b),
            (Self::Failed(a), Self::Failed(b)) => a == b,
            _ => false,
        }
    }
}

/// All that a run's report depends on.
#[derive(Clone, PartialEq)]
struct Request {
    /// Tells one document from the next.
    document: (u32, u32),
    text: Rc<String>,
    options: Fields,
    retries: u32,
}

fn document_of(state: &State) -> (u32, u32) {
    (state.opened, state.pastes)
}

impl Request {
    /// The run for the answer on screen, unless the text has moved on from it.
    fn of(state: &State) -> Option<Self> {
        let answer = state.answer.as_ref().filter(|_| state.answer_is_current())?;
        let document = &state.settled.as_ref()?.document;
        let numbers = document.arguments.iter().map(|(at, value)| format!("{at}={value}"));
        let mut options = Settings::clone(&document.settings);
        for (name, value) in &answer.launch {
            options.set(name, value);
        }
        options.set("gpu", answer.gpu());
        options.set("kernel", &answer.kernel()?.name.symbol);
        options.set("workgroups", &document.workgroups);
        options.set("args", &numbers.collect::<Vec<_>>().join(","));
        let options = options.iter().map(|(name, value)| (name.into(), value.into())).collect();
        Some(Self {
            document: document_of(state),
            text: document.text.clone(),
            options,
            retries: state.retries,
        })
    }
}

#[hook]
pub fn use_run(host: &Host, state: &State, is_wanted: bool) -> Run {
    let request = Request::of(state).filter(|_| is_wanted);
    let finished = use_state(|| None::<(Request, Run)>);
    let (host, result) = (host.clone(), finished.clone());
    use_effect_with(request.clone(), move |request| {
        let is_new = |request: &Request| result.as_ref().is_none_or(|(done, _)| done != request);
        let job = request.clone().filter(is_new).map(|request| {
            let job = host.run(&request.text, &request.options);
            let outcome = job.outcome();
            spawn_local(async move {
                match outcome.await {
                    Some(Ok(report)) => result.set(Some((request, Run::Done(report.into())))),
                    Some(Err(error)) => result.set(Some((request, Run::Failed(error.into())))),
                    None => {}
                }
            });
            job
        });
        move || {
            if let Some(job) = job {
                job.cancel();
            }
        }
    });

    let finished = finished.as_ref().filter(|(done, _)| done.document == document_of(state));
    match finished {
        _ if !is_wanted || (request.is_none() && state.text_is_settled()) => Run::Idle,
        Some((done, run)) if Some(done) == request.as_ref() => run.clone(),
        Some((_, Run::Done(earlier))) => Run::Running(Some(earlier.clone())),
        _ => Run::Running(None),
    }
}
