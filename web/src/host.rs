//! The JavaScript that the components rely on: the worker's client and the editor.

use js_sys::{Promise, Uint8Array};
use ldscope::RunReport;
use ldscope_builds::Builds;
use ldscope_report::report::model::KernelList;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Element;

use crate::document::Settings;
use crate::panes::{Layout, Shown};
use crate::protocol::{Refusal, Request, Response};

#[wasm_bindgen]
extern "C" {
    /// Made by `host` in web/js/runtime.js.
    #[derive(Clone, PartialEq)]
    pub type Host;

    #[wasm_bindgen(method)]
    fn ask(this: &Host, request: Vec<u8>) -> Promise;

    #[wasm_bindgen(method, js_name = readFiles)]
    fn read_in_worker(
        this: &Host,
        files: &JsValue,
        progress: &Closure<dyn Fn(f64, f64)>,
    ) -> Promise;

    #[wasm_bindgen(method, js_name = reportBuilds)]
    fn report_in_worker(this: &Host, builds: Vec<u8>, options: Vec<String>) -> Promise;

    #[wasm_bindgen(method, js_name = run)]
    fn start_run(this: &Host, ir: &str, options: Vec<String>) -> RunJob;

    pub type RunJob;

    /// Resolves to nothing once the job is cancelled.
    #[wasm_bindgen(method, getter)]
    fn reply(this: &RunJob) -> Promise;

    #[wasm_bindgen(method)]
    pub fn cancel(this: &RunJob);

    #[wasm_bindgen(method, js_name = createPanes)]
    pub fn create_panes(
        this: &Host,
        before: &Element,
        after: &Element,
        layout: Layout,
        on_edit: &Closure<dyn Fn(String, bool)>,
        on_cursor: &Closure<dyn Fn(u32, Option<String>)>,
    ) -> Panes;

    /// The class in web/js/panes/panes.js, which documents these methods.
    #[derive(Clone)]
    pub type Panes;

    #[wasm_bindgen(method)]
    pub fn open(this: &Panes, text: &str);

    #[wasm_bindgen(method)]
    pub fn mark(this: &Panes, notes: JsValue);

    #[wasm_bindgen(method, js_name = markFindings)]
    pub fn mark_findings(this: &Panes, notes: JsValue);

    #[wasm_bindgen(method)]
    pub fn show(this: &Panes, after: &str, shown: Shown);

    #[wasm_bindgen(method)]
    pub fn refuse(this: &Panes, line: u32);

    #[wasm_bindgen(method)]
    pub fn select(this: &Panes, line: u32, symbol: Option<&str>);

    #[wasm_bindgen(method)]
    pub fn reveal(this: &Panes, line: u32);

    #[wasm_bindgen(method)]
    pub fn fold(this: &Panes, unchanged: bool, added: bool);

    #[wasm_bindgen(method, js_name = setReadOnly)]
    pub fn set_read_only(this: &Panes, read_only: bool);

    #[wasm_bindgen(method)]
    pub fn edit(this: &Panes, edits: JsValue);

    #[wasm_bindgen(method)]
    pub fn undo(this: &Panes);

    #[wasm_bindgen(method)]
    pub fn destroy(this: &Panes);

    #[wasm_bindgen(js_name = String)]
    fn as_text(value: &JsValue) -> String;
}

/// What went wrong, without the name of the error's class.
pub fn describe(error: &JsValue) -> String {
    error.dyn_ref::<js_sys::Error>().map_or_else(|| as_text(error), |error| error.message().into())
}

impl Host {
    /// Asks the engine now, not when the result is awaited. A worker that fails twice on the
    /// request gives a refusal.
    pub fn request(&self, request: &Request) -> impl Future<Output = Response> + use<> {
        response(self.ask(postcard::to_allocvec(request).expect("a request is plain data")))
    }

    /// Reads an array of `{path, blob}`. `progress` is told the bytes done and the bytes in all.
    /// A file that cannot be read is among the result's problems; an error is the readers' own.
    pub async fn read_files(
        &self,
        files: &JsValue,
        progress: impl Fn(f64, f64) + 'static,
    ) -> Result<Builds, String> {
        let progress = Closure::new(progress);
        decoded(self.read_in_worker(files, &progress)).await
    }

    /// Every kernel of some builds.
    pub async fn list_kernels(
        &self,
        builds: &Builds,
        settings: &Settings,
    ) -> Result<KernelList, String> {
        let builds = postcard::to_allocvec(builds).expect("builds are plain data");
        let options =
            settings.iter().flat_map(|(name, value)| [name.into(), value.into()]).collect();
        decoded::<Result<_, String>>(self.report_in_worker(builds, options)).await?
    }

    /// Starts a run, whose options are those of `Options` and `RunOptions` by name.
    pub fn run(&self, ir: &str, options: &[(String, String)]) -> RunJob {
        self.start_run(ir, options.iter().cloned().flat_map(<[String; 2]>::from).collect())
    }
}

impl RunJob {
    /// `None` if the job is cancelled.
    pub fn outcome(&self) -> impl Future<Output = Option<Result<RunReport, String>>> + use<> {
        let reply = self.reply();
        async move {
            let settled = JsFuture::from(reply.clone()).await;
            if settled.is_ok_and(|bytes| bytes.is_undefined()) {
                return None;
            }
            Some(decoded(reply).await)
        }
    }
}

/// A value as the JavaScript that its JSON would parse to.
pub fn to_js(value: &impl Serialize) -> Result<JsValue, serde_wasm_bindgen::Error> {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())
}

async fn decoded<T: DeserializeOwned>(reply: Promise) -> Result<T, String> {
    let bytes = JsFuture::from(reply).await.map_err(|error| describe(&error))?;
    // A server may have been updated between the page's download and that of a later module.
    postcard::from_bytes(&Uint8Array::from(bytes).to_vec())
        .map_err(|_| "ldscope has been updated; reload the page".to_owned())
}

async fn response(reply: Promise) -> Response {
    decoded(reply).await.unwrap_or_else(|error| {
        Response::Refused(Refusal::Other(format!(
            "The analysis failed on this input ({error}). Your text is safe, and the next edit \
             tries again."
        )))
    })
}
