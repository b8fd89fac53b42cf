//! Chooses the GPU in view and the GPUs that are compared, by processor or by product.

use ldscope::Llvm;
use ldscope_gpu::{GPUS, Gpu, find_as_typed, resembling};
use ldscope_report::present::gpus::products;
use yew::prelude::*;

use super::search_menu::{Search, SearchMenu};
use super::widgets::{checkbox, fixed_choice, menu_item};
use crate::session::Session;
use crate::state::Action;

const PLACEHOLDER: &str = "gfx942, MI300X, RX 7900…";

/// The GPUs that a search finds: one of that very name, then those `shown`, then the rest.
fn found(search: &Search, shown: &[String]) -> Vec<&'static Gpu> {
    let names =
        |gpu: &'static Gpu| [gpu.name].into_iter().chain(gpu.family).chain(gpu.product_names());
    let typed = find_as_typed(&search.text);
    let (meant, alike) = (typed.map(|gpu| gpu.name), Vec::from_iter(resembling(&search.text)));
    let is_found = |gpu: &&'static Gpu| {
        search.finds(names(gpu)) || alike.contains(gpu) || Some(gpu.name) == meant
    };
    // The product that was typed may be a lesser chip than its processor's usual one.
    let chip = |gpu: &'static Gpu| typed.filter(|it| it.name == gpu.name).unwrap_or(gpu);
    let mut gpus: Vec<_> = GPUS.iter().filter(is_found).map(chip).collect();
    gpus.sort_by_key(|gpu| {
        (
            Some(gpu.name) != meant,
            !shown.iter().any(|it| it == gpu.name),
            !gpu.is_known_to(Llvm::Main),
        )
    });
    gpus
}

/// Why the chosen LLVM cannot compile for a GPU, if it cannot.
fn problem(session: &Session, gpu: &str) -> Option<String> {
    let mut settings = session.state.document().settings.clone();
    settings.set("gpu", gpu);
    settings.problem("gpu")
}

/// The menu of the GPU in view.
pub fn picker(session: &Session) -> Html {
    const ID: &str = "gpu-in-view";
    let answer = session.state.answer.as_ref();
    let in_view = answer.map(|answer| answer.gpu()).or(session.state.document().gpu.as_deref());
    let title =
        html! { <><span class="muted">{"GPU "}</span><span class="clipped">{in_view}</span></> };
    if session.state.refusal.is_none() && answer.is_some_and(|it| !it.form.leaves_gpu_open()) {
        return fixed_choice(title);
    }
    let shown = answer.iter().flat_map(|answer| &answer.targets);
    let (shown, session): (Vec<_>, _) =
        (shown.map(|target| target.gpu.name.to_owned()).collect(), session.clone());
    let item = move |gpu: &Gpu| {
        let name = gpu.exact_name().to_owned();
        let content = |remark| html! { <span class="gpu"><span>{gpu.name}</span><span class="muted">{remark}</span></span> };
        match problem(&session, &name) {
            Some(problem) => {
                html! { <button class="menu-item" disabled=true>{content(problem)}</button> }
            }
            None => menu_item(
                ID,
                session.on(move || Action::ChooseGpu(name.clone())),
                content(products(gpu)),
            ),
        }
    };
    let items =
        Callback::from(move |search| found(&search, &shown).into_iter().map(&item).collect());
    html! { <SearchMenu id={ID} {title} label="Search GPUs" placeholder={PLACEHOLDER} {items} /> }
}

#[derive(PartialEq, Properties)]
pub struct GpuChoiceProps {
    pub session: Session,
    pub id: &'static str,
    /// The GPUs that are compared now.
    pub shown: Vec<String>,
}

/// The buttons that choose which GPUs are compared. They work while the choice is wrong, too.
#[component]
pub fn GpuChoice(GpuChoiceProps { session, id, shown }: &GpuChoiceProps) -> Html {
    let document = session.state.document();
    let (all, set) = (document.all_gpus, session.setter("gpu"));
    let ticked: Vec<_> = match document.settings.problem("gpu") {
        Some(_) => document.settings.get("gpu").split(',').map(str::to_owned).collect(),
        None => shown.clone(),
    };
    let (choosing, on_change) = (session.clone(), set.clone());
    let item = move |gpu: &Gpu| {
        let others: Vec<_> =
            ticked.iter().filter(|other| **other != gpu.exact_name()).cloned().collect();
        let (is_ticked, name) = (others.len() < ticked.len(), gpu.exact_name().to_owned());
        let toggle = on_change.reform(move |on: bool| {
            [&others[..], on.then(|| name.clone()).as_slice()].concat().join(",")
        });
        let remark = problem(&choosing, gpu.name).unwrap_or_else(|| products(gpu));
        html! { <span class="gpu">{checkbox(gpu.name, is_ticked, toggle)}<span class="muted">{remark}</span></span> }
    };
    // The order ignores the ticks, so that a row stays under the pointer.
    let items = Callback::from(move |search| found(&search, &[]).into_iter().map(&item).collect());
    html! {
        <>
            <SearchMenu id={*id} title={html! { "Choose GPUs" }} label="Search GPUs" placeholder={PLACEHOLDER} {items}>
                <button onclick={set.reform(|_| String::new())}>{"Back to the usual GPUs"}</button>
            </SearchMenu>
            <button onclick={session.on(move || Action::ShowAllGpus(!all))}>
                {if all { "Show fewer GPUs" } else { "Show all GPUs" }}
            </button>
        </>
    }
}
