//! Runs every kernel of the table in the background, for as long as the table is open.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use ldscope_protocol::answer::Form;
use ldscope_protocol::document::{Document, Fields, Settings};
use ldscope_protocol::run::{KernelKey, KernelLaunch, Purpose, RunReply};
use ldscope_report::report::builds::row::rows;
use ldscope_report::report::model::RunFigures;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use crate::host::RunJob;
use crate::session::{Job, Session};

/// The table is drawn anew no more often than this.
const REDRAW_MS: u32 = 400;
/// Each job reads its files anew, and holds up the rows that come on screen meanwhile.
const MOST_IN_A_JOB: usize = 200;

#[derive(Clone, Default, PartialEq)]
pub struct Checks {
    /// Under the launches that are now typed.
    pub ran: Rc<Vec<(KernelKey, RunFigures)>>,
    pub total: usize,
    /// Why they have paused, if they have: the user's choice, or else this failure.
    pub pause: Option<Option<String>>,
    pub set_paused: Callback<bool>,
    /// The builds and symbols of the rows on screen, which run first.
    pub shown: Rc<RefCell<BTreeSet<(u32, String)>>>,
}

/// What the figures of every kernel rest on.
#[derive(Clone, PartialEq)]
struct Subject {
    /// The key of the opened files, or else the text.
    files: Option<u32>,
    text: Rc<String>,
    settings: Settings,
}

/// Each kernel's figures, with the launch that gave them.
type Results = BTreeMap<KernelKey, (Fields, RunFigures)>;

#[hook]
pub fn use_checks(session: &Session) -> Checks {
    let (state, files) = (&session.state, session.opened.as_ref().map(|it| it.files.key));
    let document = state.document();
    let text = if files.is_some() { Rc::default() } else { document.text.clone() };
    let subject = Subject { files, text, settings: document.common_settings() };
    let results = use_memo(subject.clone(), |_| RefCell::new(Results::new()));
    let pause = use_state(|| None::<(_, Option<String>)>);
    let work = files.ok_or(state.work());
    let paused = pause.as_ref().filter(|(of, _)| *of == work).map(|(_, why)| why.clone());

    let is_ready = files.is_some() || !state.is_busy();
    let launches = (
        document.build,
        document.kernel.clone(),
        document.run_options(),
        document.launches.clone(),
    );
    let gpu = state.answer.as_ref().filter(|_| files.is_none()).map(|it| it.chip());
    let inputs = (document.view.all_kernels && is_ready).then(|| (subject.clone(), launches, gpu));
    let kernels =
        use_memo(inputs, |inputs| inputs.as_ref().map(|_| kernels_of(session)).unwrap_or_default());

    let (redraws, shown) = (use_state(|| 0), use_mut_ref(BTreeSet::new));
    let runner = Runner {
        session: session.clone(),
        results: results.clone(),
        redraws: redraws.setter(),
        shown: shown.clone(),
        job: Rc::default(),
        is_cancelled: Rc::default(),
    };
    let fail = pause.setter();
    use_effect_with(
        (subject.clone(), kernels.clone(), paused.is_none()),
        move |(_, kernels, is_wanted)| {
            let (running, kernels) = (runner.clone(), kernels.clone());
            if *is_wanted {
                spawn_local(async move {
                    if let Err(error) = running.run(&kernels).await {
                        fail.set(Some((work, Some(error))));
                    }
                });
            }
            move || runner.cancel()
        },
    );

    let ran = use_memo((subject, kernels.clone(), *redraws), |(_, kernels, _)| {
        let results = results.borrow();
        kernels.iter().filter_map(|it| Some((it.key.clone(), figures(&results, it)?))).collect()
    });
    let set_paused =
        Callback::from(move |is_paused: bool| pause.set(is_paused.then_some((work, None))));
    Checks { ran, total: kernels.len(), pause: paused, set_paused, shown }
}

fn figures(results: &Results, kernel: &KernelLaunch) -> Option<RunFigures> {
    results.get(&kernel.key).filter(|(launch, _)| *launch == kernel.launch).map(|it| it.1)
}

