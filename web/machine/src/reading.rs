//! Reads opened files, and reports on all that they hold.

use ldscope::{Options, Report};
use ldscope_builds::{File, Found, Problem, Reader, is_source_name};
use ldscope_engine::{read_options, to_js};
use ldscope_report::report::builds::{merge, pairing};
use ldscope_report::report::model::{BuildsReport, Diagnostic};
use wasm_bindgen::prelude::*;

use crate::source::Source;

/// Files that were opened together.
#[wasm_bindgen]
pub struct Reading {
    reader: Reader,
    files: Vec<File>,
}

#[wasm_bindgen]
impl Reading {
    /// `options` are names and values in turn. Only the GPUs count.
    #[wasm_bindgen(constructor)]
    pub fn new(options: Vec<String>) -> Result<Self, JsValue> {
        Ok(Self { reader: Reader::new(&read_options(&options)?.gpu), files: Vec::new() })
    }

    /// A path with a `/` lies in a folder, where foreign files are passed over. So is source among others.
    pub fn add(&mut self, path: &str, source: &Source, is_alone: bool) {
        let is_passable = path.contains('/') || !is_alone && is_source_name(path);
        let found = if is_passable { Found::InFolder } else { Found::ByName };
        self.files.append(&mut self.reader.read(path, source, found, source));
    }

    /// Records a file that could not be opened.
    pub fn refuse(&mut self, path: String, reason: String) {
        self.files.push(File::unreadable(path, Problem::broken(reason)));
    }

    /// The builds that the files make up, in postcard's encoding.
    pub fn finish(self) -> Vec<u8> {
        postcard::to_allocvec(&pairing::gather(self.files)).expect("builds are plain data")
    }
}

fn report_on(builds: &[u8], options: &Options) -> Result<BuildsReport, Diagnostic> {
    merge::report(&postcard::from_bytes(builds).expect("`Reading::finish` wrote them"), options)
}

/// The report on some builds, as the JavaScript that its JSON would parse to. `options` are names
/// and values in turn.
#[wasm_bindgen(js_name = analyzeBuilds)]
pub fn analyze_builds(builds: &[u8], options: Vec<String>) -> Result<JsValue, JsValue> {
    let options = read_options(&options)?;
    let report = Report::of(report_on(builds, &options), &options);
    Ok(to_js(&report)?)
}

/// Their kernels for the page, or why there are none, in postcard's encoding. The page asks for a
/// module's own report when it shows that module.
#[wasm_bindgen(js_name = answerBuilds)]
pub fn answer_builds(builds: &[u8], options: Vec<String>) -> Result<Vec<u8>, JsValue> {
    let list =
        report_on(builds, &read_options(&options)?).map(|it| it.list).map_err(|it| it.message);
    Ok(postcard::to_allocvec(&list).expect("a list is plain data"))
}
