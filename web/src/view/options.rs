//! The controls for options, shared by the page, the demo and the tools that need no IR.

use ldscope::{Gap, Llvm, Strategy};
use ldscope_protocol::document::field;
use ldscope_report::report::model::Usage;
use yew::prelude::*;

use super::widgets::{self, TextField, checkbox, menu, paragraph};
use super::{gpu_picker, kernel_picker, words};
use crate::session::Session;

fn label(name: &str) -> &str {
    words::option_label(name).unwrap_or(name)
}

/// The playground's row of options. It has the same controls for every kernel, so nothing below
/// it moves.
pub fn full(session: &Session, all_kernels: Html) -> Html {
    html! {
        <div class="options choices" role="group" aria-label="Options">
            {kernel_picker::picker(session)}
            {all_kernels}
            {gpu_picker::picker(session)}
            {launch_lds(session)}
            {workgroup_size(session)}
            {vgprs(session)}
            {more(session)}
        </div>
    }
}

/// The few options that a demo has room for.
pub fn compact(session: &Session) -> Html {
    let answer = session.state.answer.as_ref();
    let variables = answer.is_none_or(|answer| !answer.variables.is_empty());
    html! {
        <>
            if answer.is_some_and(|answer| answer.kernels.len() > 1 || answer.is_code_only()) {
                {kernel_picker::picker(session)}
            }
            {gpu_picker::picker(session)}
            if variables {
                {strategy(session)}
            }
            if takes_launch_lds(session) {
                {launch_lds(session)}
            }
        </>
    }
}

/// What is wrong with the options, under the name of the control that sets it.
pub fn problem(session: &Session) -> Option<Html> {
    let error = session.state.document().settings.options().err()?;
    let text = format!("{}: {}", label(&error.option.replace('_', "-")), error.problem);
    Some(paragraph("", &text))
}

fn setting<'a>(session: &'a Session, name: &str) -> &'a str {
    session.state.document().settings.get(name)
}

/// A picker whose first choice is the option's default.
fn picker(session: &Session, name: &'static str, choices: &[(&str, &str)]) -> Html {
    let chosen = match setting(session, name) {
        "" => choices[0].0,
        chosen => chosen,
    };
    let default = choices[0].0.to_owned();
    let set = session
        .setter(name)
        .reform(move |value| if value == default { String::new() } else { value });
    widgets::select(label(name), choices, chosen, set)
}

/// A figure of the opened build stands in its field. Its registers cannot be replaced.
fn input(session: &Session, name: &'static str, placeholder: &'static str) -> Html {
    let (settings, answer) = (&session.state.document().settings, session.state.answer.as_ref());
    let compiled = answer.and_then(|answer| compiled_registers(answer.usage()?, name));
    let launched = answer.and_then(|answer| field(&answer.launch, name)).unwrap_or(placeholder);
    html! {
        <TextField label={label(name)} value={settings.get(name).to_owned()}
            placeholder={compiled.map_or(launched.to_owned(), |count| count.to_string())}
            disabled={compiled.is_some() && settings.get(name).is_empty()}
            problem={settings.problem(name)} on_input={session.setter(name)} />
    }
}

fn compiled_registers(usage: &Usage, name: &str) -> Option<u32> {
    usage.compiled.as_ref()?;
    match name {
        "vgprs" => usage.compiled.as_ref()?.vgprs,
        "agprs" => usage.compiled.as_ref()?.agprs,
        "sgprs" => usage.compiled.as_ref()?.sgprs,
        _ => None,
    }
}

fn switch(session: &Session, name: &'static str, default: bool) -> Html {
    let is_on = match setting(session, name) {
        "" => default,
        given => !matches!(given, "false" | "0"),
    };
    let set = session
        .setter(name)
        .reform(move |on: bool| if on == default { String::new() } else { on.to_string() });
    checkbox(label(name), is_on, set)
}

fn strategy(session: &Session) -> Html {
    let names: Vec<_> = Strategy::ALL.iter().map(|s| (s.name(), s.name())).collect();
    picker(session, "strategy", &names)
}

pub fn llvm(session: &Session) -> Html {
    let releases = Llvm::ALL.iter().rev().filter(|llvm| **llvm != Llvm::Auto);
    let names: Vec<_> =
        [&Llvm::Auto].into_iter().chain(releases).map(|v| (v.name(), v.name())).collect();
    picker(session, "llvm", &names)
}

pub fn abi(session: &Session) -> Html {
    picker(session, "abi", &[("", "auto"), ("hsa", "HSA"), ("mesa", "Mesa"), ("pal", "PAL")])
}

fn takes_launch_lds(session: &Session) -> bool {
    let kernel = session.state.answer.as_ref().and_then(|answer| answer.kernel());
    kernel.is_some_and(|kernel| kernel.uses_dynamic_lds())
}

/// It stands out while the kernel's answer waits for it.
fn launch_lds(session: &Session) -> Html {
    let usage = session.state.answer.as_ref().and_then(|answer| answer.usage());
    let is_needed = usage.is_some_and(|usage| usage.standing.gaps.contains(&Gap::LaunchLds));
    let is_used = takes_launch_lds(session)
        || session.state.answer.as_ref().is_some_and(|it| it.is_code_only());
    html! {
        <div class={classes!(is_needed.then_some("needed"))}>
            {input(session, "dynamic-lds", if is_used { "e.g. 32k" } else { "not used" })}
        </div>
    }
}

fn workgroup_size(session: &Session) -> Html {
    input(session, "workgroup-size", "auto")
}

fn vgprs(session: &Session) -> Html {
    input(session, "vgprs", "unknown")
}

fn other_registers(session: &Session) -> Html {
    html! { <>{input(session, "agprs", "unknown")}{input(session, "sgprs", "unknown")}</> }
}

fn waves(session: &Session) -> Html {
    html! {
        <>
            {picker(session, "wave-size", &[("", "auto"), ("32", "32"), ("64", "64")])}
            {picker(session, "mode", &[("", "auto"), ("cu", "CU"), ("wgp", "WGP")])}
        </>
    }
}

/// The figures of a launch, other than its LDS, that IR does not hold.
pub fn launch_fields(session: &Session) -> Html {
    html! { <>{workgroup_size(session)}{vgprs(session)}{other_registers(session)}{waves(session)}</> }
}

/// The options that few need. The button counts those that are set, so none acts unseen.
fn more(session: &Session) -> Html {
    let in_sight = ["gpu", "dynamic-lds", "workgroup-size", "vgprs"];
    let settings = session.state.document().settings.iter();
    let title = match settings.filter(|(name, _)| !in_sight.contains(name)).count() {
        0 => "More".to_owned(),
        count => format!("More ({count} set)"),
    };
    let fields = html! {
        <div class="form">
            <p class="muted">{"“Auto” follows the IR: the compiler that it names, and each kernel’s attributes."}</p>
            {llvm(session)}
            {other_registers(session)}
            {input(session, "registers-of", "every kernel")}
            {waves(session)}
            {abi(session)}
            {strategy(session)}
            {switch(session, "promote-alloca-to-lds", true)}
            {switch(session, "asan", false)}
        </div>
    };
    menu("more", title.into(), Callback::noop(), fields)
}
