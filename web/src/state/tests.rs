//! The reducer, with a real engine answering it.

use ldscope_engine::Engine;
use ldscope_protocol::message::{Request, Want};
use ldscope_report::present::figures::waves;

use super::*;

const TWO_KERNELS: &str = "@a = addrspace(3) global [8 x i8] poison
    @b = addrspace(3) global [64 x i8] poison
    define amdgpu_kernel void @small() {
      store i8 0, ptr addrspace(3) @a
      ret void
    }
    define amdgpu_kernel void @large() {
      store i8 0, ptr addrspace(3) @b
      ret void
    }";

fn response_to(state: &State) -> Action {
    let (opened, query) = (state.opened, state.query.clone());
    let request = Request { query: query.clone(), want: Want::AnswerAndListing };
    // As it comes from the worker. Postcard cannot read a type that leaves a field out at times.
    let bytes = postcard::to_allocvec(&Engine::default().handle(&request).unwrap()).unwrap();
    let response = postcard::from_bytes(&bytes).unwrap();
    Action::Respond { opened, query, response }
}

pub fn settle(state: &mut State, action: Action) {
    state.apply(action);
    state.apply(response_to(state));
}

fn opened(text: &str) -> State {
    let mut state = State::default();
    settle(&mut state, Action::Open(Document::new(text, &[])));
    state
}

fn kernel_in_view(state: &State) -> &str {
    &state.answer.as_ref().unwrap().kernel().unwrap().name.symbol
}

#[test]
fn the_largest_kernel_is_in_view_until_the_cursor_enters_another() {
    let mut state = opened(TWO_KERNELS);
    assert_eq!(kernel_in_view(&state), "large");
    let (line, symbol) = (Some(4), None);
    settle(&mut state, Action::Cursor(Selection { line, symbol }));
    assert_eq!(kernel_in_view(&state), "small");
}

#[test]
fn a_module_for_an_unknown_gpu_is_warned_of() {
    let warnings = |gpu: &str, settings: &[(&str, &str)]| {
        let ir = format!("define amdgpu_kernel void @k() \"target-cpu\"=\"{gpu}\" {{ ret void }}");
        let fields: Vec<_> =
            settings.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        let mut state = State::default();
        settle(&mut state, Action::Open(Document::new(&ir, &fields)));
        let diagnostics = &state.answer.as_ref().unwrap().diagnostics;
        diagnostics.iter().filter(|found| found.code == ldscope::Code::UnknownGpu).count()
    };
    assert_eq!(warnings("gfx9000", &[]), 1);
    assert_eq!(warnings("gfx1170", &[("llvm", "22")]), 1);
    assert_eq!(warnings("gfx1170", &[]), 0);
    assert_eq!(warnings("gfx9000", &[("gpu", "gfx942")]), 0);
}

#[test]
fn broken_text_keeps_the_last_good_answer() {
    let mut state = opened(TWO_KERNELS);
    settle(&mut state, Action::Edit(Rc::new("define".into())));
    assert!(matches!(state.refusal, Some(Refusal::Input(_))));
    assert_eq!(kernel_in_view(&state), "large");
    assert!(!state.answer_is_current() && state.current_listing().is_none());
}

#[test]
fn a_paste_that_is_refused_shows_nothing_of_the_earlier_work() {
    let mut state = opened(TWO_KERNELS);
    settle(&mut state, Action::Replace(Rc::new("__global__ void k() {}".into())));
    assert!(state.refusal.is_some() && state.answer.is_none() && state.listing.is_none());
}

#[test]
fn an_answer_about_the_previous_document_is_dropped() {
    let mut state = opened(TWO_KERNELS);
    let late = response_to(&state);
    state.apply(Action::Open(Document::new("; other", &[])));
    state.apply(late);
    assert!(state.answer.is_none() && state.is_busy());
}

#[test]
fn an_edit_made_while_waiting_leaves_the_state_busy() {
    let mut state = opened(TWO_KERNELS);
    let late = response_to(&state);
    state.apply(Action::Edit(Rc::new("; newer".into())));
    state.apply(late);
    assert!(state.is_busy() && !state.answer_is_current());
}

#[test]
fn the_kernel_in_view_stays_when_another_becomes_the_largest() {
    let mut state = opened(TWO_KERNELS);
    assert!(!state.is_busy());
    settle(&mut state, Action::Edit(TWO_KERNELS.replace("64 x", "4 x").into()));
    assert_eq!(kernel_in_view(&state), "large");
}

#[test]
fn the_kernel_in_view_stays_while_it_is_renamed() {
    let mut state = opened(TWO_KERNELS);
    settle(&mut state, Action::ChooseKernel("small".into(), 3));
    settle(&mut state, Action::Edit(TWO_KERNELS.replace("@small", "@smal").into()));
    assert_eq!(kernel_in_view(&state), "smal");
}

#[test]
fn a_paste_clears_the_options_and_its_undo_brings_them_back() {
    let mut state = opened(TWO_KERNELS);
    for (name, value) in [("dynamic-lds", "4k"), ("strategy", "module")] {
        state.apply(Action::Set(name, value.into()));
    }
    state.apply(Action::ChooseGpu("gfx950".into()));
    let before = state.document().clone();
    state.apply(Action::Replace(Rc::new("; other".into())));
    assert_eq!((state.document().fields(), state.cleared.len()), (Vec::new(), 2));
    state.apply(Action::Replace(Rc::new(TWO_KERNELS.into())));
    assert_eq!(*state.document(), before);
}

