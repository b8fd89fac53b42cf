//! The controls for options, shared by the page, the demo and the tools that need no IR.

use ldscope::{GpuReport, Llvm, Options, Strategy};
use yew::prelude::*;

use super::kernel_picker::KernelPicker;
use super::widgets::{self, checkbox, menu};
use crate::session::Session;
use crate::state::Action;

/// The playground's row of options.
pub fn full(session: &Session) -> Html {
    let asan = !matches!(setting(session, "asan"), "" | "false" | "0");
    let set_asan = session.setter("asan");
    let set_asan = set_asan.reform(|on| if on { "true" } else { "" }.to_owned());
    html! {
        <div class="options" role="group" aria-label="Options">
            <KernelPicker session={session.clone()} />
            {gpu_in_view(session)}
            {strategy(session)}
            {llvm(session)}
            {abi(session)}
            {launch_menu(session)}
            {checkbox("with AddressSanitizer", asan, set_asan)}
            <span class="spacer" />
            {widgets::busy(session.state.is_busy())}
        </div>
    }
}

/// The few options that a demo has room for.
pub fn compact(session: &Session) -> Html {
    let answer = session.state.answer.as_ref();
    let variables = answer.is_none_or(|answer| !answer.report.variables.is_empty());
    html! {
        <>
            if answer.is_some_and(|answer| answer.kernels.len() > 1) {
                <KernelPicker session={session.clone()} />
            }
            {gpu_in_view(session)}
            if variables {
                {strategy(session)}
            }
            if answer.and_then(|a| a.kernel()).is_some_and(|kernel| kernel.uses_dynamic_lds) {
                {launch_lds(session)}
            }
        </>
    }
}

fn setting<'a>(session: &'a Session, name: &str) -> &'a str {
    session.state.document().settings.get(name)
}

/// A picker whose first choice is the option's default.
fn picker(session: &Session, label: &str, name: &'static str, choices: &[(&str, &str)]) -> Html {
    let chosen = match setting(session, name) {
        "" => choices[0].0,
        chosen => chosen,
    };
    widgets::select(label, choices, chosen, session.setter(name))
}

fn input(session: &Session, label: &str, name: &'static str, placeholder: &'static str) -> Html {
    let settings = &session.state.document().settings;
    let value = (settings.get(name), settings.is_wrong(name));
    widgets::text_field(label, placeholder, value, session.setter(name))
}

fn strategy(session: &Session) -> Html {
    let names: Vec<_> = Strategy::ALL.iter().map(|s| (s.name(), s.name())).collect();
    picker(session, "Strategy", "strategy", &names)
}

pub fn llvm(session: &Session) -> Html {
    let newest_first = Llvm::ALL.iter().rev();
    let names: Vec<_> = newest_first.map(|v| (v.name(), v.name())).collect();
    picker(session, "LLVM", "llvm", &names)
}

pub fn abi(session: &Session) -> Html {
    let choices = [("", "auto"), ("hsa", "HSA"), ("mesa", "Mesa"), ("pal", "PAL")];
    picker(session, "ABI", "abi", &choices)
}

pub fn launch_lds(session: &Session) -> Html {
    input(session, "Launch-time LDS", "dynamic-lds", "e.g. 32 KiB")
}

/// The figures of a launch, other than its LDS, that IR does not hold.
pub fn launch_fields(session: &Session) -> Html {
    html! {
        <>
            {input(session, "Workgroup size", "workgroup-size", "auto")}
            {input(session, "VGPRs", "vgprs", "unknown")}
            {picker(session, "Wave size", "wave-size", &[("", "auto"), ("32", "32"), ("64", "64")])}
            {picker(session, "Mode", "mode", &[("", "auto"), ("cu", "CU"), ("wgp", "WGP")])}
        </>
    }
}

fn launch_menu(session: &Session) -> Html {
    let names = ["dynamic-lds", "workgroup-size", "vgprs", "wave-size", "mode"];
    let given = names.iter().filter(|n| !setting(session, n).is_empty());
    let title = match given.count() {
        0 => "Launch".to_owned(),
        count => format!("Launch ({count} set)"),
    };
    let fields = html! {
        <div class="form">
            <p class="muted">{"What the IR does not say. “Auto” follows each kernel’s own attributes."}</p>
            {launch_lds(session)}
            {launch_fields(session)}
        </div>
    };
    menu("launch", title.into(), Callback::noop(), fields)
}

fn gpu_in_view(session: &Session) -> Html {
    let Some(answer) = &session.state.answer else {
        return Html::default();
    };
    let names = answer.report.gpus.iter().map(|gpu| (&*gpu.gpu, &*gpu.gpu));
    let state = session.state.dispatcher();
    let choose = Callback::from(move |name| state.dispatch(Action::ChooseGpu(name)));
    widgets::select("GPU", &names.collect::<Vec<_>>(), &answer.gpu().gpu, choose)
}

/// The buttons that choose which GPUs are compared. `shown` are the present ones.
pub fn gpu_choice(session: &Session, id: &'static str, shown: Vec<String>) -> Html {
    let all = session.state.query.all_gpus;
    let settings = &session.state.document().settings;
    let llvm = settings.get("llvm").parse().unwrap_or(Llvm::Main);
    let on_change = session.setter("gpu");
    html! {
        <>
            <GpuMenu {id} {llvm} {shown} {on_change} />
            <button onclick={session.on(move || Action::ShowAllGpus(!all))}>
                {if all { "Show fewer GPUs" } else { "Show all GPUs" }}
            </button>
        </>
    }
}

#[derive(PartialEq, Properties)]
struct GpuMenuProps {
    id: &'static str,
    llvm: Llvm,
    shown: Vec<String>,
    on_change: Callback<String>,
}

#[component]
fn GpuMenu(props: &GpuMenuProps) -> Html {
    let opened = use_state_eq(|| false);
    let known = use_memo((props.llvm, *opened), |&(llvm, opened)| {
        let mut options = Options::default();
        (options.llvm, options.gpu) = (llvm, vec!["all".to_owned()]);
        opened.then(|| ldscope::page::calculate(0, &options).gpus)
    });
    let choice = |gpu: &GpuReport| {
        let (name, shown) = (gpu.gpu.clone(), props.shown.clone());
        let toggle = props.on_change.reform(move |on: bool| {
            let others = shown.iter().filter(|other| **other != name);
            let names = others.chain(on.then_some(&name)).map(String::as_str);
            names.collect::<Vec<_>>().join(",")
        });
        html! {
            <li>
                {checkbox(&gpu.gpu, props.shown.contains(&gpu.gpu), toggle)}
                <span class="muted">{gpu.products.join(", ")}</span>
            </li>
        }
    };
    let content = html! {
        <>
            <button onclick={props.on_change.reform(|_| String::new())}>{"Back to the usual GPUs"}</button>
            <ul class="gpu-list">{for known.iter().flatten().map(choice)}</ul>
        </>
    };
    let on_toggle = Callback::from(move |open| opened.set(open));
    menu(props.id, "Choose GPUs".into(), on_toggle, content)
}
