//! Runs every kernel of the table in the background, for as long as the table is open.

mod runner;

use std::rc::Rc;

use ldscope_protocol::answer::Form;
use ldscope_protocol::document::Settings;
use ldscope_protocol::run::{KernelKey, KernelLaunch};
use ldscope_report::report::builds::row::rows;
use ldscope_report::report::model::RunFigures;
use wasm_bindgen_futures::spawn_local;
use yew::prelude::*;

use self::runner::{Results, Rows, Runner};
use crate::session::Session;

#[derive(Clone, Default, PartialEq)]
pub struct Checks {
    /// Under the launches that are now typed.
    pub ran: Rc<Vec<(KernelKey, RunFigures)>>,
    pub total: usize,
    pub pause: Option<Pause>,
    pub set_paused: Callback<bool>,
    /// Those on screen, which run first.
    pub shown: Rows,
}

#[derive(Clone, PartialEq)]
pub enum Pause {
    Stopped,
    Failed(String),
}

/// What the figures of every kernel rest on.
#[derive(Clone, PartialEq)]
struct Subject {
    /// The key of the opened files, or else the text.
    files: Option<u32>,
    text: Rc<String>,
    settings: Settings,
}

#[hook]
pub fn use_checks(session: &Session) -> Checks {
    let (state, files) = (&session.state, session.opened.as_ref().map(|it| it.files.key));
    let document = state.document();
    let text = if files.is_some() { Rc::default() } else { document.text.clone() };
    let subject = Subject { files, text, settings: document.common_settings() };
    let (redraw, shown) = (use_force_update(), use_mut_ref(Default::default));
    let results = use_memo(subject.clone(), |_| Results::new(redraw));
    let pause = use_state(|| None::<(_, Pause)>);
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

    let runner = Rc::new(Runner::new(session.clone(), results.clone(), shown.clone()));
    let fail = pause.setter();
    use_effect_with(
        (subject.clone(), kernels.clone(), paused.is_none()),
        move |(_, kernels, is_wanted)| {
            let (running, kernels) = (runner.clone(), kernels.clone());
            if *is_wanted {
                spawn_local(async move {
                    if let Err(error) = running.run(&kernels).await {
                        fail.set(Some((work, Pause::Failed(error))));
                    }
                });
            }
            move || runner.cancel()
        },
    );

    let ran = use_memo((subject, kernels.clone(), results.drawings.get()), |(_, kernels, _)| {
        kernels.iter().filter_map(|it| Some((it.key.clone(), results.of(it)?))).collect()
    });
    let set_paused = Callback::from(move |is_paused: bool| {
        pause.set(is_paused.then_some((work, Pause::Stopped)))
    });
    Checks { ran, total: kernels.len(), pause: paused, set_paused, shown }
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
