//! The full page: the playground, the two tools that need no IR, and which of them is on screen.

mod address;
mod browser;
mod calculator;
mod checks;
mod examples;
mod export;

mod header;
mod kernels;
mod load;
mod matrix;
mod notice;
mod playground;
mod recent;
mod shelf;
mod snippets;
mod work;

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::Element;
use yew::prelude::*;

use self::address::{Address, Tool};
use self::checks::use_checks;
pub use self::shelf::Shelf;
use self::work::{Work, use_work};
use crate::host::Host;
use crate::session::{Session, use_idle_session, use_listings, use_running};
use crate::state::{Action, State};

#[derive(PartialEq, Properties)]
pub struct PageProps {
    pub host: Host,
    pub shelf: Shelf,
}

/// Each screen has a document of its own.
#[derive(Clone)]
struct Screens {
    work: Work,
    calculator: Session,
    matrix: Session,
    /// The playground is on screen if no tool is.
    tool: UseStateHandle<Option<Tool>>,
}

impl Screens {
    fn session(&self, tool: Tool) -> &Session {
        match tool {
            Tool::Calculator => &self.calculator,
            Tool::Matrix => &self.matrix,
        }
    }

    fn fragment(&self, tool: Tool) -> String {
        tool.fragment(self.session(tool).state.document())
    }

    fn go(&self, tool: Option<Tool>) {
        if tool != *self.tool {
            browser::push_fragment(&tool.map(|tool| self.fragment(tool)).unwrap_or_default());
            self.tool.set(tool);
        }
    }

    fn follow_address(&self) {
        let mut shown = None;
        match Address::read(&browser::fragment()) {
            Address::Tool(tool, document) => {
                self.session(tool).state.dispatch(Action::Open(document));
                shown = Some(tool);
            }
            Address::Link(Ok(document)) => self.work.open_link(document),
            Address::Link(Err(error)) => {
                browser::replace_fragment("");
                self.work.tell(error.to_string());
            }
            Address::Bare => {}
        }
        self.tool.set(shown);
    }
}

#[hook]
fn use_screens(host: &Host, shelf: &Shelf) -> Screens {
    let address = use_memo((), |()| Address::read(&browser::fragment()));
    let first_state = |wanted| match &*address {
        Address::Tool(tool, document) if *tool == wanted => State::new(document.clone()),
        _ => State::default(),
    };
    let tool = use_state_eq(|| match *address {
        Address::Tool(tool, _) => Some(tool),
        _ => None,
    });
    let mut work = use_work(host, shelf, &address);
    work.session.opened = work.opened();
    work.session = use_running(work.session, tool.is_none());
    work.session = use_listings(work.session);
    work.checks = use_checks(&work.session);
    let screens = Screens {
        work,
        calculator: use_idle_session(host, || first_state(Tool::Calculator)),
        matrix: use_idle_session(host, || first_state(Tool::Matrix)),
        tool,
    };
    let (show, has_opened) = (screens.tool.setter(), screens.work.session.state.opened > 0);
    use_effect_with(screens.work.session.state.opened, move |&opened| {
        // What the user opens leaves a tool's address. Files that a reload reads again do not.
        if opened > 0 && !matches!(Address::read(&browser::fragment()), Address::Tool(..)) {
            show.set(None);
        }
    });
    use_effect_with(screens.tool.is_none(), move |&is_playground| {
        // The matrix's cell that had the focus has gone with its screen.
        let is_lost =
            gloo::utils::document().active_element().is_none_or(|it| it.tag_name() == "BODY");
        if is_playground && has_opened && is_lost {
            browser::focus(".choices button");
        }
    });
    use_effect_with(screens.tool.map(|tool| screens.fragment(tool)), |fragment| {
        if let Some(fragment) = fragment {
            browser::replace_fragment(fragment);
        }
    });
    let (following, session) = (screens.clone(), screens.work.session.clone());
    use_effect_with((), move |()| {
        let active = EventListenerOptions::enable_prevent_default();
        let listeners = [
            EventListener::new(&window(), "hashchange", move |_| following.follow_address()),
            EventListener::new_with_options(&window(), "keydown", active, move |event| {
                undo_fix_at(event.unchecked_ref(), &session);
            }),
        ];
        move || drop(listeners)
    });
    screens
}

#[component]
pub fn Page(props: &PageProps) -> Html {
    let screens = use_screens(&props.host, &props.shelf);
    let (work, tool) = (&screens.work, *screens.tool);
    let (dropped, opening, going) = (work.clone(), work.clone(), screens.clone());
    let ondrop = move |event: DragEvent| {
        if let Some(data) = event.data_transfer().filter(|_| has_files(&event)) {
            event.prevent_default();
            dropped.open_files(&data);
        }
    };
    let on_open = Callback::from(move |document| opening.open_document(document));
    let go = Callback::from(move |tool| going.go(tool));
    html! {
        <div class="ldscope page" {ondrop} ondragover={accept_files}>
            {header::view(work, tool.map(|tool| (tool, screens.fragment(tool))), &go)}
            <main aria-busy={(work.session.state.is_busy() || work.progress.is_some()).to_string()}>
                {notice::view(&work.notice)}
                if let Some(share) = *work.progress {
                    <label class="banner row reading">{"Reading the files…"}<progress value={share.to_string()} /></label>
                }
                <div class="playground" hidden={tool.is_some() || work.progress.is_some()}>{playground::view(work)}</div>
                if tool == Some(Tool::Calculator) {
                    <calculator::Calculator session={screens.calculator.clone()} />
                } else if tool == Some(Tool::Matrix) {
                    <matrix::Matrix session={screens.matrix.clone()} {on_open} />
                }
            </main>
            <footer><a href="notices.txt">{"Licences"}</a></footer>
        </div>
    }
}

fn has_files(event: &DragEvent) -> bool {
    event.data_transfer().is_some_and(|data| data.types().includes(&"Files".into(), 0))
}

fn accept_files(event: DragEvent) {
    if has_files(&event) {
        event.prevent_default();
    }
}

/// The undo key takes a fix back wherever the focus is, unless a text field has a use for it.
fn undo_fix_at(event: &KeyboardEvent, session: &Session) {
    let is_undo =
        event.key() == "z" && (event.ctrl_key() || event.meta_key()) && !event.shift_key();
    let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
    let is_typing =
        target.is_some_and(|target| target.matches("[type=text], [type=search]") == Ok(true));
    if is_undo && !is_typing && !event.default_prevented() && session.state.can_undo_fix() {
        event.prevent_default();
        session.undo_fix();
    }
}
