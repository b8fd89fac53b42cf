//! The JavaScript that the components rely on: the workers' clients and the editors.

use js_sys::{Array, Promise, Uint8Array};
use ldscope_builds::Builds;
use ldscope_protocol::document::Settings;
use ldscope_protocol::message::{OUTDATED, Refusal, Request, Response};
use ldscope_protocol::run::{Purpose, RunReply, RunRequest};
use ldscope_report::report::model::KernelList;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::Element;

use crate::panes::{Layout, Shown};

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
    fn start_run(
        this: &Host,
        purpose: &str,
        request: Vec<u8>,
        files: &Array,
        on_reply: JsValue,
    ) -> RunJob;

    pub type RunJob;

    /// Resolves to whether it has run to its end, and was not cancelled.
    #[wasm_bindgen(method, getter)]
    fn ended(this: &RunJob) -> Promise;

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

    #[wasm_bindgen(method, js_name = showNothing)]
    pub fn show_nothing(this: &Panes);

    #[wasm_bindgen(method)]
    pub fn begin(this: &Panes, line: u32);

    #[wasm_bindgen(method)]
    pub fn select(this: &Panes, lines: Vec<u32>, symbol: Option<&str>);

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

    #[wasm_bindgen(method, js_name = createViewer)]
    pub fn create_viewer(this: &Host, parent: &Element, label: &str, on_line: JsValue) -> Viewer;

    /// The class in web/js/panes/viewer.js, which documents these methods.
    pub type Viewer;

    #[wasm_bindgen(method)]
    pub fn show(this: &Viewer, content: JsValue);

    #[wasm_bindgen(method)]
    pub fn destroy(this: &Viewer);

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

    /// `files` are the `{path, blob}`s of the request's code files.
    pub fn run(
        &self,
        request: &RunRequest,
        files: &Array,
        on_reply: impl Fn(RunReply) + 'static,
    ) -> RunJob {
        let purpose = match request.purpose {
            Purpose::Findings => "findings",
            Purpose::Figures => "figures",
            Purpose::Listing => "listing",
        };
        let on_reply = Closure::<dyn Fn(Vec<u8>)>::new(move |bytes: Vec<u8>| {
            postcard::from_bytes(&bytes).into_iter().for_each(&on_reply)
        });
        let request = postcard::to_allocvec(request).expect("a request is plain data");
        self.start_run(purpose, request, files, on_reply.into_js_value())
    }
}

impl RunJob {
    /// Whether it has run to its end, and was not cancelled.
    pub fn outcome(&self) -> impl Future<Output = Result<bool, String>> + use<> {
        let ended = JsFuture::from(self.ended());
        async move { ended.await.map(|it| it.is_truthy()).map_err(|error| describe(&error)) }
    }
}

/// A value as the JavaScript that its JSON would parse to.
pub fn to_js(value: &impl Serialize) -> Result<JsValue, serde_wasm_bindgen::Error> {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())
}

async fn decoded<T: DeserializeOwned>(reply: Promise) -> Result<T, String> {
    let bytes = JsFuture::from(reply).await.map_err(|error| describe(&error))?;
    postcard::from_bytes(&Uint8Array::from(bytes).to_vec()).map_err(|_| OUTDATED.to_owned())
}

async fn response(reply: Promise) -> Response {
    decoded(reply).await.unwrap_or_else(|error| {
        Response::Refused(Refusal::Failure(format!(
            "The analysis failed ({error}). Your text is safe."
        )))
    })
}
