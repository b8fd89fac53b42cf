//! Every export of the wasm module. web/js/wasm.d.ts declares them for JavaScript.

use std::cell::RefCell;

use js_sys::{Error, Reflect, TypeError};
use ldscope::Options;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::Element;
use yew::{AppHandle, Renderer};

use crate::demo::{Demo, DemoProps};
use crate::engine::{Engine, to_js};
use crate::host::Host;
use crate::page::{Page, PageProps};
use crate::share;

thread_local! {
    static ENGINE: RefCell<Engine> = RefCell::default();
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log_error(message: &str);
}

/// Without a hook, all that a panic says is "unreachable".
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| log_error(&panic.to_string())));
}

/// Answers the page's request; both are in postcard's encoding.
#[wasm_bindgen]
pub fn answer(request: &[u8]) -> Result<Vec<u8>, JsError> {
    let request = postcard::from_bytes(request)?;
    let response = ENGINE.with_borrow_mut(|engine| engine.handle(&request));
    Ok(postcard::to_allocvec(&response)?)
}

#[wasm_bindgen]
pub fn analyze(ir: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
    let (ir, options) = arguments(&ir, options)?;
    Ok(to_js(&ldscope::analyze(&ir, &options))?)
}

#[wasm_bindgen]
pub fn optimize(ir: JsValue, options: JsValue) -> Result<String, JsValue> {
    let (ir, options) = arguments(&ir, options)?;
    ldscope::optimize(&ir, &options).or_else(|diagnostic| {
        let error = Error::new(&diagnostic.to_string());
        Reflect::set(&error, &"diagnostic".into(), &to_js(&diagnostic)?)?;
        Err(error.into())
    })
}

fn arguments(ir: &JsValue, options: JsValue) -> Result<(String, Options), TypeError> {
    let ir = ir.as_string();
    let ir = ir.ok_or_else(|| TypeError::new("the IR must be a string"))?;
    let options: Option<Options> = serde_wasm_bindgen::from_value(options).map_err(|error| {
        TypeError::new(&String::from(Error::from(JsValue::from(error)).message()))
    })?;
    let options = options.unwrap_or_default();
    let checked = options.check();
    checked.map_err(|error| TypeError::new(&error.to_string()))?;
    Ok((ir, options))
}

#[wasm_bindgen(js_name = readFragment)]
pub fn read_fragment(fragment: &str) -> Result<JsValue, JsError> {
    #[derive(Serialize)]
    struct Embed {
        ir: String,
        attributes: Vec<(String, String)>,
    }
    let link = share::read(fragment).map_err(|error| JsError::new(&error.to_string()))?;
    let (ir, attributes) = (link.text, link.fields);
    Ok(to_js(&Embed { ir, attributes })?)
}

#[wasm_bindgen(js_name = mountPage)]
pub fn mount_page(root: Element, host: Host) {
    Renderer::<Page>::with_root_and_props(root, PageProps { host }).render();
}

#[wasm_bindgen(js_name = Demo)]
pub struct MountedDemo {
    app: AppHandle<Demo>,
    host: Host,
}

#[wasm_bindgen(js_name = mountDemo)]
pub fn mount_demo(root: Element, host: Host, config: JsValue) -> Result<MountedDemo, JsValue> {
    let props = demo_props(&host, config)?;
    let app = Renderer::with_root_and_props(root, props).render();
    Ok(MountedDemo { app, host })
}

#[wasm_bindgen(js_class = Demo)]
impl MountedDemo {
    pub fn configure(&mut self, config: JsValue) -> Result<(), JsValue> {
        self.app.update(demo_props(&self.host, config)?);
        Ok(())
    }

    pub fn destroy(self) {
        self.app.destroy();
    }
}

fn demo_props(host: &Host, config: JsValue) -> Result<DemoProps, JsValue> {
    Ok(DemoProps {
        host: host.clone(),
        config: serde_wasm_bindgen::from_value(config)?,
    })
}