#[test]
fn an_undone_edit_has_the_compilers_figures_again_whatever_the_line_ends() {
    let mut state = State::new(Document::new("; a\r\n; b", &[("compiled".into(), "eJx".into())]));
    state.apply(Action::Edit(Rc::new("; a\n; bc".into())));
    assert_eq!(state.document().compiled, None);
    state.apply(Action::Edit(Rc::new("; a\n; b".into())));
    assert_eq!(state.document().compiled.as_deref(), Some("eJx"));
}

#[test]
fn a_launch_stays_with_its_kernel_and_a_demos_holds_for_all() {
    let authors = Document::new("", &[("workgroup-size".into(), "64".into())]).settings;
    let document = Document { settings: authors.clone(), ..Document::new(TWO_KERNELS, &[]) };
    let mut state = State::of_demo(document, authors);
    settle(&mut state, Action::Set("workgroup-size", "128".into()));
    state.apply(Action::SetArgument(0, "7".into()));
    let mut launch_of = |kernel: &str| {
        settle(&mut state, Action::ChooseKernel(kernel.into(), 0));
        let Document { settings, arguments, .. } = state.document();
        format!("{} {}", settings.get("workgroup-size"), arguments.get("0"))
    };
    assert_eq!([launch_of("small"), launch_of("large")], ["64 ", "128 7"]);
}

fn respond_to(state: &State, want: Want) -> Response {
    Engine::default().handle(&Request { query: state.query.clone(), want }).unwrap()
}

/// The kernel in view as the library reports it under the options on screen, and as the table does.
fn assert_agrees_with_library(state: &State, steps: &[usize]) {
    let (document, shown) = (state.document(), state.answer.as_ref().unwrap().usage().unwrap());
    let mut options = document.settings.options().unwrap();
    options.gpu = vec![shown.gpu().to_owned()];
    let report = ldscope::analyze(&document.text, &options);
    let expected = report.gpus[0].kernels.iter().find(|it| it.name == shown.name).unwrap();
    assert_eq!(
        (shown.total_bytes, &shown.residency),
        (expected.total_bytes, &expected.residency),
        "{steps:?}"
    );

    let Response::Table(Some(overview)) = respond_to(state, Want::Table(Default::default())) else {
        panic!("no table after {steps:?}");
    };
    let table = &overview.table.table;
    let row = overview.places.iter().position(|place| place.kernel == shown.name).unwrap();
    let column = table.columns.iter().position(|column| column.title == "Waves").unwrap();
    assert_eq!(table.rows[row][column].text, waves(shown), "{steps:?}");
}

#[test]
fn after_any_three_steps_the_cards_and_the_table_are_the_librarys_answer() {
    let steps: [fn(&State) -> Action; 8] = [
        |_| Action::Replace(TWO_KERNELS.replace("[8 x", "[30000 x").into()),
        |_| Action::Replace(Rc::new(TWO_KERNELS.into())),
        |state| Action::Edit(state.document().text.replace("[64 x", "[9000 x").into()),
        |_| Action::ChooseKernel("small".into(), 3),
        |_| Action::ChooseKernel("large".into(), 7),
        |_| Action::ChooseGpu("gfx1100".into()),
        |_| Action::Set("vgprs", "120".into()),
        // A reload keeps the text and the fields.
        |state| Action::Open(Document::new(&state.document().text, &state.document().fields())),
    ];
    let mut states = vec![(opened(TWO_KERNELS), Vec::new())];
    while let Some((state, taken)) = states.pop() {
        assert_agrees_with_library(&state, &taken);
        for (at, step) in steps.iter().enumerate().filter(|_| taken.len() < 3) {
            let mut next = state.clone();
            settle(&mut next, step(&state));
            states.push((next, [&taken[..], &[at]].concat()));
        }
    }
}

#[test]
fn the_markdown_is_about_the_gpu_in_view() {
    let ir =
        TWO_KERNELS.replace("[64 x", "[70000 x").replace("() {", r#"() "target-cpu"="gfx950" {"#);
    let mut state = opened(&ir);
    settle(&mut state, Action::ChooseGpu("gfx942".into()));
    let Response::Text(text) = respond_to(&state, Want::Markdown) else { panic!("no report") };
    assert!(
        text.lines().any(|line| line.contains("DOES NOT FIT") && line.contains("gfx942")),
        "{text}"
    );
}

#[test]
fn the_view_changes_without_a_new_answer() {
    let mut state = opened(TWO_KERNELS);
    state.apply(Action::ShowTab(Tab::Stack));
    state.apply(Action::FoldAdded(true));
    assert!(!state.is_busy());
}

#[test]
fn every_release_has_an_answer_on_the_usual_gpus() {
    for llvm in ldscope::Llvm::ALL {
        let mut state = opened(TWO_KERNELS);
        settle(&mut state, Action::Set("llvm", llvm.name().into()));
        assert_eq!(state.refusal, None, "{llvm}");
    }
}