/// A log has none that can run.
fn kernels_of(session: &Session) -> Vec<KernelLaunch> {
    let document = session.state.document();
    if let Some(opened) = &session.opened {
        let list = opened.files.list();
        let launch = |key: KernelKey, has_ir| KernelLaunch {
            launch: document.launch_of(key.build, &key.symbol),
            key,
            has_ir,
        };
        let rows = rows(&list);
        return rows
            .iter()
            .map(|row| launch(KernelKey::of(row), row.listed.definition.is_some()))
            .collect();
    }
    let can_run = |form: Form| form == Form::Ir || form.is_assembly();
    let Some((answer, _)) = session.state.current().filter(|it| can_run(it.0.form)) else {
        return Vec::new();
    };
    let kernels = answer.kernels.iter().map(|kernel| KernelLaunch {
        key: KernelKey {
            build: 0,
            symbol: kernel.name.clone(),
            gpu: answer.chip().to_owned(),
            target: kernel.target.clone(),
            namesakes: 0,
        },
        has_ir: answer.form == Form::Ir,
        launch: document.launch_of(document.build, &kernel.name),
    });
    kernels.collect()
}

#[derive(Clone)]
struct Runner {
    session: Session,
    results: Rc<RefCell<Results>>,
    redraws: UseStateSetter<u32>,
    shown: Rc<RefCell<BTreeSet<(u32, String)>>>,
    job: Rc<RefCell<Option<RunJob>>>,
    is_cancelled: Rc<Cell<bool>>,
}

thread_local! {
    static REDRAWS: Cell<u32> = Cell::default();
}

impl Runner {
    /// Those that have no figures yet, a build at a time.
    async fn run(&self, kernels: &[KernelLaunch]) -> Result<(), String> {
        let document = self.session.state.document().clone();
        let is_due = Rc::new(Cell::new(false));
        let mut waiting: Vec<_> =
            kernels.iter().filter(|it| figures(&self.results.borrow(), it).is_none()).collect();
        while let Some(job) = self.job_for(&document, self.take_next(&mut waiting)) {
            let launches = job.request.kernels.iter().map(|it| (it.key.clone(), it.launch.clone()));
            let (runner, is_due, launches) =
                (self.clone(), is_due.clone(), BTreeMap::from_iter(launches));
            let job = job.start(&self.session.host, move |reply| {
                let RunReply::Figures(key, figures) = reply else { return };
                let launch = launches.get(&key).cloned();
                runner.results.borrow_mut().insert(key, (launch.unwrap_or_default(), figures));
                if !is_due.replace(true) {
                    let (runner, is_due) = (runner.clone(), is_due.clone());
                    Timeout::new(REDRAW_MS, move || {
                        is_due.set(false);
                        runner.redraw();
                    })
                    .forget();
                }
            });
            let outcome = job.outcome();
            self.job.replace(Some(job));
            outcome.await?;
        }
        if is_due.get() {
            self.redraw();
        }
        Ok(())
    }

    /// Kernels of one build: those on screen, if any are waiting.
    fn take_next(&self, waiting: &mut Vec<&KernelLaunch>) -> Vec<KernelLaunch> {
        let shown = self.shown.borrow();
        let kind = |KernelLaunch { key, .. }: &KernelLaunch| {
            (key.build, shown.contains(&(key.build, key.symbol.clone())))
        };
        let mut kinds = waiting.iter().map(|it| kind(it));
        let next = kinds.clone().find(|&(_, is_shown)| is_shown).or(kinds.next());
        waiting.extract_if(.., |it| Some(kind(it)) == next).take(MOST_IN_A_JOB).cloned().collect()
    }

    fn job_for(&self, document: &Document, kernels: Vec<KernelLaunch>) -> Option<Job> {
        match &self.session.opened {
            _ if kernels.is_empty() || self.is_cancelled.get() => None,
            Some(opened) => Some(Job::of_files(&opened.files, document, kernels)),
            None => Job::of_document(
                self.session.state.answer.as_ref()?,
                document,
                None,
                kernels,
                Purpose::Figures,
            ),
        }
    }

    fn redraw(&self) {
        REDRAWS.set(REDRAWS.get() + 1);
        self.redraws.set(REDRAWS.get());
    }

    fn cancel(&self) {
        self.is_cancelled.set(true);
        self.job.take().iter().for_each(RunJob::cancel);
    }
}
