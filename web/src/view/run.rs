//! A run of the kernel in view: its faults, its bank conflicts, and what it was given.

use ldscope::{Code, RunArgument, RunGpu};
use ldscope_protocol::answer::Answer;
use ldscope_report::present::{banks, run};
use ldscope_report::report::run::KernelRuns;
use yew::prelude::*;

use super::widgets::{self, TextField, paragraph};
use super::{bank_picture, blocks, notes, timeline};
use crate::session::{Run, Session};
use crate::state::Action;

pub fn panel(session: &Session, answer: &Answer) -> Html {
    let (findings, report) = match &session.run {
        Run::Idle if answer.is_code_only() => {
            return paragraph(
                "muted",
                "A run needs the kernel’s IR, or its instructions for gfx900 to gfx1250.",
            );
        }
        Run::Idle => return paragraph("muted", "There is no kernel to run."),
        Run::Running(None) => (paragraph("muted", "Running…"), None),
        Run::Failed(why) => (failure(session, why), None),
        Run::Running(Some(found)) | Run::Done(found) => {
            (findings(session, answer, &found.runs), Some(found.report()))
        }
    };
    let kernel = answer.symbol().unwrap_or("");
    // While another kernel's report is still shown, its arguments must not become this one's.
    let report = report.filter(|report| report.kernel == kernel);
    let stale = matches!(session.run, Run::Running(_)).then_some("stale");
    html! {
        <>
            <div class={classes!("form", stale)}>{findings}</div>
            <div><Inputs key={format!("{}/{}/{kernel}", session.state.opened, session.state.pastes)} session={session.clone()}
                sentences={report.and_then(|it| Some(run::launch_sentences(it, it.launch.as_ref()?)))}
                arguments={report.and_then(|it| Some(it.launch.as_ref()?.arguments.clone()))} /></div>
        </>
    }
}

fn failure(session: &Session, why: &str) -> Html {
    html! {
        <p class="banner error row">
            <span>{widgets::sentence(why)}</span>
            <button onclick={session.on(|| Action::RetryRun)}>{"Try again"}</button>
        </p>
    }
}

fn findings(session: &Session, answer: &Answer, runs: &KernelRuns) -> Html {
    let report = &runs.first.report;
    let in_view = report.gpus.iter().find(|gpu| gpu.gpu == answer.gpu());
    let mut details = ldscope_report::present::document::Document::default();
    banks::details(&mut details, report, false);
    let in_code = session.in_code();
    let diagnostics = |conflicts: bool| {
        let wanted =
            report.diagnostics.iter().filter(|it| (it.code == Code::LdsBankConflict) == conflicts);
        wanted
            .map(|found| {
                notes::diagnostic(if found.file.is_some() { &in_code } else { session }, found)
            })
            .collect::<Html>()
    };
    let gpus = in_view.map_or(&report.gpus[..], std::slice::from_ref);
    html! {
        <>
            <p><b>{blocks::linked(session, &run::headline(report))}</b></p>
            {diagnostics(false)}
            {timeline::of_fault(session, runs)}
            if report.launch.is_some() {
                <p><b>{widgets::sentence(&banks::headline(gpus, report.complete))}</b></p>
            }
            {diagnostics(true)}
            {in_view.map(|gpu| picture(session, gpu))}
            {blocks::document(session, &details)}
            {timeline::of_sound_run(session, runs)}
        </>
    }
}

/// The access on the selected line, or else the costliest.
fn picture(session: &Session, gpu: &RunGpu) -> Html {
    let drawn: Vec<_> =
        gpu.groups.iter().filter_map(|group| Some((group, group.picture.as_ref()?))).collect();
    let line = session.state.selection().line.unwrap_or(0);
    let is_selected =
        |&at: &usize| drawn.get(at).is_some_and(|(group, _)| group.lines.contains(&line));
    let at =
        [session.state.access].into_iter().chain(0..drawn.len()).find(is_selected).unwrap_or(0);
    let Some(&(shown, picture)) = drawn.get(at) else {
        return Html::default();
    };
    let choices = drawn.iter().enumerate().map(|(at, (group, _))| {
        (at.to_string(), format!("{} of {}, line {}", group.kind, group.variable, group.line))
    });
    let choices: Vec<_> = choices.collect();
    let choices: Vec<_> = choices.iter().map(|(at, label)| (&**at, &**label)).collect();
    let lines: Vec<_> = drawn.iter().map(|(group, _)| group.line).collect();
    let choose = session.with(move |at: String| {
        let at = at.parse().unwrap_or(0);
        Action::ChooseAccess(at, lines[at])
    });
    html! {
        <>
            {widgets::select("Access", &choices, &at.to_string(), choose)}
            <p>{blocks::linked(session, &banks::caption(&gpu.gpu, shown, picture))}</p>
            {bank_picture::draw(picture)}
        </>
    }
}

fn name_of(argument: &RunArgument) -> String {
    argument.name.clone().unwrap_or_else(|| format!("argument {}", argument.index))
}

#[derive(PartialEq, Properties)]
struct InputsProps {
    session: Session,
    sentences: Option<String>,
    arguments: Option<Vec<RunArgument>>,
}

/// The fields stay while a run is refused, so that a wrong value can be put right.
#[component]
fn Inputs(InputsProps { session, sentences, arguments }: &InputsProps) -> Html {
    let known = use_mut_ref(Vec::new);
    if let Some(arguments) = arguments {
        known.borrow_mut().clone_from(arguments);
    }
    let document = session.state.document();
    let field = |argument: &RunArgument| {
        let index = argument.index;
        let name = name_of(argument);
        html! {
            <TextField label={format!("{name} ({})", argument.ty)} placeholder={argument.value.clone()}
                value={document.arguments.get(&index.to_string()).to_owned()}
                on_input={session.with(move |value| Action::SetArgument(index, value))} />
        }
    };
    let known = known.borrow();
    let (numbers, others): (Vec<_>, Vec<_>) =
        known.iter().partition(|argument| argument.takes_number);
    let others = others.iter().map(|it| format!("{}: {}", name_of(it), it.value));
    html! {
        <div class="form">
            <h3>{"Launch and arguments"}</h3>
            {paragraph("", sentences.as_deref().unwrap_or(""))}
            <div class="options">
                <TextField label="Workgroups" placeholder="1" value={document.workgroups.clone()}
                    on_input={session.with(Action::SetWorkgroups)} />
                {for numbers.into_iter().map(field)}
            </div>
            <p class="muted">{others.collect::<Vec<_>>().join("; ")}</p>
            {paragraph("muted page-only", "For another shape, type one such as `32x8` as the workgroup size.")}
        </div>
    }
}
