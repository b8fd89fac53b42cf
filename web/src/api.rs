//! Every export of the wasm module. web/js/wasm.d.ts declares them for JavaScript.

use std::rc::Rc;

use js_sys::Function;
use ldscope_protocol::share;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Callback, Renderer};

use crate::demo::{Attributes, Demo, DemoProps, Reading};
use crate::host::{Host, to_js};
use crate::page::{Page, PageProps, Shelf};

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

#[wasm_bindgen(start)]
fn start() {
    // Without a hook, all that a panic says is "unreachable".
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}

/// JavaScript gives names and values in turn, which spares the module a deserializer.
fn pairs(flat: Vec<String>) -> Vec<(String, String)> {
    let mut flat = flat.into_iter();
    std::iter::from_fn(|| flat.next().zip(flat.next())).collect()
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
