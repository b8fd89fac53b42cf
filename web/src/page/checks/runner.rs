//! Hands the table's kernels to a worker, a build at a time, and keeps their figures.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use ldscope_protocol::document::{Document, Fields};
use ldscope_protocol::run::{KernelKey, KernelLaunch, Purpose, RunReply};
use ldscope_report::report::model::RunFigures;
use yew::UseForceUpdateHandle;

use crate::host::RunJob;
use crate::session::{Job, Session};

/// The table is drawn anew no more often than this.
const REDRAW_MS: u32 = 400;
/// Each job reads its files anew, and holds up the rows that come on screen meanwhile.
const MOST_IN_A_JOB: usize = 200;

/// The builds and symbols of some rows.
pub type Rows = Rc<RefCell<BTreeSet<(u32, String)>>>;

pub struct Results {
    /// Each with the launch that gave them.
    figures: RefCell<BTreeMap<KernelKey, (Fields, RunFigures)>>,
    /// Counts the times that new ones were drawn.
    pub drawings: Cell<u32>,
    is_due: Cell<bool>,
    redraw: UseForceUpdateHandle,
}

impl Results {
    pub fn new(redraw: UseForceUpdateHandle) -> Self {
        Self {
            figures: RefCell::default(),
            drawings: Cell::new(0),
            is_due: Cell::new(false),
            redraw,
        }
    }

    pub fn of(&self, kernel: &KernelLaunch) -> Option<RunFigures> {
        self.figures.borrow().get(&kernel.key).filter(|it| it.0 == kernel.launch).map(|it| it.1)
    }

    fn add(self: &Rc<Self>, key: KernelKey, launch: Fields, figures: RunFigures) {
        self.figures.borrow_mut().insert(key, (launch, figures));
        if !self.is_due.replace(true) {
            let results = self.clone();
            Timeout::new(REDRAW_MS, move || results.draw()).forget();
        }
    }

    fn draw(&self) {
        if self.is_due.take() {
            self.drawings.set(self.drawings.get() + 1);
            self.redraw.force_update();
        }
    }
}

pub struct Runner {
    session: Session,
    results: Rc<Results>,
    shown: Rows,
    job: RefCell<Option<RunJob>>,
    is_cancelled: Cell<bool>,
}

impl Runner {
    pub fn new(session: Session, results: Rc<Results>, shown: Rows) -> Self {
        Self { session, results, shown, job: RefCell::default(), is_cancelled: Cell::new(false) }
    }

    /// Those that have no figures yet.
    pub async fn run(&self, kernels: &[KernelLaunch]) -> Result<(), String> {
        let document = self.session.state.document().clone();
        let mut waiting: Vec<_> =
            kernels.iter().filter(|it| self.results.of(it).is_none()).collect();
        while let Some(job) = self.job_for(&document, self.take_next(&mut waiting)) {
            let (results, running) = (self.results.clone(), job.request.kernels.clone());
            let job = job.start(&self.session.host, move |reply| {
                if let RunReply::Figures(key, figures) = reply
                    && let Some(kernel) = running.iter().find(|it| it.key == key)
                {
                    results.add(key, kernel.launch.clone(), figures);
                }
            });
            let outcome = job.outcome();
            self.job.replace(Some(job));
            outcome.await?;
        }
        self.results.draw();
        Ok(())
    }

    pub fn cancel(&self) {
        self.is_cancelled.set(true);
        if let Some(job) = self.job.take() {
            job.cancel();
        }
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
}
