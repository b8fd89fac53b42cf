//! Every export of the wasm module. web/js/wasm.d.ts declares them for JavaScript.

use std::cell::RefCell;
use std::rc::Rc;

use js_sys::{Error, Function, Reflect, TypeError};
use ldscope::Options;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Callback, Renderer};

use crate::demo::{Attributes, Demo, DemoProps, Reading};
use crate::engine::Engine;
use crate::host::{Host, to_js};
use crate::packed::PackedReport;
use crate::page::{Page, PageProps, Shelf};
use crate::share;

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::default();
    /// The present call's way to web/demangler.
    static DEMANGLE: RefCell<Option<Function>> = RefCell::default();
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

#[wasm_bindgen(start)]
fn start() {
    // Without a hook, all that a panic says is "unreachable".
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
    ldscope_report::report::demangle::set_demangler(|symbol| {
        let name = DEMANGLE.with_borrow(|demangle| {
            let name = demangle.as_ref()?.call1(&JsValue::NULL, &symbol.into());
            name.ok()?.as_string()
        });
        name.unwrap_or_else(|| symbol.to_owned())
    });
}

/// Answers the page's request; both are in postcard's encoding.
#[wasm_bindgen]
pub fn answer(request: &[u8], demangle: Function) -> Vec<u8> {
    DEMANGLE.set(Some(demangle));
    let request = postcard::from_bytes(request).expect("the page runs this same module");
    let response = ENGINE.with_borrow_mut(|engine| engine.handle(&request));
    postcard::to_allocvec(&response).expect("a response is plain data")
}

/// Returns a [`PackedReport`].
#[wasm_bindgen]
pub fn analyze(ir: &str, options: Vec<String>, demangle: Function) -> Result<JsValue, JsValue> {
    DEMANGLE.set(Some(demangle));
    Ok(to_js(&PackedReport::new(ldscope::analyze(ir, &read_options(options)?)))?)
}

#[wasm_bindgen]
pub fn optimize(ir: &str, options: Vec<String>) -> Result<String, JsValue> {
    ldscope::optimize(ir, &read_options(options)?).or_else(|diagnostic| {
        let error = Error::new(&diagnostic.to_string());
        Reflect::set(&error, &"diagnostic".into(), &to_js(&diagnostic)?)?;
        Err(error.into())
    })
}

/// JavaScript gives names and values in turn, which spares the module a deserializer.
fn pairs(flat: Vec<String>) -> Vec<(String, String)> {
    let mut flat = flat.into_iter();
    std::iter::from_fn(|| flat.next().zip(flat.next())).collect()
}

fn read_options(given: Vec<String>) -> Result<Options, TypeError> {
    let given = pairs(given);
    Options::from_pairs(given.iter().map(|(name, value)| (&**name, &**value)))
        .map_err(|error| TypeError::new(&error.to_string()))
}

#[wasm_bindgen(js_name = readFragment)]
pub fn read_fragment(fragment: &str) -> Result<JsValue, JsError> {
    #[derive(Serialize)]
    struct Embed {
        ir: String,
        attributes: Vec<(String, String)>,
    }
    let link = share::read(fragment).map_err(|error| JsError::new(&error.to_string()))?;
    let (ir, attributes) = (link.text, Attributes::from_link(&link.fields).into_pairs());
    Ok(to_js(&Embed { ir, attributes })?)
}

#[wasm_bindgen(js_name = mountPage)]
pub fn mount_page(root: Element, host: Host, shelf: Shelf) {
    Renderer::<Page>::with_root_and_props(root, PageProps { host, shelf }).render();
}

/// One `<ldscope-demo>`, which keeps its reader's work from one mounting to the next.
#[wasm_bindgen(js_name = Demo)]
pub struct DemoHandle {
    app: Option<AppHandle<Demo>>,
    props: DemoProps,
}

#[wasm_bindgen(js_class = Demo)]
impl DemoHandle {
    /// `edited` is what `on_edit` was last given, when the reader comes back to the page.
    #[wasm_bindgen(constructor)]
    pub fn new(
        host: Host,
        ir: String,
        page: String,
        edited: Option<String>,
        on_edit: Function,
    ) -> Self {
        let reading = Rc::new(Reading::new(edited.as_ref().unwrap_or(&ir)).into());
        let on_edit = Callback::from(move |text: Option<Rc<String>>| {
            on_edit.call1(&JsValue::NULL, &text.as_deref().map(String::as_str).into()).ok();
        });
        let attributes = Attributes::default();
        Self {
            app: None,
            props: DemoProps { host, ir: ir.into(), attributes, page, reading, on_edit },
        }
    }

    pub fn configure(&mut self, attributes: Vec<String>) {
        self.props.attributes = Attributes::new(pairs(attributes));
        if let Some(app) = &mut self.app {
            app.update(self.props.clone());
        }
    }

    pub fn mount(&mut self, root: Element) {
        self.app = Some(Renderer::with_root_and_props(root, self.props.clone()).render());
    }

    pub fn unmount(&mut self) {
        if let Some(app) = self.app.take() {
            app.destroy();
        }
    }
}
