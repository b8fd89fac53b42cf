//! The reducer, with a real engine answering it.

use super::*;
use crate::engine::Engine;
use crate::protocol::{Request, Want};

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
    let response = Engine::default().handle(&request);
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
fn a_paste_clears_the_launch_and_keeps_the_compiler() {
    let mut state = opened(TWO_KERNELS);
    state.apply(Action::Set("dynamic-lds", "4k".into()));
    state.apply(Action::Set("llvm", "22".into()));
    state.apply(Action::Replace(Rc::new("; other".into())));
    let settings = &state.document().settings;
    assert_eq!((settings.get("dynamic-lds"), settings.get("llvm")), ("", "22"));
    assert_eq!(state.cleared, [("dynamic-lds".into(), "4k".into())]);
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
