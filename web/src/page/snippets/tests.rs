//! Whatever the user has done, a link, a snippet or a reload shows the same answer.

use std::rc::Rc;

use ldscope_protocol::document::Selection;

use super::*;
use crate::page::address::Address;
use crate::page::examples;
use crate::page::shelf::Record;
use crate::state::tests::settle;
use crate::state::{Action, State};

/// A linear congruential generator, so that a failure names its seed.
struct Dice(u64);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % count.max(1)
    }

    fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}

const OPTIONS: &[(&str, &str)] = &[
    ("gpu", "gfx950,gfx1030"),
    ("gpu", ""),
    ("llvm", "22"),
    ("llvm", "main"),
    ("abi", "pal"),
    ("strategy", "table"),
    ("dynamic-lds", "40 KiB"),
    ("workgroup-size", "256"),
    ("vgprs", "96"),
    ("vgprs", "a \"few\" & <more>"),
    ("wave-size", "64"),
    ("mode", "cu"),
    ("asan", "true"),
];

fn any_action(dice: &mut Dice, state: &State, texts: &[String]) -> Action {
    let (answer, text) = (state.answer.as_ref(), &state.document().text);
    let kernels = answer.map_or(&[][..], |answer| &answer.kernels);
    match dice.below(12) {
        0 | 1 => {
            let (name, value) = dice.pick(OPTIONS);
            Action::Set(name, value.to_owned())
        }
        2 => Action::ShowAllGpus(dice.below(2) == 0),
        3 => Action::ChooseGpu(dice.pick(&["gfx1250", "gfx90a", "gfx906"]).to_owned()),
        4 if !kernels.is_empty() => {
            let kernel = &kernels[dice.below(kernels.len())];
            Action::ChooseKernel(kernel.name.clone(), kernel.line)
        }
        5 => {
            let stage =
                answer.and_then(|answer| answer.stages.get(dice.below(answer.stages.len())));
            Action::ShowStage(stage.map(|stage| stage.name().to_owned()))
        }
        6 => Action::ShowTab(dice.pick(&Tab::ALL).0),
        7 => Action::FoldAdded(true),
        8 => Action::Replace(Rc::new(dice.pick(texts))),
        9 => Action::Edit(Rc::new(format!(
            "\n  \n; {{{{{{% <b> &lt;\n\n{}",
            text.replacen(" x ", "0 x ", 1)
        ))),
        _ => {
            let line = Some(1 + dice.below(text.lines().count()) as u32);
            Action::Cursor(Selection { line, symbol: None })
        }
    }
}

/// As an HTML parser reads what `escape` and `attribute` write.
fn unescape(html: &str) -> String {
    let entities =
        [("&#10;", "\n"), ("&#123;", "{"), ("&quot;", "\""), ("&lt;", "<"), ("&amp;", "&")];
    entities.iter().fold(html.to_owned(), |text, (entity, plain)| text.replace(entity, plain))
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

fn from_element(snippet: &str) -> Document {
    let pieces: Vec<_> = between(snippet, "<ldscope-demo", "><pre>").split('"').collect();
    let pair = |pair: &[&str]| (pair[0].trim_matches([' ', '=']).to_owned(), unescape(pair[1]));
    let fields: Vec<_> = pieces.chunks_exact(2).map(pair).collect();
    let text = unescape(between(snippet, "<pre>", "</pre>"));
    Document::new(text.strip_prefix('\n').unwrap(), &fields)
}

fn from_link(fragment: &str) -> Document {
    let Address::Link(Ok(document)) = Address::read(fragment) else {
        panic!("{fragment} does not open");
    };
    document
}

/// All that the views draw from.
fn on_screen(state: &State) -> String {
    let view = &state.document().view;
    match &state.refusal {
        Some(refusal) => format!("{view:?} {refusal:?}"),
        None => format!("{view:?} {:?} {:?}", state.answer, state.current_listing()),
    }
}

#[test]
fn what_is_shared_shows_the_same_answer() {
    let texts: Vec<_> = examples::all().map(examples::tests::text).collect();
    let texts: Vec<_> = texts.into_iter().filter(|text| text.len() < 25_000).collect();
    for seed in 0..60 {
        let (mut dice, mut state) = (Dice(seed), State::default());
        settle(&mut state, Action::Open(Document::new(&dice.pick(&texts), &[])));
        let tab = dice.pick(&Tab::ALL).0;
        for _ in 0..6 {
            let action = any_action(&mut dice, &state, &texts);
            settle(&mut state, action);
        }
        state.apply(Action::ShowTab(tab));

        let document = state.document();
        let (element, iframe) =
            (element("", document, tab), iframe("", "frames.js", document, tab).unwrap());
        assert!(element.lines().all(|line| !line.trim().is_empty()), "seed {seed}");
        assert!(!element.contains("{{") && !element.contains("{%"), "seed {seed}");
        let saved = Record::of(document.clone()).fields();
        let routes = [
            ("link", from_link(&share::write(&document.text, &document.fields()).unwrap())),
            ("element", from_element(&element)),
            ("iframe", from_link(&unescape(between(&iframe, "#", "\"")))),
            ("reload", Record::read(&saved, &document.text).document),
        ];
        for (route, received) in routes {
            let mut other = State::default();
            settle(&mut other, Action::Open(received));
            assert!(on_screen(&other) == on_screen(&state), "seed {seed}, by {route}");
        }
    }
}
